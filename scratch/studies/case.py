"""Do all that a case file asks: calibrate to its measurements, run its columns, and sweep."""

from dataclasses import dataclass
from functools import partial

from scratch.data.cases import Case, Setup
from scratch.data.cases.plans import FEWEST_RUNS, SweepPlan, is_logarithmic
from scratch.numerics import jobs
from scratch.numerics.checks import InputError
from scratch.numerics.jobs import Progress, silent
from scratch.soil import Column, Run
from scratch.studies.calibration.experiments import Calibration, Experiment, run_all
from scratch.studies.calibration.fitting import fit_values
from scratch.studies.fronts import starts_frozen
from scratch.studies.surrogate import Surrogate, fit_surrogate
from scratch.studies.sweep import Range, Sweep, run_sweep

SWEEP_TIMES = 61
# With lenses, longer steps move heave by under 0.3 %, which is less than the surrogate's own error.
SWEEP_TOLERANCE = 1e-4


@dataclass(frozen=True, eq=False)
class Outcome:
    """The run of one of a case's columns, with any calibrated values in it."""

    setup: Setup  # as the file gives it
    run: Run
    fit: Calibration | None  # shared by the variants that have the same lens model


@dataclass(frozen=True, eq=False)
class CaseResults:
    """A case and what came of it. A sweep is of the first column."""

    case: Case
    outcomes: list[Outcome]
    sweep: Sweep | None
    surrogates: dict[str, Surrogate]  # of the sweep's greatest heave, and of other results

    @property
    def runs(self) -> dict[str, Run]:
        return {outcome.setup.name: outcome.run for outcome in self.outcomes}


def run_case(case: Case, progress: Progress = silent) -> CaseResults:
    """Run a case, as `scratch heave` does."""
    groups = [[setup] for setup in case.setups]
    if any(setup.curves for setup in case.setups):  # Then each lens model has one fit for all.
        groups = [[s for s in case.setups if s.column.lenses == model] for model in (True, False)]
    first, *others = filter(None, groups)  # The first runs here, where it can show its progress.
    started = [jobs.start(run_together, case, setups) for setups in others]
    found = [run_together(case, first, progress), *jobs.finish(started, "Finishing", progress)]
    by_name = {outcome.setup.name: outcome for group in found for outcome in group}
    outcomes = [by_name[setup.name] for setup in case.setups]
    if not case.sweep:
        return CaseResults(case, outcomes, None, {})
    sweep = sweep_column(case, case.sweep, outcomes[0], progress)
    results = ["heave", "thaw_depth" if starts_frozen(outcomes[0].run) else "frost_depth"]
    if sweep.greatest("settlement").max() > 0.01 * sweep.greatest("heave").max():
        results.append("settlement")
    fits = [jobs.start(fit_surrogate, sweep, result) for result in results]
    surrogates = jobs.finish(fits, "Learning from the runs", progress)
    return CaseResults(case, outcomes, sweep, dict(zip(results, surrogates, strict=True)))


def run_together(case: Case, setups: list[Setup], progress: Progress = silent) -> list[Outcome]:
    """Fit one set of values to the setups that were measured, and run them all with it."""
    measured = [setup for setup in setups if setup.curves]
    others = [setup for setup in setups if not setup.curves]
    start = {key: parameter.start for key, parameter in case.parameters.items()}
    kinds = [parameter.name for parameter in case.parameters.values()]
    times = {setup.name: setup.output_times() for setup in setups}

    def experiments(chosen: list[Setup], values: dict[str, float]) -> list[Experiment]:
        columns = [with_fitted(case, setup, values).column for setup in chosen]
        return [
            Experiment(c, s.curves, times[s.name]) for c, s in zip(columns, chosen, strict=True)
        ]

    fit, runs = None, []
    try:
        if measured:
            build = partial(experiments, measured)
            fit = fit_values(build, start, kinds, case.fit_until, progress, case.solver)
            runs += fit.runs
        values = fit.values if fit else {}
        runs += run_all(experiments(others, values), **case.solver, progress=progress)
    except InputError as error:
        failed = getattr(error, "partial", None)
        raise InputError(f"{case.files[0]}, {whose(failed, setups).lower()}: {error}") from None
    return [Outcome(setup, run, fit) for setup, run in zip(measured + others, runs, strict=True)]


def whose(failed: Run | None, setups: list[Setup]) -> str:
    """Name the setup whose run failed or, while values are being fitted, all that it may be."""
    named = [setup.name for setup in setups if failed and setup.column is failed.column]
    return " or ".join(named or [setup.name for setup in setups])


def with_fitted(case: Case, setup: Setup, values: dict[str, float]) -> Setup:
    by_address = {case.parameters[key].address: value for key, value in values.items()}
    return setup.with_values(by_address) if values else setup


def sweep_column(case: Case, plan: SweepPlan, outcome: Outcome, progress: Progress) -> Sweep:
    """Vary one column, which keeps the calibrated values that do not vary."""
    setup = with_fitted(case, outcome.setup, outcome.fit.values if outcome.fit else {})
    ranges = [Range(key, *ends, is_logarithmic(key)) for key, ends in plan.ranges.items()]

    def build(*values: float) -> tuple[Column, float]:
        varied = setup.with_values(dict(zip(plan.ranges, values, strict=True)))
        return varied.column, varied.duration

    longest = {key: high for key, (_, high) in plan.ranges.items() if key.startswith("duration")}
    times = setup.with_values(longest).output_times(SWEEP_TIMES)
    # Columns that last for different times can share only the number of their outputs.
    shared = len(times) if longest else times
    solver = dict(case.solver)
    solver.setdefault("tolerance", SWEEP_TOLERANCE if setup.column.lenses else None)
    sweep = run_sweep(build, ranges, plan.runs, times=shared, progress=progress, **solver)
    if len(sweep.courses) < FEWEST_RUNS:
        row, cause = next(iter(sweep.failures.items()))
        raise InputError(
            f"{case.files[0]}, sweep: {len(sweep.failures)} of {plan.runs} columns failed, which "
            f"leaves too few to learn from. Narrow the ranges. "
            f"With {sweep.describe(row)}: {cause}"
        )
    return sweep
