from itertools import product

import numpy as np
import pytest

from scratch.data import load_dataset
from scratch.explain import moving_together
from scratch.explain.inputs import derived_inputs

A, B, C = np.random.default_rng(0).uniform(1, 2, (3, 60))


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ([A, B, C], [[0], [1], [2]]),
        ([A, B, 5 - A / 2], [[0, 2], [1]]),
        ([A, np.exp(30 * A), B], [[0, 1], [2]]),
        ([A, B, 100 - A - B, C], [[0], [1], [2], [3]]),
        ([A, A + B, C], [[0], [1], [2]]),  # r = 0.7
        ([A, np.ones(60), np.ones(60)], [[0], [1], [2]]),
    ],
    ids=["independent", "in step", "along a curve", "a mixture", "loosely", "constant"],
)
def test_the_sets(columns, expected):
    assert moving_together(np.column_stack(columns)) == expected


def test_a_category_joins_the_number_that_it_fixes():
    soil = np.arange(60) % 3
    X = np.column_stack([np.eye(3)[soil], A, np.array([88, 12, 40])[soil]])
    assert moving_together(X, [[0, 1, 2], [3], [4]]) == [[0, 2], [1]]


def test_neither_a_factorial_design_nor_chance_in_a_short_table_joins_inputs():
    assert len(moving_together(list(product([2, 4, 8], [7, 28], [0, 1, 5])))) == 3
    assert len(moving_together(np.random.default_rng(0).normal(size=(14, 10)))) == 10


def derived_columns(X, inputs=None):
    return sorted(derived_inputs(X, inputs or [[k] for k in range(X.shape[1])]).inputs)


FORMULAS = {
    "saturation": lambda w, rho: w * 2.7 / (2.7 / rho - 1),
    "bulk density": lambda w, rho: 1000 * rho * (1 + w / 100),
    "ratio": lambda w, rho: w / (rho - 1) ** 0.5,
    "remainder": lambda w, rho: 100 - w - 30 * rho,
}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", FORMULAS)
def test_a_derived_input_is_found_in_any_place_and_follows_its_formula(name, seed):
    generator, formula = np.random.default_rng(seed), FORMULAS[name]
    free = generator.uniform([10, 1.4, 0], [22, 1.8, 9], (150, 3))
    if seed % 2:
        free = np.array(list(product([10, 16, 22], [1.4, 1.6, 1.8], [0, 3, 9])))
    order = generator.permutation(4)
    X = np.c_[free, formula(*free.T[:2]).round(1)][:, order]
    column = order.tolist().index(3)
    assert derived_columns(X) == [[column]] and len(moving_together(X)) == 4
    new = np.array([[13, 1.7, 5, 0]])[:, order]
    trend = derived_inputs(X, [[0], [1], [2], [3]]).trend(new)
    assert trend[0] == pytest.approx(np.eye(4)[column] * formula(13, 1.7), rel=0.02)


def test_where_no_inputs_are_independent_the_last_is_the_derived_one():
    X = load_dataset("concrete").X
    binder = X[:, :3].sum(axis=1)
    assert derived_columns(X) == []
    assert derived_columns(np.c_[X, binder, X[:, 3] / binder]) == [[8], [9]]


def test_a_derived_input_does_not_join_the_one_that_it_follows_closely():
    X = np.column_stack([A, B, 3 * A + B])
    assert np.corrcoef(X.T)[0, 2] > 0.9 and moving_together(X) == [[0], [1], [2]]


def test_an_untreated_control_does_not_join_the_doses_of_a_factorial():
    X = np.array([(0, 0), *product([8, 10], [4, 5])]).repeat(3, axis=0)
    assert np.corrcoef(X.T)[0, 1] > 0.9 and moving_together(X) == [[0], [1]]


@pytest.mark.parametrize("seed", range(3))
def test_as_many_properties_as_soils_count_as_one_input(seed):
    X = np.c_[np.random.default_rng(seed).uniform(1, 2, (5, 5))[np.arange(60) % 5], A]
    assert moving_together(X) == [[0, 1, 2, 3, 4], [5]] and not derived_columns(X)


def test_chance_derives_no_input_of_a_table_with_few_rows_to_spare():
    tables = np.random.default_rng(0).normal(size=(10, 64, 60))
    assert not any(derived_columns(X) for X in tables)


def test_a_chain_of_close_pairs_does_not_join_its_independent_ends():
    generator = np.random.default_rng(0)
    chain = [generator.normal(size=300)]
    for _ in range(30):
        chain.append(0.93 * chain[-1] + 0.37 * generator.normal(size=300))
    r = np.corrcoef(chain)
    sets = moving_together(np.transpose(chain))
    assert len(sets) < 20 and min(r[np.ix_(each, each)].min() for each in sets) > 0.6


def test_a_mixs_name_follows_its_doses_but_a_soils_name_leads_its_properties():
    level, inputs = np.arange(24) % 6, [[0], [1], list(range(2, 8))]
    X = np.column_stack([level // 2, level % 2, np.eye(6)[level]])
    assert moving_together(X, inputs) == [[0], [1], [2]]
    assert derived_inputs(X, inputs).trend(X)[:, 2:].tolist() == X[:, 2:].tolist()
    X[:, 0] = np.array([30, 55, 41, 72, 28, 60])[level]
    assert moving_together(X, inputs) == [[0, 1, 2]] and not derived_columns(X, inputs)


def test_no_factor_of_a_saturated_orthogonal_array_is_derived():
    a, b, c = np.array(list(product([0, 1], repeat=3))).T
    assert not derived_columns(1.0 + np.column_stack([a, b, c, a ^ b, a ^ c, b ^ c, a ^ b ^ c]))
    a, b = np.array(list(product(range(5), repeat=2))).T
    assert not derived_columns(1.0 + np.column_stack([a, *((b + k * a) % 5 for k in range(5))]))
