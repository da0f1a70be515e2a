"""A regression tree, and all that a forest of them shares with it.

The plain version is `grow` and `walk` in `scratch.plain.forest` (chapter 5). This one adds limits
on a node's size and the features' importances, and handles many trees and rows at once.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from scratch.learn.base import Regressor
from scratch.learn.cart import Limits, Nodes, grow_trees
from scratch.learn.splits import replicate_groups
from scratch.numerics.arrays import Array, Indices, keep_freed_memory
from scratch.numerics.checks import check_choice, check_count, check_number, random_generator

# Handle about this many (tree, row) pairs at once: enough to hide the fixed cost of a NumPy call,
# and few enough to stay in the processor's cache.
GROWING_BATCH = 40_000
WALKING_BATCH = 16_000
# Setting aside the rows that have reached a leaf costs about as much as a step. So look only
# every few steps, and wait until fewer than this share are still on their way.
STEPS_BETWEEN_CHECKS = 3
SHARE_UNFINISHED = 0.7


def features_to_try(max_features: int | float | str | None, n_features: int) -> int:
    """Turn a count, a share, "sqrt", "log2" or None (all) into a count."""
    if max_features is None:
        return n_features
    if isinstance(max_features, str):
        rules = {"sqrt": math.sqrt(n_features), "log2": math.log2(n_features)}
        check_choice("max_features, as a word,", max_features, rules)
        return max(1, int(rules[max_features]))
    if isinstance(max_features, float):
        share = check_number("max_features, as a share,", max_features, above=0, at_most=1)
        return max(1, int(share * n_features))
    return check_count("max_features", max_features, at_most=n_features)


def column_ranks(X: Array) -> Indices:
    """Replace each value by its rank in its column: [7.5, 2, 7.5, 9] becomes [1, 0, 1, 2]."""
    ranks = np.column_stack([np.unique(column, return_inverse=True)[1] for column in X.T])
    return ranks.astype(np.min_scalar_type(ranks.max()))  # Small integers are quicker to look up.


def merge_rows(groups: Indices, y: Array, counts: Indices) -> tuple[Array, Indices]:
    """Return each group's mean target and total count in each tree: two of (n_trees, n_groups)."""
    n_trees, n_groups = len(counts), groups.max() + 1
    samples = (groups + n_groups * np.arange(n_trees)[:, None]).ravel()
    origin = np.empty(n_groups)
    origin[groups] = y
    weights = np.bincount(samples, counts.ravel()).reshape(n_trees, n_groups)
    offsets = np.bincount(samples, (counts * (y - origin[groups])).ravel()).reshape(weights.shape)
    return origin + offsets / np.maximum(weights, 1), weights.astype(np.intp)


def find_leaves(nodes: Nodes, roots: Indices, X: Array) -> Indices:
    """Walk every row of X down every tree. Return the leaves reached, (n_trees, n_rows)."""
    # All the rows start at the root, so the first step compares a whole column.
    goes_right = X.T[nodes.feature[roots]] > nodes.threshold[roots, None]
    node = (nodes.left[roots, None] + goes_right).ravel()
    # `a.take(i)` is `a[i]`, and reads X as one long row. Both are faster than plain indexing.
    row_start = np.tile(np.arange(0, X.size, X.shape[1]), len(roots))
    leaves, path = np.empty_like(node), np.arange(len(node))
    while len(path):
        for _ in range(STEPS_BETWEEN_CHECKS):
            entry = nodes.feature.take(node)
            entry += row_start
            goes_right = X.take(entry) > nodes.threshold.take(node)
            node = nodes.left.take(node)
            node += goes_right
        unfinished = nodes.left.take(node) > node
        if np.count_nonzero(unfinished) < SHARE_UNFINISHED * len(node):
            leaves[path], kept = node, np.flatnonzero(unfinished)
            node, row_start, path = node.take(kept), row_start.take(kept), path.take(kept)
    return leaves.reshape(len(roots), len(X))


def as_shares(amounts: Array) -> Array:
    """Scale the last axis to add up to 1. All zeros stay zeros."""
    total = amounts.sum(axis=-1, keepdims=True)
    return amounts / np.where(total > 0, total, 1.0)


@dataclass(eq=False, kw_only=True)
class TreeAverage(Regressor):
    """The mean of one or more trees, which differ in how many times they count each row."""

    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    max_features: int | float | str | None = None
    random_state: int | None = None

    def _limits(self, n_rows: int, n_features: int) -> Limits:
        depth = n_rows if self.max_depth is None else check_count("max_depth", self.max_depth)
        split_size = check_count("min_samples_split", self.min_samples_split, at_least=2)
        leaf_size = min(n_rows, check_count("min_samples_leaf", self.min_samples_leaf))
        tried = features_to_try(self.max_features, n_features)
        return Limits(depth, max(split_size, 2 * leaf_size), leaf_size, tried)

    def _grow(self, X: Array, y: Array, counts: Indices, rng: np.random.Generator) -> None:
        """Grow one tree for each row of `counts` (n_trees, n_rows)."""
        limits = self._limits(*X.shape)
        # No cut can part replicates, so they travel as one sample, unless a limit counts the rows.
        groups = replicate_groups(X) if limits.split == 2 else np.arange(len(X))
        X = X[np.unique(groups, return_index=True)[1]]
        ranks = column_ranks(X)

        batches, roots, removed, n_nodes = [], [], [], 0
        step = max(1, GROWING_BATCH // len(X))
        keep_freed_memory(16 * len(X) * min(step, len(counts)))
        for batch in np.split(counts, range(step, len(counts), step)):
            targets, weights = merge_rows(groups, y, batch)
            nodes, error_removed = grow_trees(X, ranks, targets, weights, limits, rng.spawn(1)[0])
            batches.append(nodes._replace(left=n_nodes + nodes.left))
            roots.append(n_nodes + np.arange(len(batch)))
            removed.append(as_shares(error_removed))
            n_nodes += len(nodes.left)
        self.nodes_ = [np.concatenate(field) for field in zip(*batches, strict=True)]
        self.roots_ = np.concatenate(roots)
        self.feature_importances_ = as_shares(np.concatenate(removed).sum(axis=0))

    def _tree_predictions(self, X: Array) -> Iterator[Array]:
        """Yield the predictions of the trees, in batches of (n_trees, n_rows)."""
        nodes, X = Nodes(*self.nodes_), np.ascontiguousarray(X)
        step = max(1, WALKING_BATCH // len(X))
        for start in range(0, len(self.roots_), step):
            yield nodes.value.take(find_leaves(nodes, self.roots_[start : start + step], X))

    def _predict(self, X: Array) -> Array:
        total = np.zeros(len(X))
        for predictions in self._tree_predictions(X):
            total += predictions.sum(axis=0)
        return total / len(self.roots_)


@dataclass(eq=False)
class DecisionTreeRegressor(TreeAverage):
    """One CART tree: cut the rows in two where that removes most squared error, and repeat.

    A node stays a leaf at `max_depth`, or with fewer than `min_samples_split` rows. No leaf has
    fewer than `min_samples_leaf`. Each node draws `max_features` (a count, a share, "sqrt",
    "log2", or None for all) from the features that vary in it. Equally good features tie at random.

    After `fit`: `feature_importances_` is each feature's share of the squared error removed, and
    `Nodes(*nodes_)` is the tree, with its root at 0.
    """

    def _fit(self, X: Array, y: Array) -> None:
        self._grow(X, y, np.ones((1, len(X)), np.intp), random_generator(self.random_state))
