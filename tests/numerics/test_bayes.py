import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratch.numerics.bayes import bayesian_least_squares, effective_parameters


def fit(A, y):
    start = np.ones(A.shape[1])
    return bayesian_least_squares(lambda x: A @ x - y, lambda x: A, start, tol=1e-12, max_iter=500)


@pytest.mark.exercise(effective_parameters, mistake=("np.linalg.eigvalsh(", "np.diag("))
def test_effective_parameters_by_hand():
    message = "the eigenvalues are 3 and 1, not the diagonal entries"
    assert_allclose(effective_parameters(np.array([[2.0, 1], [1, 2]]), 1.0), 1.25, err_msg=message)
    assert_allclose(effective_parameters(np.ones((3, 3)), 1e-6), 1, atol=1e-5)


@pytest.mark.parametrize(("m", "n"), [(40, 5), (30, 20)])
def test_a_linear_model_ends_as_ridge_regression_with_its_leverages(m, n):
    generator = np.random.default_rng(1)
    A = generator.normal(size=(m, n))
    y = A @ generator.normal(0, 0.5, n) + generator.normal(0, 0.7, m)
    result = fit(A, y)
    alpha, beta = result.weight_precision, result.noise_precision
    assert result.converged
    ridge = np.linalg.solve(A.T @ A + alpha / beta * np.eye(n), A.T)
    assert_allclose(result.x, ridge @ y, atol=1e-6)
    assert_allclose(result.leverage, np.diag(A @ ridge), atol=1e-6)
    assert_allclose(result.n_effective, result.leverage.sum())


@pytest.mark.parametrize(("m", "n"), [(3, 10), (1, 4), (10, 2)])
@pytest.mark.parametrize("size", [0.0, 1.0])
def test_precisions_stay_finite_on_an_exact_fit_and_with_more_weights_than_rows(m, n, size):
    A = np.random.default_rng(0).normal(size=(m, n))
    result = fit(A, A @ np.full(n, size))
    assert 0 < result.weight_precision < np.inf
    assert 0 < result.noise_precision < np.inf
    assert result.n_effective <= min(m, n) + 1e-3
