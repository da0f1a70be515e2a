"""Find the values with which simulated experiments come closest to their measurements.

Levenberg–Marquardt works on x = ln(value / starting value) / spread. A parameter then keeps its
sign, and a conductivity of 1e-9 and an exponent of −20 move on one scale.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from scratch.explain.regression import durbin_watson
from scratch.numerics.arrays import Array
from scratch.numerics.checks import InputError, check_number
from scratch.numerics.jobs import Progress
from scratch.numerics.levenberg_marquardt import LeastSquaresFit
from scratch.studies.calibration.experiments import Calibration, Experiment, compare, run_all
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
SOLVER_ERROR = 0.005  # of the curve. It runs to one side, so more readings do not average it out
ENTANGLED, LOOSE = 0.95, 0.1  # a correlation, and a relative standard error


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


def judge(names: Sequence[str], fit: LeastSquaresFit) -> tuple[Array, list[str]]:
    """Return the correlation between the estimates, and a sentence for each weakness of the fit.

    The fit's residuals are relative to the measured values, and its Jacobian is by ln(parameter).
    """
    n_points, n_parameters = fit.jacobian.shape
    inverse = np.linalg.inv(fit.jacobian.T @ fit.jacobian + 1e-12 * np.eye(n_parameters))
    deviation = np.sqrt(np.diag(inverse))
    correlation = inverse / np.outer(deviation, deviation)
    variance = fit.residuals @ fit.residuals / max(n_points - n_parameters, 1)
    relative_error = deviation * max(math.sqrt(variance), SOLVER_ERROR)

    cautions, alone = [], relative_error > 5 * LOOSE
    for i, j in combinations(range(n_parameters), 2):
        if abs(correlation[i, j]) > ENTANGLED and relative_error[[i, j]].max() > LOOSE:
            alone[[i, j]] = False
            cautions.append(
                f"The data cannot tell {names[i]} and {names[j]} apart (correlation "
                f"{correlation[i, j]:+.3f}): a change in one is made up by the other. Use the "
                "values only together, or measure one of them and fit the other."
            )
    cautions += [
        f"The data hardly fix {name}: very different values fit almost as well."
        for name, is_alone in zip(names, alone, strict=True)
        if is_alone
    ]
    if n_points == n_parameters:
        cautions.append("With one point for each parameter, nothing is left to test the fit.")
    if (misfit := np.linalg.norm(fit.residuals)) > 0.1:
        cautions.append(
            f"The fit misses by {100 * misfit:.0f} % of what was measured. Check the boundary "
            "values, start from other values, or fit other parameters."
        )
    elif misfit > SOLVER_ERROR and durbin_watson(fit.residuals) < 1:
        cautions.append(
            "The misses follow a smooth pattern, as noise would not. The model probably lacks "
            "something, and the standard errors are then too small."
        )
    if not fit.converged:
        cautions.append("The fit was still improving when it stopped. Start again from its values.")
    return correlation, cautions
