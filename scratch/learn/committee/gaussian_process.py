"""Gaussian process regression (chapter 12; Rasmussen and Williams 2006, chapters 2 and 5).

The prior says that the outputs at any two rows have the covariance K, given by a kernel. With
C = K + noise · I over the training rows, the posterior mean at new rows is K(new, training) C⁻¹ y.
The hyperparameters are those that maximise the marginal likelihood (the evidence), times a prior.

To the chapter's plain version this adds speed: the gradient needs no matrix for each
hyperparameter, and a long table is tuned on a sample.
"""

from dataclasses import dataclass

import numpy as np

from scratch.learn.base import Regressor
from scratch.learn.kernels import minus_squared_distances, rbf_kernel, weighted_sum
from scratch.numerics.arrays import Array
from scratch.numerics.cholesky import inverse_and_log_determinant
from scratch.numerics.lbfgs import lbfgs

# Each step of tuning costs n_rows³, and a few hundred rows fix the hyperparameters well enough.
TUNING_ROWS = 400
TUNING_STEPS = 20
JITTER = 1e-6  # added to the noise variance, so that C can always be inverted


def squared_exponential(A: Array, B: Array) -> tuple[Array, Array]:
    """Return k = exp(−d²/2), for broad shape, and the scaled derivative −2 ∂k/∂(d²)."""
    k = rbf_kernel(A, B, gamma=0.5)
    return k, k


def matern(A: Array, B: Array) -> tuple[Array, Array]:
    """Return k = (1 + d) exp(−d), for local detail, and the scaled derivative −2 ∂k/∂(d²)."""
    # Each step overwrites the last: a new large array costs more than the arithmetic.
    d = minus_squared_distances(A, B)
    np.sqrt(np.abs(d, out=d), out=d)
    derivative = np.negative(d)
    np.exp(derivative, out=derivative)
    d += 1
    return np.multiply(d, derivative, out=d), derivative


KERNELS = [squared_exponential, matern]


def covariance(A: Array, B: Array, parts: Array) -> tuple[Array, list[tuple[Array, Array]]]:
    """Return K (len(A), len(B)), a linear kernel plus those in KERNELS, and what each one returned.

    `parts` has a row for each of KERNELS: its variance, then an inverse length scale sⱼ for each
    input, so that d² = Σⱼ sⱼ² (aⱼ − bⱼ)². An input whose sⱼ is near zero has no effect, which is
    called automatic relevance determination.
    """
    # Inputs of standard deviation ½ give the linear kernel a variance of 1, like the target's.
    K, terms = (4 / A.shape[1] * A) @ B.T, []
    K += 1
    for kernel, variance, inverse_lengths in zip(KERNELS, parts[:, 0], parts[:, 1:], strict=True):
        terms.append(kernel(A * inverse_lengths, B * inverse_lengths))
        K += variance * terms[-1][0]
    return K, terms


def unpack(logs: Array) -> tuple[float, Array]:
    """Turn the hyperparameters' logarithms, which L-BFGS sees, into the noise and `parts`."""
    return float(np.exp(logs[0])), np.exp(logs[1:]).reshape(len(KERNELS), -1)


def minus_log_marginal_likelihood(logs: Array, X: Array, y: Array) -> tuple[float, Array]:
    """Return E = ½ yᵀC⁻¹y + ½ ln det C, and its gradient with respect to `logs`.

    E changes by ½ Σᵢⱼ Gᵢⱼ dCᵢⱼ, where w = C⁻¹y, and G = C⁻¹ − w wᵀ is twice chapter 12's G.
    """
    noise, parts = unpack(logs)
    C, terms = covariance(X, X, parts)
    np.fill_diagonal(C, C.diagonal() + noise + JITTER)
    try:
        inverse, log_determinant = inverse_and_log_determinant(C)
    except np.linalg.LinAlgError:  # The line search went too far, and will step back.
        return np.inf, logs
    w = inverse @ y
    G = inverse - np.outer(w, w)
    gradient = [noise * np.trace(G)]
    for variance, inverse_lengths, (k, derivative) in zip(
        parts[:, 0], parts[:, 1:], terms, strict=True
    ):
        # Σᵢⱼ Mᵢⱼ (xᵢ − xⱼ)² for every input at once, without an (n, n, n_features) array.
        M = G * derivative
        sums = 2 * (M.sum(axis=1) @ X**2 - np.sum(M @ X * X, axis=0))
        gradient += [variance * np.vdot(G, k), *(-variance * inverse_lengths**2 * sums)]
    return float(y @ w + log_determinant) / 2, np.array(gradient) / 2


def most_probable_hyperparameters(X: Array, y: Array) -> tuple[float, Array]:
    """Return the MAP estimate: maximise the marginal likelihood times a log-normal hyperprior."""
    ones = np.ones(X.shape[1])
    unit = ones / np.sqrt(len(ones))
    # Expect little noise, a large, slowly varying squared exponential, and a small, quick Matérn.
    prior_mean = np.log(np.r_[0.05, 3.0, 1.2 * unit, 0.05, 9 * unit])
    prior_deviation = np.r_[3.0, 1.5, 1.5 * ones, 3.0, 1.5 * ones]

    def minus_log_posterior(logs: Array) -> tuple[float, Array]:
        value, gradient = minus_log_marginal_likelihood(logs, X, y)
        z = (logs - prior_mean) / prior_deviation
        return value + z @ z / 2, gradient + z / prior_deviation

    return unpack(lbfgs(minus_log_posterior, prior_mean, max_iter=TUNING_STEPS, tol=0.1).x)


@dataclass(eq=False)
class GaussianProcess(Regressor):
    """A member of `Committee`, which gives it shuffled rows, centred and scaled.

    It expects a standard deviation of ½ in each input and 1 in the target.
    """

    def _fit(self, X: Array, y: Array) -> None:
        self.fit_and_invert(X, y)

    def fit_and_invert(self, X: Array, y: Array) -> Array:
        """Fit, and return C⁻¹, from which the leave-one-out errors follow."""
        noise, self.parts_ = most_probable_hyperparameters(X[:TUNING_ROWS], y[:TUNING_ROWS])
        self.noise_ = noise + JITTER
        C = covariance(X, X, self.parts_)[0] + self.noise_ * np.eye(len(X))
        inverse, _ = inverse_and_log_determinant(C)
        self.rows_, self.weights_ = X.copy(), inverse @ y
        self._remember_columns(X, X)
        return inverse

    def _predict(self, X: Array) -> Array:
        return weighted_sum(
            lambda A, B: covariance(A, B, self.parts_)[0], X, self.rows_, self.weights_
        )
