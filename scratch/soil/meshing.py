"""Mesh grading: how many cells a column needs, and where their faces go (appendix B)."""

from typing import NamedTuple

import numpy as np

from scratch.numerics.arrays import Array
from scratch.soil.boundaries import Condition, Head, HeatFlux
from scratch.soil.column import Column
from scratch.soil.layers import Inert, Soil
from scratch.soil.materials import Laws
from scratch.soil.schedules import sample, sample_points

# Typical of soil. They only shape the grid, which thus stays put while a soil is calibrated.
DIFFUSIVITY, CONDUCTIVITY, LATENT_HEAT = 1e-6, 2.0, 1e8  # m²/s, W/m/K, J/m³


class Forcing(NamedTuple):
    """A rough estimate of how hard one end of a column is driven."""

    swing: float  # K: how far it strays from the initial temperatures
    lowest: float  # °C
    reach: float  # m that it can freeze, or thaw if the ground starts frozen, by Stefan's formula


def forcing(end: Condition, column: Column, duration: float) -> Forcing:
    initial = sample(column.initial_temperature, column.height)
    times, temperature = sample_points(end.value, duration), sample(end.value, duration)
    if isinstance(end, HeatFlux):
        heated_depth = min(column.height, np.sqrt(DIFFUSIVITY * duration))
        temperature = initial.mean() + temperature * heated_depth / CONDUCTIVITY
    warmth = np.cumsum(np.r_[0, np.diff(times) * (temperature[1:] + temperature[:-1]) / 2])
    freezing_index = (np.maximum.accumulate(warmth) - warmth).max()
    thawing_index = (warmth - np.minimum.accumulate(warmth)).max() * (initial.min() < 0)
    reach = np.sqrt(2 * CONDUCTIVITY * max(freezing_index, thawing_index) / LATENT_HEAT)
    return Forcing(np.ptp(np.r_[temperature, initial]), temperature.min(), reach)


def _steepness(soil: Soil | Inert, laws: Laws) -> float:
    """Return by how many factors of e the frozen soil's conductivity falls in the first kelvin."""
    if isinstance(soil, Inert):
        return 0.0
    return laws.ice_pressure * (soil.pressure_sensitivity or 0) - (soil.beta or 0)


def _may_part(column: Column) -> bool:
    """A soil with a compression index takes no tension, whatever `lenses` says."""
    soils = (layer.soil for layer in column.layers if isinstance(layer.soil, Soil))
    return column.lenses or any(soil.compression_index for soil in soils)


def _is_held_at_both_ends(column: Column) -> bool:
    return not any(isinstance(end, HeatFlux) for end in column.heat_conditions)


def _thaws_under_water(column: Column, duration: float) -> bool:
    """Return whether the top stays thawed under a reservoir, while the base is held frozen."""
    if not (isinstance(column.water_conditions[0], Head) and _is_held_at_both_ends(column)):
        return False
    top, base = (forcing(end, column, duration) for end in column.heat_conditions)
    return bool(base.lowest < 0 < top.lowest)


def cells_needed(column: Column, duration: float) -> int:
    """Return 200, 400 or 800: few sizes, so that columns can share arrays.

    Flow shuts off within about 1/|beta| K below 0 °C, and a cell should cover no more than that.
    Lenses make the profile sharper still. It is sharpest where a frozen base keeps drawing free
    water down through a thaw front, so that lenses grow and melt in neighbouring cells.
    """
    if _may_part(column):
        cells = 800 if _thaws_under_water(column, duration) else 400
    else:
        steepest = max(_steepness(layer.soil, column.laws) for layer in column.layers)
        swing = max(forcing(end, column, duration).swing for end in column.heat_conditions)
        cells = 400 if steepest * swing > 280 else 200
    return max(cells, 2 * len(column.layers))


def _graded_from(end: Forcing, distance: Array, duration: float) -> Array:
    """Return the cells wanted between each pair of `distance`s from an end, to no scale.

    They widen with the distance, as the steepest gradient that diffusion brings there falls.
    """
    thinnest_zone = 0.2 * np.sqrt(DIFFUSIVITY * duration)
    return np.asarray((1 + end.swing) * np.abs(np.diff(np.log1p(distance / thinnest_zone))))


def _within_reach(end: Forcing, distance: Array) -> Array:
    """Return 1 between the pairs of `distance`s that a front can reach, and soon 0 beyond."""
    middle = (distance[1:] + distance[:-1]) / 2
    return np.asarray(np.minimum(end.reach / middle, 1) ** 4)


def _near_the_final_lens(top: Forcing, base: Forcing, depth: Array) -> Array:
    """Return shares of the cells, adding up to at most 1, about where the front would come to rest.

    The lens there grows until the front has drawn back to it. So a small error in its place is a
    large one in heave, the more so the thinner the unfrozen soil that is left.
    """
    height = depth[-1]
    cold, warm, from_warm = top, base, height - depth
    if base.lowest < top.lowest:
        cold, warm, from_warm = base, top, depth
    frozen, unfrozen = -1.5 * cold.lowest, max(warm.lowest, 0)  # as their λ T
    if frozen <= 0:
        return np.zeros(len(depth) - 1)
    left = height * np.clip(unfrozen / (frozen + unfrozen), 0.01, 0.99)
    gets_there = min(cold.reach / (1.5 * (height - left)), 1) ** 4
    return np.asarray(np.abs(np.diff(gets_there / (1 + (from_warm / left) ** 3))))


def cells_wanted(column: Column, duration: float, depth: Array) -> Array:
    """Return how many cells belong between each pair of `depth`s, to no scale.

    Cells are thinnest at an end that is driven hard, and up to eleven times thicker again where
    no front can reach. With lenses, up to half of them gather where the front comes to rest.
    """
    top, base = (forcing(end, column, duration) for end in column.heat_conditions)
    height = column.height - depth
    wanted = _graded_from(top, depth, duration) + _graded_from(base, height, duration)
    wanted *= 0.1 + np.maximum(_within_reach(top, depth), _within_reach(base, height))
    if _may_part(column) and _is_held_at_both_ends(column):  # or else the front never rests
        wanted += wanted.sum() * _near_the_final_lens(top, base, depth)
    is_inert = np.array([isinstance(layer.soil, Inert) for layer in column.layers])
    wanted[is_inert[column.interfaces[1:-1].searchsorted(depth[1:])]] /= 10  # they have no fringe
    return np.asarray(wanted)


def place_faces(column: Column, duration: float, cells: int) -> Array:
    """Return the depths of the faces, (cells + 1,), with one on every interface of layers."""
    depth = column.height * np.sin(np.linspace(0, np.pi / 2, 1001)) ** 2  # closest at the ends
    wanted = cells_wanted(column, duration, depth)
    share = np.cumsum(np.r_[0, wanted]) / wanted.sum()  # of the cells that lie above each depth
    at_interfaces = np.interp(column.interfaces, depth, share)
    # Each layer gets one cell, and its share of the rest.
    layers = len(column.layers)
    face_numbers = np.round(at_interfaces * (cells - layers)) + np.arange(layers + 1)
    at_faces = np.interp(np.arange(cells + 1), face_numbers, at_interfaces)
    return np.asarray(np.interp(at_faces, share, depth))
