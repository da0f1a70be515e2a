"""The time-stepping formula, the history that it needs, and its local truncation error.

The scheme is BDF2 with variable steps: second order, L-stable, and one implicit solve a step.
The plain version, `freeze` in `scratch/plain/front.py` (chapter 14), takes equal steps. Here:

- It integrates the *flow*: all the heat and water that has passed each face since time 0. A cell
  holds what it began with, plus the flow in, less the flow out, so nothing is lost on the way.
- Its variable is τ = √t. Diffusion from a sudden change grows as √t, a straight line in τ.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from scratch.numerics.arrays import Array
from scratch.soil.batch import Batch

LONG_AGO = 1e30  # a last step this long turns BDF2 into backward Euler, which needs no history
# Flows are judged against their own spread, plus this much heat (J) and water (m³) for each m³.
SMALL_FLOW = np.array([[2e7], [1e-2]])


def balance_scale(exchanged: Array, height: Array | float) -> Array:
    """Return what a loss of heat and of water is judged against, even if nothing is exchanged."""
    return np.asarray(np.maximum(exchanged, 1e-3 * SMALL_FLOW * height))


def bdf2_weights(step: Array, last_step: Array) -> tuple[Array, Array]:
    """Return (carry, weight) in BDF2:  y_new = y + carry (y − y_before) + weight · slope at y_new.

    The two are such that this is exact for every parabola. `step` leads from y to y_new, and
    `last_step` led from y_before to y.
    """
    ratio = step / last_step
    return ratio**2 / (1 + 2 * ratio), step * (1 + ratio) / (1 + 2 * ratio)


@dataclass(eq=False)
class History(Batch):
    """Where each column has got to, with enough history to extrapolate."""

    tau: Array  # (3, n_columns): τ after the last three steps, latest first
    flow: Array  # (2, n_faces, n_columns)
    first_difference: Array  # the flow's divided differences in τ
    second_difference: Array
    state: Array  # (2, n_cells, n_columns)
    trend: Array  # the state's first divided difference

    @classmethod
    def at_rest(cls, state: Array) -> Self:
        """Return the history of columns in which nothing has happened before time 0."""
        _, cells, columns = state.shape
        tau = np.outer([0, -LONG_AGO, -2 * LONG_AGO], np.ones(columns))
        no_flow = np.zeros((2, cells + 1, columns))
        return cls(tau, no_flow, no_flow, no_flow, state, np.zeros_like(state))

    def bdf2_to(self, tau: Array) -> tuple[Array, Array]:
        """Return (known, weight), such that the flow at `tau` is known + weight × flux."""
        last_step = self.tau[0] - self.tau[1]
        carry, weight = bdf2_weights(tau - self.tau[0], last_step)
        known = self.flow + carry * last_step * self.first_difference
        return known, weight * (2 * tau)  # dt = 2τ dτ

    def after(self, tau: Array, flow: Array, state: Array) -> "History":
        """Return the history as it would be after one more step."""
        step = tau - self.tau[0]
        first = (flow - self.flow) / step
        second = (first - self.first_difference) / (tau - self.tau[1])
        trend = (state - self.state) / step
        return History(np.array([tau, *self.tau[:2]]), flow, first, second, state, trend)

    def local_error(self, extended: "History", height: Array) -> Array:
        """Return the error of the step to `extended`, over the flow's spread among the faces."""
        step, two_steps, three_steps = extended.tau[0] - self.tau
        _, weight = bdf2_weights(step, two_steps - step)
        change = np.abs(extended.second_difference - self.second_difference)
        third_difference = change.mean(axis=1) / three_steps
        scale = np.ptp(extended.flow, axis=1) + SMALL_FLOW * height
        error: Array = weight * step * two_steps * (third_difference / scale).max(axis=0)
        return error
