"""Roads, permafrost and thaw: known results, and cases in which little should happen."""

from dataclasses import replace

import numpy as np
import pytest

from scratch.soil import (
    Air,
    Column,
    Drain,
    Head,
    HeatFlux,
    Inert,
    Layer,
    Table,
    simulate,
    simulate_many,
)
from scratch.soil.exact import NeumannThaw
from scratch.soil.grid import build_grid
from scratch.soil.materials import konrad_resistivity
from scratch.soil.newton import close_thin_lenses
from tests.soil import real_ground
from tests.soil.columns import DAY, HOUR, QUICK, column, silt
from tests.soil.real_ground import FOAM, GRAVEL, YEAR, konrad_silt, soft_clay, step_load

STIFF_SILT = silt(hydraulic_conductivity=1e-9, solid_conductivity=2.5, modulus=1e7)


@pytest.mark.slow
def test_a_column_in_equilibrium_stays_so():
    soils = [GRAVEL, FOAM, STIFF_SILT, soft_clay(permeability_index=0.5), konrad_silt()]
    layers = [Layer(soil, 0.4) for soil in soils]
    columns = [
        Column(layers, 2, temperature, top, temperature, 5e3, base, lenses, above, **table)
        for temperature in [-8, -0.2, -0.001, 0, 0.005, 6]
        for top, above, base, lenses, table in [
            (temperature, False, True, True, {}),
            (temperature, True, True, False, {"water_table_depth": 0}),
            (temperature, Drain(), Head(1.3), True, {}),
            (Air(temperature, snow_depth=0.2), Head(), False, True, {"water_table_depth": 0.9}),
            (HeatFlux(0), Head(-3), Head(-3), True, {"water_table_depth": 5}),
        ]
    ]
    for run in simulate_many(columns, YEAR):
        assert np.abs(run.heave).max() < 1e-8
        assert run.final_lens is None
        assert run.iterations <= 2 * run.steps


@pytest.mark.slow
@pytest.mark.parametrize("load", [0, 50e3, 100e3, 200e3])
def test_intake_follows_konrads_law_and_the_run_reports_his_potential(load):
    np.testing.assert_allclose(real_ground.konrad_ratios(load), 1, atol=0.1)


def test_fox_and_pus_large_strain_consolidation():
    published = [0.215, 0.679, 1.358, 1.910, 2.815]
    np.testing.assert_allclose(real_ground.fox_and_pu_settlements(), published, rtol=0.02)


@pytest.mark.slow
@pytest.mark.parametrize("ratio", [0.5, 1, 2])
def test_morgenstern_and_nixons_thaw_consolidation(ratio):
    assert real_ground.thaw_consolidation_error(ratio) < 0.03


@pytest.mark.slow
def test_neumanns_front_in_inert_ground_under_air():
    assert real_ground.inert_front_error() < 0.01


def test_air_snow_and_layers_resist_heat_in_series():
    assert real_ground.series_error() < 1e-6


@pytest.mark.slow
@pytest.mark.parametrize("remembers", [False, True])
def test_thaw_settlement_is_the_excess_ice_plus_the_compression(remembers):
    assert real_ground.thaw_settlement_error(remembers) < 0.01


def test_the_n_factor_for_freezing_scales_cold_air_alone():
    air = Air(Table([0, DAY], [6, -6]), n_freezing=0.5, n_thawing=1.5)
    run = simulate(Column(GRAVEL, 1, 2, air, 2), DAY, **QUICK)
    np.testing.assert_allclose(run.face_temperature[[0, 3, 6, 9, 12], 0], [9, 4.5, 0, -1.5, -3])


@pytest.mark.slow
def test_a_base_plate_just_below_zero_does_not_pump_water_on_any_grid():
    def specimen(base):
        plate = Table([0, 8 * HOUR, 8.1 * HOUR, DAY], [3, 3, base, base])
        return Column(STIFF_SILT, 0.15, 3, -8, plate, 3.5e3)

    for cells in 50, 200:
        at_zero, below = simulate_many([specimen(0), specimen(-0.05)], DAY, cells=cells, times=2)
        assert 0.7 < below.heave[-1] / at_zero.heave[-1] < 1


@pytest.fixture(scope="module")
def thawing():
    top = Table([0, DAY, 1.001 * DAY, 2 * DAY], [-8, -8, 8, 8])
    soil = replace(STIFF_SILT, hydraulic_conductivity=1e-8)
    return simulate(Column(soil, 0.15, 3, top, 3, 3.5e3), 2 * DAY, times=49, cells=60)


