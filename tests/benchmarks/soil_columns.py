"""Check the frost-heave solver on seeded random columns.

python -m tests.benchmarks.soil_columns robustness [--count 1000] [--first 2000]
python -m tests.benchmarks.soil_columns doubling [--count 100] [--first 2000]
"""

import argparse
import math
from collections import Counter
from dataclasses import replace

import numpy as np

from scratch.soil import (
    Air,
    Column,
    ColumnFailure,
    Drain,
    HeatFlux,
    Inert,
    Layer,
    Soil,
    Table,
    WaterFlux,
    simulate_many,
)
from scratch.soil.meshing import cells_needed

HOUR, DAY = 3600, 86400
SERIES = ["heave", "heave_rate", "front_depth", "pore_pressure", "segregation_potential"]


def random_soil(generator, has_excess_ice):
    uniform, chance = generator.uniform, generator.random
    void_ratio = uniform(0.4, 1.2)
    if chance() < 0.5:
        values = {"hydraulic_conductivity": 10 ** uniform(-12, -8), "beta": uniform(-40, -8)}
    else:
        values = {
            "hydraulic_conductivity": 10 ** uniform(-10, -6),
            "segregation_potential": 10 ** uniform(-9.7, -8.4),
            "pressure_sensitivity": uniform(3e-6, 25e-6),
        }
    if chance() < 0.5:
        values["modulus"] = 10 ** uniform(6.3, 7.7)
    else:
        compression = uniform(0.05, 0.25) * void_ratio
        values |= {"compression_index": compression, "swelling_index": compression / uniform(4, 10)}
        values["preconsolidation"] = uniform(0, 400e3) if chance() < 0.5 else None
    return Soil(
        solid_conductivity=uniform(1, 5),
        void_ratio=void_ratio,
        alpha=uniform(-10, -1),
        permeability_index=uniform(0.3, 0.6) * void_ratio if chance() < 0.3 else None,
        excess_ice=uniform(0, 0.5) * has_excess_ice,
        specific_gravity=uniform(2.5, 2.8),
        **values,
    )


def random_inert(generator):
    uniform = generator.uniform
    if generator.random() < 0.3:
        return Inert(1.2, 1.2, 2e6, 2e6, density=2300, hydraulic_conductivity=0)  # asphalt
    return Inert(uniform(1, 2), uniform(1.5, 3), 2e6, 1.7e6, water_content=uniform(0, 0.15))


def with_a_long_tail(material, generator):
    """Give half of the layers a power-law freezing curve, as laboratories report them."""
    curve = {"alpha": generator.uniform(-1, -0.1), "freezing_scale": 10 ** generator.uniform(-8, 0)}
    return replace(material, **curve) if generator.random() < 0.5 else material


