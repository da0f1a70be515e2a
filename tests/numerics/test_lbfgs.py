import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratch.numerics.checks import InputError
from scratch.numerics.lbfgs import Memory, Probe, lbfgs, next_distance, wolfe_search


def rosenbrock(x):
    valley, offset = x[1:] - x[:-1] ** 2, 1 - x[:-1]
    gradient = np.r_[-400 * x[:-1] * valley - 2 * offset, 0] + np.r_[0, 200 * valley]
    return 100 * valley @ valley + offset @ offset, gradient


def test_rosenbrock_in_twenty_dimensions():
    result = lbfgs(rosenbrock, np.tile([-1.2, 1], 10), tol=1e-8, max_iter=170)
    assert result.converged
    assert_allclose(result.x, 1, atol=1e-7)
    assert np.all(np.diff(result.history) < 0)


def test_memory_equals_the_dense_bfgs_update_of_the_newest_pairs():
    generator, memory, pairs = np.random.default_rng(0), Memory(3, 6, scale=1.0), []
    for _ in range(8):
        s, gradient = generator.normal(size=(2, 6))
        y = s * generator.uniform(0.1, 10, 6)
        memory.remember(s, y)
        pairs.append((s, y))
        H = s @ y / (y @ y) * np.eye(6)
        for s, y in pairs[-3:]:
            V = np.eye(6) - np.outer(y, s) / (s @ y)
            H = V.T @ H @ V + np.outer(s, s) / (s @ y)
        assert_allclose(memory.direction(gradient), -H @ gradient)


@pytest.mark.parametrize("change", [0.0, -1.0])
def test_a_pair_without_positive_curvature_is_skipped(change):
    memory = Memory(3, 1, scale=0.5)
    memory.remember(np.ones(1), np.array([change]))
    assert_allclose(memory.direction(np.array([4.0])), -2)


@pytest.mark.exercise(next_distance, mistake=("(2 * bend)", "bend"))
@pytest.mark.parametrize(
    ("low", "high", "bottom", "expected"),
    [(0, 1, 0.3, 0.3), (2, 6, 3, 3), (6, 2, 5, 5), (0, 1, 0.01, 0.1), (0, 1, 3, 0.9)],
)
def test_next_distance_on_a_parabola(low, high, bottom, expected):
    ends = [Probe(t, 3 * (t - bottom) ** 2 + 1, 6 * (t - bottom), None) for t in (low, high)]
    assert_allclose(next_distance(*ends), expected, err_msg=f"the true bottom is at {bottom}")


@pytest.mark.exercise.with_args(next_distance)
@pytest.mark.parametrize("value", [-3.0, -2.0, np.nan])
def test_next_distance_halves_where_there_is_no_bottom(value):
    assert next_distance(Probe(0, 0.0, -1.0, None), Probe(2, value, 0.0, None)) == 1


@pytest.mark.parametrize("length", [1e-7, 1e-3, 1, 1e4])
def test_the_line_search_meets_the_strong_wolfe_conditions(length):
    for x in np.random.default_rng(0).normal(size=(20, 4)):
        value, gradient = rosenbrock(x)
        direction, slope = -length * gradient, -length * gradient @ gradient
        found = wolfe_search(rosenbrock, x, direction, Probe(0.0, value, slope, gradient))
        new_value, new_gradient = rosenbrock(x + found.distance * direction)
        assert new_value <= value + 1e-4 * found.distance * slope
        assert abs(new_gradient @ direction) <= 0.9 * abs(slope)


@pytest.mark.parametrize("start", [0.0, 3.0])
@pytest.mark.parametrize("function", [lambda w: (w @ w, 2 * w), lambda w: (abs(w[0]), np.sign(w))])
def test_it_stops_at_a_minimum_even_with_no_tolerance(function, start):
    result = lbfgs(function, [start], tol=0, max_iter=2000)
    assert result.converged
    assert_allclose(result.x, 0, atol=1e-12)


def test_it_steps_back_from_where_the_function_is_undefined():
    result = lbfgs(lambda x: (100 * x[0] - np.log(x[0]), 100 - 1 / x), [0.5])
    assert_allclose(result.x, 0.01, rtol=1e-6)


def test_it_reports_running_out_and_a_bad_start():
    result = lbfgs(rosenbrock, [-1.2, 1], max_iter=3)
    assert (result.converged, len(result.history)) == (False, 4)
    with pytest.raises(InputError, match="not finite at start"):
        lbfgs(lambda x: (np.nan, x), [1.0])
