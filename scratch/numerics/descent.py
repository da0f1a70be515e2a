"""Stochastic gradient descent: many cheap steps, each from the gradient on a mini-batch of rows.

The plain version is `adam` in `scratch.plain.descent` (chapter 7). This one adds momentum, epochs
of mini-batches, a stopping rule, and an error if training diverges.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from scratch.numerics.arrays import Array, Indices
from scratch.numerics.checks import InputError
from scratch.numerics.minimum import LEVELLED_OFF, OUT_OF_ITERATIONS, Minimum


@dataclass
class Momentum:
    """SGD with momentum: step = momentum × the last step − rate × gradient."""

    rate: float
    momentum: float = 0.9
    velocity: Array | float = 0.0

    def step(self, gradient: Array) -> Array:
        velocity = self.velocity = self.momentum * self.velocity - self.rate * gradient
        return velocity


@dataclass
class Adam:
    """Adam (Kingma and Ba 2015): step = −rate × mean gradient / root-mean-square gradient.

    Each parameter moves by about `rate`, however steep or flat its own direction is.
    """

    rate: float
    mean: Array | float = 0.0
    mean_square: Array | float = 0.0
    n_steps: int = 0

    def step(self, gradient: Array) -> Array:
        self.n_steps += 1
        mean = self.mean = fading_mean(self.mean, gradient, 0.9, self.n_steps)
        self.mean_square = fading_mean(self.mean_square, gradient**2, 0.999, self.n_steps)
        step: Array = -self.rate * mean / (np.sqrt(self.mean_square) + 1e-8)
        return step


def fading_mean(mean: Array | float, newest: Array, decay: float, count: int) -> Array:
    """Return the weighted mean of `count` arrays, in which one of age k has the weight decayᵏ.

    This is Adam's exponential moving average, with its bias correction built in.
    `newest` is the last of them, of age 0. `mean` is the same weighted mean of the count − 1
    before it (any value if count is 1), and must be left unchanged. 0 < decay < 1.
    """
    share = (1 - decay) / (1 - decay**count)
    return mean + share * (newest - mean)


def stochastic_descent(
    objective: Callable[[Array, Indices], tuple[float, Array]],
    start: Array,
    rule: Momentum | Adam,
    *,
    n_rows: int,
    batch_size: int,
    generator: np.random.Generator,
    max_iter: int = 200,
    tol: float = 1e-4,
    patience: int = 10,
) -> Minimum:
    """Minimise a mean loss. objective(x, rows) gives its value, ≥ 0, and gradient on those rows.

    Each of at most `max_iter` epochs visits every row once, in a new order; the history holds
    each epoch's mean value. It stops after more than `patience` epochs in a row that fail to beat
    the best by `tol`.
    """
    x, history = start.copy(), list[float]()
    best, idle_epochs = math.inf, 0
    # Divergence overflows, and is reported below in plainer words.
    with np.errstate(over="ignore", invalid="ignore"):
        first_value = objective(x, np.arange(n_rows))[0]
        while len(history) < max_iter and idle_epochs <= patience:
            order, mean = generator.permutation(n_rows), 0.0
            for first in range(0, n_rows, batch_size):
                rows = order[first : first + batch_size]
                value, gradient = objective(x, rows)
                x += rule.step(gradient)
                mean += value * len(rows) / n_rows
            history.append(mean)
            idle_epochs = 0 if mean < best - tol else idle_epochs + 1
            best = min(best, mean)
        # Ending with twice the loss that it began with is more than noise between batches.
        if not objective(x, np.arange(n_rows))[0] <= 2 * first_value + tol:
            raise InputError(
                "Training diverged: the loss grew. Lower the learning rate "
                f"(learning_rate_init) from {rule.rate:g}, or scale the inputs and the target."
            )
    stop_reason = LEVELLED_OFF if idle_epochs > patience else OUT_OF_ITERATIONS
    return Minimum(x, np.array(history), stop_reason)
