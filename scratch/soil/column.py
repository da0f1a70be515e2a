"""A column as its user describes it: the layers, and the initial and boundary conditions."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from scratch.numerics.arrays import Array, Mask
from scratch.numerics.checks import InputError, check_choice, check_number
from scratch.soil.batch import Batch
from scratch.soil.boundaries import (
    COLDEST,
    HOTTEST,
    Air,
    Condition,
    Drain,
    End,
    Head,
    HeatCondition,
    HeatFlux,
    Temperature,
    WaterCondition,
    WaterFlux,
)
from scratch.soil.layers import Inert, Layer, Soil
from scratch.soil.materials import Laws
from scratch.soil.schedules import Varying, check_varying, value_at


@dataclass(eq=False)
class Loads(Batch):
    """The boundary conditions and the surcharge of a batch of columns, at one time."""

    heat: Array  # (4, 2, n_columns): the fields of an `End`, for the top and the base
    water: Array  # likewise
    surcharge: Array  # (n_columns,), Pa

    def are_possible(self) -> Mask:
        heat, water = End(*self.heat), End(*self.water)
        values = (heat.outside + heat.flux + water.outside + water.flux).sum(axis=0)
        return np.asarray(np.isfinite(values + self.surcharge) & (self.surcharge >= 0))


@dataclass(frozen=True)
class Column:
    """A vertical column of saturated ground, at rest at time 0 about its water table.

    soil: one `Soil`, or `Layer`s from the top down whose thicknesses add up to `height` (m).
    initial_temperature: °C; a number, or a `Table` or function of depth (m).
    top_temperature, bottom_temperature: °C; a number, a `Table` or function of time (s); or a
        `HeatFlux` or `Air` instead.
    surcharge: Pa on the top; a number, or a `Table` or function of time. The soil has already
        settled under its value at time 0.
    water_supply, top_water_supply: at the base and the top. True is `Head()`, False is sealed;
        or give a `Head`, a `Drain` or a `WaterFlux`. By default the top is sealed, but under `Air`
        it is a `Drain()`, since meltwater runs off outdoors.
    lenses: True lets the soil part where effective stress reaches zero. False keeps a soil with
        a modulus elastic even in tension, so that a constant surcharge has no effect.
    water_table_depth: m. By default it is at the first level of a reservoir at the base, but not
        above the surface; or else at the base.
    laws, source: for verification. `source(depths, time)` returns heat (W) and water (m³/s)
        added to each m³ of the initial column, with shape (2, n_cells). A run's `inflow`
        counts it with the base.
    """

    soil: Soil | Inert | Sequence[Layer]
    height: float
    initial_temperature: Varying
    top_temperature: HeatCondition
    bottom_temperature: HeatCondition
    surcharge: Varying = 0.0
    water_supply: bool | WaterCondition = True
    lenses: bool = True
    top_water_supply: bool | WaterCondition | None = None
    laws: Laws = field(default_factory=Laws)
    source: Callable[[Array, float], Array] | None = None
    water_table_depth: float | None = None

    def __post_init__(self) -> None:
        check_number("height (m)", self.height, at_least=1e-3, at_most=1000)
        check_choice("lenses", self.lenses, (True, False))
        if not isinstance(self.laws, Laws):
            raise InputError(f"laws must be a Laws, not {self.laws!r}.")
        self._check_layers()
        for name, end in zip(["top_water_supply", "water_supply"], self._water_ends, strict=True):
            if not isinstance(end, bool | WaterCondition):
                raise InputError(
                    f"{name} must be True, False, a Head, a Drain or a WaterFlux, not {end!r}."
                )
        if self.water_table_depth is not None:
            check_number("water_table_depth (m)", self.water_table_depth, at_least=0, at_most=1000)
        check_varying(
            "initial_temperature (°C)", self.initial_temperature, self.height, COLDEST, HOTTEST
        )
        if isinstance(self.water_supply, Head) and self.water_supply.value is not None:
            self.water_supply.check("water_supply", 0.0)  # it may set the water table
        self.check_until(0.0)

    @property
    def layers(self) -> Sequence[Layer]:
        """The layers from the top down. A column of one soil has one."""
        return [Layer(self.soil, self.height)] if isinstance(self.soil, Soil | Inert) else self.soil

    @property
    def interfaces(self) -> Array:
        """The depths (m) of the top, of each boundary between layers, and of the base."""
        return np.cumsum([0.0, *(layer.thickness for layer in self.layers)])

    @property
    def water_level(self) -> float:
        """The height of the water table above the base at time 0, m."""
        if self.water_table_depth is not None:
            return self.height - self.water_table_depth
        if isinstance(self.water_supply, Head) and self.water_supply.value is not None:
            return min(value_at(self.water_supply.value, 0.0), self.height)
        return 0.0

    @property
    def heat_conditions(self) -> list[Condition]:
        """The conditions at the top and the base, with a bare temperature spelt out."""
        ends = self.top_temperature, self.bottom_temperature
        return [end if isinstance(end, HeatFlux | Air) else Temperature(end) for end in ends]

    @property
    def water_conditions(self) -> list[WaterCondition]:
        """The conditions at the top and the base, with True, False and each level spelt out."""
        ends = (
            (Head() if given else WaterFlux()) if isinstance(given, bool) else given
            for given in self._water_ends
        )
        return [
            replace(end, value=self.water_level)
            if end.value is None and not isinstance(end, WaterFlux)
            else end
            for end in ends
        ]

    @property
    def schedules(self) -> list[Varying]:
        """Every value that may change with time."""
        ends = [*self.heat_conditions, *self.water_conditions]
        return [*(schedule for end in ends for schedule in end.schedules), self.surcharge]

    def loads_at(self, *times: float) -> Loads:
        """Return the loads at each of `times` (s), side by side."""
        heat, water = (
            np.array([[end.at(time) for end in ends] for time in times], float).T
            for ends in (self.heat_conditions, self.water_conditions)
        )
        return Loads(heat, water, np.array([value_at(self.surcharge, t) for t in times], float))

    def check_until(self, duration: float) -> None:
        """Refuse boundary values that are missing or impossible between time 0 and `duration`."""
        names = "top_temperature", "bottom_temperature", "top_water_supply", "water_supply"
        for name, end in zip(names, [*self.heat_conditions, *self.water_conditions], strict=True):
            end.check(name, duration)
        check_varying("surcharge (Pa)", self.surcharge, duration, 0, 1e9)

    @property
    def _water_ends(self) -> tuple[bool | WaterCondition, bool | WaterCondition]:
        default = Drain() if isinstance(self.top_temperature, Air) else False
        top = default if self.top_water_supply is None else self.top_water_supply
        return top, self.water_supply

    def _check_layers(self) -> None:
        if not isinstance(self.layers, Sequence) or not all(
            isinstance(layer, Layer) for layer in self.layers
        ):
            raise InputError(f"soil must be a Soil or a list of Layers, not {self.soil!r}.")
        total = sum(layer.thickness for layer in self.layers)
        if not math.isclose(total, self.height, rel_tol=1e-6):
            raise InputError(
                f"The layers add up to {total:g} m, but height is {self.height:g} m. "
                "Make them agree."
            )
