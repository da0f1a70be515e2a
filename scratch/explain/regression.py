"""The regression table of chapter 2: least-squares coefficients, standard errors and t-tests.

It solves by QR factorisation with one step of iterative refinement, which keeps digits that the
normal equations lose.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from scratch.learn.base import checked_names, column_names
from scratch.learn.linear import COLLINEAR
from scratch.numerics.arrays import Array
from scratch.numerics.checks import InputError, as_matrix, as_vector
from scratch.numerics.student_t import two_sided_p_value


@dataclass(frozen=True)
class RegressionTable:
    """Each coefficient with its test. It prints as a table.

    `names` and the next four hold the intercept, if there is one, and then one value an input.
    """

    names: list[str]
    coefficients: Array
    standard_errors: Array
    t_values: Array
    p_values: Array
    vif: Array  # (n_inputs,): the variance inflation factor, 1 / (1 − R² on the other inputs)
    residual_deviation: float  # the residual standard error, in the target's unit
    r2: float
    adjusted_r2: float
    durbin_watson: float

    def __repr__(self) -> str:
        width = max(map(len, self.names))
        lines = [f"{'':{width}}  coefficient  std. error        t         p"]
        columns = self.coefficients, self.standard_errors, self.t_values, self.p_values
        for name, value, error, t, p in zip(self.names, *columns, strict=True):
            lines.append(f"{name:{width}} {value:12.4g} {error:11.3g} {t:8.3g} {p:9.2g}")
        summary = f"R² {self.r2:.3f}; residual deviation {self.residual_deviation:.3g}"
        return "\n".join([*lines, summary])


def regression_table(
    X: ArrayLike, y: ArrayLike, *, intercept: bool = True, names: Sequence[str] | None = None
) -> RegressionTable:
    """Fit y (n_rows,) to X (n_rows, n_inputs) by least squares, and test each coefficient.

    The p-values assume independent, normal errors of one variance. Without an intercept, R² and
    VIF measure variation about zero instead of about the mean. `names` has one for each column;
    unset, they are a data frame's own, or x1, x2, …
    """
    inputs = as_matrix("X", X)
    targets = as_vector("y", y, len(inputs))
    n_rows, n_inputs = inputs.shape
    freedom = n_rows - n_inputs - intercept
    if freedom < 1:
        raise InputError(
            f"X has {n_rows} rows, too few to measure the scatter about a fit to {n_inputs} "
            f"inputs. Give at least {n_inputs + intercept + 1}."
        )
    if np.ptp(targets) == 0:
        raise InputError("y is constant, so there is nothing to explain. Choose another target.")

    x_centre, y_centre = intercept * inputs.mean(axis=0), intercept * targets.mean()
    x_centred, y_centred = inputs - x_centre, targets - y_centre
    spreads = np.ptp(inputs, axis=0) if intercept else np.abs(inputs).max(axis=0)
    if not spreads.all():
        raise InputError(f"X[:, {spreads.argmin()}] is constant, so it has no slope. Remove it.")
    solver = _pseudo_inverse(x_centred)
    slopes = solver @ y_centred
    slopes += solver @ (y_centred - x_centred @ slopes)  # fit what rounding left behind
    residuals = y_centred - x_centred @ slopes
    deviation = float(np.sqrt(residuals @ residuals / freedom))
    r2 = float(1 - residuals @ residuals / (y_centred @ y_centred))

    # A coefficient is a weighted sum of the targets, so its variance is σ² Σ weight².
    coefficients, weights = slopes, solver
    if intercept:
        coefficients = np.append(y_centre - x_centre @ slopes, slopes)
        weights = np.vstack([1 / n_rows - x_centre @ solver, solver])
    errors = deviation * np.linalg.norm(weights, axis=1)
    with np.errstate(divide="ignore"):  # an exact fit has infinite t values
        t = np.divide(coefficients, errors, out=np.zeros_like(errors), where=coefficients != 0)
    return RegressionTable(
        names=["intercept"] * intercept + checked_names(names, column_names(X), n_inputs),
        coefficients=coefficients,
        standard_errors=errors,
        t_values=t,
        p_values=two_sided_p_value(t, freedom),
        vif=np.sum(solver**2, axis=1) * np.sum(x_centred**2, axis=0),
        residual_deviation=deviation,
        r2=r2,
        adjusted_r2=1 - (1 - r2) * (n_rows - intercept) / freedom,
        durbin_watson=durbin_watson(residuals),
    )


def durbin_watson(residuals: Array) -> float:
    """Return Σ (e_i − e_(i−1))² / Σ e_i² for the residuals e (n_rows,), in row order.

    It is near 2 if neighbouring residuals are unrelated, near 0 if each resembles the one before,
    and near 4 if they alternate. Residuals that are all zero give 2.
    """
    if not residuals.any():
        return 2.0
    return float(np.sum(np.diff(residuals) ** 2) / np.sum(residuals**2))


def _pseudo_inverse(X: Array) -> Array:
    """Return (XᵀX)⁻¹ Xᵀ, shape (n_inputs, n_rows), without forming XᵀX, which loses digits."""
    lengths = np.linalg.norm(X, axis=0)
    Q, R = np.linalg.qr(X / lengths)
    # R[j, j] is the part of column j that the columns before it cannot make.
    repeated = np.flatnonzero(np.abs(np.diag(R)) < COLLINEAR)
    if repeated.size:
        raise InputError(
            f"X[:, {repeated[0]}] is a combination of the columns before it, so their "
            "coefficients cannot be told apart. Remove it, or use LinearRegression to predict."
        )
    return np.asarray(np.linalg.solve(R, Q.T) / lengths[:, np.newaxis])
