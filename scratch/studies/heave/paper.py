"""The whole heave paper: calibrate, simulate, regress, train a network, and explain it."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from scratch.data import Predictor
from scratch.explain import garson, pearson, regression_table
from scratch.explain.correlation import Correlations
from scratch.explain.regression import RegressionTable
from scratch.learn import r2_score
from scratch.numerics import jobs
from scratch.numerics.arrays import Array
from scratch.numerics.checks import check_count
from scratch.numerics.jobs import Progress, silent
from scratch.studies.heave import runs
from scratch.studies.heave.importance import Importance, importance, interpolate
from scratch.studies.heave.network import (
    LOSSES,
    TRAINERS,
    Split,
    fit_network,
    size_curves,
    split_runs,
)
from scratch.studies.heave.published import N_RUNS, OUTPUT_WEIGHTS, READINGS, published_network
from scratch.studies.heave.runs import KEYS, RANGES, History
from scratch.studies.surrogate import heave_predictor, held_out

CURVE_STARTS = 3  # for each of 60 kinds of network: enough that a median ignores one bad start


@dataclass(frozen=True)
class BaseCase:
    """Figures 4 and 5. Heave ratios are in %."""

    calibrated_beta: float
    elastic: History  # the paper's Eq. 20
    with_lenses: History
    readings: dict[str, float]  # at 60 h
    lambda_s: Array  # W/m/K, for the next two
    elastic_heave_ratio: Array
    heave_ratio_with_lenses: Array


@dataclass(frozen=True)
class SweepStatistics:
    """Figure 6, and Tables 2 and 3."""

    X: Array  # (n_runs, 2): k0 in m/s, λs in W/m/K
    heave_ratio: Array  # %
    correlations: Correlations  # among k0, λs and the heave ratio
    regression: RegressionTable  # with the rows sorted by k0, which matters to Durbin–Watson


@dataclass(frozen=True)
class NetworkStudy:
    """Our 2-5-1 network and its rivals: Figures 8 to 11, and Table 4."""

    split: Split
    predicted: Array  # for every run
    train_r2: float
    test_r2: float
    tanh_output_test_r2: float
    interpolation_test_r2: float
    weights: list[Array]  # of each layer, in scaled units
    biases: list[Array]
    importance: Importance
    garson_by_start: Array  # (n_starts, 2)
    test_r2_by_trainer: dict[str, Array]  # for 1 to 10 hidden units
    test_r2_by_loss: dict[str, Array]


@dataclass(frozen=True)
class HeavePaper:
    """Everything that we compute for the heave paper."""

    base_case: BaseCase
    sweep: SweepStatistics
    surrogate: NetworkStudy
    published: dict[str, Importance]  # under each reading of Table 4
    solver: Importance  # of the surface through all the runs
    predictor: Predictor  # our network, as `scratch predict` uses it


def reproduce_heave(
    random_state: int = 0, progress: Progress = silent, *, n_runs: int = N_RUNS, n_starts: int = 5
) -> HeavePaper:
    """Compute the paper afresh, from `n_runs` columns and `n_starts` starts for each network."""
    split = split_runs(n_runs, random_state)
    seeds = range(random_state, random_state + check_count("n_starts", n_starts))
    progress("Calibrating beta", 0, 1)
    beta = runs.calibrate_beta()
    base_case = jobs.start(study_base_case, beta)
    X, y = runs.sweep(beta, n_runs, random_state, progress)
    by_k0 = np.argsort(X[:, 0])
    return HeavePaper(
        base_case=base_case(),
        sweep=SweepStatistics(X, y, pearson(X, y), regression_table(X[by_k0], y[by_k0])),
        surrogate=study_surrogate(X, y, split, seeds, progress),
        published={name: published_importance(w, random_state) for name, w in READINGS.items()},
        solver=importance(interpolate(X, y), RANGES, [], random_state),
        predictor=network_predictor(X, y, split, random_state),
    )


def published_importance(input_weights: Array, random_state: int) -> Importance:
    network = partial(published_network, weights=input_weights)
    return importance(network, [(-1, 1), (-1, 1)], [input_weights, OUTPUT_WEIGHTS], random_state)


def network_predictor(X: Array, y: Array, split: Split, random_state: int) -> Predictor:
    """Give the network intervals, from five more that each learn from as many runs as it does."""
    network = fit_network(X[split.train], y[split.train], random_state=random_state)
    return heave_predictor("the heave paper's column", KEYS, X, y, network, held_out(network, X, y))


def study_base_case(beta: float) -> BaseCase:
    """Run the paper's column under each reading of it."""
    lambda_s = np.linspace(*RANGES[1], 5)
    column = partial(runs.paper_column, beta, runs.ASSUMED_K0)
    return BaseCase(
        calibrated_beta=beta,
        elastic=runs.history(runs.paper_column(beta)),
        with_lenses=runs.history(runs.paper_column(beta, lenses=True)),
        readings=runs.readings(beta),
        lambda_s=lambda_s,
        elastic_heave_ratio=runs.final_heave_ratios([column(x) for x in lambda_s]),
        heave_ratio_with_lenses=runs.final_heave_ratios([column(x, lenses=True) for x in lambda_s]),
    )


def study_surrogate(
    X: Array, y: Array, split: Split, seeds: range, progress: Progress
) -> NetworkStudy:
    """Fit the paper's network. We report the first start: the test runs choose nothing."""
    train, test = (X[split.train], y[split.train]), (X[split.test], y[split.test])
    networks = [fit_network(*train, random_state=seed) for seed in seeds]
    network = networks[0]
    tanh_output = fit_network(*train, random_state=seeds[0], output_activation="tanh")
    return NetworkStudy(
        split=split,
        predicted=network.predict(X),
        train_r2=network.score(*train),
        test_r2=network.score(*test),
        tanh_output_test_r2=tanh_output.score(*test),
        interpolation_test_r2=r2_score(y[split.test], interpolate(*train)(X[split.test])),
        weights=network.coefs_,
        biases=network.intercepts_,
        importance=importance(network.predict, RANGES, network.coefs_, seeds[0]),
        garson_by_start=np.array([garson(*other.coefs_) for other in networks]),
        test_r2_by_trainer=size_curves(X, y, split, TRAINERS, seeds[:CURVE_STARTS], progress),
        test_r2_by_loss=size_curves(X, y, split, LOSSES, seeds[:CURVE_STARTS], progress),
    )
