"""Shapley values: how much each input moves one row's prediction away from the mean.

A *coalition* S is a set of inputs. Its worth v(S) is the mean prediction when the inputs in S take
the row's values, and the rest those of each background row in turn. An input's value is what it
adds to the worth on joining, averaged over every order in which the d inputs could join:

    φᵢ = Σ_S |S|! (d − |S| − 1)! / d! · (v(S ∪ {i}) − v(S)),  over all S without i.

Chapter 11's `plain_shapley` walks all d! orders. Here each of the 2^d worths is computed once.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from scratch.explain.inputs import Inputs, checked_inputs
from scratch.learn.scaling import StandardScaler
from scratch.numerics.arrays import Array, Indices
from scratch.numerics.checks import InputError, as_matrix, as_vector, check_count

MOST_SHAPLEY_INPUTS = 12  # Each one more doubles the work.


@dataclass(frozen=True)
class Shapley:
    """Shapley values, in the target's unit. A row's and the `mean` add up to its prediction."""

    values: Array  # (n_rows, n_inputs)
    mean: float  # of the predictions for the background


def shapley_values(
    f: Callable[[Array], ArrayLike],
    X: ArrayLike,
    background: ArrayLike,
    inputs: Inputs | None = None,
) -> Shapley:
    """Share f(row) − mean f(background) exactly among up to 12 inputs, for each row of X.

    `inputs` lists the columns of each input. Join those that move together, or f is asked about
    mixtures that were never tested. A row costs up to 2^n_inputs × len(background) values of f.
    """
    rows, others = as_matrix("X", X), as_matrix("background", background)
    if others.shape[1] != rows.shape[1]:
        raise InputError(f"background has {others.shape[1]} columns. Give {rows.shape[1]}, as X.")
    columns = checked_inputs(inputs, rows.shape[1])
    if sorted(k for each in columns for k in each) != list(range(rows.shape[1])):
        raise InputError("inputs must hold every column of X exactly once.")
    if len(columns) > MOST_SHAPLEY_INPUTS:
        raise InputError(
            f"Exact Shapley values are for up to {MOST_SHAPLEY_INPUTS} inputs, not {len(columns)}. "
            "Use fewer, or join some in `inputs`."
        )
    # A coalition is a whole number, in which bit i says whether input i is a member.
    bit_of_column = np.empty(rows.shape[1], np.intp)
    for i, each in enumerate(columns):
        bit_of_column[each] = 2**i
    worths = np.array([coalition_worths(f, row, others, bit_of_column) for row in rows])
    return Shapley(average_contributions(worths, len(columns)), float(worths[0, 0]))


def coalition_worths(
    f: Callable[[Array], ArrayLike], row: Array, background: Array, bit_of_column: Indices
) -> Array:
    """Return v(S) for every coalition S, shape (2^n_inputs,)."""
    coalitions = np.arange(2 * bit_of_column.max())
    # An input in which a background row agrees with the row changes nothing, so f is asked only
    # about coalitions of the other inputs.
    differing = np.bitwise_or.reduce((background != row) * bit_of_column, axis=1)
    alike = coalitions & differing[:, None]
    other, coalition = np.nonzero(alike == coalitions)
    mixed = np.where(coalition[:, None] & bit_of_column, row, background[other])
    predictions = np.empty(alike.shape)
    predictions[other, coalition] = as_vector("f(X)", f(mixed), len(mixed))
    return np.asarray(np.take_along_axis(predictions, alike, axis=1).mean(axis=0))


def average_contributions(worths: Array, d: int) -> Array:
    """Turn each row's worths (n_rows, 2^d) into its Shapley values (n_rows, d)."""
    values = np.empty((len(worths), d))
    for i in range(d):
        without = [S for S in range(2**d) if not S & 2**i]
        weights = [1 / (d * math.comb(d - 1, S.bit_count())) for S in without]
        values[:, i] = (worths[:, np.add(without, 2**i)] - worths[:, without]) @ weights
    return values


def representative_rows(X: ArrayLike, n: int) -> Indices:
    """Return the numbers of n rows whose columns have nearly the table's means and spreads.

    They make a short background. Spread here is the mean absolute deviation. The choice is
    greedy: each in turn is the row that best cancels the error so far.
    """
    Z = StandardScaler().fit_transform(X)
    if check_count("n", n) >= len(Z):
        return np.arange(len(Z))
    moments = np.hstack([Z, np.abs(Z) - np.abs(Z).mean(axis=0)])  # Each has a mean of zero.
    chosen: list[int] = []
    for _ in range(n):
        errors = np.sum((moments[chosen].sum(axis=0) + moments) ** 2, axis=1)
        errors[chosen] = np.inf
        chosen.append(int(errors.argmin()))
    return np.sort(chosen)
