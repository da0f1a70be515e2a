"""Support vector regression, solved by SMO (chapters 3 and 4)."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratch.learn import SVR
from scratch.plain import svr as plain
from tests.formulas import both


def plain_multipliers(X, y, C, epsilon, kernel):
    K = plain.rbf(X, X, 0.5) if kernel == "rbf" else X @ X.T
    return plain.smo(K, y, C, epsilon, tolerance=1e-8)[0]


def full_multipliers(X, y, C, epsilon, kernel):
    model, beta = SVR(kernel, gamma=0.5, C=C, epsilon=epsilon, tol=1e-8).fit(X, y), np.zeros(len(y))
    beta[model.support_] = model.dual_coef_
    return beta


def full_fit(X, y, C, epsilon, gamma):
    return SVR(C=C, epsilon=epsilon, gamma=gamma).fit(X, y).predict


@both("multipliers", plain_multipliers, full_multipliers)
@pytest.mark.parametrize(("C", "slope"), [(10, 1.5), (0.25, 0.5)])
def test_a_problem_solved_by_hand(multipliers, C, slope):
    """The flattest line within 0.5 of (0, 0), (1, 2), (2, 4) has w = Σβᵢxᵢ = 1.5, if C allows."""
    beta = multipliers(np.array([[0.0], [1], [2]]), np.array([0.0, 2, 4]), C, 0.5, "linear")
    assert_allclose(beta, [-slope / 2, 0, slope / 2])


@both("multipliers", plain_multipliers, full_multipliers)
@pytest.mark.parametrize(("C", "epsilon"), [(0.1, 0.1), (5, 0.1), (5, 0)])
def test_the_duality_gap_closes(multipliers, C, epsilon):
    """With Σβ = 0 and |β| ≤ C, the primal equals the dual at the optimum, and nowhere else:

    ½ βᵀKβ + C Σ max(0, |y − Kβ − b| − ε)  =  yᵀβ − ½ βᵀKβ − ε Σ|β|
    """
    generator = np.random.default_rng(0)
    X = generator.normal(size=(40, 3))
    y = np.sin(X[:, 0]) + X[:, 1] * X[:, 2] + generator.normal(0, 0.2, 40)
    beta = multipliers(X, y, C, epsilon, "rbf")
    assert abs(beta.sum()) < 1e-10 and np.abs(beta).max() <= C + 1e-12

    K = np.array([[np.exp(-0.5 * np.sum((a - b) ** 2)) for b in X] for a in X])
    residuals = y - K @ beta
    # The best intercept puts some row on an edge of the tube, so try them all.
    intercepts = np.r_[residuals - epsilon, residuals + epsilon]
    loss = min(np.maximum(0, np.abs(residuals - b) - epsilon).sum() for b in intercepts)
    primal = beta @ K @ beta / 2 + C * loss
    dual = y @ beta - beta @ K @ beta / 2 - epsilon * np.abs(beta).sum()
    assert primal == pytest.approx(dual, rel=1e-6)


@both("fit", plain.fit_svr, full_fit)
@pytest.mark.parametrize("unit", [1, 1e-9])
def test_the_curve_through_two_points(fit, unit):
    """f(x) = ȳ + β [k(x, 1) − k(x, 0)], with β = (Δy/2 − ε) / (1 − k(0, 1)): both on an edge."""
    X, y, x = np.array([[0.0], [1]]), unit * np.array([1.0, 5]), np.linspace(-1, 2, 7)
    beta = (2 - 0.5) / (1 - np.exp(-2))
    expected = 3 + beta * (np.exp(-2 * (x - 1) ** 2) - np.exp(-2 * x**2))
    assert_allclose(fit(X, y, 10 * unit, 0.5 * unit, 2)(x[:, None]), unit * expected)


@both("fit", plain.fit_svr, full_fit)
def test_a_wide_tube_needs_no_support_vectors(fit):
    """If max y − min y ≤ 2ε, then β = 0 and f = (max y + min y) / 2."""
    predict = fit(np.array([[0.0], [1], [2]]), np.array([1, 1, 1.6]), 1, 0.5, 1)
    assert_allclose(predict(np.array([[0.0], [7]])), 1.3)
