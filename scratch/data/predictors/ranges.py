"""Turn values such as cement=2:10 into the rows that run along the range."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import product

import numpy as np

from scratch.data.predictors.predictor import Predictor
from scratch.data.tables.table import DataColumn, DataTable, as_table
from scratch.numerics.checks import InputError

MOST_STEPS = 20  # in a range that does not give its own step
WIDE = 1000  # Such a range goes by 1, 2, 5, 10, 20, … if one end is this many times the other.
MOST_ROWS = 100_000


def along_ranges(predictor: Predictor, values: Mapping[str, str]) -> DataTable:
    """Return a row for each combination of `values`. A number may be FROM:TO or FROM:TO:STEP."""
    table = as_table(values)
    choices = {column: column.cells for column in table.columns}
    for variable, column in zip(predictor.inputs, predictor.matched_columns(table), strict=True):
        if ":" in column.cells[0] and not variable.levels:  # A mix may be named "1:3".
            choices[column] = steps_of(column)
    if math.prod(map(len, choices.values())) > MOST_ROWS:
        raise InputError(f"These ranges make over {MOST_ROWS:,} rows. Take longer steps.")
    cells = zip(*product(*choices.values()), strict=True)
    return as_table(dict(zip(values, cells, strict=True)))


def steps_of(column: DataColumn) -> list[str]:
    """Return the values along a column's range, both ends included."""
    text = column.cells[0]
    parts = [part.strip() for part in text.split(":")]
    numbers = replace(column, cells=parts, lines=column.lines.repeat(len(parts))).numbers()
    if len(parts) > 3 or np.isnan(numbers).any() or numbers[0] == numbers[1]:
        raise column.refusal(text, "is not a range. Write FROM:TO or FROM:TO:STEP, as in 2:10:0.5.")
    first, last = numbers[:2].tolist()
    if len(parts) == 2 and 0 < WIDE * numbers.min() <= numbers.max() * (1 + 1e-9):
        return [f"{x:.12g}" for x in by_decades(first, last)]
    length = abs(last - first)
    step = abs(numbers[2]) if len(parts) == 3 else round_step(length / MOST_STEPS)
    if step > length * (1 + 1e-9):
        raise column.refusal(text, "has a step longer than its range. The order is FROM:TO:STEP.")
    if length > step * MOST_ROWS:
        raise column.refusal(text, f"makes over {MOST_ROWS:,} rows. Take a longer step.")
    before_last = first + np.sign(last - first) * step * np.arange(math.ceil(length / step - 1e-9))
    decimals = 9 - math.floor(math.log10(step))  # so that −0.3 + 3 × 0.1 is 0
    return [f"{round(x, decimals):z.12g}" for x in [*before_last.tolist(), last]]


def by_decades(first: float, last: float) -> list[float]:
    """Return two positive ends, and between them each 1, 2 or 5 times a power of ten."""
    low, high = sorted([first, last])
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
    marks = (float(f"{digit}e{power}") for power in powers for digit in (1, 2, 5))
    return sorted([first, last, *(x for x in marks if low < x < high)], reverse=first > last)


def round_step(least: float) -> float:
    """Return the first of …, 0.5, 1, 2, 5, 10, … that is at least `least`."""
    decade = 10.0 ** math.floor(math.log10(least))
    return next(step * decade for step in (1, 2, 5, 10) if step * decade >= least * (1 - 1e-9))
