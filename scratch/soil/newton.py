"""One iteration of Newton's method on heat and water together, for many columns at once.

An implicit time step seeks the state x (each cell's temperature and void ratio) at which the

    residual  r(x) = (held(x) − target) / weight + flux out(x) − flux in(x)

is zero in every cell. `held` is the storage term: the cell's heat and water. `target` (chapter 17's
*known*) comes from earlier steps, and `weight` (s) is BDF2's multiple of the step size.
`newton_update` solves J Δx = −r, where J = ∂r/∂x is the Jacobian, and `damped_update` adds Δx to x.
The loop is `March.solve`, in `march.py`, which repeats both until `scaled_norm` finds Δx small.

The plain version is `implicit_step` in `scratch/plain/coupled.py` (chapter 17). This file adds
(appendix B) a block-tridiagonal Jacobian from four perturbations, and more *kinks*, where a
derivative jumps. There is no line search: the update is damped cell by cell at kinks.
"""

import numpy as np

from scratch.numerics.arrays import Array
from scratch.numerics.tridiagonal import solve_block_tridiagonal
from scratch.soil.balance import ABOVE, BELOW, held_and_flux
from scratch.soil.column import Loads
from scratch.soil.grid import Grid
from scratch.soil.materials import FREEZING_RAMP, LENS_MELTED

PERTURBATION = -1e-8  # negative, so that a cell on a kink takes the derivative from below
JUST_PAST = 1e-6  # how far a cell may pass a kink: far enough to see the derivative beyond it


def newton_update(
    state: Array, target: Array, weight: Array, grid: Grid, loads: Loads
) -> tuple[Array, Array]:
    """Return Δx, shaped like the state, and the linearised flux at x + Δx.

    Flux is positive downwards. [ABOVE] picks each cell's upper face, and [BELOW] its lower face.
    `d_flux_above` and `d_flux_below` differentiate a face's flux by the cells on its two sides.
    """
    held, flux, d_held, d_flux_above, d_flux_below = linearise(state, grid, loads)
    residual = (held - target) / weight + flux[BELOW] - flux[ABOVE]
    change = solve_block_tridiagonal(
        lower=-d_flux_above[ABOVE],  # how r depends on the cell above
        diagonal=d_held / weight + d_flux_above[BELOW] - d_flux_below[ABOVE],
        upper=d_flux_below[BELOW],  # how r depends on the cell below
        right=-residual,
    )
    flux[BELOW] += (d_flux_above[BELOW] * change).sum(axis=1)
    flux[ABOVE] += (d_flux_below[ABOVE] * change).sum(axis=1)
    return change, flux


def linearise(state: Array, grid: Grid, loads: Loads) -> tuple[Array, Array, Array, Array, Array]:
    """Return what is held, the flux, and the Jacobian's blocks, by coloured finite differences.

    The blocks are the derivatives of what a cell holds, and of a face's flux with respect to the
    cell above it and to the cell below it. Their axes are (heat or water, T or e, cell or face,
    column). A face touches one even and one odd cell, so if all the even cells are perturbed at
    once, each face feels only one of them. Four perturbed copies thus give every derivative.
    """
    copies = np.repeat(state[:, None], 5, axis=1)  # unperturbed; even T; even e; odd T; odd e
    for unknown in (0, 1):
        copies[unknown, 1 + unknown, 0::2] += PERTURBATION
        copies[unknown, 3 + unknown, 1::2] += PERTURBATION
    held, flux = held_and_flux(copies, grid, loads)

    d_held = (held[:, 1:3] - held[:, :1] + (held[:, 3:] - held[:, :1])) / PERTURBATION
    d_flux = (flux[:, 1:] - flux[:, :1]) / PERTURBATION
    by_even, by_odd = d_flux[:, :2], d_flux[:, 2:]
    # Face i lies above cell i. So an even face has an odd cell above it, and an odd face an even.
    above, below = by_odd.copy(), by_even.copy()
    above[:, :, 1::2], below[:, :, 1::2] = by_even[:, :, 1::2], by_odd[:, :, 1::2]
    return held[:, 0], flux[:, 0], d_held, above, below


def damped_update(state: Array, change: Array, grid: Grid) -> Array:
    """Return x + Δx, but stop a cell just past any kink that it would cross, such as 0 °C.

    The derivative that gave Δx holds on one side of the kink only. It may leave out latent heat,
    or the skeleton's stiffness, and would then carry the cell far past the solution.
    """
    void_ratio, opening = state[1], grid.skeleton.opening
    moved = state + change
    close_thin_lenses(state, moved, opening)
    melted = np.where(void_ratio > opening, LENS_MELTED, 0.0)
    # First the temperatures, then the void ratios. `new` is a view, so clipping changes `moved`.
    for old, new, kinks in zip(state, moved, [(0.0, melted), grid.skeleton.kinks()], strict=True):
        for kink in kinks:
            if (crossed := (old > kink) != (new > kink)).any():
                np.clip(new, kink - JUST_PAST, kink + JUST_PAST, out=new, where=crossed)
    # A lens closes onto its kink: any further, and the stress could shut a drain at the surface.
    np.maximum(moved[1], opening, out=moved[1], where=void_ratio > opening)
    return moved


def close_thin_lenses(state: Array, moved: Array, opening: Array) -> None:
    """If `moved` takes more from a lens than it holds, close far thinner thawed lenses, in place.

    A lens is the void ratio above `opening`. Its pressure is fixed, which hides the shortage from
    the cells behind it, so Newton's method would close only one lens in each iteration.
    """
    temperature, void_ratio = moved
    if (overdrawn := (state[1] > opening) & (void_ratio < opening)).any():
        shortage = np.where(overdrawn, opening - void_ratio, 0).max(axis=0)
        is_thin = (opening < void_ratio) & (void_ratio < opening + shortage / 10)
        np.copyto(void_ratio, opening, where=is_thin & (temperature > 0))


def scaled_norm(change: Array, state: Array, grid: Grid) -> Array:
    """Return each column's largest |Δx| / unit. Over one unit, the equations are far from linear.

    Temperature's unit is 4 (scale + T²): least at 0 °C, where the freezing curve bends most. The
    void ratio's unit is the skeleton's `large_change`, or 1 in a lens that stays open.
    """
    in_lens = np.minimum(state[1], state[1] + change[1]) > grid.skeleton.opening
    scale = 1.0 if grid.freezing_scale is None else grid.freezing_scale.clip(FREEZING_RAMP, 1)
    temperature = np.abs(change[0]) / (4 * (scale + state[0] ** 2))
    void_ratio = np.abs(change[1]) / np.where(in_lens, 1, grid.skeleton.large_change)
    return np.asarray(np.maximum(temperature, void_ratio).max(axis=0))
