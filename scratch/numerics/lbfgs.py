"""L-BFGS, a quasi-Newton method: estimate the curvature from the last few changes in gradient.

The plain version is in `scratch.plain.descent` (chapter 7). This one searches by parabolas for the
*strong* Wolfe conditions, and has the two-loop recursion in compact form (appendix A). See Nocedal
and Wright, Numerical Optimization, chapters 3 and 7.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from scratch.numerics.arrays import Array
from scratch.numerics.checks import InputError, as_vector, check_count, check_number
from scratch.numerics.minimum import NO_WAY_DOWN, OUT_OF_ITERATIONS, Minimum, Objective

FLAT = "the gradient fell below tol"

# The strong Wolfe conditions on a step, in terms of the slope at the start of the line.
SUFFICIENT_DECREASE = 1e-4  # c₁: the value falls by this share of what that slope predicts
CURVATURE_CONDITION = 0.9  # c₂: the slope shrinks to this share of that slope
MAX_TRIALS = 40


class Probe(NamedTuple):
    """The objective at some distance along a line, and its slope along that line."""

    distance: float
    value: float
    slope: float
    gradient: Array


class Memory:
    """The last few steps s and changes in gradient y, which approximate the inverse Hessian H.

    Each loop of the usual two-loop recursion solves a triangular system in R, where Rᵢⱼ = sᵢ·yⱼ
    if pair i is no newer than pair j (Byrd, Nocedal and Schnabel 1994). Keeping R⁻¹ up to date
    turns both loops into matrix products. An empty slot holds zeros, and has no effect.
    """

    def __init__(self, size: int, n: int, scale: float) -> None:
        self.S, self.Y = np.zeros((size, n)), np.zeros((size, n))
        self.sy, self.inverse_R = np.zeros(size), np.zeros((size, size))
        self.scale, self.oldest = scale, 0

    def remember(self, s: Array, y: Array) -> None:
        """Replace the oldest pair. One without positive curvature could point uphill: skip it."""
        if (sy := s.dot(y)) > 0:
            k, self.oldest = self.oldest, (self.oldest + 1) % len(self.sy)
            self.S[k], self.Y[k], self.sy[k], self.scale = s, y, sy, sy / y.dot(y)
            self.inverse_R[k] = 0
            self.inverse_R[:, k] = self.inverse_R.dot(self.S.dot(y)) / -sy
            self.inverse_R[k, k] = 1 / sy

    def direction(self, gradient: Array) -> Array:
        """Return −H gradient, where H is scale × I corrected by each pair in turn."""
        a = self.inverse_R.dot(self.S.dot(gradient))
        guess = self.scale * (a.dot(self.Y) - gradient)
        b = (self.sy * a + self.Y.dot(guess)).dot(self.inverse_R)
        direction: Array = guess - b.dot(self.S)
        return direction


def next_distance(low: Probe, high: Probe) -> float:
    """Return the minimum of the parabola with low's value and slope that passes through `high`.

    A probe has `.distance`, `.value` and `.slope`; `high` may lie on either side of `low`. Keep
    the result between 0.1 and 0.9 of the way from low to high, so that the bracket always
    shrinks. If the parabola does not curve upwards, or high's value is NaN, return the midpoint.
    """
    width = high.distance - low.distance
    bend = high.value - low.value - low.slope * width
    share = -low.slope * width / (2 * bend) if bend > 0 else 0.5
    return low.distance + min(max(share, 0.1), 0.9) * width


def wolfe_search(objective: Objective, x: Array, direction: Array, origin: Probe) -> Probe:
    """Return a point on x + distance × direction that meets the strong Wolfe conditions.

    `low` is the best point so far. Once there is a `high`, an acceptable point lies between the
    two. If the trials run out, as they can at a kink, `low` is returned; it may be the origin.
    """
    low, high, distance = origin, None, 1.0
    for _ in range(MAX_TRIALS):
        value, gradient = objective(x + distance * direction)
        trial = Probe(distance, value, gradient.dot(direction), gradient)
        required = origin.value + SUFFICIENT_DECREASE * distance * origin.slope
        if not (value <= required and value < low.value):
            high = trial
        elif abs(trial.slope) <= -CURVATURE_CONDITION * origin.slope:
            return trial
        else:
            if trial.slope * (distance - low.distance) > 0:  # It has passed the minimum.
                high = low
            low = trial
        distance = 4 * distance if high is None else next_distance(low, high)
    return low


def lbfgs(
    objective: Objective,
    start: ArrayLike,
    *,
    memory: int = 10,
    max_iter: int = 200,
    tol: float = 1e-6,
) -> Minimum:
    """Minimise from `start` (n,), until no entry of the gradient exceeds `tol` in size.

    objective(x) returns the value and the gradient. The last `memory` steps are remembered.
    """
    check_number("tol", tol, at_least=0)
    check_count("max_iter", max_iter)
    check_count("memory", memory)
    x = as_vector("start", start).copy()
    value, gradient = objective(x)
    if not math.isfinite(value + gradient.sum()):
        raise InputError("The objective or its gradient is not finite at start. Start elsewhere.")
    # Until some curvature is known, the only natural step length is 1.
    history, pairs = [value], Memory(memory, len(x), 1 / (math.hypot(*gradient) or 1))
    # A trial point may overflow. The line search then steps back.
    with np.errstate(all="ignore"):
        while np.abs(gradient).max() > tol:
            if len(history) > max_iter:
                return Minimum(x, np.array(history), OUT_OF_ITERATIONS)
            direction = pairs.direction(gradient)
            origin = Probe(0.0, history[-1], gradient.dot(direction), gradient)
            found = wolfe_search(objective, x, direction, origin)
            if found is origin:
                return Minimum(x, np.array(history), NO_WAY_DOWN)
            step = found.distance * direction
            pairs.remember(step, found.gradient - gradient)
            x, gradient = x + step, found.gradient
            history.append(found.value)
    return Minimum(x, np.array(history), FLAT)
