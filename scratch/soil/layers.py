"""What a column is made of, as its user describes it. Units are SI."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

from scratch.numerics.checks import InputError, check_number

# Each value's unit, and its bounds.
BOUNDS: dict[str, tuple[str, dict[str, float]]] = {
    "hydraulic_conductivity": ("m/s", {"above": 0, "at_most": 1e-4}),
    "solid_conductivity": ("W/m/K", {"above": 0, "at_most": 100}),
    "void_ratio": ("", {"at_least": 0.01, "at_most": 20}),
    "alpha": ("", {"at_least": -1000, "below": 0}),
    "freezing_scale": ("K", {"at_least": 1e-30, "at_most": 100}),
    "beta": ("", {"at_least": -100, "at_most": 0}),
    "modulus": ("Pa", {"at_least": 1e4, "at_most": 1e11}),
    "segregation_potential": ("m²/s/K", {"at_least": 0, "at_most": 1e-7}),
    "pressure_sensitivity": ("1/Pa", {"above": 0, "at_most": 1e-3}),
    "compression_index": ("", {"at_least": 1e-3, "at_most": 20}),
    "swelling_index": ("", {"at_least": 1e-4, "at_most": 20}),
    "preconsolidation": ("Pa", {"at_least": 0, "at_most": 1e9}),
    "permeability_index": ("", {"at_least": 0.01, "at_most": 100}),
    "excess_ice": ("a share of the volume", {"at_least": 0, "at_most": 0.95}),
    "specific_gravity": ("", {"at_least": 1, "at_most": 6}),
    "thawed_conductivity": ("W/m/K", {"at_least": 1e-3, "at_most": 500}),
    "frozen_conductivity": ("W/m/K", {"at_least": 1e-3, "at_most": 500}),
    "thawed_capacity": ("J/m³/K", {"at_least": 1e3, "at_most": 1e7}),
    "frozen_capacity": ("J/m³/K", {"at_least": 1e3, "at_most": 1e7}),
    "water_content": ("a share of the volume", {"at_least": 0, "at_most": 0.99}),
    "density": ("kg/m³", {"at_least": 1, "at_most": 1e4}),
}


def check_value(name: str, value: Any) -> None:
    """Refuse a value of a soil or an inert material that lies outside its bounds."""
    unit, bounds = BOUNDS[name]
    check_number(f"{name} ({unit})" if unit else name, value, **bounds)


@dataclass(frozen=True)
class Soil:
    """A saturated, frost-susceptible soil.

    How it draws water when frozen is given by `beta` (the heave paper's law), or by Konrad's
    `segregation_potential` and `pressure_sensitivity`. Its skeleton is elastic, with a `modulus`,
    or remembers its greatest stress, with a `compression_index` and a `swelling_index`.
    """

    hydraulic_conductivity: float  # k0, m/s, unfrozen
    solid_conductivity: float  # λs, W/m/K, of the grains
    void_ratio: float  # e0, pores over grains: between any lenses, drained under the first load
    alpha: float  # the more negative, the sooner pore water freezes below 0 °C
    beta: float | None = None  # the more negative, the sooner ice blocks the flow
    modulus: float | None = None  # Es, Pa, in one-dimensional compression
    _: KW_ONLY
    freezing_scale: float = 1.0  # T1, K: ice fills 1 − (1 − T/T1)^alpha of the pores
    segregation_potential: float | None = None  # SP0, m²/s/K, under no load
    pressure_sensitivity: float | None = None  # a, 1/Pa: under a load P it is SP0 exp(−a P)
    compression_index: float | None = None  # Cc, the fall in e for each tenfold rise in stress
    swelling_index: float | None = None  # Cr, the same below the greatest stress so far
    preconsolidation: float | None = None  # Pa, the greatest past stress; by default today's
    permeability_index: float | None = None  # Ck, the fall in e that divides k by ten
    excess_ice: float = 0.0  # the share of the volume that starts as lenses
    specific_gravity: float | None = None  # of the grains; by default as in `Laws`

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            is_optional = getattr(Soil, name, 0) is None
            if value is not None or not is_optional:
                check_value(name, value)
        self._check_either("beta", "segregation_potential", "pressure_sensitivity")
        self._check_either("modulus", "compression_index", "swelling_index")
        if self.modulus and self.preconsolidation is not None:
            raise InputError("preconsolidation needs compression_index, in place of modulus.")
        if (self.swelling_index or 0) >= (self.compression_index or 1):
            raise InputError("swelling_index must be below compression_index. A fifth is usual.")

    def _check_either(self, one: str, first: str, second: str) -> None:
        given = [name for name in (one, first, second) if getattr(self, name) is not None]
        if given not in ([one], [first, second]):
            raise InputError(
                f"A soil needs either {one}, or both {first} and {second}. "
                f"It has {' and '.join(given) or 'none of them'}."
            )


@dataclass(frozen=True)
class Inert:
    """Asphalt, gravel, insulation or rock: it stores heat and has weight, but never heaves."""

    thawed_conductivity: float  # W/m/K
    frozen_conductivity: float
    thawed_capacity: float  # J/m³/K
    frozen_capacity: float
    water_content: float = 0.0  # the share of the volume that is water, and gives latent heat
    _: KW_ONLY
    alpha: float = -100.0  # as for a soil; by default nine tenths freeze within 0.025 K
    freezing_scale: float = 1.0  # K, as for a soil
    density: float = 2000.0  # kg/m³, water included
    hydraulic_conductivity: float = 1e-5  # m/s, while thawed; 0 is a seal

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name != "hydraulic_conductivity" or value != 0:
                check_value(name, value)


@dataclass(frozen=True)
class Layer:
    """A `thickness` (m) of one `Soil`, or of an `Inert` material."""

    soil: Soil | Inert
    thickness: float

    def __post_init__(self) -> None:
        if not isinstance(self.soil, Soil | Inert):
            raise InputError(f"A layer's soil must be a Soil or an Inert, not {self.soil!r}.")
        check_number("thickness (m)", self.thickness, at_least=1e-4)
