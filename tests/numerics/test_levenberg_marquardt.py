import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratch.numerics.checks import InputError
from scratch.numerics.levenberg_marquardt import damped_step, levenberg_marquardt

A = np.array([[1.0, 0], [1, 1], [1, 2], [1, 3]])
B = np.array([1.0, 3, 2, 5])


def fit_line(design=A, start=(0, 0), **settings):
    return levenberg_marquardt(
        lambda x: design @ x - B[: len(design)], lambda x: design, start, **settings
    )


@pytest.mark.exercise(damped_step, mistake=("np.diag(damping)", "damping"))
def test_damped_step_by_hand():
    curvature = np.array([[2.0, 1], [1, 3]])
    step = damped_step(curvature, np.array([-1.0, 9]), np.array([1.0, 2]))
    assert_allclose(step, [1, -2], err_msg="damping goes on the diagonal; the step goes downhill")
    assert_allclose(curvature, [[2, 1], [1, 3]], err_msg="curvature must be left unchanged")


def test_rosenbrock():
    result = levenberg_marquardt(
        lambda x: np.array([10 * (x[1] - x[0] ** 2), 1 - x[0]]),
        lambda x: np.array([[-20 * x[0], 10], [-1, 0]]),
        [-1.2, 1],
    )
    assert result.converged
    assert_allclose(result.x, 1)
    assert np.all(np.diff(result.history) < 0)


@pytest.mark.parametrize("damping", [1e-12, 0.01, 1e12])
def test_a_line_and_its_standard_errors_by_hand(damping):
    result = fit_line(damping=damping)
    assert_allclose(result.x, [1.1, 1.1], rtol=1e-6)
    assert_allclose(result.standard_errors, np.sqrt(2.7 / 2 * np.array([0.7, 0.2])))


def test_the_path_does_not_depend_on_units():
    units = np.array([1e-10, 1e6])
    assert_allclose(fit_line(A / units, max_iter=2).x / units, fit_line(max_iter=2).x)


def test_a_penalty_gives_ridge_regression():
    penalty = np.array([0.0, 3.0])
    expected = np.linalg.solve(A.T @ A + np.diag(penalty), A.T @ B)
    assert_allclose(fit_line(penalty=penalty).x, expected, rtol=1e-6)


def test_parameters_that_the_data_cannot_fix_get_huge_errors():
    twins = fit_line(A[:, [1, 1]], tol=0)
    assert twins.x.sum() == pytest.approx(22 / 14)
    assert twins.standard_errors.min() > 1e10
    assert fit_line(A * [1, 0]).standard_errors[1] > 1e10
    assert np.isinf(fit_line(A[:2]).standard_errors).all()


def test_it_steps_back_from_where_the_residuals_are_undefined():
    assert_allclose(levenberg_marquardt(np.log, lambda x: 1 / x[None], [20.0]).x, 1)


def test_bad_input_is_named():
    with pytest.raises(InputError, match=r"residuals\(start\)\[0\] is nan"):
        levenberg_marquardt(lambda x: x * np.nan, lambda x: A, [1.0])
    with pytest.raises(InputError, match=r"jacobian\(x\) has shape \(2, 4\)"):
        levenberg_marquardt(lambda x: A @ x, lambda x: A.T, [1.0, 1.0])
    with pytest.raises(InputError, match="damping"):
        fit_line(damping=0)
