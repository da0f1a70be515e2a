"""How far predictions lie from the truth (the strength paper's Eqs. 10 to 13).

The plain version is `scratch.plain.metrics` (chapter 1). This one checks its input.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from scratch.numerics.arrays import Array
from scratch.numerics.checks import as_vector


def prediction_errors(y_true: ArrayLike, y_pred: ArrayLike) -> Array:
    """Return y − ŷ, shape (n_rows,)."""
    truth = as_vector("y_true", y_true)
    return truth - as_vector("y_pred", y_pred, len(truth))


def mean_absolute_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """MAE = mean |y − ŷ|, in the target's unit."""
    return float(np.mean(np.abs(prediction_errors(y_true, y_pred))))


def mean_squared_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """MSE = mean (y − ŷ)², in the square of the target's unit."""
    return float(np.mean(prediction_errors(y_true, y_pred) ** 2))


def root_mean_squared_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """RMSE = √MSE, in the target's unit."""
    return math.sqrt(mean_squared_error(y_true, y_pred))


def r2_score(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """R² = 1 − Σ(y − ŷ)² / Σ(y − ȳ)²: 1 is perfect, and 0 is no better than the mean ȳ.

    A constant truth has no variance to explain. It scores 1 if predicted exactly, else 0.
    """
    truth = as_vector("y_true", y_true)
    error = mean_squared_error(truth, y_pred)
    # Compare the values themselves: the computed variance of [0.1, 0.1, 0.1] is not quite zero.
    if truth.min() == truth.max():
        return float(error == 0)
    return 1 - error / float(np.var(truth))
