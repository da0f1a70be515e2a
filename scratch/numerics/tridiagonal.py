"""Block-tridiagonal systems with 2 × 2 blocks, solved by cyclic reduction.

Row i of a system reads  lower[i] x[i−1] + diagonal[i] x[i] + upper[i] x[i+1] = right[i].
The plain version, `thomas` in `scratch/plain/front.py` (chapter 13), eliminates one row after
another, in n passes of a Python loop. This file adds blocks, and cyclic reduction (appendix B).
That eliminates every other row at once, which leaves a system of the same form and half the size,
so it takes log₂ n passes. The block's axes come first, so that each entry of all the blocks, of
all the systems, is one array.
"""

import numpy as np

from scratch.numerics.arrays import Array

# Where the parts of a row lie, once they are set side by side as a 2 × 7 matrix.
LOWER, UPPER, RIGHT, DIAGONAL = slice(0, 2), slice(2, 4), slice(4, 5), slice(5, 7)
FEW_ROWS = 16  # A system this short is quicker to solve as a dense matrix.


def solve_block_tridiagonal(lower: Array, diagonal: Array, upper: Array, right: Array) -> Array:
    """Return x, shaped like `right`: (2, n, ...). The blocks have shape (2, 2, n, ...).

    Trailing axes hold separate systems. lower[:, :, 0] and upper[:, :, −1] have no effect. Rows
    are never exchanged, which is safe when the diagonal blocks dominate, as in diffusion.
    """
    return _reduce(np.concatenate([lower, upper, right[:, None], diagonal], axis=1))[:, 0]


def _reduce(rows: Array) -> Array:
    """Solve the system whose rows are (2, 7, n, ...), for x of shape (2, 1, n, ...)."""
    n = rows.shape[2]
    if n <= FEW_ROWS:
        return _solve_densely(_divided_by_diagonal(rows))
    # Each even row, divided by its diagonal block, gives its unknown from its two neighbours.
    even = _divided_by_diagonal(rows[:, :, ::2])

    # Substitute those into the odd rows. If n is even, the last odd row has no row after it.
    odd, followed = rows[:, :, 1::2], slice((n - 1) // 2)
    before = _product(odd[:, LOWER], even[:, :, : n // 2])
    after = np.zeros(before.shape)
    after[:, :, followed] = _product(odd[:, UPPER, followed], even[:, :, 1:])
    right = odd[:, RIGHT] - before[:, RIGHT] - after[:, RIGHT]
    diagonal = odd[:, DIAGONAL] - before[:, UPPER] - after[:, LOWER]
    x_odd = _reduce(np.concatenate([-before[:, LOWER], -after[:, UPPER], right, diagonal], axis=1))

    x = np.empty((2, 1, *rows.shape[2:]))
    x_even = even[:, RIGHT]
    x_even[:, :, 1:] -= _product(even[:, LOWER, 1:], x_odd[:, :, followed])
    x_even[:, :, : n // 2] -= _product(even[:, UPPER, : n // 2], x_odd)
    x[:, :, ::2], x[:, :, 1::2] = x_even, x_odd
    return x


def _solve_densely(rows: Array) -> Array:
    """Solve a short system whose diagonal blocks are the identity, as one ordinary matrix."""
    n, systems = rows.shape[2], rows.shape[3:]
    flat, i = rows.reshape(2, 5, n, -1).transpose(2, 3, 0, 1), np.arange(n)
    matrix = np.zeros((flat.shape[1], n, 2, n, 2))
    matrix[:, i[1:], :, i[:-1]] = flat[1:, ..., LOWER]
    matrix[:, i[:-1], :, i[1:]] = flat[:-1, ..., UPPER]
    right = flat[..., RIGHT].swapaxes(0, 1).reshape(-1, 2 * n, 1)
    try:
        x = np.linalg.solve(matrix.reshape(-1, 2 * n, 2 * n) + np.eye(2 * n), right)
    except np.linalg.LinAlgError:
        x = np.full_like(right, np.nan)
    return np.asarray(x, float).reshape(-1, n, 2).T.reshape(2, 1, n, *systems)


def _divided_by_diagonal(rows: Array) -> Array:
    """Multiply the lower, upper and right parts of each row by the inverse of its diagonal."""
    a, b, c, d = rows[0, 5], rows[0, 6], rows[1, 5], rows[1, 6]
    return _product(np.array([[d, -b], [-c, a]]) / (a * d - b * c), rows[:, : RIGHT.stop])


def _product(left: Array, right: Array) -> Array:
    """Multiply matrices (2, 2, ...) by matrices (2, k, ...)."""
    product: Array = np.einsum("ij...,jk...->ik...", left, right)
    return product
