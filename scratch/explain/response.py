"""Response curves and surfaces: the prediction as one input or two vary, and the rest stay put.

The rest stay at the values of one real test, so a curve is that test's individual conditional
expectation (ICE), and the dots beside it are partial residuals (chapter 11). A point is *supported*
if it lies in the region that the tests cover.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from scratch.explain.inputs import Derived, checked_inputs, is_one_hot, rank_correlations
from scratch.learn.region import Region, region_of, unit_scaled
from scratch.learn.scaling import column_mean
from scratch.numerics.arrays import Array, Mask
from scratch.numerics.checks import InputError, as_matrix, as_vector

CURVE_POINTS = 60  # at most, and one more
SURFACE_POINTS = 24  # along each side
MOST_KNOTS = 12


@dataclass(frozen=True)
class Curve:
    """A response curve. Draw `predicted` where `supported`, and the tests at (tested, adjusted)."""

    values: Array  # (m,): the input's, or 0, 1, 2, … for the levels of a category
    rows: Array  # (m, n_columns): the specimens that were predicted
    predicted: Array  # (m,)
    supported: Mask  # (m,)
    discrete: bool  # Nothing lies between the points, so no line should join them.
    tested: Array  # (n_rows,): each test's place along `values`
    adjusted: Array  # (n_rows,): its target, less the predicted effect of its other inputs


@dataclass(frozen=True)
class Surface:
    """A response surface, with a row for each value of `second`, as a contour plot expects."""

    first: Array  # (m,)
    second: Array  # (k,)
    predicted: Array  # (k, m)
    supported: Mask  # (k, m)


def typical_row(X: ArrayLike) -> Array:
    """Return the row of X that is nearest, in all, to the others: a real and central test."""
    table = as_matrix("X", X)
    return np.array(table[distances_from_medians(table).argmin()])


def distances_from_medians(X: Array) -> Array:
    """Return Σ |x − median| for each row of X, with each column's range as its unit."""
    scaled = unit_scaled(X, X)
    return np.asarray(np.abs(scaled - np.median(scaled, axis=0)).sum(axis=1))


def response_curve(
    f: Callable[[Array], ArrayLike],
    X: ArrayLike,
    y: ArrayLike,
    columns: Sequence[int],
    *,
    base: ArrayLike | None = None,
    region: Region | None = None,
    number: bool = False,
    derived: Derived | None = None,
    logarithmic: bool = False,
) -> Curve:
    """Run the first of `columns` over its range in the tests (X, y), and predict with f.

    Any other `columns` follow it as they do in the tests: give those of a category, or of inputs
    that move together. The rest stay as in `base`, by default `typical_row(X)`, unless they are
    `derived`. Support is judged by `region`, by default `region_of(X)`. Columns of 0 and 1 that
    add up to 1 are taken for a category's, unless `number` says that the first is a number. If
    the target is `logarithmic`, each test keeps its residual as a ratio.
    """
    table, start, (moving,) = checked(X, base, [columns])
    measured = as_vector("y", y, len(table))
    values, path, tested, discrete = path_through(table[:, moving], CURVE_POINTS, number)
    rows, moved_tests = (varied(start, moving, to, derived) for to in (path, table[:, moving]))
    supported = ~(region or region_of(table)).outside(rows)
    fitted, moved = predictions(f, table), predictions(f, moved_tests)
    adjusted = moved * measured / fitted if logarithmic else moved + (measured - fitted)
    return Curve(values, rows, predictions(f, rows), supported, discrete, tested, adjusted)


