"""Nonlinear least squares: find the x that minimises Σ r(x)².

Near x the residuals are almost linear, r(x + s) ≈ r + J s, and the best step for that line is the
Gauss–Newton step. Levenberg (1944) and Marquardt (1963) damp it until the sum falls.

The plain version is `scratch.plain.levenberg_marquardt` (chapter 9). This one adds damping that is
free of units, a tolerance, and standard errors. `curvature` is the Gauss–Newton Hessian JᵀJ.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from scratch.numerics.arrays import Array
from scratch.numerics.checks import InputError, as_finite, as_vector, check_count, check_number
from scratch.numerics.minimum import LEVELLED_OFF, NO_WAY_DOWN, OUT_OF_ITERATIONS, Minimum

# After a failed step the damping is multiplied by each of these in turn: by 2⁶⁶ in all.
DAMPING_RISES = [2.0**power for power in range(1, 13)]
DAMPING_FALL = 3.0
LEAST_DAMPING = 1e-15


@dataclass(eq=False)
class LeastSquaresFit(Minimum):
    """A minimum of Σ r², with the residuals (m,) and their Jacobian (m, n) at that point."""

    residuals: Array
    jacobian: Array

    @property
    def covariance(self) -> Array:
        """s² (JᵀJ)⁻¹, shape (n, n), where s² = Σ r² / (m − n) estimates the noise variance.

        Parameters that the data cannot tell apart get huge variances. With no more residuals
        than parameters nothing is left to estimate the noise from, and every entry is infinite.
        """
        m, n = self.jacobian.shape
        if m <= n:
            return np.full((n, n), np.inf)
        # Columns of length 1 keep the parameters' units out of the rounding error.
        lengths = np.maximum(np.linalg.norm(self.jacobian, axis=0), 1e-100)
        _, singular_values, directions = np.linalg.svd(self.jacobian / lengths, full_matrices=False)
        root = directions / np.maximum(singular_values, 1e-16)[:, None] / lengths
        covariance: Array = root.T @ root * float(self.residuals @ self.residuals) / (m - n)
        return covariance

    @property
    def standard_errors(self) -> Array:
        """The standard deviation of each parameter, shape (n,), in that parameter's unit."""
        return np.sqrt(np.diag(self.covariance))


def damped_step(curvature: Array, gradient: Array, damping: Array) -> Array:
    """Return the step s, shape (n,), that solves (curvature + diag(damping)) s = −gradient.

    `curvature` is JᵀJ, shape (n, n), and must be left unchanged. `gradient` is Jᵀr, shape (n,).
    `damping` holds one positive number for each parameter, shape (n,).
    """
    return np.asarray(np.linalg.solve(curvature + np.diag(damping), -gradient))


def step_downhill(
    residuals: Callable[[Array], Array],
    x: Array,
    r: Array,
    curvature: Array,
    gradient: Array,
    damping: float,
    scales: Array,
    penalty: Array,
) -> tuple[Array, Array, float] | None:
    """Raise the damping until a step lowers Σ r² + Σ penalty x². `r` is residuals(x).

    Return the new x, its residuals and the damping to try next; or None if no step will do.
    """
    cost = r @ r + penalty @ x**2
    for rise in DAMPING_RISES:
        # A long step may overflow. Its cost is then not a number, and fails the comparison.
        with np.errstate(all="ignore"):
            trial = x + damped_step(curvature, gradient + penalty * x, penalty + damping * scales)
            trial_r = residuals(trial)
            if trial_r @ trial_r + penalty @ trial**2 < cost:
                return trial, trial_r, max(damping / DAMPING_FALL, LEAST_DAMPING)
        damping *= rise
    return None


def levenberg_marquardt(
    residuals: Callable[[Array], Array],
    jacobian: Callable[[Array], Array],
    start: ArrayLike,
    *,
    damping: float = 0.01,
    scale_damping: bool = True,
    penalty: Array | float = 0.0,
    max_iter: int = 100,
    tol: float = 1e-12,
) -> LeastSquaresFit:
    """Minimise Σ r² + Σ penalty x² from `start` (n,). The history holds that sum.

    residuals(x) has shape (m,), and may hold NaN to refuse a point. jacobian(x), shape (m, n),
    holds ∂rᵢ/∂xⱼ, and is called once at each accepted point.

    `damping` is the first μ. With `scale_damping`, each parameter is damped by μ times the largest
    curvature it has shown, so the path does not depend on units (Moré 1978). Without, all are
    damped by μ, which suits a network's weights. It stops when a step lowers the sum by less
    than the share `tol`.
    """
    check_number("damping", damping, above=0)
    check_number("tol", tol, at_least=0)
    x = as_vector("start", start).copy()
    r = as_vector("residuals(start)", residuals(x))
    J = checked_jacobian(jacobian, x, len(r))
    penalties, largest = np.zeros(len(x)) + penalty, np.zeros(len(x))
    history, stop_reason = [r @ r + penalties @ x**2], OUT_OF_ITERATIONS
    for _ in range(check_count("max_iter", max_iter)):
        curvature = J.T @ J
        largest = np.maximum(largest, np.diag(curvature))
        scales = np.where(scale_damping & (largest > 0), largest, 1.0)
        step = step_downhill(residuals, x, r, curvature, J.T @ r, damping, scales, penalties)
        if step is None:
            stop_reason = NO_WAY_DOWN
            break
        x, r, damping = step
        J = checked_jacobian(jacobian, x, len(r))
        history.append(r @ r + penalties @ x**2)
        # Heavy damping makes any gain small, which must not pass for convergence.
        if (history[-2] - history[-1]) * (1 + damping) <= tol * history[-1]:
            stop_reason = LEVELLED_OFF
            break
    return LeastSquaresFit(x, np.array(history), stop_reason, r, J)


def checked_jacobian(jacobian: Callable[[Array], Array], x: Array, n_residuals: int) -> Array:
    """Return jacobian(x), if it is finite and has a row a residual and a column a parameter."""
    J = as_finite("jacobian(x)", jacobian(x))
    if J.shape != (n_residuals, len(x)):
        raise InputError(f"jacobian(x) has shape {J.shape}. Give it {(n_residuals, len(x))}.")
    return J
