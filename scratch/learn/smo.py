"""Sequential minimal optimisation (SMO) for support vector regression.

The dual problem has one signed multiplier βᵢ for each row:

    minimise    D(β) = ½ βᵀKβ − yᵀβ + ε Σ|βᵢ|
    subject to  Σβᵢ = 0  and  −C ≤ βᵢ ≤ C.

Given the residuals r = y − Kβ, the KKT conditions of each row put a lower bound (a *floor*), an
upper bound (a *ceiling*), or both, on the intercept b. β is optimal when some b suits every row.
The highest floor less the lowest ceiling is the KKT gap. An SMO step takes a *working set* of two
rows: it raises the multiplier of a high floor, and lowers that of a low ceiling by as much.

The plain version is `smo` in `scratch.plain.svr` (chapter 4). This one adds a warm start, and a
Newton step (appendix A). SMO soon finds which multipliers are *free*, neither 0 nor ±C, but
converges slowly on their values. The Newton step solves for all of those at once.

SMO is Platt's (1998); the second-order choice of pair is Fan, Chen and Lin's (2005).
"""

import math

import numpy as np

from scratch.learn.active_set import minimise_within_bounds
from scratch.learn.kernels import KernelMatrix, weighted_sum
from scratch.numerics.arrays import Array

MOST_FREE = 4000  # for a Newton step, which holds a few square matrices of this size: 128 MB each


def tube_offsets(beta: float, C: float, epsilon: float) -> tuple[float, float]:
    """Return what to add to a row's residual to get (its floor, its ceiling) on the intercept.

    The floor is the rate at which the dual objective D falls as this row's β rises, and the
    ceiling the rate at which D rises as β falls. The offsets ±ε come from D's term ε|β|. At C,
    β cannot rise and sets no floor (−∞). At −C, β cannot fall and sets no ceiling (+∞).
    """
    to_floor = -math.inf if beta >= C else -epsilon if beta >= 0 else epsilon
    to_ceiling = math.inf if beta <= -C else epsilon if beta <= 0 else -epsilon
    return to_floor, to_ceiling


def pair_step(
    beta_i: float, beta_j: float, gap: float, curvature: float, C: float
) -> tuple[float, float]:
    """Return (βᵢ + t, βⱼ − t) for the step t that most lowers ½ curvature t² − gap t.

    `gap` and `curvature` are positive. The step ends early if either multiplier reaches ±C, or
    arrives at 0, where the slope of |β| changes. A multiplier that starts at 0 may leave it.
    """
    stop_i = 0.0 if beta_i < 0 else C
    stop_j = 0.0 if beta_j > 0 else -C
    room_i, room_j = stop_i - beta_i, beta_j - stop_j
    step = min(gap / curvature, room_i, room_j)
    # Land on a stop exactly: one rounding error short of C, a multiplier would count as free.
    return stop_i if step == room_i else beta_i + step, stop_j if step == room_j else beta_j - step


def newton_cost(n_free: int, n_rows: int) -> float:
    """Return roughly how many SMO steps take as long as one Newton step. It affects only speed."""
    return 10 + n_free / 4 + n_free**3 / (1600 * (n_rows + 2000))


