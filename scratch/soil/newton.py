"""One Newton iteration on heat and water together, for many columns at once.

An implicit step asks for the state at which, in every cell,

    held + duration (flux out − flux in) = target,

where `duration` is close to the step's length and `target` is known from earlier steps.
"""

import numpy as np

from scratch.numerics.arrays import Array
from scratch.numerics.tridiagonal import solve_block_tridiagonal
from scratch.soil.balance import ABOVE, BELOW, held_and_flux
from scratch.soil.column import Loads
from scratch.soil.grid import Grid
from scratch.soil.materials import FREEZING_RAMP, LENS_MELTED

NUDGE = -1e-8  # negative, so that a cell on a kink takes the slope from below
JUST_PAST = 1e-6  # how far a cell may pass a kink: more than a nudge, so it sees the new slope


def linearise(state: Array, grid: Grid, loads: Loads) -> tuple[Array, Array, Array, Array, Array]:
    """Return what is held, the flux, and three derivatives with respect to the state.

    The derivatives are (2, 2, n, n_columns): of what a cell holds, and of a face's flux by the
    cell above it and by the cell below it. A face touches one even cell and one odd cell, so
    nudging all the even cells together tells each face about one neighbour alone. Four nudged
    copies of the state thus give every derivative, for any material laws, in one evaluation.
    """
    copies = np.repeat(state[:, None], 5, axis=1)
    for unknown in (0, 1):
        copies[unknown, 1 + unknown, 0::2] += NUDGE
        copies[unknown, 3 + unknown, 1::2] += NUDGE
    held, flux = held_and_flux(copies, grid, loads)

    by_held = (held[:, 1:3] - held[:, :1] + (held[:, 3:] - held[:, :1])) / NUDGE
    slopes = (flux[:, 1:] - flux[:, :1]) / NUDGE
    by_even, by_odd = slopes[:, :2], slopes[:, 2:]
    by_above, by_below = by_odd.copy(), by_even.copy()  # true of the even faces
    by_above[:, :, 1::2], by_below[:, :, 1::2] = by_even[:, :, 1::2], by_odd[:, :, 1::2]
    return held[:, 0], flux[:, 0], by_held, by_above, by_below


def newton_update(
    state: Array, target: Array, duration: Array, grid: Grid, loads: Loads
) -> tuple[Array, Array]:
    """Return Newton's change to the state, and the flux that it predicts after that change."""
    held, flux, by_held, by_above, by_below = linearise(state, grid, loads)
    change = solve_block_tridiagonal(
        lower=-by_above[ABOVE],
        diagonal=by_held / duration + by_above[BELOW] - by_below[ABOVE],
        upper=by_below[BELOW],
        right=(target - held) / duration + flux[ABOVE] - flux[BELOW],
    )
    flux[BELOW] += (by_above[BELOW] * change).sum(axis=1)
    flux[ABOVE] += (by_below[ABOVE] * change).sum(axis=1)
    return change, flux


def move(state: Array, change: Array, grid: Grid) -> Array:
    """Apply a change, but stop a cell just past any kink that it would cross, such as 0 °C.

    The slope that proposed the change holds on one side only. It may know nothing of latent heat,
    or of the skeleton's stiffness, and would carry the cell far past the answer.
    """
    _, void_ratio = state
    moved = state + change
    close_thin_lenses(state, moved, grid.skeleton.opening)
    melted = np.where(void_ratio > grid.skeleton.opening, LENS_MELTED, 0.0)
    for old, new, kinks in zip(state, moved, [(0.0, melted), grid.skeleton.kinks()], strict=True):
        for kink in kinks:
            if (crossed := (old > kink) != (new > kink)).any():
                np.clip(new, kink - JUST_PAST, kink + JUST_PAST, out=new, where=crossed)
    return moved


def close_thin_lenses(state: Array, moved: Array, opening: Array) -> None:
    """Where a move overdraws one lens, also close the thawed ones that are far too thin to help.

    An open lens holds its pressure, and so hides the shortage from the cells behind it. Newton's
    method would close a long row of them at one an iteration. A wrong guess just opens again.
    """
    temperature, void_ratio = moved
    if (overdrawn := (state[1] > opening) & (void_ratio < opening)).any():
        shortage = np.where(overdrawn, opening - void_ratio, 0).max(axis=0)
        is_thin = (opening < void_ratio) & (void_ratio < opening + shortage / 10)
        np.copyto(void_ratio, opening - JUST_PAST, where=is_thin & (temperature > 0))


def size_of(change: Array, state: Array, grid: Grid) -> Array:
    """Return each column's largest change, in units over which the laws bend.

    For temperature that is four freezing scales at 0 °C, and far more where little freezes.
    For the void ratio it is the skeleton's `large_change`, or 1 in a lens that stays open.
    """
    in_lens = np.minimum(state[1], state[1] + change[1]) > grid.skeleton.opening
    scale = 1.0 if grid.freezing_scale is None else grid.freezing_scale.clip(FREEZING_RAMP, 1)
    temperature = np.abs(change[0]) / (4 * (scale + state[0] ** 2))
    void_ratio = np.abs(change[1]) / np.where(in_lens, 1, grid.skeleton.large_change)
    return np.asarray(np.maximum(temperature, void_ratio).max(axis=0))
