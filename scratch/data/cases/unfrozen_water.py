"""Fit the freezing curve, unfrozen / thawed = (1 − T/T₁)^alpha, to measured water contents."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from scratch.data.cases.keys import CELSIUS, PLAIN, Section
from scratch.numerics.arrays import Array
from scratch.numerics.checks import InputError, as_vector, check_number
from scratch.soil.boundaries import COLDEST, HOTTEST
from scratch.soil.layers import check_value
from scratch.soil.materials import ice_saturation

CURVE = {"temperature": CELSIUS, "values": PLAIN, "thawed": PLAIN}
MOST_POINTS = 1000
EXPONENTS, SCALES = (0.01, 1000.0), (1e-30, 100.0)  # the ranges of −alpha, and of T₁ in K


class AlphaFit(NamedTuple):
    """A fitted alpha, and its RMSE as a share of the thawed water content."""

    alpha: float
    rmse: float


class FreezingCurve(NamedTuple):
    """A fitted alpha and T₁ (K), and their RMSE as a share of the thawed water content."""

    alpha: float
    freezing_scale: float
    rmse: float


def fit_freezing_curve(
    temperature: ArrayLike, unfrozen: ArrayLike, thawed: float, freezing_scale: float | None = None
) -> FreezingCurve:
    """Fit unfrozen / thawed = (1 − T/T₁)^alpha by least squares, on the points below 0 °C.

    `unfrozen` is the liquid water content at each `temperature` (°C), and `thawed` that of the
    same specimen with no ice. Any unit will do, by mass or by volume, if both are in it.
    Unless it is given, T₁ is fitted if the water is partly frozen at three temperatures, or else 1.
    """
    T = as_vector("temperature", temperature)
    share = as_vector("unfrozen", unfrozen, len(T)) / check_number("thawed", thawed, above=0)
    if share.min() < 0 or share.max() > 1.2:  # A little over 1 is an instrument's scatter.
        raise InputError(
            f"The unfrozen water must lie between 0 and the thawed content, {thawed:g}. Give both "
            "in one unit."
        )
    T, share = T[T < 0], share[T < 0]
    if not (partly_frozen := set(T[(share > 0) & (share < 1)])):
        raise InputError(
            "The curve does not fix alpha. Give points below 0 °C at which some of the water has "
            "frozen, but not all."
        )

    def best_exponent(scale: float) -> tuple[float, float]:
        def rmse(exponents: Array) -> Array:
            errors = 1 - ice_saturation(T / scale, -exponents[:, None]) - share
            return np.asarray(np.sqrt(np.mean(errors**2, axis=1)))

        return _minimise(rmse, *EXPONENTS)

    scale = 1.0 if freezing_scale is None else freezing_scale
    check_value("freezing_scale", scale)
    if freezing_scale is None and len(partly_frozen) >= 3:
        scale, _ = _minimise(lambda scales: [best_exponent(s)[1] for s in scales], *SCALES)
    exponent, error = best_exponent(scale)
    return FreezingCurve(-exponent, scale, error)


def fit_alpha(temperature: ArrayLike, unfrozen: ArrayLike, thawed: float) -> AlphaFit:
    """Fit the heave paper's curve, whose T₁ is 1 K, as `fit_freezing_curve` does."""
    alpha, _, rmse = fit_freezing_curve(temperature, unfrozen, thawed, 1.0)
    return AlphaFit(alpha, rmse)


def _minimise(errors: Callable[[Array], ArrayLike], low: float, high: float) -> tuple[float, float]:
    """Return the best value and its error, by a logarithmic grid search that zooms in tenfold."""
    for _ in range(5):
        trials = (low * (high / low) ** (np.arange(21) / 20)).clip(low, high)
        found = np.asarray(errors(trials))
        best = int(found.argmin())
        low, high = trials[max(best - 1, 0)], trials[min(best + 1, 20)]
    return float(trials[best]), float(found[best])


_fit_once = lru_cache(fit_freezing_curve)  # A sweep reads the same layer hundreds of times.


def read_freezing_curve(layer: Section) -> FreezingCurve:
    """Fit the curve that a layer gives as `unfrozen_water`."""
    curve = layer.section("unfrozen_water", CURVE)
    temperature = curve.numbers("temperature", COLDEST, HOTTEST)
    values, thawed = curve.numbers("values"), curve.number("thawed")
    if not len(temperature) == len(values) <= MOST_POINTS:
        raise curve.refusal(f"give one of values for each temperature, {MOST_POINTS:,} at most.")
    scale = layer.number("freezing_scale") if "freezing_scale" in layer else None
    with curve.placing():
        return _fit_once(tuple(temperature), tuple(values), thawed, scale)
