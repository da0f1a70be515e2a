from dataclasses import replace

import numpy as np
import pytest

from scratch.data.cases import example_cases, read_case
from scratch.numerics.checks import InputError
from scratch.numerics.sampling import scale_to_bounds, sobol_points
from scratch.reports.output import json_bytes
from scratch.soil import simulate
from scratch.studies.heave.importance import interpolate, spline_terms
from scratch.studies.heave.network import fit_network, split_runs
from scratch.studies.heave.paper import reproduce_heave, study_surrogate
from scratch.studies.heave.runs import DURATION, RANGES, final_heave_ratios, paper_column, sweep
from tests.studies.quick_papers import quick_heave_results


@pytest.fixture(scope="module")
def results():
    return quick_heave_results()


@pytest.mark.slow
def test_beta_is_calibrated_to_eight_per_cent_within_the_papers_range(results):
    assert -40 < results.base_case.calibrated_beta < -8
    assert results.base_case.readings["base case"] == pytest.approx(8, rel=0.01)


@pytest.mark.slow
def test_elastic_heave_and_the_front_slow_down(results):
    run = results.base_case.elastic
    assert run.hours[60] == 60
    for series in run.heave_ratio, run.front_depth:
        assert 0 < series[-1] - series[60] < 0.1 * series[60]


@pytest.mark.slow
def test_open_lenses_cap_the_pore_pressure_at_the_load(results):
    elastic, with_lenses = results.base_case.elastic, results.base_case.with_lenses
    load = 101.3e3 + 2000  # the surcharge, and the column's weight
    assert with_lenses.pore_pressure.max() < load < elastic.pore_pressure.max()
    assert with_lenses.share_in_tension == 0 < elastic.share_in_tension
    assert (np.diff(elastic.temperature) > 0).all()


@pytest.mark.slow
def test_water_at_the_cold_end_is_shut_out_and_the_surcharge_is_not_felt(results):
    readings = results.base_case.readings
    assert readings["water at the cold end"] == pytest.approx(readings["no water"], rel=0.05)
    assert readings["no water"] < readings["base case"] / 2
    assert readings["no surcharge"] == pytest.approx(readings["base case"], rel=1e-3)
    assert readings["lenses open, no surcharge"] > 1.2 * readings["lenses open"]


@pytest.mark.slow
def test_no_beta_in_the_papers_range_lets_water_in_at_the_cold_end():
    ends = {"top_temperature": 5, "bottom_temperature": -5}
    ratios = final_heave_ratios([replace(paper_column(beta), **ends) for beta in (-8, -40)])
    assert ratios == pytest.approx([2.6, 2.1], abs=0.1)


@pytest.mark.slow
def test_each_row_of_the_sweep_is_a_solver_run(results):
    column = paper_column(results.base_case.calibrated_beta, *results.sweep.X[50])
    alone = simulate(column, DURATION).heave_ratio[-1]
    assert results.sweep.heave_ratio[50] == pytest.approx(alone, rel=0.01)


@pytest.mark.slow
def test_heave_rises_with_k0_and_falls_with_solid_conductivity(results):
    X, y = results.sweep.X, results.sweep.heave_ratio
    wetter_and_slower = (X[:, None, 0] > 1.02 * X[:, 0]) & (X[:, None, 1] < X[:, 1] / 1.02)
    assert (y[:, None] > y)[wetter_and_slower].all()
    r_k0, r_lambda, _ = results.sweep.correlations.r[2]
    assert r_k0 > -r_lambda > 0
    assert np.sign(results.sweep.regression.coefficients).tolist() == [1, 1, -1]
    assert (results.sweep.regression.p_values < 0.01).all()


def test_251_runs_are_split_as_in_the_paper():
    split = split_runs(251)
    assert (len(split.train), len(split.test), len({*split.train, *split.test})) == (197, 49, 246)


@pytest.mark.slow
def test_the_network_reaches_a_test_r2_of_0_999(results):
    surrogate = results.surrogate
    test = surrogate.split.test
    assert [layer.shape for layer in surrogate.weights] == [(2, 5), (5, 1)]
    errors = (surrogate.predicted - results.sweep.heave_ratio)[test]
    r2 = 1 - np.mean(errors**2) / np.var(results.sweep.heave_ratio[test])
    assert surrogate.test_r2 == pytest.approx(r2, abs=1e-12)
    assert r2 >= 0.999


