from itertools import combinations, product

import numpy as np
import pytest

from scratch.learn import (
    RandomForestRegressor,
    cross_val_predict,
    near_replicate_groups,
    replicate_groups,
    replicates,
    root_mean_squared_error,
)
from scratch.learn.replicates import distance_of_a_new_specimen, effects, single_linkage


def batches(generator, n_batches, n_specimens, n_measured=1):
    """Synthetic: the specimens of a batch differ a little in the first `n_measured` inputs."""
    batch = np.arange(n_batches).repeat(n_specimens)
    shares = generator.random((n_batches, 3))[batch]
    y = shares @ [200, 300, 200] + 100 * generator.normal(size=n_batches)[batch]
    shares[:, :n_measured] += generator.normal(0, 0.005, (len(batch), n_measured))
    return np.round([1.6, 2, 15] + [0.2, 8, 7] * shares, 3), y, batch


def share_kept_whole(found, batch):
    return np.mean([np.ptp(found[batch == k]) == 0 for k in np.unique(batch)])


@pytest.mark.parametrize("with_target", [True, False])
@pytest.mark.parametrize("n_measured", [1, 3])
@pytest.mark.parametrize(("n_batches", "n_specimens"), [(30, 3), (40, 2), (12, 6), (300, 3)])
def test_batches_are_found(n_batches, n_specimens, n_measured, with_target):
    X, y, batch = batches(np.random.default_rng(0), n_batches, n_specimens, n_measured)
    found = near_replicate_groups(X, y if with_target else None)
    assert share_kept_whole(found, batch) >= 0.9
    assert found.max() + 1 >= 0.75 * n_batches


@pytest.mark.parametrize("seed", range(20))
def test_no_unit_or_origin_changes_a_group(seed):
    generator = np.random.default_rng(seed)
    X = np.array(list(product([14.0, 18, 22], [50, 100, 200, 400], [-20, -15, -10, -5])))
    X[:, seed % 3] += seed % 2 * generator.normal(0, 0.3, 48).round(1)  # Without it, ties abound.
    y = X @ [-6, 0.5, -0.5] + generator.normal(0, 3, 48)
    units = generator.choice([-1, 1], 3) * 10 ** generator.uniform(-9, 9, 3)
    converted = (X + generator.choice([0, 273.15, -32], 3)) * units
    for target, converted_target in (y, 1e-6 * y + 1), (None, None):
        a, b = near_replicate_groups(X, target), near_replicate_groups(converted, converted_target)
        assert np.array_equal(a[:, None] == a, b[:, None] == b)
    assert near_replicate_groups(X, y).max() + 1 < 48


def test_an_effect_is_the_deviation_of_the_terms_that_hold_its_input():
    Z = np.random.default_rng(0).normal(size=(1000, 5))
    y = 3 * Z[:, 0] + Z[:, 1] ** 2 + 2 * Z[:, 2] * Z[:, 3]
    v = np.var(Z[:, 2] * Z[:, 3])
    shrunk = 2 * v**0.5 * v / (v + 1 / 4)  # by the penalty of n/4 on a product
    expected = [3 * Z[:, 0].std(), np.std(Z[:, 1] ** 2), shrunk, shrunk, 0]
    assert effects(Z, y) * y.std() == pytest.approx(expected, abs=0.06)


def test_a_new_specimen_is_a_quarter_of_a_step_from_evenly_spaced_rows():
    assert distance_of_a_new_specimen(np.c_[0.0:200:2]) == pytest.approx(0.5, rel=0.1)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("limit", [0.1, 0.7])
def test_linkage_agrees_with_brute_force(seed, limit):
    rows = np.random.default_rng(seed).random((40, 2))
    apart, groups = np.linalg.norm(rows[:, None] - rows, axis=2), [[k] for k in range(40)]
    while len(groups) > 9 and (
        pairs := [
            (gap, a, b)
            for a, b in combinations(groups, 2)
            if (gap := apart[np.ix_(a, b)].min()) < limit and len(a + b) <= 6
        ]
    ):
        _, a, b = min(pairs)
        groups = [group for group in groups if group not in (a, b)] + [a + b]
    first = single_linkage(rows, limit)
    assert all(set(first[group]) == {min(group)} for group in groups)


