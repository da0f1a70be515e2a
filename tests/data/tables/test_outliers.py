import itertools

import numpy as np
import pytest

from scratch.data import load_dataset
from scratch.numerics.checks import InputError


def factorial(seed=0):
    """Sixty synthetic tests, whose strength runs from about 200 to 1,300."""
    design = itertools.product([2, 4, 6, 8, 10], [7, 14, 28], [14, 16, 18, 20])
    cement, days, water = np.array(list(design), dtype=float).T
    generator = np.random.default_rng(seed)
    density = generator.normal(1.7, 0.03, 60).round(3)
    strength = 70 * cement**0.8 * days**0.3 * (16 / water) ** 0.5 * generator.normal(1, 0.04, 60)
    return {"cement": cement, "days": days, "water": water, "density": density, "UCS": strength}


def doubts_of(table, **options):
    doubts = load_dataset(table, "UCS", **options).remarks.doubtful
    return [(doubt.line, doubt.column, doubt.value) for doubt in doubts]


@pytest.mark.parametrize("factor", [10, 0.1, 1000, 0.001, -1])
@pytest.mark.parametrize("name", list(factorial()))
def test_a_slip_is_named_and_left_as_it_is(name, factor):
    table = factorial()
    table[name][30] *= factor
    assert doubts_of(table) == [(31, name, table[name][30])]
    dataset = load_dataset(table, "UCS")
    np.testing.assert_array_equal(np.c_[dataset.X, dataset.y].T, list(table.values()))
    assert np.flatnonzero(dataset.doubtful).tolist() == [30]
    assert f"line 31, column '{name}'" in dataset.remarks.doubts()[0]


@pytest.mark.parametrize(("row", "factor"), [(0, 10), (59, 0.1)])
def test_a_slipped_target_is_found_even_near_its_columns_range(row, factor):
    table = factorial()
    table["UCS"][row] *= factor
    assert doubts_of(table) == [(row + 1, "UCS", table["UCS"][row])]


def test_slips_do_not_hide_each_other():
    table = factorial()
    table["density"][[3, 20, 40]] *= [10, 10, 0.1]
    assert [line for line, *_ in doubts_of(table)] == [4, 21, 41]


def test_an_outlier_need_not_be_a_slipped_point():
    table = factorial()
    table["density"][5] = 2.7
    assert doubts_of(table) == [(6, "density", 2.7)]


@pytest.mark.parametrize("code", [-999, 9999, -9999, -99, -99.9, -999.25, 99999])
@pytest.mark.parametrize("name", ["water", "UCS"])
def test_a_missing_value_code_stops_the_run(name, code):
    table = factorial()
    table[name][4:40:3] = code
    with pytest.raises(InputError, match=f"line 5, column '{name}': '{code}.*exclude-lines 5 8 "):
        load_dataset(table, "UCS")
    assert len(load_dataset(table, "UCS", exclude_lines=range(5, 41, 3)).y) == 48


def test_999_inside_its_column_is_a_measurement():
    table = factorial()
    table["UCS"][np.argmin(abs(table["UCS"] - 999))] = 999
    assert doubts_of(table) == []


@pytest.mark.parametrize("value", [-999, 180])
def test_the_user_can_keep_or_exclude_a_line(value):
    table = factorial()
    table["water"][7] = value
    kept, excluded = (
        load_dataset(table, "UCS", **{k: [8]}) for k in ["keep_lines", "exclude_lines"]
    )
    assert kept.X[7, 2] == value and not kept.doubtful.any()
    assert 8 not in excluded.lines and not excluded.doubtful.any()
    assert "Rows excluded as you asked: 1 (line 8)." in excluded.remarks.sentences()


@pytest.mark.filterwarnings("error")
def test_a_target_of_zeros_and_ones_has_no_slips():
    table = factorial()
    assert doubts_of(table | {"UCS": (table["UCS"] > 400) * 1.0}) == []


def test_lone_levels_and_a_control_are_no_slips():
    standard = np.array([6, 28, 100, 10.0])
    others = [(0, 2, 4, 8, 12), (7, 14, 56, 90), (25, 50, 200, 400), (1, 3, 5, 20)]
    X = [standard, *(np.where(np.arange(4) == j, v, standard) for j in range(4) for v in others[j])]
    table = dict(zip(["cement", "days", "pressure", "cycles"], np.transpose(X), strict=True))
    assert doubts_of(table | {"UCS": 100 + X @ np.array([50, 3, 1, -4])}) == []