def random_column(seed):
    """Return a column and its duration. The frost-heave model's page describes the mixture."""
    generator = np.random.default_rng(seed)
    uniform = generator.uniform

    def one_of(*options):
        return options[generator.integers(len(options))]

    height = 0.05 * 60 ** uniform()
    duration = min(60 * HOUR * (height / 0.1) ** 2, 180 * DAY)
    warm, cold = uniform(1, 5), uniform(-20, -1)
    times = np.linspace(0, duration, 13)

    def two_and_a_half_cycles(time):
        return warm + (cold - warm) * math.sin(2.5 * math.pi * time / duration) ** 2

    hovering = Table(times, generator.normal(0, 0.2, len(times)))
    start, top, base = one_of(
        *3 * [(warm, cold, warm)],
        (warm, cold, HeatFlux(0.06)),
        (warm, two_and_a_half_cycles, warm),
        (warm, hovering, warm),
        (warm, cold, hovering),
        (-warm, -cold, -warm),  # a frozen start that thaws
        (-warm, -cold, HeatFlux(0)),
        (-warm / 10, cold, -warm / 10),  # warm permafrost that cools
    )
    top = one_of(
        *3 * [top],
        Air(top, heat_transfer=uniform(5, 30)),
        Air(top, n_freezing=uniform(0.5, 1), n_thawing=uniform(1, 2)),
        Air(top, snow_depth=Table([0, duration], [0, uniform(0, 0.2) * height])),
    )

    lenses = bool(uniform() < 0.75)
    shares = generator.dirichlet([3] * one_of(1, 1, 2, 3))
    soils = [random_soil(generator, lenses and start < 0 and uniform() < 0.5) for _ in shares]
    if len(soils) > 1 and uniform() < 0.5:
        soils[generator.integers(len(soils))] = random_inert(generator)
    soils = list(map(with_a_long_tail, soils, generator.spawn(len(soils))))
    load = one_of(0, uniform(0, 30e3), uniform(0, 300e3), uniform(0, 300e3))
    column = Column(
        [Layer(soil, share * height) for soil, share in zip(soils, shares, strict=True)],
        height,
        start,
        top,
        base,
        surcharge=one_of(*4 * [load], Table([0, duration], [load, load + uniform(0, 50e3)])),
        water_supply=one_of(*6 * [True], False, False, Drain(), WaterFlux(-1e-4 / duration)),
        top_water_supply=one_of(False, False, Drain(), True),
        lenses=lenses,
        water_table_depth=one_of(None, 0, uniform(0, 1.5) * height),
    )
    return column, duration


def outcome(run):
    """Return "sound", the cause of a failure, or what is wrong."""
    if isinstance(run, ColumnFailure) and "meltwater" in str(run):  # but it ran to its end
        return f"{outcome(run.partial)}, but refused for beta"
    if isinstance(run, ColumnFailure):
        return str(run).split(" h ", 1)[1].split(",")[0]
    if not all(np.isfinite(getattr(run, name)).all() for name in SERIES):
        return "not finite"
    if run.void_ratio.min() < -1e-3 or run.ice_saturation.min() < 0 or run.ice_saturation.max() > 1:
        return "out of range"
    return "sound" if max(run.water_balance, run.energy_balance) < 1e-6 else "not conserved"


def moves_on_doubling(seeds):
    """Return how far doubling the cells moves heave, over what is allowed: 3 %, or 0.2 mm.

    The move is the largest at any output time, and the 3 % is of the greatest heave or settlement.
    """
    moves = {}
    for seed in seeds:
        column, duration = random_column(seed)
        cells = cells_needed(column, duration)
        runs = [simulate_many([column], duration, cells=n)[0] for n in (cells, 2 * cells)]
        default, finer = (getattr(run, "partial", run).heave for run in runs)
        moved = np.abs(default[: len(finer)] - finer[: len(default)]).max()
        moves[seed] = moved / max(0.03 * np.abs(finer).max(), 2e-4)
    return moves


def doubling(seeds):
    for seed in seeds:
        print(f"{seed}: {moves_on_doubling([seed])[seed]:.2f} of what is allowed", flush=True)


def robustness(seeds, **settings):
    outcomes, worst_balance = Counter(), 0.0
    for start in range(0, len(seeds), 100):
        chunk = seeds[start : start + 100]
        columns, durations = zip(*map(random_column, chunk), strict=True)
        for seed, run in zip(chunk, simulate_many(columns, durations, **settings), strict=True):
            outcomes[outcome(run)] += 1
            if outcome(run) == "sound":
                worst_balance = max(worst_balance, run.water_balance, run.energy_balance)
            else:
                print(f"{seed}: {outcome(run)}")
        print(f"{dict(outcomes)}; worst balance {worst_balance:.0e}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=["robustness", "doubling"])
    parser.add_argument("--count", type=int, help="columns: 1000 for robustness, 100 for doubling")
    parser.add_argument("--first", type=int, default=2000, help="the first seed")
    given = parser.parse_args()
    check, count = (robustness, 1000) if given.check == "robustness" else (doubling, 100)
    check(range(given.first, given.first + (given.count or count)))
