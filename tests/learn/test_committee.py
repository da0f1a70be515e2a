from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratch.learn import Committee, MLPRegressor
from scratch.learn.committee import blend, gaussian_process
from scratch.learn.committee.blend import blending_weights
from scratch.learn.committee.gaussian_process import (
    GaussianProcess,
    covariance,
    minus_log_marginal_likelihood,
    unpack,
)
from scratch.learn.committee.leaving_out import process_errors, ridge_errors
from scratch.learn.committee.warping import InputWarp, TargetWarp

GENERATOR = np.random.default_rng(0)
X = GENERATOR.uniform(-1, 1, (300, 3))
TRUTH = np.exp(np.sin(2 * X[:, 0]) + X[:, 1] / 2)
Y = TRUTH * GENERATOR.normal(1, 0.02, 300)


def fitted(X, y):
    return Committee(n_networks=2, random_state=0).fit(X, y)


def test_the_evidence_and_its_gradient():
    logs, rows, y = np.random.default_rng(1).normal(size=9), X[:15], Y[:15]
    noise, (broad, local) = unpack(logs)
    d_broad, d_local = (
        np.linalg.norm((rows[:, None] - rows) * p[1:], axis=2) for p in (broad, local)
    )
    C = 1 + 4 / 3 * rows @ rows.T + (noise + 1e-6) * np.eye(15)
    C += broad[0] * np.exp(-(d_broad**2) / 2) + local[0] * (1 + d_local) * np.exp(-d_local)
    value, gradient = minus_log_marginal_likelihood(logs, rows, y)
    assert_allclose(value, (y @ np.linalg.solve(C, y) + np.linalg.slogdet(C)[1]) / 2)
    ends = [
        [minus_log_marginal_likelihood(logs + s * h, rows, y)[0] for h in np.eye(9)]
        for s in (1e-5, -1e-5)
    ]
    assert_allclose(gradient, np.subtract(*ends) / 2e-5, atol=1e-6)


def test_a_process_finds_the_noise_and_the_idle_input():
    y = np.sin(3 * X[:150, 0]) + X[:150, 1] ** 2 + np.random.default_rng(1).normal(0, 0.1, 150)
    process = GaussianProcess()
    left_out_errors = process_errors(process.fit_and_invert(X[:150], y), y, np.arange(150))
    assert_allclose(left_out_errors.std(), 0.1, rtol=0.2)
    assert process.parts_[0, 3] < process.parts_[0, 1:3].min() / 4


def test_the_hyperparameters_are_where_the_prior_balances_the_likelihood(monkeypatch):
    monkeypatch.setattr(gaussian_process, "TUNING_STEPS", 200)
    rows, y = X[:12, :1], np.sin(3 * X[:12, 0])
    noise, parts = gaussian_process.most_probable_hyperparameters(rows, y)
    logs = np.log(np.r_[noise, parts.ravel()])
    pull = (np.log([0.05, 3, 1.2, 0.05, 9]) - logs) / np.square([3, 1.5, 1.5, 3, 1.5])
    assert_allclose(minus_log_marginal_likelihood(logs, rows, y)[1], pull, atol=0.1)
    assert np.abs(pull).max() > 0.5


GROUPS = np.array([0, 3, 0, 1, 2, 2, 0, 4, 5, 5, 0, 0])


def test_a_process_leaves_out_each_group_as_refitting_would():
    rows, y, process = X[:12], Y[:12], GaussianProcess()
    errors = process_errors(process.fit_and_invert(rows, y), y, GROUPS)
    C = covariance(rows, rows, process.parts_)[0] + process.noise_ * np.eye(12)
    for own in np.arange(6)[:, None] == GROUPS:
        refitted = C[np.ix_(own, ~own)] @ np.linalg.solve(C[np.ix_(~own, ~own)], y[~own])
        assert_allclose(errors[own], y[own] - refitted)


def test_penalised_least_squares_leaves_out_each_group_as_refitting_would():
    def slopes(J, y):
        return np.linalg.solve(J.T @ J + 0.3 * np.eye(3), J.T @ y)

    J, y = X[:12], Y[:12]  # One group has more rows than J has columns.
    errors = ridge_errors(J, y - J @ slopes(J, y), 0.3, GROUPS)
    for own in np.arange(6)[:, None] == GROUPS:
        assert_allclose(errors[own], y[own] - J[own] @ slopes(J[~own], y[~own]))


def test_blending_weights_by_hand():
    assert_allclose(blending_weights(np.array([[1.0, 0], [0, 2]])), [0.8, 0.2])
    # The second only repeats the first one's mistakes, three times over.
    assert_allclose(blending_weights(np.array([[1.0, -1], [3, -3]])), [1, 0])
    assert_allclose(blending_weights(np.zeros((2, 3))), [0.5, 0.5])