class Dual:
    """The dual problem, and a feasible β (n_rows,) on its way from `start` to the solution."""

    def __init__(self, K: KernelMatrix, y: Array, C: float, epsilon: float, start: Array) -> None:
        self.K, self.C, self.epsilon, self.beta = K, C, epsilon, start.copy()
        self.residual = y - weighted_sum(K.kernel, K.X, K.X[start != 0], start[start != 0])
        offsets = [tube_offsets(beta, C, epsilon) for beta in start.tolist()]
        self.to_floor, self.to_ceiling = map(np.array, zip(*offsets, strict=True))
        self.free = set(np.flatnonzero((start != 0) & (np.abs(start) < C)).tolist())
        self.half_diagonal = K.diagonal / 2
        # Two equal rows have zero curvature. A tiny one in its place sends their step to a bound.
        self.least_curvature = 1e-12 * float(np.abs(K.diagonal).max()) or 1e-12

    def solve(self, tolerance: float, max_steps: int) -> Array:
        """Step until the KKT gap is within `tolerance`, or `max_steps` run out. Return every gap.

        Most steps are SMO's. `free_steps` counts those that move two free multipliers, which a
        Newton step could replace. Once they have cost as much as a Newton step, one is taken.
        """
        history, free_steps = [], 0
        while True:
            i, j, gap, curvature, kkt_gap = self.choose_pair()
            history.append(kkt_gap)  # one at the start, and one after each step
            if kkt_gap <= tolerance or len(history) > max_steps:
                return np.array(history)
            n_free = len(self.free)
            if 2 < n_free <= MOST_FREE and free_steps >= newton_cost(n_free, len(self.beta)):
                self.newton_step()
                free_steps = 0
            else:
                free_steps += i in self.free and j in self.free  # True counts as 1
                self.smo_step(i, j, gap, curvature)

    def choose_pair(self) -> tuple[int, int, float, float, float]:
        """Return the working set i and j, their gap and curvature, and the KKT gap.

        Row i has the highest floor. Row j is the partner with which a step would lower D most.
        """
        floors = self.residual + self.to_floor
        i = int(floors.argmax())
        gaps = floors[i] - (self.residual + self.to_ceiling)
        halves = self.half_diagonal - self.K.row(i)
        halves += self.half_diagonal[i]  # half of each curvature, Kᵢᵢ − 2Kᵢⱼ + Kⱼⱼ
        np.maximum(halves, self.least_curvature, out=halves)
        # A step lowers D by gap² / (2 curvature). Rank by gap / √curvature: a negative gap loses.
        j = int((gaps / np.sqrt(halves)).argmax())
        return i, j, gaps.item(j), 2 * halves.item(j), gaps.item(gaps.argmax())

    def smo_step(self, i: int, j: int, gap: float, curvature: float) -> None:
        """Raise βᵢ, and lower βⱼ by as much."""
        old_i, old_j = self.beta.item(i), self.beta.item(j)
        new_i, new_j = pair_step(old_i, old_j, gap, curvature, self.C)
        self.residual -= (new_i - old_i) * (self.K.row(i) - self.K.row(j))
        self.assign(i, new_i)
        self.assign(j, new_j)

    def newton_step(self) -> None:
        """Minimise D over all the free multipliers. Each keeps its sign, so D is a quadratic."""
        free = np.array(sorted(self.free))
        old, rows = self.beta[free], self.K.X[free]
        hessian = self.K.kernel(rows, rows)
        floors = self.residual[free] + self.to_floor[free]  # minus the gradient of D
        g = floors - floors[0]  # Σβ is fixed, so a constant added to g changes nothing.
        low = np.where(old > 0, 0.0, -self.C)
        high = low + self.C
        new = minimise_within_bounds(hessian, g, old, low, high)
        change = new - old
        if change @ g > change @ hessian @ change / 2:  # D falls, unless rounding spoilt the step.
            self.residual -= weighted_sum(self.K.kernel, self.K.X, rows, change)
            self.beta[free] = new
            for i in free[(new == low) | (new == high)].tolist():
                self.assign(i, self.beta.item(i))

    def assign(self, i: int, beta: float) -> None:
        """Set βᵢ, and what depends on whether it is 0, free or ±C."""
        self.beta[i] = beta
        self.to_floor[i], self.to_ceiling[i] = tube_offsets(beta, self.C, self.epsilon)
        if 0 < abs(beta) < self.C:
            self.free.add(i)
        else:
            self.free.discard(i)

    def intercept(self) -> float:
        """Return b, midway between the highest floor and the lowest ceiling."""
        floors, ceilings = self.residual + self.to_floor, self.residual + self.to_ceiling
        return float(floors.max() + ceilings.min()) / 2

    def start_for(self, larger_C: float) -> Array:
        """Return a warm start for a larger C. Multipliers at ±C mostly stay there, so scale β."""
        return self.beta / self.C * larger_C if self.C in np.abs(self.beta) else self.beta
