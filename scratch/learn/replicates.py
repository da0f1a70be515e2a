"""Which rows must stay together in a fold (chapter 10).

Held out apart, the specimens of one batch would each be predicted from a twin, and the error would
look far too small. The rule: rows stay together if they are closer to each other than a new
specimen would be to the table. Spatial cross-validation calls this nearest-neighbour distance
matching.

1. Scale each input by its effect on the target, so that no unit or origin matters.
2. Find how far a typical new specimen would be from its nearest row.
3. Cluster the rows up to that distance, by single linkage.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from scratch.learn.intervals import FEWEST_SCORES
from scratch.learn.kernels import blocks, minus_squared_distances
from scratch.learn.scaling import column_mean, column_spread
from scratch.learn.splits import replicate_groups
from scratch.numerics.arrays import Array, Indices
from scratch.numerics.checks import as_matrix, as_vector

LARGEST_GROUP = 6  # distinct rows
# These three only bound the cost.
SAMPLE_ROWS = 1_000
MOST_PAIRED_INPUTS = 30
CELL_ROWS = 400


def near_replicate_groups(X: ArrayLike, y: ArrayLike | None = None) -> Indices:
    """Return a group number for each row of X, shared by replicates and by near-replicates.

    Near-replicates are closer to each other than a new specimen would be to the table. Each input
    counts by its effect on `y`, so one that only scatters counts for little. Without `y`, all count
    alike, in standard deviations. Equal rows always share a group, no group has more than six
    distinct rows, and no join leaves fewer than nine groups.
    """
    table = as_matrix("X", X)
    # Rounded, the standard scores are the same in any unit, and so ties break the same way.
    Z = np.round((table - column_mean(table)) / column_spread(table), 7)
    if y is not None:
        Z *= effects(Z, as_vector("y", y, len(Z))).round(7)
    exact = replicate_groups(table)
    distinct = np.sort(np.unique(exact, return_index=True)[1])
    limit = distance_of_a_new_specimen(Z[distinct])
    group = np.empty(len(distinct), dtype=np.intp)  # of each set of equal rows
    for cell in cells(Z, distinct):
        group[exact[cell]] = exact[cell][single_linkage(Z[cell], limit)]
    return np.unique(group, return_inverse=True)[1][exact]


def effects(Z: Array, y: Array) -> Array:
    """Return how much each standardised input moves y, as a share of y's standard deviation.

    Fit a quadratic by ridge regression. An input's effect is the standard deviation of the sum of
    the terms that hold it: itself, its square, and its products with the others.
    """
    sample = np.random.default_rng(0).permutation(len(Z))[:SAMPLE_ROWS]
    Z, y, inputs = Z[sample], y[sample], np.arange(Z.shape[1])
    a, b = np.triu_indices(len(inputs)) if len(inputs) <= MOST_PAIRED_INPUTS else (inputs, inputs)
    terms = np.hstack([Z, Z[:, a] * Z[:, b]])
    terms -= terms.mean(axis=0)
    # A small design cannot tell a product from the other terms, so products are shrunk far more.
    penalties = np.r_[np.ones(len(inputs)), np.where(a == b, 1, len(Z) / 4)]
    target = (y - y.mean()) / (y.std() or 1)
    terms *= np.linalg.solve(terms.T @ terms + np.diag(penalties), terms.T @ target)
    return np.array(
        [terms[:, np.r_[inputs == k, (a == k) | (b == k)]].sum(1).std() for k in inputs]
    )


def distance_of_a_new_specimen(rows: Array) -> float:
    """Return the median distance to the nearest row, of random points between pairs of rows."""
    generator = np.random.default_rng(0)
    start, end = rows[generator.integers(len(rows), size=(2, SAMPLE_ROWS))]
    new = start + generator.random((SAMPLE_ROWS, 1)) * (end - start)
    return float(np.sqrt(np.median(squared_gaps(new, rows))))


def squared_gaps(X: Array, tested: Array, groups: tuple[Indices, Indices] | None = None) -> Array:
    """The squared distance from each row of X to its nearest tested row.

    Given the `groups` of X and of the tested rows, it is to the nearest in another group.
    """
    gaps = np.empty(len(X))
    for block in blocks(len(X), len(tested)):  # A block at a time, to bound the memory.
        counts = True if groups is None else groups[0][block, None] != groups[1]
        closeness = minus_squared_distances(X[block], tested)
        gaps[block] = -closeness.max(axis=1, where=counts, initial=-np.inf)
    return np.maximum(gaps, 0)


def cells(Z: Array, rows: Indices) -> Iterator[Indices]:
    """Cut a long table into cells of neighbouring rows, since linkage compares every pair.

    Each cut crosses the most spread input, at the widest gap in its middle half.
    """
    if len(rows) <= CELL_ROWS:
        yield rows
        return
    values, quarter = Z[rows, Z[rows].std(axis=0).argmax()], len(rows) // 4
    order = values.argsort(kind="stable")
    cut = quarter + 1 + np.diff(values[order[quarter:-quarter]]).argmax()
    yield from cells(Z, np.sort(rows[order[:cut]]))
    yield from cells(Z, np.sort(rows[order[cut:]]))


def single_linkage(rows: Array, limit: float) -> Indices:
    """Join the two nearest groups, again and again. Return the first row of each row's group.

    The distance between two groups is that of their nearest rows, since one twin is enough to leak.
    Two that are `limit` apart are never joined; nor are two that are too large together, so that
    no long chain can form.
    """
    distances = np.sqrt(np.abs(minus_squared_distances(rows, rows)))
    np.fill_diagonal(distances, np.inf)
    first = np.arange(len(rows))
    for _ in range(len(rows) - FEWEST_SCORES):  # A 90 % interval needs this many groups.
        a, b = sorted(divmod(int(distances.argmin()), len(rows)))
        if distances[a, b] >= limit:
            break
        first[first == b] = a
        sizes = np.bincount(first, minlength=len(rows))
        fits = sizes + sizes[a] <= LARGEST_GROUP
        distances[a] = distances[:, a] = np.where(fits, np.minimum(*distances[[a, b]]), np.inf)
        distances[b] = distances[:, b] = distances[a, a] = np.inf
    return first