def test_only_amounts_that_a_logarithm_evens_out_are_logged():
    even = np.linspace(-3, 3, 41)
    table = np.c_[np.exp(even), even + 4, np.exp(even) - 1, even > 2]
    warp = InputWarp().fit(table)
    assert (warp.knees_ > 0).tolist() == [True, False, False, False]
    assert_allclose(warp.transform(table)[:, 0], even / even.std() / 2, atol=1e-12)
    below = warp.transform([[x, 0, 0, 0] for x in (-1, 0, 0.01, 0.05, 1)])[:, 0]
    assert np.all(np.diff(below) > 0)


@pytest.mark.parametrize(
    ("levels", "sign"),
    [
        ([7, 28, 90], 1),
        ([6, 7, 8, 27, 28, 29, 89, 90, 91], 1),
        ([0, 1, 3, 5, 13], 1),
        ([-20, -10, -5, -2, -1], -1),
        ([2, 4, 6, 8], 0),
        ([3, 6, 10], 0),
        ([7, 90], 0),
    ],
    ids=str,
)
def test_the_levels_decide_the_scale_however_often_each_was_tested(levels, sign):
    for extra in [], [levels[0]] * 30, [levels[-1]] * 30:
        assert np.sign(InputWarp().fit(np.c_[levels + extra]).knees_) == sign


def test_strength_has_no_peak_between_wide_curing_ages():
    def strength(cement, cycles, days):
        return (100 + 150 * cement) * days / (days + 5) * (0.6 + 0.4 * np.exp(-cycles / 2))

    tested = np.repeat(list(product([2, 5, 8], [0, 2, 8], [7, 28, 90])), 3, axis=0)
    measured = strength(*tested.T) * np.random.default_rng(0).normal(1, 0.02, 81)
    between = np.array([[5, 2, days] for days in (14, 45, 60, 75)])
    assert_allclose(fitted(tested, measured).predict(between), strength(*between.T), rtol=0.05)


def test_a_rate_varied_over_decades_about_a_base_test_is_predicted_unseen():
    rate = np.r_[0.01, 0.1, 1, 10, 100, np.ones(10)]
    frost = np.r_[np.full(5, -5), -1, -2, -3, -10, -20, np.full(5, -5)]
    water = np.r_[np.full(10, 18), 12, 14, 16, 20, 22]
    table, y = np.c_[rate, frost, water], 600 * rate**0.12 * (-frost) ** 0.6 * (18 / water) ** 0.4
    for row in 1, 3, 6, 8:
        model = fitted(np.delete(table, row, axis=0), np.delete(y, row))
        assert_allclose(model.predict(table[[row]]), y[row], rtol=0.1)


def test_a_frost_is_logged_as_the_same_degrees_below_zero_would_be():
    degrees, new = np.c_[[0.2, 0.5, 1, 2, 5, 10, 20]], np.c_[[-1, 0.1, 7, 30]]
    turned = InputWarp().fit(-degrees)
    assert_allclose(turned.transform(-new), InputWarp().fit(degrees).transform(new))
    assert_allclose(np.corrcoef(turned.transform(-degrees).T, np.log(degrees).T), 1)


def test_a_response_that_soars_near_an_inputs_top_is_smooth_between_the_tests():
    def creep(humidity):
        return (-np.log(humidity[:, 0] / 100)) ** -0.5

    tested, between = np.c_[np.repeat([50, 75, 90, 95, 98, 99], 3)], np.c_[[60, 70, 85, 93, 97]]
    measured = creep(tested) * np.random.default_rng(0).normal(1, 0.02, 18)
    assert_allclose(fitted(tested, measured).predict(between), creep(between), rtol=0.06)


@pytest.mark.parametrize("power", [1.0, 0.5, 0.0])
def test_a_target_warp_is_undone(power):
    y = np.exp(X[:, 0]) if power == 0 else (2 + X[:, 0]) ** (1 / power)
    line = MLPRegressor((), solver="lm", alpha=0, tol=1e-12, random_state=0)
    assert_allclose(TargetWarp(line, power).fit(X, y).predict(X), y, rtol=1e-6)


def test_it_gets_close_to_the_truth_and_beats_one_network():
    model = fitted(X[:80], Y[:80])
    network = MLPRegressor(12, "tanh", solver="bayes", random_state=0).fit(X[:80], Y[:80])
    assert 1 - model.score(X[80:], TRUTH[80:]) < min(1e-3, 1 - network.score(X[80:], TRUTH[80:]))
    assert model.weights_.min() >= 0
    assert_allclose(model.weights_.sum(), 1)


def test_the_forest_gets_weight_for_a_step_but_not_for_remembering_replicates():
    assert fitted(X[:100, 0], (X[:100, 0] > 0) + 0.02 * Y[:100]).weights_[-1] > 0.3
    rows = np.repeat(np.arange(30), 4)
    y = TRUTH[rows] * np.random.default_rng(1).normal(1, 0.02, 120)
    assert fitted(X[rows], y).weights_[-1] < 0.05


def test_rows_far_from_those_seen_get_bounded_positive_predictions():
    model = fitted(np.exp(3 * X[:60]), Y[:60])
    assert model.warp_.knees_.all()
    predicted = model.predict([[0, 0, 0], [-5, 1, 1], [1e12, 1e12, 1], [-1e12, 1e-300, 1]])
    assert np.all((predicted > 0.49 * Y.min()) & (predicted < 2 * Y.max()))


