import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratch.learn import network as module
from scratch.learn.network import (
    ACTIVATIONS,
    LOSSES,
    Network,
    as_signal,
    nguyen_widrow,
    pass_back,
)


def finite_differences(function, x):
    return np.array([function(x + h) - function(x - h) for h in 1e-6 * np.eye(len(x))]).T / 2e-6


@pytest.mark.parametrize(
    ("activation", "f"),
    [
        ("identity", lambda z: z),
        ("logistic", lambda z: 1 / (1 + np.exp(-z))),
    ],
)
def test_forward_by_hand(activation, f):
    # Two units: z = 1x − 1 and z = −2x + 0.5. The output is 3 f₁ + 4 f₂ + 5.
    weights = np.array([1, -2, -1, 0.5, 3, 4, 5])
    predicted = Network([1, 2, 1], activation).predict(weights, as_signal(np.array([[2.0]])))
    assert_allclose(predicted, 3 * f(1) + 4 * f(-3.5) + 5)


@pytest.mark.parametrize("hidden", [[], [4], [4, 3, 2]])
@pytest.mark.parametrize("output", ["identity", "tanh"])
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_derivatives_against_finite_differences(hidden, activation, output):
    generator, network = np.random.default_rng(0), Network([3, *hidden, 1], activation, output)
    inputs, y = as_signal(generator.normal(size=(7, 3))), generator.normal(size=7)
    weights = network.start("glorot", generator)
    expected = finite_differences(lambda w: network.predict(w, inputs), weights)
    assert_allclose(network.jacobian(weights, inputs), expected, atol=1e-7)
    for loss in LOSSES:
        expected = finite_differences(
            lambda w, loss=loss: network.loss_and_gradient(w, inputs, y, loss)[0], weights
        )
        assert_allclose(network.loss_and_gradient(weights, inputs, y, loss)[1], expected, atol=1e-6)


@pytest.mark.parametrize("entries", [1, 20])
def test_halving_a_long_table_changes_nothing(monkeypatch, entries):
    generator, network = np.random.default_rng(0), Network([2, 5, 1])
    weights, inputs = network.start("glorot", generator), as_signal(generator.normal(size=(23, 2)))
    problem = weights, inputs, np.arange(23.0), "squared_error"
    monkeypatch.setattr(module, "CACHE_ENTRIES", entries)
    halved = network.loss_and_gradient_in_blocks(*problem)
    assert_allclose(np.hstack(halved), np.hstack(network.loss_and_gradient(*problem)))


def test_the_logistic_does_not_overflow():
    z = np.array([-1e6, 1e6])
    ACTIVATIONS["logistic"].apply(z)
    assert_allclose(z, [0, 1])


@pytest.mark.exercise(pass_back, mistake=("layer[:-1]", "layer[1:]"))
def test_pass_back_by_hand():
    layer = np.array([[1.0, 2], [3, 4], [100, 100]])
    delta, slope = np.array([[1.0, 0, 2], [0, 1, -1]]), np.array([[1, 0.5, 1], [2, 0, 1]])
    message = "the biases, in the last row, lead back to nothing"
    assert_allclose(pass_back(layer, delta, slope), [[1, 1, 0], [6, 0, 2]], err_msg=message)


@pytest.mark.exercise(nguyen_widrow, mistake=("axis=0", "axis=None"))
@pytest.mark.parametrize(("n_in", "n_out"), [(1, 200), (2, 300), (6, 400)])
def test_nguyen_widrow_lengths_and_biases(n_in, n_out):
    layer, length = nguyen_widrow(n_in, n_out, np.random.default_rng(0)), 0.7 * n_out ** (1 / n_in)
    assert layer.shape == (n_in + 1, n_out), "one column a unit; the biases are the last row"
    assert_allclose(np.linalg.norm(layer[:-1], axis=0), length, err_msg="each unit's own length")
    assert np.abs(layer[:-1].mean(axis=1)).max() < 0.3 * length, "directions should be random"
    assert np.abs(layer[-1]).max() <= length, "biases lie within ± the length"
    assert np.ptp(layer[-1]) > 1.8 * length, "biases should fill ± the length"
