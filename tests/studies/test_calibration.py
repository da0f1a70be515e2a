from dataclasses import replace

import numpy as np
import pytest

from scratch.data.cases import example_cases, read_case
from scratch.numerics.checks import InputError
from scratch.numerics.levenberg_marquardt import LeastSquaresFit
from scratch.soil import Column, Layer, Soil, Table, simulate
from scratch.studies.calibration import calibrate, search
from scratch.studies.calibration.fitting import judge
from scratch.studies.calibration.parameters import with_values

SOIL = Soil(2.5e-10, 1.2, 0.6, -5, -20, 1.2e6)
COLUMN = Column(SOIL, 0.1, 5, -5, 5, lenses=False)
TIME = 3600.0 * np.array([10, 20, 30, 40, 50, 60])
COARSE = {"cells": 20}  # quick, and smooth in the parameters


def heave_of(column, time=TIME):
    return simulate(column, time[-1], times=time, **COARSE).heave[1:]


@pytest.mark.slow
def test_known_parameters_are_recovered_and_later_points_are_unseen():
    truth = {"hydraulic_conductivity": 5e-10, "beta": -14}
    heave = heave_of(with_values(COLUMN, truth))
    heave[-1] += 0.005
    fit = calibrate(COLUMN, TIME, heave, fit_until=TIME[-2], **COARSE)
    assert fit.values == pytest.approx(truth, rel=0.02, abs=0)
    assert fit.rmse < 2e-5
    assert (fit.measured - fit.simulated)[-1] == pytest.approx(0.005, rel=0.02)
    assert fit.held_out_rmse == pytest.approx(0.005, rel=0.02)
    assert fit.cautions == []


@pytest.mark.slow
def test_standard_error_is_where_the_sum_of_squares_has_risen_by_the_variance():
    heave = heave_of(COLUMN) + np.random.default_rng(0).normal(0, 4e-4, len(TIME))
    fit = calibrate(COLUMN, TIME, heave, ["beta"], **COARSE)
    beta, error = fit.values["beta"], fit.standard_errors["beta"]
    below, best, above = (
        np.sum((heave_of(with_values(COLUMN, {"beta": value})) - heave) ** 2)
        for value in (beta - error, beta, beta + error)
    )
    assert (below + above) / 2 - best == pytest.approx(best / (len(TIME) - 1), rel=0.25)


@pytest.mark.slow
def test_one_point_fixes_one_parameter_of_the_chosen_layer():
    layered = replace(COLUMN, soil=[Layer(SOIL, 0.02), Layer(SOIL, 0.08)])
    fit = calibrate(layered, [TIME[-1]], [0.007], ["beta"], layer=1, **COARSE)
    assert fit.column.layers[0].soil == SOIL
    assert heave_of(fit.column, TIME[-1:]) == pytest.approx([0.007], rel=0.003)
    assert fit.standard_errors == {"beta": np.inf}
    assert "nothing is left to test" in fit.cautions[0]
    with pytest.raises(InputError, match="2 layers"):
        calibrate(layered, TIME, TIME / 1e8)


@pytest.mark.slow
def test_a_settlement_curve_cannot_fix_beta_which_stays_put():
    load = {"surcharge": lambda time: 1e4 * min(time / 600, 1), "top_temperature": 5}
    column, time = replace(COLUMN, **load), TIME / 30
    heave = heave_of(with_values(column, {"modulus": 2e6}), time)
    fit = calibrate(column, time, heave, ["modulus", "beta"], **COARSE)
    assert fit.values == pytest.approx({"modulus": 2e6, "beta": -20}, rel=0.02)
    assert [caution[:24] for caution in fit.cautions] == ["The data hardly fix beta"]


def test_parameters_with_the_same_effect_are_named_even_when_the_fit_is_exact():
    t = np.linspace(0.1, 1, 8)
    slopes = np.c_[t, 2 * t + 1e-3 * t**2, np.cos(9 * t)]
    fit = LeastSquaresFit(np.zeros(3), np.zeros(1), "", np.zeros(8), slopes)
    correlation, cautions = judge(["a", "b", "c"], fit)
    assert correlation[0, 1] == pytest.approx(-1, abs=1e-3)
    assert [caution[:34] for caution in cautions] == ["The data cannot tell a and b apart"]