@pytest.mark.parametrize("shift", [-Y[:60].min(), -100, 1e9])
def test_targets_may_be_zero_negative_or_far_from_zero(shift):
    assert fitted(X[:60], Y[:60] + shift).score(X[60:], TRUTH[60:] + shift) > 0.99


def test_categories_keep_their_means():
    means = np.array([10.0, 30, 15, 50])
    y = means.repeat(10) + np.random.default_rng(1).normal(0, 0.5, 40)
    assert_allclose(fitted(np.eye(4).repeat(10, axis=0), y).predict(np.eye(4)), means, atol=0.5)


@pytest.mark.parametrize("n_rows", [1, 2, 3])
def test_tiny_tables(n_rows):
    y = Y[:n_rows]
    assert_allclose(fitted(X[:n_rows], y).predict(X[:n_rows]), y, rtol=1e-9, atol=np.ptp(y))


def test_long_and_wide_tables_keep_to_the_budgets(monkeypatch):
    monkeypatch.setattr(blend, "PROCESS_ROWS", 50)
    monkeypatch.setattr(blend, "NETWORK_WEIGHTS", 4)
    order = np.argsort(X[:, 0])
    model = fitted(X[order], Y[order])
    assert [len(member.model.rows_) for member in model.members_[:-1]] == [50]
    assert model.score(X, TRUTH) > 0.99


@pytest.mark.parametrize("power", [1.0, 0.0])
@pytest.mark.slow
def test_a_long_table_keeps_the_process_on_the_scale_that_suits_it(power):
    plane = 4 + X @ [2, 1, 0.9]
    assert fitted(X, plane if power else np.exp(plane)).members_[0].power == power


def test_every_member_is_judged_on_groups_that_it_did_not_see(monkeypatch):
    judged = []
    monkeypatch.setattr(
        blend, "blending_weights", lambda e: judged.append(e.std(axis=1)) or e[:, 0]
    )
    # Each soil has an offset of deviation 1, which only its own rows can tell.
    soil = np.arange(120) % 15
    table, offsets = np.c_[X[soil], X[:120, 0]], np.random.default_rng(1).normal(size=15)
    y = 10 + offsets[soil] / offsets.std() + 0.02 * Y[:120]
    for groups in [np.arange(120), soil.astype(str)]:
        Committee(random_state=0).fit(table, y, groups)
    assert judged[0].max() < 0.4 and judged[1].min() > 0.7


def test_a_team_of_networks_is_judged_by_the_mean_of_their_errors(monkeypatch):
    judged = []
    monkeypatch.setattr(blend, "blending_weights", lambda e: judged.append(e) or np.ones(len(e)))
    monkeypatch.setattr(blend, "leave_out_errors", lambda member, rows: np.ones(len(rows.y)))
    Committee(n_networks=4, random_state=0).fit(X[np.arange(20) % 9], Y[:20])
    assert_allclose(judged[0][:4].T ** 2, [[1, 1, 1, 1.5]] * 9)  # Replicates count once.


def test_one_group_is_as_good_as_none():
    given, default = (Committee(random_state=0).fit(X[:30], Y[:30], g) for g in (["A"] * 30, None))
    assert_allclose(given.weights_, default.weights_)


def test_a_target_that_spans_decades_is_right_at_its_low_end_too():
    permeability = 10 ** (2.2 * X[:, 0] + 0.5 * X[:, 1] - 7)
    measured = permeability * 10 ** np.random.default_rng(1).normal(0, 0.15, 300)
    decades_out = np.log10(fitted(X[:70], measured[:70]).predict(X[70:]) / permeability[70:])
    assert np.quantile(np.abs(decades_out), 0.9) < 0.2


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.slow
def test_the_luck_of_the_largest_values_does_not_decide_the_scale(seed):
    generator = np.random.default_rng(seed)
    inputs, noise = generator.uniform(-1, 1, (60, 3)), generator.normal(size=60)
    permeability = 10 ** (inputs @ [2.2, 1.0, 0.4] + 0.2 * noise)
    zero_up_to_a_threshold = np.abs(20 * np.maximum(inputs @ [1, 0.3, 0], 0) + 0.1 * noise)
    assert blend.needs_logarithms(blend.Rows(inputs, permeability, np.arange(60)))
    assert not blend.needs_logarithms(blend.Rows(inputs, zero_up_to_a_threshold, np.arange(60)))


@pytest.mark.parametrize(
    "y",
    [
        np.abs(100 * np.exp(-4 * (1 + X[:, 0])) + np.random.default_rng(1).normal(0, 0.3, 300)),
        np.maximum(20 * X[:, 0], 0.01),
    ],
    ids=["noise about zero", "a limit of detection"],
)
def test_values_that_stand_for_zero_do_not_put_the_committee_on_a_log_scale(y):
    assert np.percentile(y[:70], 90) > 100 * np.percentile(y[:70], 10)
    assert not fitted(X[:70], y[:70]).logarithmic_
