"""The rows of one sensor that a run needs, and what becomes of false readings and gaps."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from scratch.data.cases.loggers.false_readings import BLANK
from scratch.data.tables.cells import first_few, quoted
from scratch.data.tables.table import DataColumn, DataTable
from scratch.numerics.arrays import Array, Indices, Mask
from scratch.numerics.checks import InputError

MOST_DELETED_ROWS = 5  # Deleting a few bad rows is itself a request to bridge them.
MOST_REPEATS = 0.05  # of the rows
MOST_OFFSET = 0.05  # of its greatest reading, that a gauge may show at the start


@dataclass(frozen=True, eq=False)
class Record:
    """`values` against `points` (s or m), from 0 to `end`. `problems` say why a row is false."""

    column: DataColumn
    points: Array
    values: Array
    problems: list[str]
    end: float
    notes: list[str]

    @property
    def good(self) -> Indices:
        return np.flatnonzero([not problem for problem in self.problems])

    def fault(self, row: int) -> str:
        cell = quoted(self.column.cells[row])
        return f"{self.column.place(row)}: {cell} {self.problems[row]}"

    def note(self, text: str) -> None:
        self.notes.append(f"{Path(self.column.source).name}, {quoted(self.column.name)}: {text}")

    def left_out(self, rows: Indices) -> list[int]:
        """Those of the rows that hold a false reading. They are named in the notes."""
        false = [row for row in rows.tolist() if self.problems[row] not in ("", BLANK)]
        if named := [f"line {self.column.lines[row]} ({self.column.cells[row]})" for row in false]:
            self.note(f"false readings were left out: {first_few(named, 10)}.")
        return false

    def measured(self) -> tuple[Array, Array]:
        """The readings within the run. False ones are left out, and named."""
        is_within = (self.points >= 0) & (self.points <= self.end * (1 + 1e-9))
        false = self.left_out(np.flatnonzero(is_within))
        rows = self.good[is_within[self.good]]
        if len(false) > len(rows):
            raise InputError(f"{self.fault(false[0])}. Most readings are false. Check the unit.")
        if not rows.size:
            raise InputError(f"{quoted(self.column.name)} has no reading within the run.")
        return self.points[rows], self.values[rows]

    def check_zeroed(self) -> None:
        """Refuse a gauge that is far from zero both just before the start and just after it."""
        sizes, n_before = np.abs(self.values[self.good]), np.sum(self.points[self.good] < 0)
        if n_before and sizes[n_before - 1 : n_before + 1].min() > MOST_OFFSET * sizes.max():
            row = int(self.good[n_before - 1])
            raise InputError(
                f"{self.column.place(row)}: the gauge reads {self.column.cells[row]} before the "
                "start. Subtract its reading at the start from all."
            )

    def bridged(self, longest: float | None) -> tuple[Array, Array]:
        """The readings, if no gap among them lasts over `longest` s. A profile has None.

        A gap at either end of the run takes the nearest reading.
        """
        if not (good := self.good).size:
            raise InputError(f"{self.fault(0)}, and no reading follows. {self.fix(0)}.")
        steps, is_broken = np.diff(self.points[good]), np.diff(good) > 1
        skips_only_empty = np.diff(np.cumsum([bool(cell) for cell in self.column.cells])[good]) == 1
        is_broken &= ~(on_schedule(steps, is_broken) & skips_only_empty)
        missing = rows_missing(steps) * (longest is not None)
        # The stretches before the first reading and after the last are two more gaps.
        first, last = max(self.points[0], 0), min(self.points[-1], self.end)
        lead, tail = self.points[good[0]] - first, last - self.points[good[-1]]
        is_open = self.points[0] <= 0 < lead, tail > 0 and last >= self.end * (1 - 1e-9)
        steps, missing = np.r_[lead, steps, tail], np.r_[0, missing, 0]
        is_broken, starts = np.r_[is_open[0], is_broken, is_open[1]], np.r_[0, good + 1]

        is_refused = (is_broken | (missing > MOST_DELETED_ROWS)) & (steps > (longest or 0) + 1e-6)
        if is_refused.any():
            gap = int(is_refused.argmax())
            row, hours = int(starts[gap]), math.ceil(steps[is_refused].max() / 36) / 100
            advice = f"add bridge_gaps_h = {hours:g} to draw a straight line across each gap"
            if not is_broken[gap]:
                place = f"{self.column.place(row)}: {steps[gap] / 3600:.4g} h"
                raise InputError(f"{place} have passed since the last row. Fill them, or {advice}.")
            advice = "delete the row" if longest is None else advice
            raise InputError(f"{self.fault(row)}. {self.fix(row)}, or {advice}.")
        self.left_out(np.arange(len(self.points)))
        if (gaps := np.flatnonzero(is_broken | (missing > 0))).size:
            places = ["at the start", *(f"after line {line}" for line in self.column.lines[good])]
            named = (f"{steps[gap] / 3600:.4g} h {places[gap]}" for gap in gaps)
            self.note(f"gaps were bridged by straight lines: {first_few(named, 5)}.")
        points: Array = np.r_[
            [first] * int(is_open[0]), self.points[good], [last] * int(is_open[1])
        ]
        return points, np.interp(points, self.points[good], self.values[good])

    def fix(self, row: int) -> str:
        if self.problems[row].startswith("is outside"):
            return 'Correct it, or state its unit with unit = "..."'
        if np.isnan(self.values[row]):
            return "Correct it"
        return f"If it was measured, add keep_lines = [{self.column.lines[row]}]; else correct it"


def needed_rows(points: Array, values: Array, is_good: Mask, end: float) -> Indices:
    """The rows from the last good one at or before 0, to the first at or after `end`.

    They are put oldest first. Rows with neither a time nor a number, such as a repeated header,
    are passed over, and so are exact repeats, as when two downloads overlap.
    """
    rows = np.flatnonzero(~(np.isnan(points) & np.isnan(values)))
    steps = np.diff(points[~np.isnan(points)])
    rows = rows[::-1] if np.sum(steps < 0) > np.sum(steps > 0) else rows
    pairs = np.c_[points[rows], values[rows]]
    rows = rows[np.sort(np.unique(pairs, axis=0, return_index=True)[1])]
    rows = rows[is_good[rows] | ~np.isin(points[rows], points[is_good])]  # A good twin wins.

    points = points[rows]
    inside = np.flatnonzero((points > 0) & (points < end * (1 - 1e-9)))
    after_start = np.r_[np.flatnonzero(points > 0), len(rows)][0]
    first, last = inside[[0, -1]] if inside.size else (after_start, after_start - 1)
    timed = np.flatnonzero(~np.isnan(points))
    good = timed[is_good[rows[timed]]]
    # If the sensor is dead at the start, the details above the first time are still no readings.
    top = min(timed[timed < first], default=0)
    before, after = good[good < first], good[good > last]
    return rows[before.max(initial=top) : after.min(initial=len(rows)) + 1]


def repeated_rows(along: DataColumn, points: Array, rows: Indices) -> Indices:
    """The rows whose time came before, if they are few. The other times must rise.

    Many repeats mean that the rows are of several sensors, or that a part of the time is missing.
    """
    first = rows[np.sort(np.unique(points[rows], return_index=True)[1])]
    kept = first if len(first) >= (1 - MOST_REPEATS) * len(rows) else rows
    if (stalls := kept[1:][np.diff(points[kept]) <= 0]).size:
        raise InputError(
            f"{along.place(stalls[0])}: {quoted(along.cells[stalls[0]])} does not come after "
            "the row before. Sort the rows, and undo any change of the clocks. If the time is "
            'in several columns, list them: timestamp = ["Date", "Hour"]. If rows are of '
            'several sensors, choose one: where = { "Depth" = 0.5 }.'
        )
    return np.setdiff1d(rows, kept)


def check_rows(table: DataTable, rows: Indices) -> None:
    """Refuse any of these rows that could be misread. A note in the margin shifts no value."""
    is_trusted = ~np.isin(np.arange(len(table.lines)), rows)
    for column in table.columns:
        if not (column.has_header or column.holds_numbers) and column.blank.mean() > 0.5:
            is_trusted |= ~column.blank
    table.checked(set(table.lines[is_trusted].tolist()))


def on_schedule(steps: Array, has_blank: Mask) -> Mask:
    """Which steps between readings are as long as usual, so that no reading is missing in them.

    A blank row there marks an event, such as a download, or belongs to a faster sensor.
    """
    usual = steps if len(steps) >= 10 else steps[~has_blank]
    if not usual.size:
        return np.zeros_like(has_blank)
    return np.asarray(np.abs(steps / np.median(usual) - 1) < 0.25)


def rows_missing(steps: Array) -> Array:
    """How many rows each step of a regular record lacks. A typed schedule lacks none."""
    if len(steps) < 20:
        return np.zeros_like(steps)
    # The steps on both sides set the pace, since a logger may be slowed part-way through a test.
    nearby = np.median(sliding_window_view(np.pad(steps, 3, mode="reflect"), 3), axis=1)
    ratios = steps / np.maximum(nearby[:-4], nearby[4:])
    is_regular = np.mean(np.abs(ratios - 1) < 0.25) >= 0.85
    return np.maximum(np.round(ratios) - 1, 0) * is_regular
