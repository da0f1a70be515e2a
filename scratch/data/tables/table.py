"""A laboratory's table, as named columns of cells that remember their lines."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cached_property
from typing import Any

import numpy as np

from scratch.data.tables.cells import (
    BLANKS,
    cell_of,
    folded,
    is_meant_as_number,
    is_number,
    listed,
    quoted,
    readings,
    split_unit,
    tidy,
)
from scratch.data.tables.units import bare_numbers
from scratch.numerics.arrays import Array, Indices, Mask
from scratch.numerics.checks import InputError

LARGEST_NUMBER = 1e100  # Its square, and a sum of such squares, is still a finite float.


@dataclass(frozen=True, eq=False)
class DataColumn:
    """One column's cells, as text. `decimal_mark` is "." or ",", or empty if it is in doubt."""

    source: str
    name: str
    unit: str
    cells: list[str]
    lines: Indices
    decimal_mark: str = "."
    has_header: bool = True
    heading: str = ""  # what stands above the name, in a header of several rows
    position: int = 0  # in its file, counted from 1

    @cached_property
    def blank(self) -> Mask:
        return np.array([cell in BLANKS for cell in self.cells], dtype=bool)

    @cached_property
    def holds_numbers(self) -> bool:
        """Whether at least half of the filled cells are meant as numbers."""
        codes = [re.fullmatch("[0-9]+([A-Za-z])", cell) for cell in set(self.cells) - BLANKS]
        if all(codes) and len({code[1].lower() for code in codes if code}) > 1:
            return False  # "2C" and "4L" are names of mixes, not degrees and litres.
        numeric = {cell for cell in set(self.cells) if is_meant_as_number(cell)}
        return 2 * sum(cell in numeric for cell in self.cells) >= max(1, int(np.sum(~self.blank)))

    def numbers(self) -> Array:
        """Return the values, with NaN for a blank. Anything else is refused, with its place."""
        return self._numbers.copy()

    @cached_property
    def _numbers(self) -> Array:
        values = {cell: self._number(cell) for cell in dict.fromkeys(self.cells)}
        return np.array([values[cell] for cell in self.cells])

    def numbers_or_nan(self) -> Array:
        """Like `numbers`, but a word gives NaN too."""
        return replace(self, cells=[c if is_number(c) else "" for c in self.cells]).numbers()

    def take(self, rows: Mask) -> "DataColumn":
        if rows.all():
            return self
        cells = [self.cells[row] for row in np.flatnonzero(rows)]
        return replace(self, cells=cells, lines=self.lines[rows])

    def refusal(self, cell: str, problem: str) -> InputError:
        """An error that points to the first line with this cell."""
        return InputError(f"{self.place(self.cells.index(cell))}: {quoted(cell)} {problem}")

    def place(self, row: int) -> str:
        return f"{self.source}, line {self.lines[row]}, column {quoted(self.name)}"

    def _number(self, cell: str) -> float:
        if cell in BLANKS:
            return math.nan
        values = readings(cell)
        if not values:
            word = "is not a number. Type one (no unit), empty the cell, or leave out the column."
            unsaved = "is a formula with no saved value. Recalculate it in a spreadsheet, and save."
            raise self.refusal(cell, unsaved if cell.startswith("=") else word)
        low, high = min(values.values(), key=abs), max(values.values(), key=abs)
        # A mark counts as a decimal only where the file uses it so, and never as thousands.
        if low != high and not (self.decimal_mark and self.decimal_mark in cell):
            raise self.refusal(
                cell,
                f"could mean {low:g} or {high:g}. Save the column without thousands separators, "
                "or with a number of decimals other than three.",
            )
        if abs(low) > LARGEST_NUMBER:
            raise self.refusal(cell, "is too large to be a measurement. Correct it.")
        return low


