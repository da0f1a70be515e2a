"""What `scratch study` prints, and what its report opens with."""

from collections import Counter
from dataclasses import replace

import numpy as np

from scratch.data.tables.cells import first_few, listed, quoted
from scratch.learn.intervals import FEWEST_SCORES
from scratch.numerics.digits import amount, r2_text, rounded
from scratch.reports.study.wording import accuracy_text, change_text, decoded
from scratch.studies.strength import Study
from scratch.studies.strength.sensitivity import MOST_RANKED_INPUTS

FEW_REPEATS = 5  # Fewer tests than this show little of their scatter.


def study_summary(study: Study) -> list[str]:
    """Return the answer, the columns, and then what is particular to this study, a point a line."""
    dataset = study.dataset
    lines = [
        the_answer(study),
        *dataset.columns_used(),
        "These rows are synthetic, not measured." if dataset.synthetic else "",
        *dataset.remarks.doubts(),
        error_without_doubtful(study),
        *remarks_on_the_table(study),
        f"Error on unseen rows ({study.model_name}, scored on {study.accuracy.n_rows:,} of "
        f"{len(dataset.y):,}): {accuracy_text(study.accuracy, dataset.target.unit)}.",
        error_as_a_factor(study),
        what_was_held_out(study),
        rare_levels(study),
        *linked_inputs(study),
        what_matters(study),
        the_other_models(study),
        the_equation(study),
    ]
    return [line for line in lines if line]


def the_answer(study: Study) -> str:
    target, accuracy = study.dataset.target, study.accuracy
    mean = f"the mean (always predicting {amount(study.dataset.y.mean(), target.unit)})"
    said = (
        f"The model predicts {quoted(target.name)} with an error (RMSE) of "
        f"{amount(accuracy.scores.rmse, target.unit)} on unseen rows"
    )
    if accuracy.r2_interval is None:
        return f"{said}, but those are too much alike to show whether it beats {mean}."
    if accuracy.scores.r2 <= 0:
        return f"{said}, which does not beat {mean}. Do not rely on its predictions."
    if not accuracy.clearly_beats_the_mean:
        return f"{said}, which does not clearly beat {mean}: the gain may be chance."
    if not study.inputs or len(study.inputs.names) == 1:
        return f"{said}."
    (first, second, *_), sobol = study.inputs.ranking, study.inputs.sobol
    lead = np.diff(np.sort(sobol.total_order))[-1]
    tied = f" and {quoted(second)}" if lead < sobol.total_order_margin.max() else ""
    return f"{said}, and depends most on {quoted(first)}{tied}."


def error_without_doubtful(study: Study) -> str:
    if (accuracy := study.accuracy_without_doubtful) is None:
        return ""
    return (
        f"Without the doubtful rows, the RMSE would be "
        f"{amount(accuracy.scores.rmse, study.dataset.target.unit)} and R² "
        f"{r2_text(accuracy.scores.r2)}. The model still learns from them, but they do not "
        "count as tested."
    )


def error_as_a_factor(study: Study) -> str:
    """Over several decades, a small RMSE can hide predictions that are ten times too large."""
    intervals, held_out = study.predictor.intervals, study.held_out
    if not intervals.logarithmic:
        return ""
    ratios = np.maximum(held_out.predicted, intervals.floor) / study.dataset.y[held_out.rows]
    factor = np.quantile(np.maximum(ratios, 1 / ratios), 0.9)
    return (
        "The target spans decades, so RMSE and R² speak for its large values. One prediction in "
        f"ten was out by a factor of {rounded(factor)} or more."
    )


def what_was_held_out(study: Study) -> str:
    dataset, n_groups = study.dataset, study.n_groups
    if name := dataset.group_name or study.merged_label:
        said = (
            f"Rows that share a {quoted(name)} were held out together, in {n_groups:,} groups, so "
            "the error is for a new group."
        )
        if n_groups < FEWEST_SCORES:
            said += (
                f" With only {n_groups} groups it is rough, and the intervals are widened. A group "
                "unlike these may still fall outside them."
            )
        return said if dataset.group_name else f"{said} --no-merge-labels turns this off."
    if n_groups == len(dataset.y):
        return ""
    # Near-replicates may differ in a level, so only exact ones show the scatter of a test.
    same = np.unique(dataset.X, axis=0, return_inverse=True)[1].ravel()
    means = np.bincount(same, dataset.y) / np.bincount(same)
    kind = "Replicates" if n_groups == len(means) else "Near-replicates"
    said = f"{kind} were held out together, in {n_groups:,} groups."
    if (freedom := len(same) - len(means)) < FEW_REPEATS:
        return said
    scatter = amount(np.sqrt(np.sum((dataset.y - means[same]) ** 2) / freedom), dataset.target.unit)
    return f"{said} Between tests with equal inputs, the standard deviation is {scatter}."


