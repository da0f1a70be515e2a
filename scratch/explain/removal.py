"""Input removal, or drop-column importance (chapter 11): refit without an input, and score again.

Unlike Sobol indices, this looks only at rows that were measured. It answers another question too:
an input scores low if others can stand in for it, however strongly it acts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from scratch.explain.inputs import Inputs, checked_inputs
from scratch.learn.base import Regressor
from scratch.learn.cross_validation import CrossValidation
from scratch.learn.linear import LinearRegression
from scratch.learn.metrics import root_mean_squared_error
from scratch.learn.splits import Fold, folds_of
from scratch.numerics.arrays import Array
from scratch.numerics.checks import as_matrix, as_vector


@dataclass(frozen=True)
class Removal:
    """Held-out RMSE with every input and without each, in the target's unit."""

    baseline: float  # with every input
    rmse: Array  # (n_inputs,): without each in turn


def input_removal(
    model: Regressor,
    X: ArrayLike,
    y: ArrayLike,
    *,
    inputs: Inputs | None = None,
    groups: ArrayLike | None = None,
    cv: Any = 5,
) -> Removal:
    """Cross-validate `model` with every input, then without each, always on the same folds.

    `inputs` lists the columns of X that go together, as do a category's, or those of inputs that
    move together. By default each column is an input. `cv` is as in `cross_val_predict`.
    """
    X = as_matrix("X", X)
    y = as_vector("y", y, len(X))
    folds = folds_of(cv, X, y, groups)
    columns = checked_inputs(inputs, X.shape[1])
    tables = [X, *(np.delete(X, each, axis=1) for each in columns)]
    baseline, *without = (held_out_rmse(model, table, y, folds, groups) for table in tables)
    return Removal(baseline, np.array(without))


def held_out_rmse(
    model: Regressor, X: Array, y: Array, folds: Sequence[Fold], groups: ArrayLike | None = None
) -> float:
    """Return the RMSE over all held-out rows."""
    if not X.size:  # With no columns left, the best guess is the mean: a fit to a constant.
        model, X = LinearRegression(), np.ones((len(y), 1))
    table = CrossValidation(X, y, groups, folds)
    return root_mean_squared_error(table.truth, table.predict(model, [{}])[0])
