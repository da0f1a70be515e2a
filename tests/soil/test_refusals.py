"""Bad input, and states that the model cannot represent."""

import math

import numpy as np
import pytest

from scratch.numerics.checks import InputError
from scratch.soil import (
    Air,
    ColumnFailure,
    Head,
    HeatFlux,
    Inert,
    Laws,
    Layer,
    Table,
    WaterFlux,
    march,
    simulate,
    simulate_many,
    simulation,
)
from scratch.soil.exact import Lunardini, NeumannThaw
from tests.soil.columns import DAY, HOUR, QUICK, SILT, column, silt
from tests.soil.real_ground import FOAM, soft_clay

ICY = silt(excess_ice=0.2)
BAD_INPUT = {
    "hydraulic_conductivity": lambda: silt(hydraulic_conductivity=0),
    "solid_conductivity": lambda: silt(solid_conductivity=math.nan),
    "void_ratio": lambda: silt(void_ratio=-0.6),
    "alpha": lambda: silt(alpha=5),
    r"freezing_scale \(K\)": lambda: silt(freezing_scale=0),
    "beta": lambda: silt(beta=20),
    r"modulus \(Pa\)": lambda: silt(modulus=1.2),
    "either beta, or both segregation_potential and": lambda: silt(segregation_potential=1e-9),
    "either modulus, or both compression_index and": lambda: silt(modulus=None),
    "preconsolidation needs": lambda: silt(preconsolidation=1e5),
    "swelling_index must be below": lambda: soft_clay(swelling_index=0.5),
    "thawed_capacity": lambda: Inert(1, 1, 2.0, 2.0),
    "already count the snow": lambda: Air(-5, n_freezing=1, n_thawing=1, snow_depth=0.1),
    "n_thawing": lambda: Air(-5, n_freezing=0.8),
    "snow_depth": lambda: column(top_temperature=Air(-5, snow_depth=35)),
    "water_table_depth": lambda: column(water_table_depth=-1),
    "Layer 1 has excess_ice, but starts above 0": lambda: simulate(column(soil=ICY), DAY),
    "Allow lenses": lambda: simulate(column(soil=ICY, initial_temperature=-1, lenses=False), DAY),
    "Layer 2 would float": lambda: simulate(
        column(soil=[Layer(FOAM, 0.05), Layer(SILT, 0.05)], surcharge=0, water_table_depth=0), DAY
    ),
    "ice_density": lambda: Laws(ice_density=0),
    "thickness": lambda: Layer(SILT, 0),
    "height": lambda: column(height="0.1"),
    "soil must be": lambda: column(soil=[SILT]),
    "add up to 0.05": lambda: column(soil=[Layer(SILT, 0.05)]),
    r"top_temperature \(°C\)": lambda: column(top_temperature=268.15),
    "bottom_temperature": lambda: column(bottom_temperature=[5, 4]),
    "HeatFlux of top": lambda: column(top_temperature=HeatFlux(math.inf)),
    "initial_temperature": lambda: column(initial_temperature=Table([0, 0.05], [5, 5])),
    "surcharge": lambda: column(surcharge=-1),
    "water_supply": lambda: column(water_supply="yes"),
    "lenses": lambda: column(lenses="no"),
    "laws": lambda: column(laws=None),
    "must rise": lambda: Table([0, 2, 1], [0, 0, 0]),
    "2 values for 3": lambda: Table([0, 1, 2], [0, 0]),
    "needed from 0 to 86400": lambda: simulate(column(surcharge=Table([0, 1], [0, 1])), DAY),
    "not nan": lambda: simulate(column(surcharge=lambda t: 0 if t < HOUR else math.nan), DAY),
    "not None": lambda: column(top_temperature=lambda t: None),
    "duration": lambda: simulate(column(), 0),
    "1 values for 2 columns": lambda: simulate_many([column(), column()], [DAY]),
    "must be a Column": lambda: simulate(SILT, DAY),
    "call simulate": lambda: simulate_many(column(), DAY),
    "surface": lambda: NeumannThaw(surface=-5),
    "solidus": lambda: Lunardini(solidus=-7),
    "Widen the mushy zone": lambda: Lunardini(solidus=-1e-4).temperature(0.1, DAY),
    "cells": lambda: simulate(column(), DAY, cells=10**9),
    "tolerance": lambda: simulate(column(), DAY, tolerance=0),
    "fixed_steps": lambda: simulate(column(), DAY, fixed_steps=0),
    "times must rise": lambda: simulate(column(), DAY, times=[HOUR, 2 * DAY]),
    "Ask for fewer": lambda: simulate(column(), DAY, times=10_000, cells=10_000),
}


@pytest.mark.parametrize("message", BAD_INPUT)
def test_bad_input_is_named(message):
    with pytest.raises(InputError, match=message):
        BAD_INPUT[message]()


def briefly(value, otherwise):
    """A spell too short for the check before the run to see, around the output at 2 h."""
    return lambda time: value if abs(time - 2 * HOUR) < 0.1 else otherwise


@pytest.mark.parametrize(
    ("cause", "changes"),
    [
        ("void ratio fell to zero", {"soil": silt(beta=-3), "water_supply": False}),
        ("void ratio fell to zero", {"soil": FOAM, "water_supply": WaterFlux(-1e-8)}),
        ("Make the layer inert", {"soil": silt(hydraulic_conductivity=2e-6)}),
        ("temperature left the range", {"top_temperature": HeatFlux(5000)}),
        ("lifted soil", {"top_temperature": 5, "surcharge": 0, "water_supply": Head(5)}),
        ("lifted soil", {"surcharge": 0, "water_supply": Head(1)}),
        ("gave NaN", {"top_temperature": briefly(math.nan, otherwise=5)}),
        ("negative surcharge", {"surcharge": briefly(-1, otherwise=0)}),
    ],
)
def test_what_the_model_cannot_represent_is_refused_with_its_cause(cause, changes):
    with pytest.raises(ColumnFailure, match=cause):
        simulate(column(**changes), DAY, **QUICK)


def test_a_boundary_that_no_step_can_follow_does_not_hang(monkeypatch):
    monkeypatch.setattr(march, "MOST_ITERATIONS", 2e4)
    with pytest.raises(ColumnFailure, match="too short to finish"):
        simulate(column(top_temperature=lambda t: 50 * math.sin(t)), 100 * DAY, cells=50)


def test_no_columns_give_no_runs():
    assert simulate_many([], DAY) == []


def test_a_run_whose_steps_keep_failing_is_stopped_but_a_long_one_is_not():
    jobs = [simulation._job(column(), HOUR, 2, 400) for _ in range(3)]
    marching = march.March(jobs, np.full(3, 1e-4), None)
    marching.history.tau[0] = marching.trial.end / 2
    marching.trial.steps[:] = 100_000, 1_000, 12_000
    marching.trial.iterations[:] = 400_000, 12_000, 120_000
    assert marching.is_stuck().tolist() == [False, False, True]
