"""The page that `scratch study` writes: the answers first, and the comparison of models after."""

import shlex
from collections.abc import Callable, Sequence

from scratch import __version__
from scratch.data import Variable
from scratch.numerics.digits import amount, r2_text, rounded
from scratch.plots.scores import plot_errors, plot_parity, plot_split_errors
from scratch.reports.page import Report
from scratch.reports.study.answers import add_contour, add_equation, add_inputs, add_responses
from scratch.reports.study.inputs import add_components, add_distributions, add_statistics
from scratch.reports.study.models import KINDS, MODELS, SPLITS_CAPTION, add_comparison, add_searches
from scratch.reports.study.summary import against_the_saved, study_summary
from scratch.reports.study.wording import pca_verdict, settings_text, stamp_for, wins_text
from scratch.studies.strength import Study
from scratch.studies.strength.tuning import PAPER_MODELS

CAVEATS = [
    "Unless whole soils were held out with --group, the error is for new specimens of these same "
    "soils or mixes. For a new soil it may be far larger.",
    "The model file holds the tested inputs, and can reveal their results: share it as you would "
    "the table.",
]


def study_report(study: Study, command: Sequence[str] = ()) -> Report:
    """Return the whole report, which a notebook displays. `command` is recorded in it."""
    dataset = study.dataset
    title = f"A study of {dataset.target.name} in {dataset.name}"
    report = Report(title, for_print=True, stamp=stamp_for(dataset))
    answer, *findings = study_summary(study)
    report.answer(answer)
    report.bullets(findings)
    sections: list[Callable[[Report, Study], None]] = [add_held_out]
    if study.accuracy.scores.r2 > 0:  # A model that is worse than the mean explains nothing.
        sections += [add_responses, add_contour, add_inputs, add_equation]
    if study.split == "paper":
        sections += [add_comparison, add_splits, add_searches, add_components]
        sections += [add_statistics, add_distributions]
    else:
        sections += [add_other_models, add_splits, add_statistics]
    report.add([*sections, add_methods], study)
    if command:
        report.code(shlex.join(command))
    report.heading("What holds for every study")
    report.bullets(CAVEATS)
    return report


def add_held_out(report: Report, study: Study) -> None:
    dataset, rows, predicted = study.dataset, study.held_out.rows, study.held_out.predicted
    measured, logarithmic = dataset.y[rows], study.predictor.intervals.logarithmic
    report.heading("The error on unseen rows")
    caption = (
        f"{len(rows):,} rows, each predicted by a fit that never saw it. Their mean absolute error "
        f"is {amount(study.accuracy.scores.mae, dataset.target.unit)}. held-out.csv lists them, "
        "with their lines in the table."
    )
    with report.figure("held-out", caption, 2) as (left, right):
        plot_parity(left, measured, predicted, dataset.target.label, logarithmic)
        plot_errors(right, measured, predicted, dataset.target.label)
        for place in dataset.doubtful[rows].nonzero()[0][:10]:
            point = predicted[place], measured[place] - predicted[place]
            right.annotate(f" line {dataset.lines[rows[place]]}", point, fontsize="small")


def add_other_models(report: Report, study: Study) -> None:
    choice, saved = study.choice, study.model_name
    report.heading("The other models")
    report.paragraph(MODELS)
    rows = []
    for name in choice.ranking:
        scores = choice.trials[name].validation
        settings = settings_text(choice.candidates[name].settings)
        verdict = against_the_saved(study, name)
        numbers = rounded(scores.rmse), rounded(scores.mae), r2_text(scores.r2)
        rows.append([name, *numbers, verdict, settings])
    caption = (
        "The same folds as the error at the top. The strength paper's four models were tuned once, "
        "on these same rows, which flatters them a little."
    )
    if saved in PAPER_MODELS:
        caption += f" For the error at the top, {saved} was tuned afresh in each fold."
    if study.was_thinned:
        caption += f" Here each fit has only {study.effort.choosing_rows:,} rows."
    errors = [Variable(name, study.dataset.target.unit).label for name in ("RMSE", "MAE")]
    header = ["Model", *errors, "R²", f"Against {saved}", "Settings"]
    report.table(header, rows, caption)


def add_splits(report: Report, study: Study) -> None:
    stability, target = study.stability, study.dataset.target
    kind = "other random splits" if study.split == "paper" else "splits, each of them one fold"
    report.paragraph(
        f"Would another split change the ranking? The models were scored on "
        f"{sum(stability.wins.values())} {kind}. Wins: {wins_text(stability)}. "
        f"{pca_verdict(stability, target.unit)} (95 % confidence)."
    )
    with report.figure("splits", SPLITS_CAPTION) as (axes,):
        plot_split_errors(axes, stability.rmse, target.label)


def add_methods(report: Report, study: Study) -> None:
    report.heading("Methods")
    report.paragraph(methods_text(study))
    if study.dataset.credit:
        report.paragraph(f"The table: {study.dataset.credit}")


def methods_text(study: Study) -> str:
    dataset, effort, name = study.dataset, study.effort, study.model_name
    n_rows, settings = len(dataset.y), settings_text(study.choice.candidates[name].settings)
    model = f"{KINDS[name]} ({settings})" if settings else KINDS[name]
    fitted = f"a random {effort.fitting_rows:,} of" if n_rows > effort.fitting_rows else "all"
    said = [
        f"The target, {dataset.target.label}, was modelled from "
        f"{', '.join(variable.label for variable in dataset.inputs)} by {model}, fitted to "
        f"{fitted} {n_rows:,} {'synthetic rows' if dataset.synthetic else 'tests'}."
    ]
    if study.split == "paper":
        said.append(
            f"Six models were tuned and compared on {len(study.choice.measured):,} validation "
            f"rows, and the error was measured once, on {study.accuracy.n_rows:,} test rows, as in "
            "Sun et al. (2023)."
        )
    else:
        tuning = ", with the settings tuned inside each fold" if settings else ""
        said.append(
            f"The error was estimated by {len(study.held_out.winners)}-fold "
            f"cross-validation{tuning}."
        )
    together = "inputs closer to each other than a new specimen's would be to the table"
    if label := dataset.group_name or study.merged_label:
        together = f"the same {label}"
    if study.n_groups < n_rows:
        said.append(f"Rows with {together} were held out together ({study.n_groups:,} groups).")
    if count := dataset.doubtful.sum():
        said.append(f"Rows with a doubtful value ({count}) were kept.")
    said.append("The 90 % prediction intervals are conformal, from cross-validated errors.")
    if study.inputs and study.accuracy.scores.r2 > 0:
        said.append("Response curves vary one input from one central test.")
        if len(study.inputs.names) > 1:
            said.append("Inputs were ranked by total Sobol index, over their tested values.")
        said.append("Any equation was found by stepwise search, repeated inside each fold.")
    said.append(
        f"For comparison, the searches tried {effort.svr_draws} random SVR settings and a grid "
        f"round the best, forests of up to {max(effort.trees)} trees, and networks of "
        f"{min(effort.hidden_units)} to {max(effort.hidden_units)} units "
        f"({', '.join(effort.activations)}; {', '.join(effort.solvers)}), each fitted to at most "
        f"{effort.choosing_rows:,} rows. Differences between the models were tested on "
        f"{sum(study.stability.wins.values())} splits, with Nadeau and Bengio's (2003) correction."
    )
    said.append(f"Software: frozen-soil-from-scratch {__version__}, seed {study.random_state}.")
    return " ".join(said)
