"""The states that the model cannot represent, and what to tell the user about each."""

import numpy as np

from scratch.numerics.arrays import Array, Mask
from scratch.soil.balance import ends_of
from scratch.soil.boundaries import COLDEST, HOTTEST, End
from scratch.soil.column import Loads
from scratch.soil.grid import Grid
from scratch.soil.materials import GRAVITY, LENS_MELTED, TRACE
from scratch.soil.results import Run

CRUSHED = 1e-3  # a void ratio that counts as zero
PARTED = 0.01  # void ratio beyond opening: more than a step overshoots
TOO_SHORT = (
    "the time step became too short to finish. Either a boundary value changes too fast, or "
    "lenses keep opening and closing in a very permeable soil as it thaws. Try fewer cells, a "
    "larger tolerance, or a lower hydraulic conductivity"
)


def broken_limits(state: Array, grid: Grid, loads: Loads, has_frozen: Mask) -> dict[str, Mask]:
    """Return each cause of failure, with the cells (n_cells or 1, n_columns) where it holds."""
    temperature, void_ratio = state
    parted = void_ratio > grid.skeleton.opening + PARTED
    lifted = parted & ~has_frozen
    # Frost elsewhere is no excuse: only the size of the end cell would limit such an inflow.
    if (loose := ends_of(parted) & (ends_of(temperature) >= 0)).any():
        ends_of(lifted)[...] |= loose & overpowered_ends(grid, loads)
    return {
        "frost reached a soil with a hydraulic conductivity above 1e-6 m/s, {depth:.3g} m down. "
        "With beta, the more permeable a soil, the more it heaves, which is false of sand and "
        'gravel. Make the layer inert (kind = "inert", or `Inert` in Python), or replace beta by '
        "segregation_potential_mm2_per_s_K and pressure_sensitivity_per_MPa": (
            grid.too_coarse & (temperature < -TRACE)
        ),
        "frost reached a permeable soil with next to no segregation potential, {depth:.3g} m down. "
        "Such a soil expels water ahead of the front and does not heave, but the model would "
        'freeze that water in place. Make the layer inert (kind = "inert", or `Inert` in Python)': (
            grid.expels_water & (temperature < -TRACE)
        ),
        "the void ratio fell to zero, {depth:.3g} m down: suction or load squeezed out all the "
        "water. Give a soft soil its compression_index in place of a modulus, make it stiffer, "
        "supply water, or use a smaller load or a milder frost": (
            void_ratio < np.where(grid.is_soil, CRUSHED, -CRUSHED)  # an inert layer may start dry
        ),
        f"the temperature left the range {COLDEST:g} to {HOTTEST:g} °C. Lower the flux": (
            (temperature < COLDEST) | (temperature > HOTTEST)
        ),
        "water pressure lifted soil that was not frozen, and the model cannot represent such a "
        "quick condition. Lower the head or the inflow, or add surcharge": lifted,
        "a boundary function gave NaN, infinity or a negative surcharge. Mend it": (
            ~loads.are_possible()[None]
        ),
    }


def lost_meltwater(run: Run, grid: Grid) -> str | None:
    """Say so if soil with beta that never thawed took up over a tenth of the melted excess ice."""
    has_thawed = (run.temperature > LENS_MELTED).any(axis=0)
    melted = run.lens_thickness[0] @ has_thawed
    has_beta = ~grid.konrad.marked[:, 0] if grid.konrad else True
    taken_up = (run.thickness[-1] - run.thickness[0]) @ (has_beta & ~has_thawed)
    if not 0 < melted < 10 * taken_up:
        return None
    return (
        "frozen soil has sucked in the meltwater of the excess ice, so the settlement is too "
        "small. Under beta, frozen soil is far too permeable. Replace beta by "
        "segregation_potential_mm2_per_s_K and pressure_sensitivity_per_MPa"
    )


def overpowered_ends(grid: Grid, loads: Loads) -> Mask:
    """Return whether the reservoir at each end presses harder than the load there."""
    end = End(*loads.water)
    excess = grid.laws.water_density * GRAVITY * (end.outside - grid.water_level)
    is_reservoir = (end.resistance == 0) & (end.most > 0)
    return np.asarray(is_reservoir & (excess > loads.surcharge + ends_of(grid.overburden)))
