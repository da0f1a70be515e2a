"""Strength against freeze–thaw cycles, at tested and untested levels (the paper's Figures 3, 4)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from scratch.learn import replicate_groups
from scratch.numerics.arrays import Array, Mask


@dataclass(frozen=True)
class Deterioration:
    """One curve for each level of a factor, with every other input as in the row `base`."""

    base: Array  # (n_inputs,)
    cycles: Array  # (n_cycles,)
    levels: Array  # (n_levels,), ascending
    is_tested: Mask  # (n_levels,): whether the table has rows on this curve
    predicted: Array  # (n_levels, n_cycles)
    measured: Array  # (n_points, 3): the level, cycles and strength of each row on these curves

    @property
    def loss(self) -> Array:
        """The share of its first strength that each curve has lost at its end, (n_levels,)."""
        return 1 - self.predicted[:, -1] / self.predicted[:, 0]

    @property
    def strays(self) -> Array:
        """The untested levels whose curve, on average, is not between its tested neighbours'."""
        heights, tested = self.predicted.mean(axis=1), np.flatnonzero(self.is_tested)
        inner = np.setdiff1d(np.arange(tested[0], tested[-1]), tested)
        after = np.searchsorted(tested, inner)
        below, above = heights[tested[after - 1]], heights[tested[after]]
        strayed: Array = self.levels[inner[(heights[inner] - below) * (heights[inner] - above) > 0]]
        return strayed

    def loss_per_cycle(self, either_side_of: int) -> tuple[float, float]:
        """The % of the first strength that the tested curves lose a cycle, before and after."""
        cycles = np.array([self.cycles[0], either_side_of, self.cycles[-1]])
        if np.diff(cycles).min() <= 0:
            return np.nan, np.nan
        strength = np.interp(cycles, self.cycles, self.predicted[self.is_tested].mean(axis=0))
        before, after = -100 * np.diff(strength / strength[0]) / np.diff(cycles)
        return float(before), float(after)

    def miss(self, truth: "Deterioration") -> float:
        """The RMSE of the curves at untested levels, against the same curves of `truth`."""
        return float(np.sqrt(np.mean((self.predicted - truth.predicted)[~self.is_tested] ** 2)))


def deterioration(
    predict: Callable[[Array], Array],
    X: Array,
    y: Array,
    factor: int,
    cycles: int,
    untested: Sequence[float],
) -> Deterioration:
    """Predict curves at each level of column `factor`, and at the `untested` ones between them."""
    on_curves = fullest_series(X, factor, cycles)
    base = X[on_curves][0]
    levels = np.union1d(X[on_curves, factor], untested)
    counts = np.arange(X[:, cycles].min(), X[:, cycles].max() + 1)

    grid = np.tile(base, (len(levels), len(counts), 1))
    grid[:, :, factor], grid[:, :, cycles] = levels[:, None], counts
    predicted = predict(grid.reshape(-1, len(base))).reshape(len(levels), len(counts))
    measured = np.column_stack([X[:, factor], X[:, cycles], y])[on_curves]
    return Deterioration(base, counts, levels, np.isin(levels, measured[:, 0]), predicted, measured)


def fullest_series(X: Array, factor: int, cycles: int) -> Mask:
    """Return the rows that differ only in `factor` and `cycles`, and cover the most levels."""
    series = replicate_groups(np.delete(X, [factor, cycles], axis=1))
    coverage = [
        (len(np.unique(X[series == number, factor])), np.sum(series == number))
        for number in range(series.max() + 1)
    ]
    chosen: Mask = series == coverage.index(max(coverage))
    return chosen
