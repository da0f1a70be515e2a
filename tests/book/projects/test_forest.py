import numpy as np

from scratch.learn import DecisionTreeRegressor, RandomForestRegressor
from tests.book.checks import call, compare, expect, require

MISTAKES = [
    ("np.cumsum(y - y.mean())", "np.cumsum(y)"),
    ("x, y = x[order], y[order]", "x = x[order]"),
    ("gains[x[:-1] == x[1:]] = -1", "pass"),
    ("halfway if halfway < x[k + 1] else x[k]", "halfway"),
    ("row[column] <= threshold", "row[column] < threshold"),
    (" or y.min() == y.max()", ""),
    ("generator.permutation(varying)", "varying"),
    ("[:max_features]", ""),
    ("y[goes_left], generator, max_features", "y[goes_left], generator, None"),
    ("generator.integers(len(y), size=len(y))", "generator.permutation(len(y))"),
    ("generator.integers(", "np.random.default_rng(0).integers("),
    ("y[bag], generator, max_features", "y[bag], generator"),
    ("np.mean([[walk", "np.median([[walk"),
    ("left_sum**2 * len(y)", "left_sum**2"),
    ("key=lambda j: cuts[j][0]", "key=lambda j: cuts[j][1]"),
    (
        "y[~goes_left], generator, max_features, max_depth - 1",
        "y[~goes_left], generator, max_features, max_depth",
    ),
    ("grow(X[bag], y[bag]", "grow(X[bag], y"),
]

CYCLES = np.array([0.0, 1, 3, 5, 9, 13])
STRENGTH = np.array([200.0, 180, 140, 130, 130, 120])


def growing(X, y, max_features=None, max_depth=np.inf, seed=0):
    """Return the arguments of `grow`."""
    table = {"X": np.array(X, float), "y": np.array(y, float)}
    limits = {"max_features": max_features, "max_depth": max_depth}
    return {**table, "generator": np.random.default_rng(seed), **limits}


def planting(X, y, n_trees, max_features=None):
    """Return the arguments of `fit_forest`."""
    draws = {"generator": np.random.default_rng(0), "max_features": max_features}
    return {"X": X, "y": y, "n_trees": n_trees, **draws}


def one_useful_input(n_rows):
    X = np.random.default_rng(1).uniform(size=(n_rows, 4))
    return X, 100 * X[:, 0]


def test_best_cut(project):
    """best_cut"""
    hint = (
        "Return gain, threshold. The gain is S**2 * n / (n_left * n_right), where S is the running"
        " sum of y - mean(y). The threshold is halfway between two values of x."
    )
    expect(project.best_cut, {"x": CYCLES, "y": STRENGTH}, (4800, 2), hint=hint)
    order = [3, 0, 5, 2, 1, 4]
    hint = "Sort the rows by x first, and put y in the same order."
    expect(project.best_cut, {"x": CYCLES[order], "y": STRENGTH[order]}, (4800, 2), hint=hint)


def test_awkward_cuts(project):
    """best_cut, with equal values and with neighbouring floats"""
    levels = {"x": np.array([1.0, 1, 2, 2]), "y": np.array([0.0, 8, 8, 8])}
    expect(project.best_cut, levels, (16, 1.5), hint="No threshold can part two equal values.")
    close = {"x": np.array([1 + 2.0**-52, 1 + 2.0**-51]), "y": np.array([0.0, 1])}
    require(
        (threshold := call(project.best_cut, close)[1]) == close["x"][0],
        "the threshold between x = 1 + 2**-52 and x = 1 + 2**-51",
        expected=float(close["x"][0]),
        actual=threshold,
        hint="The midpoint has rounded up to the larger value. Then use the smaller.",
    )


def test_grow(project):
    """grow"""
    X = np.column_stack([np.full(6, 18.0), CYCLES])
    one_less = "Grow each of the two children with max_depth - 1."
    for inputs, expected, hint in [
        (growing(X, STRENGTH, max_depth=0), 150.0, "With no depth left, return the mean."),
        (growing(X[:, 1:], STRENGTH, max_depth=1), (0, 2, 190.0, 130.0), one_less),
        (growing(X, STRENGTH, max_depth=1), (1, 2, 190.0, 130.0), "Skip a constant column."),
        (growing(X[:3], STRENGTH[:3]), (1, 2, (1, 0.5, 200.0, 180.0), 140.0), "Grow both sides."),
        (growing(X, np.full(6, 7.0)), 7.0, "Equal targets make a leaf."),
        (growing([[1, 1], [1, 1]], [0, 1]), 0.5, "If no input varies, make a leaf."),
    ]:
        hint += " A tree is a number, or (column, threshold, left, right)."
        expect(project.grow, inputs, expected, hint=hint)


