"""Would another split have told another story? Rank the models on many splits."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from scratch.learn import PCA, Pipeline, clone, root_mean_squared_error
from scratch.learn.base import Regressor
from scratch.learn.splits import Fold
from scratch.numerics.arrays import Array
from scratch.numerics.jobs import Progress, finish, silent, start
from scratch.numerics.student_t import critical_t
from scratch.studies.strength.choosing import Choice
from scratch.studies.strength.effort import Effort
from scratch.studies.strength.rows import N_FOLDS, Rows, fold_numbers, thinned
from scratch.studies.strength.scores import CONFIDENCE
from scratch.studies.strength.tuning import PAPER_MODELS

WITHOUT_PCA = "PCA-ANN without PCA"


@dataclass(frozen=True)
class Stability:
    rmse: dict[str, Array] = field(repr=False)  # on the validation rows of each split
    wins: dict[str, int]  # the splits on which each model had the lowest
    pca_gain: float  # by how much PCA-ANN's mean RMSE is below that of its network without PCA
    pca_gain_margin: float  # gain ± margin is a 95 % confidence interval
    validation_to_training: float  # the ratio of their rows

    def gain(self, name: str, over: str) -> tuple[float, float]:
        """Return by how much one model's RMSE is below another's, and the 95 % margin of that."""
        return mean_and_margin(self.rmse[over] - self.rmse[name], self.validation_to_training)


def rank_on_many_splits(
    models: Mapping[str, Regressor],
    rows: Rows,
    effort: Effort,
    random_state: int,
    progress: Progress = silent,
    names: Sequence[str] = PAPER_MODELS,
) -> Stability:
    """Refit the models at their chosen settings, with a new paper's split and seed each time."""
    seeds = range(random_state + 1, random_state + 1 + effort.n_splits)
    splits = [thinned([rows.paper_split(s)[:2]], effort.choosing_rows, s)[0] for s in seeds]
    tried = {name: models[name] for name in names} | {WITHOUT_PCA: without_pca(models["PCA-ANN"])}
    return stability_of(errors_on(splits, tried, rows, random_state, progress), splits)


def rank_on_folds(choice: Choice, rows: Rows, effort: Effort, seed: int) -> Stability:
    """Take each fold of the `choice` as a split, and shuffle again until there are enough."""
    folds = thinned(rows.folds(seed), effort.choosing_rows, seed)
    # With one group a fold, every shuffle gives the same folds.
    shuffles = math.ceil(effort.n_splits / N_FOLDS) if rows.groups.max() >= len(folds) else 1
    more = [fold for shuffle in range(1, shuffles) for fold in rows.folds(seed + 1 + shuffle)]
    more = thinned(more, effort.choosing_rows, seed)

    fold_of_row = fold_numbers(folds)
    rmse = errors_on(more, choice.models, rows, seed)
    for name, trial in choice.trials.items():
        squares = np.bincount(fold_of_row, (trial.predicted - choice.measured) ** 2)
        rmse[name] = np.append(np.sqrt(squares / np.bincount(fold_of_row)), rmse[name])
    plain = {WITHOUT_PCA: without_pca(choice.models["PCA-ANN"])}
    return stability_of(rmse | errors_on(folds + more, plain, rows, seed), folds + more)


def errors_on(
    splits: list[Fold],
    models: Mapping[str, Regressor],
    rows: Rows,
    random_state: int,
    progress: Progress = silent,
) -> dict[str, Array]:
    """Return each model's RMSE on the validation rows of each split, with a new seed for each."""
    seeded = enumerate(splits, start=random_state + 1)
    jobs = [start(errors_on_one, split, models, rows, seed) for seed, split in seeded]
    errors = finish(jobs, "Ranking the models on other splits", progress)
    return {name: np.array([each[name] for each in errors]) for name in models}


def errors_on_one(
    split: Fold, models: Mapping[str, Regressor], rows: Rows, seed: int
) -> dict[str, float]:
    train, X, y = split[0], rows.X[split[1]], rows.y[split[1]]
    return {
        name: root_mean_squared_error(y, rows.fit(reseeded(model, seed), train).predict(X))
        for name, model in models.items()
    }


def stability_of(errors: dict[str, Array], splits: list[Fold]) -> Stability:
    rmse = {name: each for name, each in errors.items() if name != WITHOUT_PCA}
    winners = np.argmin(list(rmse.values()), axis=0)
    wins = {name: int(np.sum(winners == place)) for place, name in enumerate(rmse)}
    ratio = float(np.mean([len(validation) / len(train) for train, validation in splits]))
    gain, margin = mean_and_margin(errors[WITHOUT_PCA] - rmse["PCA-ANN"], ratio)
    return Stability(rmse, wins, gain, margin, ratio)


def without_pca(pca_ann: Regressor) -> Regressor:
    """ANN has a size and an activation of its own, so only this model shows what PCA does."""
    return Pipeline([pair for pair in pca_ann.get_params()["steps"] if type(pair[1]) is not PCA])


def mean_and_margin(differences: Array, validation_to_training: float) -> tuple[float, float]:
    error = corrected_standard_error(differences, validation_to_training)
    return float(differences.mean()), critical_t(1 - CONFIDENCE, len(differences) - 1) * error


def corrected_standard_error(differences: Array, validation_to_training: float) -> float:
    """Return the standard error of the mean of `differences`, one from each of J random splits.

    The splits share their rows, so s / √J would promise far too much. Nadeau and Bengio (2003)
    correct it to s √(1/J + n_validation / n_training), where s is the sample standard deviation of
    the differences (dividing by J − 1), and `validation_to_training` is that ratio of row counts.
    """
    return float(differences.std(ddof=1) * np.sqrt(1 / len(differences) + validation_to_training))


def reseeded(model: Regressor, seed: int) -> Regressor:
    """Return a copy with another seed, so that one lucky start cannot pass for a better model."""
    seeds = {name: seed for name in model.get_params() if name.endswith("random_state")}
    return clone(model).set_params(**seeds)
