from itertools import permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratch.explain import representative_rows, shapley_values
from scratch.numerics.checks import InputError


def tangled(X):
    return X[:, 0] * X[:, 1] + np.sin(X[:, 2] * X[:, 0]) + np.maximum(X[:, 3], X[:, 1]) * X[:, 4]


def by_every_order(f, row, background, inputs):
    """The definition: what each input adds on joining, averaged over all orders of joining."""
    gains = []
    for order in permutations(range(len(inputs))):
        mixed, gain = background.copy(), np.zeros(len(inputs))
        for i in order:
            before = f(mixed).mean()
            mixed[:, inputs[i]] = row[inputs[i]]
            gain[i] = f(mixed).mean() - before
        gains.append(gain)
    return np.mean(gains, axis=0)


@pytest.mark.parametrize("inputs", [[[0], [1], [2], [3], [4]], [[3, 0], [4], [1, 2]]])
@pytest.mark.parametrize("n_levels", [2, 1000])  # With two levels, many cells repeat the row's.
def test_the_values_are_those_of_the_definition(inputs, n_levels):
    X = np.random.default_rng(0).integers(n_levels, size=(9, 5)) / n_levels + 0.5
    found = shapley_values(tangled, X[:3], X[2:], inputs)
    expected = [by_every_order(tangled, row, X[2:], inputs) for row in X[:3]]
    assert_allclose(found.values, expected, atol=1e-12)
    assert_allclose(found.mean, tangled(X[2:]).mean())
    assert_allclose(found.values.sum(axis=1), tangled(X[:3]) - found.mean, atol=1e-12)


@pytest.mark.parametrize("n_inputs", [1, 12])
def test_in_a_plane_each_value_is_the_slope_times_the_distance_from_the_mean(n_inputs):
    X, slopes = np.random.default_rng(0).normal(size=(6, n_inputs)), np.arange(n_inputs) - 3.0
    found = shapley_values(lambda rows: 7 + rows @ slopes, X[:2], X)
    assert_allclose(found.values, slopes * (X[:2] - X.mean(axis=0)), atol=1e-12)


@pytest.mark.parametrize(
    ("n_columns", "n_background", "inputs", "message"),
    [
        (13, 13, None, "up to 12 inputs, not 13"),
        (3, 2, None, "background has 2 columns"),
        (3, 3, [[0], [1]], "every column of X exactly once"),
        (3, 3, [0, 1, 2], "must list each input's columns"),
    ],
)
def test_refusals(n_columns, n_background, inputs, message):
    with pytest.raises(InputError, match=message):
        shapley_values(tangled, np.ones((1, n_columns)), np.ones((2, n_background)), inputs)


def test_representative_rows_have_nearer_means_than_nearly_any_random_rows():
    generator = np.random.default_rng(0)
    X = generator.lognormal(size=(500, 4))

    def miss(rows):
        return np.abs(X[rows].mean(axis=0) - X.mean(axis=0)).max()

    chosen = representative_rows(X, 16)
    assert len(set(chosen)) == 16
    assert miss(chosen) < np.quantile([miss(generator.choice(500, 16)) for _ in range(200)], 0.02)
    assert representative_rows(X[:5], 16).tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("seed", range(3))
def test_representative_rows_have_the_tables_spreads_and_are_not_just_central(seed):
    X = np.random.default_rng(seed).normal(size=(500, 3))
    deviations = np.abs(X - X.mean(axis=0))
    chosen = deviations[representative_rows(X, 16)]
    assert chosen.mean(axis=0) == pytest.approx(deviations.mean(axis=0), rel=0.1)
