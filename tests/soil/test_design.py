"""Konrad's design method, and why the solver gives less while a front advances."""

from dataclasses import replace

import numpy as np
import pytest

from scratch.soil import Column, Laws, Layer, konrad_design_heave, simulate
from scratch.soil.design import segregation_heave
from tests.soil.columns import DAY, QUICK, column
from tests.soil.real_ground import FOAM, GRAVEL, SP0, konrad_silt

ROUGH = {"cells": 30, "tolerance": 1e-3}


@pytest.mark.parametrize("load", [0, 80e3])
def test_on_stefans_front_the_integral_has_a_closed_form(load):
    """With X = m √t, the integral of ΔT / X is 2 ΔT √t / m."""
    time, m = np.array([0, 1, 2, 7, 30, 60.0]) * DAY, 5e-4
    gains = segregation_heave(konrad_silt(), time, m * time**0.5, np.full(6, 8), np.full(6, load))
    exact = 1.09 * SP0 * np.exp(-1e-5 * load) * 2 * 8 * time**0.5 / m
    np.testing.assert_allclose(gains.cumsum(), exact, rtol=1e-12)


@pytest.mark.slow
def test_in_stefans_problem_with_no_load_the_whole_estimate_has_a_closed_form():
    """No sensible heat, expansion, weight or lens to speak of, so the run's front is Stefan's."""
    capacities = dict.fromkeys(["water_capacity", "ice_capacity", "solid_capacity"], 10)
    laws = Laws(ice_density=1000, **capacities)
    soil = konrad_silt(alpha=-100, pressure_sensitivity=1e-12, modulus=1e11)
    ground = Column(soil, 2, 0.01, -8, 0.01, lenses=False, laws=laws)
    run = simulate(ground, 60 * DAY, cells=100, tolerance=1e-4)
    stefan = np.sqrt(2 * 2.5**0.625 * 2.24**0.375 * 8 * 60 * DAY / (0.375 * 334.5e6))
    exact = 1.09 * SP0 * 2 * 8 * 60 * DAY / stefan + 0.09 * 0.375 * stefan
    assert konrad_design_heave(run)[-1] == pytest.approx(exact, rel=0.02)


@pytest.mark.slow
def test_under_the_hand_methods_assumptions_the_solver_draws_the_same_water():
    """Chapter 18 adds these assumptions one at a time."""
    soil = konrad_silt(
        alpha=-100, segregation_potential=SP0 / 100, pressure_sensitivity=1e-6, modulus=1e10
    )
    soil = replace(soil, hydraulic_conductivity=1e-8)
    ground = Column(soil, 4, 4, -8, 4, water_table_depth=0, laws=Laws(ice_density=1000))
    run = simulate(ground, 60 * DAY, cells=100, tolerance=1e-4)
    by_hand = (konrad_design_heave(run)[-1] - 0.09 * 0.375 * run.frost_depth) / 1.09
    assert 0.9 < run.water_intake[-1] / by_hand < 1


def test_at_an_advancing_front_the_estimate_counts_the_soils_whole_weight_and_its_heave():
    run = simulate(Column(konrad_silt(), 4, 4, -8, 4, water_table_depth=0), 60 * DAY, **ROUGH)
    front, heave = ((x[1:] + x[:-1]) / 2 for x in (run.front_depth, run.heave))
    rate = SP0 * np.exp(-1e-5 * 9.81 * 2000 * front) * 8 / (front + heave)
    by_hand = 1.09 * rate @ np.diff(run.time) + 0.09 * 0.375 * run.frost_depth
    assert konrad_design_heave(run)[-1] == pytest.approx(by_hand, rel=0.005)
    assert run.heave[-1] < 0.7 * by_hand


def test_one_soil_written_as_many_layers_has_the_same_estimate():
    whole, split = (
        konrad_design_heave(simulate(Column(soil, 4, 4, -8, 4), 60 * DAY, cells=60, tolerance=1e-3))
        for soil in (konrad_silt(), [Layer(konrad_silt(), 0.2)] * 20)
    )
    assert split[-1] == pytest.approx(whole[-1], rel=0.03)


def test_a_frozen_crust_hardly_changes_the_estimate():
    thawed, crusted = (
        konrad_design_heave(simulate(Column(konrad_silt(), 4, start, -8, 4), 60 * DAY, **ROUGH))
        for start in (4, lambda depth: min(4, 100 * depth - 4))
    )
    assert crusted[-1] == pytest.approx(thawed[-1], rel=0.05)


def test_a_poorly_conducting_soil_above_takes_its_share_of_the_cold():
    """Once the front is at rest, the gradient there is the flux over that soil's conductivity."""
    soil = konrad_silt(segregation_potential=1e-12, hydraulic_conductivity=1e-9, alpha=-50)
    layers = [Layer(replace(soil, solid_conductivity=0.25), 0.05), Layer(soil, 0.5)]
    run = simulate(Column(layers, 0.55, 1, -8, 1, 1e3), 400 * DAY, times=41, **ROUGH)
    flux = -np.diff(run.inflow[0, -2:, 0]) / (10 * DAY)
    load = 1e3 + 9.81 * 2000 * run.frost_depth
    rate = 1.09e-12 * np.exp(-1e-5 * load) * flux / (2.5**0.625 * 2.24**0.375)
    assert np.diff(konrad_design_heave(run)[-2:]) / (10 * DAY) == pytest.approx(rate, 0.05, 0)


def test_under_insulation_the_gradient_is_that_in_the_soil():
    """Once the front is at rest, the flux through the foam crosses the frozen soil too."""
    soil = konrad_silt(segregation_potential=1e-12, hydraulic_conductivity=1e-9, alpha=-50)
    ground = Column([Layer(FOAM, 0.01), Layer(soil, 0.5)], 0.51, 1, -8, 1, 1e3)
    run = simulate(ground, 400 * DAY, times=41, **ROUGH)
    flux = -np.diff(run.inflow[0, -2:, 0]) / (10 * DAY)
    load = 1e3 + 9.81 * 2000 * (run.frost_depth - 0.01)
    rate = 1.09e-12 * np.exp(-1e-5 * load) * flux / (2.5**0.625 * 2.24**0.375)
    assert np.diff(konrad_design_heave(run)[-2:]) / (10 * DAY) == pytest.approx(rate, 0.05, 0)


@pytest.mark.slow
def test_each_frost_starts_the_estimate_afresh():
    def top(time):
        return 2 + 6 * np.cos(2 * np.pi * time / (10 * DAY))

    ground = column(soil=konrad_silt(), top_temperature=top, top_water_supply=True)
    first, second = konrad_design_heave(simulate(ground, 20 * DAY, **ROUGH))[1:].reshape(2, -1)
    assert first.max() > 0.005 and second.max() == pytest.approx(first.max(), rel=0.05)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"soil": GRAVEL},
        {"soil": konrad_silt(), "top_temperature": 2},
        {"soil": konrad_silt(), "initial_temperature": -1},
        {"soil": konrad_silt(), "top_temperature": 5, "bottom_temperature": -5},
    ],
    ids=["beta", "inert", "no frost", "frozen at first", "frozen from below"],
)
def test_there_is_no_estimate_where_the_method_does_not_apply(changes):
    assert konrad_design_heave(simulate(column(**changes), 600, **QUICK | ROUGH)) is None
