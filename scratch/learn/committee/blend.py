"""A stacked ensemble: Gaussian processes, Bayesian-regularised networks and a forest (chapter 12).

Models of different kinds make different mistakes, which partly cancel in a weighted mean.

1. Standardise each input, in logarithms if that spaces its levels more evenly (`warping`).
2. Fit each member once. Its errors on rows that it did not see follow from that one fit: by the
   leave-one-out formula (`leaving_out`) or, for the forest, out of bag.
3. Find the weights for which the weighted mean of those errors has the least sum of squares.

To the chapter's plain version this adds whole groups left out, a log scale for a target that spans
decades (powers of ten), and limits for long and wide tables. The accuracy page lists the constants.
A *process* is a Gaussian process, and a *trial* is a quick fit of one to the first TRIAL_ROWS rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from scratch.learn.base import GroupedRegressor, Regressor, clone
from scratch.learn.committee.gaussian_process import GaussianProcess
from scratch.learn.committee.leaving_out import network_errors, process_errors
from scratch.learn.committee.warping import InputWarp, TargetWarp
from scratch.learn.forest import RandomForestRegressor
from scratch.learn.mlp import MLPRegressor
from scratch.learn.replicates import near_replicate_groups
from scratch.learn.scaling import spans_decades
from scratch.learn.splits import replicate_groups
from scratch.numerics.arrays import Array, Indices
from scratch.numerics.checks import check_count, random_generator

POWERS = (1.0, 0.5, 0.0)  # of the target that a member may learn; 0 stands for its logarithm
# A process costs rows³, a network rows × weights², and a tree rows × features tried at each cut.
PROCESS_ROWS = 2_000
LONG_TABLE = 200  # With more rows, keep only the process whose power does best in a trial.
TRIAL_ROWS = 100
NETWORK_ROWS = 10_000
NETWORK_WEIGHTS = 300
FOREST_TREES = 50
FOREST_FEATURES = 16
FEW_GROUPS = 20
NETWORK_OPTIMISM = 1.5  # multiplies a network's squared left-out errors, which come out too small
SHRINKAGE = 1.0  # The diagonal of M, in `blending_weights`, grows by this share of itself.


class Rows(NamedTuple):
    X: Array
    y: Array
    groups: Indices

    def first(self, n: int) -> "Rows":
        return Rows(self.X[:n], self.y[:n], self.groups[:n])


@dataclass(eq=False)
class Committee(GroupedRegressor):
    """A blend of Bayesian-regularised networks, Gaussian processes and a forest. Needs no tuning.

    Inputs such as 7, 28 and 90 days are logged. Three processes learn the target, its square root
    and its logarithm, where those exist. `n_networks` networks of up to `n_units` tanh units learn
    the root. A target that spans decades goes to a single member: a committee of ln y.

    To set the weights, the `groups` given to `fit` are left out in turn, or else near-replicates.
    Predictions stay within one range of the targets seen, and keep above zero if those all did.

    After `fit`: `members_`; their `weights_`, which are at least 0 and sum to 1; and
    `logarithmic_`, whether it learnt ln y.
    """

    n_networks: int = 2
    n_units: int = 10
    random_state: int | None = None

    def _fit(self, X: Array, y: Array, groups: Indices | None = None) -> None:
        generator = random_generator(self.random_state)
        if groups is None or not groups.any():  # A single group cannot be left out.
            groups = near_replicate_groups(X, y)
        # Shuffled, the first rows are a fair sample for a member that cannot take them all.
        order = generator.permutation(len(X))
        self.warp_ = InputWarp().fit(X)
        rows = Rows(self.warp_.transform(X[order]), y[order], groups[order])
        self.logarithmic_ = needs_logarithms(rows)
        if self.logarithmic_:
            inner = TargetWarp(clone(self), power=0.0)
            inner.model.fit(rows.X, inner.fit_scale(rows.X, rows.y), rows.groups)
            self.members_: list[Regressor] = [inner]
            self.weights_: Array = np.ones(1)
            return

        # Each team gets one stacking weight. The networks form one team; other members stand alone.
        sample, processes = rows.first(PROCESS_ROWS), processes_for(rows)
        teams: list[Sequence[Regressor]] = [[process] for process in processes]
        errors = [leave_out_errors(process, sample) for process in processes]
        if networks := self._networks(rows, generator):
            teams.append(networks)
            each = [leave_out_errors(network, rows.first(NETWORK_ROWS)) for network in networks]
            errors.append(np.mean(each, axis=0) * NETWORK_OPTIMISM**0.5)
        tried, seed = min(max(X.shape[1] // 2, 1), FOREST_FEATURES), int(generator.integers(2**32))
        forest = RandomForestRegressor(FOREST_TREES, max_features=tried, random_state=seed)
        teams.append([forest])
        errors.append(out_of_bag_errors(forest, rows))

        # Average each team's errors over rows with the same inputs: no model can fit their scatter.
        same = replicate_groups(sample.X)
        means = np.array([np.bincount(same, e[:PROCESS_ROWS]) for e in errors]) / np.bincount(same)
        sizes = [len(team) for team in teams]
        self.members_ = [member for team in teams for member in team]
        self.weights_ = np.repeat(blending_weights(means) / sizes, sizes)

    def _predict(self, X: Array) -> Array:
        X = self.warp_.transform(X)
        blend: Array = self.weights_ @ [member.predict(X) for member in self.members_]
        return blend

    def _networks(self, rows: Rows, generator: np.random.Generator) -> list[TargetWarp]:
        seeds = generator.integers(2**32, size=check_count("n_networks", self.n_networks)).tolist()
        units = min(check_count("n_units", self.n_units), NETWORK_WEIGHTS // (rows.X.shape[1] + 2))
        network = MLPRegressor(units, "tanh", solver="bayes", scaling=None, max_iter=50, tol=1e-3)
        power = 0.5 if rows.y.min() >= 0 else 1.0
        return [TargetWarp(replace(network, random_state=seed), power) for seed in seeds if units]


def needs_logarithms(rows: Rows) -> bool:
    """Return whether the target spans decades, and its logarithm is the best scale to learn it on.

    A member that learns such a y itself is many times too high on the small values, yet squared
    errors would hardly notice. The trial spares a target whose small values are only noise about 0.
    """
    return spans_decades(rows.y) and min(POWERS, key=lambda power: box_cox_error(power, rows)) == 0


def box_cox_error(power: float, rows: Rows) -> float:
    """Return the norm of a trial's left-out errors in (y/g)^power / power, or in ln(y/g) for 0.

    g is y's geometric mean. At y = g all these scales have the same slope, so their errors can be
    compared (Box and Cox, 1964). Errors in y itself would let the largest value or two decide.
    """
    y = rows.y[:TRIAL_ROWS]
    predicted = np.maximum(y - trial_errors(power, rows), y.min() / 2)  # Rounding could leave 0.
    ratios = np.array([y, predicted]) / np.exp(np.log(y).mean())
    measured, learnt = ratios**power / power if power else np.log(ratios)
    return float(np.linalg.norm(measured - learnt))


def processes_for(rows: Rows) -> list[TargetWarp]:
    """Return a process for each power at which y is defined or, on a long table, the best one."""
    exists = {1.0: True, 0.5: rows.y.min() >= 0, 0.0: rows.y.min() > 0}
    powers = [power for power in POWERS if exists[power]]
    if len(rows.y) > LONG_TABLE and len(powers) > 1:
        powers = [min(powers, key=lambda power: float(np.linalg.norm(trial_errors(power, rows))))]
    return [TargetWarp(GaussianProcess(), power) for power in powers]


def trial_errors(power: float, rows: Rows) -> Array:
    """Fit a process to y^power on the first TRIAL_ROWS rows. Return its left-out errors in y."""
    return leave_out_errors(TargetWarp(GaussianProcess(), power), rows.first(TRIAL_ROWS))


def leave_out_errors(member: TargetWarp, rows: Rows) -> Array:
    """Fit `member`, and return the error that it would make on each row without its group."""
    X, y, groups = rows
    model, scaled = member.model, member.fit_scale(X, y)
    if isinstance(model, GaussianProcess):
        errors = process_errors(model.fit_and_invert(X, scaled), scaled, groups)
    else:
        errors = network_errors(model.fit(X, scaled), X, scaled, groups)
    return y - member.unwarp(scaled - errors)


def out_of_bag_errors(forest: RandomForestRegressor, rows: Rows) -> Array:
    """Fit `forest`, and return the error on each row of the trees that lack its group."""
    unseen = np.nan_to_num(forest.fit_to_groups(*rows), nan=rows.y.mean())
    if rows.groups.max() < FEW_GROUPS:  # Trees that lack one of a few groups predict poorly: refit.
        forest.fit(rows.X, rows.y)
    return rows.y - unseen


def blending_weights(errors: Array) -> Array:
    """Return the weights (n_members,) whose blend of `errors` (n_members, n_rows) is least.

    With M = errors errorsᵀ, the blend's squared error is uᵀMu. Among weights u that sum to 1 it is
    least for u ∝ M⁻¹1. Enlarging M's diagonal shrinks u towards the weights for uncorrelated
    errors. While any weight is negative, the member with the lowest is dropped, and u found again.
    """
    scaled = errors / (np.abs(errors).max() or 1.0)
    M = scaled @ scaled.T
    M += np.diag(SHRINKAGE * np.diag(M) + 1e-30)
    weights, kept = np.zeros(len(M)), np.arange(len(M))
    while (shares := np.linalg.solve(M[np.ix_(kept, kept)], np.ones(len(kept)))).min() < 0:
        kept = np.delete(kept, shares.argmin())
    weights[kept] = shares / shares.sum()
    return weights
