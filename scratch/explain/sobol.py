"""Sobol indices: the share of a function's variance that each input is responsible for.

Draw two independent samples A and B, and let A_i be A with its column i taken from B. Comparing
f(A_i) with f(A), which differs in input i alone, and with f(B), which shares input i alone, gives
both indices of that input (the estimators of Jansen 1999 and Saltelli et al. 2010). To chapter
11's estimate this adds quasi-random points, discrete inputs and confidence intervals.
"""

from collections.abc import Callable, Sized
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from scratch.numerics.arrays import Array
from scratch.numerics.checks import InputError, as_vector, check_count
from scratch.numerics.sampling import MAX_DIMENSIONS, Bounds, scale_to_bounds, sobol_points

MAX_INPUTS = MAX_DIMENSIONS // 2
NEGLIGIBLE = 1e-13
NORMAL_95 = 1.96  # 95 % of a normal distribution lies within this many deviations of its mean


@dataclass(frozen=True)
class SobolIndices:
    """Shares of the output's variance, each (n_inputs,). Index ± margin is a 95 % interval.

    The margins are those of random points, so for quasi-random points they err on the wide
    side. They cover the sampling alone, not the error of a model that stands in for the truth.
    """

    first_order: Array  # what the input explains alone
    total_order: Array  # and with all its interactions
    first_order_margin: Array
    total_order_margin: Array


def sobol_indices(
    f: Callable[[Array], ArrayLike], bounds: Bounds, n: int = 4096, random_state: int | None = 0
) -> SobolIndices:
    """Return the indices of f, which maps (m, d) to (m,), from n (d + 2) of its values.

    `bounds` holds a (low, high) pair or `Levels` for each of up to 128 inputs. The inputs are taken
    to be independent and uniform. n is best a power of two. An f that is constant but for rounding
    has indices of zero.
    """

    def evaluate(points: Array) -> Array:
        # f gets a copy, since it may write to its argument.
        return as_vector("f(X)", f(points.copy()), n).copy()

    A, B = sobol_samples(bounds, n, random_state)
    f_a, f_b = evaluate(A), evaluate(B)
    f_mixed = np.array([evaluate(np.where(swap, B, A)) for swap in np.eye(len(bounds), dtype=bool)])
    if is_constant(np.array([f_a, f_b]), A):
        return SobolIndices(*np.zeros((4, len(bounds))))

    # A large mean would drown the first-order products in noise, so remove it.
    mean = (f_a.mean() + f_b.mean()) / 2
    f_a, f_b, f_mixed = f_a - mean, f_b - mean, f_mixed - mean
    variance_terms = (f_a**2 + f_b**2) / 2
    first, first_margin = ratio_of_means(f_b * (f_mixed - f_a), variance_terms)
    total, total_margin = ratio_of_means((f_mixed - f_a) ** 2 / 2, variance_terms)
    return SobolIndices(first, total, first_margin, total_margin)


def is_constant(values: Array, inputs: Array) -> bool:
    """Whether the values differ by rounding alone: their own, or that of inputs that cancelled."""
    # What cancelling leaves has only a few binary digits. A tiny true value has all 53.
    few_digits = np.all(np.frexp(values[:, :32])[0] * 2**24 % 1 == 0)
    size = max(abs(values.flat[0]), np.abs(inputs).max() if few_digits else 0)
    return bool(np.ptp(values) <= NEGLIGIBLE * size)


def sobol_samples(bounds: Bounds, n: int, random_state: int | None) -> tuple[Array, Array]:
    """Return the samples A and B, each (n, d), at which `sobol_indices` calls its function."""
    if not isinstance(bounds, Sized) or not 1 <= len(bounds) <= MAX_INPUTS:
        raise InputError(f"bounds must list (low, high) or Levels for 1 to {MAX_INPUTS} inputs.")
    points = sobol_points(check_count("n", n, at_least=2), 2 * len(bounds), random_state)
    # The sequence's first axes are its most even, so deal them out to A and B in turn.
    return scale_to_bounds(points[:, 0::2], bounds), scale_to_bounds(points[:, 1::2], bounds)


def ratio_of_means(top: Array, bottom: Array) -> tuple[Array, Array]:
    """Return S = mean(top) / mean(bottom) for each row of top (d, n), and its 95 % margin.

    By the delta method, the error of S is the mean of (top − S · bottom) / mean(bottom). A mean of
    n terms has a standard error of their deviation over √n, so no resampling is needed.
    """
    ratio = top.mean(axis=1) / bottom.mean()
    error_terms = (top - ratio[:, np.newaxis] * bottom) / bottom.mean()
    return ratio, NORMAL_95 * error_terms.std(axis=1, ddof=1) / np.sqrt(len(bottom))
