"""Boundaries, layers, lenses and results; and many columns at once."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

from scratch.soil import (
    Column,
    ColumnFailure,
    Drain,
    Head,
    HeatFlux,
    Layer,
    Table,
    WaterFlux,
    balance,
    march,
    simulate,
    simulate_many,
)
from scratch.soil.grid import build_grid
from tests.benchmarks.soil_columns import outcome
from tests.soil.columns import DAY, HOUR, QUICK, SILT, column, silt

CONDUCTIVITY = (1.2 * 0.56**0.6) ** (1 / 1.6)  # of the unfrozen silt
CLAY = silt(hydraulic_conductivity=5e-11, solid_conductivity=3, void_ratio=1.0, beta=-10)
THAW = Table(np.array([0, 24, 25, 400]) * HOUR, [-5, -5, 5, 5])


@pytest.fixture(scope="module")
def frozen():
    return simulate(column(), 60 * HOUR, cells=200, tolerance=2e-5)


@pytest.mark.slow
def test_fields_have_a_row_a_time_and_start_at_rest(frozen):
    assert frozen.time[[0, -1]].tolist() == [0, 60 * HOUR]
    for field in (frozen.temperature, frozen.void_ratio, frozen.ice_saturation, frozen.elevation):
        assert field.shape == (121, 200)
    np.testing.assert_allclose(frozen.pore_pressure[0], -9810 * frozen.elevation[0], atol=1e-6)
    total = 101.3e3 + 9.81 * (2600 + 600) / 1.6 * frozen.depth
    np.testing.assert_allclose((frozen.pore_pressure + frozen.effective_stress)[-1], total)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(frozen)).heave, frozen.heave)


def test_a_column_left_alone_stays_at_rest():
    layers = [Layer(SILT, 0.03), Layer(CLAY, 0.07)]
    run = simulate(column(soil=layers, top_temperature=5, top_water_supply=True), DAY, **QUICK)
    assert np.abs(run.heave).max() < 1e-14
    assert run.frost_depth == 0
    assert run.lenses == []


def test_water_and_energy_balance_when_summed_afresh_from_the_fields(frozen):
    e, ice, grains = frozen.void_ratio, frozen.ice_saturation, np.diff(frozen.face_depth) / 1.6
    water = e * (1 - ice + 0.917 * ice) @ grains
    capacity = 831 * 2600 + e * (4180e3 * (1 - ice) + 2044 * 917 * ice)
    heat = (capacity * frozen.temperature - 334.5e3 * 917 * e * ice) @ grains
    np.testing.assert_allclose(water - water[0], frozen.water_intake, rtol=1e-6, atol=1e-13)
    np.testing.assert_allclose(heat - heat[0], frozen.inflow[0].sum(axis=1), rtol=1e-6)
    assert max(frozen.water_balance, frozen.energy_balance) < 1e-6


def test_the_balance_notices_when_newton_stops_early(monkeypatch):
    monkeypatch.setattr(march, "BALANCE", 1.0)
    run = simulate(column(), 10 * HOUR, **QUICK)
    assert min(run.water_balance, run.energy_balance) > 1e-6


def test_the_figures_that_engineers_quote(frozen):
    front, intake = frozen.front_depth[-1], frozen.water_intake[-1]
    assert np.interp(front, frozen.depth, frozen.temperature[-1]) == pytest.approx(0, abs=1e-9)
    assert frozen.frost_depth == frozen.front_depth.max() > 0.05
    assert frozen.heave_from_intake[-1] == pytest.approx(intake / 0.917)
    assert frozen.heave_in_place[-1] == pytest.approx(0.09 * 0.375 * front, rel=0.25)
    risen = np.trapezoid(frozen.heave_rate, frozen.time / DAY)
    assert risen == pytest.approx(1000 * frozen.heave[-1])
    # The fringe's gradient, found afresh from the centres of its first and last cell.
    lens = np.flatnonzero(frozen.lens_thickness[-1])[-1]
    fringe = [lens + 1, np.flatnonzero(frozen.temperature[-1] < 0)[-1]]
    gradient = np.ptp(frozen.temperature[-1, fringe]) / np.ptp(frozen.elevation[-1, fringe])
    velocity = (intake - frozen.water_intake[-2]) / (HOUR / 2)
    assert frozen.segregation_potential[-1] == pytest.approx(velocity / gradient, rel=0.03)


def test_lenses_open_behind_the_front_where_effective_stress_is_zero(frozen):
    is_open = frozen.lens_thickness > 0
    assert frozen.effective_stress.min() == 0
    assert (frozen.effective_stress[is_open] == 0).all()
    assert (frozen.temperature[is_open] < 0).all()
    thickest = max(frozen.lenses, key=lambda lens: lens.thickness)
    assert thickest.thickness == frozen.lens_thickness.max()
    assert thickest.depth == pytest.approx(frozen.front_depth[-1], abs=0.005)
    assert thickest.opened > 10 * HOUR
    assert thickest.closed is None


def test_thaw_closes_every_lens_and_leaves_no_settlement():
    run = simulate(column(top_temperature=THAW), 400 * HOUR, **QUICK)
    assert run.heave_ratio.max() > 4
    assert run.lenses
    assert all(lens.closed is not None and lens.closed > lens.opened for lens in run.lenses)
    assert abs(run.heave[-1]) < 1e-3 * run.heave.max()


def test_surcharge_holds_back_heave_only_with_lenses():
    loads = [0, 50e3, 150e3, 300e3]
    columns = [column(surcharge=load, lenses=lenses) for lenses in (True, False) for load in loads]
    heaves = np.array([run.heave[-1] for run in simulate_many(columns, 60 * HOUR, **QUICK)])
    assert (np.diff(heaves[:4]) < -5e-4).all()
    np.testing.assert_allclose(heaves[4:], heaves[4], rtol=1e-4)


@pytest.mark.parametrize("heated", ["top_temperature", "bottom_temperature"])
def test_a_heat_flux_gives_fouriers_gradient(heated):
    run = simulate(column(**{"top_temperature": 5, heated: HeatFlux(40)}), 5 * DAY, **QUICK)
    distance = 0.1 - run.depth if heated == "top_temperature" else run.depth
    np.testing.assert_allclose(run.temperature[-1], 5 + 40 * distance / CONDUCTIVITY, rtol=1e-5)


def test_an_insulated_column_evens_out_its_initial_profile():
    insulated = column(
        initial_temperature=Table([0, 0.1], [2, 10]),
        top_temperature=HeatFlux(0),
        bottom_temperature=HeatFlux(0),
    )
    run = simulate(insulated, 2 * DAY, **QUICK)
    np.testing.assert_allclose(run.temperature[0], 2 + 80 * run.depth)
    np.testing.assert_allclose(run.temperature[-1], 6, rtol=1e-5)


def test_layers_resist_heat_and_water_in_series():
    stiff = [Layer(silt(modulus=1e9), 0.03), Layer(silt(**vars(CLAY) | {"modulus": 1e9}), 0.07)]
    run = simulate(
        column(soil=stiff, top_temperature=15, top_water_supply=Head(0.01)), 10 * DAY, **QUICK
    )
    assert np.abs(run.face_depth - 0.03).min() < 1e-12
    heat, water = (run.inflow[:, -1, 0] - run.inflow[:, -2, 0]) / np.diff(run.time)[-1]
    assert heat == pytest.approx(10 / (0.03 / CONDUCTIVITY + 0.07 / (3 * 0.56) ** 0.5), rel=1e-4)
    assert water == pytest.approx(0.01 / (0.03 / 2.5e-10 + 0.07 / 5e-11), rel=1e-4)


def test_a_drain_lets_water_out_but_not_in():
    squeezed = column(top_temperature=5, surcharge=Table([0, 1, 20 * DAY], [0, 12e3, 12e3]))
    drained = {"water_supply": False, "top_water_supply": Drain()}
    columns = [column(water_supply=Drain()), column(**vars(squeezed) | drained)]
    freezing, settling = simulate_many(columns, [DAY, 20 * DAY], **QUICK)
    assert np.diff(freezing.water_intake).max() < 1e-7
    assert settling.heave[-1] == pytest.approx(-0.1 * 12e3 / 1.2e6, rel=1e-3)
    assert settling.heave_in_place[-1] == pytest.approx(0, abs=1e-12)


def test_a_given_flux_of_water_is_delivered():
    run = simulate(column(water_supply=WaterFlux(lambda t: 1e-13 * t)), DAY, **QUICK)
    assert run.water_intake[-1] == pytest.approx(1e-13 * DAY**2 / 2, rel=0.01)


def test_freezing_from_below_mirrors_freezing_from_above_but_for_gravity():
    upwards = column(
        top_temperature=5, bottom_temperature=-5, top_water_supply=True, water_supply=False
    )
    down, up = simulate_many([column(), upwards], DAY, **QUICK)
    assert up.heave[-1] == pytest.approx(down.heave[-1], rel=0.02)
    assert 0.1 - up.thaw_depth[-1] == pytest.approx(down.front_depth[-1], rel=0.02)
    assert up.segregation_potential[-1] == pytest.approx(down.segregation_potential[-1], rel=0.2)


def test_a_short_cold_snap_in_a_long_table_is_not_stepped_over():
    snap = Table(np.array([0, 500, 500.1, 501, 501.1, 1000]) * HOUR, [5, 5, 1, 1, 5, 5])
    run = simulate(column(top_temperature=snap), 1000 * HOUR, times=[502 * HOUR], cells=50)
    assert run.temperature[1].min() < 4.5


@pytest.mark.slow
def test_a_short_frost_in_a_long_run_shows_in_full_as_a_function_or_a_table():
    start, end, rough = 482 * HOUR, 488 * HOUR, {"cells": 20, "tolerance": 1e-3}
    alone = simulate(column(), end - start, **rough)
    table = Table([0, start, start + 1, end, end + 1, 100 * DAY], [5, 5, -5, -5, 5, 5])
    for top in table, lambda t: table(t):
        run = simulate(column(top_temperature=top), 100 * DAY, **rough)
        assert run.frost_depth == pytest.approx(alone.frost_depth, rel=0.1)
        assert run.heave.max() == pytest.approx(alone.heave.max(), rel=0.1)


def test_soil_that_starts_at_zero_freezes_to_about_stefans_depth():
    tight = silt(hydraulic_conductivity=1e-13, alpha=-50)
    at_zero = column(soil=tight, height=2, initial_temperature=0, bottom_temperature=HeatFlux(0))
    run = simulate(at_zero, 10 * DAY, cells=100, tolerance=1e-4, times=2)
    conductivity, latent_heat = (1.2 * 2.24**0.6) ** (1 / 1.6), 0.375 * 334.5e6
    stefan = (2 * conductivity * 5 * 10 * DAY / latent_heat) ** 0.5
    assert run.frost_depth == pytest.approx(stefan, rel=0.15)


def test_times_that_differ_by_rounding_share_a_step():
    ramp = Table(np.arange(11) * 0.1 * HOUR, np.linspace(5, -5, 11))
    run = simulate(column(top_temperature=ramp), HOUR, times=11, cells=50, tolerance=1e-4)
    np.testing.assert_allclose(run.face_temperature[:, 0], ramp.values, atol=1e-8)


@pytest.mark.slow
def test_together_is_the_same_as_alone_and_a_failure_loses_no_other():
    crushed = column(top_temperature=5, surcharge=Table([0, 10 * HOUR, DAY], [0, 0, 5e6]))
    columns = [column(), crushed, column(soil=CLAY, lenses=False, top_temperature=THAW)]
    heard = []
    runs = simulate_many(columns, DAY, progress=lambda *news: heard.append(news), **QUICK)
    for i in (0, 2):
        alone = simulate(columns[i], DAY, **QUICK)
        np.testing.assert_allclose(runs[i].heave, alone.heave, rtol=1e-5)
    assert isinstance(runs[1], ColumnFailure)
    assert 10 * HOUR <= runs[1].partial.time[-1] < DAY
    assert runs[1].partial.void_ratio.min() > 0
    assert heard == sorted(set(heard))
    assert heard[-1] == ("Simulating", 100, 100)


@pytest.mark.parametrize("changes", [{"initial_temperature": 0}, {"soil": silt(alpha=-300)}])
def test_the_step_does_not_collapse_at_the_freezing_point(changes):
    run = simulate(column(surcharge=0, **changes), DAY, **QUICK)
    assert outcome(run) == "sound"
    assert run.steps < 500


def test_two_frozen_layers_pass_water_in_series_each_by_its_own_beta():
    layers = [Layer(silt(beta=beta, modulus=1e9), 0.05) for beta in (-2, -8)]
    cold = Column(layers, 0.1, -0.5, -0.5, -0.5, 1e5, Head(0), top_water_supply=Head(1))
    run = simulate(cold, 20 * DAY, times=3, cells=4)  # so few that the shared face counts
    resistance = 0.05 * (1.5**2 + 1.5**8) / 2.5e-10
    assert np.diff(run.inflow[1, 1:, 0]) == pytest.approx(10 * DAY / resistance, rel=1e-3)


def test_water_crosses_a_cell_by_its_soil_alone_however_thick_its_lens():
    """Twice as much lens in the way, at one temperature, must not slow the water down."""
    resting = Column(silt(specific_gravity=1), 0.1, -0.5, -0.5, -0.5, 0, Head(0.1))
    pushed = replace(resting, water_supply=Head(1.1), water_table_depth=0)
    grid, faces = build_grid(pushed, DAY, cells=2), np.full((3, 1), -0.5)
    for void_ratio in 1.0, 4.0:
        state = np.array([np.full((2, 1), -0.5), np.full((2, 1), void_ratio)])
        rising = -balance.seepage(state, faces, grid, pushed.loads_at(0))[-1]
        assert rising == pytest.approx(2.5e-10 * 1.5**-20 / (np.diff(grid.face_depth.T)[0, 1] / 2))


def test_suction_in_a_lens_is_read_where_the_soil_ends_not_at_the_cells_centre():
    resting = Column(silt(specific_gravity=1), 0.1, 0, 0, 0, 0, Head(0.1))
    grid = build_grid(resting, DAY, cells=2)
    state = np.array([[-1.0, -0.4], [0.6, 5.4]])[..., None]  # the lower cell is a quarter soil
    flux = balance.seepage(state, np.array([[-1.2], [-0.8], [0]]), grid, resting.loads_at(0))
    suction = 334.5e3 / 9.81 / 273.15 * 0.4 / 4
    assert -flux[-1] == pytest.approx(2.5e-10 * suction / (np.diff(grid.face_depth.T)[0, 1] / 2))
