"""Which columns are inputs, and which rows have a value in them all."""

from collections import Counter

import numpy as np

from scratch.data.tables.cells import BLANKS, first_few, folded, quoted
from scratch.data.tables.labels import label_kind
from scratch.data.tables.table import DataColumn, DataTable
from scratch.data.tables.variables import levels_of
from scratch.numerics.arrays import Mask
from scratch.numerics.checks import InputError

MOST_DEFAULT_LEVELS = 8
MANY_BLANKS = 0.2  # as a share of the rows
FEWEST_COMPLETE_ROWS = 10


def why_unused(
    column: DataColumn,
    table: DataTable,
    named: list[DataColumn] | None,
    ignored: list[DataColumn],
    grouping: list[DataColumn],
) -> str:
    """Why a column is not an input, or nothing if it is one."""
    if column in grouping:
        return "the group"
    if column in ignored:
        return "ignored"
    if named is not None:
        return "" if column in named else "not among --inputs"
    if column.blank.all():
        return "empty"
    if not column.has_header:
        return "no header"
    if len(set(column.cells) - BLANKS) == 1:
        return "constant" if not column.blank.any() else "constant but for blanks; see --blank-zero"
    if label := label_kind(column):
        return label
    if column.holds_numbers:
        table.find(column.name)  # Two inputs cannot share a name.
        return ""
    if is_category(column) and table.names.count(column.name) == 1:
        return ""
    if column.blank.mean() > MANY_BLANKS:
        return "text with many blanks; see --blank-above"
    return "text; --inputs can name it as a category"


def is_label(column: DataColumn) -> bool:
    return label_kind(column).startswith(("a label", "specimen counter"))


def is_category(column: DataColumn) -> bool:
    """Whether a text column has a few levels, which repeat, and is filled in for most tests."""
    counts = Counter(folded(cell) for cell in column.cells if cell not in BLANKS).values()
    has_few = len(counts) <= min(MOST_DEFAULT_LEVELS, sum(counts) / 2)
    repeated = sum(count > 1 for count in counts)
    return has_few and repeated >= 2 and bool(column.blank.mean() <= MANY_BLANKS)


def is_constant(column: DataColumn) -> bool:
    return len(set(column.numbers()) if column.holds_numbers else levels_of(column)) <= 1


def complete_rows(columns: list[DataColumn]) -> tuple[Mask, list[str]]:
    """The rows with no blank, and a note of the others.

    A blank can mean missing, zero or "as above", so none is filled unless the user says which.
    """
    complete: Mask = ~np.logical_or.reduce([column.blank for column in columns])
    if complete.all():
        return complete, []
    kept, lost = complete.sum(), columns[0].lines[~complete]
    note = f"Rows removed for a blank: {len(lost)} (line {first_few(map(str, lost), 30)})."
    if len(lost) <= MANY_BLANKS * len(complete):
        return complete, [note]
    worst_first = sorted(columns, key=lambda column: -int(column.blank.sum()))
    counts = (
        f"{quoted(c.name)} has {c.blank.sum()} (the first on line {c.lines[c.blank][0]})"
        for c in worst_first
        if c.blank.any()
    )
    advice = (
        f"Only {kept} of {len(complete)} rows have no blank. {first_few(counts, 5)}. If a column's "
        'blanks mean 0 or "as above", name it in --blank-zero or --blank-above; or leave it out '
        "with --ignore or --inputs."
    )
    if kept < FEWEST_COMPLETE_ROWS:
        raise InputError(f"{columns[0].source}: too few rows are complete. {advice}")
    return complete, [note, advice]