def test_a_lens_is_ice_however_warm_the_soil_around_it(thawing):
    is_thick = (thawing.lens_thickness > 0.9 * thawing.thickness) & (thawing.temperature < 0)
    assert thawing.temperature[is_thick].max() > -0.5  # where the pores are far from frozen
    assert thawing.ice_saturation[is_thick].min() > 0.9


def test_a_melting_lens_draws_no_water(thawing):
    """Intake stops once the cold that was stored in the frozen soil is spent."""
    assert thawing.water_intake[24] > 0.03
    assert thawing.water_intake[30:].max() - thawing.water_intake[30] < 1e-5
    assert thawing.lens_thickness[30].sum() > 0.02


@pytest.mark.slow
def test_the_final_lens_is_found_in_a_run_that_goes_on_to_thaw():
    top = Table(np.array([0, 48, 48.1, 60]) * HOUR, [-4, -4, 10, 10])
    test = Column(konrad_silt(), 0.1, 2, top, 2, 50e3, water_table_depth=0)
    final = simulate(test, 60 * HOUR, cells=200).final_lens
    assert 5 * HOUR < final.time < 48 * HOUR
    assert final.segregation_potential == pytest.approx(1.5e-9 * np.exp(-0.5), rel=0.1)


def test_in_a_road_only_the_silt_heaves_and_insulation_cuts_that():
    bare = [Layer(GRAVEL, 0.5), Layer(konrad_silt(), 2.5)]
    insulated = [Layer(GRAVEL, 0.45), Layer(FOAM, 0.05), bare[1]]
    roads = [Column(layers, 3, 5, -8, 5, water_table_depth=1.5) for layers in (bare, insulated)]
    cold, warm = simulate_many(roads, 60 * DAY, **QUICK)
    assert cold.heave[-1] > 0.02
    assert 0 < warm.heave[-1] < cold.heave[-1] / 4
    swelling = cold.thickness[-1] - cold.thickness[0]
    assert np.abs(swelling[cold.depth < 0.5]).sum() < 1e-5


def test_an_overdrawn_lens_closes_the_thin_thawed_ones_of_its_own_column():
    opening = np.full((5, 2), 0.6)
    temperature = np.tile([[1.0], [1], [1], [-1], [1]], 2)
    parting = np.tile([[0.2], [1e-4], [2e-4], [1e-4], [1e-4]], 2)
    state = np.array([temperature, opening + parting])
    moved = state.copy()
    moved[1, -1, 0] -= 0.03
    close_thin_lenses(state, moved, opening)
    assert (moved[1, :, 0] > 0.6).tolist() == [True, False, False, True, False]
    np.testing.assert_array_equal(moved[..., 1], state[..., 1])


def test_soil_remembers_its_greatest_stress():
    """Loaded past σ'p and unloaded again, it follows Cr, Cc and Cr in turn."""
    clay = soft_clay(preconsolidation=99e3, specific_gravity=1)
    load = Table(np.array([0, 1, 50, 51, 100]) * DAY, np.array([9, 999, 999, 9, 9]) * 1e3)
    run = simulate(Column(clay, 0.02, 5, 5, 5, load, Head(0.02)), 100 * DAY, times=3, cells=20)
    np.testing.assert_allclose(run.void_ratio.mean(axis=1), [1.5, 1.05, 1.15], rtol=1e-3)


@pytest.mark.slow
def test_soft_clay_settles_for_good_by_less_in_each_cycle():
    hours = np.r_[0, np.concatenate([120 * n + np.array([1, 12, 13, 120]) for n in range(3)])]
    top = Table(hours * HOUR, [3, *3 * [-8, -8, 3, 3]])
    specimen = Column(soft_clay(), 0.03, 3, top, 3, 20e3, Drain(), top_water_supply=Drain())
    run = simulate(specimen, 360 * HOUR, times=4, cells=20)
    added = np.diff(run.settlement)
    assert added[0] > 0.002
    assert added[0] > added[1] > added[2] > 0


def test_permeable_soil_is_refused_only_when_it_freezes_under_the_papers_law():
    sand = silt(hydraulic_conductivity=1e-5)
    warm = column(soil=sand, top_temperature=5, surcharge=step_load(0, 12e3))
    columns = [warm, column(soil=konrad_silt(hydraulic_conductivity=1e-5))]
    loaded, frozen = simulate_many(columns, HOUR, **QUICK)
    assert loaded.settlement[-1] == pytest.approx(1e-3, rel=1e-3)
    assert 0 < frozen.heave[-1] < 0.003