def test_many_readings_do_not_average_out_the_solvers_error():
    t = np.linspace(0, 1, 400)
    slopes = np.c_[t, t + 0.1 * t**2] / np.linalg.norm(t)
    fit = LeastSquaresFit(np.zeros(2), np.zeros(1), "", np.zeros(400), slopes)
    assert "cannot tell" in judge(["a", "b"], fit)[1][0]


def test_a_smooth_misfit_is_told_from_noise_of_the_same_size():
    t = np.linspace(0, 1, 40)

    def cautions(pattern):
        residuals = 0.02 * pattern / np.linalg.norm(pattern)
        fit = LeastSquaresFit(np.zeros(1), np.zeros(1), "", residuals, t[:, None])
        return judge(["a"], fit)[1]

    assert "smooth pattern" in cautions(np.sin(6 * t))[0]
    assert cautions(np.random.default_rng(0).normal(size=40)) == []


@pytest.mark.slow
def test_a_fine_grid_is_approached_by_way_of_a_rough_one():
    stages, fine = [], {"cells": 200, "tolerance": 1e-3}
    fit = calibrate(
        COLUMN,
        TIME[-1:],
        [0.0085],
        ["beta"],
        progress=lambda stage, *_: stages.append(stage),
        **fine,
    )
    assert list(dict.fromkeys(stages)) == ["Calibrating", "Refining"]
    assert simulate(fit.column, TIME[-1], times=2, **fine).heave[-1] == pytest.approx(
        0.0085, rel=0.003
    )


@pytest.mark.slow
def test_a_parameter_with_a_slight_effect_still_leaves_its_start():
    stiff, rest = replace(SOIL, modulus=2.4e6), Layer(SOIL, 0.098)
    load = {"surcharge": Table([0, 60, TIME[-1]], [0, 5e4, 5e4]), "top_temperature": 5}
    truth, start = (replace(COLUMN, soil=[Layer(s, 0.002), rest], **load) for s in (stiff, SOIL))
    fit = calibrate(start, TIME, heave_of(truth), ["modulus"], layer=0, **COARSE)
    assert fit.values["modulus"] == pytest.approx(2.4e6, rel=0.15)


@pytest.mark.slow
def test_an_effect_that_is_lost_in_the_rough_grids_error_is_sought_on_the_fine_one(monkeypatch):
    fine = {"cells": 40, "tolerance": 1e-4}
    monkeypatch.setattr(search, "rough_settings", lambda *_: {"cells": 3, "tolerance": 1e-2})
    heave = simulate(with_values(COLUMN, {"alpha": -8}), TIME[-1], times=TIME, **fine).heave[1:]
    fit = calibrate(COLUMN, TIME, heave, ["alpha"], **fine)
    assert fit.values["alpha"] == pytest.approx(-8, rel=0.03)


@pytest.mark.slow
def test_devon_silt_is_fitted_to_0_4_mm():
    case = read_case(example_cases()["devon-silt"])
    column, curve = replace(case.columns[0], lenses=False), case.setups[0].curves[0]
    assert calibrate(column, curve.time, curve.values, cells=100, tolerance=5e-5).rmse < 0.4e-3


@pytest.mark.parametrize(
    ("time", "heave", "parameters", "message"),
    [
        ([1, 2], [1e-3, 2e-3], ["k0"], "'hydraulic_conductivity'"),
        ([1, 2], [1e-3, 2e-3], "beta", "list of different names"),
        ([1, 2], [1e-3, 2e-3], [], "list of different names"),
        ([2, 1], [1e-3, 2e-3], ["beta"], "time must rise"),
        ([0, 2], [0, 2e-3], ["alpha", "beta"], "cannot fix 2"),
        ([1, 2], [0, 0], ["beta"], "cannot fix 1"),
        ([0, 2], [5e-3, 7e-3], ["beta"], "first reading"),
        ([1, 2], [2.5, 3.8], ["beta"], "Check its unit"),
    ],
)
def test_bad_input_is_refused(time, heave, parameters, message):
    with pytest.raises(InputError, match=message):
        calibrate(COLUMN, time, heave, parameters)
