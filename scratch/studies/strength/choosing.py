"""Choose a model, and measure the error of that choice on rows which took no part in it."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from scratch.learn.base import Regressor
from scratch.learn.splits import Fold
from scratch.numerics.arrays import Array, Indices
from scratch.numerics.jobs import Progress, finish, silent, start
from scratch.studies.strength.effort import Effort
from scratch.studies.strength.rows import Rows, at_most, folds_to_reach, thinned
from scratch.studies.strength.scores import Accuracy, Scores, accuracy_of, scores_of
from scratch.studies.strength.tuning import MODELS, Candidate, Tuner, cross_validating_tuner

COMPARING = "Tuning and comparing the models"
REPEATING = "Repeating the choice, to score it on unseen rows"


@dataclass(frozen=True)
class Trial:
    """How one model did on the rows that it was fitted to, and on the validation rows."""

    training: Scores
    validation: Scores
    predicted: Array  # for the validation rows, fold after fold


@dataclass(frozen=True, repr=False)
class Choice:
    """Every model, tuned and then tried on the same folds."""

    candidates: dict[str, Candidate]
    trials: dict[str, Trial]
    measured: Array  # the validation rows' targets

    def __repr__(self) -> str:
        errors = (f"{name} {self.trials[name].validation.rmse:.3g}" for name in self.ranking)
        return f"<Choice, by validation RMSE: {', '.join(errors)}>"

    @property
    def ranking(self) -> list[str]:
        """The models' names, lowest validation RMSE first."""
        return sorted(self.trials, key=lambda name: self.trials[name].validation.rmse)

    @property
    def winner(self) -> str:
        return self.ranking[0]

    @property
    def models(self) -> dict[str, Regressor]:
        """Each model at its chosen settings, unfitted."""
        return {name: candidate.model for name, candidate in self.candidates.items()}

    @property
    def model(self) -> Regressor:
        return self.models[self.winner]


@dataclass(frozen=True)
class HeldOut:
    """Predictions for rows that played no part in fitting, tuning or choosing the model."""

    rows: Indices = field(repr=False)
    predicted: Array = field(repr=False)
    folds: Indices = field(repr=False)  # the fold in which each of the rows was held out
    winners: list[str]  # the model that predicted each fold


def try_model(model: Regressor, rows: Rows, folds: list[Fold]) -> Trial:
    """Fit `model` on each fold, and score the pooled predictions."""
    jobs = [start(predict_both_parts, model, rows, fold) for fold in folds]
    fitted, predicted = map(np.concatenate, zip(*finish(jobs), strict=True))
    train, validation = map(np.concatenate, zip(*folds, strict=True))
    return Trial(
        scores_of(rows.y[train], fitted), scores_of(rows.y[validation], predicted), predicted
    )


def predict_both_parts(model: Regressor, rows: Rows, fold: Fold) -> list[Array]:
    fitted = rows.fit(model, fold[0])
    return [fitted.predict(rows.X[part]) for part in fold]


def tune_and_try(tuner: Tuner, name: str, folds: list[Fold]) -> tuple[Candidate, Trial]:
    candidate = tuner.tune(name)
    return candidate, try_model(candidate.model, tuner.rows, folds)


def choose(tuner: Tuner, folds: list[Fold], progress: Progress = silent) -> Choice:
    """Tune each model, then compare them all on `folds` of the tuner's rows."""
    jobs = {name: start(tune_and_try, tuner, name, folds) for name in MODELS if name != "Committee"}
    # The Committee takes as long as all the rest. Called from here, each of its folds is a job.
    jobs = {"Committee": partial(tune_and_try, tuner, "Committee", folds)} | jobs
    done = dict(zip(jobs, finish(list(jobs.values()), COMPARING, progress), strict=True))
    return Choice(
        candidates={name: done[name][0] for name in MODELS},
        trials={name: done[name][1] for name in MODELS},
        measured=np.concatenate([tuner.rows.y[validation] for _, validation in folds]),
    )


def choose_on_one_split(
    rows: Rows, effort: Effort, seed: int, progress: Progress = silent, name: str | None = None
) -> tuple[Choice, HeldOut]:
    """The paper's way: tune and choose on the validation rows, then predict the test rows once.

    The winner predicts them, unless `name` names another model.
    """
    train, validation, test = rows.paper_split(seed)
    folds = thinned([(train, validation)], effort.choosing_rows, seed)
    choice = choose(Tuner(rows, folds, effort, seed), folds, progress)
    name = name or choice.winner
    predicted = predict_folds(choice.models[name], rows, [(train, test)], effort, seed)
    return choice, HeldOut(test, predicted, np.zeros_like(test), [name])


def choose_by_cross_validation(
    rows: Rows, folds: list[Fold], effort: Effort, seed: int, progress: Progress = silent
) -> Choice:
    """Compare the models on `folds`, after tuning them on other folds of the same rows."""
    tuner = cross_validating_tuner(rows, effort, seed)
    return choose(tuner, thinned(folds, effort.choosing_rows, seed), progress)


def predict_folds(
    model: Regressor | str, rows: Rows, folds: list[Fold], effort: Effort, seed: int
) -> Array:
    """Predict each fold's held-out rows in turn. A model given by name is tuned in each fold."""
    jobs = [start(predict_fold, model, rows, fold, effort, seed) for fold in folds]
    return np.concatenate(finish(jobs))


def score_folds(
    model: Regressor, rows: Rows, folds: list[Fold], effort: Effort, seed: int
) -> Accuracy:
    scored = rows.take(np.concatenate([test for _, test in folds]))
    return accuracy_of(scored.y, predict_folds(model, rows, folds, effort, seed), scored.groups)


def predict_fold(
    model: Regressor | str, rows: Rows, fold: Fold, effort: Effort, seed: int
) -> Array:
    train, test = fold
    if isinstance(model, str):
        model = cross_validating_tuner(rows.take(train), effort, seed).tune(model).model
    return rows.fit(model, at_most(effort.fitting_rows, train, seed)).predict(rows.X[test])


def predict_unseen(rows: Rows, effort: Effort, seed: int, progress: Progress = silent) -> HeldOut:
    """Nested cross-validation: tune and choose afresh without a fold, then predict that fold."""
    folds, winners = rows.folds(seed), []
    predicted, fold_of_row = np.empty(len(rows)), np.empty(len(rows), dtype=np.intp)
    progress(REPEATING, 0, len(folds))
    for number, (train, test) in enumerate(folds):
        seen = rows.take(train)
        inner_folds = folds_to_reach(effort.checking_rows, seen.folds(seed))
        choice = choose_by_cross_validation(seen, inner_folds, effort, seed)
        predicted[test] = predict_fold(choice.model, rows, (train, test), effort, seed)
        fold_of_row[test] = number
        winners.append(choice.winner)
        progress(REPEATING, number + 1, len(folds))
    return HeldOut(np.arange(len(rows)), predicted, fold_of_row, winners)
