"""Bayesian regularisation: least squares that chooses its own penalty from the training rows.

It minimises β Σ r² + α Σ x², where 1/β is the variance of the noise and 1/α that of a parameter
before any data are seen. After each Levenberg–Marquardt step, α and β move towards the values
that maximise the evidence, the probability of the data (MacKay 1992; Foresee and Hagan 1997).

The plain version is `bayesian_regularisation` in `scratch.plain.levenberg_marquardt` (chapter 9).
This one adds a stopping rule and each row's leverage.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from scratch.numerics.arrays import Array
from scratch.numerics.levenberg_marquardt import step_downhill
from scratch.numerics.minimum import LEVELLED_OFF, OUT_OF_ITERATIONS, Minimum

# Judged at a random start, all of the data look like noise, and the penalty would drive every
# parameter to zero. So the first few steps use a fixed, mild penalty α/β.
WARM_UP_STEPS = 5
FIRST_PENALTY = 0.1
# Added above and below each ratio, so that an exact fit or an x of zeros leaves it finite.
TINY = 1e-12


@dataclass(eq=False)
class BayesianFit(Minimum):
    """The posterior mode x, with α, β and γ.

    `leverage` (m,) says how far each fitted value follows its own observation, from 0 to 1.
    """

    weight_precision: float
    noise_precision: float
    n_effective: float
    leverage: Array


def effective_parameters(curvature: Array, penalty: float) -> float:
    """Return γ = Σ e / (e + penalty): how many parameters the data, not the penalty, decide.

    The e are the eigenvalues of `curvature`, which is JᵀJ, shape (n, n). `penalty` is α/β > 0.
    """
    eigenvalues = np.maximum(np.linalg.eigvalsh(curvature), 0)
    return float(np.sum(eigenvalues / (eigenvalues + penalty)))


def updated_precisions(x: Array, r: Array, n_effective: float) -> tuple[float, float]:
    """Return α = γ / Σ x² and β = (m − γ) / Σ r², for m residuals."""
    alpha = (n_effective + TINY) / (x @ x + TINY)
    beta = (max(len(r) - n_effective, 0) + TINY) / (r @ r + TINY)
    return float(alpha), float(beta)


def bayesian_least_squares(
    residuals: Callable[[Array], Array],
    jacobian: Callable[[Array], Array],
    start: Array,
    *,
    damping: float = 0.01,
    max_iter: int = 100,
    tol: float = 1e-4,
) -> BayesianFit:
    """Fit x (n,) to residuals(x) (m,), whose Jacobian is (m, n). The history holds Σ r².

    Scale the problem so that residuals and parameters are of order 1 at the start. It stops when
    a step changes both Σ r² and γ by less than the share `tol`.
    """
    x, r, ones = start, residuals(start), np.ones(len(start))
    history, gammas = [r @ r], [0.0]
    alpha, beta, stop_reason = FIRST_PENALTY, 1.0, OUT_OF_ITERATIONS
    for iteration in range(max_iter):
        J = jacobian(x)
        curvature = J.T @ J
        warm = iteration > WARM_UP_STEPS
        # A penalty lost in the rounding of the curvature would leave their sum singular.
        penalty = max(alpha / beta if warm else FIRST_PENALTY, TINY * curvature.max())
        step = step_downhill(residuals, x, r, curvature, J.T @ r, damping, ones, penalty * ones)
        x, r, damping = step or (x, r, damping)
        history.append(r @ r)
        gammas.append(effective_parameters(curvature, penalty))
        alpha, beta = updated_precisions(x, r, gammas[-1])
        if warm and all(
            math.isclose(*v[-2:], rel_tol=tol, abs_tol=TINY) for v in (history, gammas)
        ):
            stop_reason = LEVELLED_OFF
            break
    leverage = np.sum(J @ np.linalg.inv(curvature + np.diag(penalty * ones)) * J, axis=1)
    return BayesianFit(x, np.array(history), stop_reason, alpha, beta, gammas[-1], leverage)
