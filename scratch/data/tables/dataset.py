"""From a table to the X and y that an estimator takes. Nothing is filled in or guessed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from scratch.data.tables import choosing
from scratch.data.tables.cells import first_few, folded, listed, quoted
from scratch.data.tables.choosing import is_constant, why_unused
from scratch.data.tables.outliers import doubts_in
from scratch.data.tables.remarks import Remarks, collinear_inputs, suspicious_inputs
from scratch.data.tables.table import DataColumn, DataTable
from scratch.data.tables.variables import Variable, column_owners, columns_by_input, variable_of
from scratch.numerics.arrays import Array, Indices, Mask
from scratch.numerics.checks import InputError

MAX_INPUT_COLUMNS = 200
FEWEST_COMPLETE_ROWS = 10


@dataclass(frozen=True, eq=False)
class Dataset:
    """Inputs X (n_rows, n_columns) and targets y (n_rows,), with what they mean."""

    name: str
    X: Array
    y: Array
    inputs: tuple[Variable, ...]
    target: Variable
    lines: Indices  # where each row stands in its file
    groups: Indices | None = None  # a number for each row's group
    group_name: str | None = None
    remarks: Remarks = field(default_factory=Remarks)
    synthetic: bool = False
    credit: str = ""
    # For each label column that is not an input: a number for each row's label, or −1 if blank.
    labels: dict[str, Indices] = field(default_factory=dict)

    def __repr__(self) -> str:
        title = f"{self.name}{' (synthetic)' * self.synthetic}: {len(self.y)} rows"
        others = replace(self.remarks, unused={})
        said = [*self.columns_used(), *others.doubts(), *others.sentences()]
        return "\n".join([title, f"Target: {self.target.label}", *said])

    def columns_used(self) -> list[str]:
        """A line that names the inputs, and one for each reason to leave other columns out."""
        inputs = first_few((variable.label for variable in self.inputs), 30)
        return [f"Inputs: {inputs}", *Remarks(self.remarks.unused).sentences()]

    @property
    def doubtful(self) -> Mask:
        """The rows that hold a doubtful value."""
        return np.isin(self.lines, [doubt.line for doubt in self.remarks.doubtful])

    @property
    def input_names(self) -> list[str]:
        return [variable.name for variable in self.inputs]

    @property
    def column_names(self) -> list[str]:
        """A name for each column of X."""
        return [name for variable in self.inputs for name in variable.column_names]

    @property
    def input_columns(self) -> dict[str, list[int]]:
        """The columns of X that belong to each input: one for a number, one a level otherwise."""
        return {v.name: columns for v, columns in columns_by_input(self.inputs).items()}


def make_dataset(
    table: DataTable,
    target: str | None,
    *,
    inputs: Sequence[str] | None = None,
    ignore: Sequence[str] = (),
    group: str | None = None,
    exclude_lines: Collection[int] = (),
    keep_lines: Collection[int] = (),
) -> Dataset:
    """Choose the columns, remove the rows with a blank in them, and encode the rest.

    Without `inputs`, they are the number columns and the text columns with a few repeated levels,
    less constants and labels. The values on `keep_lines` are never doubted.
    """
    if target is None:
        raise InputError(
            f"Name the column to predict with --target. {table.source} has {listed(table.names)}."
        )
    tests, notes = tests_in(table, target, exclude_lines, keep_lines)
    outcome = tests.column(target)
    if not outcome.holds_numbers:
        outcome.numbers()  # This refuses it, before any fault of the inputs.
    grouping = [] if group is None else [tests.column(group)]
    named = None if inputs is None else [tests.column(name) for name in inputs]
    ignored = [c for name in ignore for c in tests.matches(name) or [tests.column(name)]]
    if outcome in grouping + ignored + (named or []):
        raise InputError(f"{quoted(outcome.name)} is the target. Name it in no other option.")

    others = [column for column in tests.columns if column is not outcome]
    told = dict.fromkeys(ignored, "ignored") | dict.fromkeys(grouping, "the group")
    if named is None:
        reasons = {column: told.get(column) or why_unused(column, tests) for column in others}
        if all(reasons.values()):  # The only column that varies is no counter.
            reasons = {c: "" if why == choosing.COUNTS_ROWS else why for c, why in reasons.items()}
    else:
        reasons = {c: told.get(c, "" if c in named else "not among --inputs") for c in others}
    chosen = [column for column in dict.fromkeys(named or others) if not reasons[column]]
    for column in chosen:
        tests.find(column.name)  # Two inputs cannot share a name.
    rows, losses = complete_rows([outcome, *chosen, *grouping])
    reasons |= {column: "constant" for column in chosen if is_constant(column.take(rows))}
    unused = {column.name: reason for column, reason in reasons.items() if reason}
    used = [column.take(rows) for column in chosen if not reasons[column]]
    outcome = outcome.take(rows)
    if is_constant(outcome):
        raise InputError(
            f"{table.source}: {quoted(outcome.name)} never varies, so there is nothing to "
            "predict. Add rows, or choose another --target."
        )
    if not used:
        raise InputError(
            f"{table.source} has no input that varies. Name some with --inputs. "
            + " ".join(Remarks(unused).sentences())
        )

    variables, X = encode_inputs(used)
    y = outcome.numbers()
    numeric = [column for column in used if column.holds_numbers]
    names = [column.name for column in numeric]
    numbers = X[:, [not owner.levels for owner in column_owners(variables)]]
    if named is None and (text := [v.name for v in variables if v.levels]):
        notes.append(f"Text used as an input: {listed(text)}. --ignore leaves one out.")
    spare = {c: why_unused(c, tests) for c in others if reasons[c] and c not in grouping}
    kinds = choosing.LABEL, choosing.COUNTER, choosing.DATE, choosing.OTHER_TEXT
    labels = {c.name: label_numbers(c)[rows] for c, kind in spare.items() if kind in kinds}
    sets = [c.name for c, kind in spare.items() if kind in kinds and kind != choosing.COUNTER]
    repeated = [name for name in sets if 2 <= len(set(labels[name])) <= len(y) / 2]
    remarks = Remarks(
        unused=unused,
        collinear=collinear_inputs(names, numbers) if names else {},
        suspicious=suspicious_inputs(names, numbers, y),
        likely_groups=[] if grouping else repeated[:5],
        doubtful=doubts_in([*numeric, outcome], np.c_[numbers, y], X, keep_lines),
        notes=notes + losses,
    )
    return Dataset(
        name=Path(table.source).name,
        X=X,
        y=y,
        inputs=variables,
        target=Variable(outcome.name, outcome.unit),
        lines=outcome.lines,
        groups=label_numbers(grouping[0].take(rows)) if grouping else None,
        group_name=grouping[0].name if grouping else None,
        remarks=remarks,
        labels=labels,
    )


def label_numbers(column: DataColumn) -> Indices:
    """A number for each row's label, or −1 for a blank. One written once heads the rows below."""
    names, numbers = np.unique([folded(cell) for cell in column.cells], return_inverse=True)
    if len(names) - 1 == np.sum(~column.blank) <= len(numbers) / 2:
        return np.cumsum(~column.blank) - 1
    return np.where(column.blank, -1, numbers)


