"""A quick model that stands in for the solver, and what it says about which value matters."""

from dataclasses import dataclass

import numpy as np

from scratch.data import Dataset, Predictor, Variable
from scratch.explain.sobol import SobolIndices, sobol_indices
from scratch.learn import Committee, cross_val_predict, r2_score, root_mean_squared_error
from scratch.learn.base import Regressor
from scratch.learn.splits import KFold
from scratch.numerics.arrays import Array
from scratch.studies.sweep import Sweep, values_at

SOBOL_SAMPLE = 1024


@dataclass(frozen=True, eq=False)
class Surrogate:
    """A model of one result, `y` (mm) for each finished run, scored on runs that it did not see."""

    model: Regressor
    y: Array
    held_out: Array
    sobol: SobolIndices

    @property
    def r2(self) -> float | None:
        """None if every run gave the same."""
        return r2_score(self.y, self.held_out) if np.ptp(self.y) else None

    @property
    def rmse(self) -> float:
        return root_mean_squared_error(self.y, self.held_out)


def fit_surrogate(sweep: Sweep, result: str) -> Surrogate:
    """Learn a result's greatest value from the finished runs, and share out its variance."""
    X, y, model = sweep.X[sweep.finished], sweep.greatest(result), Committee(random_state=0)
    model.fit(X, y)
    # The indices are taken over the unit cube, where a logarithmic range is even too.
    cube = [(0, 1)] * len(sweep.ranges)
    indices = sobol_indices(lambda u: model.predict(values_at(sweep.ranges, u)), cube, SOBOL_SAMPLE)
    return Surrogate(model, y, held_out(model, X, y), indices)


def held_out(model: Regressor, X: Array, y: Array) -> Array:
    """Predict each fifth of the runs by a copy of `model` that learnt from the rest."""
    return cross_val_predict(model, X, y, cv=KFold(5, shuffle=True, random_state=0))


def heave_predictor(
    source: str,
    keys: list[str],
    X: Array,
    y: Array,
    model: Regressor,
    unseen: Array,
    result: str = "heave",
) -> Predictor:
    """Wrap a `model` of a `result`'s greatest value y (mm) in runs X, and its `unseen` values."""
    inputs, target = tuple(map(Variable, keys)), Variable(f"greatest_{result}_mm")
    credit = "The model learnt from simulated runs, not measurements."
    runs = Dataset(source, X, y, inputs, target, np.arange(len(y)), credit=credit)
    return Predictor.from_fit(model, runs, unseen)