def test_walk(project):
    """walk"""
    tree = (1, 2.0, (0, 21.0, 185.0, 140.0), 110.0)
    for row, expected in [([18, 0], 185.0), ([22, 1], 140.0), ([18, 5], 110.0), ([21, 2], 185.0)]:
        hint = "Go left if row[column] <= threshold, until you reach a number."
        expect(project.walk, {"tree": tree, "row": np.array(row, float)}, expected, hint=hint)


def test_deep_trees(project):
    """whole trees, against the library"""
    X = np.random.default_rng(0).normal(size=(80, 3))
    crossed = growing([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    for inputs, depth, hint in [
        (growing(X, X[:, 0] * X[:, 1] + X[:, 2], max_depth=3), 3, "Take the largest gain of all."),
        (crossed, None, "Make the best cut even if its gain is zero."),
    ]:
        tree, X, y = call(project.grow, inputs), inputs["X"], inputs["y"]
        compare(
            "the tree's predictions for its own rows",
            np.array([project.walk(tree, row) for row in X]),
            DecisionTreeRegressor(max_depth=depth, random_state=0).fit(X, y).predict(X),
            inputs=inputs,
            hint=hint,
        )


def test_max_features(project):
    """grow, with max_features"""
    X, y = one_useful_input(40)
    trees = [call(project.grow, growing(X, y, 2, 2, seed)) for seed in range(200)]
    for where, nodes in {
        "roots": trees,
        "left children of the roots that cut column 0": [t[2] for t in trees if t[0] == 0],
        "right children of the roots that cut column 0": [t[3] for t in trees if t[0] == 0],
    }.items():
        share = np.mean([node[0] == 0 for node in nodes])
        require(
            0.3 < share < 0.7,
            f"the share of {where} that choose column 0, the only useful one",
            inputs={"table": "40 rows, 4 columns", "max_features": 2, "trees": 200},
            expected="about 0.5",
            actual=share,
            hint="Each node draws its own max_features columns, at random.",
        )
    X[:, 1:] = 5
    trees = [call(project.grow, growing(X, y, 1, 1, seed)) for seed in range(20)]
    leaves = sum(not isinstance(tree, tuple) for tree in trees)
    hint = "Draw only among the columns that vary in the node."
    compare("how many of 20 trees make no cut, with 3 constant columns of 4", leaves, 0, hint=hint)


def test_bootstrap(project):
    """fit_forest draws a bootstrap sample for each tree"""
    y = np.random.default_rng(2).normal(size=400)
    for n_trees, hint in [
        (1, "Draw n rows with replacement, the same for X and y. A tree sees 63 % of the rows."),
        (3, "Draw a new sample for each tree, and take the mean of the trees."),
    ]:
        inputs = planting(np.arange(400.0)[:, None], y, n_trees)
        predict = call(project.fit_forest, inputs)
        require(callable(predict), "fit_forest", expected="a function", actual=predict, hint=hint)
        predicted = call(predict, {"X_new": inputs["X"]})
        compare("the shape of predict(X)", np.shape(predicted), (400,), hint="One value a row.")
        share = np.isclose(predicted, y).mean()
        require(
            abs(share - 0.632**n_trees) < 0.08,
            "the share of training rows that are predicted exactly, having been seen by every tree",
            inputs=inputs,
            expected=f"about {0.632**n_trees:.2f}",
            actual=share,
            hint=hint,
        )


def test_forest(project):
    """fit_forest, against the library"""
    X, y = one_useful_input(70)
    for max_features, limit in [(None, 2.5), (1, 7.0)]:
        inputs = planting(X[:30], y[:30], 60, max_features)
        library = RandomForestRegressor(500, max_features=max_features, random_state=0)
        expected = library.fit(X[:30], y[:30]).predict(X[30:])
        distance = np.sqrt(np.mean((call(project.fit_forest, inputs)(X[30:]) - expected) ** 2))
        require(
            distance < limit,
            "the root mean squared distance from the library's predictions, on 40 new rows",
            inputs=inputs,
            expected=f"below {limit}",
            actual=distance,
            hint="Pass max_features on to grow, and set no limit on depth.",
        )
