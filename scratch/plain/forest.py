"""Regression trees and the random forest (chapter 5).

A tree splits its rows in two, by a threshold on one feature, and then splits each part again. A
leaf predicts the mean of its rows. The best split is the one that removes most squared error. If
the n_left rows on its left have the sum S of y − ȳ, it removes

    gain = S² n / (n_left (n − n_left))

One tree has a high variance. A forest averages many, each grown on a bootstrap sample (n rows
drawn with replacement), and may try only a random subset of the features at each split.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

Array = np.ndarray
Tree = float | tuple[int, float, "Tree", "Tree"]  # a leaf, or (column, threshold, left, right)


def best_cut(x: Array, y: Array) -> tuple[float, float]:
    """Return the gain and the threshold of the best split on one feature x, which must vary."""
    order = np.argsort(x)
    x, y = x[order], y[order]
    left_sum = np.cumsum(y - y.mean())[:-1]
    n_left = np.arange(1, len(y))
    gains = left_sum**2 * len(y) / (n_left * (len(y) - n_left))
    gains[x[:-1] == x[1:]] = -1  # no threshold can part equal values
    k = gains.argmax()
    halfway = (x[k] + x[k + 1]) / 2
    return gains[k], halfway if halfway < x[k + 1] else x[k]  # halfway may have rounded up


def grow(
    X: Array,
    y: Array,
    generator: Generator,
    max_features: int | None = None,
    max_depth: float = np.inf,
) -> Tree:
    """Grow a tree by recursion. Each split tries `max_features` random features, or all."""
    varying = np.flatnonzero(X.min(axis=0) < X.max(axis=0))
    if len(varying) == 0 or y.min() == y.max() or max_depth == 0:
        return y.mean()
    cuts = {j: best_cut(X[:, j], y) for j in generator.permutation(varying)[:max_features]}
    column = max(cuts, key=lambda j: cuts[j][0])
    threshold = cuts[column][1]
    goes_left = X[:, column] <= threshold
    left = grow(X[goes_left], y[goes_left], generator, max_features, max_depth - 1)
    right = grow(X[~goes_left], y[~goes_left], generator, max_features, max_depth - 1)
    return column, threshold, left, right


def walk(tree: Tree, row: Array) -> float:
    """Follow one row from the root to its leaf, and return the leaf's value."""
    while isinstance(tree, tuple):
        column, threshold, left, right = tree
        tree = left if row[column] <= threshold else right
    return tree


def fit_forest(
    X: Array, y: Array, n_trees: int, generator: Generator, max_features: int | None = None
) -> Callable[[Array], Array]:
    """Grow each tree on its own bootstrap sample. Return predict(X_new), the trees' mean."""
    X, y = checked("X", X, "rows", "inputs"), checked("y", y, len(X))
    if n_trees < 1 or (max_features is not None and max_features < 1):
        raise ValueError("n_trees and max_features must be 1 or more.")
    trees = []
    for _ in range(n_trees):
        bag = generator.integers(len(y), size=len(y))
        trees.append(grow(X[bag], y[bag], generator, max_features))

    def predict(X_new: Array) -> Array:
        X_new = checked("X_new", X_new, "rows", X.shape[1])
        return np.mean([[walk(tree, row) for row in X_new] for tree in trees], axis=0)

    return predict


def checked(name: str, values: Array, *shape: int | str) -> Array:
    """Return `values` as finite floats of the given shape, in which a word means any length."""
    array = np.asarray(values, dtype=float)
    fits = (isinstance(n, str) or n == m for n, m in zip(shape, array.shape, strict=False))
    if array.ndim != len(shape) or array.size == 0 or not all(fits):
        raise ValueError(f"{name} has the shape {array.shape}, and should have {shape}.")
    if not np.isfinite(array).all():
        raise ValueError(f"{name}{np.argwhere(~np.isfinite(array))[0].tolist()} is not finite.")
    return array
