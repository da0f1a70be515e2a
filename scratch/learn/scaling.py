"""Put columns of different units on one scale. Both scalers are z = (x − origin) / unit."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from scratch.learn.base import Transformer
from scratch.numerics.arrays import Array
from scratch.numerics.checks import InputError, as_vector

# Values that agree to this relative precision differ by rounding alone, as 0.1 + 0.2 and 0.3 do.
ROUNDING = 4 * float(np.finfo(float).eps)


def column_mean(X: Array) -> Array:
    """Return the mean of each column of X (n_rows, n_features); exact for a constant column."""
    # A product with ones adds up the rows, several times faster than X.sum(axis=0).
    mean: Array = np.ones(len(X)) @ X / len(X)
    # The sum rounds: the mean of [0.1, 0.1, 0.1] comes out as 0.10000000000000002.
    for column in np.flatnonzero(X[0] == X[-1]):
        if np.all(X[:, column] == X[0, column]):
            mean[column] = X[0, column]
    return mean


def column_spread(X: Array) -> Array:
    """Return the standard deviation √(mean (x − x̄)²) of each column, shape (n_features,).

    X has shape (n_rows, n_features). A constant column has no spread to divide by, and gets 1.
    A column is constant if its deviation is at most about 1e-15 of the size of its mean.
    """
    mean = column_mean(X)
    centred = X - mean
    # einsum sums each column's squares without storing them all first.
    deviation = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(X))
    return np.where(deviation > ROUNDING * np.abs(mean), deviation, 1.0)


def spans_decades(values: Array) -> bool:
    """Return whether values are positive, and their 90th percentile is 100 times their 10th.

    Many that equal the least stand for zero, or for a limit of detection, and do not count.
    """
    low, high = np.percentile(values, [10, 90])
    return bool(0 < values.min() < low <= high / 100)


def correlation_matrix(X: Array) -> Array:
    """Return Pearson's r between the columns of X. A constant one has 0, even with itself."""
    Z = (X - column_mean(X)) / column_spread(X)
    return Z.T @ Z / len(Z)


@dataclass(eq=False)
class StandardScaler(Transformer):
    """z = (x − mean_) / scale_: every column gets mean 0 and standard deviation 1.

    A constant column becomes zeros.
    """

    def _fit(self, X: Array) -> None:
        self.mean_ = column_mean(X)
        self.scale_ = column_spread(X)

    def _transform(self, X: Array) -> Array:
        scores = X - self.mean_
        scores /= self.scale_  # In place: a second large array costs more than the division.
        return scores

    def inverse_transform(self, X: ArrayLike) -> Array:
        """Return scaled rows in their original units."""
        return self._as_fitted_columns(X) * self.scale_ + self.mean_


@dataclass(eq=False)
class MinMaxScaler(Transformer):
    """Map each column's smallest and largest value to the two ends of `feature_range`.

    z = low + (high − low) (x − data_min_) / data_range_. A constant column becomes `low`.
    """

    feature_range: tuple[float, float] = (0.0, 1.0)

    def _fit(self, X: Array) -> None:
        ends = as_vector("feature_range", self.feature_range)
        if len(ends) != 2 or ends[0] >= ends[1]:
            raise InputError(
                f"feature_range must be (low, high) with low < high, not {self.feature_range}."
            )
        self.data_min_: Array = X.min(axis=0)
        self.data_max_: Array = X.max(axis=0)
        width = self.data_max_ - self.data_min_
        self.data_range_ = np.where(width > ROUNDING * np.abs(self.data_max_), width, 1.0)

    def _transform(self, X: Array) -> Array:
        low, high = self.feature_range
        return low + (high - low) * (X - self.data_min_) / self.data_range_

    def inverse_transform(self, X: ArrayLike) -> Array:
        """Return scaled rows in their original units."""
        low, high = self.feature_range
        return self.data_min_ + (self._as_fitted_columns(X) - low) / (high - low) * self.data_range_
