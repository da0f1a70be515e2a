"""Report sections on the models: how they were tuned, and how they compare."""

from collections.abc import Callable
from functools import partial

import numpy as np

from scratch.learn.search import ranks
from scratch.plots.canvas import Axes
from scratch.plots.scores import plot_curve, plot_errors, plot_parity, plot_taylor
from scratch.reports.page import Report
from scratch.reports.study.wording import settings_text
from scratch.studies.strength import StrengthPaper, Study
from scratch.studies.strength.tuning import FEWEST_TREES, KNEE, SearchScores, hidden_unit_range

SPLITS_CAPTION = (
    "One dot a split; the bar is the median. Where clouds overlap, one split can mislead."
)
METRICS = ["R²", "MAE", "MSE", "RMSE"]
KINDS = {
    "Linear": "least squares",
    "SVR": "support vector regression with an RBF kernel",
    "Forest": "a random forest",
    "ANN": "a neural network with one hidden layer",
    "PCA-ANN": "a neural network with one hidden layer, on principal components",
    "Committee": "a weighted average of Bayesian-regularised neural networks, Gaussian processes "
    "and a random forest",
}
MODELS = " ".join(f"{name} is {kind}." for name, kind in KINDS.items())


def add_comparison(report: Report, results: Study | StrengthPaper) -> None:
    """The four metrics and the ranking, then the Taylor diagram, parity plots and error plots."""
    choice, target = results.choice, results.dataset.target.label
    trials = {name: choice.trials[name] for name in choice.ranking}
    report.heading("The models compared")
    report.paragraph(MODELS)
    mae_ranks = ranks(-np.array([trial.validation.mae for trial in trials.values()]))
    rows = []
    for place, (name, trial) in enumerate(trials.items()):
        scores, bias = vars(trial.validation).values(), np.mean(choice.measured - trial.predicted)
        rows.append([name, place + 1, mae_ranks[place], *scores, bias])
    caption = (
        f"Scores for {target} on {len(choice.measured):,} validation rows. These scores chose "
        "the winner, so they may flatter it. R² and MSE rank the models as RMSE does."
    )
    report.table(["Model", "Rank by RMSE", "Rank by MAE", *METRICS, "Mean error"], rows, caption)
    rows = [[name, *vars(trial.training).values()] for name, trial in trials.items()]
    caption = "Scores on the training rows. A wide gap from the table above is memory, not skill."
    report.table(["Model", *METRICS], rows, caption)

    predictions = {name: trial.predicted for name, trial in trials.items()}
    caption = (
        "Taylor diagram of the validation rows. Rays mark the correlation r. The distance from the "
        "star (dotted arcs) is the errors' standard deviation, as a share of the actual values'. "
        "That leaves out bias: a model that is always too high can sit on the star, so read the "
        "mean error in the table too."
    )
    with report.figure("taylor", caption) as (axes,):
        plot_taylor(axes, choice.measured, predictions)
    parity = partial(plot_parity, logarithmic=results.predictor.intervals.logarithmic)
    figures: list[tuple[str, Callable[..., Axes], str]] = [
        ("parity", parity, "Validation rows, best model first. Perfect is on the line."),
        ("errors", plot_errors, "Their errors. Look for a funnel, a bend, or a row that all miss."),
    ]
    for name, plot, caption in figures:
        with report.figure(name, caption, len(predictions)) as panels:
            for axes, (model, predicted) in zip(panels, predictions.items(), strict=True):
                axes.sharey(panels[0])
                plot(axes, choice.measured, predicted, target).set_title(model)


def add_searches(report: Report, results: Study | StrengthPaper) -> None:
    """The chosen settings, the curves of R² against one setting, and the solver grids."""
    choice = results.choice
    tuned = {name: candidate for name, candidate in choice.candidates.items() if candidate.sweeps}
    svr = tuned["SVR"].sweeps
    low, high = hidden_unit_range(results.dataset.X.shape[1])
    report.heading("The searches")
    report.paragraph(
        f"Settings were scored on {len(choice.measured):,} held-out rows. For SVR, the best of "
        f"{len(svr['random'].r2)} random pairs was {best_of(svr['random'])}; a grid around it gave "
        f"{best_of(svr['narrowed'])}. The strength paper's Eq. 9 suggests {low:.0f} to {high:.0f} "
        "hidden units for this many inputs."
    )
    rows = [(name, settings_text(candidate.settings)) for name, candidate in tuned.items()]
    report.table(["Model", "Chosen settings"], rows)

    curves = [
        ("SVR", "C", "C (target's unit)"),
        ("Forest", "n_estimators", "Trees"),
        ("ANN", "hidden_layer_sizes", "Hidden units"),
        ("PCA-ANN", "hidden_layer_sizes", "Hidden units"),
    ]
    caption = (
        "R² against one setting, with the chosen value ringed. The paper takes C by eye, where "
        f"its curve levels off; we take the least C that makes {100 * KNEE:.0f} % of the curve's "
        "rise. Where a curve is jagged, its peak is mostly luck, so the forest keeps at least "
        f"{FEWEST_TREES} trees."
    )
    with report.figure("settings", caption, len(curves)) as panels:
        for axes, (name, setting, label) in zip(panels, curves, strict=True):
            sweep = tuned[name].sweeps[setting]
            values = [tried[setting] for tried in sweep.settings]
            chosen = tuned[name].settings[setting]
            plot_curve(axes, values, sweep.r2.tolist(), label, chosen).set_title(name)

    grid: dict[tuple[str, str], dict[str, float]] = {}
    for name in ["ANN", "PCA-ANN"]:
        sweep = tuned[name].sweeps["solver"]
        for tried, r2 in zip(sweep.settings, sweep.r2, strict=True):
            grid.setdefault((name, tried["solver"]), {})[tried["activation"]] = r2
    report.table(
        ["Model", "Solver", *next(iter(grid.values()))],
        [[*key, *scores.values()] for key, scores in grid.items()],
        "R² for each solver and activation, after at most 200 steps or epochs.",
    )


def best_of(sweep: SearchScores) -> str:
    return settings_text(sweep.settings[int(np.nanargmax(sweep.r2))])