@pytest.mark.slow
def test_the_reported_weights_act_on_inputs_scaled_to_plus_and_minus_one(results):
    X, y, surrogate = results.sweep.X, results.sweep.heave_ratio, results.surrogate

    def scaled(values, like):
        known = like[surrogate.split.train]
        return 2 * (values - known.min(axis=0)) / np.ptp(known, axis=0) - 1

    hidden = np.tanh(scaled(X, X) @ surrogate.weights[0] + surrogate.biases[0])
    output = hidden @ surrogate.weights[1] + surrogate.biases[1]
    np.testing.assert_allclose(output[:, 0], scaled(surrogate.predicted, y), atol=1e-9)


@pytest.mark.slow
def test_every_trainer_and_loss_gains_from_more_than_one_hidden_unit(results):
    curves = results.surrogate.test_r2_by_trainer | results.surrogate.test_r2_by_loss
    assert len({tuple(curve) for curve in curves.values()}) == 6
    for curve in curves.values():
        assert len(curve) == 10
        assert curve[0] < 0.99 < curve[4]


@pytest.mark.slow
def test_our_network_has_the_solvers_sobol_indices(results):
    ours, solver = results.surrogate.importance.sobol, results.solver.sobol
    np.testing.assert_allclose(ours.total_order, solver.total_order, atol=0.005)
    assert solver.first_order[0] > solver.total_order[1]


@pytest.mark.slow
def test_the_published_network_agrees_with_table_2_on_every_reading_but_the_printed(results):
    printed, *others = results.published.values()
    assert printed.r[0] < 0 < printed.r[1]
    for measures in others:
        assert measures.r[0] > -measures.r[1] > 0
        assert measures.sobol.total_order[0] > measures.sobol.total_order[1]
    assert [measures.garson[0] > 0.5 for measures in others] == [False, False, True]


def test_test_runs_play_no_part_in_the_fit_and_a_seed_fixes_it(monkeypatch):
    monkeypatch.setattr("scratch.studies.heave.paper.size_curves", lambda *arguments: {})
    X, split = scale_to_bounds(sobol_points(30, 2), RANGES), split_runs(30)
    y = np.sqrt(1e10 * X[:, 0] / X[:, 1])
    spoilt = y + np.isin(np.arange(30), split.test)
    first, second = (study_surrogate(X, target, split, range(2), print) for target in (y, spoilt))
    assert first.test_r2 > second.test_r2
    scores = {"test_r2": 0, "tanh_output_test_r2": 0, "interpolation_test_r2": 0}
    first, second = (json_bytes(replace(one, **scores)) for one in (first, second))
    assert first == second


@pytest.mark.slow
def test_a_seed_fixes_the_sweep():
    first, again = (np.column_stack(sweep(-22, 2, random_state=4)) for _ in range(2))
    np.testing.assert_array_equal(first, again)


def test_too_few_runs_are_refused_before_any_work():
    with pytest.raises(InputError, match="n_runs"):
        reproduce_heave(n_runs=5)


def test_a_misspelt_network_setting_is_refused():
    with pytest.raises(InputError, match="hidden_layer_sizes"):
        fit_network([[1, 2], [2, 1]], [1, 2], hidden=3)


@pytest.mark.exercise(spline_terms, mistake=("distances**3", "distances**2"))
def test_spline_terms():
    terms = spline_terms(np.array([[3.0, 4], [0, 2]]), np.array([[0.0, 0], [3, 2], [0, 4]]))
    np.testing.assert_allclose(terms, [[125, 8, 27, 1, 3, 4], [8, 27, 8, 1, 0, 2]])


def test_interpolation_in_one_input_is_the_natural_cubic_spline():
    spline = interpolate(np.array([[0.0], [1], [2]]), np.array([0.0, 1, 0]))
    x = np.array([0, 0.25, 0.5, 1])
    np.testing.assert_allclose(spline(x[:, None]), 1.5 * x - 0.5 * x**3, atol=1e-12)


def test_interpolation_passes_through_every_run_and_follows_a_smooth_surface():
    def surface(X):
        return np.sqrt(1e10 * X[:, 0]) - np.log(X[:, 1])

    X, fresh = (scale_to_bounds(sobol_points(251, 2, seed), RANGES) for seed in (0, 1))
    spline = interpolate(X, surface(X))
    np.testing.assert_allclose(spline(X), surface(X), atol=1e-8)
    assert np.abs(spline(fresh) - surface(fresh)).mean() < 1e-3


def test_the_example_case_is_the_same_column():
    example = read_case(example_cases()["paper-column"])
    theirs = next(column for column in example.columns if not column.lenses)
    ours = paper_column(theirs.layers[0].soil.beta)
    assert ours.layers[0].soil == theirs.layers[0].soil
    for name in "height", "top_temperature", "bottom_temperature", "surcharge":
        assert getattr(ours, name) == pytest.approx(getattr(theirs, name))
    assert ours.water_conditions == theirs.water_conditions
