"""The whole study, with the real Committee, on designs that can mislead it."""

from itertools import product
from unittest.mock import patch

import numpy as np
import pytest
from matplotlib.figure import Figure

from scratch.data import load_dataset
from scratch.learn import LinearRegression
from scratch.numerics.checks import InputError
from scratch.plots.canvas import report_figure
from scratch.plots.responses import plot_contour, plot_response
from scratch.plots.scores import plot_parity
from scratch.reports.study import study_summary
from scratch.studies.strength import QUICK, run_study
from scratch.studies.strength.answers import typical_test
from tests.studies.lab_designs import batches, factorial


def study_of(columns, model=None, **options):
    return run_study(load_dataset(columns, "UCS", **options), model=model, effort=QUICK)


def linear_study_of(columns, **options):
    """Save a plane, and spare the time of the Committee that would only be set beside it."""
    with patch("scratch.studies.strength.tuning.Committee", lambda **_: LinearRegression()):
        return study_of(columns, "Linear", **options)


def said(study):
    return " ".join(study_summary(study))


@pytest.fixture(scope="module")
def clean():
    return study_of(factorial())


def test_a_clean_table_raises_no_alarm(clean):
    assert clean.model_name == "Committee" and clean.accuracy.scores.r2 > 0.98
    alarms = ["oubtful", "move together", "not beat", "factor of", "To save it"]
    assert [word for word in alarms if word in said(clean)] == []
    assert "Committee" in clean.stability.rmse


def test_every_result_displays_briefly(clean):
    shown = {"study": clean, **vars(clean)}
    assert [name for name, value in shown.items() if len(repr(value)) > 700] == []


def test_the_curves_follow_the_formula_and_the_contour_takes_the_strongest_pair(clean):
    curve = clean.responses["cement"].curve
    cement, days, water = curve.rows.T
    truth = 90 * cement**0.8 * days**0.25 * np.exp(-0.03 * (water - 14))
    assert curve.supported.all() and curve.predicted == pytest.approx(truth, rel=0.06)
    assert np.all(
        (clean.responses["cement"].low < truth) & (truth < clean.responses["cement"].high)
    )
    assert (clean.contour.first.name, clean.contour.second.name) == ("cement", "days")


def test_curves_pass_through_a_designs_centre_or_else_a_central_test_with_no_luck():
    star = np.array([[0.0, 0], [-1, 0], [1, 0], [0, -1], [0, 1]])
    errors, y = np.array([9.0, -3, 1, 0, 2]), np.array([5.0, 4, 6, 3, 1])
    assert typical_test(star, y, errors).tolist() == [0, 0]
    assert typical_test(star[1:], y[1:], errors[1:]).tolist() == [0, -1]


def test_a_skewed_input_gets_a_log_axis_with_plain_numbers():
    k = np.geomspace(1e-10, 1e-7, 30)
    study = linear_study_of({"k": k, "UCS": 30 + np.log(k)})
    with report_figure(1, 1) as figure:
        axes = plot_response(figure.axes[0], study.responses["k"], "UCS")
        assert "1e−09" in [label.get_text() for label in axes.get_xticklabels()]


def test_shapley_values_add_up_to_the_saved_models_predictions(clean):
    shapley = clean.shapley
    predicted = clean.predictor.model.predict(clean.dataset.X[shapley.rows])
    assert shapley.mean + sum(shapley.values.values()) == pytest.approx(predicted)


def test_the_equation_finds_the_power_law_and_its_text_gives_its_predictions(clean):
    equation, X = clean.equation, clean.dataset.X
    text = equation.text(["B1", "B2", "B3"]).replace("^", "**")
    pasted = eval(text, {"EXP": np.exp, "LN": np.log, "B1": X[:, 0], "B2": X[:, 1], "B3": X[:, 2]})
    assert pasted == pytest.approx(equation.model.predict(X))
    assert repr(equation).startswith("UCS = ") and equation.model.form_ == "power law"
    exponents = [equation.coefficients[term] for term in ["LN(cement)", "LN(days)"]]
    assert exponents == pytest.approx([0.8, 0.25], abs=0.03)


