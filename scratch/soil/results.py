"""What a simulation returns: fields, and the figures that engineers quote."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from scratch.numerics.arrays import Array
from scratch.numerics.checks import InputError, as_vector
from scratch.soil import balance
from scratch.soil.boundaries import Head
from scratch.soil.column import Column, Loads
from scratch.soil.grid import Grid
from scratch.soil.materials import GRAVITY, LENS_MELTED, TRACE
from scratch.soil.stepping import balance_scale

MM_PER_DAY = 1000 * 86400  # in one m/s


@dataclass(frozen=True)
class Lens:
    """One spell for which one cell stood open. Times are the first output times that show it."""

    depth: float  # m, where the cell's centre was at the start
    opened: float  # s
    closed: float | None  # s; None if it is still open at the end
    thickness: float  # m, the greatest that it reached


@dataclass(frozen=True)
class FinalLens:
    """The onset of the last lens to grow, at which Konrad and Morgenstern read their measure."""

    time: float  # s
    segregation_potential: float  # m²/s/K: the flow over the gradient in the fringe


@dataclass(frozen=True, eq=False)
class Run:
    """The history of one column, in SI units and °C unless stated.

    Series have shape (n_times,) and fields (n_times, n_cells), with the top cell first. Depths
    name grains by where they were at the start; `elevation` says where they are now.
    """

    column: Column
    time: Array  # s, from 0
    steps: int
    iterations: int  # of Newton's method, those of rejected steps included
    # The solver's own record, from which the rest is worked out on demand. Time is its last axis.
    _grid: Grid = field(repr=False)
    _states: Array = field(repr=False)
    _end_flows: Array = field(repr=False)

    @property
    def temperature(self) -> Array:
        """Field, °C."""
        return np.transpose(self._states[0])

    @property
    def void_ratio(self) -> Array:
        """Field: the volume of pores, lenses included, over that of grains."""
        return np.transpose(self._states[1])

    @cached_property
    def ice_saturation(self) -> Array:
        """Field: the share of the pores, lenses included, that ice fills."""
        in_pores, ice = balance.ice_content(self._states, self._grid)
        np.divide(ice, self._states[1], out=in_pores, where=self.lens_thickness.T > 0)
        return np.transpose(in_pores.clip(0, 1))

    @cached_property
    def pore_pressure(self) -> Array:
        """Field: the pressure in the pores that carries load, Pa above that of the air."""
        excess = balance.excess_pressure(self._states[1], self._grid, self._loads.surcharge).T
        below_water_table = self.depth - (self.column.height - self.column.water_level)
        return excess + self.column.laws.water_density * GRAVITY * below_water_table

    @cached_property
    def effective_stress(self) -> Array:
        """Field: the stress that the skeleton carries, Pa. Negative is tension."""
        return self._grid.skeleton.effective_stress(self._states[1]).T

    @cached_property
    def lens_thickness(self) -> Array:
        """Field: how far each cell has parted, m. A gap that has melted still counts."""
        parting = np.maximum(self.void_ratio - self._grid.skeleton.opening.T, 0.0)
        return np.asarray(self._grid.solids.T * parting)

    @cached_property
    def face_temperature(self) -> Array:
        """°C at the faces, the column's two ends included: (n_times, n_cells + 1)."""
        _, conductivity = balance.held_and_conductivity(self._states, self._grid)
        return balance.conduction(self._states, conductivity, self._grid, self._loads)[1].T

    def temperature_at(self, depths: ArrayLike) -> Array:
        """Return what sensors would read, °C: (n_times, n_depths). They move with the grains."""
        wanted = as_vector("depths", np.atleast_1d(depths))
        if wanted.min() < 0 or wanted.max() > self.column.height * (1 + 1e-9):
            raise InputError(f"depths must lie between 0 and the height, {self.column.height:g} m.")
        known = np.concatenate([self.face_depth, self.depth])
        order = known.argsort()
        profiles = np.hstack([self.face_temperature, self.temperature])[:, order]
        return np.array([np.interp(wanted, known[order], profile) for profile in profiles])

    @property
    def inflow(self) -> Array:
        """Heat (J/m²) and water (m) let in so far, at the top and the base: (2, n_times, 2)."""
        return np.asarray(self._end_flows * balance.INWARDS).swapaxes(1, 2)

    @property
    def face_depth(self) -> Array:
        """The cells' faces at the start, m below the surface: (n_cells + 1,)."""
        return self._grid.face_depth[:, 0]

    @property
    def depth(self) -> Array:
        """The cells' centres at the start, m below the surface: (n_cells,)."""
        return (self.face_depth[:-1] + self.face_depth[1:]) / 2

    @property
    def thickness(self) -> Array:
        """Field: each cell's thickness, m."""
        return self._grid.solids.T * (1 + self.void_ratio)

    @property
    def elevation(self) -> Array:
        """Field: the height of each cell's centre above the base, m."""
        return np.cumsum(self.thickness[:, ::-1], axis=1)[:, ::-1] - self.thickness / 2

    @cached_property
    def heave(self) -> Array:
        """The rise of the surface, m. Negative is settlement."""
        return np.asarray((self.void_ratio - self.void_ratio[0]) @ self._grid.solids[:, 0])

    @property
    def settlement(self) -> Array:
        """How far the surface lies below its first level, m; 0 while it is above."""
        return np.maximum(-self.heave, 0.0)

    @property
    def heave_ratio(self) -> Array:
        """Heave as a percentage of the initial height."""
        return 100 * self.heave / self.column.height

    @property
    def heave_rate(self) -> Array:
        """The slope of heave between output times, in mm/day."""
        return MM_PER_DAY * self._rate(self.heave)

    @property
    def water_intake(self) -> Array:
        """The water that has entered through both ends, m (m³ for each m²)."""
        return np.asarray(self.inflow[1].sum(axis=1))

    @property
    def heave_from_intake(self) -> Array:
        """Heave by drawn-in water, m: its volume, plus its expansion as far as it has frozen."""
        density_ratio = self.column.laws.ice_density / self.column.laws.water_density
        ice = (self._grid.solids * self._grid.is_soil)[:, 0] @ self._ice
        frozen_intake = np.minimum(self.water_intake / density_ratio, ice - ice[0]).clip(min=0)
        return np.asarray(self.water_intake + (1 - density_ratio) * frozen_intake)

    @property
    def heave_in_place(self) -> Array:
        """Heave by the freezing of water that was in the column already, m."""
        return self.heave - self.heave_from_intake

    @property
    def front_depth(self) -> Array:
        """The depth of the lower edge of frozen ground (0 °C), m; 0 when none is frozen."""
        return self._frozen_edge(deepest=True)

    @property
    def thaw_depth(self) -> Array:
        """The depth of the upper edge of frozen ground, m; 0 when none is frozen."""
        return self._frozen_edge(deepest=False)

    @property
    def frost_depth(self) -> float:
        """The greatest depth that the front reached, m."""
        return float(self.front_depth.max())

    @property
    def segregation_potential(self) -> Array:
        """Rate of intake over the temperature gradient in the frozen fringe, m²/s/K.

        This is what Konrad and Morgenstern measure on a specimen; for deep ground, see
        `final_lens`. The gradient runs from the front to the nearest lens. It is 0 with no front.
        """
        gradient = self._fringe_gradient
        return self._rate(self.water_intake) / np.where(gradient > 0, gradient, np.inf)

    @property
    def final_lens(self) -> FinalLens | None:
        """The segregation potential as Konrad defines it, or None where he does not.

        It takes a lens that draws water in, a reservoir, and one front that has come to rest.
        The final lens is the last to open at an advancing front, on its way to its deepest.
        The flow into frozen soil and the gradient are averaged over the tenth of the freezing
        time around its onset, leaving out any thaw.
        """
        if not any(isinstance(end, Head) for end in self.column.water_conditions):
            return None
        # A front that goes as √t gains 5 % in the last tenth of a run. One at rest gains under 1 %.
        extent = self.front_depth - self.thaw_depth
        if extent.max() > 1.01 * extent[self.time <= 0.9 * self.time[-1]].max():
            return None
        frozen, is_open = self.temperature < 0, self.lens_thickness > 0
        opening = np.r_[False, (frozen[1:] & is_open[1:] & ~is_open[:-1]).any(axis=1)]
        is_cooled = self.face_temperature[:, [0, -1]].min(axis=1) < 0
        deepest = (frozen @ np.diff(self.face_depth)).argmax()
        onsets = np.flatnonzero((opening & is_cooled & (self._fringe_gradient > 0))[: deepest + 2])
        if not onsets.size:
            return None
        onset = onsets[-1]
        frost = np.flatnonzero(self._fringe_gradient[: onset + 1] == 0).max(initial=0)
        near = np.abs(self.time - self.time[onset]) <= 0.05 * (self.time[onset] - self.time[frost])
        near &= is_cooled & np.r_[is_cooled[1:], True]  # A flow spans the next interval too.
        flow, gradient = self._flow_to_frost[near], self._fringe_gradient[near]
        fronts = np.count_nonzero(np.diff(frozen[onset]))
        if flow.sum() <= 0 or gradient.sum() == 0 or fronts > 1:
            return None
        return FinalLens(float(self.time[onset]), float(flow.sum() / gradient.sum()))

    @cached_property
    def lenses(self) -> list[Lens]:
        """Every spell for which a cell stood open, in order of opening."""
        is_open = np.pad(self.lens_thickness.T > 0, ((0, 0), (1, 1)))
        cells, changes = np.nonzero(is_open[:, 1:] != is_open[:, :-1])
        lenses = [
            Lens(
                depth=float(self.depth[cell]),
                opened=float(self.time[start]),
                closed=float(self.time[end]) if end < len(self.time) else None,
                thickness=float(self.lens_thickness[start:end, cell].max()),
            )
            for cell, start, end in zip(cells[::2], changes[::2], changes[1::2], strict=True)
        ]
        return sorted(lenses, key=lambda lens: lens.opened)

    @property
    def energy_balance(self) -> float:
        """Heat unaccounted for, as a share of what was exchanged. Below 1e-6 is conserved."""
        return float(self._imbalance[0])

    @property
    def water_balance(self) -> float:
        """Water unaccounted for, as a share of what was exchanged. Below 1e-6 is conserved."""
        return float(self._imbalance[1])

    @cached_property
    def _loads(self) -> Loads:
        return self.column.loads_at(*self.time.tolist())

    @cached_property
    def _ice(self) -> Array:
        return balance.ice_content(self._states, self._grid)[1]

    @cached_property
    def _warmth(self) -> Array:
        """Field: K above the temperature at which a cell loses its last ice."""
        return self.temperature - LENS_MELTED * (self.lens_thickness > 0)

    @cached_property
    def _held(self) -> Array:
        return balance.held_and_conductivity(self._states, self._grid)[0]

    @cached_property
    def _flow_to_frost(self) -> Array:
        """m/s: the intake, plus what the unfrozen soil gives up, which in deep ground is most."""
        frozen = self._states[0] < 0
        gains = np.diff(self._held[1]) * (frozen[:, :-1] | frozen[:, 1:])
        return self._rate(np.cumsum(np.r_[0, gains.sum(axis=0)]))

    @cached_property
    def _fringe_gradient(self) -> Array:
        """K/m across the frozen fringe, from the front to the first lens; 0 with no front.

        Until a lens opens, and whenever the fringe is thinner than a cell, it is one cell thick.
        """
        frozen = self.temperature < -TRACE
        has_front = frozen.any(axis=1) & ~frozen.all(axis=1)
        at_lens = np.where(frozen & (self.lens_thickness > 0), self.temperature, -np.inf).max(
            axis=1
        )
        fringe = frozen & (self.temperature > np.where(np.isinf(at_lens), 0, at_lens)[:, None])
        front = np.where(frozen[:, -1], frozen.argmax(axis=1), -1 - frozen[:, ::-1].argmax(axis=1))
        fringe[np.arange(len(front)), front] = True
        drop = (fringe * np.abs(np.diff(self.face_temperature))).sum(axis=1)
        return np.asarray(has_front * drop / (fringe * self.thickness).sum(axis=1))

    @cached_property
    def _imbalance(self) -> Array:
        content = self._held.sum(axis=1)
        lost = np.abs(content - content[:, :1] - self.inflow.sum(axis=2)).max(axis=1)
        exchanged = np.abs(np.diff(self.inflow, axis=1)).sum(axis=(1, 2))
        return np.asarray(lost / balance_scale(exchanged[:, None], self.column.height)[:, 0])

    def _rate(self, series: Array) -> Array:
        return np.gradient(series, self.time) if len(series) > 1 else np.zeros(1)

    def _frozen_edge(self, deepest: bool) -> Array:
        """Find where the profile first falls below 0 °C, coming from the base or from the top."""
        order = slice(None, None, -1 if deepest else 1)
        depth = np.r_[0, self.depth, self.column.height][order]
        ends = self.face_temperature
        profiles = np.c_[ends[:, 0], self._warmth, ends[:, -1]][:, order]
        # Soil that starts at 0 °C falls a trace below it far ahead of the front.
        edges = np.zeros(len(self.time))
        for row in np.flatnonzero((profiles < -TRACE).any(axis=1)):
            cold = int((profiles[row] < -TRACE).argmax())
            pair = [cold, max(cold - 1, 0)]
            edges[row] = np.interp(0, profiles[row, pair], depth[pair])
        return edges


class ColumnFailure(InputError):
    """The column reached a state that the model cannot represent. The message gives the cause.

    `partial` is the run up to the last output time before that.
    """

    partial: Run
