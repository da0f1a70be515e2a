"""Grow regression trees by CART's exact greedy rule, one level of many trees at a time.

The plain version is `grow` in `scratch.plain.forest` (chapter 5). This one finds the same splits,
but breadth first, so that one NumPy call serves thousands of nodes (appendix A).

A *sample* is one row in one tree. Its weight says how many times that tree drew the row.
"""

from typing import NamedTuple

import numpy as np

from scratch.learn import cuts
from scratch.learn.cuts import Runs
from scratch.numerics.arrays import Array, Indices


class Limits(NamedTuple):
    """The greatest depth, the fewest samples in a split node and in a leaf, and features to try."""

    depth: int
    split: int
    leaf: int
    n_tried: int


class Nodes(NamedTuple):
    """Trees as flat arrays, one entry a node.

    A row moves to node `left` if its `feature` is at most `threshold`, and else to `left + 1`.
    A leaf is its own `left` and has an infinite threshold, so a row that reaches it stays.
    """

    feature: Indices
    threshold: Array
    left: Indices
    value: Array


def grow_trees(
    X: Array,
    ranks: Indices,
    targets: Array,
    weights: Indices,
    limits: Limits,
    rng: np.random.Generator,
) -> tuple[Nodes, Array]:
    """Grow one tree for each row of `targets` and `weights`, both (n_trees, n_rows).

    `ranks` is X with each value replaced by its rank in its column. Return the nodes, roots first,
    and the squared error that each feature removed, (n_trees, n_features).
    """
    tree, removed = np.arange(len(weights)), np.zeros((len(weights), X.shape[1]))
    nodes, drawn = Runs(np.count_nonzero(weights, axis=1)), np.flatnonzero(weights)
    rows, targets, weights = drawn % len(X), targets.take(drawn), weights.take(drawn)
    levels, n_nodes = list[Nodes](), 0
    while len(tree):
        # Every node starts as a leaf that predicts its mean.
        mean, error, residuals = cuts.describe_nodes(targets, weights, nodes)
        number, n_nodes = n_nodes + np.arange(len(mean)), n_nodes + len(mean)
        level = Nodes(np.zeros_like(number), np.full(len(mean), np.inf), number, mean)
        may_split = (error > 0) & (nodes.sizes >= limits.split) & (len(levels) < limits.depth)
        levels.append(level)
        if not may_split.any():
            break

        # Keep only the nodes that may be split, and find the best cut of each.
        node, kept = np.flatnonzero(may_split), np.flatnonzero(nodes.repeat(may_split))
        nodes, rows = Runs(nodes.sizes[node]), rows.take(kept)
        targets, weights, residuals = targets.take(kept), weights.take(kept), residuals.take(kept)
        tried = draw_features(ranks, rows, nodes, limits.n_tried, rng.spawn(1)[0])
        orders, gains = cuts.try_features(
            ranks, rows, tried, residuals, weights, nodes, limits.leaf
        )
        gain, winner, place = cuts.best_cuts(gains, nodes)
        # For each node, keep the order of the feature that won: orders[winner, place in its run].
        order = orders.take(nodes.repeat(winner * len(rows)) + np.arange(len(rows)))
        del orders, gains  # the largest arrays: free them before the next level makes its own

        # Record the cuts. A node with no allowed cut stays a leaf.
        cut = np.flatnonzero(gain > cuts.NO_CUT)
        node, feature, place = node[cut], tried[winner[cut], cut], place[cut]
        lower, upper = X[rows[order[place]], feature], X[rows[order[place + 1]], feature]
        level.feature[node] = feature
        level.threshold[node] = cuts.threshold_between(lower, upper)
        level.left[node] = n_nodes + 2 * np.arange(len(node))
        np.add.at(removed, (tree[node], feature), gain[cut] * error[node])

        # Sorted by its chosen feature, a node is its left child followed by its right child.
        order = order[nodes.repeat(gain > cuts.NO_CUT)]
        rows, targets, weights = rows.take(order), targets.take(order), weights.take(order)
        sizes = np.column_stack([place + 1 - nodes.first[cut], nodes.last[cut] - place])
        nodes, tree = Runs(sizes.ravel()), tree[node].repeat(2)
    return Nodes(*map(np.concatenate, zip(*levels, strict=True))), removed


def draw_features(
    ranks: Indices, rows: Indices, nodes: Runs, n_tried: int, rng: np.random.Generator
) -> Indices:
    """Return `n_tried` features for each node, in random order: (n_tried, n_nodes)."""
    draws = rng.random((len(nodes.sizes), ranks.shape[1]))
    if n_tried < ranks.shape[1]:
        # A feature varies in a node if two neighbouring samples differ in it. Those come first.
        own = ranks.take(rows, axis=0)
        differs = own[:-1] != own[1:]
        differs[nodes.last[:-1]] = False
        draws -= np.logical_or.reduceat(differs, nodes.first)
    return draws.argsort(axis=1).T[:n_tried]