def response_surface(
    f: Callable[[Array], ArrayLike],
    X: ArrayLike,
    first: Sequence[int],
    second: Sequence[int],
    *,
    base: ArrayLike | None = None,
    region: Region | None = None,
    derived: Derived | None = None,
) -> Surface:
    """Predict with f over a grid of two inputs, each a list of columns as in `response_curve`."""
    table, start, (across, up) = checked(X, base, [first, second])
    if set(across) & set(up):
        raise InputError("first and second share a column. Give two different inputs.")
    x_values, x_path, _, _ = path_through(table[:, across], SURFACE_POINTS)
    y_values, y_path, _, _ = path_through(table[:, up], SURFACE_POINTS)
    grid = np.array([[*x, *y] for y in y_path for x in x_path])
    rows, shape = varied(start, across + up, grid, derived), (len(y_path), len(x_path))
    supported = ~(region or region_of(table)).outside(rows).reshape(shape)
    return Surface(x_values, y_values, predictions(f, rows).reshape(shape), supported)


def varied(start: Array, columns: list[int], values: Array, derived: Derived | None) -> Array:
    """Return a copy of the row `start` for each row of `values`, which go into its `columns`."""
    rows = np.tile(start, (len(values), 1))
    rows[:, columns] = values
    return rows + (derived.trend(rows) - derived.trend(start[None])) if derived else rows


def path_through(
    block: Array, n_points: int, number: bool = False
) -> tuple[Array, Array, Array, bool]:
    """Follow the first column of `block` (n_rows, n_moving) from its least value to its greatest.

    Return the places along the path (m,), the columns there (m, n_moving), each row's own place,
    and whether the path is discrete: a category, or a number with only two values.
    """
    tested, category = block[:, 0], first_category(block, start=int(number))
    key = block[:, category].argmax(axis=1).astype(float) if category else tested
    knots = knots_along(key, block, len(block) if category else MOST_KNOTS)
    if category and category[0] > 0:  # A number that the category fixes, such as a soil's PI.
        knots = knots[knots[:, 0].argsort()]
        return knots[:, 0], knots, tested, True
    if category or len(knots) <= 2:
        return np.unique(key), knots, key, True
    # As many points between each two knots, so that they are dense where the tests are.
    per_gap = n_points // (len(knots) - 1)
    steps = np.arange((len(knots) - 1) * per_gap + 1) / per_gap
    path = np.column_stack([np.interp(steps, np.arange(len(knots)), x) for x in knots.T])
    return path[:, 0], path, tested, False


def first_category(block: Array, start: int) -> list[int]:
    """Return the first run of columns in which each row has a single 1 among zeros, if any."""
    for first, last in combinations(range(start, block.shape[1]), 2):
        if is_one_hot(block[:, first : last + 1]):
            return list(range(first, last + 1))
    return []


def knots_along(key: Array, block: Array, most: int) -> Array:
    """Return the mean row of `block` at each level of `key`, in rising order.

    If there are over `most` levels, they are pooled in equal runs between the two ends.
    """
    levels, level = np.unique(key, return_inverse=True)
    if len(levels) > most:
        level = 1 + (level - 1) * (most - 2) // (len(levels) - 2)
        if block.shape[1] == 2:  # Pair the values off by rank, or one test's scatter would show.
            rank = np.argsort(np.argsort(rank_correlations(block)[0, 1] * key))
            block = np.column_stack([key, np.sort(block[:, 1])[rank]])
    return np.array([column_mean(block[level == k]) for k in range(level.max() + 1)])


def checked(
    X: ArrayLike, base: ArrayLike | None, inputs: list[Sequence[int]]
) -> tuple[Array, Array, list[list[int]]]:
    table = as_matrix("X", X)
    start = typical_row(table) if base is None else as_vector("base", base)
    if len(start) != table.shape[1]:
        raise InputError(f"base has {len(start)} values. Give one a column: {table.shape[1]}.")
    return table, start, checked_inputs(inputs, table.shape[1])


def predictions(f: Callable[[Array], ArrayLike], rows: Array) -> Array:
    distinct, place = np.unique(rows, axis=0, return_inverse=True)  # Designs repeat their levels.
    return as_vector("f(X)", f(distinct), len(distinct))[place.reshape(-1)]
