"""Heat conduction and the freezing front, by implicit finite differences (chapters 13 and 14).

The heat equation, in its enthalpy form, for the temperature T (°C) at the depth z:

    ∂h/∂t = λ ∂²T/∂z²      h = C T − Λ S(T)      S = 1 − (1 − T)^α below 0 °C, and 0 above

S is the ice saturation and Λ the latent heat. The boundary conditions are fixed temperatures, `top`
and `base`, and the initial condition is a temperature for each of N equal cells. Time steps are
BDF2, after one of backward Euler. Without ice each is a tridiagonal system; with ice, Newton's
method solves it. Neumann's exact solution is the check.
"""

from math import erf, erfc, exp, pi, sqrt

import numpy as np

Array = np.ndarray


def second_difference(T: Array, top: float, base: float) -> Array:
    """Return T[i-1] − 2 T[i] + T[i+1] in each cell, with a plate half a cell beyond each end."""
    across_faces = np.r_[2 * (T[0] - top), np.diff(T), 2 * (base - T[-1])]
    return np.diff(across_faces)


def thomas(lower: Array, diagonal: Array, upper: Array, right: Array) -> Array:
    """Solve lower[i] x[i-1] + diagonal[i] x[i] + upper[i] x[i+1] = right[i]."""
    diagonal, x = diagonal.astype(float), right.astype(float)  # copies, to work in
    for i in range(1, len(x)):  # forward elimination
        multiple = lower[i] / diagonal[i - 1]
        diagonal[i] -= multiple * upper[i - 1]
        x[i] -= multiple * x[i - 1]
    x[-1] /= diagonal[-1]
    for i in reversed(range(len(x) - 1)):  # back substitution
        x[i] = (x[i] - upper[i] * x[i + 1]) / diagonal[i]
    return x


def implicit_step(known: Array, r: float, top: float, base: float) -> Array:
    """Return the T for which T − r second_difference(T) = known."""
    beside, diagonal = np.full(len(known), -r), np.full(len(known), 1.0 + 2 * r)
    diagonal[[0, -1]] += r
    plates = np.r_[top, np.zeros(len(known) - 2), base]
    return thomas(beside, diagonal, beside, known + 2 * r * plates)


def conduct(T: Array, r: float, steps: int, top: float, base: float) -> Array:
    """Return T after `steps` steps without ice. r is the Fourier number, λ Δt / (C Δz²)."""
    T = checked_start(T, top, base, r=r, steps=steps)
    T, before = implicit_step(T, r, top, base), T
    for _ in range(steps - 1):
        T, before = implicit_step(T + (T - before) / 3, 2 / 3 * r, top, base), T
    return T


# An assumed saturated silt. Ice is taken to store and conduct heat as water does.
CAPACITY, CONDUCTIVITY, LATENT = 2.918e6, 0.9017, 1.254e8  # J/m³/K, W/m/K, J/m³


def neumann_depth(
    time: Array | float, surface: float, start: float, latent: float = LATENT
) -> Array:
    """Return the exact depth of the front (m) in deep ground, if all the water freezes at 0 °C."""
    if not surface < 0 <= start:
        raise ValueError("The surface must be below 0 °C, and the ground start at 0 °C or above.")
    low, high = 0.0, 3.0
    for _ in range(50):  # bisection
        mu = (low + high) / 2
        if latent / CAPACITY * sqrt(pi) * mu * exp(mu**2) > -surface / erf(mu) - start / erfc(mu):
            high = mu
        else:
            low = mu
    return 2 * mu * np.sqrt(CONDUCTIVITY / CAPACITY * np.asarray(time))


def ice_saturation(T: Array, alpha: float) -> Array:
    """Return the share S of the pores that ice fills: the freezing curve. alpha is negative."""
    return 1 - (1 - np.minimum(T, 0.0)) ** alpha


def heat_content(T: Array, alpha: float) -> Array:
    """Return the enthalpy h (J/m³), counted from unfrozen soil at 0 °C."""
    return CAPACITY * T - LATENT * ice_saturation(T, alpha)


def heat_slope(T: Array, alpha: float) -> Array:
    """Return dh/dT, the apparent heat capacity (J/m³/K). At 0 °C it is that of the frozen side."""
    freezing = -LATENT * alpha * (1 - np.minimum(T, 0.0)) ** (alpha - 1)
    return CAPACITY + np.where(T <= 0, freezing, 0)


def freezing_step(T: Array, known: Array, b: float, alpha: float, top: float, base: float) -> Array:
    """From the guess T, solve heat_content(T) − b second_difference(T) = known, by Newton."""
    beside = np.full(len(T), -b)
    for _ in range(200):
        residual = heat_content(T, alpha) - known - b * second_difference(T, top, base)
        diagonal = heat_slope(T, alpha) + 2 * b
        diagonal[[0, -1]] += b
        change = thomas(beside, diagonal, beside, -residual)
        T = np.where(T * (T + change) < 0, 0.0, T + change)  # stop on the kink at 0 °C
        if np.abs(change).max() < 1e-8:
            return T
    raise RuntimeError("Newton's method did not converge. Take shorter steps.")


def freeze(
    T: Array, dz: float, dt: float, steps: int, alpha: float, top: float, base: float
) -> Array:
    """Return T at the start and after each step, (steps + 1, N). dz is in m, and dt in s."""
    T = checked_start(T, top, base, dz=dz, dt=dt, steps=steps, minus_alpha=-alpha)
    b = CONDUCTIVITY * dt / dz**2
    history = [T, freezing_step(T, heat_content(T, alpha), b, alpha, top, base)]
    for _ in range(steps - 1):
        before, now = heat_content(history[-2], alpha), heat_content(history[-1], alpha)
        known = now + (now - before) / 3
        history.append(freezing_step(history[-1], known, 2 / 3 * b, alpha, top, base))
    return np.array(history)


def frozen_depth(history: Array, dz: float, alpha: float) -> Array:
    """Return the depth (m) that all the ice would fill, if it were packed against the surface."""
    return ice_saturation(history, alpha).sum(axis=-1) * dz


def checked_start(T: Array, top: float, base: float, **positive: float) -> Array:
    """Return the initial temperatures as floats, if they and the settings make sense."""
    T = np.asarray(T, dtype=float)
    if T.ndim != 1 or len(T) < 2 or not np.isfinite([*T, top, base]).all():
        raise ValueError("T must have the shape (N,), with N ≥ 2. T, top and base must be finite.")
    for name, value in positive.items():
        if not value > 0:
            raise ValueError(f"{name} must be positive, not {value}.")
    return T
