"""From the keys that name a logger's file and columns, to points and values in SI units."""

import math
import re
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from pathlib import Path

import numpy as np

from scratch.data.cases.keys import PLAIN, TIME, Section
from scratch.data.cases.loggers.false_readings import false_readings
from scratch.data.cases.loggers.record import Record, check_rows, needed_rows, repeated_rows
from scratch.data.cases.loggers.stamps import seconds_from, stamps_in
from scratch.data.cases.loggers.stated_units import check_unstated, unit_of
from scratch.data.tables.cells import first_few, folded, quoted, readings, split_unit
from scratch.data.tables.reading import find_table
from scratch.data.tables.table import DataColumn, DataTable
from scratch.data.tables.units import Unit, bare_numbers, unit_called
from scratch.numerics.arrays import Array
from scratch.numerics.checks import InputError

AXES = "time", "timestamp", "depth"
FILE_KEYS = dict.fromkeys(["file", "encoding", "sheet", "unit", "where", "keep_lines"], PLAIN)
CLOCK_KEYS = {"timestamp": PLAIN, "timestamp_format": PLAIN, "bridge_gaps": TIME}
# Cells that are neither read nor bridged, since the whole column is written so.
ODD_CELLS = {
    r"[\d.,]+-|\([\d.,]+\)": "may be negative. Export the file with minus signs in front.",
    r"[-+]?0\d\d+,\d+": "may be a value and a quality flag. Give the value a column of its own.",
}
SNOW_NOISE = 0.05  # m. A sonic sensor over bare ground reads up to this far below zero.


@dataclass(eq=False)
class Loggers:
    """The files of one case. Each is read once, however many of its sensors are used."""

    folder: Path
    start: object
    notes: list[str] = field(default_factory=list)
    tables: dict[tuple[Path, str | None, str | None], DataTable] = field(default_factory=dict)
    _clocks: dict[tuple[object, ...], tuple[DataColumn, Array]] = field(default_factory=dict)

    def table(self, section: Section) -> DataTable:
        file_name = section.typed("file", str)
        if not file_name.isprintable():
            raise section.refusal("file holds a control character. Write a path with /, not \\.")
        path = self.folder / file_name
        encoding, sheet = section.text("encoding"), section.text("sheet")
        if (key := (path, encoding, sheet)) not in self.tables:
            self.tables[key] = find_table(path, encoding=encoding, sheet=sheet, is_log=True)
            self.notes += [f"{path.name}: {note}" for note in self.tables[key].notes]
        return rows_where(self.tables[key], section.optional("where", dict))

    def record(
        self, section: Section, quantity: str, ending: str, bounds: tuple[float, float], end: float
    ) -> Record:
        """Read the column `values`, from time or depth 0 to `end`. `ending` is the key's unit."""
        is_stamped = section.one_of(*AXES) == "timestamp"
        table, name = self.table(section), section.typed("values", str)
        sensor, wanted = column_called(table, name), unit_of_key(ending)
        given = section.text("unit")
        stated = unit_of(sensor, table, wanted, name) if given is None else unit_called(given)
        if given is not None and not (stated and stated.kind == wanted.kind):
            raise InputError(f"unit {quoted(given)} cannot be converted to {wanted.symbol}.")
        unit = stated or wanted
        if unit.kind == "temperature":  # No temperature has thousands, so "2,125" is in no doubt.
            sensor = replace(sensor, decimal_mark="," if "," in "".join(sensor.cells) else ".")
        keep_lines = [line for line in section.optional("keep_lines", list) if type(line) is int]
        lowest = bounds[0] - SNOW_NOISE * (quantity == "snow_depth")
        problems = false_readings(sensor, unit, (lowest, bounds[1]), keep_lines)
        values, is_good = unit.to_si(sensor.numbers_or_nan()), np.array(problems) == ""
        along, points = self._clock(table, section) if is_stamped else self._axis(table, section)
        rows = needed_rows(points, values, is_good, end)
        check_rows(table, rows)
        if (untimed := rows[np.isnan(points[rows])]).size or not rows.size:
            fix = 'a date. Correct it, or add a key such as timestamp_format = "%d.%m.%Y %H:%M"'
            row = int(np.r_[untimed, 0][0])
            place = f"{along.place(row)}: {quoted(along.cells[row])}"
            raise InputError(f"{place} is not {fix if is_stamped else 'a number'}.")
        repeats = repeated_rows(along, points, rows[is_good[rows]])
        rows = rows[~np.isin(rows, repeats)]
        column = replace(sensor, cells=[sensor.cells[r] for r in rows], lines=sensor.lines[rows])
        for pattern, problem in ODD_CELLS.items():
            if odd := next(filter(re.compile(pattern).fullmatch, column.cells), None):
                raise column.refusal(odd, problem)
        if not stated:
            check_unstated(sensor, quantity, values[is_good])

        possible = np.maximum(values[rows], bounds[0])
        record = Record(
            column, points[rows], possible, [problems[r] for r in rows], end, self.notes
        )
        if (readings := values[rows[is_good[rows]]]).size:
            low, high = (np.array([readings.min(), readings.max()]) - unit.zero) / unit.worth
            how = "" if stated else ", as the file gives no unit"
            how += f", converted to {wanted.symbol}" * (unit != wanted)
            how += ", with depths below 0 as 0" * bool(readings.min() < bounds[0])
            symbol = unit.symbol.replace("0.1", "tenths of")
            record.note(f"read as {low:.6g} to {high:.6g} {symbol}{how}.")
        if repeats.size:
            lines = first_few((f"line {along.lines[r]} ({along.cells[r]})" for r in repeats), 10)
            record.note(f"of rows with the same time, the first was used. Left out: {lines}.")
        return record

    def _axis(self, table: DataTable, section: Section) -> tuple[DataColumn, Array]:
        """A column of depths or of elapsed times, which may be written as 36:00:00."""
        axis = section.one_of("time", "depth")
        name, wanted = section.typed(axis, str), unit_of_key(section.ending(axis))
        column = column_called(table, name)
        unit, cells = bare_numbers("elapsed" * (axis == "time"), column.unit, column.cells)
        bare = replace(column, unit=unit, cells=cells)
        stated = unit_of(bare, table, wanted, name) or wanted
        if stated != wanted:
            place = f"{Path(column.source).name}, {quoted(column.name)}"
            self.notes.append(f"{place}: converted from {stated.symbol}.")
        return column, stated.to_si(bare.numbers_or_nan())

    def _clock(self, table: DataTable, section: Section) -> tuple[DataColumn, Array]:
        if not isinstance(self.start, date):
            raise InputError(
                "timestamp needs the moment that is time 0. At the top of the case, add a line "
                "such as start = 2025-10-01T09:00:00, without quotation marks."
            )
        given, stated = section["timestamp"], section.text("timestamp_format")
        is_list = isinstance(given, list) and given
        names = list(map(str, given)) if is_list else [section.typed("timestamp", str)]
        if (key := (table, stated, *names)) not in self._clocks:
            stamps = stamps_in(table, [column_called(table, name) for name in names])
            start = datetime.fromisoformat(self.start.isoformat())  # A date alone is its midnight.
            self._clocks[key] = stamps, seconds_from(start, stamps, stated)
        return self._clocks[key]


