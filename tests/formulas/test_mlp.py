"""The multilayer perceptron and its optimisers (chapters 6, 7 and 9)."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratch.learn import network as full
from scratch.numerics.bayes import bayesian_least_squares
from scratch.numerics.descent import Adam
from scratch.numerics.lbfgs import Memory, lbfgs
from scratch.numerics.levenberg_marquardt import levenberg_marquardt
from scratch.plain import descent as plain_descent
from scratch.plain import levenberg_marquardt as plain_lm
from scratch.plain import network as plain
from tests.formulas import both


def plain_pass(sizes, activation, w, X, y):
    """Return ŷ, the Jacobian, and the gradient of ½ Σ(ŷ − y)²."""
    net = plain.Network(sizes, activation)
    return net.predict(w, X), net.jacobian(w, X), len(y) * net.loss_and_gradient(w, X, y)[1]


def full_pass(sizes, activation, w, X, y):
    net, X = full.Network(sizes, activation), full.as_signal(X)
    return net.predict(w, X), net.jacobian(w, X), net.loss_and_gradient(w, X, y)[1]


def full_adam(objective, x, rate, steps):
    rule = Adam(rate)
    for _ in range(steps):
        x = x + rule.step(objective(x)[1])
    return x


def full_times_H(g, pairs, theta):
    memory = Memory(len(pairs), len(g), theta)
    for s, y in pairs:
        memory.remember(s, y)
    return -memory.direction(g)


def full_lm(*problem, **settings):
    return levenberg_marquardt(*problem, scale_damping=False, **settings).x


def full_bayes(*problem):
    fit = bayesian_least_squares(*problem, tol=1e-12, max_iter=500)
    return fit.x, fit.weight_precision, fit.noise_precision, fit.n_effective


def rosenbrock(x):
    wall, along = x[1] - x[0] ** 2, 1 - x[0]
    return 100 * wall**2 + along**2, np.array([-400 * x[0] * wall - 2 * along, 200 * wall])


@both("run", plain_pass, full_pass)
@pytest.mark.parametrize(("activation", "f"), [("tanh", np.tanh), ("relu", lambda z: max(z, 0))])
def test_forward_pass(run, activation, f):
    """ŷ = Σ vⱼ f(wⱼ x + bⱼ) + c. Here it is 3 f(x − 1) + 4 f(−2x + 0.5) + 5, at x = 2."""
    weights = np.array([1, -2, -1, 0.5, 3, 4, 5])
    predicted, _, _ = run([1, 2, 1], activation, weights, np.array([[2.0]]), np.zeros(1))
    assert_allclose(predicted, 3 * f(1) + 4 * f(-3.5) + 5)


@both("run", plain_pass, full_pass)
@pytest.mark.parametrize("activation", ["tanh", "relu"])
def test_backpropagation(run, activation):
    """Jᵢⱼ = ∂ŷᵢ/∂wⱼ ≈ [ŷᵢ(w + h eⱼ) − ŷᵢ(w − h eⱼ)] / 2h, and the gradient is Jᵀ(ŷ − y)."""
    generator = np.random.default_rng(0)
    X, y, w = generator.normal(size=(7, 3)), generator.normal(size=7), generator.normal(size=35)

    def at(weights):
        return run([3, 4, 3, 1], activation, weights, X, y)

    J = np.array([at(w + h)[0] - at(w - h)[0] for h in 1e-6 * np.eye(35)]).T / 2e-6
    predicted, jacobian, gradient = at(w)
    assert_allclose(jacobian, J, atol=1e-7)
    assert_allclose(gradient, J.T @ (predicted - y), atol=1e-6)


@both("module", plain, full)
def test_initial_weights(module):
    """Glorot: Var w = 2 / (n_in + n_out). Nguyen–Widrow: each unit has ‖w‖ = 0.7 n_out^(1/n_in)."""
    generator = np.random.default_rng(0)
    assert_allclose(module.glorot(100, 300, generator).var(), 2 / 400, rtol=0.03)
    assert_allclose(np.linalg.norm(module.nguyen_widrow(2, 9, generator)[:-1], axis=0), 0.7 * 3)


@both("adam", plain_descent.adam, full_adam)
def test_adam_matches_its_published_form(adam):
    """m ← 0.9 m + 0.1 g;  v ← 0.999 v + 0.001 g²;  x ← x − rate m̂ / (√v̂ + 1e-8).

    m̂ = m / (1 − 0.9ᵗ) and v̂ = v / (1 − 0.999ᵗ), at step t (Kingma and Ba 2015).
    """
    start = np.array([-1.2, 1])
    x, m, v = start, 0, 0
    for t in range(1, 21):
        g = rosenbrock(x)[1]
        m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
        x = x - 0.1 * m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
    assert_allclose(adam(rosenbrock, start, 0.1, 20), x)


@both("times_H", plain_descent.times_H, full_times_H)
def test_lbfgs_is_the_bfgs_update_without_the_matrix(times_H):
    """From H = θI, each pair (s, y) gives H ← Vᵀ H V + s sᵀ / sᵀy, with V = I − y sᵀ / sᵀy."""
    g, *steps = np.random.default_rng(0).normal(size=(4, 6))
    pairs = [(s, s * np.arange(1, 7)) for s in steps]
    s, y = pairs[-1]
    theta = s @ y / (y @ y)
    H = theta * np.eye(6)
    for s, y in pairs:
        V = np.eye(6) - np.outer(y, s) / (s @ y)
        H = V.T @ H @ V + np.outer(s, s) / (s @ y)
    assert_allclose(times_H(g, pairs, theta), H @ g)


@both("minimise", plain_descent.lbfgs, lambda *problem, **limits: lbfgs(*problem, **limits).x)
def test_lbfgs_follows_a_curved_valley(minimise):
    """Rosenbrock's 100 (y − x²)² + (1 − x)² is least at (1, 1)."""
    assert_allclose(minimise(rosenbrock, np.array([-1.2, 1]), max_iter=50, tol=1e-8), 1, atol=1e-7)


