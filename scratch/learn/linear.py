"""Ordinary least squares, by the singular value decomposition (chapter 2)."""

from dataclasses import dataclass

import numpy as np

from scratch.learn.base import Regressor
from scratch.learn.scaling import StandardScaler
from scratch.numerics.arrays import Array

# A mixture of standardised columns whose deviation is below this is rounding error alone: those
# columns are collinear.
COLLINEAR = 1e-10


@dataclass(eq=False)
class LinearRegression(Regressor):
    """ŷ = X · coef_ + intercept_, with the least sum of squared errors.

    Collinear columns (a full set of one-hot columns, say) allow many equally good answers. We take
    the one with the smallest standardised coefficients. `rank_` counts the independent columns.
    """

    def _fit(self, X: Array, y: Array) -> None:
        # Unscaled, a conductivity of 1e-10 beside a pressure of 1e5 would pass for rounding error.
        scaler = StandardScaler().fit(X)
        U, lengths, directions = np.linalg.svd(scaler.transform(X), full_matrices=False)
        real = lengths > COLLINEAR * np.sqrt(len(X))
        slopes = ((y - y.mean()) @ U[:, real] / lengths[real]) @ directions[real]
        self.coef_: Array = slopes / scaler.scale_
        self.intercept_ = float(y.mean() - scaler.mean_ @ self.coef_)
        self.rank_ = int(real.sum())

    def _predict(self, X: Array) -> Array:
        return X @ self.coef_ + self.intercept_
