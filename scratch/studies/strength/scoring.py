"""The two ways in which a study fits its model, scores it, and sets the others beside it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from scratch.data import Dataset, Predictor
from scratch.learn.base import Regressor
from scratch.learn.splits import Fold
from scratch.numerics.arrays import Array, Indices
from scratch.numerics.jobs import start
from scratch.numerics.progress import Progress
from scratch.studies.strength.choosing import (
    Choice,
    HeldOut,
    choose_by_cross_validation,
    choose_on_one_split,
    predict_folds,
)
from scratch.studies.strength.effort import Effort
from scratch.studies.strength.rows import Rows, fold_numbers
from scratch.studies.strength.scores import Accuracy, accuracy_of
from scratch.studies.strength.stability import Stability, rank_on_folds, rank_on_many_splits
from scratch.studies.strength.tuning import PAPER_MODELS, cross_validating_tuner


@dataclass(frozen=True)
class Scored:
    rows: Rows
    fitted: Regressor  # to all rows
    held_out: HeldOut
    folds: list[Fold]  # from which `held_out` came
    cross_validated: Array  # a prediction for every row, to size the intervals on
    choice: Choice
    stability: Callable[[], Stability]  # a job

    @property
    def accuracy(self) -> Accuracy:
        unseen = self.rows.take(self.held_out.rows)
        return accuracy_of(unseen.y, self.held_out.predicted, unseen.groups)

    def predictor(self, dataset: Dataset) -> Predictor:
        name = dataset.group_name or self.rows.label
        grouped = replace(dataset, groups=self.rows.groups, group_name=name)
        return Predictor.from_fit(self.fitted, grouped, self.cross_validated)


def by_cross_validation(
    name: str | None, rows: Rows, effort: Effort, seed: int, progress: Progress
) -> Scored:
    """Score one model, named beforehand. Nothing is chosen, so the score flatters nothing."""
    name, folds = name or "Committee", rows.folds(seed)
    # The fit to all rows is queued first, so that it runs beside the comparison.
    model = start(cross_validating_tuner(rows, effort, seed).tune, name)().model
    fitting = start(rows.fit_all, model, effort.fitting_rows, seed)
    choice = choose_by_cross_validation(rows, folds, effort, seed, progress)

    order = row_order(folds)
    numbers = fold_numbers(folds)[order]
    # The comparison has scored the model already, unless it tuned it or left out rows.
    predicted = choice.trials[name].predicted
    if name in PAPER_MODELS or is_thinned(numbers, effort):
        predicted = predict_folds(name, rows, folds, effort, seed)
    held_out = HeldOut(np.arange(len(rows)), predicted[order], numbers, [name] * len(folds))
    stability = start(rank_on_folds, choice, rows, effort, seed)
    return Scored(rows, fitting(), held_out, folds, held_out.predicted, choice, stability)


def by_the_papers_split(
    name: str | None, rows: Rows, effort: Effort, seed: int, progress: Progress
) -> Scored:
    """Score the winner of the validation rows, or the model named, on the test rows."""
    choice, held_out = choose_on_one_split(rows, effort, seed, progress, name)
    (name,), (train, _, test) = held_out.winners, rows.paper_split(seed)
    fitting = start(rows.fit_all, choice.models[name], effort.fitting_rows, seed)
    # A tenth of a table is too few rows to size intervals on, so each row is predicted unseen.
    folds = rows.folds(seed)
    predicted = predict_folds(choice.models[name], rows, folds, effort, seed)[row_order(folds)]
    names = list(dict.fromkeys([*PAPER_MODELS, name]))
    stability = partial(rank_on_many_splits, choice.models, rows, effort, seed, progress, names)
    return Scored(rows, fitting(), held_out, [(train, test)], predicted, choice, stability)


def is_thinned(fold_of_row: Indices, effort: Effort) -> bool:
    """Whether some fold has more rows to fit than the comparison of the models may use."""
    return bool(len(fold_of_row) - np.bincount(fold_of_row).min() > effort.choosing_rows)


def row_order(folds: list[Fold]) -> Indices:
    """Return the index that sorts values, given fold after fold, by their rows' numbers."""
    return np.argsort(np.concatenate([test for _, test in folds]))
