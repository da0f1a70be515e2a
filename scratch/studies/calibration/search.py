"""Levenberg–Marquardt, for residuals that each cost a simulation.

A fine grid is slow, and a rough one has nearly the same slopes. So the search travels on the rough
grid, and takes only its last few steps on the fine one, with the slopes that it already has.
Only where a parameter's effect is lost in the rough grid's error does it travel on the fine one.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from scratch.numerics.arrays import Array
from scratch.numerics.checks import InputError
from scratch.numerics.jobs import Progress
from scratch.numerics.levenberg_marquardt import LeastSquaresFit, levenberg_marquardt
from scratch.soil import Run
from scratch.soil.meshing import cells_needed
from scratch.studies.calibration.experiments import Experiment, compare, run_all

FEWEST_CELLS, ROUGH_TOLERANCE = 100, 3e-4
NUDGE = 0.15  # in x: wide enough that the solver's own error does not swamp a difference
LONGEST_STEP = 2.0  # in x; a longer one is seldom better
# Moving x by 1 costs as much as a misfit of 0.1 %. That is too little to bias a parameter that
# the data fix, but stops one that they do not from drifting without end.
PULL_TO_START = 1e-6
MOST_ITERATIONS = 30


class Stage(NamedTuple):
    """When a step is worth its runs."""

    name: str
    least_change: float  # that it must promise in the curves, as a share of them
    least_move: float  # that it must make, in standard errors
    retreat: float  # after a step that fails, the next may be this share of its length


ROUGH = Stage("Calibrating", least_change=3e-3, least_move=0.3, retreat=0.5)
FINE = Stage("Refining", least_change=2e-4, least_move=0.7, retreat=0.0)


@dataclass(frozen=True)
class Trial:
    """The runs at one x, their weighted errors (n_points,) and slopes (n_points, n_parameters)."""

    x: Array
    runs: list[Run]
    residuals: Array
    slopes: Array

    def promised_cost(self, x: Array) -> float:
        """Return the cost at another x, if the residuals went straight on from here."""
        residuals = self.residuals + self.slopes @ (x - self.x)
        return float(residuals @ residuals + PULL_TO_START * x @ x)

    @property
    def cost(self) -> float:
        return self.promised_cost(self.x)


class Search:
    """Minimises the weighted errors of `experiments_at(x)`. `best` is the best trial so far."""

    def __init__(
        self,
        experiments_at: Callable[[Array], list[Experiment]],
        weights: Array,
        start: Array,
        solver: dict[str, Any],
    ) -> None:
        self.experiments_at, self.weights, self.solver = experiments_at, weights, solver
        first = experiments_at(start)
        # The number of cells is fixed, or slopes would measure its change.
        cells = solver.get("cells") or max(cells_needed(e.column, e.duration) for e in first)
        self.fine = solver | {"cells": cells}
        self.rough = rough_settings(self.fine, first)
        self.best = self.nudged_trial(start, self.rough)

    def minimise(self, progress: Progress) -> LeastSquaresFit:
        travelled = self.descend(partial(self.nudged_trial, solver=self.rough), ROUGH, progress)
        rough, self.best = self.best, self.fine_trial(self.best.x)
        # A slope is the difference of two rough runs, so it may hold twice the error of one.
        least_effect = 2 * NUDGE * np.linalg.norm(rough.slopes, axis=0).min()
        if least_effect < 2 * np.linalg.norm(rough.residuals - self.best.residuals):
            self.best = self.nudged_trial(rough.x, self.fine)
            travelled = self.descend(partial(self.nudged_trial, solver=self.fine), ROUGH, progress)
            self.best = self.fine_trial(self.best.x)
        fit = self.descend(self.fine_trial, FINE, progress)
        return replace(fit, stop_reason=travelled.stop_reason)

    def descend(
        self, trial_at: Callable[[Array], Trial], stage: Stage, progress: Progress
    ) -> LeastSquaresFit:
        reach, iterations = LONGEST_STEP, iter(range(MOST_ITERATIONS + 1))

        def residuals(x: Array) -> Array:
            """NaN refuses a step, and Levenberg–Marquardt then proposes a shorter one."""
            nonlocal reach
            step = np.abs(x - self.best.x).max()
            if step == 0:
                return self.best.residuals
            if step <= reach and self.is_promising(x, stage):
                with suppress(InputError):  # The model cannot represent these values.
                    if (trial := trial_at(x)).cost < self.best.cost:
                        self.best, reach = trial, min(max(reach, 2 * step), LONGEST_STEP)
                        return trial.residuals
                # What fails within the width of the slopes themselves is the solver's own error.
                reach = stage.retreat * step if step > 2 * NUDGE else 0
            return np.full_like(self.best.residuals, np.nan)

        def slopes(x: Array) -> Array:
            progress(stage.name, next(iterations), MOST_ITERATIONS + 1)
            return self.best.slopes

        # Damping above a weak parameter's curvature would leave it no step that is worth its runs.
        least_curvature = np.sum(self.best.slopes**2, axis=0).min()
        fit = levenberg_marquardt(
            residuals,
            slopes,
            self.best.x,
            damping=float(np.clip(least_curvature / 2, PULL_TO_START, 1e-3)),
            scale_damping=False,
            penalty=PULL_TO_START,
            max_iter=MOST_ITERATIONS,
        )
        progress(stage.name, 1, 1)
        return fit

    def is_promising(self, x: Array, stage: Stage) -> bool:
        # A move of m standard errors gains m² times the variance of the residuals. A long record's
        # readings are not independent, so it is counted as 30 at most.
        errors = self.best.residuals
        variance = errors @ errors / np.clip(len(errors) - len(x), 1, 30)
        gain = self.best.cost - self.best.promised_cost(x)
        return bool(gain > stage.least_move**2 * variance + stage.least_change**2)

    def nudged_trial(self, x: Array, solver: dict[str, Any]) -> Trial:
        """A few columns cost little more than one, so the nudged ones run with each trial."""
        nudges = NUDGE * np.eye(len(x))
        sets = [self.experiments_at(point) for point in (x, *(x + nudges), *(x - nudges))]
        experiments = [replace(each, times=each.times[-1:]) for one in sets for each in one]
        _, errors = self.errors_of(experiments, solver)
        raised, lowered = np.split(errors[1:], 2)
        return Trial(x, [], errors[0], (raised - lowered).T / (2 * NUDGE))

    def fine_trial(self, x: Array) -> Trial:
        runs, (errors,) = self.errors_of(self.experiments_at(x), self.solver)
        return Trial(x, runs, errors, self.best.slopes)

    def errors_of(
        self, experiments: list[Experiment], solver: dict[str, Any]
    ) -> tuple[list[Run], Array]:
        """Return the runs, and a row of weighted errors for each whole set of experiments."""
        runs = run_all(experiments, **solver)
        errors = [c.simulated - c.curve.values for c in compare(experiments, runs, math.inf)]
        weighted = np.concatenate(errors).reshape(-1, len(self.weights)) * self.weights
        return runs, weighted[:, self.weights > 0]


def rough_settings(solver: dict[str, Any], experiments: list[Experiment]) -> dict[str, Any]:
    """Return half the cells, and long steps."""
    fine = solver["cells"]
    enough = max(fine // 2, FEWEST_CELLS, *(4 * len(each.column.layers) for each in experiments))
    tolerance = max(ROUGH_TOLERANCE, solver.get("tolerance") or 0)
    return solver | {"cells": min(fine, enough), "tolerance": tolerance}
