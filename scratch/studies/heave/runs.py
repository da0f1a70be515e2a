"""The heave paper's simulations: its base case, and the sweep over k0 and λs (its Section 3).

The paper gives the column, the temperatures and the modulus. Its load is atmospheric pressure,
which we read as a surcharge. It does not give k0, λs, e0 or alpha, which we assume, nor beta,
which we calibrate to its heave.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from scratch.numerics.arrays import Array
from scratch.numerics.checks import InputError
from scratch.numerics.jobs import Progress, silent
from scratch.soil import Column, Soil, simulate
from scratch.studies.calibration import calibrate
from scratch.studies.calibration.experiments import Experiment, run_all
from scratch.studies.heave.published import HEAVE_RATIO, N_RUNS
from scratch.studies.sweep import Range, run_sweep

HOUR = 3600.0
DURATION = 60 * HOUR
ASSUMED_K0, ASSUMED_LAMBDA_S = 2.5e-10, 1.2  # m/s, W/m/K
ASSUMED_VOID_RATIO, ASSUMED_ALPHA = 0.6, -5
RANGES = [(1e-10, 5e-10), (1.0, 5.0)]  # of k0 and λs; inferred from Table 3's standard errors
KEYS = ["hydraulic_conductivity_m_per_s", "solid_conductivity_W_per_m_K"]  # as in a case file


@dataclass(frozen=True)
class History:
    """The base case, run for twice the paper's 60 h; and its profiles at 60 h."""

    hours: Array
    heave_ratio: Array  # %
    front_depth: Array  # m
    depth: Array  # m: where each cell was at the start
    temperature: Array  # °C
    pore_pressure: Array  # Pa
    share_in_tension: float  # of the soil


def paper_column(
    beta: float, k0: float = ASSUMED_K0, lambda_s: float = ASSUMED_LAMBDA_S, lenses: bool = False
) -> Column:
    """Return the paper's 100 mm column, cooled from the top and fed with water from the base."""
    return Column(
        Soil(k0, lambda_s, ASSUMED_VOID_RATIO, ASSUMED_ALPHA, beta, modulus=1.2e6),
        height=0.1,
        initial_temperature=5,
        top_temperature=-5,
        bottom_temperature=5,
        surcharge=101.3e3,
        water_supply=True,
        lenses=lenses,
    )


def calibrate_beta() -> float:
    """Return the beta with which the base case heaves by the paper's 8 % at 60 h."""
    column = paper_column(beta=-24)  # the middle of the paper's range, −8 to −40
    heave = HEAVE_RATIO / 100 * column.height
    return calibrate(column, [DURATION], [heave], ["beta"]).values["beta"]


def history(column: Column) -> History:
    """Simulate one column for Figures 4 and 5."""
    run = simulate(column, 2 * DURATION, times=121)
    middle = len(run.time) // 2
    in_tension = run.effective_stress[middle] < 0
    return History(
        hours=run.time / HOUR,
        heave_ratio=run.heave_ratio,
        front_depth=run.front_depth,
        depth=run.depth,
        temperature=run.temperature[middle],
        pore_pressure=run.pore_pressure[middle],
        share_in_tension=float(np.diff(run.face_depth) @ in_tension / column.height),
    )


def final_heave_ratios(columns: Sequence[Column]) -> Array:
    """Return each column's heave ratio (%) at 60 h."""
    runs = run_all([Experiment(column, curves=[], times=[DURATION]) for column in columns])
    return np.array([run.heave_ratio[-1] for run in runs])


def sweep(
    beta: float, n_runs: int = N_RUNS, random_state: int = 0, progress: Progress = silent
) -> tuple[Array, Array]:
    """Return Sobol points of (k0, λs), shape (n_runs, 2), and the heave ratio (%) of each."""

    def build(k0: float, lambda_s: float) -> tuple[Column, float]:
        return paper_column(beta, k0, lambda_s), DURATION

    ranges = [Range(name, *ends) for name, ends in zip(KEYS, RANGES, strict=True)]
    runs = run_sweep(build, ranges, n_runs, times=2, random_state=random_state, progress=progress)
    if runs.failures:
        raise InputError(f"{len(runs.failures)} columns failed. {min(runs.failures.values())}")
    return runs.X, runs.greatest("heave")  # On a column of 100 mm, a millimetre is 1 %.


def readings(beta: float) -> dict[str, float]:
    """Return the heave ratio (%) at 60 h under several readings of the paper's set-up."""
    base = paper_column(beta)
    columns = {
        "base case": base,
        "lenses open": replace(base, lenses=True),
        "water at the cold end": replace(base, top_temperature=5, bottom_temperature=-5),
        "no water": replace(base, water_supply=False),
        "no surcharge": replace(base, surcharge=0),
        "lenses open, no surcharge": replace(base, lenses=True, surcharge=0),
    }
    return dict(zip(columns, final_heave_ratios(list(columns.values())).tolist(), strict=True))
