"""Adaptive time stepping: predict a step, solve it, control its error, record it.

The plain version is `march` in `scratch/plain/coupled.py` (chapter 17), which takes a set number of
equal steps for one column. This file adds (appendix B):

- error control: each step's local truncation error accepts or rejects it, and sizes the next;
- a predictor, which starts Newton's method (`newton.py`) from the last step's trend;
- batches: the last axis of each array runs over columns, and each column has its own time. One
  whose step is over starts its next while the others iterate on, so none waits for another.

To follow one column, ignore that last axis, and read each `np.where` as an "if".
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from scratch.numerics.arrays import Array, Indices, Mask
from scratch.soil.balance import ABOVE, BASE, BELOW, TOP, held_and_conductivity
from scratch.soil.batch import Batch
from scratch.soil.column import Column, Loads
from scratch.soil.grid import Grid
from scratch.soil.limits import TOO_SHORT, broken_limits, lost_meltwater
from scratch.soil.newton import damped_update, newton_update, scaled_norm
from scratch.soil.results import ColumnFailure, Run
from scratch.soil.schedules import with_breakpoints
from scratch.soil.stepping import History, balance_scale

MOST_STEP_ITERATIONS = 12  # of Newton's method in one step, before it is retried, shorter
MOST_ITERATIONS = 2e6  # in a whole run; a column on course to need more is stopped early
BALANCE = 3e-7  # the share of what was exchanged that an output may leave unaccounted for


@dataclass(eq=False)
class Trial(Batch):
    """The step that each column is trying. Times and step sizes are in τ = √t."""

    tolerance: Array
    step_size: Array  # the size that error control asks for
    longest_step: Array
    stop: Array  # the next time on which a step must end: an output, or a load's breakpoint
    end: Array  # of the run
    tau: Array  # where this step ends
    state: Array  # Newton's latest iterate there
    loads: Loads  # the boundary conditions there
    source: Array  # the heat and water that sources add each second, summed above each face
    is_over: Mask  # whether Newton's method has converged or given up
    step_iterations: Indices  # its iterations in this step
    iterations: Indices  # and in the whole run
    steps: Indices  # accepted so far
    has_frozen: Mask  # whether the column has held ice at any time
    held_at_first: Array  # the heat and water in each cell at time 0


class March:
    """Steps a batch of columns from `history`, which is accepted, to `trial`, which is not yet."""

    def __init__(self, jobs: list["Job"], tolerance: Array, fixed_steps: int | None) -> None:
        self.jobs, self.fixed_steps = jobs, fixed_steps
        self.grid = Grid.join([job.grid for job in jobs])
        state = self.grid.initial
        self.history = History.at_rest(state)
        stop, end = np.sqrt([job.stops[[1, -1]] for job in jobs]).T
        # Steps that grew freely in a quiet spell could jump over what a boundary does next.
        longest = end / [fixed_steps or (200 if job.varies else 1) for job in jobs]
        self.trial = Trial(
            tolerance=tolerance,
            # The first two steps have no history to estimate their error, so they must be short.
            step_size=longest if fixed_steps else np.minimum(end / 1000, stop / 100),
            longest_step=longest,
            stop=stop,
            end=end,
            tau=np.zeros(len(jobs)),
            state=state,
            loads=Loads.join([job.column.loads_at(0.0) for job in jobs]),
            source=np.zeros_like(self.history.flow),
            is_over=np.ones(len(jobs), bool),
            step_iterations=np.zeros(len(jobs), int),
            iterations=np.zeros(len(jobs), int),
            steps=np.zeros(len(jobs), int),
            has_frozen=((state[0] < 0) | (state[1] > self.grid.skeleton.opening)).any(axis=0),
            held_at_first=held_and_conductivity(state, self.grid)[0],
        )

    def run(self, report: Callable[[float], None]) -> None:
        """Run every job to its end. Each pass calls `report` with the work left, in columns."""
        while self.jobs:
            self.predict()
            with np.errstate(all="ignore"):  # a diverging Newton iterate only fails its own step
                flow, converged = self.solve()
                accepted = self.control_error(flow, converged)
                self.record(accepted)
            report(float((1 - self.history.tau[0] / self.trial.end).sum()))

    def predict(self) -> None:
        """Split the way to the next stop into equal steps, and extrapolate the state over one."""
        history, trial = self.history, self.trial
        start = history.tau[0]  # where the last accepted step ended
        left = trial.stop - start
        parts = np.ceil(left / np.minimum(trial.step_size, trial.longest_step) * (1 - 1e-9))
        trial.tau = np.where(parts > 1, start + left / parts, trial.stop)
        predicted = damped_update(history.state, (trial.tau - start) * history.trend, self.grid)
        # Only a column whose last step is over begins anew. The others keep their iterate.
        trial.state = np.where(trial.is_over, predicted, trial.state)
        trial.step_iterations[trial.is_over] = 0
        for i in trial.is_over.nonzero()[0].tolist():
            if (job := self.jobs[i]).varies:
                time = min(float(trial.tau[i]) ** 2, float(job.times[-1]))
                trial.loads.put(i, job.column.loads_at(time))
                trial.source[..., i] = job.source_above(time)

    def solve(self) -> tuple[Array, Mask]:
        """Iterate until some column's step is over. Return the flow, and which steps converged.

        The flow is all the heat and water that has passed each face since time 0.
        """
        trial = self.trial
        known, weight = self.history.bdf2_to(trial.tau)  # flow = known + weight × flux
        # Treat sources as an upward flux at each face, equal to all that they add above it.
        known -= weight * trial.source
        target = trial.held_at_first + known[ABOVE] - known[BELOW]
        while True:
            change, flux = newton_update(trial.state, target, weight, self.grid, trial.loads)
            size = scaled_norm(change, trial.state, self.grid)
            trial.state = damped_update(trial.state, change, self.grid)
            trial.step_iterations += 1
            trial.iterations += 1
            converged = size < np.sqrt(trial.tolerance)  # Newton's error is then about size²
            # The next step corrects any residual that is left, but a state at a stop must balance.
            if (at_stop := converged & (trial.tau == trial.stop)).any():
                converged &= ~at_stop | self.is_balanced(known + weight * flux)
            gave_up = (trial.step_iterations == MOST_STEP_ITERATIONS) | ~np.isfinite(size)
            trial.is_over = converged | gave_up
            if trial.is_over.any():
                # The equations also have spurious roots, with negative void ratios.
                is_physical = ((trial.state[1] > 0) | ~self.grid.is_soil).all(axis=0)
                return known + weight * flux, converged & is_physical

    def is_balanced(self, flow: Array) -> Mask:
        """Return whether each column, at Newton's latest state, has gained what flowed into it."""
        held = held_and_conductivity(self.trial.state, self.grid)[0].sum(axis=1)
        lost = np.abs(self.trial.held_at_first.sum(axis=1) + flow[TOP] - flow[BASE] - held)
        scale = balance_scale(np.abs(flow[TOP]) + np.abs(flow[BASE]), self.grid.face_depth[-1])
        return np.asarray((lost < BALANCE * scale).all(axis=0))

    def control_error(self, flow: Array, converged: Mask) -> Mask:
        """Accept the steps whose local error is small enough, and choose the size of the next."""
        history, trial = self.history, self.trial
        step, extended = trial.tau - history.tau[0], history.after(trial.tau, flow, trial.state)
        if self.fixed_steps:
            accepted, next_step = converged, trial.longest_step
        else:
            error = history.local_error(extended, self.grid.face_depth[-1]) / trial.tolerance
            accepted = converged & (error < 8)  # error ∝ step³, so at 8 it was twice too long
            # The textbook exponent is −1/3. But the estimate jumps as the front crosses cells,
            # and steps that followed it closely would bias heave. So accepted steps respond gently.
            next_step = step * (error ** np.where(accepted, -0.1, -1 / 3)).clip(0.1, 2)
        unconverged = np.where(trial.is_over, step / 3, trial.step_size)  # retry, or iterate on
        trial.step_size = np.where(converged, next_step, unconverged)
        self.history = history.where(accepted, extended)
        return accepted

    def record(self, accepted: Mask) -> None:
        """Hand each job its outputs, or its failure, and drop the jobs that are over."""
        history, trial = self.history, self.trial
        trial.steps += accepted
        self.grid.skeleton = self.grid.skeleton.after(history.state[1])
        trial.has_frozen |= history.state[0].min(axis=0) < 0
        causes = broken_limits(history.state, self.grid, trial.loads, trial.has_frozen)
        for cause, cells in (causes | {TOO_SHORT: self.is_stuck()[None]}).items():
            if cells.any():
                for i in np.flatnonzero(cells.any(axis=0)).tolist():
                    self.jobs[i].fail(cause, int(cells[:, i].argmax()), history.tau[0, i] ** 2)
        for i in (accepted & (trial.tau == trial.stop)).nonzero()[0].tolist():
            opening = self.grid.skeleton.opening[:, i]  # records the soil's greatest past stress
            self.jobs[i].record(history.state[..., i], opening, history.flow[:, [0, -1], i])
            trial.stop[i] = np.sqrt(self.jobs[i].next_stop)
        if any(job.is_over for job in self.jobs):
            self.drop_finished_jobs()

    def is_stuck(self) -> Mask:
        """Return whether each column is too slow, fails most steps, or has a vanishing step."""
        trial, share_done = self.trial, self.history.tau[0] / self.trial.end
        too_slow = trial.iterations > MOST_ITERATIONS * (0.01 + share_done)
        # A step takes two to four iterations. Over six, for long, means that most steps fail.
        mostly_failing = trial.iterations > 6 * trial.steps + 100 * max(len(self.grid.solids), 200)
        return np.asarray(too_slow | mostly_failing | ~(trial.step_size > 1e-13 * trial.stop))

    def drop_finished_jobs(self) -> None:
        for i, job in enumerate(self.jobs):
            job.steps, job.iterations = int(self.trial.steps[i]), int(self.trial.iterations[i])
        running = np.array([not job.is_over for job in self.jobs])
        self.jobs = [job for job in self.jobs if not job.is_over]
        self.grid, self.history = self.grid.only(running), self.history.only(running)
        self.trial = self.trial.only(running)


class Job:
    """One column's own part in a march: the times that it must land on, and its outputs."""

    def __init__(self, column: Column, grid: Grid, times: Array) -> None:
        self.column, self.grid, self.times = column, grid, times
        self.varies = column.source is not None or any(map(callable, column.schedules))
        self.stops, self.stops_reached = with_breakpoints(times, column.schedules), 0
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
