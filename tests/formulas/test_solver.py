"""The thermo-hydro-mechanical solver against exact solutions (chapters 13 to 17)."""

from math import erf, erfc

import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratch.plain import coupled, front
from scratch.soil import Column, Inert, Layer, Soil, simulate
from tests.formulas import both

DAY = 86400.0
C, LAMBDA = 2.918e6, 0.9017  # J/m³/K and W/m/K, frozen or not
HEIGHT, E0, MODULUS = 0.1, 0.6, 1.2e6  # the heave paper's specimen: m, void ratio, Pa


def plain_cooling(water, top, days):
    """Cool 0.5 m of ground from 5 °C. Return each cell's depth and last temperature."""
    dz, dt, T = 0.5 / 200, days * DAY / 100, np.full(200, 5.0)
    depth = dz * (np.arange(200) + 0.5)
    if water == 0:
        return depth, front.conduct(T, LAMBDA * dt / (C * dz**2), 100, top, 5)
    return depth, front.freeze(T, dz, dt, 100, -1000, top, 5)[-1]


def full_cooling(water, top, days):
    ground = Layer(Inert(LAMBDA, LAMBDA, C, C, water, alpha=-1000), 0.5)
    run = simulate(Column([ground], 0.5, 5, top, 5), days * DAY, times=2, cells=200)
    return run.depth, run.temperature[-1]


def plain_test(top, base, k0, alpha, beta, days):
    """Freeze an elastic specimen. Return its heave, and its volume of ice, both in m."""
    specimen = coupled.Specimen(top=top, base=base, k0=k0, alpha=alpha, beta=beta, lenses=False)
    state = coupled.march(specimen, days * DAY, steps=50)[1][-1]
    ice = coupled.ice_content(*np.split(state, 2), specimen) @ specimen.grains
    return coupled.heave(state, specimen), ice


def full_test(top, base, k0, alpha, beta, days):
    soil = Soil(k0 or 2.5e-10, 1.2, E0, alpha, beta, MODULUS)
    column = Column(soil, HEIGHT, base, top, base, 101.3e3, water_supply=k0 > 0, lenses=False)
    run = simulate(column, days * DAY, times=2, cells=100)
    grains = np.diff(run.face_depth) / (1 + E0)
    return run.heave[-1], (run.void_ratio[-1] * run.ice_saturation[-1]) @ grains


def plain_settlement(times):
    """Return the settlement (m) at each time, after a load of 1 kPa, drained at the base."""
    specimen, settled, now = coupled.Specimen(cells=100, top=5), [], 0
    state = start = np.repeat([5, E0 + 1e3 * (1 + E0) / MODULUS], 100)  # 1 kPa of pore pressure
    for time in times:
        for _ in range(40):
            state = coupled.advance(state, (time - now) / 40, specimen)
        now = time
        settled.append(coupled.heave(start, specimen) - coupled.heave(state, specimen))
    return np.array(settled)


def full_settlement(times):
    column = Column(
        Soil(2.5e-10, 1.2, E0, -5, -20, MODULUS), HEIGHT, 5, 5, 5, lambda t: 1e3 * (t > 0)
    )
    return -simulate(column, times[-1], times=times, tolerance=1e-6).heave[1:]


@both("cool", plain_cooling, full_cooling)
def test_conduction_into_deep_ground(cool):
    """T = T_top + (T_start − T_top) erf(z / 2√(Dt)), with the diffusivity D = λ / C."""
    depth, T = cool(water=0, top=1, days=0.2)
    exact = [1 + 4 * erf(z / (2 * np.sqrt(LAMBDA / C * 0.2 * DAY))) for z in depth]
    assert_allclose(T, exact, atol=0.005)


@both("cool", plain_cooling, full_cooling)
def test_neumanns_freezing_front(cool):
    """The front is at 2μ√(Dt), where (Λ/C) √π μ exp(μ²) = −T_top / erf μ − T_start / erfc μ."""
    latent, mu = 1.254e8, 0.20083
    left = latent / C * np.sqrt(np.pi) * mu * np.exp(mu**2)
    assert left == pytest.approx(5 / erf(mu) - 5 / erfc(mu), rel=1e-3)

    depth, T = cool(water=latent / (1000 * 334.5e3), top=-5, days=1)
    exact = 2 * mu * np.sqrt(LAMBDA / C * DAY)
    assert np.interp(0, T, depth) == pytest.approx(exact, abs=0.5 / 200 / 2)  # half a cell
    assert front.neumann_depth(DAY, -5, 5, latent) == pytest.approx(exact, rel=1e-3)


@both("settlement", plain_settlement, full_settlement)
def test_terzaghis_consolidation(settlement):
    """U = 1 − Σ (2/M²) exp(−M² c t / H²), over M = π/2, 3π/2, ..., with c = k E / (ρ g)."""
    time_factors, M = np.array([0.01, 0.05, 0.2, 0.5, 1, 2]), np.pi * (np.arange(100) + 0.5)
    exact = 1 - np.exp(-np.outer(time_factors, M**2)) @ (2 / M**2)
    times = time_factors * HEIGHT**2 / (2.5e-10 * MODULUS / 9810)
    assert_allclose(settlement(times) / (1e3 * HEIGHT / MODULUS), exact, atol=0.005)


@both("freeze", plain_test, full_test)
def test_a_closed_column_heaves_by_the_expansion_of_its_water(freeze):
    """With no water drawn in, heave = (1 − ρ_ice / ρ_water) × the volume of ice."""
    heave, ice = freeze(top=-5, base=5, k0=0, alpha=-5, beta=-20, days=2.5)
    digits = 1e-8 if freeze is full_test else 1e-7  # the plain Newton iteration stops sooner
    assert ice > 0.01 and heave == pytest.approx((1 - 917 / 1000) * ice, rel=digits)


@both("freeze", plain_test, full_test)
def test_cryosuction_is_clapeyrons(freeze):
    """Flow stops when u = ρ L |T| / 273.15 wherever T < 0, and then heave = ∫ u / E dz.

    With next to no ice, T is linear: u falls from the top to zero at mid-height.
    """
    heave, _ = freeze(top=-0.005, base=0.005, k0=1e-8, alpha=-0.01, beta=0, days=5)
    u = 1000 * 334.5e3 * 0.005 / 273.15
    assert heave == pytest.approx(u / MODULUS * HEIGHT / 4, rel=0.01)
