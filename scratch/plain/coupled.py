"""Frost heave: the coupled thermo-hydro-mechanical (THM) solver (chapters 15 to 17).

Frozen soil sucks in water, which freezes and lifts the surface. Each cell moves with its grains,
and has two unknowns, the temperature T (°C) and the void ratio e. Both obey a conservation law:

    ∂(heat held)/∂t = −∂/∂z (−λ ∂T/∂z + ρ c v T)      Fourier's law, and advection
    ∂(water held)/∂t = −∂v/∂z,   v = −k ∂ψ/∂z         Darcy's law
    ψ = u / (ρ g) + κ min(T, 0)                       pore pressure, and cryosuction

The skeleton is a spring, which sets u. Once it carries no load, an ice lens opens. Boundary
conditions: a cold sealed top, and a warm base that stands in water. Initial condition: the base's
temperature and e₀. The scheme is finite volumes in space, BDF2 in time, and Newton's method.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from types import EllipsisType

import numpy as np

Array = np.ndarray

GRAIN_DENSITY, WATER_DENSITY, ICE_DENSITY = 2600, 1000, 917  # kg/m³
GRAIN_CAPACITY, WATER_CAPACITY, ICE_CAPACITY = 831, 4180, 2044  # J/kg/K
WATER_CONDUCTIVITY, ICE_CONDUCTIVITY = 0.56, 2.24  # W/m/K
LATENT_HEAT, GRAVITY = 334.5e3, 9.81  # J/kg, m/s²
KAPPA = LATENT_HEAT / (273.15 * GRAVITY)  # m of head for each kelvin of frost, by Clapeyron


@dataclass(frozen=True)
class Specimen:
    """The heave paper's freezing test. The values from k0 to beta are assumed."""

    cells: int = 40
    lenses: bool = True
    k0: float = 2.5e-10  # unfrozen hydraulic conductivity, m/s
    solid_conductivity: float = 1.2  # W/m/K
    e0: float = 0.6  # initial void ratio
    alpha: float = -5.0  # exponent of the freezing curve
    beta: float = -20.0  # exponent of the hydraulic conductivity
    modulus: float = 1.2e6  # Pa
    load: float = 101.3e3  # Pa
    height: float = 0.1  # m
    top: float = -5.0  # °C
    base: float = 5.0  # °C

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            sign = {"alpha": -1, "beta": -1, "top": 0, "base": 0}.get(name, 1)
            if not np.isfinite(value) or sign * value < 0:
                raise ValueError(f"{name} is {value}: it is not finite, or has the wrong sign.")

    @cached_property
    def grains(self) -> Array:
        """Each cell's thickness of grains, m."""
        # Most cells go where the last lens grows: about where the steady profile crosses 0 °C.
        # `f` gathers them at mid-height, and scaling its odds, f / (1 − f), moves them there.
        f = np.interp(np.linspace(0, 1, self.cells + 1), [0, 0.3, 0.9, 1], [0, 0.4, 0.6, 1])
        odds = -self.top / self.base if self.top < 0 < self.base else 1
        faces = self.height * odds * f / (odds * f + 1 - f)
        return np.diff(faces) / (1 + self.e0)

    @property
    def opening(self) -> float:
        """The void ratio at which a lens opens: that of the unloaded skeleton."""
        return self.e0 + self.load * (1 + self.e0) / self.modulus if self.lenses else np.inf


def ice_content(T: Array, e: Array, specimen: Specimen) -> Array:
    """Return the volume of ice for each unit volume of grains: in the pores, and in the lens."""
    pores = np.minimum(e, specimen.opening)
    in_pores = pores * (1 - (1 - np.minimum(T, 0)) ** specimen.alpha)
    return in_pores + (e - pores) * np.clip(1 - T / 0.01, 0, 1)


def held(state: Array, specimen: Specimen) -> Array:
    """Return each cell's heat (J/m²), then the water (m). A state is every T, then e."""
    T, e = np.split(state, 2, axis=-1)
    ice = ice_content(T, e, specimen)
    liquid_mass, ice_mass = WATER_DENSITY * (e - ice), ICE_DENSITY * ice
    capacity = liquid_mass * WATER_CAPACITY + ice_mass * ICE_CAPACITY
    capacity += GRAIN_DENSITY * GRAIN_CAPACITY
    heat, water = capacity * T - LATENT_HEAT * ice_mass, (liquid_mass + ice_mass) / WATER_DENSITY
    return np.concatenate([specimen.grains * heat, specimen.grains * water], axis=-1)


ABOVE, BELOW = np.s_[..., :-1], np.s_[..., 1:]  # np.s_ gives a slice a name


def with_ends(cells: Array, top: float = 0.0, base: float = 0.0) -> Array:
    """Add a ghost cell at each end, which carries the boundary condition."""
    edge = np.ones_like(cells[..., :1])
    return np.concatenate([top * edge, cells, base * edge], axis=-1)


