"""Principal component analysis (chapter 8).

The first principal component is the direction in which a table's rows spread most. Each later one
is the same, at right angles to those before. They are the eigenvectors of the covariance matrix,
and each eigenvalue is the variance along its component:

    C = (X − mean)ᵀ (X − mean) / (n − 1)      C v = λ v      score = (x − mean) · v
"""

from collections.abc import Callable

import numpy as np

Array = np.ndarray


def covariance(X: Array) -> Array:
    """Return the sample covariance of the columns of X, (inputs, inputs)."""
    X = checked("X", X, "rows", "inputs")
    if len(X) < 2:
        raise ValueError("A covariance needs two rows or more.")
    centred = X - X.mean(axis=0)
    return centred.T @ centred / (len(X) - 1)


def principal_components(X: Array) -> tuple[Array, Array]:
    """Return the variances, largest first, and the components, one in each row."""
    eigenvalues, eigenvectors = np.linalg.eigh(covariance(X))
    variances, components = eigenvalues[::-1], eigenvectors.T[::-1]
    # A sign is arbitrary, so make the largest entry positive. Rounding lets the first of a tie win.
    signs = [np.sign(component[np.abs(component).round(6).argmax()]) for component in components]
    return variances, components * np.array(signs)[:, None]


def fit_pca(X: Array, n_components: int) -> Callable[[Array], Array]:
    """Return transform(X_new), the scores on the first components. Standardise X first."""
    (_, components), mean = principal_components(X), np.mean(X, axis=0)
    if not 1 <= n_components <= len(mean):
        raise ValueError(f"n_components must be a whole number from 1 to {len(mean)}.")

    def transform(X_new: Array) -> Array:
        X_new = checked("X_new", X_new, "rows", len(mean))
        return (X_new - mean) @ components[:n_components].T

    return transform


def checked(name: str, values: Array, *shape: int | str) -> Array:
    """Return `values` as finite floats of the given shape, in which a word means any length."""
    array = np.asarray(values, dtype=float)
    fits = (isinstance(n, str) or n == m for n, m in zip(shape, array.shape, strict=False))
    if array.ndim != len(shape) or array.size == 0 or not all(fits):
        raise ValueError(f"{name} has the shape {array.shape}, and should have {shape}.")
    if not np.isfinite(array).all():
        raise ValueError(f"{name}{np.argwhere(~np.isfinite(array))[0].tolist()} is not finite.")
    return array
