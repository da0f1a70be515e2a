"""From a table to a predictor, its error, and what it says about each input."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from scratch.data import Dataset, Predictor
from scratch.data.predictors.predictions import Verdict
from scratch.learn.base import Regressor
from scratch.learn.splits import Fold
from scratch.numerics.arrays import Array, Indices, Mask
from scratch.numerics.checks import check_choice, check_count
from scratch.numerics.jobs import Progress, silent, start
from scratch.studies.strength.answers import (
    Contour,
    Contributions,
    Equation,
    Response,
    contour_of,
    contributions_of,
    equation_of,
    responses_of,
    typical_test,
)
from scratch.studies.strength.choosing import (
    Choice,
    HeldOut,
    choose_by_cross_validation,
    choose_on_one_split,
    predict_folds,
    score_folds,
)
from scratch.studies.strength.effort import Effort, effort_for
from scratch.studies.strength.rows import Rows, fold_numbers, folds_to_reach, rows_of, thinned
from scratch.studies.strength.scores import Accuracy, accuracy_of
from scratch.studies.strength.sensitivity import (
    MOST_RANKED_INPUTS,
    Sensitivity,
    explained_variance,
    sensitivity_to_components,
    sensitivity_to_inputs,
)
from scratch.studies.strength.stability import Stability, rank_on_folds, rank_on_many_splits
from scratch.studies.strength.tuning import MODELS, PAPER_MODELS, cross_validating_tuner

EXPLAINING = "Finding what each input does"
MOST_REFITS = 36  # inputs × folds, in input removal


@dataclass(frozen=True, repr=False)
class Study:
    """Quote `accuracy`. It and every explanation belong to `predictor`, the model that is saved."""

    dataset: Dataset
    split: str
    effort: Effort
    choice: Choice  # every model, on the same validation rows
    held_out: HeldOut
    accuracy: Accuracy
    predictor: Predictor
    explained_variance: Array
    inputs: Sensitivity | None  # None beyond MOST_RANKED_INPUTS
    components: Sensitivity | None  # likewise, and only with the paper's split
    stability: Stability
    random_state: int
    groups: Indices  # Rows with the same number were held out together.
    accuracy_without_doubtful: Accuracy | None
    base: Array  # the typical test, through which the curves and the contour pass
    responses: dict[str, Response]
    contour: Contour | None
    shapley: Contributions | None
    equation: Equation
    merged_label: str | None = None  # a repeated label, whose rows were held out together

    @property
    def model_name(self) -> str:
        return self.held_out.winners[0]

    @property
    def n_groups(self) -> int:
        return len(np.unique(self.groups))

    @property
    def was_thinned(self) -> bool:
        """Whether the fits that compare the models had fewer rows than the table could give."""
        return is_thinned(self.held_out.folds, self.effort)

    def __repr__(self) -> str:
        dataset, scores = self.dataset, self.accuracy.scores
        return (
            f"<Study of {dataset.target.label} in {dataset.name}, {len(dataset.y):,} rows: "
            f"{self.model_name}, with RMSE {scores.rmse:.3g} and R² {scores.r2:.3f} on unseen rows>"
        )


def run_study(
    dataset: Dataset,
    *,
    model: str | None = None,
    split: str = "cross-validation",
    merge_labels: bool = True,
    effort: Effort | None = None,
    random_state: int = 0,
    progress: Progress = silent,
) -> Study:
    """Fit a predictor, score it on unseen rows, explain it, and set other models beside it.

    `model` is "Committee" unless it names "Linear", "SVR", "Forest", "ANN" or "PCA-ANN". With
    `split="paper"` it is the winner on one split into training, validation and test rows.
    Rows that share a label, such as a specimen's, are held out together unless `merge_labels` is
    false. Unset, `effort` follows the table's size.
    """
    check_choice("split", split, SPLITS)
    check_choice("model", model or MODELS[0], MODELS)
    seed = check_count("The seed", random_state, at_least=0)
    rows = rows_of(dataset if merge_labels else replace(dataset, labels={}))
    effort = effort or effort_for(len(rows), rows.X.shape[1], split)

    scored = SPLITS[split](model, rows, effort, seed, progress)
    predictor, kept = scored.predictor(dataset), np.flatnonzero(~dataset.doubtful)
    base = typical_test(rows.X[kept], rows.y[kept], (rows.y - scored.cross_validated)[kept])
    removal = start(rank_inputs, predictor, rows.take(kept), effort, seed)
    shapley = start(contributions_of, predictor, rows.X, kept)
    responses = start(responses_of, predictor, rows.X[kept], rows.y[kept], base)
    equation = start(equation_of, dataset, rows, scored.folds, effort, seed)
    progress(EXPLAINING, 0, 1)
    without = accuracy_of_sound_rows(~dataset.doubtful, scored, effort, seed)
    inputs = removal()
    ranking = inputs.ranking if inputs else []
    contour = start(contour_of, predictor, rows.X[kept], base, ranking)
    study = Study(
        dataset=dataset,
        split=split,
        effort=effort,
        choice=scored.choice,
        held_out=scored.held_out,
        accuracy=scored.accuracy,
        predictor=predictor,
        explained_variance=explained_variance(rows.X),
        inputs=inputs,
        components=rank_components(scored.choice, rows, effort, seed) if split == "paper" else None,
        stability=scored.stability(),
        random_state=seed,
        groups=rows.groups,
        merged_label=rows.label,
        accuracy_without_doubtful=without,
        base=base,
        responses=responses(),
        contour=contour(),
        shapley=shapley(),
        equation=equation(),
    )
    progress(EXPLAINING, 1, 1)
    return study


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
        name, test = dataset.group_name or self.rows.label, self.accuracy
        grouped = replace(dataset, groups=self.rows.groups, group_name=name)
        predictor = Predictor.from_fit(self.fitted, grouped, self.cross_validated)
        # Test rows that are too much alike to judge by leave the verdict to the cross-validation.
        if not (test.rmse_interval and test.r2_interval):
            return predictor
        worst = test.rmse_interval[1], test.r2_interval[0]
        return replace(predictor, verdict=Verdict(test.scores.rmse, test.scores.r2, *worst))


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


SPLITS = {"cross-validation": by_cross_validation, "paper": by_the_papers_split}


def is_thinned(fold_of_row: Indices, effort: Effort) -> bool:
    """Whether some fold has more rows to fit than the comparison of the models may use."""
    return bool(len(fold_of_row) - np.bincount(fold_of_row).min() > effort.choosing_rows)


def row_order(folds: list[Fold]) -> Indices:
    """Return the index that sorts values, given fold after fold, by their rows' numbers."""
    return np.argsort(np.concatenate([test for _, test in folds]))


