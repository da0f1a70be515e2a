"""The page that `scratch study` writes: the answers first, and the comparison of models after."""

import shlex
from collections.abc import Callable, Sequence

from scratch.data import Variable
from scratch.numerics.digits import amount, r2_text, rounded
from scratch.plots.scores import plot_errors, plot_parity, plot_split_errors
from scratch.reports.page import Report
from scratch.reports.study.answers import add_contour, add_equation, add_inputs, add_responses
from scratch.reports.study.inputs import add_components, add_distributions, add_statistics
from scratch.reports.study.methods import add_caveats, add_methods
from scratch.reports.study.models import MODELS, SPLITS_CAPTION, add_comparison, add_searches
from scratch.reports.study.summary import against_the_saved, study_summary
from scratch.reports.study.wording import pca_verdict, settings_text, stamp_for, wins_text
from scratch.studies.strength import Study
from scratch.studies.strength.tuning import PAPER_MODELS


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
    add_caveats(report, study)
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
