"""Support vector regression, solved by sequential minimal optimisation (chapters 3 and 4).

The model is a sum of bumps, f(x) = Σ βᵢ k(xᵢ, x) + b. It is the smoothest one that keeps the rows
within a tube of half-width ε, where a row outside costs C for each unit of its excess. The
Lagrange multipliers β solve the dual problem, with the kernel matrix K:

    minimise  D(β) = ½ βᵀKβ − yᵀβ + ε Σ|βᵢ|      subject to  Σβᵢ = 0,  −C ≤ βᵢ ≤ C

SMO raises one multiplier and lowers another by the same amount, until the Karush–Kuhn–Tucker (KKT)
conditions hold: that is, until one intercept b suits every row.
"""

from collections.abc import Callable
from warnings import warn

import numpy as np

Array = np.ndarray


def rbf(A: Array, B: Array, gamma: float) -> Array:
    """Return the kernel exp(−γ ‖a − b‖²) between each row of A and each of B, (len(A), len(B))."""
    differences = A[:, None, :] - B[None, :, :]  # every row of A less every row of B
    return np.exp(-gamma * (differences**2).sum(axis=2))


def dual(beta: Array, K: Array, y: Array, epsilon: float) -> float:
    """Return the dual objective D(β)."""
    return beta @ K @ beta / 2 - y @ beta + epsilon * np.abs(beta).sum()


def primal(beta: Array, b: float, K: Array, y: Array, C: float, epsilon: float) -> float:
    """Return the primal objective, ½ βᵀKβ + C Σ max(0, |error| − ε). At the solution it is −D."""
    errors = y - (K @ beta + b)
    return beta @ K @ beta / 2 + C * np.maximum(0, np.abs(errors) - epsilon).sum()


def floors_and_ceilings(
    beta: Array, residuals: Array, C: float, epsilon: float
) -> tuple[Array, Array]:
    """Return the least and the greatest intercept that each row's KKT condition allows."""
    floors = residuals + np.where(beta >= 0, -epsilon, epsilon)
    ceilings = residuals + np.where(beta <= 0, epsilon, -epsilon)
    return np.where(beta < C, floors, -np.inf), np.where(beta > -C, ceilings, np.inf)


def choose_pair(floors: Array, ceilings: Array, K: Array) -> tuple[int, int, float, float]:
    """Return the working set i, j that promises to lower D most, with its gap and curvature."""
    i = int(floors.argmax())
    gaps = np.maximum(floors[i] - ceilings, 0)  # only a ceiling below this floor is of use
    curvatures = np.maximum(K[i, i] + K.diagonal() - 2 * K[i], 1e-12)
    j = (gaps**2 / curvatures).argmax()
    return i, j, gaps[j], curvatures[j]


def step_length(beta_i: float, beta_j: float, gap: float, curvature: float, C: float) -> float:
    """Return the step to the parabola's minimum, cut short where a multiplier meets 0 or ±C."""
    room_to_rise = -beta_i if beta_i < 0 else C - beta_i
    room_to_fall = beta_j if beta_j > 0 else C + beta_j
    return min(gap / curvature, room_to_rise, room_to_fall)


def smo(
    K: Array, y: Array, C: float, epsilon: float, tolerance: float = 1e-3, max_steps: int = 100_000
) -> tuple[Array, float, list[float]]:
    """Return β, b, and the KKT gap at each step. The gap and `tolerance` have the unit of y."""
    y, K = checked("y", y, "rows"), checked("K", K, len(y), len(y))
    beta, residuals, history = np.zeros(len(y)), y.copy(), []
    while True:
        floors, ceilings = floors_and_ceilings(beta, residuals, C, epsilon)
        history.append(floors.max() - ceilings.min())
        if history[-1] <= tolerance:
            break
        if len(history) > max_steps:
            warn(f"SMO ran out of steps, with a KKT gap of {history[-1]:.3g}.", stacklevel=2)
            break
        i, j, gap, curvature = choose_pair(floors, ceilings, K)
        t = step_length(beta[i], beta[j], gap, curvature, C)
        beta[i] += t
        beta[j] -= t
        residuals -= t * (K[i] - K[j])
    return beta, (floors.max() + ceilings.min()) / 2, history


def fit_svr(X: Array, y: Array, C: float, epsilon: float, gamma: float) -> Callable[[Array], Array]:
    """Fit an RBF model, and return predict(X_new). Standardise X first: nothing is scaled here."""
    X, y = checked("X", X, "rows", "inputs"), checked("y", y, len(X))
    if not (0 < C < np.inf and 0 <= epsilon < np.inf and gamma > 0):
        raise ValueError("C and gamma must be positive, and epsilon must not be negative.")
    tolerance = 1e-4 * y.std()  # so that the unit of y does not matter
    beta, b, history = smo(rbf(X, X, gamma), y, C, epsilon, tolerance, 1_000_000)
    if history[-1] > tolerance:
        raise RuntimeError("SMO did not converge. Lower C, or widen epsilon.")

    def predict(X_new: Array) -> Array:
        return rbf(checked("X_new", X_new, "rows", X.shape[1]), X, gamma) @ beta + b

    return predict


def checked(name: str, values: Array, *shape: int | str) -> Array:
    """Return `values` as finite floats of the given shape, in which a word means any length."""
    array = np.asarray(values, dtype=float)
    fits = (isinstance(n, str) or n == m for n, m in zip(shape, array.shape, strict=False))
    if array.ndim != len(shape) or array.size == 0 or not all(fits):
        raise ValueError(f"{name} has the shape {array.shape}, and should have {shape}.")
    if not np.isfinite(array).all():
        raise ValueError(f"{name}{np.argwhere(~np.isfinite(array))[0].tolist()} is not finite.")
    return array
