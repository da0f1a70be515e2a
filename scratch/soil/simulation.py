"""Run one column or many. The model is set out in chapters/reference/frost-heave-model.md."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from scratch.numerics.arrays import Array, evenly_spaced, keep_freed_memory
from scratch.numerics.checks import InputError, as_vector, check_count, check_number
from scratch.numerics.jobs import Progress, silent
from scratch.soil.column import Column
from scratch.soil.grid import build_grid
from scratch.soil.march import Job, March
from scratch.soil.materials import Laws
from scratch.soil.meshing import cells_needed
from scratch.soil.results import ColumnFailure, Run
from scratch.soil.schedules import with_breakpoints

TIMES, MOST_DEFAULT_TIMES = 121, 5001
# A varying load forces at least 200 steps, and a stop at each breakpoint, so it needs less control.
STEADY_TOLERANCE, VARYING_TOLERANCE = 5e-6, 1e-4
MOST_CELLS, MOST_TIMES, MOST_FIELD_VALUES = 20_000, 100_000, 50_000_000
BATCH_CELLS = 6400  # marched at once: enough to hide Python's overhead, few enough for the cache


def simulate(
    column: Column,
    duration: float,
    *,
    times: int | ArrayLike | None = None,
    cells: int | None = None,
    tolerance: float | None = None,
    fixed_steps: int | None = None,
    progress: Progress = silent,
) -> Run:
    """Simulate one column for `duration` seconds, or raise `ColumnFailure` with the cause.

    times: how many evenly spaced output times, or the times themselves (s, rising). Time 0 and
        `duration` are added if they are missing. By default 121, and each time a load turns.
    cells: by default 200, 400 or 800, as many as the column's frozen fringe needs.
    tolerance: the error aimed at in each step, as a share of the heat and water moved so far.
        By default 5e-6, or 1e-4 if a load varies with time.
    fixed_steps: take this many steps, equal in √time, with no error control (to measure order).
    progress: is called with (stage, per cent done, 100).
    """
    (run,) = simulate_many(
        [column],
        duration,
        times=times,
        cells=cells,
        tolerance=tolerance,
        fixed_steps=fixed_steps,
        progress=progress,
    )
    if isinstance(run, ColumnFailure):
        raise run
    return run


def simulate_many(
    columns: Iterable[Column],
    duration: float | Sequence[float],
    *,
    times: int | ArrayLike | None = None,
    cells: int | None = None,
    tolerance: float | None = None,
    fixed_steps: int | None = None,
    progress: Progress = silent,
) -> list[Run | ColumnFailure]:
    """Simulate columns side by side, each just as `simulate` would, but several times faster.

    `duration` is one for all, or one a column. A column that the model cannot follow to the end
    gives its `ColumnFailure` in place of a run, and the others carry on.
    """
    if not isinstance(columns, Iterable):
        raise InputError("columns must be a list of Columns. For one column, call simulate.")
    columns = list(columns)
    if tolerance is not None:
        check_number("tolerance", tolerance, at_least=1e-10, at_most=1e-2)
    if fixed_steps is not None:
        check_count("fixed_steps", fixed_steps, at_most=MOST_TIMES)
    durations = np.full(len(columns), duration) if np.ndim(duration) == 0 else np.array(duration)
    if len(durations) != len(columns):
        raise InputError(f"duration has {len(durations)} values for {len(columns)} columns.")
    jobs = [_job(*task, times, cells) for task in zip(columns, durations.tolist(), strict=True)]

    waiting, shown = len(jobs), -1

    def report(running: float) -> None:
        nonlocal shown
        done = int(100 * (1 - (waiting + running) / len(jobs)))
        if done > shown:
            progress("Simulating", shown := done, 100)

    keep_freed_memory(2_000_000)
    for batch in _batches(jobs):
        waiting -= len(batch)
        default = [VARYING_TOLERANCE if job.varies else STEADY_TOLERANCE for job in batch]
        March(batch, np.array([tolerance or value for value in default]), fixed_steps).run(report)
    return [job.result() for job in jobs]


def default_times(column: Column, duration: float, evenly: int = TIMES) -> Array:
    """Return even output times, and those at which a load turns, so that a short frost shows."""
    turns = with_breakpoints(np.array([0, duration]), column.schedules)
    even = np.linspace(0, duration, evenly)
    gaps = np.diff(turns)[turns.searchsorted(even[1:-1]) - 1]
    # A record whose rows are closer than the even times needs none of them.
    times = with_breakpoints(np.r_[0, even[1:-1][gaps > even[1] / 2], duration], column.schedules)
    return np.asarray(times[evenly_spaced(len(times), MOST_DEFAULT_TIMES)])


def _job(column: Column, duration: float, times: ArrayLike | None, cells: int | None) -> Job:
    if not isinstance(column, Column):
        raise InputError(f"column must be a Column, not {type(column).__name__}.")
    duration = check_number("duration (s)", duration, at_least=1e-3, at_most=1e12)
    column.check_until(duration)
    cells = cells_needed(column, duration) if cells is None else cells
    check_count("cells", cells, at_least=max(2, len(column.layers)), at_most=MOST_CELLS)
    outputs = default_times(column, duration) if times is None else _output_times(times, duration)
    if len(outputs) > (most := min(MOST_TIMES, MOST_FIELD_VALUES // cells)):
        raise InputError(f"{len(outputs)} times pass the {most} for {cells} cells. Ask for fewer.")
    return Job(column, build_grid(column, duration, cells), outputs)


def _output_times(times: ArrayLike, duration: float) -> Array:
    if np.isscalar(times):
        return np.linspace(0, duration, check_count("times", times, at_least=2, at_most=MOST_TIMES))
    given = as_vector("times", times)
    if given[0] < 0 or given[-1] > duration * (1 + 1e-12) or (np.diff(given) <= 0).any():
        raise InputError(f"times must rise, and lie between 0 and the duration, {duration:g} s.")
    return np.hstack([0, given[(given > 0) & (given < duration * (1 - 1e-12))], duration])


def _batches(jobs: list[Job]) -> Iterator[list[Job]]:
    """Group jobs that can share arrays, in batches of nearly equal size."""
    groups: defaultdict[tuple[Laws, object], list[Job]] = defaultdict(list)
    for job in jobs:
        groups[job.column.laws, job.grid.layout()].append(job)
    for group in groups.values():
        cells = len(group[0].grid.solids)
        count = min(len(group), -(-len(group) * cells // BATCH_CELLS))
        yield from (group[first::count] for first in range(count))
