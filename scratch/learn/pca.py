"""Principal component analysis (the strength paper's Eqs. 4 to 8).

The plain version is `scratch.plain.pca` (chapter 8). This one can keep a share of the variance,
and zeroes the components of collinear columns.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from scratch.learn.base import Transformer
from scratch.learn.scaling import column_mean
from scratch.numerics.arrays import Array, Mask
from scratch.numerics.checks import InputError, as_matrix, check_count, check_number

CANCELLED = 1e-12  # a share of variance that only rounding error leaves


def covariance_matrix(X: Array) -> Array:
    """Return the sample covariance of the columns of X (n_rows, n_features).

    Entry (j, k) is Σᵢ (xᵢⱼ − x̄ⱼ)(xᵢₖ − x̄ₖ) / (n_rows − 1). Subtract the means before
    multiplying: otherwise a large offset swamps the variance in rounding error.
    """
    centred = X - column_mean(X)
    return centred.T @ centred / (len(X) - 1)


def components_for_share(variances: Array, share: float) -> int:
    """Return the fewest leading components that hold at least `share` of the total variance.

    `variances` (n_features,) is in descending order, and 0 < share < 1.
    """
    held = np.cumsum(variances)
    return int(np.argmax(held >= share * held[-1])) + 1


def with_fixed_signs(components: Array) -> Array:
    """Flip each row so that its largest entry is positive; of equal entries, the first decides.

    An eigenvector's sign is arbitrary. Entries count as equal within 1e-6, because exact ties are
    common (two standardised columns always give ±1/√2) and rounding must not break them.
    """
    size = np.abs(components)
    leading = np.argmax(size >= size.max(axis=1, keepdims=True) - 1e-6, axis=1)
    signs: Array = np.sign(components[np.arange(len(components)), leading])
    return components * signs[:, None]


def has_no_variance(components: Array, covariance: Array) -> Mask:
    """Mark the components that are a constant sum of columns, as sand + silt + clay is.

    Each one's variance is compared with that of its own terms, so that a tiny unit does not count.
    """
    variances = np.sum(components @ covariance * components, axis=1)
    cancels: Mask = variances <= CANCELLED * (components**2 @ covariance.diagonal())
    return cancels


@dataclass(eq=False)
class PCA(Transformer):
    """Rotate the columns onto the eigenvectors of their covariance, largest variance first.

    `n_components` is a count, a share of the variance between 0 and 1, or None to keep all.
    Columns in different units should be standardised first.

    After `fit`: `components_` (n_components_, n_features) holds one unit direction a row,
    `explained_variance_` the eigenvalues, and `explained_variance_ratio_` their shares (Eq. 7).
    A component with no variance is a row of zeros: a later step would scale its rounding error up
    into a signal.
    """

    n_components: int | float | None = None

    def _fit(self, X: Array) -> None:
        if len(X) < 2:
            raise InputError("X has one row, and so no variance. Give PCA at least two.")
        covariance = covariance_matrix(X)
        eigenvalues, eigenvectors = np.linalg.eigh(covariance)
        # eigh sorts upwards, and rounding can leave a zero eigenvalue slightly negative.
        components = with_fixed_signs(eigenvectors.T[::-1])
        variances = np.maximum(eigenvalues[::-1], 0.0)
        if variances[-1] <= CANCELLED * variances[0]:
            empty = has_no_variance(components, covariance)
            components[empty], variances[empty] = 0, 0
        kept = self._count_to_keep(variances, most=min(X.shape))

        self.mean_ = column_mean(X)
        self.n_components_ = kept
        self.components_ = components[:kept]
        self.explained_variance_: Array = variances[:kept]
        self.explained_variance_ratio_: Array = variances[:kept] / (variances.sum() or 1.0)

    def _count_to_keep(self, variances: Array, most: int) -> int:
        if self.n_components is None:
            return most
        if isinstance(self.n_components, float):
            share = check_number("n_components, as a share,", self.n_components, above=0, below=1)
            return components_for_share(variances, share)
        return check_count("n_components", self.n_components, at_most=most)

    def _transform(self, X: Array) -> Array:
        return (X - self.mean_) @ self.components_.T

    def inverse_transform(self, X: ArrayLike) -> Array:
        """Rebuild rows from their scores (n_rows, n_components_). What was dropped stays lost."""
        self._require_fit()
        scores = as_matrix("X", X)
        if scores.shape[1] != self.n_components_:
            raise InputError(
                f"X has {scores.shape[1]} columns. Give one a component: {self.n_components_}."
            )
        return scores @ self.components_ + self.mean_