def test_sensors_read_between_the_cells():
    run = simulate(Column(GRAVEL, 1, Table([0, 1], [2, 6]), 2, 6), DAY, **QUICK)
    np.testing.assert_allclose(run.temperature_at([0, 0.123, 1])[-1], [2, 2.492, 6], rtol=1e-6)


def test_the_flow_shuts_gradually_as_a_front_crosses_a_cell():
    at_face, inside = np.full(401, 0.1), np.linspace(0.2, -0.2, 401)
    resistivity = konrad_resistivity(at_face, inside, 1e-6, 1e-11, 0.0)
    np.testing.assert_allclose(resistivity[inside > 0.034], 1e6)
    assert resistivity[-1] == pytest.approx(1e6 / 3 + 2e11 / 3)  # two thirds of the path is frozen
    assert (resistivity[1:] / resistivity[:-1]).max() < 5  # a sharp corner gives 1,000


def test_thawed_ground_at_one_temperature_keeps_its_conductivity_even_at_zero():
    uniform = np.array([0.0, 1e-9, 4.0])
    np.testing.assert_allclose(konrad_resistivity(uniform, uniform, 1e-5, 1e-25, 0.0), 1e5)


def test_a_path_is_never_more_than_wholly_frozen():
    at_face, inside = np.random.default_rng(0).normal(0, 0.1, (2, 1000))
    resistivity = konrad_resistivity(at_face, inside, 1e-13, 1e-11, 0.0)  # a very tight clay
    assert resistivity.min() > 0.999e11 and resistivity.max() < 1.001e13


@pytest.mark.slow
def test_the_segregation_potential_counts_water_from_the_soil_however_far_the_reservoir():
    top = Table(np.array([0, 30, 30.1, 35]) * DAY, [-6, -6, 6, 6])
    ground = column(soil=konrad_silt(hydraulic_conductivity=1e-8), top_temperature=top, surcharge=0)
    columns = [replace(ground, height=h, water_table_depth=1) for h in (15, 40)]
    runs = simulate_many(columns, 35 * DAY, cells=100)
    near, far = (run.final_lens.segregation_potential for run in runs)
    assert runs[1].water_intake[-1] < 0.01 * runs[1].lens_thickness[-1].sum()
    assert far == pytest.approx(near, rel=0.15)


@pytest.mark.slow
def test_a_thaw_just_after_the_last_lens_does_not_count_in_the_segregation_potential():
    ground = column(soil=konrad_silt(hydraulic_conductivity=1e-8), height=15, surcharge=0)
    found = []
    for thaw, cells in [(1, 90), (6, 90), (6, 200)]:
        top = Table(np.array([0, 30, 30.1, 35]) * DAY, [-6, -6, thaw, thaw])
        thawed = replace(ground, top_temperature=top, water_table_depth=1)
        found.append(simulate(thawed, 35 * DAY, cells=cells).final_lens.segregation_potential)
    assert max(found) < 1.06 * min(found)


@pytest.mark.slow
def test_two_fronts_or_one_that_still_advances_have_no_final_lens():
    frost = Table(np.array([0, 20, 20.1, 24]) * HOUR, [-4, -4, 4, 4])
    ground = column(soil=konrad_silt(), height=2, top_temperature=frost, surcharge=0)
    others = [replace(ground, bottom_temperature=frost), replace(ground, top_temperature=-4)]
    one, two, advancing = simulate_many([ground, *others], DAY, cells=100, tolerance=1e-4)
    assert one.final_lens
    assert all(run.lens_thickness.any() and run.final_lens is None for run in (two, advancing))


@pytest.mark.parametrize("inert", [False, True])
@pytest.mark.parametrize(("a", "b"), [(0.06, -0.6), (0.07, -0.19), (0.018, -0.109)])
def test_a_freezing_scale_gives_the_laboratorys_power_law(inert, a, b):
    curve = {"alpha": b, "freezing_scale": (0.375 / a) ** (1 / b)}
    material = replace(GRAVEL, water_content=0.375, **curve) if inert else konrad_silt(**curve)
    run = simulate(Column(material, 1, Table([0, 1], [-20, -2]), -20, -2), 1, times=2, cells=10)
    unfrozen = 0.375 * (1 - run.ice_saturation[0])
    np.testing.assert_allclose(unfrozen, a * np.abs(run.temperature[0]) ** b, rtol=0.015)


