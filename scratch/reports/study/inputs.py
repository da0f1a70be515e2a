"""Report sections on the columns: their spread, their components, and which of them matter."""

from collections import Counter

import numpy as np

from scratch.data import Dataset, Variable
from scratch.explain import pearson
from scratch.numerics.arrays import Array
from scratch.numerics.digits import amount
from scratch.plots.sensitivity import (
    plot_explained_variance,
    plot_removal,
    plot_shapley,
    plot_sobol,
)
from scratch.plots.tables import plot_correlations, plot_histogram, plot_violins
from scratch.reports.page import Report
from scratch.reports.study.wording import decoded
from scratch.studies.strength import StrengthPaper, Study
from scratch.studies.strength.answers import Contributions
from scratch.studies.strength.sensitivity import Sensitivity

MOST_DRAWN = 15


def numbers_in(dataset: Dataset) -> dict[str, Array]:
    """The inputs that are not categories, by label."""
    return {v.label: np.array(x) for v, x in decoded(dataset, dataset.X).items() if not v.levels}


def add_statistics(report: Report, results: Study | StrengthPaper) -> None:
    dataset, numbers = results.dataset, numbers_in(results.dataset)
    report.heading("The table")
    report.table(
        ["Column", "Distinct values", "Least", "Median", "Greatest", "Mean", "Standard deviation"],
        [
            [label, len(np.unique(x)), x.min(), np.median(x), x.max(), x.mean(), x.std(ddof=1)]
            for label, x in [*numbers.items(), (dataset.target.label, dataset.y)]
        ],
        f"{len(dataset.y):,} rows. The last column listed is the target.",
    )
    for variable, values in decoded(dataset, dataset.X).items():
        if variable.levels:
            listing = "; ".join(f"{level}, {count}" for level, count in Counter(values).items())
            report.paragraph(f"Rows in each category of {variable.name}: {listing}.")


def add_distributions(report: Report, results: Study | StrengthPaper) -> None:
    """Histograms, violins and the Pearson heat map."""
    dataset, numbers = results.dataset, numbers_in(results.dataset)
    drawn = dict(list(numbers.items())[:MOST_DRAWN]) | {dataset.target.label: dataset.y}
    which = f" Only the first {MOST_DRAWN} inputs are drawn." if len(numbers) > MOST_DRAWN else ""
    table, labels = np.column_stack(list(drawn.values())), list(drawn)
    caption = "Where the tests lie. A model knows little where the bars are low."
    with report.figure("histograms", caption + which, len(drawn), across=4) as panels:
        for axes, (label, values) in zip(panels, drawn.items(), strict=True):
            plot_histogram(axes, values, label)
    caption = "The same columns, smoothed. A median (the line) far from the middle means skew."
    with report.figure("violins", caption + which) as (axes,):
        plot_violins(axes, table, labels)
    caption = "Pearson's r. A strong colour between two inputs makes their effects hard to part."
    with report.figure("correlations", caption + which) as (axes,):
        plot_correlations(axes, pearson(table).r, labels)


def add_components(report: Report, results: Study | StrengthPaper) -> None:
    report.heading("Principal components")
    caption = "Each component's share of the standardised inputs' variance, and the running total."
    with report.figure("explained-variance", caption) as (axes,):
        plot_explained_variance(axes, results.explained_variance)
    if components := results.components:
        report.paragraph(
            f"Removal and Sobol indices for PCA-ANN's network, over its {len(components.names)} "
            "components. The strength paper gives first- and total-order indices; that they are "
            "Sobol's is our reading. His method takes the components to be independent, but they "
            "are only uncorrelated."
        )
        add_sensitivity(report, "components", components, results.dataset.target)


def add_sensitivity(
    report: Report,
    name: str,
    inputs: Sensitivity,
    target: Variable,
    shapley: Contributions | None = None,
) -> None:
    """Add one figure: Sobol indices, removal, and any Shapley values."""
    caption = (
        "Sobol indices share out the prediction's variance as the inputs vary independently. The "
        "total index ranks them; with interactions, totals add up to over 1. Whiskers are 95 % "
        f"intervals for the sampling. {100 * inputs.untested_share:.0f} % of the samples are "
        "unlike any test, and there the model guesses. Removal refits the model without one "
        "input, which looks unimportant if others can stand in for it. Its dashed line may differ "
        "from the quoted error, since it may be scored on other rows, or fitted to fewer."
    )
    if shapley:
        caption += (
            f" Shapley values share out how far each of {len(shapley.rows)} representative tests "
            f"is predicted from their mean, {amount(shapley.mean, target.unit)}. For any other "
            "specimen, use scratch predict --explain."
        )
    with report.figure(name, caption, 2 + bool(shapley)) as panels:
        plot_sobol(panels[0], inputs.sobol, inputs.names)
        plot_removal(panels[1], inputs.removal, inputs.names, target.label)
        if shapley:
            plot_shapley(panels[2], {n: shapley.values[n] for n in inputs.names}, target.label)
