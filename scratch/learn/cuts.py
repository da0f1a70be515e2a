"""Find the best cut of many tree nodes at once.

The plain version, for one node and one feature, is `best_cut` in `scratch.plain.forest` (chapter
5). NumPy is quick on one long array and slow on many short ones. So here the nodes' samples lie end
to end, one *run* to a node, and each array operation serves them all (appendix A).
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from scratch.learn.scaling import ROUNDING
from scratch.numerics.arrays import Array, Indices, Mask

# A gain is a share of its node's squared error. Gains this close differ by rounding alone.
TIE = 1e-10
NO_CUT = -1.0  # below every real gain
# NumPy's running sum is several times faster on integers, so residuals are whole numbers of this.
RESIDUAL_UNIT = 2.0**-50


class Runs:
    """Segments of an array. Sizes [2, 3] give first [0, 2], last [1, 4], owner [0, 0, 1, 1, 1]."""

    def __init__(self, sizes: Indices) -> None:
        self.sizes = sizes
        self.last = sizes.cumsum() - 1
        self.first = self.last - sizes + 1
        self.owner = np.arange(len(sizes)).repeat(sizes)

    def sum(self, values: NDArray[Any]) -> NDArray[Any]:
        """Add up each run: [1, 2, 3, 4, 5] gives [3, 12]."""
        return np.add.reduceat(values, self.first)

    def repeat(self, values: NDArray[Any]) -> NDArray[Any]:
        """Give each run's value to all its entries: [7, 9] gives [7, 7, 9, 9, 9]."""
        return values.take(self.owner)


def describe_nodes(targets: Array, weights: Indices, nodes: Runs) -> tuple[Array, Array, Indices]:
    """Return each node's mean and squared error, and each sample's residual in RESIDUAL_UNITs.

    A residual is weight × (target − mean) / √error, which is free of the target's unit. A node
    whose targets differ by rounding alone has no error and no residuals.
    """
    # Measuring from one of the node's own targets keeps a large offset out of the sums.
    origin, weight = targets[nodes.first], nodes.sum(weights)
    offsets = targets - nodes.repeat(origin)
    shift = nodes.sum(weights * offsets) / weight
    offsets -= nodes.repeat(shift)
    weighted = weights * offsets
    error = nodes.sum(weighted * offsets)
    varies = error > weight * (ROUNDING * origin) ** 2
    unit = RESIDUAL_UNIT * np.sqrt(np.where(varies, error, np.inf))
    return origin + shift, error * varies, (weighted / nodes.repeat(unit)).astype(np.int64)


class SegmentedSort:
    """Sorts every run by rank, in one call of NumPy's `sort`.

    An entry's key is an integer whose bits hold (run, rank, place within the run), so that
    sorting the keys sorts by run, then by rank. The low bits tell where each key came from.
    """

    def __init__(self, runs: Runs, highest_rank: int) -> None:
        self.place_bits = int(runs.sizes.max()).bit_length()
        low_bits = highest_rank.bit_length() + self.place_bits
        # Keys of 32 bits sort fastest. Use a wider type only where they would overflow.
        key_type = np.min_scalar_type(-max(2**31, len(runs.sizes) << low_bits))
        self.first = runs.repeat(runs.first)
        place = np.arange(len(self.first)) - self.first
        self.unranked_keys = runs.owner.astype(key_type) << low_bits | place.astype(key_type)

    def by(self, ranks: Indices) -> tuple[Indices, Mask]:
        """Return the order that sorts each run, and where the run or rank then changes."""
        keys = ranks.astype(self.unranked_keys.dtype) << self.place_bits | self.unranked_keys
        keys.sort()
        order = self.first + (keys & (2**self.place_bits - 1)).astype(np.intp, copy=False)
        keys >>= self.place_bits
        return order, keys[:-1] < keys[1:]


def cut_gain(left_sum: Array, left_weight: Array, right_weight: Array) -> Array:
    """Return the squared error that each cut removes. All arrays have shape (n_cuts,).

    `left_sum` is Σ w (y − ȳ) over the samples left of the cut, where w is a sample's weight and ȳ
    is the weighted mean of the whole node. `left_weight` and `right_weight` are Σ w on each side.
    """
    gain: Array = left_sum**2 * (left_weight + right_weight) / (left_weight * right_weight)
    return gain


def try_features(
    ranks: Indices,
    rows: Indices,
    tried: Indices,
    residuals: Indices,
    weights: Indices,
    nodes: Runs,
    leaf_size: int,
) -> tuple[Indices, Array]:
    """Sort the nodes by each row of `tried` (n_tried, n_nodes), and find the gain of every cut.

    Return the orders and the gains, both (n_tried, n_samples). Gain [k, i] is that of cutting just
    after sample orders[k, i]. It is NO_CUT between equal values, or if a leaf is too small.
    """
    sort, row_start = SegmentedSort(nodes, int(ranks.max())), rows * ranks.shape[1]
    weight = nodes.sum(weights)
    weight_before, node_weight = nodes.repeat(weight.cumsum() - weight), nodes.repeat(1.0 * weight)
    has_room, steps = np.ones(len(rows), dtype=bool), np.arange(leaf_size)[:, None]
    has_room[nodes.last - steps] = has_room[nodes.first + steps[:-1]] = False

    orders = np.empty((len(tried), len(rows)), np.intp)
    gains = np.full(orders.shape, NO_CUT)
    for k, feature in enumerate(tried):
        orders[k], rises = sort.by(ranks.take(row_start + nodes.repeat(feature)))
        cuts = np.flatnonzero(rises & has_room[:-1])
        # A node's residuals add up to zero, so their running sum starts afresh in every node.
        left_sum = RESIDUAL_UNIT * residuals.take(orders[k]).cumsum().take(cuts)
        left_weight = (weights.take(orders[k]).cumsum() - weight_before).take(cuts).astype(float)
        gains[k][cuts] = cut_gain(left_sum, left_weight, node_weight.take(cuts) - left_weight)
    return orders, gains


def best_cuts(gains: Array, nodes: Runs) -> tuple[Array, Indices, Indices]:
    """Return each node's largest gain, with its row and column in `gains` (n_tried, n_samples).

    Of gains that tie, the first in reading order wins.
    """
    best = np.maximum.reduceat(gains.max(axis=0), nodes.first)
    winners = np.flatnonzero(gains >= nodes.repeat(best - TIE))
    first = np.full(len(best), gains.size)
    np.minimum.at(first, nodes.owner.take(winners % gains.shape[1]), winners)
    return best, *np.divmod(first, gains.shape[1])


def threshold_between(lower: Array, upper: Array) -> Array:
    """Return thresholds t halfway between `lower` and `upper`, with lower ≤ t < upper.

    Both have shape (n,), and lower < upper. Two neighbouring floats have no float between them:
    where the midpoint rounds up to `upper`, return `lower`.
    """
    middle = lower / 2 + upper / 2
    return np.where(middle < upper, middle, lower)