@pytest.mark.slow
def test_a_tiny_freezing_scale_gives_neumanns_sharp_front_in_few_steps():
    water = NeumannThaw().latent_heat / 334.5e6
    ground = Inert(1.839, 2.619, 3.201e6, 2.169e6, water, alpha=-0.5, freezing_scale=1e-11)
    run = simulate(Column(ground, 5, -5, 5, -5), 20 * DAY, times=2, cells=200, tolerance=1e-4)
    assert run.thaw_depth[-1] == pytest.approx(NeumannThaw().front(20 * DAY), rel=0.02)
    assert run.steps < 1000


def test_meltwater_runs_off_under_air_unless_the_top_is_sealed():
    squeezed = column(top_temperature=Air(5), surcharge=step_load(0, 12e3), water_supply=False)
    indoors = replace(squeezed, top_temperature=5)
    columns = [squeezed, replace(squeezed, top_water_supply=False), indoors]
    runs = simulate_many(columns, 20 * DAY, times=2, cells=10, fixed_steps=20)
    np.testing.assert_allclose([run.settlement[-1] for run in runs], [1e-3, 0, 0], atol=1e-6)


@pytest.mark.parametrize("soil", [silt(), konrad_silt()], ids=["beta", "Konrad"])
def test_a_mild_frost_sucks_no_water_out_through_a_drain(soil):
    outdoors = column(soil=soil, initial_temperature=0.1, top_temperature=Air(-0.1))
    outdoors = replace(outdoors, bottom_temperature=0.1, surcharge=0)
    columns = [outdoors, replace(outdoors, top_water_supply=False)]
    drained, sealed = simulate_many(columns, 5 * DAY, times=2, cells=20, tolerance=1e-4)
    assert sealed.heave[-1] > 1e-4
    assert drained.heave[-1] == pytest.approx(sealed.heave[-1], rel=0.01)


@pytest.mark.slow
def test_ice_rich_ground_settles_by_its_ice_and_is_refused_where_beta_would_keep_the_water():
    by_konrad = konrad_silt(excess_ice=0.3)
    by_beta = silt(hydraulic_conductivity=1e-7, modulus=1e7, excess_ice=0.3)
    ground = Column(by_konrad, 2, -3, 8, HeatFlux(0), 0, False, True, Drain(), water_table_depth=0)
    columns = [ground, replace(ground, soil=by_beta), replace(ground, soil=by_beta, height=0.05)]
    right, wrong, thawed_through = simulate_many(columns, 10 * DAY, **QUICK | {"cells": 30})
    assert right.settlement[-1] == pytest.approx(0.3 * right.thaw_depth[-1], rel=0.15)
    assert "Replace beta by segregation_potential" in str(wrong)
    assert thawed_through.settlement[-1] == pytest.approx(0.3 * 0.05, rel=0.01)


def test_a_clean_sand_is_refused_only_where_it_could_expel_its_water():
    sand = konrad_silt(hydraulic_conductivity=1e-5, segregation_potential=0)
    clay = replace(sand, hydraulic_conductivity=1e-10)
    columns = [column(soil=sand), column(soil=sand, water_supply=False), column(soil=clay)]
    open_base, *others = simulate_many(columns, 600, cells=20, times=2, tolerance=1e-3)
    assert 'kind = "inert"' in str(open_base) and all(run.heave[-1] > 0 for run in others)


def test_half_frozen_inert_ground_has_the_geometric_mean_of_its_conductivities():
    ground = Column(Inert(1, 4, 2e6, 2e6, 0.1, alpha=-1), 0.1, -1, -1.001, -0.999)  # S = 1/2
    run = simulate(ground, 20 * DAY, times=3, cells=4)
    assert np.diff(run.inflow[0, 1:, 1]) == pytest.approx(2 * 0.02 * 10 * DAY, rel=1e-3)


def test_the_skeletons_kink_is_at_its_preconsolidation_stress():
    clay = column(soil=soft_clay(preconsolidation=300e3))
    skeleton = build_grid(clay, DAY, cells=2).skeleton
    stresses = [skeleton.effective_stress(kink) for kink in skeleton.kinks()]
    np.testing.assert_allclose(np.ravel(stresses), [0, 0, 300e3, 300e3], atol=1e-3)


def test_meltwater_that_floats_the_thawed_soil_does_not_stall_newtons_method():
    """At the critical gradient, every thawed cell is on the point of opening a lens."""
    soil = konrad_silt(hydraulic_conductivity=1e-6, excess_ice=0.2)
    ground = Column(soil, 0.1, -2, 10, HeatFlux(0), water_supply=False, top_water_supply=Drain())
    run = simulate(replace(ground, water_table_depth=0), DAY / 2, cells=60, tolerance=1e-4)
    assert 0.018 < run.settlement[-1] < 0.0201 and run.iterations < 4000
