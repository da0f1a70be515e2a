"""The strength paper (Sun et al. 2023) from start to finish, on a table of its six inputs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from scratch.data import (
    Dataset,
    DataTable,
    Predictor,
    freeze_thaw_strength,
    load_dataset,
    load_table,
    make_dataset,
)
from scratch.learn import (
    PCA,
    SVR,
    MLPRegressor,
    RandomForestRegressor,
    StandardScaler,
    make_pipeline,
)
from scratch.learn.base import Regressor
from scratch.learn.splits import replicate_groups
from scratch.numerics.arrays import Array
from scratch.numerics.checks import InputError, check_count
from scratch.numerics.jobs import Progress, silent, start
from scratch.studies.strength.choosing import Choice, Trial, score_folds, try_model
from scratch.studies.strength.deterioration import Deterioration, deterioration
from scratch.studies.strength.effort import Effort, effort_for
from scratch.studies.strength.rows import Rows, rows_of
from scratch.studies.strength.scores import Accuracy
from scratch.studies.strength.sensitivity import (
    Sensitivity,
    explained_variance,
    sensitivity_to_components,
    sensitivity_to_inputs,
)
from scratch.studies.strength.stability import Stability, rank_on_many_splits
from scratch.studies.strength.study import by_the_papers_split
from scratch.studies.strength.tuning import PAPER_MODELS, Tuner

# The headers that a reader's copy may use: our name, the paper's symbol, then its own words.
HEADERS = {
    "moisture": ["w", "moisture content", "water content"],
    "compaction": ["k", "compaction degree"],
    "confining_pressure": ["CP", "confining pressure"],
    "freezing_temperature": ["TN", "freezing temperature", "negative temperature"],
    "cycles": ["NFT", "freeze-thaw cycles", "number of freeze-thaw cycles"],
    "thawing_time": ["TT", "thawing time", "thawing duration"],
    "strength": ["S", "static strength"],
}
COLUMN = {name: column for column, name in enumerate(HEADERS)}
UNTESTED = {"moisture": (17, 19, 21), "compaction": (83, 88, 92), "confining_pressure": (75, 125)}
UNTESTED_CYCLES = (4, 6, 8, 10, 12)
SYNTHETIC = "synthetic-freeze-thaw"
N_COMPONENTS = 5
MOST_ROWS = 1_000
MOST_CYCLES = 1_000  # each one is a point on every curve


def paper_recipes(random_state: int | None = 0) -> dict[str, Regressor]:
    """Return the paper's four models at its own settings, and scikit-learn's defaults elsewhere.

    The paper does not say that it scales the target. We assume not, so these suit kPa.
    """

    def network(units: int, activation: str) -> MLPRegressor:
        return MLPRegressor(
            units, activation, solver="lbfgs", scaling=None, random_state=random_state
        )

    return {
        "SVR": make_pipeline(StandardScaler(), SVR(C=150, gamma=0.77, epsilon=0.1)),
        "Forest": RandomForestRegressor(n_estimators=338, random_state=random_state),
        "ANN": make_pipeline(StandardScaler(), network(7, "relu")),
        "PCA-ANN": make_pipeline(StandardScaler(), PCA(N_COMPONENTS), network(12, "tanh")),
    }


@dataclass(frozen=True, repr=False)
class StrengthPaper:
    """Like the paper, we carry PCA-ANN to the end, whichever model wins the comparison."""

    dataset: Dataset
    split_sizes: tuple[int, ...]  # training, validation and test rows
    choice: Choice
    presets: dict[str, Trial]  # `paper_recipes`, on the same split
    explained_variance: Array  # of the training rows
    test_measured: Array
    test_predicted: Array
    accuracy: Accuracy  # PCA-ANN's, on the test rows
    winner_accuracy: Accuracy
    components: Sensitivity
    inputs: Sensitivity
    curves: dict[str, Deterioration]  # PCA-ANN's, by factor
    committee_curves: dict[str, Deterioration]
    true_curves: dict[str, Deterioration]  # those of the formula, if the table is synthetic
    stability: dict[str, Stability]  # by table: this one at our settings and the paper's; concrete
    random_state: int
    predictor: Predictor  # PCA-ANN, refitted to all rows

    def __repr__(self) -> str:
        rmse = self.accuracy.scores.rmse
        return f"<StrengthPaper on {self.dataset.name}: PCA-ANN's test RMSE is {rmse:.3g}>"


def reproduce_strength(
    table: str | Path | None = None,
    random_state: int = 0,
    progress: Progress = silent,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    effort: Effort | None = None,
) -> StrengthPaper:
    """Run every analysis of the paper on the reader's `table`, or else on the synthetic one."""
    seed = check_count("The seed", random_state, at_least=0)
    if table in (None, SYNTHETIC):
        dataset = load_dataset(SYNTHETIC)
    else:
        dataset = as_paper_dataset(load_table(str(table), encoding=encoding, sheet=sheet))
    # The paper splits single rows, so only those with equal inputs stay together.
    rows = replace(rows_of(dataset), groups=replicate_groups(dataset.X), label=None)
    full = replace(effort or Effort(), n_components=N_COMPONENTS)

    train, validation, test = rows.paper_split(seed)
    scored = by_the_papers_split("PCA-ANN", rows, full, seed, progress)
    choice, refitted, presets = scored.choice, scored.fitted, paper_recipes(seed)
    unseen, samples = (train, np.concatenate([validation, test])), full.sobol_samples
    committee = start(rows.fit, choice.models["Committee"], np.arange(len(rows)))
    components = start(sensitivity_to_components, refitted, rows, unseen, samples, seed)
    columns, folds = dataset.input_columns, rows.folds(seed)
    inputs = start(sensitivity_to_inputs, refitted, rows, columns, folds, samples, seed)
    stability = {
        "our settings": scored.stability(),
        "the paper's settings": rank_on_many_splits(presets, rows, full, seed, progress),
        "concrete": stability_on_concrete(effort, seed, progress),
    }
    return StrengthPaper(
        dataset=dataset,
        split_sizes=(len(train), len(validation), len(test)),
        choice=choice,
        presets={name: try_model(m, rows, [(train, validation)]) for name, m in presets.items()},
        explained_variance=explained_variance(rows.X[train]),
        test_measured=rows.y[test],
        test_predicted=scored.held_out.predicted,
        accuracy=scored.accuracy,
        winner_accuracy=score_folds(choice.model, rows, scored.folds, full, seed),
        components=components(),
        inputs=inputs(),
        curves=deterioration_curves(refitted.predict, rows),
        committee_curves=deterioration_curves(committee().predict, rows),
        true_curves=deterioration_curves(freeze_thaw_strength, rows) if dataset.synthetic else {},
        stability=stability,
        random_state=seed,
        predictor=scored.predictor(dataset),
    )


