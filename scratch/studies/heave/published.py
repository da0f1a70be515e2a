"""What the heave paper prints: its figures, for comparison, and its trained network.

Yoon, Le and Go (2021), Applied Sciences 11(22), 10834, doi:10.3390/app112210834.
Inputs are always in the order k0, λs.
"""

import numpy as np
from numpy.typing import ArrayLike

from scratch.numerics.arrays import Array
from scratch.numerics.checks import InputError, as_matrix

HEAVE_RATIO = 8.0  # %, "approximately", at 60 h (Figure 4)
N_RUNS, N_TRAIN, N_TEST = 251, 197, 49
TRAIN_R2, TEST_R2 = 0.9538, 0.8929  # Figure 10

# Table 2
INPUT_CORRELATION = 0.114
HEAVE_CORRELATIONS = (0.805, -0.330)

# Table 3: the constant, k0 and λs
COEFFICIENTS = (6.958, 7.68e9, -0.372)
STANDARD_ERRORS = (0.104, 2.41e8, 0.023)
T_VALUES = (66.655, 31.963, -16.011)
VIF, R2, ADJUSTED_R2 = 1.013, 0.829, 0.827

# Tables 4 and 5
INPUT_WEIGHTS = np.array(
    [[-1.3290, 1.1272, -0.8410, -0.9127, 0.7730], [1.5107, -0.2495, -0.0200, 0.6520, 1.1022]]
)
HIDDEN_BIASES = np.array([-0.1840, -1.8576, -1.0096, -0.5137, -0.5254])
OUTPUT_WEIGHTS = np.array([-0.5700, -1.1663, -0.4456, 1.2482, 0.5838])
OUTPUT_BIAS = -0.4895

# Table 6
GARSON_SHARES = (0.6541, 0.3459)

# Ways to read Table 4's ten input weights. A 5 × 2 array that is copied into a 2 × 5 table, along
# its rows or down its columns, comes out shuffled; the last two readings undo that. None is proven.
READINGS = {
    "As printed": INPUT_WEIGHTS,
    "Rows exchanged": INPUT_WEIGHTS[::-1],
    "5 × 2, down the columns, λs first": INPUT_WEIGHTS.reshape(5, 2, order="F").T[::-1],
    "5 × 2, along the rows": INPUT_WEIGHTS.reshape(5, 2).T,
}


def published_network(X: ArrayLike, *, weights: Array = INPUT_WEIGHTS) -> Array:
    """Return the paper's 2-5-1 network's heave (n_rows,) for rows of (k0, λs), all scaled to ±1.

    The paper does not give its scaling ranges, so the network cannot be used in physical units.
    As printed, its heave falls with k0, against the paper's own Table 2. With `weights` from
    the other `READINGS`, it agrees with that table.
    """
    inputs = as_matrix("X", X)
    if inputs.shape[1] != 2 or np.abs(inputs).max() > 1 + 1e-9:
        raise InputError(
            "X must have two columns, k0 and λs, each scaled to the range −1 to 1. The published "
            "network knows no physical units; for those, fit one with heave.network.fit_network."
        )
    hidden = np.tanh(inputs @ weights + HIDDEN_BIASES)
    return np.asarray(np.tanh(hidden @ OUTPUT_WEIGHTS + OUTPUT_BIAS))
