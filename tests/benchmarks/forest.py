"""Forests against scikit-learn's. `python -m tests.benchmarks.forest` shows how ours grow."""

from functools import partial

import numpy as np
from sklearn import ensemble

from scratch.data import load_dataset
from scratch.learn import RandomForestRegressor, root_mean_squared_error
from tests.benchmarks.harness import Case, peak_bytes, timed

# How many values each input takes. With few, a large table is mostly replicates.
LEVELS = {
    "3 to 7 levels": [4, 5, 3, 7, 4, 3],
    "10 levels": [10] * 6,
    "continuous": None,
}


def generated(n_rows, inputs, n_features=6, seed=0):
    """Friedman's (1991) test function of five inputs, with others that have no effect."""
    rng = np.random.default_rng(seed)
    X = rng.random((n_rows, n_features))
    if levels := LEVELS[inputs]:
        X = np.floor(X * levels) / levels
    a, b, c, d, e = X.T[:5]
    y = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e
    return X, y + rng.normal(size=n_rows)


def generated_pair(n_rows, inputs, n_features=6):
    return generated(n_rows, inputs, n_features), generated(10_000, inputs, n_features, seed=1)


def indicators(n_rows, seed):
    """A hundred columns of 0 or 1, with a tenth ones. Trees grow deep, a few rows to a cut."""
    rng = np.random.default_rng(seed)
    X = 1.0 * (rng.random((n_rows, 100)) < 0.1)
    return X, X[:, :3].sum(axis=1) + X[:, 0] * X[:, 1] + rng.normal(size=n_rows)


def concrete_pair():
    """Measured rows: 800 to fit, and the other 230, drawn 10,000 times, to predict."""
    data, rng = load_dataset("concrete"), np.random.default_rng(0)
    train, test = np.split(rng.permutation(len(data.y)), [800])
    test = rng.choice(test, 10_000)
    return (data.X[train], data.y[train]), (data.X[test], data.y[test])


def fits(train, n_trees, **settings):
    """Our fit and scikit-learn's, ready to call."""
    kinds = RandomForestRegressor, ensemble.RandomForestRegressor
    return [partial(kind(n_trees, random_state=0, **settings).fit, *train) for kind in kinds]


def compare_errors(test, *forests):
    """The two draw different random numbers, so allow 3 % for the luck of the seed."""
    X, y = test
    ours, theirs = (root_mean_squared_error(y, forest.predict(X)) for forest in forests)
    return ours <= 1.03 * theirs, f"RMSE on new rows {ours:.3g} against {theirs:.3g}"


def fit_case(name, tables, n_trees, **settings):
    train, test = tables
    work = f"Forest fit, {len(train[0]):,} × {train[0].shape[1]}, {name}, {n_trees} trees"
    calls = fits(train, n_trees, **settings)
    return Case(work, "scikit-learn", *calls, partial(compare_errors, test))


def predict_cases(name, tables, n_trees):
    train, test = tables
    forests = [fit() for fit in fits(train, n_trees)]
    verdict = compare_errors(test, *forests)
    for rows, X in [("1 row", test[0][:1]), ("10,000 rows", test[0])]:
        work = f"Forest predict, {rows}, {n_trees} trees of {len(train[0]):,} rows, {name}"
        calls = [partial(forest.predict, X) for forest in forests]
        yield Case(work, "scikit-learn", *calls, lambda *_: verdict)


def cases():
    for inputs in ["3 to 7 levels", "continuous"]:
        yield fit_case(inputs, generated_pair(86, inputs), 338)
    yield fit_case("concrete", concrete_pair(), 100)
    for n_rows, n_trees in [(1000, 100), (10_000, 50)]:
        for inputs in LEVELS:
            yield fit_case(inputs, generated_pair(n_rows, inputs), n_trees)
    for n_rows, n_features, tried in [(3000, 6, 2), (1000, 60, 7)]:
        tables = generated_pair(n_rows, "continuous", n_features)
        name = f"continuous, {tried} features a split"
        yield fit_case(name, tables, 100, max_features=tried)
    tables = indicators(2000, seed=0), indicators(10_000, seed=1)
    yield fit_case("mostly zeros, 10 features a split", tables, 50, max_features=10)

    yield from predict_cases("3 to 7 levels", generated_pair(86, "3 to 7 levels"), 338)
    yield from predict_cases("concrete", concrete_pair(), 100)
    yield from predict_cases("continuous", generated_pair(10_000, "continuous"), 50)


def print_growth():
    """Time should grow as trees × rows × log rows, and memory as trees × rows."""
    print("| Rows | Trees | Fit, s | Peak, MB |\n|--:|--:|--:|--:|")
    for n_rows, n_trees in [(1000, 100), (1000, 1000), (10_000, 100), (100_000, 100)]:
        fit, _ = fits(generated(n_rows, "continuous"), n_trees)
        seconds, megabytes = timed(fit)[0], peak_bytes(fit) / 1e6
        print(f"| {n_rows:,} | {n_trees:,} | {seconds:.3g} | {megabytes:.0f} |", flush=True)
    assert megabytes < 2000, "A forest on 100,000 rows must stay under 2 GB."


if __name__ == "__main__":
    print_growth()
