"""Kernels: measures of similarity between rows, and ways to use them in bounded memory.

The plain version is `rbf` in `scratch.plain.svr` (chapter 3). This one finds distances by one
matrix product, and works in blocks (appendix A).

Each kernel takes A (m, n_features) and B (n, n_features), and returns the (m, n) matrix whose
entry (i, j) compares row i of A with row j of B.
"""

from collections.abc import Callable
from functools import lru_cache, reduce

import numpy as np

from scratch.numerics.arrays import Array

Kernel = Callable[[Array, Array], Array]

STORED_ENTRIES = 2**26  # the most kernel values kept at once: 537 MB
BLOCK_ENTRIES = 2**18  # few enough to stay in the processor's cache while they are worked on


def linear_kernel(A: Array, B: Array) -> Array:
    """k(a, b) = a·b."""
    return A @ B.T


def polynomial_kernel(A: Array, B: Array, gamma: float, coef0: float, degree: int) -> Array:
    """k(a, b) = (γ a·b + coef0)^degree."""
    # Multiplying is many times faster than NumPy's general power.
    power: Array = reduce(np.multiply, [gamma * A @ B.T + coef0] * degree)
    return power


def sigmoid_kernel(A: Array, B: Array, gamma: float, coef0: float) -> Array:
    """k(a, b) = tanh(γ a·b + coef0). Not positive definite, so the fit is a local optimum."""
    return np.tanh(gamma * A @ B.T + coef0)


def rbf_kernel(A: Array, B: Array, gamma: float) -> Array:
    """k(a, b) = exp(−γ ‖a − b‖²), for each row a of A and each row b of B.

    A has shape (m, n_features), B has shape (n, n_features), and the result has shape (m, n).
    """
    scale = gamma**0.5
    exponent = minus_squared_distances(scale * A, scale * B)
    return np.exp(exponent, out=exponent)


def minus_squared_distances(A: Array, B: Array) -> Array:
    """Return −‖a − b‖² for each row a of A and b of B, shape (m, n)."""
    a_squared, b_squared = np.einsum("ij,ij->i", A, A), np.einsum("ij,ij->i", B, B)
    if min(a_squared.max(), b_squared.max()) > 1e5:
        # Far from the origin, the three terms below would cancel and leave only rounding error.
        squares = (np.subtract.outer(a, b) ** 2 for a, b in zip(A.T, B.T, strict=True))
        return -sum(squares, start=np.zeros((len(A), len(B))))
    # −‖a − b‖² = 2a·b − ‖a‖² − ‖b‖². Two extra entries in a and b make that one dot product.
    left = np.concatenate([2 * A.T, [-a_squared, np.ones(len(A))]])
    right = np.concatenate([B.T, [np.ones(len(B)), -b_squared]])
    return np.asarray(left.T @ right)


def blocks(n_rows: int, n_columns: int) -> list[slice]:
    """Cut a matrix into blocks of whole rows, of about BLOCK_ENTRIES values each."""
    size = max(BLOCK_ENTRIES // n_columns, 32)
    return [slice(first, first + size) for first in range(0, n_rows, size)]


def weighted_sum(kernel: Kernel, A: Array, B: Array, weights: Array) -> Array:
    """Return kernel(A, B) @ weights, shape (m,), without ever holding the whole matrix."""
    if len(B) == 0:
        return np.zeros(len(A))
    return np.concatenate([kernel(A[rows], B) @ weights for rows in blocks(len(A), len(B))])


class KernelMatrix:
    """K = kernel(X, X). Stored whole if it fits; otherwise only recently used rows are kept.

    `row(i)` returns row i, and `diagonal` holds each k(xᵢ, xᵢ).
    """

    def __init__(self, kernel: Kernel, X: Array) -> None:
        n = len(X)
        self.kernel, self.X = kernel, X
        self.row: Callable[[int], Array]
        if n * n <= STORED_ENTRIES:
            whole = np.empty((n, n))
            for rows in blocks(n, n):
                whole[rows] = kernel(X[rows], X)
            self.row = whole.__getitem__
            self.diagonal = whole.diagonal().copy()
        else:
            self.row = lru_cache(STORED_ENTRIES // n)(lambda i: kernel(X[i : i + 1], X)[0])
            self.diagonal = np.array([kernel(x, x).item() for x in X[:, None]])
