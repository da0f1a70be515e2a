"""The conservation laws, by finite volumes: what each cell holds, and the flux at each face.

A state is (2, ..., n_cells, n_columns): temperature and void ratio. What is held and what flows
are stacked likewise: heat, then water. Flow counts downwards. Each cell has an upper and a lower
half, and the two halves that meet at a face resist a flow in series.

The plain version is `held` and `gain` in `scratch/plain/coupled.py` (chapters 15 to 17). This file
adds layers, every boundary condition, and the laws of real ground (chapter 18).
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from scratch.numerics.arrays import Array
from scratch.soil.boundaries import End
from scratch.soil.column import Loads
from scratch.soil.grid import Grid
from scratch.soil.materials import FREEZING_RAMP, GRAVITY, konrad_resistivity, lens_saturation

ABOVE, BELOW = np.s_[..., :-1, :], np.s_[..., 1:, :]  # the two sides of each face, or cell
TOP, BASE = np.s_[..., 0, :], np.s_[..., -1, :]
INWARDS = np.array([[1.0], [-1.0]])  # down at the top, up at the base
Halves = Array | tuple[Array, Array]  # a value in the upper and in the lower half of each cell


def ends_of(values: NDArray[Any]) -> NDArray[Any]:
    """Return a view of the first and the last cell, or face: (..., 2, n_columns)."""
    return values[..., :: values.shape[-2] - 1, :]


def ice_content(state: Array, grid: Grid) -> tuple[Array, Array]:
    """Return the share of the pores that is ice, and all the ice for each volume of grains.

    Only the pores follow the soil's freezing curve. A lens is plain ice.
    """
    temperature, void_ratio = state
    pores = grid.skeleton.pores(void_ratio)
    if grid.freezing_scale is None:
        saturation = grid.laws.ice_saturation(temperature, grid.alpha)
    else:
        # A tiny scale makes the curve a jump at 0 °C, which Newton's method cannot follow.
        ramp = np.maximum(-temperature, 0.0) * np.maximum(-grid.alpha, 1 / FREEZING_RAMP)
        curve = grid.laws.ice_saturation(temperature / grid.freezing_scale, grid.alpha)
        saturation = np.minimum(curve, ramp)
    return saturation, pores * saturation + (void_ratio - pores) * lens_saturation(temperature)


def held_and_conductivity(state: Array, grid: Grid) -> tuple[Array, Array]:
    """Return the heat (J/m²) and water (m) in each cell, and its thermal conductivity (W/m/K)."""
    temperature, void_ratio = state
    saturation, ice = ice_content(state, grid)
    stored = grid.laws.stored(temperature, void_ratio, ice)
    conductivity = grid.laws.thermal_conductivity(
        temperature, void_ratio, ice, grid.solid_conductivity
    )
    if inert := grid.inert:
        heat = inert.heat(temperature, saturation)
        stored = np.where(grid.is_soil, stored, [heat, void_ratio])  # its water never expands
        conductivity = np.where(grid.is_soil, conductivity, inert.thermal_conductivity(saturation))
    return grid.solids * stored, conductivity


def excess_pressure(void_ratio: Array, grid: Grid, surcharge: Array) -> Array:
    """Return the pore pressure above hydrostatic (Pa): the load that the skeleton has shed."""
    return surcharge + grid.overburden - grid.skeleton.effective_stress(void_ratio)


def conduction(state: Array, conductivity: Array, grid: Grid, loads: Loads) -> tuple[Array, Array]:
    """Return the heat conducted through each face (W/m²), and the face's temperature."""
    temperature, void_ratio = state
    resistance = grid.solids / 2 * (1 + void_ratio) / conductivity  # from centre to face
    flux = through_faces((temperature, temperature), (resistance, resistance), End(*loads.heat))
    at_faces = np.empty_like(flux)
    at_faces[ABOVE] = temperature + flux[ABOVE] * resistance
    at_faces[BASE] = temperature[BASE] - flux[BASE] * resistance[BASE]
    return flux, at_faces


def seepage(state: Array, face_temperature: Array, grid: Grid, loads: Loads) -> Array:
    """Return Darcy's flux through each face (m/s): the head lost across it, over its resistance.

    A lens swells its cell until the centre is far colder than the face where water arrives. So
    the path through each half cell is its soil alone, and suction is read where that path ends.
    """
    (temperature, void_ratio), laws = state, grid.laws
    pores = grid.skeleton.pores(void_ratio)
    at_face = np.array([face_temperature[ABOVE], face_temperature[BELOW]])  # of each half
    inside = at_face + (1 + pores) / (1 + void_ratio) * (temperature - at_face)

    excess = excess_pressure(void_ratio, grid, loads.surcharge)
    head = grid.water_level + excess / (laws.water_density * GRAVITY) + laws.suction_head(inside)
    path = grid.solids / 2 * (1 + pores)
    resistance = path * resistivity(at_face, inside, pores, grid)
    # A reservoir is at the temperature of its end, so its head takes the same thermal term.
    # A drain takes none: only liquid runs off, so frost at an outlet cannot suck water out.
    end = End(*loads.water)
    suction = (end.most > 0) * laws.suction_head(ends_of(face_temperature))
    return through_faces(head, resistance, end._replace(outside=end.outside + suction))


def resistivity(at_face: Array, inside: Array, pores: Array, grid: Grid) -> Array:
    """Return 1/k (s/m) in each half cell, from the temperatures at the two ends of its path."""
    unfrozen = grid.hydraulic_conductivity
    if grid.permeability_index is not None:
        unfrozen = unfrozen * 10 ** ((pores - grid.drained_void_ratio) / grid.permeability_index)
    by_beta = 1 / (unfrozen * grid.laws.relative_permeability(at_face, grid.beta))
    if konrad := grid.konrad:
        by_konrad = konrad_resistivity(at_face, inside, unfrozen, konrad.fringe, konrad.steepness)
        return np.where(konrad.marked, by_konrad, by_beta)
    return by_beta


def through_faces(potential: Halves, resistance: Halves, end: End) -> Array:
    """Return the flux through each face: the drop in potential over the resistance in its way."""
    drop = _on_two_sides(np.subtract, potential, end.outside)
    flux = drop / _on_two_sides(np.add, resistance, end.resistance)
    inflow = end.flux + INWARDS * ends_of(flux)
    # Perturbed copies of a state follow the first, so no derivative straddles a drain's shutting.
    is_shut = inflow.reshape(-1, *end.most.shape)[0] > end.most
    ends_of(flux)[...] = INWARDS * np.where(is_shut, end.most, inflow)
    return flux


def _on_two_sides(combine: np.ufunc, halves: Halves, outside: Array) -> Array:
    """Combine what lies above each face with what lies below it."""
    upper, lower = halves
    *copies, cells, columns = upper.shape
    faces = np.empty((*copies, cells + 1, columns))
    combine(outside[TOP], upper[TOP], out=faces[TOP])
    combine(lower[ABOVE], upper[BELOW], out=faces[..., 1:-1, :])
    combine(lower[BASE], outside[BASE], out=faces[BASE])
    return faces


def held_and_flux(state: Array, grid: Grid, loads: Loads) -> tuple[Array, Array]:
    """Return what each cell holds, and the flux of heat (W/m²) and water (m/s) at each face."""
    held, conductivity = held_and_conductivity(state, grid)
    conducted, face_temperature = conduction(state, conductivity, grid, loads)
    water = seepage(state, face_temperature, grid, loads)
    carried = grid.laws.water_capacity * grid.laws.water_density * water * face_temperature
    return held, np.array([conducted + carried, water])
