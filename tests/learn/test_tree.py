import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from scratch.learn import DecisionTreeRegressor
from scratch.learn.cart import Nodes
from scratch.learn.tree import features_to_try
from scratch.numerics.checks import InputError


def squared_error(y):
    return np.sum((y - y.mean()) ** 2)


def brute_force_gains(X, y, rows, min_samples_leaf):
    """Try every cut of `rows`, which may hold repeats: {(feature, threshold): gain}."""
    gains = {}
    for feature, column in enumerate(X.T):
        levels = np.unique(column[rows])
        for threshold in (levels[:-1] + levels[1:]) / 2:
            sides = rows[column[rows] <= threshold], rows[column[rows] > threshold]
            if min(len(set(side)) for side in sides) >= min_samples_leaf:
                after = sum(squared_error(y[side]) for side in sides)
                gains[feature, threshold] = squared_error(y[rows]) - after
    return gains


def check_against_brute_force(model, X, y, rows, node=0, depth=0):
    """Recurse through one fitted tree, checking each node. Return each feature's total gain."""
    feature, threshold, left, value = (field[node] for field in model.nodes_)
    assert value == pytest.approx(y[rows].mean(), abs=1e-12)
    may_split = depth != model.max_depth and len(set(rows)) >= model.min_samples_split
    gains = brute_force_gains(X, y, rows, model.min_samples_leaf) if may_split else {}
    if left == node:
        assert max(gains.values(), default=0) < 1e-12, "a leaf that should have been split"
        return np.zeros(X.shape[1])
    assert np.ptp(y[rows]) > 0, "a constant node was split"
    assert gains[feature, threshold] == pytest.approx(max(gains.values()), abs=1e-9)
    goes_left = X[rows, feature] <= threshold
    removed = check_against_brute_force(model, X, y, rows[goes_left], left, depth + 1)
    removed += check_against_brute_force(model, X, y, rows[~goes_left], left + 1, depth + 1)
    removed[feature] += gains[feature, threshold]
    return removed


def random_table(kind, seed, n_rows=40):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_rows, 3))
    y = X[:, 0] * X[:, 1] + rng.normal(size=n_rows)
    return {
        "continuous": (X, y),
        "replicates": (X.round(), y),
        "coarse target": (X.round(), np.sign(y).round() + (y > 1)),
    }[kind]


KINDS = ["continuous", "replicates", "coarse target"]
LIMITS = [{}, {"max_depth": 3}, {"min_samples_leaf": 3}, {"min_samples_split": 7}]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("limits", LIMITS, ids=str)
def test_every_split_is_the_best_that_brute_force_finds(kind, limits):
    for seed in range(3):
        X, y = random_table(kind, seed)
        tree = DecisionTreeRegressor(**limits, random_state=seed).fit(X, y)
        removed = check_against_brute_force(tree, X, y, np.arange(len(y)))
        assert_allclose(tree.feature_importances_, removed / removed.sum(), atol=1e-9)


def test_prediction_is_a_walk_from_the_root():
    tree = DecisionTreeRegressor(random_state=0).fit(*random_table("continuous", 0, n_rows=500))
    nodes = Nodes(*tree.nodes_)

    def walk(row, node=0):
        if nodes.left[node] == node:
            return nodes.value[node]
        return walk(row, nodes.left[node] + (row[nodes.feature[node]] > nodes.threshold[node]))

    X, _ = random_table("continuous", 1, n_rows=200)
    assert_array_equal(tree.predict(np.asfortranarray(X)), [walk(row) for row in X])


@pytest.mark.parametrize(
    "x", [[0, 1e-8], [16777216, 16777217], [1 + 2.0**-52, 1 + 2.0**-51], [1e308, 1.7e308]], ids=str
)
def test_any_two_different_inputs_are_parted(x):
    tree = DecisionTreeRegressor().fit(x, [0, 1])
    assert len(Nodes(*tree.nodes_).value) == 3
    assert x[0] <= Nodes(*tree.nodes_).threshold[0] < x[1]
    assert_array_equal(tree.predict(x), [0, 1])


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e-9, 0), (1e30, 0), (1, 1e12)])
def test_a_step_is_found_in_any_unit(unit, offset):
    y = offset + unit * np.array([0, 0, 1, 1])
    tree = DecisionTreeRegressor().fit([0, 1, 2, 3], y)
    assert len(Nodes(*tree.nodes_).value) == 3
    assert Nodes(*tree.nodes_).threshold[0] == 1.5
    assert_array_equal(tree.predict([0, 1, 2, 3]), y)


def test_a_huge_outlier_does_not_blur_the_other_nodes():
    x, y = np.arange(7.0), np.array([1e15, 0, 0, 0, 0, 1e-9, 1e-9])
    tree = DecisionTreeRegressor(max_depth=2).fit(x, y)
    assert_array_equal(tree.predict(x), y)


@pytest.mark.parametrize(
    ("X", "y", "settings"),
    [
        ([[1, 1], [1, 1]], [0, 1], {}),
        ([[1, 1], [1, 1], [1, 1]], [0, 1, 0.5], {"min_samples_split": 3}),
        ([[1, 2], [3, 4]], [0.5, 0.5], {}),
        ([[1, 2]], [0.5], {}),
        ([[1, 2], [3, 4]], [0, 1], {"min_samples_leaf": 10**12}),
    ],
)
def test_nothing_to_split_gives_one_leaf_and_zero_importances(X, y, settings):
    tree = DecisionTreeRegressor(**settings).fit(X, y)
    assert len(Nodes(*tree.nodes_).value) == 1
    assert_array_equal(tree.predict([[0, 9]]), [0.5])
    assert_array_equal(tree.feature_importances_, [0, 0])


def test_a_cut_that_gains_nothing_may_lead_to_one_that_does():
    X, exclusive_or = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert_array_equal(DecisionTreeRegressor().fit(X, exclusive_or).predict(X), exclusive_or)


@pytest.mark.slow
def test_a_tree_may_be_deeper_than_pythons_recursion_limit():
    x = np.arange(1100)
    assert_array_equal(DecisionTreeRegressor().fit(x, x % 2).predict(x), x % 2)


def test_ways_to_give_max_features():
    given = [None, 1.0, 0.5, 0.01, 1, 7, "sqrt", "log2"]
    assert [features_to_try(value, 30) for value in given] == [30, 30, 15, 1, 1, 7, 5, 4]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("max_depth", 0),
        ("max_depth", 2.5),
        ("min_samples_split", 1),
        ("min_samples_leaf", 0),
        ("max_features", 3),
        ("max_features", 1.5),
        ("max_features", "auto"),
        ("random_state", -1),
    ],
)
def test_an_impossible_setting_is_named(name, value):
    with pytest.raises(InputError, match=name):
        DecisionTreeRegressor(**{name: value}).fit([[0, 1], [1, 0]], [0, 1])
