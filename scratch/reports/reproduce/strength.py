"""The strength paper's half of `scratch reproduce`."""

from scratch.data import Variable
from scratch.numerics.digits import plus_minus
from scratch.plots.deterioration import plot_deterioration, plot_untested_cycles
from scratch.plots.scores import plot_errors, plot_parity, plot_split_errors
from scratch.reports.page import Link, Report
from scratch.reports.study.inputs import (
    add_components,
    add_distributions,
    add_sensitivity,
    add_statistics,
)
from scratch.reports.study.models import METRICS, SPLITS_CAPTION, add_comparison, add_searches
from scratch.reports.study.wording import accuracy_text, pca_verdict, settings_text, stamp_for
from scratch.studies.strength import StrengthPaper
from scratch.studies.strength.paper import COLUMN, UNTESTED_CYCLES
from scratch.studies.strength.tuning import PAPER_MODELS

TEST_ROWS = Link("Strength: test", "The test rows (Figure 1)")
COMPONENTS = Link("Strength: PCA", "Principal components")  # as `add_components` heads it
DETERIORATION = Link("Strength: curves", "Deterioration (Figures 3 and 4)")
SPLITS = Link("Strength: splits", "Is the ranking the same on other splits?")
PAPER_SETTINGS = {
    "SVR": "C = 150, gamma = 0.77",
    "Forest": "338 trees",
    "ANN": "ReLU, L-BFGS, 7 units",
    "PCA-ANN": "tanh, L-BFGS, 12 units",
}
CONCRETE = Variable("strength", "MPa")
ASSUMED = (
    "At the paper's settings we assume that the target is not scaled, and that SVR's epsilon is "
    "0.1. The paper states neither, and the networks' errors depend on the first."
)


def strength_report(results: StrengthPaper) -> Report:
    """Return the strength paper's half of the report."""
    dataset = results.dataset
    report = Report(level=3, prefix="strength-", stamp=stamp_for(dataset))
    report.heading("The strength paper (Sun et al. 2023)", 2)
    synthetic = (
        "We do not have those tests. This table is synthetic: we built the paper's trends and its "
        "95 % of variance in five components into it, so it can neither confirm nor refute the "
        "paper. To use its Supplementary Table 2, give --strength-table FILE."
    )
    report.paragraph("It predicts strength after freezing and thawing, from 120 triaxial tests.")
    report.paragraph(synthetic if dataset.synthetic else f"We use your table, {dataset.name}.")
    report.bullets(dataset.remarks.sentences())
    on_the_models = [add_searches, add_comparison, add_presets, add_test_rows]
    on_pca_ann = [add_components, add_inputs, add_deterioration, add_stability]
    report.add([add_statistics, add_distributions, *on_the_models, *on_pca_ann], results)
    return report


def add_presets(report: Report, results: StrengthPaper) -> None:
    rows = [
        [name, PAPER_SETTINGS[name], *vars(trial.validation).values(), trial.training.r2]
        for name, trial in results.presets.items()
    ]
    caption = f"The paper's own settings, untuned, on the same validation rows. {ASSUMED}"
    report.table(["Model", "Settings", *METRICS, "Training R²"], rows, caption)


def add_test_rows(report: Report, results: StrengthPaper) -> None:
    unit, target = results.dataset.target.unit, results.dataset.target.label
    report.heading(TEST_ROWS.heading)
    report.paragraph(
        "Like the paper, we carry PCA-ANN forward. On the test rows it scores "
        f"{accuracy_text(results.accuracy, unit)}. The winner on our validation rows, "
        f"{results.choice.winner}, scores {accuracy_text(results.winner_accuracy, unit)}. "
        "PCA-ANN, refitted to all rows, is saved as strength-model.npz, for scratch predict."
    )
    caption = (
        "PCA-ANN, with {} rows to train, {} to validate and {} to test. The paper has 86, 22 and "
        "12, and a test RMSE of 10.8 and MAE of 8.1 kPa."
    ).format(*results.split_sizes)
    with report.figure("test-rows", caption, 2) as (left, right):
        plot_parity(left, results.test_measured, results.test_predicted, target)
        plot_errors(right, results.test_measured, results.test_predicted, target)


def add_inputs(report: Report, results: StrengthPaper) -> None:
    report.heading("Which inputs matter to PCA-ANN")
    add_sensitivity(report, "inputs", results.inputs, results.dataset.target)


def add_deterioration(report: Report, results: StrengthPaper) -> None:
    target = results.dataset.target.label
    labels = dict(zip(COLUMN, (each.label for each in results.dataset.inputs), strict=False))
    report.heading(DETERIORATION.heading)
    caption = (
        "PCA-ANN refitted to all rows. Dots are rows of the table, solid curves are tested levels, "
        "and dashed curves are untested ones, which should lie between their neighbours."
    )
    with report.figure("deterioration", caption, 4) as panels:
        for axes, (name, curves) in zip(panels, results.curves.items(), strict=False):
            plot_deterioration(axes, curves, labels[name], target)
        plot_untested_cycles(panels[3], results.curves["moisture"], UNTESTED_CYCLES, target)
    rows = []
    for name, curves in results.curves.items():
        held = zip(results.dataset.inputs, curves.base.tolist(), strict=True)
        fixed = {v.label: x for v, x in held if v.label not in (labels[name], labels["cycles"])}
        truth, models = results.true_curves.get(name), [curves, results.committee_curves[name]]
        misses = [each.miss(truth) if truth else len(each.strays) for each in models]
        rows.append([labels[name], settings_text(fixed), *misses])
    measure = "the RMSE (kPa) against our formula" if results.true_curves else "how many stray"
    caption = f"Scores on tested levels say little of the rest. At untested levels: {measure}."
    report.table(["Varied", "Held", "PCA-ANN", "Committee"], rows, caption)


def add_stability(report: Report, results: StrengthPaper) -> None:
    dataset, stability = results.dataset, results.stability
    source = "Synthetic" if dataset.synthetic else "Your table"
    cases = [
        (f"{source}, {key}", stability[key], dataset.target)
        for key in ["our settings", "the paper's settings"]
    ]
    cases.append(("Measured concrete", stability["concrete"], CONCRETE))
    report.heading(SPLITS.heading)
    report.paragraph(
        "The paper ranks its models on one split. We refit them on many. Measured concrete (Yeh "
        "1998; UCI Machine Learning Repository, CC BY 4.0) is another material: it can show only "
        "whether PCA always helps. Margins are 95 % intervals that allow for the splits sharing "
        "rows. ANN and PCA-ANN also differ in activation and size, so the last column compares "
        "PCA-ANN with its own network, given the inputs themselves."
    )
    rows = []
    for title, case, target in cases:
        gap = plus_minus(*case.gain("ANN", over="PCA-ANN"), target.unit)
        rows.append([title, *case.wins.values(), gap, pca_verdict(case, target.unit)])
    header = ["Table", *PAPER_MODELS, "PCA-ANN's RMSE less ANN's", "PCA alone"]
    report.table(header, rows, f"The splits that each model won. {ASSUMED}")
    report.stamp = ""  # Each panel's title says whose rows it shows.
    with report.figure("splits", SPLITS_CAPTION, 3) as panels:
        for axes, (title, case, target) in zip(panels, cases, strict=True):
            plot_split_errors(axes, case.rmse, target.label).set_title(title)
