"""The applicability domain (chapter 20): outside it, a held-out error promises nothing."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from scratch.learn.replicates import SAMPLE_ROWS, near_replicate_groups, squared_gaps
from scratch.learn.splits import group_numbers
from scratch.numerics.arrays import Array, Mask
from scratch.numerics.checks import InputError, as_matrix

USUAL_SHARE = 0.975  # A gap counts as usual if this share of tested rows has a neighbour as near.
THINNEST = 0.02  # The ellipsoid's least standard deviation in any direction, as a share of range.
SLACK = 1e-9  # A row this little beyond a limit is on it.


@dataclass(frozen=True, eq=False)
class Region:
    """The distinct tested `rows`. Distances among them take each column's range as its unit.

    `reach` is the largest squared distance to the nearest tested row that still counts as near.
    """

    rows: Array
    reach: float

    def outside(self, X: ArrayLike) -> Mask:
        """Which rows of X lie beyond a tested range, or in an untested combination."""
        inputs = as_matrix("X", X)
        if inputs.shape[1] != self.rows.shape[1]:
            raise InputError(f"X has {inputs.shape[1]} columns. Give {self.rows.shape[1]}.")
        outside: Mask = self.beyond_range(inputs).sum(axis=1) > 0
        within = inputs[~outside]
        outside[~outside] = self.off_the_trend(within) | self.in_a_gap(within)
        return outside

    def beyond_range(self, X: Array) -> Mask:
        """For each cell of X, whether it is below or above all that was tested in its column."""
        low, high = self.rows.min(axis=0), self.rows.max(axis=0)
        margin = SLACK * (high - low)
        beyond: Mask = (low - margin > X) | (high + margin < X)
        return beyond

    def off_the_trend(self, X: Array) -> Mask:
        """Outside the ellipsoid round the tests, which is thin where two inputs go together."""
        tested, new = unit_scaled(self.rows, self.rows), unit_scaled(X, self.rows)
        covariance = tested.T @ tested / len(tested) + THINNEST**2 * np.eye(X.shape[1])
        inverse = np.linalg.inv(covariance)
        # The squared Mahalanobis distance z' C⁻¹ z of each row from the centre.
        of_tested, of_new = (np.sum(Z @ inverse * Z, axis=1) for Z in (tested, new))
        off: Mask = of_new > of_tested.max() + SLACK
        return off

    def in_a_gap(self, X: Array) -> Mask:
        """Far from every test, as where an L-shaped design leaves a quarter empty.

        Each value first moves to its column's nearest tested level, so that interpolating
        between the levels of a designed experiment is not a gap.
        """
        levels = [np.unique(column) for column in self.rows.T]
        snapped = np.column_stack([nearest_level(x, v) for x, v in zip(X.T, levels, strict=True)])
        gaps = squared_gaps(unit_scaled(snapped, self.rows), unit_scaled(self.rows, self.rows))
        return gaps > self.reach + SLACK


def region_of(X: ArrayLike, groups: ArrayLike | None = None) -> Region:
    """Return the region that the rows of X (n_rows, n_features) cover.

    The gaps that count are those between the `groups` that were held out, or else between
    near-replicates, and not those within one.
    """
    table = as_matrix("X", X)
    rows, first = np.unique(table, axis=0, return_index=True)
    group = (
        near_replicate_groups(rows) if groups is None else group_numbers(groups, len(table))[first]
    )
    tested, step = unit_scaled(rows, rows), 1 + len(rows) // SAMPLE_ROWS
    gaps = squared_gaps(tested[::step], tested, (group[::step], group) if np.ptp(group) else None)
    return Region(rows, float(np.quantile(gaps, USUAL_SHARE, method="lower")))


def unit_scaled(X: Array, rows: Array) -> Array:
    """Centre X on the mean of `rows`, and divide each column by its range there."""
    width = np.ptp(rows, axis=0)
    scaled: Array = (X - rows.mean(axis=0)) / np.where(width > 0, width, 1.0)
    return scaled


def nearest_level(values: Array, levels: Array) -> Array:
    midpoints = (levels[:-1] + levels[1:]) / 2
    return levels.take(np.searchsorted(midpoints, values))
