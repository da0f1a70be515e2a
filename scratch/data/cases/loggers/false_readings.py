"""Readings that no sensor measured: blanks, words, error codes and spikes."""

from collections.abc import Collection

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from scratch.data.tables.outliers import looks_like_code, missing_codes
from scratch.data.tables.table import DataColumn
from scratch.data.tables.units import Unit
from scratch.numerics.arrays import Array, Mask

# What thermometers write when they fail, besides the codes that all loggers use. A DS18B20 gives
# −127 °C when it is cut off, and 85 °C when it has just restarted; in °F, −196.6 and 185.
THERMOMETER_CODES = [-127, 85, -196.6, 185, 127, 99, 99.9, 99.99, -88.8, -88.88, 327.67, -327.68]
ZEROS = [0, -160 / 9]  # °C. A spreadsheet that converts a scale takes a blank for 0 °C or 0 °F.
JUMP = 20.0  # K, between one reading and those around it
WIDEST_CYCLE = 70.0  # K. A schedule's cycles look like spikes.
FEWEST_LOGGED = 12  # readings. A shorter record may be a schedule that was typed.
BLANK = "is a blank"


def false_readings(
    column: DataColumn, unit: Unit, bounds: tuple[float, float], keep_lines: Collection[int]
) -> list[str]:
    """For each row, why it is no reading, or nothing. The bounds are SI."""
    written = column.numbers_or_nan()
    values = unit.to_si(written)
    problems = np.full(len(values), "", dtype=object)
    is_number = ~np.isnan(values)
    is_kept = np.isin(column.lines, list(keep_lines))
    is_possible = (bounds[0] <= values) & (values <= bounds[1])
    if unit.kind == "temperature":
        is_code = looks_like_code(written) | np.isin(written, THERMOMETER_CODES)
        if len(np.unique(values[is_number])) >= FEWEST_LOGGED:  # A schedule may step to a zero,
            for zero in ZEROS:  # and a test may start from one.
                is_code[1:] |= np.isclose(values[1:], zero, rtol=0.002, atol=1e-9)
        is_code &= ~is_near(values, is_possible & ~is_code) & ~np.isin(written, written[is_kept])
        is_code |= open_circuit(np.where(is_code, np.nan, values), is_kept)
        sound = np.flatnonzero(is_possible & ~is_code)
        problems[sound[spikes(values[sound])]] = "is a lone jump, far from the readings around it"
    else:
        is_code = np.zeros_like(is_number)
        is_code[is_number] = missing_codes(written[is_number])
    problems[is_code] = "is an error code, or a blank that was filled in"
    problems[is_kept] = ""
    lowest, highest = ((bound - unit.zero) / unit.worth for bound in bounds)
    problems[~is_possible] = f"is outside {lowest:g} to {highest:g} {unit.symbol}"
    problems[~is_number] = "is not a number"
    problems[column.blank] = BLANK
    return [str(problem) for problem in problems]


def is_near(values: Array, sound: Mask) -> Mask:
    """Which values lie between or near the sound ones on either side, as an honest 85 °F does."""
    if sound.sum() < 2:
        return np.zeros_like(sound)
    count = np.cumsum(sound)
    sides = values[sound].take(np.array([count - 1, count]), mode="clip")
    beyond = np.maximum(sides.min(axis=0) - values, values - sides.max(axis=0))
    return np.asarray(beyond < np.clip(3 * usual_change(values[sound]), JUMP / 4, JUMP))


def usual_change(values: Array) -> float:
    return float(np.percentile(np.abs(np.diff(values)), 80))


def open_circuit(values: Array, is_kept: Mask) -> Mask:
    """A thermistor that is cut off reads far below −100 °C. Liquid nitrogen gets there by steps."""
    is_cold = values < -100
    is_true = (is_cold & is_kept) | (~is_cold & (values < -60))
    return is_cold & (len(values) >= FEWEST_LOGGED and not is_true.any())


def spikes(values: Array) -> Mask:
    """One or two readings that leave a steady record and come back. A step is no spike."""
    if len(values) < 3:
        return np.zeros(len(values), dtype=bool)
    around = np.median(sliding_window_view(np.pad(values, 2, mode="edge"), 5), axis=1)
    limit = max(JUMP, 10 * usual_change(values)) if len(values) >= FEWEST_LOGGED else WIDEST_CYCLE
    return np.asarray(np.abs(values - around) > limit)