def accuracy_of_sound_rows(
    sound: Mask, scored: Scored, effort: Effort, seed: int
) -> Accuracy | None:
    """Score again on the same folds, with only the `sound` rows, unless that is all of them."""
    folds = [(train[sound[train]], test[sound[test]]) for train, test in scored.folds]
    folds = [(train, test) for train, test in folds if len(test)]
    if sound.all() or not folds:
        return None
    return score_folds(scored.fitted, scored.rows, folds, effort, seed)


def rank_inputs(predictor: Predictor, rows: Rows, effort: Effort, seed: int) -> Sensitivity | None:
    inputs = predictor.free_inputs()
    if len(inputs) > MOST_RANKED_INPUTS:
        return None
    folds = folds_to_reach(effort.checking_rows, rows.folds(seed))[: MOST_REFITS // len(inputs)]
    folds = thinned(folds, min(effort.removal_rows, effort.choosing_rows), seed)
    return sensitivity_to_inputs(
        predictor.model, rows, inputs, folds, effort.sobol_samples, seed, predictor.derived
    )


def rank_components(choice: Choice, rows: Rows, effort: Effort, seed: int) -> Sensitivity | None:
    if rows.X.shape[1] > MOST_RANKED_INPUTS:
        return None
    fold = thinned(rows.folds(seed), effort.choosing_rows, seed)[0]
    return sensitivity_to_components(
        choice.models["PCA-ANN"], rows, fold, effort.sobol_samples, seed
    )
