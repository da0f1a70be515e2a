import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratch.data import load_dataset
from scratch.learn import DecisionTreeRegressor, KFold, RandomForestRegressor, cross_val_predict
from scratch.learn.cart import Nodes

their_tree = pytest.importorskip("sklearn.tree").DecisionTreeRegressor
their_forest = pytest.importorskip("sklearn.ensemble").RandomForestRegressor


def table(n_rows, n_features, seed):
    """Inputs that single precision holds exactly, since scikit-learn rounds them to it."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_rows, n_features)).astype(np.float32).astype(float)
    return X, np.sin(2 * X[:, 0]) + X[:, -1] ** 2 + 0.3 * rng.normal(size=n_rows)


# Two features tie when they part a node's rows alike, which tiny nodes make likely.
@pytest.mark.parametrize(
    ("n_features", "limits"),
    [
        (1, {}),
        (1, {"min_samples_split": 9}),
        (5, {"max_depth": 4, "min_samples_leaf": 5}),
        (5, {"min_samples_leaf": 10}),
    ],
)
def test_a_tree_without_ties_is_the_same(n_features, limits):
    (X, y), (X_new, _) = table(600, n_features, 0), table(2000, n_features, 1)
    ours, theirs = DecisionTreeRegressor(**limits).fit(X, y), their_tree(**limits).fit(X, y)
    assert len(Nodes(*ours.nodes_).value) == theirs.tree_.node_count
    assert_allclose(ours.predict(X_new), theirs.predict(X_new), atol=1e-12)
    assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-9)


@pytest.mark.parametrize("depth", [4, 8, None])
def test_a_tree_with_ties_parts_the_training_rows_alike(depth):
    X, y = table(600, 4, 2)
    X = X.round()
    ours, theirs = DecisionTreeRegressor(max_depth=depth), their_tree(max_depth=depth)
    assert_allclose(ours.fit(X, y).predict(X), theirs.fit(X, y).predict(X), atol=1e-12)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("concrete", {}),
        ("concrete", {"max_features": "sqrt", "min_samples_leaf": 3}),
        ("synthetic-freeze-thaw", {}),
        ("synthetic-freeze-thaw", {"max_features": 2}),
    ],
)
@pytest.mark.slow
def test_a_forest_is_no_worse_beyond_seed_noise(name, settings):
    data, n_seeds = load_dataset(name), 6
    folds = KFold(3, shuffle=True, random_state=0)

    def errors(kind):
        forests = [kind(25, random_state=seed, **settings) for seed in range(n_seeds)]
        fits = np.array([cross_val_predict(forest, data.X, data.y, cv=folds) for forest in forests])
        return np.sqrt(np.mean((fits - data.y) ** 2, axis=1))

    ours, theirs = errors(RandomForestRegressor), errors(their_forest)
    standard_error = np.sqrt((ours.var(ddof=1) + theirs.var(ddof=1)) / n_seeds)
    assert ours.mean() <= theirs.mean() + 2.5 * standard_error
