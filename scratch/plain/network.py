"""A multilayer perceptron, and backpropagation (chapter 6).

Each hidden layer turns its inputs A into f(A W), and the output layer is linear. A ends in a
column of ones, so the last row of W holds the biases. The loss is ½ Σ(ŷ − y)² over n, and its
gradient comes from the chain rule. With δ for the derivative by a layer's sums z = A W:

    1. at the output    δ = ŷ − y
    2. one layer back   δ ← f′(z) ⊙ δ Wᵀ      (W without its biases)
    3. for the weights  ∂loss/∂W = Aᵀ δ

An optimiser sees all the weights as one flat vector.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.random import Generator

Array = np.ndarray

# Each activation f(z), and its derivative f′(z) in terms of the output a.
ACTIVATIONS: dict[str, tuple[Callable[[Array], Array], Callable[[Array], Array]]] = {
    "tanh": (np.tanh, lambda a: 1 - a**2),
    "relu": (lambda z: np.maximum(z, 0), lambda a: a > 0),
}


def glorot(n_in: int, n_out: int, generator: Generator) -> Array:
    """Return a random layer, (n_in + 1, n_out), that about keeps the variance of its inputs."""
    limit = np.sqrt(6 / (n_in + n_out))
    return generator.uniform(-limit, limit, (n_in + 1, n_out))


def nguyen_widrow(n_in: int, n_out: int, generator: Generator) -> Array:
    """Return a random layer, (n_in + 1, n_out), whose tanh units share out inputs in −1 to 1."""
    length = 0.7 * n_out ** (1 / n_in)
    directions = generator.normal(size=(n_in, n_out))
    directions /= np.linalg.norm(directions, axis=0)
    return np.vstack([length * directions, generator.uniform(-length, length, n_out)])


def with_ones(table: Array) -> Array:
    """Add a last column of ones, which the biases multiply."""
    return np.column_stack([table, np.ones(len(table))])


class Network:
    """A network's architecture. `sizes` counts the inputs, each layer's units, and one output."""

    def __init__(self, sizes: list[int], activation: str = "tanh") -> None:
        self.shapes = list(pairwise(sizes))  # (n_in, n_out) of each layer
        self.f, self.slope = ACTIVATIONS[activation]

    def layers(self, weights: Array) -> list[Array]:
        """Cut the flat vector of weights into one matrix W for each layer."""
        ends = np.cumsum([(n_in + 1) * n_out for n_in, n_out in self.shapes])
        pieces = zip(np.split(weights, ends[:-1]), self.shapes, strict=True)
        return [piece.reshape(-1, n_out) for piece, (_, n_out) in pieces]

    def start(self, rule: Callable[[int, int, Generator], Array], generator: Generator) -> Array:
        """Return initial weights: the hidden layers by `rule`, and the output layer by Glorot's."""
        layers = [rule(*shape, generator) for shape in self.shapes[:-1]]
        layers.append(glorot(*self.shapes[-1], generator))
        return np.concatenate([W.ravel() for W in layers])

    def forward(self, layers: list[Array], X: Array) -> tuple[list[Array], Array]:
        """The forward pass. Return each layer's inputs A, and the predictions, (n,)."""
        inputs = [with_ones(X)]
        for W in layers[:-1]:
            inputs.append(with_ones(self.f(inputs[-1] @ W)))
        return inputs, (inputs[-1] @ layers[-1])[:, 0]

    def backward(
        self, layers: list[Array], inputs: list[Array], output_delta: Array
    ) -> list[Array]:
        """The backward pass. Return each layer's deltas, (n, n_out), by rule 2."""
        deltas = [output_delta[:, None]]
        for W, A in zip(reversed(layers[1:]), reversed(inputs[1:]), strict=True):
            deltas.insert(0, self.slope(A[:, :-1]) * (deltas[0] @ W[:-1].T))
        return deltas

    def predict(self, weights: Array, X: Array) -> Array:
        """Return ŷ for each row of X."""
        return self.forward(self.layers(weights), X)[1]

    def loss_and_gradient(
        self, weights: Array, X: Array, y: Array, alpha: float = 0.0
    ) -> tuple[float, Array]:
        """Return (½ Σ(ŷ − y)² + ½ alpha Σw²) / n, where biases go free, and its gradient."""
        layers = self.layers(weights)
        inputs, predicted = self.forward(layers, X)
        errors = predicted - checked("y", y, len(X))  # rule 1
        loss, gradient = errors @ errors / 2, []
        for W, A, delta in zip(layers, inputs, self.backward(layers, inputs, errors), strict=True):
            part = A.T @ delta  # rule 3
            part[:-1] += alpha * W[:-1]
            loss += alpha / 2 * np.sum(W[:-1] ** 2)
            gradient.append(part.ravel())
        return loss / len(y), np.concatenate(gradient) / len(y)

    def jacobian(self, weights: Array, X: Array) -> Array:
        """Return ∂ŷᵢ/∂wⱼ, (n, n_weights): the products of rule 3, not summed over the rows."""
        layers = self.layers(weights)
        inputs, _ = self.forward(layers, X)
        pairs = zip(inputs, self.backward(layers, inputs, np.ones(len(X))), strict=True)
        products = [A[:, :, None] * delta[:, None, :] for A, delta in pairs]
        return np.hstack([part.reshape(len(X), -1) for part in products])


def fit_network(
    X: Array,
    y: Array,
    hidden: int | list[int],
    optimiser: Callable[..., Array],
    generator: Generator,
    activation: str = "tanh",
    alpha: float = 0.01,
) -> Callable[[Array], Array]:
    """Train from a Nguyen–Widrow start, and return predict(X_new). X and y are scaled here.

    `hidden` gives the units of each hidden layer. optimiser(objective, start) returns the best
    weights that it finds, as `adam` and `lbfgs` do in descent.py. `alpha` is the weight decay.
    """
    X, y = checked("X", X, "rows", "inputs"), checked("y", y, len(X))
    middle, width = (X.min(axis=0) + X.max(axis=0)) / 2, np.ptp(X, axis=0)
    scale = 2 / np.where(width > 0, width, np.inf)  # to the range that Nguyen–Widrow expects
    inputs, target = scale * (X - middle), (y - y.mean()) / (y.std() or 1)
    network = Network([X.shape[1], *np.atleast_1d(hidden), 1], activation)
    weights = optimiser(
        lambda weights: network.loss_and_gradient(weights, inputs, target, alpha),
        network.start(nguyen_widrow, generator),
    )

    def predict(X_new: Array) -> Array:
        X_new = checked("X_new", X_new, "rows", X.shape[1])
        return y.mean() + y.std() * network.predict(weights, scale * (X_new - middle))

    return predict


def checked(name: str, values: Array, *shape: int | str) -> Array:
    """Return `values` as finite floats of the given shape, in which a word means any length."""
    array = np.asarray(values, dtype=float)
    fits = (isinstance(n, str) or n == m for n, m in zip(shape, array.shape, strict=False))
    if array.ndim != len(shape) or array.size == 0 or not all(fits):
        raise ValueError(f"{name} has the shape {array.shape}, and should have {shape}.")
    if not np.isfinite(array).all():
        raise ValueError(f"{name}{np.argwhere(~np.isfinite(array))[0].tolist()} is not finite.")
    return array
