"""Pearson's correlation between columns, and its t-test (chapter 2)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from scratch.learn.scaling import correlation_matrix
from scratch.numerics.arrays import Array
from scratch.numerics.checks import InputError, as_matrix
from scratch.numerics.student_t import two_sided_p_value


@dataclass(frozen=True)
class Correlations:
    """Pearson's r for each pair of columns, and its two-sided p-value; (n_columns, n_columns)."""

    r: Array
    p_values: Array


def pearson(X: ArrayLike, y: ArrayLike | None = None) -> Correlations:
    """Correlate every pair among the columns of X (n_rows, n_columns), with y as the last if given.

    A constant column follows nothing: against any other it has r = 0 and p = 1.
    """
    table = as_matrix("X", X)
    if y is not None:
        last = as_matrix("y", y)
        if len(last) != len(table):
            raise InputError(f"y has {len(last)} values for {len(table)} rows. Give one a row.")
        table = np.hstack([table, last])
    if len(table) < 3:
        raise InputError(f"X has {len(table)} rows, which always lie on a line. Give at least 3.")
    r = np.clip(correlation_matrix(table), -1, 1)
    np.fill_diagonal(r, 1)
    with np.errstate(divide="ignore"):  # r = ±1 gives an infinite t, and p = 0
        t = correlation_t(r, len(table))
    return Correlations(r, two_sided_p_value(t, len(table) - 2))


def correlation_t(r: Array, n_rows: int) -> Array:
    """Return t = r √((n − 2) / (1 − r²)) for each correlation r, measured on n rows.

    It is the slope of the line through the points, in units of its own standard error.
    """
    return np.asarray(r * np.sqrt((n_rows - 2) / (1 - r**2)))
