"""Find the values with which simulated experiments come closest to their measurements.

Levenberg–Marquardt works on x = ln(value / starting value) / spread. A parameter then keeps its
sign, and a conductivity of 1e-9 and an exponent of −20 move on one scale.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from scratch.numerics.arrays import Array
from scratch.numerics.checks import InputError, check_number
from scratch.numerics.progress import Progress
from scratch.studies.calibration.experiments import Calibration, Experiment, compare, run_all
from scratch.studies.calibration.judging import judge
from scratch.studies.calibration.search import Search

# How widely soils differ in the logarithm of a parameter. Without these, a conductivity that
# starts ten times too high would drag beta out of its range on the way down.
SPREADS = {
    **dict.fromkeys(["hydraulic_conductivity", "modulus", "preconsolidation"], 1.0),
    **dict.fromkeys(["alpha", "segregation_potential", "pressure_sensitivity"], 0.5),
    **dict.fromkeys(["heat_transfer", "snow_conductivity", "permeability_index"], 0.5),
    "beta": 0.33,
    "freezing_scale": 1.0,
}
USUAL_SPREAD = 0.25
NO_EFFECT = 1e6  # A relative error beyond this comes from slopes that are only rounding error.


def fit_values(
    experiments_with: Callable[[dict[str, float]], list[Experiment]],
    start: dict[str, float],
    kinds: list[str],
    fit_until: float | None,
    progress: Progress,
    solver: dict[str, Any],
) -> Calibration:
    """Fit the values in `start`; with none, only compare. `kinds` names each as in SPREADS."""
    until = math.inf if fit_until is None else check_number("fit_until", fit_until)
    experiments = experiments_with(start)
    if not start:
        runs = run_all(experiments, **solver, progress=progress)
        return Calibration(runs, {}, {}, {}, np.eye(0), [], compare(experiments, runs, until))
    spreads = np.array([SPREADS.get(kind, USUAL_SPREAD) for kind in kinds])

    def values_at(x: Array) -> dict[str, float]:
        factors = np.exp(spreads * x).tolist()
        return {name: start[name] * factor for name, factor in zip(start, factors, strict=True)}

    def experiments_at(x: Array) -> list[Experiment]:
        return [each.thinned(until) for each in experiments_with(values_at(x))]

    origin = np.zeros(len(start))
    weights = point_weights(experiments_at(origin), until, len(start))
    search = Search(experiments_at, weights, origin, solver)
    fit = search.minimise(progress)
    fit = replace(fit, jacobian=fit.jacobian / spreads)  # now its errors are relative ones
    values = values_at(fit.x)
    relative = np.where(fit.standard_errors < NO_EFFECT, fit.standard_errors, np.inf)
    errors = np.abs(list(values.values())) * relative
    correlation, cautions = judge(list(start), fit)
    return Calibration(
        runs=search.best.runs,
        start=start,
        values=values,
        standard_errors=dict(zip(start, errors.tolist(), strict=True)),
        correlation=correlation,
        cautions=cautions,
        comparisons=compare(experiments, search.best.runs, until),
    )


def point_weights(experiments: list[Experiment], fit_until: float, n_parameters: int) -> Array:
    """Return what each reading's error is multiplied by; 0 leaves it out of the fit.

    It is one over the length of the vector of all readings of that quantity. Metres and degrees
    can then be added, and each quantity counts the same, however many readings it has.
    """
    curves = [curve for each in experiments for curve in each.curves]
    time, values = np.hstack([[curve.time, curve.values] for curve in curves])
    quantity = np.repeat([c.quantity for c in curves], [len(c.time) for c in curves])
    # Time 0 is given, not simulated, so a reading there says nothing about the parameters.
    telling, weights = (time > 0) & (time <= fit_until), np.zeros(len(time))
    for points in (telling & (quantity == name) for name in set(quantity)):
        weights[points] = 1 / (np.linalg.norm(values[points]) or math.inf)
    if np.count_nonzero(weights) < n_parameters:
        raise InputError(
            f"{np.count_nonzero(weights)} points that show a change cannot fix {n_parameters} "
            "parameters. Fit more points, or fewer parameters."
        )
    return weights
