"""A feed-forward network: the forward pass, backpropagation and the initial weights.

The plain version is `scratch.plain.network` (chapter 6). This one adds a choice of activation and
loss, and lays out its arrays for speed (appendix A).

A *signal* holds a layer's activations, with one column for each row of the table, so that NumPy's
inner loops run along the long side. It ends in a row of ones, which makes a bias one more weight:
a layer is one matrix (n_in + 1, n_out), whose last row holds the biases. The optimisers see all the
layers as one flat vector.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from scratch.numerics.arrays import Array

CACHE_ENTRIES = 2**15  # of one signal


class Activation(NamedTuple):
    """A unit's response a = f(z), which overwrites z, and its derivative f′(z) in terms of a."""

    apply: Callable[[Array], object]
    slope: Callable[[Array], Any]


ACTIVATIONS = {
    "identity": Activation(lambda z: z, lambda a: 1.0),
    # This equals 1 / (1 + exp(−z)), and cannot overflow.
    "logistic": Activation(lambda z: np.divide(1 + np.tanh(z / 2), 2, out=z), lambda a: a - a * a),
    "tanh": Activation(lambda z: np.tanh(z, out=z), lambda a: 1 - a * a),
    "relu": Activation(lambda z: z.clip(0, np.inf, out=z), lambda a: a > 0),
}

# Errors ŷ − y give the loss summed over the rows, and its derivative with respect to each ŷ.
LOSSES: dict[str, Callable[[Array], tuple[float, Array]]] = {
    "squared_error": lambda errors: (errors.dot(errors) / 2, errors),
    "absolute_error": lambda errors: (np.abs(errors).sum(), np.sign(errors)),
}


def as_signal(X: Array) -> Array:
    """Turn a table (n_rows, n_features) into a network's input, (n_features + 1, n_rows)."""
    signal = np.ones((X.shape[1] + 1, len(X)))
    signal[:-1] = X.T
    return signal


def pass_back(layer: Array, delta: Array, slope: Array) -> Array:
    """Carry derivatives back through one layer: δᵢ = slopeᵢ Σⱼ layer[i, j] deltaⱼ, for each row.

    `layer` is (n_in + 1, n_out), with the biases in its last row. `delta` (n_out, n_rows) holds
    the derivatives with respect to this layer's pre-activations z, and `slope` (n_in, n_rows) the
    f′(z) of the units that feed it. Return the same derivatives for those units, (n_in, n_rows).
    """
    earlier: Array = layer[:-1].dot(delta)
    earlier *= slope
    return earlier