def test_a_long_table_is_linked_in_small_cells(monkeypatch):
    sizes = []
    monkeypatch.setattr(
        replicates, "single_linkage", lambda rows, _: sizes.append(len(rows)) or range(len(rows))
    )
    near_replicate_groups(np.random.default_rng(0).lognormal(size=(5000, 3)))
    assert sum(sizes) == 5000 and max(sizes) <= 400


@pytest.mark.parametrize("n_inputs", [1, 2, 40])
def test_a_dense_table_is_not_chained(n_inputs):
    X = np.random.default_rng(0).lognormal(size=(500, n_inputs))
    assert np.bincount(near_replicate_groups(X, X[:, 0])).max() <= 6


def test_the_levels_of_inputs_that_matter_stay_apart():
    X = np.repeat(list(product([94, 95, 96], [1.70, 1.72, 1.74], [2, 4, 6])), 2, axis=0)
    assert near_replicate_groups(X, X @ [10, 400, 6]).tolist() == replicate_groups(X).tolist()


def test_a_dominant_input_does_not_leave_too_few_groups_to_hold_out():
    X = np.array(list(product([50, 150, 250], [-4, -8, -12, -16])))
    assert near_replicate_groups(X, X @ [1, 0.01]).max() + 1 == 9


def test_equal_rows_always_share_a_group_whatever_the_target():
    X = np.random.default_rng(0).normal(size=(20, 3))[np.arange(200) % 20]
    for y in np.ones(200), np.arange(200):
        assert not np.ptp(near_replicate_groups(X, y).reshape(10, 20), axis=0).any()
    assert near_replicate_groups([[1, 2]], [3]).tolist() == [0]


def test_the_error_with_batches_held_out_is_the_error_on_new_batches():
    generator, forest = np.random.default_rng(0), RandomForestRegressor(30, random_state=0)

    def quoted_over_actual():
        (X, y, _), (X_new, y_new, _) = batches(generator, 60, 3), batches(generator, 500, 1)
        order = generator.permutation(len(y))
        X, y = X[order], y[order]
        actual = root_mean_squared_error(y_new, forest.fit(X, y).predict(X_new))
        return [
            root_mean_squared_error(y, cross_val_predict(forest, X, y, groups=groups)) / actual
            for groups in (near_replicate_groups(X, y), None)
        ]

    # One table's ratio scatters by about 0.12, even with the true batches as groups.
    honest, leaky = np.median([quoted_over_actual() for _ in range(5)], axis=0)
    assert honest == pytest.approx(1, abs=0.15) and leaky < 0.65


@pytest.mark.parametrize(
    ("sizes", "moisture_scatter", "density_scatter"),
    [([2, 3, 4], 0, 0.02), ([3], 0.3, 0.02), ([3], 0, 0.005)],
    ids=["uneven batches", "measured moisture", "three densities"],
)
def test_batches_are_found_as_a_laboratory_makes_them(sizes, moisture_scatter, density_scatter):
    generator = np.random.default_rng(0)
    batch = np.arange(36).repeat(generator.choice(sizes, 36))
    aims = np.array(list(product([2, 4, 6, 8], [7, 28, 90], [14, 18, 22], [1.8])))[batch]
    X = generator.normal(aims, [0, 0, moisture_scatter, density_scatter]).round(2)
    y = 90 * X[:, 0] + 120 * np.log(X[:, 1]) - 30 * X[:, 2] + generator.normal(0, 30, 36)[batch]
    found = near_replicate_groups(X, y)
    assert len(set(zip(batch, found, strict=True))) == found.max() + 1 == 36
