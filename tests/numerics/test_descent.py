import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratch.numerics.checks import InputError
from scratch.numerics.descent import Adam, Momentum, fading_mean, stochastic_descent

VALUES = np.arange(10.0)


def distance_to_values(x, rows):
    return np.mean((x - VALUES[rows]) ** 2) / 2, x - VALUES[rows].mean()


def descend(rule, objective=distance_to_values, batch_size=10, **settings):
    generator = np.random.default_rng(0)
    return stochastic_descent(
        objective,
        np.zeros(1),
        rule,
        n_rows=10,
        batch_size=batch_size,
        generator=generator,
        **settings,
    )


@pytest.mark.exercise(fading_mean, mistake=(" / (1 - decay**count)", ""))
@pytest.mark.parametrize("decay", [0.5, 0.9, 0.999])
def test_fading_mean_is_a_weighted_mean(decay):
    values, mean = np.random.default_rng(0).normal(size=(6, 3)), np.full(3, 7.0)
    for count in range(1, 7):
        mean.flags.writeable = False
        mean = fading_mean(mean, values[count - 1], decay, count)
        expected = np.average(values[:count], axis=0, weights=decay ** np.arange(count)[::-1])
        assert_allclose(mean, expected, err_msg=f"after {count} values; do the weights sum to 1?")


def test_momentum_by_hand():
    rule = Momentum(rate=0.1, momentum=0.5)
    assert_allclose([rule.step(np.array([g]))[0] for g in (2, 2, -1)], [-0.2, -0.3, -0.05])


def test_adam_takes_unit_steps_on_a_constant_gradient():
    rule = Adam(rate=1.0)
    assert_allclose([rule.step(np.ones(1)) for _ in range(3)], -1, rtol=1e-7)


@pytest.mark.parametrize("rule", [Momentum(0.1), Adam(0.1)])
def test_descent_finds_the_mean_and_says_why_it_stopped(rule):
    result = descend(rule, max_iter=2000, tol=1e-12, patience=100)
    assert result.converged
    assert_allclose(result.x, 4.5, atol=1e-4)
    assert_allclose(result.history[[0, -1]], [28.5 / 2, 8.25 / 2])


def test_each_epoch_visits_every_row_once_in_a_new_order():
    batches = []

    def objective(x, rows):
        batches.append(rows)
        return distance_to_values(x, rows)

    result = descend(Momentum(0.01), objective, batch_size=4, max_iter=2)
    epochs = np.concatenate([rows for rows in batches if len(rows) < 10]).reshape(2, 10)
    assert_allclose(np.sort(epochs), [VALUES, VALUES])
    assert not np.array_equal(*epochs)
    assert not result.converged


@pytest.mark.parametrize(("rate", "max_iter"), [(2.1, 200), (5, 200), (1e200, 200), (1e9, 1)])
def test_divergence_is_an_error_that_says_what_to_change(rate, max_iter):
    with pytest.raises(InputError, match=r"diverged.*Lower the learning rate"):
        descend(Momentum(rate, momentum=0), max_iter=max_iter)