def deterioration_curves(predict: Callable[[Array], Array], rows: Rows) -> dict[str, Deterioration]:
    return {
        name: deterioration(predict, rows.X, rows.y, COLUMN[name], COLUMN["cycles"], levels)
        for name, levels in UNTESTED.items()
    }


def stability_on_concrete(effort: Effort | None, seed: int, progress: Progress) -> Stability:
    """Ask measured strengths whether PCA helps: a synthetic table is no evidence about that."""
    rows = rows_of(load_dataset("concrete"))
    effort = effort or effort_for(*rows.X.shape)
    train, validation, _ = rows.paper_split(seed)
    tuner = Tuner(rows, [(train, validation)], effort, seed)
    jobs = {name: start(tuner.tune, name) for name in PAPER_MODELS}
    models = {name: job().model for name, job in jobs.items()}
    return rank_on_many_splits(models, rows, effort, seed, progress)


def as_paper_dataset(table: DataTable) -> Dataset:
    """Find the columns in a copy of the paper's Supplementary Table 2, in any order."""
    names = []
    for name, others in HEADERS.items():
        column = next(filter(None, map(table.find, [name, *others])), None)
        if column is None:
            raise InputError(
                f"{table.source} has no column for {name.replace('_', ' ')}. Head it with one "
                f"of: {', '.join([name, *others])}. For other inputs, use scratch study."
            )
        column.numbers()  # A word among the numbers is refused, not taken for a category.
        names.append(column.name)
    dataset = make_dataset(table, names[-1], inputs=names[:-1])
    if dataset.input_names != names[:-1] or len(dataset.y) > MOST_ROWS:
        raise InputError(
            f"In {table.source}, all six inputs must vary, on at most {MOST_ROWS:,} rows. "
            "For any other table, use scratch study."
        )
    if np.abs(dataset.X[:, COLUMN["cycles"]]).max() > MOST_CYCLES:
        raise InputError(
            f'{table.source}: "{names[COLUMN["cycles"]]}" goes beyond {MOST_CYCLES:,} cycles. '
            "Check that column, or use scratch study."
        )
    for name, levels in UNTESTED.items():
        values = dataset.X[:, COLUMN[name]]
        if not values.min() <= min(levels) <= max(levels) <= values.max():
            raise InputError(
                f'{table.source}: "{names[COLUMN[name]]}" runs from {values.min():g} to '
                f"{values.max():g}, but the paper interpolates at {levels}. Give it in the "
                "paper's unit (% or kPa), or use scratch study."
            )
    return dataset
