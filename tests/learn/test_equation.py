from itertools import combinations, product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratch.learn import LinearRegression, ShortEquation, cross_val_predict, r2_score
from scratch.learn.equation import best_subsets
from scratch.numerics.checks import InputError

NAMES = ["cement", "days", "cycles", "idle"]
X = np.random.default_rng(0).uniform([2, 3, 0, -1], [10, 90, 12, 1], (80, 4))
X[:, 2] = X[:, 2].round()
X[0, 2] = 0


def pasted(text, rows):
    """Work out the text as a spreadsheet would."""
    cells = dict(zip(NAMES, rows.T, strict=True))
    return eval(text.replace("^", "**"), {"LN": np.log, "EXP": np.exp}, cells)


@pytest.mark.parametrize(
    ("form", "text"),
    [
        ("power law", "31*cement^0.82*days^0.31*EXP(-0.04*cycles)"),
        ("power law", "2e-09*cement^-1.5"),
        ("power law", "300*days^0.3*(cycles+1)^-0.25"),
        ("products", "9 + 2*idle - 3*LN(cycles+1)"),
        ("linear", "-12.5 + 4*cement - 0.3*cycles"),
        ("products", "3 - 0.2*cement^2 + 1.5*cycles*LN(days)"),
    ],
)
def test_a_known_equation_is_recovered(form, text):
    equation = ShortEquation().fit(X, pasted(text, X))
    assert (equation.form_, equation.text(NAMES)) == (form, text)
    assert equation.columns_ == [k for k, name in enumerate(NAMES) if name in text]


def test_a_power_law_is_recovered_through_noise():
    y = pasted("31*cement^0.8*days^0.3", X) * np.random.default_rng(1).normal(1, 0.03, 80)
    equation = ShortEquation().fit(X, y)
    assert equation.form_ == "power law"
    assert_allclose(equation.coef_, [0.8, 0.3], atol=0.02)


@pytest.mark.parametrize("seed", range(8))
def test_the_pasted_text_gives_the_predictions(seed):
    generator = np.random.default_rng(seed)
    signal = np.sin(X / X.max(axis=0) @ generator.normal(size=(4, 2))).sum(axis=1)
    y = 10.0 ** generator.integers(-12, 9) * (np.exp(signal) if seed % 2 else signal)
    equation = ShortEquation(max_terms=4).fit(X[:60], y[:60])
    assert 1 <= len(equation.coef_) <= 4
    assert_allclose(pasted(equation.text(NAMES), X), equation.predict(X), rtol=1e-10)


def test_noise_earns_no_terms_even_in_triplicate():
    y = np.random.default_rng(0).normal(size=80)
    assert ShortEquation().fit(X, y).columns_ == []
    assert r2_score(y, cross_val_predict(ShortEquation(), X, y)) < 0.01
    jitter = np.random.default_rng(1).normal(0, 0.003, (90, 4))
    assert ShortEquation().fit(X[:30].repeat(3, axis=0) + jitter, y[:30].repeat(3)).columns_ == []


def test_an_input_and_its_logarithm_are_not_set_against_each_other():
    density = np.linspace(1.7, 1.8, 50)
    equation = ShortEquation().fit(density, 5 + np.sin(20 * density))
    assert len(equation.coef_) == 1


def test_swapping_finds_the_pair_that_adding_alone_misses():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 100))
    table, y = np.column_stack([a + b + noise / 2, a, b]), a + b

    def score(pair):
        return LinearRegression().fit(table[:, pair], y).score(table[:, pair], y)

    assert list(best_subsets(table, y, 2)) == [[], [0], [1, 2]]
    assert max(combinations(range(3), 2), key=score) == (1, 2)


def test_names():
    equation = ShortEquation().fit(X, 2 * X[:, 1] + 1)
    assert equation.text() == "1 + 2*x2"
    with pytest.raises(InputError, match="names has 2"):
        equation.text(["a", "b"])


def test_factors_varied_one_at_a_time_are_not_multiplied():
    base, levels = [6, 28, 5, 0], [[2, 4, 8, 10], [7, 14, 56, 90], [0, 1, 10, 20]]
    rows = np.array([[*base[:k], x, *base[k + 1 :]] for k in range(3) for x in levels[k]] * 2)
    y = rows[:, 0] * np.log(rows[:, 1]) * (2 + np.exp(-rows[:, 2] / 3)) - 40
    terms = ShortEquation().fit(rows, y).terms_
    assert {len({factor.column for factor in term}) for term in terms} == {1}


@pytest.mark.parametrize("text", ["12*cement^0.5*(-idle)^-0.45", "9 + 2*days - 3*LN(-cycles+1)"])
def test_a_frost_has_a_logarithm_once_its_sign_is_turned(text):
    cold = np.c_[X[:, :2], -X[:, 2], -np.exp(3 * X[:, 3])]
    assert ShortEquation().fit(cold, pasted(text, cold)).text(NAMES) == text


@pytest.mark.parametrize("seed", range(20))
def test_a_permeability_gets_a_power_law_that_is_right_at_its_low_end(seed):
    truth = 10 ** (0.4 * X[:30, 0] - 0.04 * X[:30, 1] - 7)
    measured = truth * 10 ** np.random.default_rng(seed).normal(0, 0.3, 30)
    equation = ShortEquation().fit(X[:30], measured)
    assert equation.form_ == "power law"
    assert abs(np.median(np.log10(equation.predict(X[:30]) / truth))) < 0.3


@pytest.mark.parametrize("decades", [False, True])
def test_a_power_law_is_scaled_to_have_the_right_mean(decades):
    truth = X[:, 0] ** (5 if decades else 2)
    y = truth * np.random.default_rng(0).lognormal(0, 0.3, 80)
    equation = ShortEquation(max_terms=1).fit(X[:, :1], y)
    assert (equation.form_, equation.spans_decades_) == ("power law", decades)
    fit = equation.predict(X[:, :1])
    assert_allclose(np.mean(y / fit) if decades else y.mean() / fit.mean(), 1, rtol=2e-3)


def test_the_luck_of_a_few_specimens_earns_no_terms_however_many_stages_each_has():
    specimen, stage = np.divmod(np.arange(180), 15)
    table = np.c_[X[specimen, :3], stage]
    y = 3 * stage + np.random.default_rng(0).normal(0, 5, 12)[specimen]
    assert ShortEquation().fit(table, y, specimen).columns_ == [3]
    assert len(ShortEquation().fit(table, y).columns_) > 1


def test_three_soils_still_leave_room_for_an_equation():
    y = pasted("31*cement^0.8*days^0.3", X)
    assert ShortEquation().fit(X, y, np.arange(80) % 3).columns_ == [0, 1]


def test_eight_mixes_are_enough_for_three_main_effects():
    design = np.repeat(list(product([2, 8], [7, 28], [12, 20])), 3, axis=0)
    y = 500 + design @ [50, 12, -25] + np.random.default_rng(0).normal(0, 15, 24)
    equation = ShortEquation().fit(design, y)
    assert equation.form_ == "linear"
    assert_allclose(equation.coef_, [50, 12, -25], rtol=0.05)