@pytest.mark.slow
def test_near_replicates_stay_together_so_the_error_holds_for_new_batches():
    study = study_of(batches(30, seed=0))
    assert (np.ptp(study.held_out.folds.reshape(30, 3), axis=1) == 0).all()
    assert "Near-replicates" in said(study)
    new = study.predictor.predict(batches(300, seed=1)).scores()
    assert study.accuracy.scores.rmse == pytest.approx(new["rmse"], rel=0.25)
    assert new["coverage"] > 0.8 and study.responses["cement"].curve.supported.mean() > 0.7


@pytest.mark.slow
def test_two_binders_dosed_in_step_are_one_input_and_no_leak():
    columns = factorial()
    columns["UCS (kPa)"] = 150 * columns["cement"] + 0.1 * columns["UCS (kPa)"]
    study = study_of({"lime": 2 * columns["cement"], **columns})
    assert study.inputs.ranking[0] == "lime & cement"
    assert "depends most on 'lime & cement'" in said(study)
    assert not study.dataset.remarks.suspicious
    lime, cement = study.responses["lime & cement"].curve.rows.T[:2]
    assert lime == pytest.approx(2 * cement)


@pytest.mark.parametrize("column", ["UCS (kPa)", "water"])
@pytest.mark.slow
def test_a_slipped_decimal_point_heads_the_summary_and_is_not_a_tested_value(clean, column):
    columns = factorial()
    columns[column][30] *= 10
    study = study_of(columns)
    _, _, first, _, third, *_ = study_summary(study)  # after the answer and the columns
    assert "ine 31" in first and column in first and "Without the doubtful" in third
    assert study.accuracy.n_rows == 60 and study.accuracy_without_doubtful.n_rows == 59
    without = study.accuracy_without_doubtful.scores.rmse
    assert without == pytest.approx(clean.accuracy.scores.rmse, rel=0.3)
    assert study.predictor.predict({"cement": 6, "days": 28, "water": 100}).extrapolated.all()
    assert study.responses["water"].curve.values.max() == 20


@pytest.mark.slow
def test_a_missing_value_code_stops_the_study_and_if_kept_the_predictor_says_it_is_useless():
    columns = factorial()
    columns["UCS (kPa)"][4] = -9999
    with pytest.raises(InputError, match="line 5"):
        study_of(columns)
    study = study_of(columns, keep_lines=[5])
    assert "Do not rely" in said(study)
    assert "did not beat the mean" in repr(study.predictor.predict(factorial()))


@pytest.mark.slow
def test_a_text_column_is_an_input_with_its_own_curve_and_term():
    columns = factorial()
    is_lime = np.random.default_rng(1).integers(2, size=60)
    columns["UCS (kPa)"] *= np.where(is_lime, 0.4, 1)
    study = study_of({"binder": np.where(is_lime, "lime", "cement"), **columns})
    assert study.accuracy.scores.r2 > 0.95 and '(binder="' in repr(study.equation)
    with_cement, with_lime = study.responses["binder"].curve.predicted
    assert with_lime / with_cement == pytest.approx(0.4, abs=0.05)


@pytest.mark.parametrize("partner", [["CH", "ML", "SP"], [1, 0, 0], [30, 12, 2]])
@pytest.mark.slow
def test_a_column_that_follows_the_soil_shares_its_curve(partner):
    columns, soil = factorial(), np.random.default_rng(0).integers(3, size=60)
    columns["UCS (kPa)"] += 200 * soil
    names = np.array(["clay", "loam", "sand"])
    study = linear_study_of({"soil": names[soil], "kind": np.array(partner)[soil], **columns})
    response = study.responses["soil & kind"]
    assert response.levels == list(names) and response.curve.supported.all()
    assert np.diff(response.curve.predicted) == pytest.approx([200, 200], abs=70)


def test_a_flag_beside_its_complement_is_not_drawn_backwards():
    columns, soaked = factorial(), np.random.default_rng(0).integers(2, size=60)
    columns["UCS (kPa)"] += 300 * (1 - soaked)
    study = linear_study_of({"soaked": soaked, "dry": 1 - soaked, **columns})
    assert np.diff(study.responses["soaked & dry"].curve.predicted) == pytest.approx(-300, abs=70)