def conduction(T: Array, e: Array, specimen: Specimen) -> tuple[Array, Array]:
    """Return the heat conducted down through each face (W/m²), and the face's temperature."""
    ice = ice_content(T, e, specimen)
    product = specimen.solid_conductivity * WATER_CONDUCTIVITY ** (e - ice) * ICE_CONDUCTIVITY**ice
    resistance = with_ends((1 + e) * specimen.grains / (2 * product ** (1 / (1 + e))))
    T = with_ends(T, specimen.top, specimen.base)
    flux = (T[ABOVE] - T[BELOW]) / (resistance[ABOVE] + resistance[BELOW])
    return flux, T[ABOVE] - flux * resistance[ABOVE]


def seepage(T: Array, e: Array, face_T: Array, specimen: Specimen) -> Array:
    """Return the water that flows down through each face (m/s)."""
    pores = np.minimum(e, specimen.opening)
    path = with_ends((1 + pores) * specimen.grains / 2)
    pressure = with_ends(specimen.modulus * (pores - specimen.e0) / (1 + specimen.e0))
    share, T = with_ends((1 + pores) / (1 + e)), with_ends(T)

    def head(side: tuple[EllipsisType, slice]) -> Array:
        at_end_of_path = face_T + share[side] * (T[side] - face_T)
        return pressure[side] / (WATER_DENSITY * GRAVITY) + KAPPA * np.minimum(at_end_of_path, 0)

    k = specimen.k0 * (1 - np.minimum(face_T, 0)) ** specimen.beta
    flux = k * (head(ABOVE) - head(BELOW)) / (path[ABOVE] + path[BELOW])
    flux[..., 0] = 0  # the top is sealed
    return flux


def gain(state: Array, specimen: Specimen) -> Array:
    """Return the heat (W/m²) that each cell gains each second, followed by the water (m/s)."""
    T, e = np.split(state, 2, axis=-1)
    conducted, face_T = conduction(T, e, specimen)
    water = seepage(T, e, face_T, specimen)
    heat = conducted + WATER_DENSITY * WATER_CAPACITY * water * face_T
    return np.concatenate([heat[ABOVE] - heat[BELOW], water[ABOVE] - water[BELOW]], axis=-1)


def jacobian(function: Callable[[Array], Array], x: Array, nudge: float = -1e-8) -> Array:
    """Return the finite-difference Jacobian at x. The function must also take a stack of x's."""
    return (function(x + nudge * np.eye(len(x))) - function(x)).T / nudge


def implicit_step(state: Array, known: Array, weight: float, specimen: Specimen) -> Array | None:
    """From the guess `state`, solve held − weight × gain = known. Return None if Newton fails."""

    def residual(x: Array) -> Array:
        return held(x, specimen) - known - weight * gain(x, specimen)

    kinks = np.repeat([0, specimen.opening], specimen.cells)
    for _ in range(15):
        change = np.linalg.solve(jacobian(residual, state), -residual(state))
        crosses = (state - kinks) * (state + change - kinks) < 0
        state = np.where(crosses, kinks, state + change)
        if state[specimen.cells :].min() <= 0:
            return None
        if np.abs(change).max() < 1e-4:
            return state
    return None


def advance(state: Array, dt: float, specimen: Specimen) -> Array:
    """Cross dt seconds by backward Euler, in halves if one step is too much for Newton."""
    if dt < 1e-6:
        raise RuntimeError("No step is short enough. Has a void ratio fallen to zero?")
    after = implicit_step(state, held(state, specimen), dt, specimen)
    if after is None:
        return advance(advance(state, dt / 2, specimen), dt / 2, specimen)
    return after


def march(specimen: Specimen, duration: float, steps: int = 200) -> tuple[Array, Array]:
    """Return the times, (steps + 1,), and the state at each, (steps + 1, 2 * cells)."""
    if not (0 < duration < np.inf and steps > 0):
        raise ValueError("The duration (s) and the number of steps must be positive.")
    # The front advances as √t, so the steps are equal in tau = √t.
    tau, tick = np.linspace(0, np.sqrt(duration), steps + 1, retstep=True)
    states = [np.repeat([float(specimen.base), specimen.e0], specimen.cells)]
    for n in range(1, steps + 1):
        state = None
        if n > 1:
            before, now = held(states[-2], specimen), held(states[-1], specimen)
            weight = 2 / 3 * tick * 2 * tau[n]
            state = implicit_step(states[-1], now + (now - before) / 3, weight, specimen)
        if state is None:
            state = advance(states[-1], tau[n] ** 2 - tau[n - 1] ** 2, specimen)
        states.append(state)
    return tau**2, np.array(states)


def heave(states: Array, specimen: Specimen) -> Array:
    """Return the rise of the top (m), for one state or each of a stack."""
    return (states[..., specimen.cells :] - specimen.e0) @ specimen.grains
