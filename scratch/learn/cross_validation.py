"""Cross-validation (chapter 10): predict held-out rows, for many settings at once, and score them.

Unlike scikit-learn, we pool the held-out predictions of all folds and score them once. An average
of R² over small folds is erratic, and over folds of one row it is not even defined.
"""

import warnings
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from scratch.learn import metrics
from scratch.learn.base import by_position, fit_with_groups, frame_or_matrix
from scratch.learn.pipeline import Pipeline
from scratch.learn.settings import Settings, combinations, grouped, with_settings
from scratch.learn.splits import Fold, folds_of, group_numbers
from scratch.numerics.arrays import Array, Indices
from scratch.numerics.checks import InputError, as_matrix, as_vector, check_choice

# Errors change sign, so that a higher score is always better.
SCORES: dict[str, Callable[[Array, Array], float]] = {
    "r2": metrics.r2_score,
    "neg_mean_absolute_error": lambda y, fit: -metrics.mean_absolute_error(y, fit),
    "neg_mean_squared_error": lambda y, fit: -metrics.mean_squared_error(y, fit),
    "neg_root_mean_squared_error": lambda y, fit: -metrics.root_mean_squared_error(y, fit),
}


class FitFailedWarning(UserWarning):
    """Some of a search's settings could not be fitted. They score NaN and rank last."""


def predict_for_each(
    estimator: Any,
    settings: list[Settings],
    X: Any,
    y: Array,
    X_new: Any,
    groups: Indices | None = None,
) -> Array:
    """Fit to (X, y) with each of `settings`; return predictions (n_settings, n_new_rows).

    Work that settings have in common is done once. A pipeline's transformers are fitted once for
    all the settings of its last step, and a model may bring a `predict_for_each` of its own.
    """
    estimator = with_settings(estimator, {})
    if not hasattr(estimator, "predict"):
        raise InputError(f"estimator must be able to predict, and {estimator!r} cannot.")
    if hasattr(estimator, "predict_for_each"):
        X, X_new = as_matrix("X", X), as_matrix("X", X_new)
        return np.asarray(estimator.predict_for_each(settings, X, y, X_new))
    predictions = np.empty((len(settings), len(X_new)))
    if isinstance(estimator, Pipeline):
        prefix = list(estimator.named_steps)[-1] + "__"
        own = [
            {name.removeprefix(prefix): v for name, v in setting.items() if name.startswith(prefix)}
            for setting in settings
        ]
        for shared, positions in grouped(settings, {prefix + name for s in own for name in s}):
            pipeline, inputs, new_inputs = with_settings(estimator, shared), X, X_new
            for transformer in pipeline.transformers():
                inputs = transformer.fit_transform(inputs, y)
                new_inputs = transformer.transform(new_inputs)
            predictions[positions] = predict_for_each(
                pipeline[-1], [own[k] for k in positions], inputs, y, new_inputs, groups
            )
    else:
        for k, setting in enumerate(settings):
            model = fit_with_groups(with_settings(estimator, setting), X, y, groups)
            predictions[k] = model.predict(X_new)
    return predictions


class CrossValidation:
    """A table and its folds. Each fold is (rows to fit, rows to predict)."""

    def __init__(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None, cv: Any) -> None:
        self.X = frame_or_matrix(X)
        self.y = as_vector("y", y, len(self.X))
        self.groups = None if groups is None else group_numbers(groups, len(self.X))
        self.folds: list[Fold] = folds_of(cv, self.X, self.y, self.groups)
        self.truth = np.concatenate([self.y[test] for _, test in self.folds])

    def predict(self, estimator: Any, settings: list[Settings]) -> Array:
        """Return each setting's predictions of `truth`, fold after fold: (n_settings, n_truth)."""
        X, y, parts = by_position(self.X), self.y, []
        for train, test in self.folds:
            groups = None if self.groups is None else self.groups[train]
            parts.append(predict_for_each(estimator, settings, X[train], y[train], X[test], groups))
        return np.hstack(parts)

    def predict_or_nan(self, estimator: Any, settings: list[Settings]) -> Array:
        """Like `predict`, but a setting that cannot be fitted gives NaN, unless none can."""
        try:
            return self.predict(estimator, settings)
        except InputError:
            predictions = np.full((len(settings), len(self.truth)), np.nan)
        failures = []
        for k, setting in enumerate(settings):
            model = with_settings(estimator, setting)  # a misspelt name is no failure to excuse
            try:
                predictions[k] = self.predict(model, [{}])[0]
            except InputError as error:
                failures.append((setting, error))
        if len(failures) == len(settings):
            raise failures[0][1]
        for setting, cause in failures:
            warnings.warn(f"{setting} scores NaN: {cause}", FitFailedWarning, stacklevel=4)
        return predictions


def scorer(scoring: str | None) -> Callable[[Array, Array], Array]:
    """Return a function of (truth, predictions) that scores each row of predictions.

    None means R², a regressor's own score.
    """
    name = "r2" if scoring is None else scoring
    check_choice("scoring", name, SCORES)
    return lambda truth, predictions: np.array(
        [SCORES[name](truth, row) if np.isfinite(row).all() else np.nan for row in predictions]
    )


def cross_val_predict(
    estimator: Any, X: ArrayLike, y: ArrayLike, *, groups: ArrayLike | None = None, cv: Any = 5
) -> Array:
    """Predict each row from a fit that never saw it, nor its group. Shape (n_rows,).

    `cv` is a number of folds, a splitter such as KFold, or a list of (train, test) row numbers.
    """
    table = CrossValidation(X, y, groups, cv)
    rows = np.concatenate([test for _, test in table.folds])
    if not np.array_equal(np.sort(rows), np.arange(len(table.y))):
        raise InputError("cv must hold out every row exactly once. Use KFold or GroupKFold.")
    predictions: Array = table.predict(estimator, [{}])[0, np.argsort(rows)]
    return predictions


def validation_curve(
    estimator: Any,
    X: ArrayLike,
    y: ArrayLike,
    *,
    param_name: str,
    param_range: Iterable[Any],
    groups: ArrayLike | None = None,
    cv: Any = 5,
    scoring: str | None = "r2",
) -> tuple[Array, Array]:
    """Return pooled (training scores, held-out scores), one of each for each value of a setting."""
    score, settings = scorer(scoring), combinations({param_name: param_range})
    folds = CrossValidation(X, y, groups, cv).folds
    # Each fit predicts its own rows too.
    table = CrossValidation(X, y, groups, [(train, np.r_[train, test]) for train, test in folds])
    held_out = np.concatenate([np.arange(len(a) + len(b)) >= len(a) for a, b in folds])
    truth, fits = table.truth, table.predict_or_nan(estimator, settings)
    return score(truth[~held_out], fits[:, ~held_out]), score(truth[held_out], fits[:, held_out])
