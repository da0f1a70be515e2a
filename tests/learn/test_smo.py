import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratch.learn import smo
from scratch.learn.active_set import minimise_within_bounds
from scratch.learn.kernels import KernelMatrix, linear_kernel, rbf_kernel
from scratch.learn.smo import Dual, pair_step, tube_offsets
from scratch.numerics.cholesky import invert_lower


@pytest.mark.exercise(tube_offsets, mistake=("if beta >= 0", "if beta > 0"))
@pytest.mark.parametrize(
    ("beta", "expected", "reason"),
    [
        (0.0, (-0.5, 0.5), "From 0, a move either way increases |β|."),
        (1.0, (-0.5, -0.5), "A free, positive β puts its row on the tube's upper edge."),
        (-1.0, (0.5, 0.5), "A free, negative β puts its row on the tube's lower edge."),
        (2.0, (-math.inf, -0.5), "At C, β cannot rise."),
        (-2.0, (0.5, math.inf), "At −C, β cannot fall."),
    ],
)
def test_tube_offsets(beta, expected, reason):
    assert_allclose(tube_offsets(beta, 2.0, 0.5), expected, err_msg=reason)


@pytest.mark.exercise(pair_step, mistake=("0.0 if beta_i < 0 else C", "C"))
@pytest.mark.parametrize(
    ("pair", "expected", "reason"),
    [
        ((0.5, -0.5), (2.0, -2.0), "With nothing in the way, the step is gap / curvature."),
        ((0.0, 0.0), (1.5, -1.5), "A multiplier may leave 0."),
        ((4.5, 3.0), (5.0, 2.5), "βᵢ stops at C, and βⱼ moves by the same amount."),
        ((1.0, -4.0), (2.0, -5.0), "βⱼ stops at −C, and βᵢ moves by the same amount."),
        ((-0.25, -1.0), (0.0, -1.25), "A negative βᵢ stops at 0."),
        ((1.0, 0.75), (1.75, 0.0), "A positive βⱼ stops at 0."),
        ((-1.0, 0.5), (-0.5, 0.0), "The nearer of two stops ends the step."),
    ],
)
def test_pair_step(pair, expected, reason):
    assert_allclose(pair_step(*pair, 3.0, 2.0, 5.0), expected, atol=1e-12, err_msg=reason)


def test_a_step_lands_exactly_on_the_limit():
    assert 0.2 + (0.9 - 0.2) != 0.9
    assert pair_step(0.2, -0.2, 10.0, 1.0, 0.9) == (0.9, -0.9)


def walk_by_solving_afresh(K, slope, start, low, high):
    """The same walk, with a new linear system after every pin."""
    beta, moving = start.copy(), list(range(len(start)))
    while len(moving) > 1:
        ones = np.ones((len(moving), 1))
        system = np.block([[K[np.ix_(moving, moving)], ones], [ones.T, np.zeros((1, 1))]])
        step = np.linalg.solve(system, [*(slope - K @ (beta - start))[moving], 0])[:-1]
        shares = (np.where(step > 0, high[moving], low[moving]) - beta[moving]) / step
        beta[moving] += min(shares.min(), 1) * step
        if shares.min() >= 1:
            break
        moving.pop(shares.argmin())
    return beta


def test_a_triangular_inverse_by_halves():
    L = np.tril(np.random.default_rng(0).random((131, 131))) + 5 * np.eye(131)
    assert_allclose(invert_lower(L.copy()) @ L, np.eye(131), atol=1e-12)


@pytest.mark.parametrize("seed", range(8))
def test_the_active_set_method_matches_solving_afresh(seed):
    random = np.random.default_rng(seed)
    X, start = random.normal(size=(12, 3)), random.uniform(0.1, 0.9, 12)
    slope = random.normal(size=12) * 0.01 * 3**seed
    problem = rbf_kernel(X, X, 0.5), slope, start, np.zeros(12), np.ones(12)
    end = minimise_within_bounds(*problem)
    assert_allclose(end, walk_by_solving_afresh(*problem), atol=1e-5)
    assert end.sum() == pytest.approx(start.sum(), abs=1e-12)


def noisy_dual(C):
    random = np.random.default_rng(0)
    X = random.normal(size=(80, 2))
    y = np.sin(2 * X[:, 0]) + random.normal(0, 0.2, 80)
    K = KernelMatrix(lambda A, B: rbf_kernel(A, B, 1.0), X)
    whole = rbf_kernel(X, X, 1.0)

    def objective(beta):
        return beta @ whole @ beta / 2 - y @ beta + 0.1 * np.abs(beta).sum()

    return Dual(K, y, C, 0.1, np.zeros(80)), objective


def test_two_steps_worked_by_hand():
    K = KernelMatrix(linear_kernel, np.array([[0.0], [1.0], [2.0]]))
    dual = Dual(K, np.array([0.0, 1.0, 5.0]), 3.5, 0.5, np.zeros(3))
    # Row 0 has the lowest ceiling, but row 1 promises more: 3² / 1 against 4² / 4.
    assert dual.choose_pair() == (2, 1, 3, 1, 4)
    assert_allclose(dual.solve(1e-9, 10), [4, 1, 0])
    assert_allclose([*dual.beta, dual.intercept()], [0.5, -3.5, 3, -0.5])


def test_every_step_is_feasible_and_downhill(monkeypatch):
    dual, objective = noisy_dual(C=100.0)
    path, choose_pair = [], dual.choose_pair
    monkeypatch.setattr(dual, "choose_pair", lambda: path.append(dual.beta.copy()) or choose_pair())
    assert len(dual.solve(1e-6, 10_000)) == len(path)
    assert np.diff([objective(beta) for beta in path]).max() < 1e-9
    assert np.abs(path).max() <= 100
    assert_allclose(np.sum(path, axis=1), 0, atol=1e-9)


def test_newton_steps_save_most_of_the_work_and_change_no_answer(monkeypatch):
    (fast, objective), (plain, _) = noisy_dual(C=100.0), noisy_dual(C=100.0)
    fast_steps = len(fast.solve(1e-4, 100_000))
    monkeypatch.setattr(smo, "MOST_FREE", 0)
    assert len(plain.solve(1e-4, 100_000)) > 10 * fast_steps
    assert objective(fast.beta) == pytest.approx(objective(plain.beta), rel=1e-6)
