import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratch.learn import SVR, kernels
from scratch.learn.kernels import KernelMatrix, linear_kernel, rbf_kernel, weighted_sum

RANDOM = np.random.default_rng(0)
A, B = RANDOM.normal(size=(70, 3)), RANDOM.normal(size=(5, 3))


def pair_by_pair(formula, left, right):
    return [[formula(a, b) for b in right] for a in left]


@pytest.mark.exercise(rbf_kernel, mistake=("gamma**0.5", "gamma"))
def test_rbf_kernel_by_hand():
    K = rbf_kernel(np.array([[0.0, 0.0], [3.0, 4.0]]), np.array([[0.0, 0.0], [3, 0], [3, 4]]), 0.1)
    assert K.shape == (2, 3), "There is one row for each row of A, and one column for each of B."
    squared_distances = np.array([[0, 9, 25], [25, 16, 0]])
    assert_allclose(
        K, np.exp(-0.1 * squared_distances), err_msg="Expected exp(-gamma * distance²)."
    )


@pytest.mark.exercise.with_args(rbf_kernel)
def test_rbf_kernel_matches_its_formula():
    expected = pair_by_pair(lambda a, b: math.exp(-0.7 * math.dist(a, b) ** 2), A, B)
    assert_allclose(rbf_kernel(A, B, 0.7), expected, atol=1e-12)


def test_dot_product_kernels_match_their_formulas():
    dots = np.array(pair_by_pair(np.dot, A, B))
    assert_allclose(linear_kernel(A, B), dots)
    assert_allclose(kernels.sigmoid_kernel(A, B, 0.3, -1), np.tanh(0.3 * dots - 1))
    for degree in [1, 2, 5]:
        assert_allclose(kernels.polynomial_kernel(A, B, 0.3, 2, degree), (0.3 * dots + 2) ** degree)


def test_rbf_kernel_keeps_its_digits_in_clusters_far_apart():
    X = np.array([[0.0], [1.0], [1e9], [1e9 + 1]])
    near = [[1, math.exp(-1)], [math.exp(-1), 1]]
    assert_allclose(rbf_kernel(X, X, 1.0), np.kron(np.eye(2), near), atol=1e-12)


def test_blocks_change_nothing(monkeypatch):
    monkeypatch.setattr(kernels, "BLOCK_ENTRIES", 1)
    weights = RANDOM.normal(size=len(B))
    assert len(kernels.blocks(len(A), len(B))) > 1
    assert_allclose(weighted_sum(linear_kernel, A, B, weights), A @ B.T @ weights)
    assert_allclose(KernelMatrix(linear_kernel, A).row(69), A @ A[69])


def test_a_large_matrix_keeps_only_as_many_rows_as_fit(monkeypatch):
    monkeypatch.setattr(kernels, "STORED_ENTRIES", 10 * len(A))
    K = KernelMatrix(linear_kernel, A)
    assert_allclose([K.row(i) for i in range(len(A))], A @ A.T)
    assert_allclose(K.diagonal, (A**2).sum(axis=1))
    assert K.row.cache_info().currsize == 10


@pytest.mark.parametrize(("rule", "gamma"), [("scale", 1 / (2 * 5)), ("auto", 1 / 2)])
def test_the_rules_for_gamma(rule, gamma):
    X = [[0, 2], [4, 6]]  # The four values have a variance of 5.
    assert SVR(gamma=rule).fit(X, [0, 1]).gamma_ == pytest.approx(gamma)
