"""Which input matters to a network with one hidden layer, judged by its weights (chapter 11).

Input i reaches hidden unit j by the weight wᵢⱼ, and that unit reaches the output by vⱼ. Garson
shares out each |vⱼ| among the inputs. Olden keeps the signs, and adds up the paths.

    Garson:  shareᵢ ∝ Σⱼ |vⱼ| |wᵢⱼ| / Σₖ |wₖⱼ|      Olden:  Σⱼ wᵢⱼ vⱼ

Both need inputs on one scale, and weights without the biases. Both vary with the random start.
"""

import numpy as np

Array = np.ndarray


def garson(input_weights: Array, output_weights: Array) -> Array:
    """Return the inputs' shares, which sum to 1. The weights are (inputs, units) and (units,)."""
    input_weights = checked("input_weights", input_weights, "inputs", "units")
    output_weights = checked("output_weights", output_weights, input_weights.shape[1])
    sizes = np.abs(input_weights)
    incoming = sizes.sum(axis=0)  # one total for each hidden unit
    earned = sizes / np.where(incoming > 0, incoming, 1) @ np.abs(output_weights)
    if not earned.any():
        raise ValueError("No weight links an input to the output.")
    return earned / earned.sum()


def olden(input_weights: Array, output_weights: Array) -> Array:
    """Return each input's connection weight, with its sign. The shapes are as for `garson`."""
    input_weights = checked("input_weights", input_weights, "inputs", "units")
    output_weights = checked("output_weights", output_weights, input_weights.shape[1])
    return input_weights @ output_weights


def checked(name: str, values: Array, *shape: int | str) -> Array:
    """Return `values` as finite floats of the given shape, in which a word means any length."""
    array = np.asarray(values, dtype=float)
    fits = (isinstance(n, str) or n == m for n, m in zip(shape, array.shape, strict=False))
    if array.ndim != len(shape) or array.size == 0 or not all(fits):
        raise ValueError(f"{name} has the shape {array.shape}, and should have {shape}.")
    if not np.isfinite(array).all():
        raise ValueError(f"{name}{np.argwhere(~np.isfinite(array))[0].tolist()} is not finite.")
    return array
