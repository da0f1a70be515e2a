"""The constitutive laws of soil, water and ice (chapters 14 to 16).

Units are SI, with temperatures in °C. `Laws` holds those of Yoon, Le and Go (2021).
"""

from dataclasses import dataclass, fields

import numpy as np

from scratch.numerics.arrays import Array
from scratch.numerics.checks import check_number

GRAVITY = 9.81  # m/s²
MELTING_POINT = 273.15  # K
LENS_MELTED = 0.01  # °C
FREEZING_RAMP = 0.01  # K: a freezing scale fills the pores with ice no faster than over this range
TRACE = 1e-3  # K: a chill that is too slight to count as frost


def ice_saturation(temperature: Array, alpha: Array | float) -> Array:
    """Return the share of the pores that ice fills: 1 − (1 − T)^alpha below 0 °C, else 0."""
    return np.asarray(1 - (1 - np.minimum(temperature, 0.0)) ** alpha)


def suction_head(temperature: Array, latent_heat: float) -> Array:
    """Return the head (m of water) that cold adds to pore water: (L / g) min(T, 0) / 273.15.

    T is in °C, L in J/kg and g = 9.81 m/s². The result is negative in frozen soil, else zero.
    """
    return latent_heat / (GRAVITY * MELTING_POINT) * np.minimum(temperature, 0.0)


def lens_saturation(temperature: Array) -> Array:
    """Return the share of a lens that is ice: 1 up to 0 °C, falling to 0 at `LENS_MELTED`.

    The melting is spread out so that Newton's method has a slope to follow. It lies above 0 °C,
    where there is no suction, so that a melting lens draws no water.
    """
    return np.minimum(np.maximum(1 - temperature / LENS_MELTED, 0.0), 1.0)


def rounded_cold(temperature: Array, width: Array) -> Array:
    """Return max(−T, 0), with its corner rounded off between −`width` and `width` (K)."""
    nearness = np.maximum(1 - np.abs(temperature) / np.maximum(width, 1e-30), 0.0)
    return np.asarray(np.maximum(-temperature, 0.0) + width / 8 * nearness**4)


def konrad_resistivity(
    at_face: Array, inside: Array, unfrozen: Array, fringe: Array, steepness: Array
) -> Array:
    """Return the mean of 1/k (s/m) along a path from a cell's face to its inside.

    Above 0 °C, k is `unfrozen`. Below, it is fringe · min(1, exp(1 + b T)), where b is the
    `steepness`. With fringe = SP0 / c and b = a ρw g c, and c the suction head for each kelvin,
    a lens draws water at SP0 exp(−a P) ∇T: Konrad and Morgenstern's law. k jumps at 0 °C, so the
    frozen and the unfrozen share of the path are taken in series.
    """
    # The first sliver of frozen path can outweigh all the rest, so the flow would shut like a
    # switch, which Newton's method cannot follow. Let it close as the front crosses the cell.
    rounding = np.maximum(at_face - inside, 0.0) / 2
    cold = np.maximum(-at_face, 0.0) + rounded_cold(inside, rounding)
    frozen_share = cold / np.maximum(np.abs(at_face) + np.abs(inside), TRACE)
    blocked = np.exp(np.minimum(steepness * cold / 2 - 1, 100))  # any more would overflow
    return np.asarray(
        (1 - frozen_share) / unfrozen + frozen_share * np.maximum(blocked, 1) / fringe
    )


@dataclass(frozen=True)
class Laws:
    """Constants and material laws. A benchmark changes the numbers, or overrides a method."""

    water_density: float = 1000.0  # kg/m³
    ice_density: float = 917.0
    solid_density: float = 2600.0
    water_capacity: float = 4180.0  # J/kg/K
    ice_capacity: float = 2044.0
    solid_capacity: float = 831.0
    water_conductivity: float = 0.56  # W/m/K
    ice_conductivity: float = 2.24
    latent_heat: float = 334.5e3  # J/kg

    def __post_init__(self) -> None:
        for constant in fields(Laws):
            check_number(constant.name, getattr(self, constant.name), above=0)

    @property
    def ice_pressure(self) -> float:
        """The suction (Pa) for each kelvin below 0 °C, and so the load that ice can lift."""
        return self.water_density * self.latent_heat / MELTING_POINT

    def ice_saturation(self, temperature: Array, alpha: Array) -> Array:
        """Return the share of the pores that ice fills. `temperature` is T / freezing_scale."""
        return ice_saturation(temperature, alpha)

    def relative_permeability(self, temperature: Array, beta: Array) -> Array:
        """Return k / k0 = (1 − T)^beta below 0 °C, else 1."""
        return np.asarray((1 - np.minimum(temperature, 0.0)) ** beta)

    def suction_head(self, temperature: Array) -> Array:
        """Return the head (m) that cold adds to pore water."""
        return suction_head(temperature, self.latent_heat)

    def thermal_conductivity(
        self, temperature: Array, void_ratio: Array, ice: Array, solid_conductivity: Array
    ) -> Array:
        """Return the mean of grains, water and ice (W/m/K): geometric, weighted by volume.

        `ice` is the volume of ice for each unit volume of grains, e S.
        """
        logarithm = (
            np.log(solid_conductivity)
            + void_ratio * np.log(self.water_conductivity)
            + ice * np.log(self.ice_conductivity / self.water_conductivity)
        )
        conductivity: Array = np.exp(logarithm / (1 + void_ratio))
        return conductivity

    def stored(self, temperature: Array, void_ratio: Array, ice: Array) -> Array:
        """Return heat (J) and water (m³, as liquid) for each m³ of grains, stacked in that order.

        Heat is counted from unfrozen soil at 0 °C.
        """
        liquid = void_ratio - ice
        capacity = (
            self.solid_capacity * self.solid_density
            + self.water_capacity * self.water_density * liquid
            + self.ice_capacity * self.ice_density * ice
        )
        heat = capacity * temperature - self.latent_heat * self.ice_density * ice
        return np.array([heat, liquid + self.ice_density / self.water_density * ice])