@dataclass
class Network:
    """A network's shape: `sizes` counts the inputs, each hidden layer's units, and one output."""

    sizes: list[int]
    activation: str = "tanh"
    output_activation: str = "identity"

    def __post_init__(self) -> None:
        self.n_weights = 0
        self.places = []  # each layer's slice of the flat vector, and its shape
        for n_in, n_out in pairwise(self.sizes):
            first, self.n_weights = self.n_weights, self.n_weights + (n_in + 1) * n_out
            self.places.append((slice(first, self.n_weights), (n_in + 1, n_out)))
        names = [self.activation] * (len(self.sizes) - 2) + [self.output_activation]
        self.activations = [ACTIVATIONS[name] for name in names]

    def layers(self, weights: Array) -> list[Array]:
        """Cut the flat vector into one matrix a layer. They are views, not copies."""
        return [weights[part].reshape(shape) for part, shape in self.places]

    def forward(self, layers: list[Array], inputs: Array) -> list[Array]:
        """Return every signal, from `inputs` to the output. The predictions are [-1][0]."""
        signals = [inputs]
        for layer, activation in zip(layers, self.activations, strict=True):
            signal = np.empty((layer.shape[1] + 1, inputs.shape[1]))
            activation.apply(layer.T.dot(signals[-1], out=signal[:-1]))
            signal[-1] = 1
            signals.append(signal)
        return signals

    def backward(self, layers: list[Array], signals: list[Array], seed: Array) -> list[Array]:
        """Return ∂L/∂z for each layer, (n_out, n_rows), given seed = ∂L/∂ŷ, (n_rows,)."""
        deltas = [seed[None] * self.activations[-1].slope(signals[-1][:-1])]
        for k in range(len(layers) - 1, 0, -1):
            slope = self.activations[k - 1].slope(signals[k][:-1])
            deltas.insert(0, pass_back(layers[k], deltas[0], slope))
        return deltas

    def predict(self, weights: Array, inputs: Array) -> Array:
        """Return ŷ, shape (n_rows,)."""
        predictions: Array = self.forward(self.layers(weights), inputs)[-1][0]
        return predictions

    def loss_and_gradient(
        self, weights: Array, inputs: Array, y: Array, loss: str = "squared_error"
    ) -> tuple[float, Array]:
        """Return the loss summed over the rows, and its gradient, (n_weights,)."""
        layers = self.layers(weights)
        signals = self.forward(layers, inputs)
        value, seed = LOSSES[loss](signals[-1][0] - y)
        deltas = self.backward(layers, signals, seed)
        # A weight's derivative is the signal that enters it times the delta where it ends.
        parts = [signal.dot(delta.T) for signal, delta in zip(signals, deltas, strict=False)]
        return value, np.concatenate(parts, axis=None)

    def loss_and_gradient_in_blocks(
        self, weights: Array, inputs: Array, y: Array, loss: str
    ) -> tuple[float, Array]:
        """Return the same, from halves of a long table, so that each signal stays in the cache."""
        if len(y) == 1 or len(y) * max(self.sizes) <= CACHE_ENTRIES:
            return self.loss_and_gradient(weights, inputs, y, loss)
        first, second = (
            self.loss_and_gradient_in_blocks(weights, inputs[:, rows], y[rows], loss)
            for rows in (slice(len(y) // 2), slice(len(y) // 2, None))
        )
        return first[0] + second[0], first[1] + second[1]

    def jacobian(self, weights: Array, inputs: Array) -> Array:
        """Return ∂ŷᵢ/∂wⱼ, (n_rows, n_weights): the gradient's products, not summed over rows."""
        layers, n_rows = self.layers(weights), inputs.shape[1]
        signals = self.forward(layers, inputs)
        deltas = self.backward(layers, signals, np.ones(n_rows))
        parts = [signal[:, None] * delta for signal, delta in zip(signals, deltas, strict=False)]
        return np.concatenate([part.reshape(-1, n_rows) for part in parts]).T

    def start(self, init: str, generator: np.random.Generator) -> Array:
        """Return random flat weights: hidden layers by `init`, and the output layer by Glorot."""
        rules = [STARTS[init]] * (len(self.sizes) - 2) + [glorot]
        sizes = zip(rules, pairwise(self.sizes), strict=True)
        return np.concatenate([rule(*size, generator) for rule, size in sizes], axis=None)


def glorot(n_in: int, n_out: int, generator: np.random.Generator) -> Array:
    """Return a layer (n_in + 1, n_out) drawn uniformly within ±√(6 / (n_in + n_out)).

    Signals then keep about the same variance from layer to layer (Glorot and Bengio 2010).
    """
    limit = np.sqrt(6 / (n_in + n_out))
    return generator.uniform(-limit, limit, (n_in + 1, n_out))


def nguyen_widrow(n_in: int, n_out: int, generator: np.random.Generator) -> Array:
    """Return a layer (n_in + 1, n_out) whose tanh units share out the cube [−1, 1]^n_in.

    Each unit is a column. Its n_in weights point in a random direction and have the length
    0.7 n_out^(1/n_in). Its bias, in the last row, is uniform within ± that length (Nguyen and
    Widrow 1990).
    """
    length = 0.7 * n_out ** (1 / n_in)
    directions = generator.normal(size=(n_in, n_out))
    weights = length * directions / np.linalg.norm(directions, axis=0)
    return np.vstack([weights, generator.uniform(-length, length, n_out)])


STARTS = {"glorot": glorot, "nguyen-widrow": nguyen_widrow}