def rare_levels(study: Study) -> str:
    rare = [
        f"{variable.name} = {quoted(level)} ({count})"
        for variable, values in decoded(study.dataset, study.dataset.X).items()
        for level, count in Counter(values).items()
        if variable.levels and count < FEW_REPEATS
    ]
    if not rare:
        return ""
    return f"The error says little about a level with so few tests: {first_few(rare, 8)}."


def linked_inputs(study: Study) -> list[str]:
    said, free = [], study.predictor.free_inputs()
    if joined := listed(name for name in free if name not in study.dataset.input_names):
        said.append(f"Inputs that move together in these tests, and so count as one: {joined}.")
    if derived := listed(n for n in study.predictor.separable_inputs() if n not in free):
        said.append(
            f"Derived from other inputs, so recomputed as they vary, with no curve: {derived}."
        )
    return said


def what_matters(study: Study) -> str:
    if study.inputs is None:
        return f"Over {MOST_RANKED_INPUTS} inputs are not ranked. Choose fewer with --inputs."
    if not study.accuracy.clearly_beats_the_mean:
        return ""
    said, ranking, unit = "", study.inputs.ranking, study.dataset.target.unit
    if ranking[1:]:
        shares = 100 * np.sort(study.inputs.sobol.total_order.clip(0, 1))[::-1]
        first = ", ".join(map("{} {:.0f} %".format, map(quoted, ranking[:3]), shares))
        said = f"Share of the prediction's variance (total Sobol index): {first}. "
    if change := change_text(response := study.responses[ranking[0]], unit):
        said += (
            f"As {response.variable.label} goes from {change[0]}, the prediction for a typical "
            f"test goes from {change[1]}."
        )
    return said.rstrip()


def the_equation(study: Study) -> str:
    scores, unit = study.equation.scores, study.dataset.target.unit
    if scores.r2 <= 0 or not study.accuracy.clearly_beats_the_mean:
        return ""
    return (
        f"A short equation, with RMSE {amount(scores.rmse, unit)} on the same unseen rows: "
        f"{study.equation!r}"
    )


def the_other_models(study: Study) -> str:
    saved, ranking, unit = study.model_name, study.choice.ranking, study.dataset.target.unit
    scores = {name: study.choice.trials[name].validation for name in ranking}
    if study.split == "paper":
        listing = (f"{name} {amount(each.rmse, unit)}" for name, each in scores.items())
        return f"RMSE on the validation rows, which tuned the models: {', '.join(listing)}."
    rivals = [name for name in ranking if name != saved and scores[name].r2 > 0]
    if not rivals:
        return "None of the other five models beats the mean."
    better = [name for name in rivals if against_the_saved(study, name) == "better"]
    best = (better or rivals)[0]
    error, ours = (amount(scores[name].rmse, unit) for name in (best, saved))
    errors = f"RMSE {error} against {ours} in the comparison"
    if scores[best].rmse >= scores[saved].rmse:
        return f"None of the other five models did better. The best of them is {best} ({errors})."
    advice = f"To save it instead, give --model {best}."
    if better:
        return f"{best} was clearly better ({errors}). {advice}"
    said = f"{best} did better ({errors}), but the gap varies too much between folds to be sure."
    return said if study.accuracy.clearly_beats_the_mean else f"{said} {advice}"


def against_the_saved(study: Study, name: str) -> str:
    if name == study.model_name:
        return "saved"
    gain, margin = study.stability.gain(name, over=study.model_name)
    return "better" if gain > margin else "worse" if gain < -margin else "no clear difference"


def remarks_on_the_table(study: Study) -> list[str]:
    """The reader's remarks, less what other lines say of unused, linked and grouping columns."""
    remarks, predictor = study.dataset.remarks, study.predictor
    alone = [] if predictor.derived.inputs else predictor.separable_inputs()
    collinear = {name: r2 for name, r2 in remarks.collinear.items() if name in alone}
    groups = [name for name in remarks.likely_groups if name != study.merged_label]
    return replace(remarks, unused={}, collinear=collinear, likely_groups=groups).sentences()
