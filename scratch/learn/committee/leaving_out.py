"""Leave-one-group-out errors from a single fit (chapter 12).

The fitted values are ŷ = H y, where H is the hat matrix. With the residuals r = y − ŷ, a fit
without the group g would err on it by (I − H_gg)⁻¹ r_g. For one row that is r / (1 − leverage).
"""

from collections.abc import Iterator

import numpy as np

from scratch.learn.mlp import MLPRegressor
from scratch.learn.network import Network, as_signal
from scratch.numerics.arrays import Array, Indices


def process_errors(inverse: Array, y: Array, groups: Indices) -> Array:
    """Return a Gaussian process's errors, given C⁻¹. As H = I − noise · C⁻¹, the noise cancels."""
    weights, errors = inverse @ y, np.empty(len(y))
    for rows in groups_by_size(groups):
        block = inverse[rows[:, :, None], rows[:, None]]
        errors[rows] = np.linalg.solve(block, weights[rows, None])[..., 0]
    return errors


def network_errors(model: MLPRegressor, X: Array, y: Array, groups: Indices) -> Array:
    """Return the errors of a Bayesian-regularised network (`scaling=None`), once linearised."""
    layers = [np.vstack(pair) for pair in zip(model.coefs_, model.intercepts_, strict=True)]
    network = Network([X.shape[1], *(layer.shape[1] for layer in layers)], model.activation)
    J = network.jacobian(np.concatenate(layers, axis=None), as_signal(X))
    penalty = model.weight_precision_ / model.noise_precision_
    return ridge_errors(J, y - model.predict(X), penalty, groups)


def ridge_errors(J: Array, residuals: Array, penalty: float, groups: Indices) -> Array:
    """Return the errors of ridge regression on J, where H = J (JᵀJ + penalty · I)⁻¹ Jᵀ."""
    hessian = J.T @ J
    # A penalty lost in the rounding of the Hessian would leave their sum singular.
    hessian += max(penalty, 1e-10 * hessian.max()) * np.eye(len(hessian))
    influence, errors = J @ np.linalg.inv(hessian), np.empty(len(J))
    for rows in groups_by_size(groups):
        J_g, r = J[rows], residuals[rows, None]  # `.mT` transposes each matrix of a stack.
        if rows.shape[1] <= J.shape[1]:
            unseen = np.linalg.solve(np.eye(rows.shape[1]) - influence[rows] @ J_g.mT, r)
        else:  # The same by the Woodbury identity: a smaller system for a large group.
            unseen = r + J_g @ np.linalg.solve(hessian - J_g.mT @ J_g, J_g.mT @ r)
        errors[rows] = unseen[..., 0]
    return errors


def groups_by_size(groups: Indices) -> Iterator[Indices]:
    """Yield the rows of all the groups of each size, (n_groups, size), to be solved together."""
    order = groups.argsort(kind="stable")
    sizes = np.bincount(groups)[groups[order]]
    for size in np.unique(sizes):
        yield order[sizes == size].reshape(-1, size)
