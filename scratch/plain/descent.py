"""Two optimisers that need only the gradient g: Adam and L-BFGS (chapter 7).

Adam keeps exponential moving averages of g and g², and steps by −rate × mean / √(mean square).

L-BFGS is a quasi-Newton method. It steps along p = −H g, where H approximates the inverse Hessian.
H is never stored. It is implied by the last few steps s and changes in gradient y, each of which
corrects it by the BFGS update:

    H ← (I − s yᵀ / sᵀy) H (I − y sᵀ / sᵀy) + s sᵀ / sᵀy

Both return the point that they have reached when their steps are used up. A network seldom needs
more; for an exact minimum, check the gradient there.
"""

from collections.abc import Callable

import numpy as np

Array = np.ndarray
Objective = Callable[[Array], tuple[float, Array]]  # x gives the value, and the gradient


def adam(objective: Objective, start: Array, rate: float = 0.01, steps: int = 2000) -> Array:
    """Minimise by Adam. Each step moves each entry of x by about `rate`, at most."""
    x = checked_start(objective, start)
    mean, mean_square = np.zeros(len(x)), np.zeros(len(x))
    for t in range(1, steps + 1):
        _, g = objective(x)
        # Dividing by 1 − decayᵗ is the bias correction: the zeros at the start count for nothing.
        mean = mean + (1 - 0.9) / (1 - 0.9**t) * (g - mean)
        mean_square = mean_square + (1 - 0.999) / (1 - 0.999**t) * (g**2 - mean_square)
        x = x - rate * mean / (np.sqrt(mean_square) + 1e-8)
    return x


def times_H(g: Array, pairs: list[tuple[Array, Array]], theta: float) -> Array:
    """Return H g by the two-loop recursion. H is theta × I, updated by each pair (s, y) in turn."""
    if not pairs:
        return theta * g
    s, y = pairs[-1]
    a = s @ g / (s @ y)
    r = times_H(g - a * y, pairs[:-1], theta)
    b = y @ r / (s @ y)
    return r + (a - b) * s


def line_search(
    objective: Objective, x: Array, p: Array, value: float, g: Array
) -> tuple[float, float, Array] | None:
    """Return a t that meets the Wolfe conditions, with the value and gradient there; or None."""
    too_short, too_long, t = 0.0, np.inf, 1.0
    for _ in range(50):
        new_value, new_g = objective(x + t * p)
        if not new_value <= value + 1e-4 * t * (g @ p):  # no sufficient decrease, or NaN
            too_long = t
        elif new_g @ p < 0.9 * (g @ p):  # the curvature condition fails: still steeply downhill
            too_short = t
        else:
            return t, new_value, new_g
        t = 2 * t if too_long == np.inf else (too_short + too_long) / 2
    return None


def lbfgs(
    objective: Objective, start: Array, memory: int = 10, max_iter: int = 200, tol: float = 1e-6
) -> Array:
    """Minimise by L-BFGS, until no entry of the gradient exceeds `tol` or no step goes downhill."""
    x = checked_start(objective, start)
    pairs: list[tuple[Array, Array]] = []
    value, g = objective(x)
    for _ in range(max_iter):
        if np.abs(g).max() <= tol:
            break
        if pairs:
            s, y = pairs[-1]
            theta = s @ y / (y @ y)
        else:
            theta = 1 / np.linalg.norm(g)
        p = -times_H(g, pairs, theta)
        found = line_search(objective, x, p, value, g)
        if found is None:
            break
        t, value, new_g = found
        s, y = t * p, new_g - g
        if s @ y > 0:  # or H would cease to be positive definite
            pairs = [*pairs, (s, y)][-memory:]
        x, g = x + s, new_g
    return x


def checked_start(objective: Objective, start: Array) -> Array:
    """Return `start` as floats, if the objective gives a finite value and gradient there."""
    x = np.asarray(start, dtype=float)
    value, g = objective(x)
    if x.ndim != 1 or np.shape(g) != x.shape:
        raise ValueError(f"start is {x.shape} and its gradient {np.shape(g)}: both must be (n,).")
    if not np.isfinite(value + g + x).all():
        raise ValueError("start, or the objective or its gradient there, is not finite.")
    return x
