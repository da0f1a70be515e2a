from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from scratch.explain import response_curve, response_surface, typical_row
from scratch.explain.inputs import Derived
from scratch.numerics.checks import InputError

X = np.array(list(product([2, 4, 9], [7, 28, 90], [10, 15, 20])), dtype=float)


def strength(rows):
    return rows[:, 0] * np.log(rows[:, 1]) - rows[:, 2]


def test_a_curve_is_the_function_with_the_other_inputs_at_a_central_test():
    assert typical_row(X).tolist() == [4, 28, 15]
    scatter = np.random.default_rng(0).normal(size=len(X))
    curve = response_curve(strength, X, strength(X) + scatter, [0])
    assert {2, 4, 9} <= set(curve.values) and np.ptp(curve.values) == 7
    assert curve.supported.all() and not curve.discrete
    assert_allclose(curve.predicted, curve.values * np.log(28) - 15)
    assert_allclose(curve.adjusted, curve.tested * np.log(28) - 15 + scatter)


def test_a_curve_stops_where_the_tests_do():
    cold = np.array(list(product(range(9), range(9))), dtype=float)
    cold = cold[cold.min(axis=1) <= 2]  # An L: no test has both inputs high.
    curve = response_curve(lambda rows: rows[:, 0], cold, cold[:, 0], [0], base=[0, 8])
    assert curve.supported[curve.values <= 2].all()
    assert not curve.supported[curve.values >= 4].any()
    surface = response_surface(lambda rows: rows[:, 0], cold, [0], [1])
    assert surface.supported[[0, 0, -1, -1], [0, -1, 0, -1]].tolist() == [True, True, True, False]


@pytest.mark.parametrize("n_levels", [4, 40])
def test_a_partner_follows_as_it_does_in_the_tests(n_levels):
    cement = np.linspace(2, 8, n_levels).repeat(2)
    table = np.column_stack([np.tile([7, 28], n_levels), cement, cement / 2])
    curve = response_curve(lambda rows: rows[:, 1] + rows[:, 2], table, 1.5 * cement, [1, 2])
    assert_allclose(curve.predicted, 1.5 * curve.values)
    assert curve.supported.all()


def test_a_category_gives_a_point_for_each_level():
    table = np.column_stack([np.eye(3)[np.arange(12) % 3], np.arange(12) // 3])
    curve = response_curve(lambda rows: rows @ [5, 1, 3, 0], table, np.zeros(12), [0, 1, 2])
    assert curve.discrete and curve.predicted.tolist() == [5, 1, 3]
    assert_array_equal(curve.tested, np.arange(12) % 3)


def test_a_surface_has_a_row_for_each_value_of_the_second_input():
    surface = response_surface(strength, X, [0], [1], base=[0, 0, 20])
    assert_allclose(surface.predicted, np.outer(np.log(surface.second), surface.first) - 20)


def test_refusals():
    with pytest.raises(InputError, match="share a column"):
        response_surface(strength, X, [0], [1, 0])
    with pytest.raises(InputError, match="base has 2 values"):
        response_curve(strength, X, strength(X), [0], base=[1, 2])


def test_a_partner_follows_round_a_bend_and_the_points_are_dense_where_the_tests_are():
    water = np.random.default_rng(0).lognormal(4, 1, 400)
    table = np.column_stack([water, 1000 / (20 + water)])
    curve = response_curve(lambda rows: rows[:, 1], table, table[:, 1], [0, 1])
    bulk = curve.values < np.quantile(water, 0.9)
    assert bulk.mean() > 0.8 and curve.supported[bulk].all()
    assert_allclose(curve.predicted[bulk], 1000 / (20 + curve.values[bulk]), rtol=0.1)
    assert curve.values[[0, -1]].tolist() == [water.min(), water.max()]


@pytest.mark.parametrize("partner", [[[0, 1], [1, 0], [0, 1]], [[1], [0], [1]], [[88], [12], [40]]])
def test_a_category_keeps_its_levels_beside_another_or_a_number(partner):
    levels = np.hstack([np.eye(3), partner])
    table = levels[np.arange(12) % 3]
    curve = response_curve(lambda rows: rows[:, 0], table, np.zeros(12), range(table.shape[1]))
    assert curve.values.tolist() == [0, 1, 2]
    assert_array_equal(curve.rows, levels)


def test_a_number_that_a_category_fixes_is_drawn_at_its_tested_values():
    table = np.column_stack([[88, 12, 40], np.eye(3)])[np.arange(12) % 3]
    curve = response_curve(lambda rows: rows[:, 1], table, np.zeros(12), [0, 1, 2, 3])
    assert (curve.values.tolist(), curve.predicted.tolist()) == ([12, 40, 88], [0, 0, 1])


def test_a_number_that_is_0_or_1_is_not_taken_for_half_of_a_category():
    soaked = np.arange(10) % 2
    table = np.column_stack([soaked, 1 - soaked])
    curve = response_curve(lambda rows: 5 * rows[:, 0], table, 5 * soaked, [0, 1], number=True)
    assert (curve.values.tolist(), curve.predicted.tolist()) == ([0, 1], [0, 5])


def test_tests_keep_their_ratio_to_the_curve_of_a_target_that_spans_decades():
    generator = np.random.default_rng(0)
    inputs, ratio = generator.uniform(0, 1, (50, 2)), generator.uniform(0.8, 1.25, 50)

    def permeability(rows):
        return 10 ** (rows[:, 0] - 5 * rows[:, 1] - 5)

    y = ratio * permeability(inputs)
    curve = response_curve(permeability, inputs, y, [0], base=[0, 0.8], logarithmic=True)
    np.testing.assert_allclose(curve.adjusted, ratio * 10 ** (inputs[:, 0] - 9))


def test_a_derived_input_is_recomputed_along_a_curve_and_over_a_surface():
    table = np.c_[X, 100 - X[:, 0] - X[:, 2]]
    derived = Derived(table, [[3]])
    curve = response_curve(lambda rows: rows[:, 3], table, table[:, 3], [0], derived=derived)
    assert_allclose([curve.predicted, curve.rows[:, 3]], [85 - curve.values] * 2)
    assert_allclose(curve.adjusted, 85 - curve.tested)
    surface = response_surface(lambda rows: rows[:, 3], table, [0], [2], derived=derived)
    assert_allclose(surface.predicted, 100 - np.add.outer(surface.second, surface.first))
    assert curve.supported.all() and surface.supported.all()


@pytest.mark.parametrize("seed", range(5))
def test_a_partner_with_a_bend_and_scatter_is_not_put_on_a_line(seed):
    generator = np.random.default_rng(seed)
    moisture = generator.uniform(10, 30, 60)
    suction = 1e5 * np.exp(-0.3 * moisture + generator.normal(0, 0.3, 60))
    curve = response_curve(lambda rows: rows[:, 1], np.c_[moisture, suction], suction, [0, 1])
    ratios = curve.predicted / (1e5 * np.exp(-0.3 * curve.values))
    assert ratios.min() > 0 and np.median(ratios) == pytest.approx(1, abs=0.2)
    assert np.all(np.diff(curve.predicted) <= 0)
