from itertools import product

import numpy as np
import pytest

from scratch.learn.region import region_of, squared_gaps


def uniform(*shape, seed=0):
    return np.random.default_rng(seed).uniform(size=shape)


def test_tested_rows_are_inside_and_few_of_their_kind_are_not():
    X = uniform(400, 4) * [1e-10, 1, 1e5, 0] + 1e-9
    region = region_of(X[:200])
    assert not region.outside(X[:200]).any()
    assert 0 < region.outside(X[200:]).mean() < 0.12


def test_a_full_factorial_covers_its_box_and_no_more():
    region = region_of(list(product([0, 1], [0, 0.5, 1], np.linspace(0, 1, 9))))
    assert not region.outside(uniform(500, 3)).any()
    assert region.outside([[1.001, 0.5, 0.5], [0, -0.001, 0]]).all()


def test_the_empty_corner_of_an_l_and_the_hole_of_a_ring():
    X = uniform(600, 2)
    corner = region_of(X[X.min(axis=1) < 0.2])
    assert corner.outside([[0.5, 0.5], [0.9, 0.9]]).all()
    assert corner.outside(uniform(200, 2, seed=1) * [0.2, 1]).mean() < 0.12
    assert region_of(X[np.hypot(*(X - 0.5).T) > 0.3]).outside([[0.5, 0.5]]).all()


def test_inputs_that_always_went_together():
    X = uniform(100, 8)
    X[:, 1] = X[:, 0]
    together, apart = [0.5] * 8, [0.4, 0.6] + [0.5] * 6
    assert region_of(X).outside([together, apart]).tolist() == [False, True]


def test_a_level_is_judged_by_its_own_rows():
    is_peat = np.arange(100) < 50
    density = np.where(is_peat, 900, 1700) + 200 * uniform(100)
    region = region_of(np.column_stack([density, is_peat, ~is_peat]))
    assert region.outside([[1000, 1, 0], [1800, 1, 0]]).tolist() == [False, True]


def test_gaps_agree_with_brute_force_across_blocks():
    X, tested, groups = uniform(600, 2), uniform(2000, 2, seed=1), np.arange(2000) % 3
    squares = ((X[:, None] - tested) ** 2).sum(axis=2)
    np.testing.assert_allclose(squared_gaps(X, tested), squares.min(axis=1), atol=1e-12)
    squares[groups[:600, None] == groups] = np.inf
    to_others = squared_gaps(X, tested, (groups[:600], groups))
    np.testing.assert_allclose(to_others, squares.min(axis=1), atol=1e-12)


def test_the_gaps_that_count_are_those_between_the_groups_given():
    water, stress = np.array(list(product([14, 18, 22], np.linspace(0, 1, 11)))).T
    assert region_of(np.c_[water, stress], groups=water).reach == pytest.approx(0.5**2)
    assert region_of(np.c_[water, stress], groups=range(33)).reach == pytest.approx(0.1**2)


def test_near_replicates_do_not_shrink_the_region():
    generator = np.random.default_rng(0)
    X = 10 + generator.random((40, 3)).repeat(3, axis=0)
    X[:, 0] += generator.normal(0, 0.005, 120)
    assert region_of(X).outside(10 + generator.uniform(0.1, 0.9, (500, 3))).mean() < 0.1
