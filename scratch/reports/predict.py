"""What `scratch predict` prints: its CSV, and its remarks."""

import math
from itertools import groupby

import numpy as np

from scratch.data import DataColumn, DataTable, Predictions, Predictor
from scratch.data.predictors.predictions import NOT_SCORED, Explanation, covers_too_few
from scratch.data.tables.cells import first_few, quoted
from scratch.numerics.arrays import Array, Mask
from scratch.numerics.digits import amount, r2_text
from scratch.reports.output import csv_bytes

RESULTS = ["prediction", "low", "high", "extrapolated", "note"]


def predictions_csv(
    predictor: Predictor,
    table: DataTable,
    results: Predictions,
    explanation: Explanation | None = None,
) -> bytes:
    """The results, each row's inputs, measured target and label, and then any `explanation`."""
    matched = predictor.matched_columns(table)
    given: list[tuple[str, list[object]]] = [
        (variable.name, list(column.cells if variable.levels else column.numbers()))
        for variable, column in zip(predictor.inputs, matched, strict=True)
    ]
    if results.scores():
        given.append((predictor.target.name, list(results.measured)))
    first = table.columns[0]
    if first not in matched and first is not table.find(predictor.target.name):
        given.append((first.name, list(first.cells)))

    places = [decimal_places(*row) for row in zip(results.low, results.high, strict=True)]

    def trimmed(values: Array) -> list[object]:
        numbers = (round(x, n) for x, n in zip(values.tolist(), places, strict=True))
        return [int(x) if x.is_integer() else x for x in numbers]

    if explanation:
        given.append(("mean prediction", trimmed(np.full(len(places), explanation.mean))))
        given += [(f"due to {name}", trimmed(x)) for name, x in explanation.values.items()]
    notes = ["; ".join(filter(None, [reason, results.caution])) for reason in results.reasons]
    header = RESULTS + [f"{name} (given)" if name in RESULTS else name for name, _ in given]
    numbers = map(trimmed, [results.prediction, results.low, results.high])
    rows = zip(*numbers, results.extrapolated, notes, *(x for _, x in given), strict=True)
    return csv_bytes(header, rows)


def decimal_places(low: float, high: float) -> int:
    """Enough for three digits of the interval's width, and of its low end if that is smaller."""
    sizes = [size for size in (high - low, low) if size > 0]
    if not sizes or not low < high:
        return 300  # No interval to go by, so round nothing.
    return max(2 - math.floor(math.log10(min(sizes))), 0)


def predictions_summary(predictor: Predictor, table: DataTable, results: Predictions) -> list[str]:
    """Say what the predictions are worth, and which of them to doubt."""
    scope = "cases like those that it learnt from"
    if predictor.group_name:
        scope = f"a new {quoted(predictor.group_name)}"
    said = [f"{predictor.target.label}, from {predictor.source}, with 90 % intervals for {scope}."]
    if verdict := predictor.verdict:
        error = f"RMSE {amount(verdict.rmse, predictor.target.unit)}, R² {r2_text(verdict.r2)}"
        said.append(
            f"Do not rely on these predictions: {verdict.caution} on unseen rows ({error})."
            if verdict.caution
            else f"Error on unseen rows, when it was made: {error}."
        )
    synthetic = "The model learnt from synthetic data: these are not real soil's values."
    said += [synthetic if predictor.synthetic else predictor.credit, *table.notes]
    used = [*predictor.matched_columns(table), table.find(predictor.target.name)]
    if unused := [column.name for column in table.columns if column not in used]:
        said.append(f"Not inputs of this model: {first_few(map(quoted, unused), 8)}.")
    n_rows = len(table.lines)
    if n_outside := results.extrapolated.sum():
        said.append(f"Outside what was tested, so the interval may fail: {n_outside} of {n_rows}.")
    if n_blank := sum(map(math.isnan, results.prediction)):
        said.append(f"Not predicted, for a blank input: {n_blank} of {n_rows}.")
    pairs = zip(table.lines, results.reasons, strict=True)
    if coded := [f"line {line}" for line, reason in pairs if reason.startswith(NOT_SCORED)]:
        said.append(f"{NOT_SCORED.capitalize()}: {first_few(coded, 8)}.")
    return [line for line in said if line]


def scores_summary(predictor: Predictor, results: Predictions) -> list[str]:
    """Score the rows that were measured, and say so if the model did worse than it promised."""
    if not (scores := results.scores()):
        return []
    unit, verdict = predictor.target.unit, predictor.verdict
    n_rows, rmse, coverage = scores["rows"], scores["rmse"], scores["coverage"]
    # R² compares with the measurements' own spread, and equal ones have none.
    varies = np.ptp(results.measured[~np.isnan(results.measured + results.prediction)]) > 0
    r2 = f"R² {r2_text(scores['r2'])}, " if varies else ""
    said = [
        f"Against {n_rows} measured: {r2}RMSE {amount(rmse, unit)}, "
        f"MAE {amount(scores['mae'], unit)}; {100 * coverage:.0f} % inside the interval."
    ]
    if verdict and verdict.is_exceeded_by(rmse, n_rows):
        said.append(
            f"The error is worse than promised: RMSE {amount(rmse, unit)} against "
            f"{amount(verdict.rmse, unit)}."
        )
    if covers_too_few(coverage, n_rows):
        said.append(
            f"The coverage is worse than promised: {100 * coverage:.0f} % against 90 %. Do not "
            "trust the intervals for specimens like these."
        )
    return said if said[1:] else [*said, "If the model learnt from these rows, they flatter it."]


def goal_summary(predictor: Predictor, table: DataTable, results: Predictions) -> list[str]:
    """Say where along a single range the value given for the target is reached."""
    varied = [column for column in table.columns if len(set(column.cells)) > 1]
    if math.isnan(goal := results.measured[0]):
        return []
    if len(varied) != 1:
        return [f"To see where {predictor.target.name} meets its goal, give only one range."]
    worth = f"{goal:g} {predictor.target.unit}".rstrip()
    # A strength must stay above its goal, but a heave or a permeability below.
    claims = {
        "The prediction is at least": results.prediction >= goal,
        "The low end is at least": results.low >= goal,
        "The high end is at most": results.high <= goal,
    }
    return [
        f"{claim} {worth} {stretches(varied[0], is_met, results.extrapolated)}."
        for claim, is_met in claims.items()
    ]


def stretches(column: DataColumn, is_met: Mask, extrapolated: Mask) -> str:
    """Name each unbroken run of steps at which a goal is met."""
    found = []
    for (met, untested), run in groupby(
        range(len(is_met)), lambda row: (is_met[row], extrapolated[row])
    ):
        cells = [column.cells[row] for row in run]
        if met:
            ends = " to ".join(dict.fromkeys([cells[0], cells[-1]]))
            found.append(f"{ends} (extrapolated)" if untested else ends)
    return f"at {column.name} = {', '.join(found)}" if found else "nowhere in this range"
