"""The active-set method: minimise a convex quadratic within bounds, keeping the sum fixed.

This is the Newton step with which SMO moves all its free multipliers at once. It has no plain
version: chapter 4 sets the problem, and appendix A derives the method.

The *active set* holds the constraints cᵀd = 0 that the step d must obey: Σd = 0, and dₖ = 0 for
each variable k that has reached a bound.

Write K = L Lᵀ (Cholesky), W = L⁻¹ and d = Wᵀz. The quadratic ½ dᵀKd − gᵀd then becomes
½ ‖z − Wg‖² plus a constant, and a constraint becomes (Wc)ᵀz = 0. So the best z is the orthogonal
projection of Wg: remove its components along all the Wc.
"""

import math

import numpy as np

from scratch.numerics.arrays import Array
from scratch.numerics.cholesky import invert_lower

RIDGE = 1e-11  # added to K's diagonal, relative to it, so that a singular K has a Cholesky factor


class NewtonDirection:
    """The d that minimises ½ dᵀKd − gᵀd, under a growing set of constraints cᵀd = 0.

    Each new constraint costs n² operations here, where solving afresh would cost n³.
    """

    def __init__(self, K: Array, g: Array) -> None:
        ridged = K.copy()
        np.fill_diagonal(ridged, K.diagonal() + RIDGE * K.diagonal().max())
        self.W = invert_lower(np.asarray(np.linalg.cholesky(ridged)))
        self.z = self.W @ g
        self.basis, self.n_active = np.empty_like(K), 0  # orthonormal rows that span the Wc

    def add_constraint(self, Wc: Array) -> Array:
        """Add cᵀd = 0 to the active set, by one step of Gram–Schmidt. Return the new d."""
        earlier = self.basis[: self.n_active]
        normal = Wc - (earlier @ Wc) @ earlier
        normal /= math.sqrt(normal @ normal)
        self.basis[self.n_active], self.n_active = normal, self.n_active + 1
        self.z -= (self.z @ normal) * normal
        return self.z @ self.W


def minimise_within_bounds(K: Array, g: Array, beta: Array, low: Array, high: Array) -> Array:
    """Return β + d, where d lowers ½ dᵀKd − gᵀd, with Σd = 0 and low ≤ β + d ≤ high.

    Each pass steps towards the minimum until a variable reaches a bound, and fixes it there. The
    loop ends when a whole step fits, or when one variable is left, which cannot move alone. No
    variable is released again: SMO does that. If K is not positive definite, β is returned.
    """
    try:
        direction = NewtonDirection(K, g)
    except np.linalg.LinAlgError:
        return beta
    is_free, Wc = np.ones(len(beta)), direction.W.sum(axis=1)  # For Σd = 0, c is all ones.
    for n_free in range(len(beta), 1, -1):
        d = direction.add_constraint(Wc)
        d = is_free * (d - d @ is_free / n_free)  # Make the constraints exact, despite rounding.
        # The ratio test: at what fraction of d does each variable reach its bound?
        bound = np.where(d > 0, high, low)
        fraction = np.divide(bound - beta, d, out=np.ones(len(d)), where=d != 0)
        k = fraction.argmin()
        if fraction[k] >= 1:
            return np.clip(beta + d, low, high)
        # Go that fraction of the way. The rest of the way is what the next constraint projects.
        beta, direction.z = beta + fraction[k] * d, (1 - fraction[k]) * direction.z
        beta[k], is_free[k], Wc = bound[k], 0, direction.W[:, k]  # The next constraint is dₖ = 0.
    return np.clip(beta, low, high)