def test_a_level_whose_only_test_is_doubtful_is_not_drawn():
    columns, soil = factorial(), np.array(["clay", "silt"] * 30)
    soil[30], columns["water"][30] = "peat", 180
    study = linear_study_of({"soil": soil, **columns}, inputs=["soil", *list(columns)[:3]])
    axes = plot_response(Figure().subplots(), study.responses["soil"], "UCS")
    assert [label.get_text() for label in axes.get_xticklabels()] == ["clay", "silt"]
    peat = {"soil": "peat", "cement": 4, "days": 28, "water": 16}
    assert study.predictor.predict(peat).reasons == ["soil outside 'clay', 'silt'"]


@pytest.mark.slow
def test_three_groups_get_one_model_throughout_and_a_caution():
    columns, soil = factorial(), np.random.default_rng(0).integers(3, size=60)
    columns["UCS (kPa)"] *= np.array([0.8, 1, 1.3])[soil]
    study = study_of({"soil": soil, **columns}, group="soil")
    assert study.held_out.winners == ["Committee"] * 3 and sum(study.stability.wins.values()) == 3
    compared = study.choice.trials["Committee"].validation.rmse
    assert study.accuracy.scores.rmse == pytest.approx(compared)
    assert "With only 3 groups" in said(study)


@pytest.mark.slow
def test_a_clearly_better_model_is_named():
    summary = said(study_of(factorial(), model="Linear"))
    assert "(Linear, scored on" in summary and "give --model Committee" in summary


@pytest.mark.slow
def test_on_noise_no_model_is_recommended_for_coming_nearer_to_the_mean():
    *X, y = np.random.default_rng(0).normal(10, 2, (4, 200))
    study = study_of({**dict(zip("abc", X, strict=True)), "UCS": y}, "Forest")
    gain, margin = study.stability.gain("Linear", over="Forest")
    assert gain > margin and "None of the other five models beats the mean" in said(study)


@pytest.mark.slow
def test_curves_do_not_pass_through_a_soil_in_which_nothing_happens():
    fines, load = np.array(list(product([3.0, 8, 14, 25, 40], [0, 25, 50, 100]))).T
    heave = np.maximum(fines - 15, 0) * np.exp(-load / 80)
    study = study_of({"fines": fines, "load": load, "UCS": heave})
    first, *_, last = study.responses["load"].curve.predicted
    assert first - last > 5


@pytest.mark.slow
def test_a_target_over_decades_is_drawn_on_log_scales_and_never_falls_by_100_per_cent():
    columns = factorial()
    columns["UCS (kPa)"] = 10 ** (-0.4 * columns["cement"]) * columns["days"] ** 0.5
    study = study_of(columns)
    assert "cement goes from 2 to 10" in said(study) and "100 %" not in said(study)
    parity, contour = Figure().subplots(1, 2)
    plot_parity(parity, study.dataset.y, study.held_out.predicted, "k", logarithmic=True)
    assert parity.get_xscale() == parity.get_yscale() == "log"
    levels = plot_contour(contour, study.contour, "k").collections[0].levels
    assert np.diff(np.log(levels)) == pytest.approx(np.log(levels[1] / levels[0]))


def test_a_lone_input_is_not_compared_with_others():
    cycles = np.arange(16.0)
    summary = said(linear_study_of({"cycles": cycles, "UCS": 200 - 5 * cycles + np.sin(cycles)}))
    assert "As cycles goes from 0 to 15" in summary and "other inputs" not in summary


def test_a_level_with_two_tests_is_named():
    binder = np.array(["cement", "lime"] * 29 + ["slag"] * 2)
    summary = said(linear_study_of({"binder": binder, **factorial()}))
    assert "so few tests: binder = 'slag' (2)." in summary


def test_three_equal_test_rows_do_not_condemn_a_good_model():
    cycles = np.repeat(np.arange(8.0), 3)
    table = load_dataset({"cycles": cycles, "UCS": 200 - 9 * cycles + np.sin(range(24))}, "UCS")
    study = run_study(table, split="paper", model="Linear", effort=QUICK)
    assert study.accuracy.n_groups == 1 and study.accuracy.scores.r2 <= 0
    assert study.predictor.verdict.r2 > 0.99