def with_a_control(design, replicates, generator):
    """A correct synthetic table, in which cement makes the soil 4 to 50 times as strong."""
    doses = [[2, 4, 6, 8], [4, 6, 8], [8, 10, 12], [5, 10, 15, 20]][generator.integers(4)]
    base, series = [doses[1], 28, 18, 0], [doses, [3, 7, 90, 365], [14, 16, 20], [1, 3, 5, 50]]
    at_random = generator.uniform([doses[0], 7, 14, 0], [doses[-1], 90, 22, 10], (30, 4))
    rows = {
        "series": [[*base[:j], v, *base[j + 1 :]] for j in range(4) for v in series[j]],
        "factorial": list(itertools.product(doses, [7, 28, 90], [16, 20], [0])),
        "random": at_random.round(1).tolist(),
    }[design]
    X = np.repeat([*rows, [0, 28, 18, 0]], replicates, axis=0).astype(float)
    cement, days, water, cycles = X.T
    gain = np.exp(generator.uniform(1, 4)) * (cement / 6) ** 0.9 * (days / 28) ** 0.35
    strength = 1000 / water * (1 + gain) * (0.6 + 0.4 * np.exp(-cycles / 3))
    table = {"cement": cement, "days": days, "water": water, "cycles": cycles}
    if generator.random() < 0.4:
        table["density"] = generator.normal(1.7, 0.03, len(X)).round(2)
    return table | {"UCS": strength * generator.lognormal(0, generator.uniform(0.02, 0.12), len(X))}


@pytest.mark.parametrize("replicates", [1, 3])
@pytest.mark.parametrize("design", ["series", "factorial", "random"])
def test_under_one_correct_table_in_twenty_with_a_control_is_doubted(design, replicates):
    generator = np.random.default_rng(replicates)
    tables = (with_a_control(design, replicates, generator) for _ in range(30))
    assert np.mean([bool(doubts_of(table)) for table in tables]) < 0.05


@pytest.mark.parametrize(
    ("replicates", "name", "row"),
    [(1, "days", 0), (1, "water", -7), (1, "UCS", 5), (3, "cement", 0), (3, "UCS", -1)],
)
def test_a_slip_is_still_named_in_a_series_with_a_control(replicates, name, row):
    table = with_a_control("series", replicates, np.random.default_rng(3))
    table[name][row] *= 10
    assert doubts_of(table) == [(row % len(table[name]) + 1, name, table[name][row])]


def test_a_value_that_was_repeated_is_no_slip():
    table = {name: np.r_[values, values[30]] for name, values in factorial().items()}
    table["UCS"][[30, 60]] *= [10, 11]
    assert doubts_of(table) == []
    table = factorial()
    table["water"][[3, 9]] = 180
    assert doubts_of(table) == []


def test_a_thawed_control_is_told_from_a_lost_minus_sign_by_its_strength():
    temperature, water = np.array(
        [*itertools.product([-2, -5, -10, -20], range(14, 19)), (20, 16)]
    ).T
    frozen = 8000 * np.abs(temperature) ** 0.8 / water
    assert doubts_of({"T": temperature, "w": water, "UCS": frozen}) == [(21, "T", 20)]
    assert doubts_of({"T": temperature, "w": water, "UCS": [*frozen[:-1], 300]}) == []


def test_a_density_of_zero_is_no_dose():
    table = factorial()
    table["density"][5] = 0
    assert doubts_of(table) == [(6, "density", 0)]


@pytest.mark.parametrize("n_rows", [pytest.param(15, marks=pytest.mark.slow), 40, 200])
def test_clean_skewed_tables_are_seldom_doubted(n_rows):
    generator, flags = np.random.default_rng(n_rows), []
    for _ in range(3000 // n_rows):
        table = {
            "water": generator.normal(20, 3, n_rows),
            "lime": generator.uniform(0, 10, n_rows),
            "fines": generator.lognormal(2, 1, n_rows),
            "salt": generator.exponential(2, n_rows),
        }
        trend = 0.2 * table["lime"] - 0.1 * table["water"] + 0.5 * np.log(table["fines"])
        table["UCS"] = np.exp(6 + trend + generator.normal(0, 0.3, n_rows))
        flags += load_dataset(table, "UCS").doubtful.tolist()
    assert np.mean(flags) < 0.01


@pytest.mark.parametrize("value", [0, -1])
def test_a_broken_specimen_is_doubted_but_a_row_of_true_zeros_is_not(value):
    table = factorial()
    table["UCS"][40] = value
    assert doubts_of(table) == [(41, "UCS", value)]
    table["UCS"][36:45] = 0
    assert doubts_of(table) == []
