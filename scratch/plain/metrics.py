"""Scoring a prediction, standardising a table, and cross-validation (chapter 1).

With the errors e = y − ŷ on n rows:

    RMSE = √(Σe² / n)      MAE = Σ|e| / n      R² = 1 − Σe² / Σ(y − ȳ)²

A score is honest only on rows that the model was not fitted to. Cross-validation gives every row
such a prediction.
"""

from collections.abc import Callable

import numpy as np

Array = np.ndarray
Predict = Callable[[Array], Array]


def prediction_errors(y: Array, predicted: Array) -> Array:
    """Return y − predicted. Both must be (n,): a column, (n, 1), would broadcast to every pair."""
    return checked("y", y, "rows") - checked("predicted", predicted, len(y))


def rmse(y: Array, predicted: Array) -> float:
    """Return the root-mean-square error, in the unit of y."""
    return np.sqrt((prediction_errors(y, predicted) ** 2).mean())


def mae(y: Array, predicted: Array) -> float:
    """Return the mean absolute error, in the unit of y."""
    return np.abs(prediction_errors(y, predicted)).mean()


def r2(y: Array, predicted: Array) -> float:
    """Return R² = 1 − SSE/SST. A constant y has no SST: it scores 1 if met exactly, or else 0."""
    mean_square = rmse(y, predicted) ** 2
    if np.ptp(y) == 0:
        return float(mean_square == 0)
    return 1 - mean_square / np.var(y)  # SSE and SST, both divided by n


def standardise(X: Array, reference: Array) -> Array:
    """Return (X − mean) / standard deviation, by the columns of `reference`: the training rows."""
    reference = checked("reference", reference, "rows", "inputs")
    X = checked("X", X, "rows", reference.shape[1])
    varies = reference.min(axis=0) < reference.max(axis=0)
    return (X - reference.mean(axis=0)) / np.where(varies, reference.std(axis=0), 1.0)


def cross_validate(
    fit: Callable[[Array, Array], Predict], X: Array, y: Array, folds: Array
) -> Array:
    """Predict each row by a model fitted to the other folds. folds[i] is the fold of row i."""
    X = checked("X", X, "rows", "inputs")
    y, folds = checked("y", y, len(X)), checked("folds", folds, len(X))
    predicted = np.empty(len(y))
    for fold in np.unique(folds):
        held_out = folds == fold
        predict = fit(X[~held_out], y[~held_out])
        predicted[held_out] = predict(X[held_out])
    return predicted


def checked(name: str, values: Array, *shape: int | str) -> Array:
    """Return `values` as finite floats of the given shape, in which a word means any length."""
    array = np.asarray(values, dtype=float)
    fits = (isinstance(n, str) or n == m for n, m in zip(shape, array.shape, strict=False))
    if array.ndim != len(shape) or array.size == 0 or not all(fits):
        raise ValueError(f"{name} has the shape {array.shape}, and should have {shape}.")
    if not np.isfinite(array).all():
        raise ValueError(f"{name}{np.argwhere(~np.isfinite(array))[0].tolist()} is not finite.")
    return array
