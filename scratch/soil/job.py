"""One column's part in a march: the times that it must land on, and the record of its outputs."""

from dataclasses import replace

import numpy as np

from scratch.numerics.arrays import Array
from scratch.soil.column import Column
from scratch.soil.grid import Grid
from scratch.soil.limits import lost_meltwater
from scratch.soil.results import ColumnFailure, Run
from scratch.soil.schedules import breakpoints


def merged(*times: Array) -> Array:
    """Return all the times, in order. Times that differ by rounding are one."""
    every = np.unique(np.concatenate(times))
    return np.asarray(every[np.append(np.diff(every) > 1e-10 * every[1:], True)])


def with_breakpoints(times: Array, column: Column) -> Array:
    """Add to `times` those at which a load turns."""
    return merged(times, *(breakpoints(schedule, times[-1]) for schedule in column.schedules))


class Job:
    """Serves the time stepper, which deals in arrays alone, with what is special to one column."""

    def __init__(self, column: Column, grid: Grid, times: Array) -> None:
        self.column, self.grid, self.times = column, grid, times
        self.varies = column.source is not None or any(map(callable, column.schedules))
        self.stops, self.stops_reached = with_breakpoints(times, column), 0
        self.failure: str | None = None
        self.is_over = False
        self.steps = self.iterations = 0
        self.records: list[tuple[Array, Array, Array]] = []
        self.record(grid.initial[..., 0], grid.skeleton.opening[:, 0], np.zeros((2, 2)))

    @property
    def next_stop(self) -> float:
        return float(self.stops[min(self.stops_reached, len(self.stops) - 1)])

    def source_above(self, time: float) -> Array | float:
        """Return the heat and water that sources add each second above each face, (2, n_faces)."""
        if self.column.source is None:
            return 0.0
        faces = self.grid.face_depth[:, 0]
        added = self.column.source((faces[:-1] + faces[1:]) / 2, time) * np.diff(faces)
        return np.cumsum(np.insert(added, 0, 0.0, axis=1), axis=1)

    def record(self, state: Array, opening: Array, end_flow: Array) -> None:
        """Note that the next stop is reached, and keep the state for each output that is due."""
        if self.is_over:
            return
        due = self.times.searchsorted(self.stops[self.stops_reached], side="right")
        self.records += [(state.copy(), opening.copy(), end_flow)] * (due - len(self.records))
        self.stops_reached += 1
        self.is_over = self.stops_reached == len(self.stops)

    def fail(self, cause: str, cell: int, time: float) -> None:
        """End the job. Of several causes, the first stands."""
        cause = cause.format(depth=self.grid.face_depth[cell, 0])
        self.failure = self.failure or f"After {time / 3600:.4g} h {cause}."
        self.is_over = True

    def result(self) -> Run | ColumnFailure:
        """Return the run, or the failure with the run so far."""
        states, opening, end_flows = (np.stack(a, -1) for a in zip(*self.records, strict=True))
        grid = replace(self.grid, skeleton=replace(self.grid.skeleton, opening=opening))
        time = self.times[: len(self.records)]
        run = Run(self.column, time, self.steps, self.iterations, grid, states, end_flows)
        if cause := lost_meltwater(run, self.grid):
            self.fail(cause, 0, time[-1])
        if self.failure is None:
            return run
        failure = ColumnFailure(self.failure)
        failure.partial = run
        return failure
