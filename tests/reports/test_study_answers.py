"""The study's summary and report answer as the formulas behind synthetic tables say."""

import re
from dataclasses import replace
from html import unescape
from itertools import product

import numpy as np
import pytest
from matplotlib.figure import Figure

from scratch.data import load_dataset
from scratch.plots.responses import plot_response
from scratch.reports.page import Report
from scratch.reports.study import study_report, study_summary
from scratch.reports.study.answers import add_equation
from scratch.reports.study.summary import the_other_models
from scratch.studies.strength import QUICK, run_study

pytestmark = pytest.mark.slow


def study_of(columns, model=None, **options):
    return run_study(load_dataset(columns, "q", **options), model=model, effort=QUICK)


def strength(w, rho, cycles):
    return 90 * rho**4.5 * np.exp(-0.08 * w) * (1 + cycles) ** -0.15


@pytest.fixture(scope="module")
def with_saturation():
    w, rho, cycles = np.array(list(product([12, 15, 18], [1.45, 1.6, 1.75], [0, 2, 5, 10]))).T
    q = strength(w, rho, cycles) * np.random.default_rng(0).normal(1, 0.02, len(w))
    saturation = (w * 2.7 / (2.7 / rho - 1)).round(1)
    columns = {"Sr": saturation, "w": w, "rho": rho, "cycles": cycles, "Gs": np.full(len(w), 2.7)}
    return study_of(columns | {"q (kPa)": q})


def test_the_answer_comes_first_with_its_unit_and_then_the_columns(with_saturation):
    answer, used, unused, *rest = study_summary(with_saturation)
    assert f"{with_saturation.accuracy.scores.rmse:.3g} kPa" in answer and "most on 'rho'" in answer
    assert used.startswith("Inputs: Sr, w, rho, cycles") and "'Gs'" in unused
    assert [line.split()[0] for line in rest if "'Sr'" in line] == ["Derived"]


@pytest.mark.parametrize("name", ["w", "rho"])
def test_inputs_that_were_varied_independently_each_have_a_true_curve(with_saturation, name):
    curve = with_saturation.responses[name].curve
    saturation, w, rho, cycles = curve.rows.T
    assert curve.supported.all() and np.ptp(w) * np.ptp(rho) == 0
    assert saturation == pytest.approx(w * 2.7 / (2.7 / rho - 1), rel=0.02)
    assert curve.predicted == pytest.approx(strength(w, rho, cycles), rel=0.06)
    axes = plot_response(Figure().subplots(), with_saturation.responses[name], "q")
    assert "adjusted for the other inputs" in axes.get_legend().get_texts()[0].get_text()


def test_a_derived_input_takes_no_share_of_a_prediction(with_saturation):
    shapley, predictor = with_saturation.shapley, with_saturation.predictor
    predicted = predictor.predict_matrix(with_saturation.dataset.X[shapley.rows])
    assert shapley.mean + sum(shapley.values.values()) == pytest.approx(predicted)
    assert np.abs(shapley.values["Sr"]).max() < 0.03 * np.abs(shapley.values["w"]).max()


@pytest.mark.parametrize("seed", range(2))
def test_the_summary_gives_the_true_shares_of_variance_in_an_orthogonal_array(seed):
    generator = np.random.default_rng(seed)
    a, b = np.array(list(product(range(5), repeat=2))).repeat(2, axis=0).T
    levels = generator.permutation([a, b, (a + b) % 5, (a + 2 * b) % 5])
    pressure = np.array([25, 50, 100, 200, 400])[levels[1]]
    effects = np.array([-21 * levels[0], 0.3 * pressure, 7 * levels[2], 0 * levels[3]])
    columns = {"w": 14 + 2 * levels[0], "cp": pressure, "K": 88 + levels[2], "T": -5 - levels[3]}
    study = study_of(columns | {"q": generator.normal(200 + effects.sum(axis=0), 2)})
    shares = effects.var(axis=1) / effects.var(axis=1).sum()
    assert study.inputs.sobol.total_order == pytest.approx(shares, abs=0.04)
    scatter = np.sqrt(study.dataset.y.reshape(25, 2).var(axis=1, ddof=1).mean())
    assert f"standard deviation is {scatter:.3g}." in " ".join(study_summary(study))
    drawn = 100 * study.inputs.sobol.total_order
    answer, *rest = study_summary(study)
    assert "depends most on 'cp'." in answer
    assert f"'cp' {drawn[1]:.0f} %, 'w' {drawn[0]:.0f} %" in " ".join(rest)