@dataclass(frozen=True, eq=False)
class DataTable:
    """Columns of equal length. `source` names the table in messages."""

    source: str
    columns: list[DataColumn]
    notes: list[str] = field(default_factory=list)  # what was left out or filled in
    faults: dict[int, str] = field(default_factory=dict)  # line -> why it may not be a test
    titles: str = ""  # the text above the header

    def __repr__(self) -> str:
        return f"DataTable({self.source!r}: {len(self.lines)} rows of {listed(self.names)})"

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def lines(self) -> Indices:
        """The line of the file on which each row starts."""
        return self.columns[0].lines

    def take(self, rows: Mask) -> "DataTable":
        return replace(self, columns=[column.take(rows) for column in self.columns])

    def checked(self, trusted: Collection[int] = ()) -> "DataTable":
        """Return the table, unless one of its rows could be misread."""
        if lines := (self.faults.keys() - trusted) & set(self.lines.tolist()):
            raise InputError(self.faults[min(lines)])
        return self

    def matches(self, name: str) -> list[DataColumn]:
        """The columns that a name fits best: exactly; whatever its case; or without a unit."""
        name = tidy(name)
        key, stem = folded(name), folded(split_unit(name)[0])
        return (
            [c for c in self.columns if c.name == name]
            or [c for c in self.columns if folded(c.name) == key]
            or [c for c in self.columns if folded(split_unit(c.name)[0]) == key]
            or [c for c in self.columns if folded(c.name) == stem]
            or [c for c in self.columns if key in other_names(c)]
        )

    def find(self, name: str) -> DataColumn | None:
        """The one column of this name, if there is one."""
        matches = self.matches(name)
        if len(matches) > 1:
            names = listed(dict.fromkeys(column.name for column in matches))
            are_twins = names == quoted(matches[0].name)
            fix = "Rename one, or leave them out" if are_twins else "Spell out the one you mean"
            raise InputError(f"{self.source} has {len(matches)} columns called {names}. {fix}.")
        return matches[0] if matches else None

    def column(self, name: str) -> DataColumn:
        if column := self.find(name):
            return column
        raise InputError(self.no_column(name))

    def no_column(self, name: str) -> str:
        missing = f"{self.source} has no column {quoted(name)}."
        return " ".join([missing, f"Its columns are {listed(self.names)}.", *self.notes])

    def filled(self, zero: Sequence[str] = (), above: Sequence[str] = ()) -> "DataTable":
        """Fill the blanks of the named columns, with 0 or with the cell above."""
        meanings = {self.column(name): "0" for name in zero}
        for column in map(self.column, above):
            if meanings.setdefault(column, "as above") == "0":
                raise InputError(f'A blank in {quoted(column.name)} is 0 or "as above", not both.')
        columns, notes = list(self.columns), list(self.notes)
        for column, meaning in meanings.items():
            cells: list[str] = []
            for cell in column.cells:
                filler = "0" if meaning == "0" else "".join(cells[-1:])
                cells.append(filler if cell in BLANKS else cell)
            columns[columns.index(column)] = full = replace(column, cells=cells)
            count = column.blank.sum() - full.blank.sum()
            notes.append(f"Blanks in {quoted(column.name)} read as you said ({meaning}): {count}.")
        return replace(self, columns=columns, notes=notes)


def other_names(column: DataColumn) -> set[str]:
    """Names by which a column also goes: "Temp" for "Temp, °F (S/N 1)", or with its heading."""
    heading = split_unit(column.heading)[0]
    short = re.split(r"[,(\[/]", column.name.removeprefix("#"))[0]
    longer = [f"{column.heading} {column.name}", f"{heading} {short}"]
    return {folded(name) for name in [short, heading, *longer]} - {""}


def as_table(values: Any, source: str = "the given values") -> DataTable:
    """Make a table of a data frame, or of {name: value or values}. A lone value is repeated."""
    if isinstance(values, DataTable):
        return values
    if not hasattr(values, "items") or not (given := list(values.items())):
        raise InputError("Give the values by name: a table, a data frame or {name: values}.")
    try:
        arrays = np.broadcast_arrays(*(np.atleast_1d(np.array(v, dtype=object)) for _, v in given))
    except ValueError:
        raise InputError("The columns differ in length. Give each one value a row.") from None
    if arrays[0].ndim > 1 or arrays[0].size == 0:
        raise InputError("Give each name one value, or a flat list with one value a row.")
    lines = np.arange(1, len(arrays[0]) + 1)
    columns = []
    for (key, _), array in zip(given, arrays, strict=True):
        name = tidy(" ".join(map(str, key)) if isinstance(key, tuple) else str(key))
        cells = list(map(cell_of, array))
        unit = split_unit(name)[1]
        if any(isinstance(cell, timedelta) for cell in array[:100]):
            unit, cells = bare_numbers("duration", unit, cells)
        columns.append(DataColumn(source, name, unit, cells, lines))
    return DataTable(source, columns)
