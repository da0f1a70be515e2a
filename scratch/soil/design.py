"""Konrad's design method: the engineer's hand estimate of heave, on a run's own frost front.

    heave = 1.09 ∫ SP0 exp(−a P) ∇T dt + 0.09 n X

X is the thickness of soil that has frozen, n its porosity, P the total stress at the front, and ∇T
the mean gradient in the frozen part of the layer that holds the front. Water is taken to be freely
supplied. Chapter 18 explains why the estimate exceeds the simulated heave while the front advances.
"""

import numpy as np

from scratch.numerics.arrays import Array
from scratch.soil.layers import Soil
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


def konrad_design_heave(run: Run) -> Array | None:
    """Return the estimate (m) at each output time. It falls to zero once the frost has gone.

    It is None unless frost goes down into thawed soil, and every soil that it reaches has a
    segregation potential.
    """
    front, column = run.front_depth, run.column
    reached = [
        (layer.soil, top, top + layer.thickness)
        for layer, top in zip(column.layers, column.interfaces, strict=False)
        if isinstance(layer.soil, Soil) and top < front.max()
    ]
    if not reached or any(soil.beta is not None for soil, _, _ in reached):
        return None
    starts_frozen = (run.temperature[0, run.depth > reached[0][1]] < 0).any()
    if starts_frozen or front[front > 0][0] == column.height:  # or the frost came from below
        return None
    stress = run.pore_pressure + run.effective_stress
    load = np.array([np.interp(x, run.depth, row) for x, row in zip(front, stress, strict=True)])
    segregated, in_place = np.zeros((2, len(front)))
    for soil, top, bottom in reached:
        frozen = front.clip(top, bottom) - top
        in_place += EXPANSION * soil.void_ratio / (1 + soil.void_ratio) * frozen
        # Ice has swollen the frozen soil, which lengthens the path of the heat.
        swelling = (run.thickness - run.thickness[0]) * (top < run.depth)
        swelling = (swelling * (run.depth < top + frozen[:, None])).sum(axis=1)
        cold = np.maximum(-run.temperature_at(top)[:, 0], 0) * (front >= top)
        holds_front = (top < front) & (front < bottom)
        segregated += holds_front * segregation_heave(soil, run.time, frozen + swelling, cold, load)
    total = segregated.cumsum()
    return np.asarray(total - np.maximum.accumulate(total * (front == 0)) + in_place)
