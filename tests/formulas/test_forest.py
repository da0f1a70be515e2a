"""Regression trees and the bootstrap forest (chapter 5)."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratch.learn import DecisionTreeRegressor, RandomForestRegressor
from scratch.plain import forest as plain
from tests.formulas import both


def plain_tree(X, y, depth):
    tree = plain.grow(X, y, np.random.default_rng(0), max_depth=depth)
    return lambda X_new: [plain.walk(tree, row) for row in X_new]


def full_tree(X, y, depth):
    return DecisionTreeRegressor(max_depth=depth, random_state=0).fit(X, y).predict


def plain_forest(X, y, n_trees, max_features=None):
    return plain.fit_forest(X, y, n_trees, np.random.default_rng(0), max_features)


def full_forest(X, y, n_trees, max_features=None):
    forest = RandomForestRegressor(n_trees, max_features=max_features, random_state=0)
    return forest.fit(X, y).predict


def brute_force(X, y, depth):
    """Return the fitted value of each row, by trying every split at every node."""
    splits = [column <= level for column in X.T for level in np.unique(column)[:-1]]
    fitted = np.full(len(y), y.mean())
    if depth > 0 and splits:
        left = min(splits, key=lambda left: sum(y[s].var() * s.sum() for s in (left, ~left)))
        for side in (left, ~left):
            fitted[side] = brute_force(X[side], y[side], depth - 1)
    return fitted


@both("fit_tree", plain_tree, full_tree)
@pytest.mark.parametrize("decimals", [0, 9], ids=["replicates", "continuous"])
@pytest.mark.parametrize("depth", [1, 4])
def test_every_split_is_the_best_that_brute_force_finds(fit_tree, decimals, depth):
    """A split minimises Σ_left (y − ȳ_left)² + Σ_right (y − ȳ_right)², and a leaf predicts ȳ."""
    generator = np.random.default_rng(depth)
    X = generator.normal(size=(40, 3)).round(decimals)
    y = X[:, 0] * X[:, 1] + generator.normal(size=40)
    assert_allclose(fit_tree(X, y, depth)(X), brute_force(X, y, depth))


@both("fit_tree", plain_tree, full_tree)
def test_a_threshold_lies_halfway(fit_tree):
    """Between the inputs 1 and 3, the rule is: go left if x ≤ (1 + 3) / 2."""
    predict = fit_tree(np.array([[1.0], [3]]), np.array([10.0, 20]), 1)
    assert_allclose(predict(np.array([[2.0], [2.001]])), [10, 20])


@both("fit_forest", plain_forest, full_forest)
def test_a_bootstrap_sample_holds_63_per_cent_of_the_rows(fit_forest):
    """P(a row is drawn) = 1 − (1 − 1/n)ⁿ. Only the trees that drew the one y = 1 predict it."""
    X, y = np.arange(20.0)[:, None], np.eye(20)[0]
    share = fit_forest(X, y, 1500)(X[:1])  # its standard error is 0.012
    assert_allclose(share, 1 - (1 - 1 / 20) ** 20, atol=0.04)


@both("fit_forest", plain_forest, full_forest)
def test_each_split_tries_a_random_subset_of_the_features(fit_forest):
    """With 1 of 2 features tried, P(a split uses the better one) = 1/2, and not 1.

    Feature 0 is y itself. Feature 1 also singles out the rows with y = 1, but with one stray row.
    The new row has x₀ = 1, and an x₁ that belongs with y = 0: only feature 0 can make it 1.
    """
    y = np.repeat([0.0, 1], 20)
    X, new = np.c_[y, np.r_[1, y[1:]]], np.array([[1.0, 0]])
    assert_allclose(fit_forest(X, y, 800, max_features=1)(new), 1 / 2, atol=0.06)
    assert fit_forest(X, y, 800)(new) > 0.75
