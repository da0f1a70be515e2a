"""Konrad's design method: the engineer's hand estimate of heave, on a run's own frost front.

    heave = 1.09 ∫ SP0 exp(−a P) ∇T dt + 0.09 n X

X is the thickness of soil that has frozen, n its porosity, P the total stress at the front, and ∇T
the mean gradient in the frozen soil. Frozen layers of thickness d and conductivity λ are thermal
resistances in series, so ∇T = ΔT / (λ_front Σ d/λ). Water is taken to be freely supplied.
Chapter 18 explains why the estimate exceeds the simulated heave while the front advances.
"""

import numpy as np

from scratch.numerics.arrays import Array
from scratch.soil.layers import Inert, Soil
from scratch.soil.materials import Laws
from scratch.soil.results import Run

EXPANSION = 0.09  # of water as it freezes


def segregation_heave(soil: Soil, time: Array, frozen: Array, cold: Array, load: Array) -> Array:
    """Return 1.09 ∫ SP0 exp(−a P) ∇T dt (m) over the interval that ends at each `time` (s).

    ∇T is `cold` (K below 0 °C) over the `frozen` thickness (m), and P is `load` (Pa). A ratio of
    means integrates a front that grows as √t exactly, although its gradient starts infinite.
    """
    frozen, cold, load = ((values[1:] + values[:-1]) / 2 for values in (frozen, cold, load))
    potential = (soil.segregation_potential or 0) * np.exp(-(soil.pressure_sensitivity or 0) * load)
    gradient = cold / np.where(frozen > 0, frozen, np.inf)
    return np.append(0, (1 + EXPANSION) * potential * gradient * np.diff(time))


def frozen_conductivity(soil: Soil | Inert, laws: Laws) -> float:
    """Return the thermal conductivity (W/m/K) with ice in all the pores."""
    if isinstance(soil, Inert):
        return soil.frozen_conductivity
    temperature, e, solid = np.array([-1, soil.void_ratio, soil.solid_conductivity])
    return float(laws.thermal_conductivity(temperature, e, e, solid))


def swollen_thickness(run: Run, top: float, frozen: Array) -> Array:
    """Return how thick (m) the `frozen` soil below depth `top` has become, with its ice."""
    is_inside = (top < run.depth) & (run.depth < top + frozen[:, None])
    return np.asarray(frozen + ((run.thickness - run.thickness[0]) * is_inside).sum(axis=1))


def konrad_design_heave(run: Run) -> Array | None:
    """Return the estimate (m) at each output time. It falls to zero once the frost has gone.

    It is None unless frost goes down into soil that was mostly thawed, and every soil that it
    reaches has a segregation potential.
    """
    front, column = run.front_depth, run.column
    reached = [
        (layer.soil, top, top + layer.thickness)
        for layer, top in zip(column.layers, column.interfaces, strict=False)
        if top < front.max()
    ]
    soils = [(soil, top) for soil, top, _ in reached if isinstance(soil, Soil)]
    if not soils or any(soil.beta is not None for soil, _ in soils):
        return None
    surface = soils[0][1]  # of the soil, under any pavement or insulation
    starts_frozen = front[0] > (surface + front.max()) / 2
    if starts_frozen or front[front > 0][0] == column.height:  # or the frost came from below
        return None
    stress = run.pore_pressure + run.effective_stress
    load = np.array([np.interp(x, run.depth, row) for x, row in zip(front, stress, strict=True)])
    cold = np.maximum(-run.temperature_at(surface)[:, 0], 0) * (front >= surface)
    segregated, in_place, resistance = np.zeros((3, len(front)))
    for soil, top, bottom in reached:
        if top < surface:
            continue
        frozen = front.clip(top, bottom) - top
        conductivity = frozen_conductivity(soil, column.laws)
        resistance += swollen_thickness(run, top, frozen) / conductivity  # Σ d/λ, so far
        if isinstance(soil, Soil):
            in_place += EXPANSION * soil.void_ratio / (1 + soil.void_ratio) * frozen
            gained = segregation_heave(soil, run.time, conductivity * resistance, cold, load)
            segregated += gained * (top < front) * (front < bottom)  # with the front in this layer
    total = segregated.cumsum()
    return np.asarray(total - np.maximum.accumulate(total * (front == 0)) + in_place)
