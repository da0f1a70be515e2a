"""Values that change with time or depth: a constant, a table or a function."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from scratch.numerics.arrays import Array
from scratch.numerics.checks import InputError, as_vector, check_number

SAMPLES = 10_007  # intervals: a prime number does not fall into step with a daily or yearly cycle


class Table:
    """Values at rising `points` (times in s, or depths in m), joined by straight lines.

    A table must cover the whole run, or the whole column: it is never extrapolated. The solver
    steps onto every time in it, so a short cold snap in a logger's record is not missed.
    """

    def __init__(self, points: ArrayLike, values: ArrayLike) -> None:
        self.points = as_vector("points", points).copy()
        self.values = as_vector("values", values, len(self.points)).copy()
        stalls = np.flatnonzero(np.diff(self.points) <= 0)
        if stalls.size:
            before, after = self.points[stalls[0] : stalls[0] + 2]
            raise InputError(
                f"A table's points must rise, but {after:g} follows {before:g}. "
                "Sort the rows, and write a jump as two points a second apart."
            )

    def __call__(self, point: float) -> float:
        return float(np.interp(point, self.points, self.values))


# A constant, a Table, or any function of one number: the time in s, or the depth in m.
Varying = float | Callable[[float], float]


def value_at(quantity: Varying, point: float) -> float:
    """Return a constant, a table or a function at one time or depth."""
    return quantity(point) if callable(quantity) else quantity


def sample_points(quantity: Varying, end: float) -> Array:
    """Return rising times or depths, from 0 to `end`, that show a quantity's shape."""
    if isinstance(quantity, Table):
        return quantity.points.clip(0, end)
    return np.linspace(0, end, SAMPLES + 1 if callable(quantity) and end else 2)


def sample(quantity: Varying, end: float) -> Array:
    """Return the quantity's values at its `sample_points`."""
    points = sample_points(quantity, end)
    if isinstance(quantity, Table):
        return np.asarray(np.interp(points, quantity.points, quantity.values))
    return np.array([value_at(quantity, point) for point in points.tolist()])


def breakpoints(quantity: Varying, end: float) -> Array:
    """Return the times of a table's rows, or those at which a function jumps or turns sharply."""
    points = sample_points(quantity, end)
    if isinstance(quantity, Table):
        return points
    values = sample(quantity, end)
    return np.asarray(points[1:-1][np.abs(np.diff(values, 2)) > 1e-3 * np.ptp(values)])


def with_breakpoints(times: Array, quantities: list[Varying]) -> Array:
    """Add to `times` those at which any quantity turns. Times that differ by rounding are one."""
    every = np.unique(np.concatenate([times, *(breakpoints(q, times[-1]) for q in quantities)]))
    return np.asarray(every[np.append(np.diff(every) > 1e-10 * every[1:], True)])


def check_varying(
    name: str, quantity: Varying, end: float, lowest: float = -math.inf, highest: float = math.inf
) -> None:
    """Refuse a constant, table or function that is missing or out of range between 0 and `end`."""
    if isinstance(quantity, Table):
        first, last = quantity.points[[0, -1]]
        if first > 0 or last < end * (1 - 1e-9):
            raise InputError(
                f"The table for {name} runs from {first:g} to {last:g}, but is needed from 0 to "
                f"{end:g} (times in s, depths in m). Add rows to cover that."
            )
    values = sample(quantity, end) if callable(quantity) else np.fromiter([quantity], object)
    for value in (
        values[[values.argmin(), values.argmax()]] if values.dtype == float else values
    ).tolist():
        check_number(name, value, at_least=lowest, at_most=highest)
