"""Levenberg–Marquardt against the certified values of NIST's 27 nonlinear regressions."""

import re

import numpy as np
import pytest
from numpy import arctan, cos, exp, pi, sin

from scratch.numerics.levenberg_marquardt import levenberg_marquardt


def rational(b, x):
    degree = len(b) // 2
    return np.polyval(b[degree::-1], x) / (1 + x * np.polyval(b[:degree:-1], x))


def peaks(b, x):
    bumps = sum(b[k] * exp(-(((x - b[k + 1]) / b[k + 2]) ** 2)) for k in (2, 5))
    return b[0] * exp(-b[1] * x) + bumps


def cycles(b, x):
    waves = [(12, b[1], b[2]), b[3:6], b[6:9]]
    return b[0] + sum(c * cos(2 * pi * x / p) + s * sin(2 * pi * x / p) for p, c, s in waves)


FAMILIES = {
    "Bennett5": lambda b, x: b[0] * (b[1] + x) ** (-1 / b[2]),
    "BoxBOD Misra1a": lambda b, x: b[0] * (1 - exp(-b[1] * x)),
    "Chwirut1 Chwirut2": lambda b, x: exp(-b[0] * x) / (b[1] + b[2] * x),
    "DanWood": lambda b, x: b[0] * x ** b[1],
    "ENSO": cycles,
    "Eckerle4": lambda b, x: b[0] / b[1] * exp(-0.5 * ((x - b[2]) / b[1]) ** 2),
    "Gauss1 Gauss2 Gauss3": peaks,
    "Hahn1 Kirby2 Thurber": rational,
    "Lanczos1 Lanczos2 Lanczos3": lambda b, x: b[::2] @ exp(-b[1::2, None] * x),
    "MGH09": lambda b, x: b[0] * (x**2 + x * b[1]) / (x**2 + x * b[2] + b[3]),
    "MGH10": lambda b, x: b[0] * exp(b[1] / (x + b[2])),
    "MGH17": lambda b, x: b[0] + b[1] * exp(-x * b[3]) + b[2] * exp(-x * b[4]),
    "Misra1b": lambda b, x: b[0] * (1 - (1 + b[1] * x / 2) ** -2),
    "Misra1c": lambda b, x: b[0] * (1 - (1 + 2 * b[1] * x) ** -0.5),
    "Misra1d": lambda b, x: b[0] * b[1] * x / (1 + b[1] * x),
    "Nelson": lambda b, x1, x2: b[0] - b[1] * x1 * exp(-b[2] * x2),
    "Rat42": lambda b, x: b[0] / (1 + exp(b[1] - b[2] * x)),
    "Rat43": lambda b, x: b[0] / (1 + exp(b[1] - b[2] * x)) ** (1 / b[3]),
    "Roszman1": lambda b, x: b[0] - b[1] * x - arctan(b[2] / (x - b[3])) / pi,
}
MODELS = {name: model for names, model in FAMILIES.items() for name in names.split()}


def fit(data_folder, name, start):
    """Return our fit from start 1 or 2, the certified parameters and their standard errors."""
    lines = (data_folder / "nist_strd/nonlinear" / f"{name}.dat").read_text("utf-8").splitlines()
    table = np.loadtxt([line.split("=")[1] for line in lines[40:60] if re.match(r" *b\d =", line)])
    y, *inputs = np.loadtxt(lines[60:]).T
    observed = np.log(y) if name == "Nelson" else y

    def residuals(b):
        return MODELS[name](b, *inputs) - observed

    def jacobian(b):
        # A complex step subtracts nothing, so these derivatives are exact to rounding.
        return np.array([residuals(b + 1e-100j * unit).imag * 1e100 for unit in np.eye(len(b))]).T

    result = levenberg_marquardt(residuals, jacobian, table[:, start - 1], max_iter=1000)
    return result, table[:, 2], table[:, 3]


@pytest.mark.slow
def test_certified_parameters_to_four_digits_from_all_but_the_named_starts(data_folder):
    misses = set()
    for name in MODELS:
        for start in (1, 2):
            result, certified, _ = fit(data_folder, name, start)
            if not np.allclose(result.x, certified, rtol=1e-4, atol=0):
                misses.add((name, start))
    assert len(MODELS) == 27
    assert misses <= {("BoxBOD", 1), ("MGH10", 1), ("MGH17", 1)}


# Lanczos1 has no noise: its residuals are rounding error, and so are its standard errors.
@pytest.mark.parametrize("name", sorted(set(MODELS) - {"Lanczos1"}))
def test_certified_standard_errors(data_folder, name):
    result, _, certified = fit(data_folder, name, start=2)
    np.testing.assert_allclose(result.standard_errors, certified, rtol=1e-3)
