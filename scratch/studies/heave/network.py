"""The heave paper's network, trained on our solver's runs (its Section 4)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from scratch.learn.mlp import MLPRegressor
from scratch.numerics import jobs
from scratch.numerics.arrays import Array, Indices
from scratch.numerics.checks import check_count, random_generator
from scratch.numerics.jobs import Progress, silent
from scratch.studies.heave.published import N_RUNS, N_TEST, N_TRAIN

HIDDEN_UNITS = range(1, 11)

# Figure 8. The paper calls the damping μ a learning rate, so its 0.01 and 0.1 are the first μ.
TRAINERS: dict[str, dict[str, Any]] = {
    "Bayesian, μ = 0.01": {"solver": "bayes", "damping": 0.01},
    "Bayesian, μ = 0.1": {"solver": "bayes", "damping": 0.1},
    "Levenberg–Marquardt, μ = 0.01": {"solver": "lm", "damping": 0.01},
    "Levenberg–Marquardt, μ = 0.1": {"solver": "lm", "damping": 0.1},
}

# Figure 9. The Bayesian updates assume squares, so both losses get L-BFGS and one fixed penalty.
LOSSES: dict[str, dict[str, Any]] = {
    name: {"solver": "lbfgs", "loss": loss, "alpha": 1e-4, "max_iter": 1000}
    for name, loss in [
        ("Squared (MSE, SSE)", "squared_error"),
        ("Absolute (MAE, SAE)", "absolute_error"),
    ]
}


@dataclass(frozen=True)
class Split:
    """Which runs train the network, and which test it."""

    train: Indices
    test: Indices


def split_runs(n_runs: int, random_state: int = 0) -> Split:
    """Draw rows at random in the paper's proportions: 197 and 49 of 251, with five left unused."""
    rows = random_generator(random_state).permutation(check_count("n_runs", n_runs, at_least=11))
    n_train, n_test = n_runs * N_TRAIN // N_RUNS, n_runs * N_TEST // N_RUNS
    return Split(train=rows[:n_train], test=rows[n_train : n_train + n_test])


def fit_network(X: ArrayLike, y: ArrayLike, **changes: Any) -> MLPRegressor:
    """Fit the paper's 2-5-1 network to rows of (k0, λs), with any `changes` to its settings.

    Our output unit is linear. The paper's is tanh, which only approaches the largest and the
    smallest heave; `output_activation="tanh"` gives that.
    """
    network = MLPRegressor(
        hidden_layer_sizes=5,
        activation="tanh",
        scaling="minmax",
        init="nguyen-widrow",
        solver="bayes",
        damping=0.01,
        alpha=0.0,
        max_iter=300,
        tol=1e-7,
        random_state=0,
    )
    return network.set_params(**changes).fit(X, y)


def size_curves(
    X: Array,
    y: Array,
    split: Split,
    trainers: dict[str, dict[str, Any]],
    seeds: range,
    progress: Progress = silent,
) -> dict[str, Array]:
    """Return each trainer's test R² for 1 to 10 hidden units, as a median over starting `seeds`."""
    started = [
        jobs.start(median_test_r2, X, y, split, settings | {"hidden_layer_sizes": units}, seeds)
        for settings in trainers.values()
        for units in HIDDEN_UNITS
    ]
    scores = jobs.finish(started, "Training networks of each size", progress)
    return dict(zip(trainers, np.reshape(scores, (len(trainers), -1)), strict=True))


def median_test_r2(
    X: Array, y: Array, split: Split, settings: dict[str, Any], seeds: range
) -> float:
    train, test = (X[split.train], y[split.train]), (X[split.test], y[split.test])
    networks = (fit_network(*train, random_state=seed, **settings) for seed in seeds)
    return float(np.median([network.score(*test) for network in networks]))
