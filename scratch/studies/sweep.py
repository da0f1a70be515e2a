"""Run a column over ranges of its values.

This is the heave paper's study, for any column and any of its values.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from scratch.numerics import jobs
from scratch.numerics.arrays import Array, Mask
from scratch.numerics.checks import InputError, check_count
from scratch.numerics.jobs import Progress, silent
from scratch.numerics.sampling import sobol_points
from scratch.soil import Column, ColumnFailure, Run, Soil, konrad_design_heave, simulate_many
from scratch.studies.fronts import thawed_depth

# One job has enough columns to share arrays, and few enough outputs to fit in memory.
BATCH_COLUMNS, BATCH_OUTPUTS = 32, 10_000
FEWEST_BATCHES = 4  # so that each core has work
# A run's time (s), and its height, heave, design_heave, settlement, frost_depth and thaw_depth (m).
Course = dict[str, Array]


@dataclass(frozen=True)
class Range:
    """An uncertain value. It is taken as even from `low` to `high`, or even in its logarithm."""

    name: str
    low: float
    high: float
    logarithmic: bool = False

    def at(self, share: Array) -> Array:
        """Return the values that lie these shares (0 to 1) of the way along."""
        if self.logarithmic:
            return np.asarray(self.low * (self.high / self.low) ** share)
        return self.low + (self.high - self.low) * share


@dataclass(frozen=True, eq=False)
class Sweep:
    """The values of every run, X (n_runs, n_ranges); and its course, or why it has none."""

    ranges: Sequence[Range]
    X: Array
    courses: dict[int, Course]  # by row of X
    failures: dict[int, str]

    @property
    def finished(self) -> Mask:
        return np.isin(np.arange(len(self.X)), list(self.courses))

    def describe(self, row: int) -> str:
        values = zip(self.ranges, self.X[row], strict=True)
        return ", ".join(f"{each.name} = {value:.4g}" for each, value in values)

    def greatest(self, result: str) -> Array:
        """Return the greatest value (mm) of one result in each finished run."""
        # Rounded, or a model would learn the rounding error of a column that never moves.
        peaks: Array = np.array([1e3 * course[result].max() for course in self.courses.values()])
        return peaks.round(5) + 0.0  # Adding zero turns −0 into 0.

    def band(self, result: str, percentiles: Sequence[float]) -> tuple[Array, Array]:
        """Return the shortest run's times (s), and a result's percentiles (mm) at each."""
        time = min((course["time"] for course in self.courses.values()), key=lambda time: time[-1])
        curves = [np.interp(time, each["time"], each[result]) for each in self.courses.values()]
        return time, 1e3 * np.percentile(curves, percentiles, axis=0)


def values_at(ranges: Sequence[Range], shares: Array) -> Array:
    """Turn points (n, n_ranges) of the unit cube into values."""
    return np.column_stack([each.at(share) for each, share in zip(ranges, shares.T, strict=True)])


def run_sweep(
    build: Callable[..., tuple[Column, float]],
    ranges: Sequence[Range],
    n_runs: int,
    *,
    times: int | Array = 61,
    random_state: int = 0,
    progress: Progress = silent,
    **solver: Any,
) -> Sweep:
    """Simulate columns at `n_runs` Sobol points of the `ranges`. `solver` is as in `simulate`.

    `build(*values)` returns a column and its duration. One that cannot be built has failed.
    """
    shares = sobol_points(check_count("n_runs", n_runs, at_least=2), len(ranges), random_state)
    # Stretched a little, so that each range is tested right to its ends.
    X = values_at(ranges, (shares - shares.min(axis=0)) / np.ptp(shares, axis=0))
    built, failures = {}, {}
    for row, values in enumerate(X.tolist()):
        try:
            built[row] = build(*values)
        except InputError as error:
            failures[row] = str(error)
    tasks, n_times = list(built.values()), times if isinstance(times, int) else len(times)
    size = max(1, min(BATCH_COLUMNS, BATCH_OUTPUTS // n_times, math.ceil(n_runs / FEWEST_BATCHES)))
    batches = [tasks[first : first + size] for first in range(0, len(tasks), size)]
    started = [jobs.start(run_batch, batch, times, solver) for batch in batches]
    outcomes = [each for done in jobs.finish(started, "Sweeping", progress) for each in done]
    by_row = dict(zip(built, outcomes, strict=True))
    failures |= {row: each for row, each in by_row.items() if isinstance(each, str)}
    courses = {row: each for row, each in by_row.items() if not isinstance(each, str)}
    return Sweep(ranges, X, courses, dict(sorted(failures.items())))


def run_batch(
    tasks: list[tuple[Column, float]], times: int | Array, solver: dict[str, Any]
) -> list[Course | str]:
    """Return each column's course or the cause of its failure, and forget its fields."""
    columns, durations = zip(*tasks, strict=True)
    runs = simulate_many(columns, durations, times=times, **solver)
    return [str(run) if isinstance(run, ColumnFailure) else course_of(run) for run in runs]


def course_of(run: Run) -> Course:
    depths = {"frost_depth": run.front_depth, "thaw_depth": thawed_depth(run)}
    depths["height"], design = np.array([run.column.height]), konrad_design_heave(run)
    depths["design_heave"] = np.zeros(1) if design is None else design
    moves = any(isinstance(layer.soil, Soil) for layer in run.column.layers)
    return {
        "time": run.time,
        "heave": moves * run.heave,
        "settlement": moves * run.settlement,
        **depths,
    }
