"""Changes of scale that make a response easier to learn: logarithms and roots (chapter 12)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from scratch.learn.base import Regressor, Transformer
from scratch.learn.scaling import column_mean, column_spread, correlation_matrix
from scratch.numerics.arrays import Array

KNEES = np.array([1, 2, 4, 8, 16, 64])  # to try, as multiples of an input's least positive value
LEAST_GAIN = 0.04  # A logarithm is taken only if it lowers `unevenness` by more than this.
# Further from the mean than this, in scaled units, every value is as unknown as any other.
FARTHEST = 100.0


def soft_log(excess: Array, knee: Array) -> Array:
    """Return the shifted logarithm ln(1 + excess/knee), continued below zero by its tangent."""
    return np.log1p(np.maximum(excess / knee, 0)) + np.minimum(excess / knee, 0)


def best_knee(column: Array) -> float:
    """Return the knee with which `soft_log` spaces the column's distinct values most evenly.

    The *knee* is the excess at which `soft_log` bends from straight to logarithmic. A result of 0
    means that no logarithm clearly helps. The smallest knee that is tried, the least positive
    value, gives a positive column such as 7, 28 and 90 days its plain logarithm. A negative knee
    measures the column down from its top, as suits frosts near 0 °C or humidities near 100 %.
    """
    levels = np.unique(column)
    if len(levels) < 3:
        return 0.0
    tried = {0.0: unevenness(levels) - LEAST_GAIN}
    for sign, amounts in (1, levels), (-1, max(levels[-1], 0) - levels[::-1]):
        if amounts[0] >= 0:
            for knee in amounts[amounts > 0][0] * KNEES:
                tried[sign * knee] = unevenness(soft_log(amounts - amounts[0], knee))
    return min(tried, key=tried.__getitem__)


def unevenness(levels: Array) -> float:
    """Return 1 − r² between ascending values and their ranks: 0 if they are evenly spaced."""
    return float(1 - correlation_matrix(np.c_[levels, np.arange(len(levels))])[0, 1] ** 2)


@dataclass(eq=False)
class InputWarp(Transformer):
    """Take a column's logarithm if that evens its levels, then give it mean 0 and deviation ½."""

    def _fit(self, X: Array) -> None:
        self.knees_ = np.array([best_knee(column) for column in X.T])
        # Each column is measured from here: from its top, if its knee is negative.
        self.lowest_: Array = np.where(self.knees_ < 0, X.max(axis=0), X.min(axis=0))
        logged = self._logged(X)
        self.mean_, self.scale_ = column_mean(logged), 2 * column_spread(logged)

    def _transform(self, X: Array) -> Array:
        return np.clip((self._logged(X) - self.mean_) / self.scale_, -FARTHEST, FARTHEST)

    def _logged(self, X: Array) -> Array:
        excess, logged = X - self.lowest_, self.knees_ != 0
        excess[:, logged] = soft_log(excess[:, logged], self.knees_[logged])
        return excess


@dataclass(eq=False)
class TargetWarp(Regressor):
    """Fit `model` to the standardised y^power, or ln y if `power` is 0, and undo that to predict.

    An exponential soon runs away, so a prediction may pass the targets seen by their range at most.
    If no target was negative, a prediction is also at least half the smallest.
    """

    model: Any
    power: float = 1.0

    def _fit(self, X: Array, y: Array) -> None:
        self.model.fit(X, self.fit_scale(X, y))

    def fit_scale(self, X: Array, y: Array) -> Array:
        """Fit the limits and the standardisation. Return the targets that `model` should learn."""
        low, high = float(y.min()), float(y.max())
        self.floor_ = max(2 * low - high, low / 2) if low >= 0 else 2 * low - high
        self.ceiling_ = 2 * high - low
        raised = self._raised(y)[:, None]
        self.mean_, self.scale_ = column_mean(raised), column_spread(raised)
        self._remember_columns(X, X)
        return (raised[:, 0] - self.mean_) / self.scale_

    def _predict(self, X: Array) -> Array:
        return self.unwarp(self.model.predict(X))

    def unwarp(self, scaled: Array) -> Array:
        """Return the model's outputs in the target's own unit."""
        limits = self._raised(np.array([self.floor_, self.ceiling_]))
        raised: Array = np.clip(self.mean_ + self.scale_ * scaled, *limits)
        return raised ** (1 / self.power) if self.power else np.exp(raised)

    def _raised(self, y: Array) -> Array:
        return y**self.power if self.power else np.log(y)