def tests_in(
    table: DataTable, target: str, exclude_lines: Collection[int], keep_lines: Collection[int]
) -> tuple[DataTable, list[str]]:
    """The rows that have a target and were not excluded, and a note of those that were."""
    if unknown := {*exclude_lines, *keep_lines} - set(table.lines.tolist()):
        raise InputError(
            f"{table.source} has no row on line {min(unknown, key=str)!r}. Its rows are on lines "
            f"{table.lines[0]} to {table.lines[-1]}."
        )
    if both := set(exclude_lines) & set(keep_lines):
        raise InputError(f"Line {min(both)} is both excluded and kept. Choose one.")
    excluded = np.isin(table.lines, list(exclude_lines))
    untested = table.column(target).blank & ~excluded
    if np.all(excluded | untested):
        raise InputError(f"{table.source} has no row left with a value of {quoted(target)}.")
    notes = noted("Rows excluded as you asked", table.lines[excluded])
    notes += noted("Rows with no target, so not tests", table.lines[untested])
    return table.take(~excluded & ~untested).checked(keep_lines), table.notes + notes


def noted(what: str, lines: Indices) -> list[str]:
    return [f"{what}: {len(lines)} (line {first_few(map(str, lines), 30)})."] * bool(lines.size)


def complete_rows(columns: list[DataColumn]) -> tuple[Mask, list[str]]:
    """The rows with no blank, and a note of the others.

    A blank can mean missing, zero or "as above", so none is filled unless the user says which.
    """
    complete: Mask = ~np.logical_or.reduce([column.blank for column in columns])
    kept, notes = complete.sum(), noted("Rows removed for a blank", columns[0].lines[~complete])
    if np.mean(~complete) <= choosing.MANY_BLANKS:
        return complete, notes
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
    return complete, [*notes, advice]


def encode_inputs(columns: list[DataColumn]) -> tuple[tuple[Variable, ...], Array]:
    variables = tuple(variable_of(column) for column in columns)
    if (width := len(column_owners(variables))) > MAX_INPUT_COLUMNS:
        raise InputError(
            f"{columns[0].source}: the inputs take {width} columns (a category takes one a "
            f"level), over the limit of {MAX_INPUT_COLUMNS}. Choose fewer with --inputs."
        )
    return variables, np.hstack([v.encode(c) for v, c in zip(variables, columns, strict=True)])