@pytest.mark.parametrize("levels", [["TRUE", "FALSE"], ["1:3", "1:5"], ['6" mould', "May-1"]])
def test_the_pasted_formula_compares_no_text_and_gives_the_equations_value(levels):
    cement, level = np.random.default_rng(0).uniform(2, 10, 24).round(1), np.arange(24) % 2
    columns = {"cement": cement, "kind": np.array(levels)[level]}
    q = 100 * cement**0.7 * (1 + level)
    study = study_of(columns | {"q": q}, "Linear", inputs=list(columns))
    add_equation(report := Report(), study)
    page = unescape(report._repr_html_())
    formula = re.findall("<pre>=(.*)</pre>", page)[0].replace("^", "**")
    cells = {"EXP": np.exp, "LN": np.log}
    for cell, holds in re.findall(r">(B\d)</td><td[^>]*>(.*?)</td>", page):
        is_level = re.fullmatch("1 if kind = (.*), otherwise 0", holds)
        cells[cell] = columns["kind"] == is_level[1] if is_level else columns[holds]
    assert eval(formula, cells) == pytest.approx(q, rel=1e-3) and '"' not in formula
    assert "decimal points and English function names" in page
    by_name = study.equation.text(["B1", "B2"])
    assert 'COUNTIF(B2,"=' in by_name and "B2=" not in by_name


def test_a_model_with_a_lower_error_is_named_even_if_one_fold_makes_the_gap(with_saturation):
    study, trials = with_saturation, with_saturation.choice.trials
    ours = trials["Committee"]
    trials = trials | {"Committee": replace(ours, validation=replace(ours.validation, rmse=900))}
    rmse = study.stability.rmse | {"Committee": np.array([2000.0, 1, 1, 1, 1])}
    study = replace(
        study,
        choice=replace(study.choice, trials=trials),
        stability=replace(study.stability, rmse=rmse),
    )
    assert re.search(
        r"did better \(RMSE .* against 900 kPa.*to be sure\.$", the_other_models(study)
    )
    useless = replace(study, accuracy=replace(study.accuracy, r2_interval=(-9, 0.7)))
    assert "give --model" in the_other_models(useless)


def test_the_report_explains_a_label_a_doubt_and_linked_inputs():
    generator = np.random.default_rng(0)
    cement, days = np.array(list(product([2, 4, 6, 8, 10], [3, 7, 28, 90]))).repeat(3, axis=0).T
    q = 40 * cement * days**0.3 * generator.normal(1, 0.02, len(days))
    q[31] *= 10  # A slipped decimal point, on line 32.
    batch = [f"B{row // 6}" for row in range(len(q))]
    columns = {"Batch": batch, "cement": cement, "lime": cement / 2, "days": days, "q": q}
    page = unescape(study_report(study_of(columns, model="Linear")).files()["report.html"].decode())
    assert "Rows with the same Batch were held out together (10 groups)" in page
    assert "Rows with a doubtful value (1) were kept" in page and "line 32" in page
    assert "or move with it, follow it" in page and "cement & lime" in page


def test_the_curves_of_a_target_that_spans_decades_have_a_logarithmic_axis():
    e, clay = np.array(list(product(np.linspace(0.4, 1.2, 6), [10, 20, 30, 40]))).T
    k = 10 ** (-9 + 3 * e - 0.05 * clay) * np.random.default_rng(0).normal(1, 0.05, len(e))
    study = study_of({"e": e, "clay": clay, "q": k})
    assert plot_response(Figure().subplots(), study.responses["e"], "k").get_yscale() == "log"
