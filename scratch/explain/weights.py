"""Garson's and Olden's importance of inputs, from a one-hidden-layer network's weights.

Chapter 11 derives both. To its plain version, `scratch.plain.garson`, this adds checked input.
Both ignore the biases and the activation, so they describe the weights, not what the network does
with them; `sobol_indices` measures that. Both need inputs that were scaled alike.
"""

import numpy as np
from numpy.typing import ArrayLike

from scratch.numerics.arrays import Array
from scratch.numerics.checks import InputError, as_matrix, as_vector


def garson(input_weights: ArrayLike, output_weights: ArrayLike) -> Array:
    """Return each input's share of the network's absolute weight (the heave paper's Eq. 30).

    Shapes (n_inputs, n_hidden) and (n_hidden,) give (n_inputs,), which sums to 1.
    """
    totals = garson_contributions(*_as_layers(input_weights, output_weights)).sum(axis=1)
    if not totals.any():
        raise InputError("No weight links an input to the output. Give a trained network's.")
    return np.asarray(totals / totals.sum())


def garson_contributions(input_weights: Array, output_weights: Array) -> Array:
    """Share each hidden unit's output weight v_j among the inputs: |v_j| |w_ij| / Σ_k |w_kj|.

    Shapes (n_inputs, n_hidden) and (n_hidden,) give (n_inputs, n_hidden). A dead unit, whose
    input weights are all zero, gives each input zero.
    """
    incoming = np.abs(input_weights).sum(axis=0)
    shares = np.abs(input_weights) / np.where(incoming > 0, incoming, 1)
    return np.asarray(shares * np.abs(output_weights))


def olden(input_weights: ArrayLike, output_weights: ArrayLike) -> Array:
    """Return Σ_j w_ij v_j for each input i: the network's slope if every unit were linear.

    Shapes (n_inputs, n_hidden) and (n_hidden,) give (n_inputs,). Signs are kept, so paths that
    pull in opposite directions cancel (Olden and Jackson 2002).
    """
    first, second = _as_layers(input_weights, output_weights)
    return first @ second


def _as_layers(input_weights: ArrayLike, output_weights: ArrayLike) -> tuple[Array, Array]:
    first = as_matrix("input_weights", input_weights)
    second = as_vector("output_weights", output_weights)
    if first.shape[1] != len(second):
        raise InputError(
            f"input_weights has shape {first.shape}, but output_weights has {len(second)} hidden "
            f"units. Give input_weights the shape (n_inputs, {len(second)})."
        )
    return first, second
