"""Conformal intervals (chapter 20): errors on held-out rows foretell those on new ones.

1. Measure each held-out error, as a ratio (on a log scale) if the target spans decades.
2. Divide it by the typical error of predictions of that size. This is the nonconformity score.
3. Find the score that 90 % of new rows will stay below, and undo steps 2 and 1.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from scratch.learn.scaling import spans_decades
from scratch.learn.splits import group_numbers
from scratch.numerics.arrays import Array, Indices
from scratch.numerics.checks import InputError, as_vector
from scratch.numerics.student_t import critical_t

COVERAGE = 0.9
FEWEST_SCORES = 9  # Of fewer rows, or groups, even the worst covers under 90 % of new ones.
N_KNOTS = 17
GROWTHS = 2 ** np.linspace(-8, 8, 33)  # to try, from the least prediction's error to the greatest's


@dataclass(frozen=True, eq=False)
class Intervals:
    """ŷ ± w(ŷ), or ŷ · exp(± w(ŷ)) on a log scale. w runs straight between its values at knots."""

    knots: Array
    half_widths: Array
    logarithmic: bool
    floor: float  # The least value that the target is taken to have; −∞ if it can be negative.

    def bounds(self, predictions: ArrayLike) -> tuple[Array, Array]:
        """Return the low and the high end of each prediction's 90 % interval."""
        centre = np.maximum(as_vector("predictions", predictions), self.floor)
        width = np.interp(centre, self.knots, self.half_widths)
        if self.logarithmic:
            return centre * np.exp(-width), centre * np.exp(width)
        return np.maximum(centre - width, self.floor), centre + width


def conformal_intervals(
    y: ArrayLike,
    held_out: ArrayLike,
    groups: ArrayLike | None = None,
    logarithmic: bool | None = None,
) -> Intervals:
    """Make 90 % intervals from `held_out`: predictions of y by models that had not seen its row.

    If whole `groups` were held out, give them: the intervals are then for a new group, and are
    widened if there are fewer than nine. Errors are ratios if `logarithmic`; unset, if y spans
    decades.
    """
    truth = as_vector("y", y)
    predicted = as_vector("held_out", held_out, len(truth))
    if len(truth) < FEWEST_SCORES:
        raise InputError(f"A 90 % interval needs {FEWEST_SCORES} rows, not {len(truth)}. Add more.")
    group = group_numbers(range(len(truth)) if groups is None else np.ravel(groups), len(truth))

    logarithmic = spans_decades(truth) if logarithmic is None else logarithmic
    if logarithmic and truth.min() <= 0:
        raise InputError(f"A log scale needs y above 0, but it goes down to {truth.min():g}.")
    floor = truth.min() / 2 if logarithmic else 0.0 if truth.min() >= 0 else -math.inf
    predicted = np.maximum(predicted, floor)
    signed = np.log(truth / predicted) if logarithmic else truth - predicted
    spaced = np.geomspace if logarithmic else np.linspace
    knots = np.unique(spaced(predicted.min(), predicted.max(), N_KNOTS))
    if not signed.any():
        return Intervals(knots, np.zeros(len(knots)), logarithmic, float(floor))
    typical = typical_errors(np.abs(signed), predicted, knots)
    signed /= np.interp(predicted, knots, typical)
    limit = conformal_quantile(np.abs(signed), COVERAGE, effective_rows(np.abs(signed), group))
    if 1 < group.max() + 1 < FEWEST_SCORES:
        limit = max(limit, limit_for_few_groups(signed, group))
    return Intervals(knots, limit * typical, logarithmic, float(floor))


def conformal_quantile(scores: Array, coverage: float, n_independent: float) -> float:
    """The score that a new row stays at or below with probability `coverage`, or more.

    Among n independent scores and a new one, the new one is equally likely to take any of the
    n + 1 ranks. So take the k-th smallest of all the scores, for
    k = ⌈len(scores) · coverage · (n + 1) / n⌉, or the largest if there are fewer than k.
    Here n is `n_independent`, which is len(scores) unless rows come in groups.
    """
    rank = math.ceil(round(len(scores) * coverage * (n_independent + 1) / n_independent, 9))
    return float(np.sort(scores)[min(rank, len(scores)) - 1])


def limit_for_few_groups(scores: Array, group: Indices) -> float:
    """The limit √((t b)² + (z w)²) for signed scores from G groups, taken to be normal.

    The worst of three groups is beaten by a fourth one time in four, so ranks cannot promise 90 %.
    b is the root mean square of the groups' means, which is known only to G − 1 degrees of freedom:
    hence Student's t. w is the scatter within groups, which is known well.
    """
    means = np.bincount(group, scores) / np.bincount(group)
    t, z = critical_t(1 - COVERAGE, len(means) - 1), NormalDist().inv_cdf((1 + COVERAGE) / 2)
    return math.sqrt(t**2 * np.mean(means**2) + z**2 * np.mean((scores - means[group]) ** 2))


def typical_errors(errors: Array, predicted: Array, knots: Array) -> Array:
    """Return the typical error s at each knot, up to a factor: the likeliest straight line.

    If errors e follow Laplace's distribution with a scale in proportion to s, minus their
    log-likelihood is mean(ln s) + ln mean(e/s) a row, plus a constant.
    """

    def cost(line: Array) -> float:
        s = np.interp(predicted, knots, line)
        return float(np.log(s).mean() + np.log(np.mean(errors / s)))

    return min((np.linspace(1, growth, len(knots)) for growth in GROWTHS), key=cost)


def effective_rows(values: Array, group: Indices) -> float:
    """How many independent rows the values are worth: n / (1 + (m − 1) ρ), after Kish.

    m is the size of a row's group, on average, and ρ the correlation between rows of one group.
    """
    centred = values - values.mean()
    # Squaring a group's sum adds the products of all its pairs to the sum of its squares.
    together, apart = np.sum(np.bincount(group, centred) ** 2), np.sum(centred**2)
    return len(values) * float(apart / together) if together > apart else float(len(values))
