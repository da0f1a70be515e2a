"""Levenberg–Marquardt, and Bayesian regularisation (chapter 9).

To minimise the cost Σr² + λ Σx², treat the residuals r(x) as linear, with the Jacobian J. That is
the Gauss–Newton step. A damping μ shortens it, towards steepest descent, until the cost falls:

    (JᵀJ + (λ + μ) I) step = −(Jᵀr + λ x)

Bayesian regularisation chooses the penalty λ = α/β as it goes, by maximising the evidence. α is the
precision of the weights' prior, and β that of the noise. With the eigenvalues e of JᵀJ, on m rows:

    γ = Σ e / (e + λ)      α = γ / Σx²      β = (m − γ) / Σr²
"""

from collections.abc import Callable

import numpy as np

Array = np.ndarray
Function = Callable[[Array], Array]  # x, (n,), gives the residuals, (m,), or the Jacobian, (m, n)


def step_down(
    residuals: Function, J: Array, x: Array, penalty: float, damping: float
) -> tuple[Array, float]:
    """Return a point of lower cost and the next damping; or x and `damping`, if there is none."""

    def cost(point: Array) -> float:
        return np.sum(residuals(point) ** 2) + penalty * (point @ point)

    r = checked("residuals(x)", residuals(x), "rows")
    J = checked("The Jacobian", J, len(r), len(x))
    curvature, gradient = J.T @ J, J.T @ r + penalty * x
    to_beat, mu = cost(x), max(damping, 1e-12 * curvature.max())
    for _ in range(30):
        trial = x - np.linalg.solve(curvature + (penalty + mu) * np.eye(len(x)), gradient)
        if cost(trial) < to_beat:
            return trial, mu / 3
        mu *= 10
    return x, damping


def levenberg_marquardt(
    residuals: Function,
    jacobian: Function,
    start: Array,
    penalty: float = 0.0,
    damping: float = 0.01,
    max_iter: int = 100,
) -> Array:
    """Return the x reached when no step lowers the cost, or after `max_iter` steps."""
    x = checked_start(start, jacobian, penalty, damping)
    for _ in range(max_iter):
        new_x, damping = step_down(residuals, jacobian(x), x, penalty, damping)
        if np.array_equal(new_x, x):
            break
        x = new_x
    return x


def effective_parameters(curvature: Array, penalty: float) -> float:
    """Return γ: how many parameters the data fix, rather than the penalty. `curvature` is JᵀJ."""
    eigenvalues = np.maximum(np.linalg.eigvalsh(curvature), 0)
    return np.sum(eigenvalues / (eigenvalues + penalty))


def bayesian_regularisation(
    residuals: Function,
    jacobian: Function,
    start: Array,
    damping: float = 0.01,
    max_iter: int = 100,
) -> tuple[Array, float, float, float]:
    """Return x, α, β and γ, after `max_iter` iterations of a step and a new penalty.

    The prior pulls every parameter alike towards zero, so standardise the inputs and the targets.
    """
    penalty, tiny = 0.1, 1e-12
    x = checked_start(start, jacobian, penalty, damping)
    for iteration in range(1, max_iter + 1):
        J = jacobian(x)
        x, damping = step_down(residuals, J, x, penalty, damping)
        r, gamma = residuals(x), effective_parameters(J.T @ J, penalty)
        alpha = (gamma + tiny) / (x @ x + tiny)
        beta = (max(len(r) - gamma, 0) + tiny) / (r @ r + tiny)
        if iteration >= 6:  # any sooner, and the misfit of a random start would pass for noise
            penalty = alpha / beta
    return x, alpha, beta, gamma


def checked_start(start: Array, jacobian: Function, penalty: float, damping: float) -> Array:
    """Return `start`, unless a parameter has so little effect that the damping would freeze it."""
    x = checked("start", start, "parameters")
    J = checked("The Jacobian", jacobian(x), "rows", len(x))
    curvature = np.sum(J**2, axis=0) + penalty  # the diagonal to which the damping is added
    negligible = 1e-12 * max(curvature.max(), damping)
    if (frozen := np.flatnonzero((curvature > 0) & (curvature < negligible))).size:
        raise ValueError(
            f"Parameter {frozen[0]} hardly moves the residuals. Choose units in which the "
            "parameters and the data are nearer 1, such as MPa for Pa, or start elsewhere."
        )
    return x


def checked(name: str, values: Array, *shape: int | str) -> Array:
    """Return `values` as finite floats of the given shape, in which a word means any length."""
    array = np.asarray(values, dtype=float)
    fits = (isinstance(n, str) or n == m for n, m in zip(shape, array.shape, strict=False))
    if array.ndim != len(shape) or array.size == 0 or not all(fits):
        raise ValueError(f"{name} has the shape {array.shape}, and should have {shape}.")
    if not np.isfinite(array).all():
        raise ValueError(f"{name}{np.argwhere(~np.isfinite(array))[0].tolist()} is not finite.")
    return array
