"""Several tests at once; intake and temperatures; and the two measured records."""

import math
from dataclasses import replace

import numpy as np
import pytest

from scratch.data.cases import example_cases, read_case
from scratch.numerics.checks import InputError
from scratch.reports.heave import heave_summary
from scratch.soil import Air, Column, Inert, Layer, Soil, simulate
from scratch.studies.calibration import Curve, Experiment, calibrate, calibrate_together
from scratch.studies.calibration.fitting import ENTANGLED
from scratch.studies.calibration.parameters import with_values
from scratch.studies.case import run_case

COARSE = {"cells": 20, "tolerance": 1e-3}
TIME = 3600.0 * np.array([6, 12, 24])
KONRAD = Soil(1e-8, 2.5, 0.6, -5, None, 1e7, segregation_potential=1e-9, pressure_sensitivity=1e-5)


@pytest.mark.slow
def test_tests_under_three_loads_fix_what_one_alone_cannot():
    truth = {"segregation_potential": 1.6e-9, "pressure_sensitivity": 7e-6}
    experiments = []
    for load, time in (10e3, TIME), (60e3, TIME), (150e3, TIME[:2]):
        column = Column(KONRAD, 0.1, 2, -4, 2, load)
        run = simulate(with_values(column, truth), time[-1], times=time, **COARSE)
        experiments.append(Experiment(column, [Curve("heave", time, run.heave[1:])]))
    together = calibrate_together(experiments, list(truth), **COARSE)
    assert together.values == pytest.approx(truth, rel=0.03, abs=0)
    assert [run.column.surcharge for run in together.runs] == [10e3, 60e3, 150e3]
    assert not any("cannot tell" in caution for caution in together.cautions)
    alone = calibrate_together(experiments[1:2], list(truth), **COARSE)
    assert alone.correlation[0, 1] > ENTANGLED > together.correlation[0, 1]


@pytest.mark.slow
def test_water_let_out_under_a_load_gives_the_conductivity():
    soil, time = Soil(1e-9, 2, 0.6, -5, -20, 1e7), np.array([100.0, 400, 900])
    column = Column(soil, 0.5, 5, 5, 5, lambda t: 1e5 * min(t, 1), lenses=False)
    # Terzaghi, early on: the water let out is 2 Δσ √(cv t / π) / E, with cv = k E / γw.
    let_out = 2 * 1e5 / 1e7 * np.sqrt(4e-9 * 1e7 / 9810 * time / np.pi)
    curves = [Curve("water_intake", time, -let_out)]
    fit = calibrate_together([Experiment(column, curves)], ["hydraulic_conductivity"], cells=60)
    assert fit.values["hydraulic_conductivity"] == pytest.approx(4e-9, rel=0.03, abs=0)


def test_steady_temperatures_give_the_conductivities_of_snow_and_of_a_layer():
    rock, air = Inert(2, 2, 2e6, 2e6), Air(-20, snow_depth=0.05)
    column = Column([Layer(rock, 0.1), Layer(rock, 0.1)], 0.2, -5, air, -5)
    resistances = np.cumsum([0.05 / 0.2, 0.1 / 2, 0.1 / 0.8])
    steady = -20 + 15 * resistances / resistances[-1]
    curves = [Curve("temperature", [1e6], [steady[i]], depth=0.1 * i) for i in (0, 1)]
    names = ["snow_conductivity", "1.frozen_conductivity"]
    fit = calibrate_together([Experiment(column, curves)], names, **COARSE)
    assert list(fit.values.values()) == pytest.approx([0.2, 0.8], rel=0.02)
    assert fit.column.layers[0].soil == rock


@pytest.mark.slow
def test_degrees_do_not_drown_millimetres():
    column = Column(Soil(2.5e-10, 1.2, 0.6, -5, -20, 1.2e6), 0.1, 5, -5, 5, lenses=False)
    truth = {"hydraulic_conductivity": 5e-10, "solid_conductivity": 2.5}
    time = 3600.0 * np.array([0.3, 1, 10, 30])
    run = simulate(with_values(column, truth), time[-1], times=time, **COARSE)
    sensor = run.temperature_at([0.03])[1:, 0] + [0, 0, 0.05, -0.05]
    curves = [Curve("heave", time, run.heave[1:]), Curve("temperature", time, sensor, 0.03)]
    fit = calibrate_together([Experiment(column, curves)], list(truth), **COARSE)
    assert fit.rmse_of("heave") < 0.01 * run.heave[-1]
    assert fit.values == pytest.approx(truth, rel=0.1, abs=0)


@pytest.mark.parametrize(
    ("quantity", "depth", "parameter", "message"),
    [
        ("temperature", None, "alpha", "Give a depth"),
        ("heave", 0.05, "alpha", "Give a depth"),
        ("temperature", 50, "alpha", "50 m down"),
        ("heave", None, "beta", "from a start of None"),
        ("heave", None, "n_freezing", "from a start of None"),
        ("heave", None, "3.alpha", "layer must be"),
    ],
)
def test_bad_input_is_refused(quantity, depth, parameter, message):
    with pytest.raises(InputError, match=message):
        curves = [Curve(quantity, TIME, TIME / 1e7, depth)]
        calibrate_together([Experiment(Column(KONRAD, 0.1, 2, -4, 2), curves)], [parameter])


@pytest.mark.slow
def test_the_segregation_potential_alone_fits_devon_silts_first_five_points():
    setup = read_case(example_cases()["devon-silt"]).setups[0]
    soil = replace(KONRAD, hydraulic_conductivity=1e-9, solid_conductivity=3, void_ratio=38 / 62)
    column, (curve,) = replace(setup.column, soil=soil), setup.curves
    fit = calibrate(
        column, curve.time, curve.values, ["segregation_potential"], fit_until=25 * 3600
    )
    assert column.lenses and fit.points("heave").shape == (2, 5)
    assert fit.rmse < 0.4e-3


@pytest.mark.slow
def test_the_permafrost_site_is_near_gipl_in_both_years_with_nothing_fitted():
    case = replace(read_case(example_cases()["permafrost-site"]), solver={"cells": 100})
    results = run_case(case)
    fit = results.outcomes[0].fit
    assert len(fit.comparisons) == 12 and fit.rmse <= 1.38
    errors = (fit.simulated - fit.measured).reshape(12, 730)
    first, second = (np.sqrt(np.mean(year**2)) for year in np.split(errors, [366], axis=1))
    assert f"Year by year: {first:.2f}, {second:.2f} K." in heave_summary(results)[2]


@pytest.mark.slow
def test_a_dense_record_is_thinned_for_the_fit_and_scored_whole():
    column = Column(Inert(2, 2, 2e6, 2e6), 1.0, 10, 20, 10)
    time = 10.0 * np.arange(1, 1201)
    # Heat soaking into a half-space whose conductivity is 1, so its diffusivity is 5e-7 m²/s.
    exact = np.array([10 + 10 * math.erfc(0.05 / math.sqrt(2e-6 * t)) for t in time])
    experiment = Experiment(column, [Curve("temperature", time, exact, 0.05)])
    (thin,) = experiment.thinned(until=9000).curves
    assert (len(thin.time), thin.time[0], thin.time[-1]) == (400, 10, 9000)
    fit = calibrate_together([experiment], ["thawed_conductivity"], fit_until=9000, cells=40)
    assert fit.values["thawed_conductivity"] == pytest.approx(1, rel=0.02)
    assert len(fit.simulated) == len(fit.runs[0].time) - 1 == 1200
    assert fit.held_out_rmse < 0.05