def column_called(table: DataTable, name: str) -> DataColumn:
    """The column of this name; or else at this place, at this depth, or whose name starts so."""
    start = re.compile(re.escape(folded(name)) + "[ :]")
    found = (
        table.matches(name)
        or [c for c in table.columns if folded(name) == f"column {c.position}"]
        or [c for c in table.columns if is_same(c.name, name)]
        or [c for c in table.columns if start.match(folded(c.name))]
    )
    if not found:
        raise InputError(
            f"{table.no_column(name)} If that is not its header, delete the lines above the "
            'readings, and name columns by their place, such as "column 3".'
        )
    if len(found) > 1:
        places = first_few((f'"column {c.position}" for {quoted(c.name)}' for c in found), 8)
        raise InputError(f"In {table.source}, {quoted(name)} fits several columns. Write {places}.")
    return found[0]


def rows_where(table: DataTable, where: dict[str, object]) -> DataTable:
    for name, wanted in where.items():
        cells = column_called(table, name).cells
        fitting = {cell for cell in set(cells) if is_same(cell, str(wanted))}
        if not fitting:
            raise InputError(f"{table.source} has no row whose {quoted(name)} is {wanted}.")
        table = table.take(np.array([cell in fitting for cell in cells]))
    return table


def is_same(cell: str, wanted: str) -> bool:
    """A depth is the same however it is written, "0.5" or "0,50 m"; a date is its midnight."""
    numbers = readings(re.sub(r" ?[cm]?m$", "", folded(split_unit(cell)[0]))).values()
    is_equal = readings(wanted).get(".") == min(numbers, key=abs, default=math.nan)
    return is_equal or folded(wanted) in (folded(cell), cell.removesuffix(" 00:00:00"))


def unit_of_key(ending: str) -> Unit:
    unit = unit_called(ending[1:].replace("_per_", "/"))
    assert unit, f"UNITS lacks {ending}"
    return unit