@both("fit", plain_lm.levenberg_marquardt, full_lm)
def test_levenberg_marquardt(fit):
    """For r = Ax − y, a step from 0 solves (AᵀA + μI) x = Aᵀy. So does the fit with penalty μ."""
    A, y = np.array([[1.0, 0], [1, 1], [1, 2], [1, 3]]), np.array([1.0, 3, 2, 5])
    problem = lambda x: A @ x - y, lambda x: A, np.zeros(2)
    ridge = np.linalg.solve(A.T @ A + 2 * np.eye(2), A.T @ y)
    assert_allclose(fit(*problem, damping=2, max_iter=1), ridge)
    assert_allclose(fit(*problem, penalty=2), ridge, rtol=1e-6)


@both("fit", plain_lm.bayesian_regularisation, full_bayes)
@pytest.mark.parametrize(("m", "n"), [(40, 5), (30, 20)])
def test_bayesian_regularisation_maximises_the_evidence(fit, m, n):
    """For a linear model, ln(evidence) = −½ (yᵀC⁻¹y + ln det C), with C = AAᵀ/α + I/β."""
    generator = np.random.default_rng(1)
    A = generator.normal(size=(m, n))
    y = A @ generator.normal(0, 0.5, n) + generator.normal(0, 0.7, m)

    def log_evidence(alpha, beta):
        C = A @ A.T / alpha + np.eye(m) / beta
        return -(y @ np.linalg.solve(C, y) + np.linalg.slogdet(C)[1]) / 2

    _, alpha, beta, _ = fit(lambda x: A @ x - y, lambda x: A, np.ones(n))
    for a, b in [(1.001, 1), (0.999, 1), (1, 1.001), (1, 0.999)]:
        assert log_evidence(a * alpha, b * beta) < log_evidence(alpha, beta)
