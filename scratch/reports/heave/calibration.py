"""Simulation against measurement: in words, on the page and as numbers."""

from typing import Any

import numpy as np

from scratch.data.cases.measured import SHOWN_IN
from scratch.data.cases.setups import model_name
from scratch.numerics.arrays import evenly_spaced
from scratch.plots.column import plot_calibration
from scratch.reports.page import Report
from scratch.studies.calibration import Calibration
from scratch.studies.calibration.experiments import Comparison
from scratch.studies.case import Outcome
from scratch.studies.fronts import years_of

MOST_PANELS = 12
ERROR_IN = SHOWN_IN | {"temperature": ("K", 1.0)}


def fits(outcomes: list[Outcome]) -> dict[Calibration, list[Outcome]]:
    """Return each calibration, with the outcomes of its experiments in their order."""
    found: dict[Calibration, list[Outcome]] = {}
    for outcome in outcomes:
        if outcome.fit and outcome.setup.curves:
            found.setdefault(outcome.fit, []).append(outcome)
    return found


def fit_answer(fit: Calibration) -> str:
    """Give the fitted values, and the error in each measured quantity."""
    values = [f"{k} = {x:.4g} ± {fit.standard_errors[k]:.2g}" for k, x in fit.values.items()]
    model = f"({model_name(fit.column)})"
    sentences = [f"Calibrated {model}: {', '.join(values)}." if values else "Nothing is fitted."]
    for quantity in fit.quantities:
        (unit, worth), parts = ERROR_IN[quantity], []
        for held_out, kind in (False, "fitted " * bool(fit.values)), (True, "held-out "):
            if (rmse := fit.rmse_of(quantity, held_out)) is not None:
                count = fit.points(quantity, held_out).shape[1]
                parts.append(f"{rmse / worth:.3g} {unit} on {count} {kind}points")
        sentences.append(f"RMSE of {quantity.replace('_', ' ')}: {', and '.join(parts)}.")
        if len(yearly := yearly_rmse(fit, quantity)) > 1:
            listed = ", ".join(f"{rmse / worth:.3g}" for rmse in yearly)
            sentences.append(f"Year by year: {listed} {unit}.")
    return " ".join(sentences)


def yearly_rmse(fit: Calibration, quantity: str) -> list[float]:
    own = [each for each in fit.comparisons if each.curve.quantity == quantity]
    years = np.concatenate([years_of(each.curve.time) for each in own])
    errors = np.concatenate([each.simulated - each.curve.values for each in own])
    return [np.sqrt(np.mean(errors[years == year] ** 2)) for year in np.unique(years)]


def add_calibration(report: Report, fit: Calibration, outcomes: list[Outcome]) -> None:
    verb = "Calibrated" if fit.values else "Compared with the measurements"
    report.heading(f"{verb} ({model_name(fit.column)})")
    if fit.values:
        report.table(
            ["Parameter", "Start", "Calibrated", "Standard error"],
            [[key, *row.values()] for key, row in fitted_parameters(fit).items()],
            "Each row is in the unit of its key. Standard errors assume that the model is right "
            "and the readings independent, so take them as the least that the uncertainty can be.",
        )
    names = [curve_name(each, outcomes) for each in fit.comparisons]
    shown = evenly_spaced(len(names), MOST_PANELS).tolist()
    caption = "Misses that run to one side for long show what the model lacks, not noise."
    with report.figure(f"calibration_{outcomes[0].setup.slug}", caption, len(shown)) as panels:
        for axes, number in zip(panels, shown, strict=True):
            plot_calibration(axes, fit.runs[fit.comparisons[number].experiment], fit, number)
            axes.set_title(names[number] * (len(names) > 1), pad=22)
    if len(names) > 1:
        rows = [[name, *curve_errors(c)] for name, c in zip(names, fit.comparisons, strict=True)]
        caption = "Over all of a curve's points. A mean error above 0 is a simulation that is high."
        report.table(["Curve", "Unit", "RMSE", "Mean error"], rows, caption)


def curve_name(each: Comparison, outcomes: list[Outcome]) -> str:
    depth = each.curve.depth
    name = each.curve.name if depth is None else f"temperature at {depth:g} m"
    variant = outcomes[each.experiment].setup.name
    return f"{variant}: {name}" if len(outcomes) > 1 else name.capitalize()


def curve_errors(each: Comparison) -> tuple[str, float, float]:
    unit, worth = ERROR_IN[each.curve.quantity]
    errors = (each.simulated - each.curve.values) / worth
    return unit, float(np.sqrt(np.mean(errors**2))), float(errors.mean())


def fitted_parameters(fit: Calibration) -> dict[str, dict[str, float]]:
    columns = {"start": fit.start, "calibrated": fit.values, "standard_error": fit.standard_errors}
    return {key: {name: column[key] for name, column in columns.items()} for key in fit.values}


def fitted_points(outcome: Outcome) -> dict[str, list[Any]]:
    """Return every reading of one run, as columns. Each unit has its own pair of them."""
    rows, fit = [], outcome.fit
    own = [c for c in fit.comparisons if fit.runs[c.experiment] is outcome.run] if fit else []
    for each in own:
        curve, (unit, worth) = each.curve, SHOWN_IN[each.curve.quantity]
        ending = unit.removeprefix("°")
        points = curve.time / 3600, curve.values / worth, each.simulated / worth, ~each.is_fitted
        rows += [
            {"time_h": time, f"measured_{ending}": measured, f"calibrated_{ending}": simulated}
            | {"held_out": int(held_out), "quantity": curve.quantity, "depth_m": curve.depth}
            for time, measured, simulated, held_out in np.transpose(points).tolist()
        ]
    keys = dict.fromkeys(key for row in rows for key in row)
    return {key: [row.get(key) for row in rows] for key in keys}


def calibration_results(outcome: Outcome, fit: Calibration) -> dict[str, object]:
    """Return the calibration's part of results.json. Heave's errors need no prefix."""
    errors = {}
    for quantity in fit.quantities:
        unit, worth = SHOWN_IN[quantity]
        prefix = "" if quantity == "heave" else f"{quantity}_"
        for held_out in False, True:
            rmse = fit.rmse_of(quantity, held_out)
            key = f"{prefix}{'held_out_' * held_out}rmse_{unit.removeprefix('°')}"
            errors[key] = rmse and rmse / worth
    return {
        "parameters": fitted_parameters(fit),
        "correlation": fit.correlation,
        **errors,
        "cautions": fit.cautions,
        "points": fitted_points(outcome),
    }
