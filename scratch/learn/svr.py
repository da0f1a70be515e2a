"""Support vector regression: the flattest function that keeps most rows inside a tube.

The plain version is `scratch.plain.svr` (chapters 3 and 4). This one adds four kernels, defaults
that follow the target's unit, and warm starts for a search. `smo.py` holds the solver.
"""

import warnings
from dataclasses import dataclass
from functools import partial

import numpy as np

from scratch.learn import kernels
from scratch.learn.base import ConvergenceWarning, Regressor
from scratch.learn.kernels import Kernel, KernelMatrix
from scratch.learn.scaling import column_mean, column_spread
from scratch.learn.settings import Settings, grouped, with_settings
from scratch.learn.smo import Dual
from scratch.numerics.arrays import Array
from scratch.numerics.checks import InputError, check_choice, check_count, check_number


@dataclass(eq=False)
class SVR(Regressor):
    """f(x) = Σᵢ βᵢ k(xᵢ, x) + b, minimising ½‖w‖² + C Σᵢ max(0, |yᵢ − f(xᵢ)| − ε).

    Put the inputs on one scale first: `make_pipeline(StandardScaler(), SVR())`.

    kernel: "rbf", "linear", "poly" or "sigmoid"; `degree` and `coef0` are as in `kernels`.
    gamma: a number, "scale" for 1 / (n_features · variance of X), or "auto" for 1 / n_features.
    C, epsilon: in the target's unit. Unset, they are 1 and 0.1 standard deviations of y.
    tol: the KKT gap at which to stop, in standard deviations of y.
    max_iter: the most steps to take. Unset or −1, it is 10,000 and another 200 for each row.

    After `fit`: `support_` holds the numbers of the rows with βᵢ ≠ 0, `support_vectors_` those
    rows, `dual_coef_` their βᵢ, and `intercept_` b. `C_`, `epsilon_` and `gamma_` are the values
    used. `history_` is the KKT gap, in the target's unit, before each step and after the last.
    """

    kernel: str = "rbf"
    degree: int = 3
    gamma: float | str = "scale"
    coef0: float = 0.0
    tol: float = 1e-3
    C: float | None = None
    epsilon: float | None = None
    max_iter: int | None = None

    def _fit(self, X: Array, y: Array) -> None:
        self._solve(self._kernel_matrix(X), X, y)

    def _predict(self, X: Array) -> Array:
        centres = self.support_vectors_ - self.origin_
        sums = kernels.weighted_sum(self._kernel(), X - self.origin_, centres, self.dual_coef_)
        return sums + self.intercept_

    def predict_for_each(self, settings: list[Settings], X: Array, y: Array, X_new: Array) -> Array:
        """Fit to (X, y) with each of `settings`; return predictions (n_settings, n_new_rows).

        Settings that differ only in C share one kernel matrix, and each fit starts from the
        solution for the next smaller C.
        """
        predictions = np.empty((len(settings), len(X_new)))
        for shared, positions in grouped(settings, apart_from={"C"}):
            model, dual = with_settings(self, shared), None
            K = model._kernel_matrix(X)
            for C, k in sorted((penalty(settings[k].get("C", self.C), y), k) for k in positions):
                model.C = C
                dual = model._solve(K, X, y, earlier=dual)
                predictions[k] = model._predict(X_new)
            del K, dual  # so that two large matrices are never held at once
        return predictions

    def _kernel(self) -> Kernel:
        gamma, coef0, degree = self.gamma_, self.coef0, self.degree
        by_name: dict[str, Kernel] = {
            "rbf": partial(kernels.rbf_kernel, gamma=gamma),
            "linear": kernels.linear_kernel,
            "poly": partial(kernels.polynomial_kernel, gamma=gamma, coef0=coef0, degree=degree),
            "sigmoid": partial(kernels.sigmoid_kernel, gamma=gamma, coef0=coef0),
        }
        check_choice("kernel", self.kernel, by_name)
        return by_name[self.kernel]

    def _kernel_matrix(self, X: Array) -> KernelMatrix:
        """Check the kernel's settings, and return its matrix for the rows of X."""
        check_count("degree", self.degree, at_most=100)
        check_number("coef0", self.coef0)
        if isinstance(self.gamma, str):
            check_choice("gamma, if not a number,", self.gamma, ["scale", "auto"])
            variance = spread(X) ** 2 if self.gamma == "scale" else 1.0
            self.gamma_ = 1 / (X.shape[1] * variance)
        else:
            self.gamma_ = check_number("gamma", self.gamma, above=0)
        # These two give the same fit from any origin, and lose fewest digits from the centre.
        self.origin_ = column_mean(X) if self.kernel in ("rbf", "linear") else np.zeros(X.shape[1])
        with np.errstate(over="ignore", invalid="ignore"):
            K = KernelMatrix(self._kernel(), X - self.origin_)
        if not np.isfinite(K.diagonal).all():
            raise InputError("The kernel overflows. Scale X, or lower gamma or degree.")
        return K

    def _solve(self, K: KernelMatrix, X: Array, y: Array, earlier: Dual | None = None) -> Dual:
        """Solve the dual problem, from an earlier solution if there is one, and keep the result."""
        unit = spread(y)
        epsilon = 0.1 * unit if self.epsilon is None else self.epsilon
        max_iter = 10_000 + 200 * len(y) if self.max_iter in (None, -1) else self.max_iter
        self.C_, self.epsilon_ = penalty(self.C, y), check_number("epsilon", epsilon, at_least=0)
        tolerance = check_number("tol", self.tol, above=0) * unit

        # Where the problem may not be convex, another start could lead to another answer.
        convex = self.kernel != "sigmoid" and self.coef0 >= 0
        start = earlier.start_for(self.C_) if earlier and convex else np.zeros(len(y))
        # An offset in y changes only the intercept. Left in, a large one would cost digits.
        dual = Dual(K, y - y[0], self.C_, self.epsilon_, start)
        self.history_ = dual.solve(tolerance, check_count("max_iter", max_iter))

        self.support_ = np.flatnonzero(dual.beta)
        self.support_vectors_ = X[self.support_]
        self.dual_coef_ = dual.beta[self.support_]
        self.intercept_ = dual.intercept() + float(y[0])
        self.n_iter_ = len(self.history_) - 1
        self.stop_reason_ = "the KKT gap is within tolerance"
        if not self.history_[-1] <= tolerance:
            self.stop_reason_ = f"max_iter was reached with a KKT gap of {self.history_[-1]:.3g}"
            warnings.warn(
                f"SVR did not converge: {self.stop_reason_}, above the tolerance of "
                f"{tolerance:.3g}. Scale X, lower C, or raise max_iter.",
                ConvergenceWarning,
                stacklevel=4,
            )
        return dual


def penalty(C: float | None, y: Array) -> float:
    """Return C, or the standard deviation of y if C is unset."""
    return spread(y) if C is None else check_number("C", C, above=0)


def spread(values: Array) -> float:
    """Return the standard deviation of all the values, or 1 if they are all the same."""
    return float(column_spread(values.reshape(-1, 1))[0])
