"""The multilayer perceptron as an estimator: scale the table, then hand a network to a solver.

The plain versions are in `scratch.plain`: `network`, `descent` and `levenberg_marquardt` (chapters
6, 7 and 9). This file joins their full versions, and adds scaling and weight decay.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from scratch.learn.base import Regressor
from scratch.learn.network import ACTIVATIONS, LOSSES, STARTS, Network, as_signal
from scratch.learn.scaling import MinMaxScaler, column_mean, column_spread
from scratch.numerics.arrays import Array, Indices
from scratch.numerics.bayes import BayesianFit, bayesian_least_squares
from scratch.numerics.checks import (
    InputError,
    check_choice,
    check_count,
    check_number,
    random_generator,
)
from scratch.numerics.descent import Adam, Momentum, stochastic_descent
from scratch.numerics.lbfgs import lbfgs
from scratch.numerics.levenberg_marquardt import levenberg_marquardt
from scratch.numerics.minimum import Minimum

# "lm" and "bayes" hold a Jacobian (rows × weights) and solve a system (weights × weights).
MAX_JACOBIAN_WEIGHTS = 3_000
MAX_JACOBIAN_ENTRIES = 50_000_000


@dataclass(eq=False)
class MLPRegressor(Regressor):
    """A feed-forward network that minimises (Σ loss + ½ alpha Σ w²) / n_rows; biases are free.

    hidden_layer_sizes  units in each hidden layer
    activation          "identity", "logistic", "tanh" or "relu"
    output_activation   "identity", or "tanh", which keeps the scaled prediction within ±1
    solver              "sgd", "adam", "lbfgs", "lm" (Levenberg–Marquardt), or "bayes", which
                        ignores `alpha`, finds its own penalty and applies it to biases too
    loss                "squared_error", ½ (ŷ − y)², or "absolute_error", |ŷ − y|
    init                "glorot" or "nguyen-widrow"
    scaling             of inputs and target: "standard", "minmax" (to [−1, 1]) or None
    max_iter            epochs for "sgd" and "adam"; steps for the others
    tol                 stop at this fall in loss an epoch ("sgd", "adam"), size of gradient
                        ("lbfgs"), or relative change a step ("lm", "bayes")
    damping             the first μ of "lm" and "bayes"
    batch_size          rows in a mini-batch of "sgd" and "adam"; "auto" means 200
    learning_rate_init, n_iter_no_change    for "sgd" and "adam"; momentum for "sgd"

    `coefs_` and `intercepts_` hold each layer's weights (n_in, n_out) and biases, in scaled units.
    `history_` holds the objective as training went; for "bayes", without the changing penalty.
    "bayes" also sets `weight_precision_` (α), `noise_precision_` (β), `n_effective_` (γ) and
    each training row's `leverage_`.
    A network is seldom trained to convergence, so reaching `max_iter` is no cause for a warning;
    `stop_reason_` tells.
    """

    hidden_layer_sizes: Sequence[int] | int = (100,)
    activation: str = "relu"
    output_activation: str = "identity"
    solver: str = "adam"
    loss: str = "squared_error"
    alpha: float = 1e-4
    init: str = "glorot"
    scaling: str | None = "standard"
    max_iter: int = 200
    tol: float = 1e-4
    damping: float = 0.01
    learning_rate_init: float = 1e-3
    batch_size: int | str = 200
    momentum: float = 0.9
    n_iter_no_change: int = 10
    random_state: int | None = None

    def _fit(self, X: Array, y: Array) -> None:
        self._check_settings()
        network = self._network(X.shape[1])
        self.x_origin_, self.x_unit_ = origin_and_unit(X, self.scaling)
        self.y_origin_, self.y_unit_ = origin_and_unit(y[:, None], self.scaling)
        inputs = as_signal((X - self.x_origin_) / self.x_unit_)
        targets = (y - self.y_origin_) / self.y_unit_
        if self.output_activation == "tanh" and np.abs(targets).max() > 1 + 1e-9:
            raise InputError('A tanh output cannot reach targets beyond ±1. Set scaling="minmax".')

        train = self._least_squares if self.solver in ("lm", "bayes") else self._descend
        result = train(network, inputs, targets, random_generator(self.random_state))
        layers = network.layers(result.x)
        self.coefs_ = [layer[:-1] for layer in layers]
        self.intercepts_ = [layer[-1] for layer in layers]
        self.history_, self.stop_reason_ = result.history, result.stop_reason
        self.n_iter_ = len(result.history) - (self.solver not in ("sgd", "adam"))

    def _predict(self, X: Array) -> Array:
        layers = [np.vstack(pair) for pair in zip(self.coefs_, self.intercepts_, strict=True)]
        inputs = as_signal((X - self.x_origin_) / self.x_unit_)
        scaled: Array = self._network(X.shape[1]).forward(layers, inputs)[-1][0]
        return self.y_origin_ + self.y_unit_ * scaled

    def _descend(
        self, network: Network, inputs: Array, y: Array, generator: np.random.Generator
    ) -> Minimum:
        """Train with a solver that needs only the gradient."""
        start, penalty = network.start(self.init, generator), self._penalty(network) / len(y)

        def objective(weights: Array, rows: Indices | None = None) -> tuple[float, Array]:
            batch = (inputs, y) if rows is None else (inputs.take(rows, axis=1), y[rows])
            value, gradient = network.loss_and_gradient_in_blocks(weights, *batch, self.loss)
            decay, n_rows = penalty * weights, len(batch[1])
            return value / n_rows + decay.dot(weights) / 2, gradient / n_rows + decay

        if self.solver == "lbfgs":
            return lbfgs(objective, start, max_iter=self.max_iter, tol=self.tol)
        rate = self.learning_rate_init
        return stochastic_descent(
            objective,
            start,
            Adam(rate) if self.solver == "adam" else Momentum(rate, self.momentum),
            n_rows=len(y),
            batch_size=self._batch_size(),
            generator=generator,
            max_iter=self.max_iter,
            tol=self.tol,
            patience=self.n_iter_no_change,
        )

    def _least_squares(
        self, network: Network, inputs: Array, y: Array, generator: np.random.Generator
    ) -> Minimum:
        """Train with a solver that needs each row's own derivatives."""
        self._check_least_squares(len(y), n_weights=network.n_weights)
        solve = (
            bayesian_least_squares
            if self.solver == "bayes"
            else partial(levenberg_marquardt, scale_damping=False, penalty=self._penalty(network))
        )
        result = solve(
            lambda weights: network.predict(weights, inputs) - y,
            lambda weights: network.jacobian(weights, inputs),
            network.start(self.init, generator),
            damping=self.damping,
            max_iter=self.max_iter,
            tol=self.tol,
        )
        if isinstance(result, BayesianFit):
            self.weight_precision_, self.leverage_ = result.weight_precision, result.leverage
            self.noise_precision_, self.n_effective_ = result.noise_precision, result.n_effective
        return Minimum(result.x, result.history / (2 * len(y)), result.stop_reason)

    def _network(self, n_features: int) -> Network:
        sizes = np.array(self.hidden_layer_sizes, dtype=object).reshape(-1)
        hidden = [check_count("Each of hidden_layer_sizes", size) for size in sizes]
        return Network([n_features, *hidden, 1], self.activation, self.output_activation)

    def _penalty(self, network: Network) -> Array:
        """Return `alpha` for each weight, and 0 for each bias."""
        penalty = np.zeros(network.n_weights)
        for layer in network.layers(penalty):
            layer[:-1] = self.alpha
        return penalty

    def _check_settings(self) -> None:
        check_choice("activation", self.activation, ACTIVATIONS)
        check_choice("output_activation", self.output_activation, ["identity", "tanh"])
        check_choice("solver", self.solver, ["sgd", "adam", "lbfgs", "lm", "bayes"])
        check_choice("loss", self.loss, LOSSES)
        check_choice("init", self.init, STARTS)
        check_choice("scaling", self.scaling, ["standard", "minmax", None])
        check_number("alpha", self.alpha, at_least=0)
        check_number("tol", self.tol, at_least=0)
        check_number("damping", self.damping, above=0)
        check_number("learning_rate_init", self.learning_rate_init, above=0)
        check_number("momentum", self.momentum, at_least=0, below=1)
        check_count("max_iter", self.max_iter)
        check_count("n_iter_no_change", self.n_iter_no_change)
        self._batch_size()

    def _batch_size(self) -> int:
        return 200 if self.batch_size == "auto" else check_count("batch_size", self.batch_size)

    def _check_least_squares(self, n_rows: int, n_weights: int) -> None:
        if self.loss != "squared_error":
            raise InputError(
                f'solver "{self.solver}" minimises squares. For loss "{self.loss}" use "lbfgs".'
            )
        limit = min(MAX_JACOBIAN_WEIGHTS, MAX_JACOBIAN_ENTRIES // n_rows)
        if n_weights > limit:
            raise InputError(
                f'solver "{self.solver}" can train {limit} weights on {n_rows} rows, not '
                f'{n_weights}. Use smaller hidden_layer_sizes, or solver "lbfgs".'
            )


def origin_and_unit(X: Array, scaling: str | None) -> tuple[Array, Array]:
    """Return what to subtract from each column of X, and what to divide it by."""
    if scaling == "standard":
        return column_mean(X), column_spread(X)
    if scaling == "minmax":
        scaler = MinMaxScaler().fit(X)
        return (scaler.data_min_ + scaler.data_max_) / 2, scaler.data_range_ / 2
    return np.zeros(X.shape[1]), np.ones(X.shape[1])
