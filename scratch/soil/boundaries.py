"""The boundary conditions at the top and the base of a column. Each is a case of `End`."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

from scratch.numerics.checks import InputError, check_number
from scratch.soil.schedules import Varying, check_varying, value_at

COLDEST, HOTTEST = -200.0, 100.0  # °C


class End(NamedTuple):
    """A Robin boundary condition with a cap, for heat and water alike. The flux into the soil is

    min(most, flux + (outside − inside) / (resistance + that of the half cell at the end)).

    `outside` and `inside` are temperatures, or heads. A resistance of zero fixes the value (a
    Dirichlet condition), and an infinite one fixes the flux (a Neumann condition).
    """

    outside: Any = 0.0
    resistance: Any = math.inf
    flux: Any = 0.0
    most: Any = math.inf


class Condition:
    """A boundary condition. Its main `value` may change with time. `at` gives it as an `End`."""

    value: Any

    def at(self, time: float) -> End:
        raise NotImplementedError

    @property
    def schedules(self) -> list[Varying]:
        """Every value of this end that may change with time."""
        return [self.value]

    def check(self, name: str, duration: float) -> None:
        """Refuse values that are missing or impossible between time 0 and `duration`."""
        check_varying(f"The {type(self).__name__} of {name}", self.value, duration)


@dataclass(frozen=True)
class Temperature(Condition):
    """An end that is held at `value` °C. To a `Column`, a bare value means this."""

    value: Varying

    def at(self, time: float) -> End:
        return End(outside=value_at(self.value, time), resistance=0.0)

    def check(self, name: str, duration: float) -> None:
        check_varying(f"{name} (°C)", self.value, duration, COLDEST, HOTTEST)


@dataclass(frozen=True)
class Air(Condition):
    """Air at `temperature` °C over the ground. Alone, it holds the surface at that temperature.

    heat_transfer: W/m²/K between the air and the surface, or the top of the snow.
    snow_depth, snow_conductivity: m and W/m/K. The snow resists heat, but stores none.
    n_freezing, n_thawing: instead of all those, the surface is at this multiple of the air's
        temperature, below and above 0 °C.
    """

    temperature: Varying
    _: KW_ONLY
    heat_transfer: float | None = None
    n_freezing: float | None = None
    n_thawing: float | None = None
    snow_depth: Varying | None = None
    snow_conductivity: float = 0.3

    def __post_init__(self) -> None:
        check_number("snow_conductivity (W/m/K)", self.snow_conductivity, above=0, at_most=3)
        if self.heat_transfer is not None:
            check_number("heat_transfer (W/m²/K)", self.heat_transfer, above=0)
        if (self.n_freezing, self.n_thawing) != (None, None):
            check_number("n_freezing", self.n_freezing, above=0, at_most=5)
            check_number("n_thawing", self.n_thawing, above=0, at_most=5)
            if self.heat_transfer is not None or self.snow_depth is not None:
                raise InputError(
                    "n_freezing and n_thawing already count the snow and the surface. "
                    "Give either them, or snow_depth and heat_transfer."
                )

    @property
    def value(self) -> Varying:
        return self.temperature

    @property
    def schedules(self) -> list[Varying]:
        return [self.temperature, self.snow_depth or 0.0]

    def at(self, time: float) -> End:
        air, snow = (value_at(schedule, time) for schedule in self.schedules)
        factor = (self.n_freezing if air < 0 else self.n_thawing) or 1
        resistance = snow / self.snow_conductivity + 1 / (self.heat_transfer or math.inf)
        return End(outside=factor * air, resistance=resistance)

    def check(self, name: str, duration: float) -> None:
        check_varying("The air's temperature (°C)", self.temperature, duration, COLDEST, HOTTEST)
        check_varying("snow_depth (m)", self.snow_depth or 0.0, duration, 0, 20)


@dataclass(frozen=True)
class HeatFlux(Condition):
    """Heat conducted into the soil, in W/m². Negative cools it; `HeatFlux(0)` is insulation."""

    value: Varying = 0.0

    def at(self, time: float) -> End:
        return End(flux=value_at(self.value, time))


@dataclass(frozen=True)
class WaterFlux(Condition):
    """Water pumped into the soil, in m/s. Negative draws it out; `WaterFlux(0)` is a seal."""

    value: Varying = 0.0

    def at(self, time: float) -> End:
        return End(flux=value_at(self.value, time))


@dataclass(frozen=True)
class Head(Condition):
    """A reservoir that gives and takes water. Its level is `value` m above the column's base.

    With no level it takes the water table's, and so disturbs nothing.
    """

    value: Any = None

    def at(self, time: float) -> End:
        return End(outside=value_at(self.value, time), resistance=0.0)


@dataclass(frozen=True)
class Drain(Condition):
    """An outlet that takes water, but never gives any. Its level is given as for a `Head`."""

    value: Any = None

    def at(self, time: float) -> End:
        return End(outside=value_at(self.value, time), resistance=0.0, most=0.0)


HeatCondition = Varying | HeatFlux | Air
WaterCondition = Head | Drain | WaterFlux
