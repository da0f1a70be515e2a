"""A fitted model that takes named values, gives an interval, and knows what was never tested."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from scratch.data.predictors.predictions import NOT_SCORED, Explanation, Predictions, Verdict
from scratch.data.tables.cells import folded, listed, quoted, split_unit
from scratch.data.tables.dataset import Dataset
from scratch.data.tables.outliers import missing_codes
from scratch.data.tables.table import DataColumn, DataTable, as_table
from scratch.data.tables.variables import Variable, column_owners, columns_by_input
from scratch.explain import moving_together, representative_rows, shapley_values
from scratch.explain.inputs import Derived, derived_inputs
from scratch.explain.shapley import MOST_SHAPLEY_INPUTS, Shapley
from scratch.learn.base import Regressor
from scratch.learn.intervals import Intervals, conformal_intervals
from scratch.learn.metrics import r2_score, root_mean_squared_error
from scratch.learn.region import Region, region_of
from scratch.numerics.arrays import Array, Mask
from scratch.numerics.checks import InputError, as_vector

# Explaining one row takes a prediction for each subset of the inputs and each test of reference.
MOST_REFERENCES = 100
PREDICTIONS_TO_EXPLAIN = 2**16
MOST_EXPLAINED = 200


@dataclass(frozen=True, eq=False, repr=False)
class Predictor:
    """A model with its columns, its 90 % intervals and the region in which it was tested."""

    model: Regressor
    inputs: tuple[Variable, ...]
    target: Variable
    intervals: Intervals
    region: Region
    source: str
    synthetic: bool
    group_name: str | None
    verdict: Verdict | None = None  # A version-1 model file has none.
    credit: str = ""

    @classmethod
    def from_fit(cls, model: Regressor, dataset: Dataset, held_out: ArrayLike) -> Self:
        """Wrap a `model` fitted to the dataset.

        `held_out` are cross-validated predictions for its rows. If the dataset has groups, they
        must come from holding out whole groups. The intervals take the target's scale from a
        Committee, which has tried the logarithm, and the report takes it from them.
        """
        model.predict(dataset.X[:1])  # An unfitted model, or one for other columns, fails now.
        y, predicted = dataset.y, as_vector("held_out", held_out, len(dataset.y))
        sound, groups = ~dataset.doubtful, dataset.groups
        logarithmic = getattr(model, "logarithmic_", None)
        return cls(
            model=model,
            inputs=dataset.inputs,
            target=dataset.target,
            intervals=conformal_intervals(y, predicted, groups, logarithmic),
            region=region_of(dataset.X[sound], None if groups is None else groups[sound]),
            source=dataset.name,
            synthetic=dataset.synthetic,
            group_name=dataset.group_name,
            verdict=Verdict(root_mean_squared_error(y, predicted), r2_score(y, predicted)),
            credit=dataset.credit,
        )

    def __repr__(self) -> str:
        names = ", ".join(variable.label for variable in self.inputs)
        return f"<Predictor of {self.target.label} from {names}; learnt from {self.source}>"

    def predict(self, values: Any) -> Predictions:
        """Predict for a `DataTable`, a data frame or {name: value or values}, matched by name."""
        table = as_table(values)
        X, complete, reasons = self._encode(table)
        prediction, low, high = np.full((3, len(complete)), np.nan)
        prediction[complete] = self.predict_matrix(X)
        low[complete], high[complete] = self.intervals.bounds(prediction[complete])
        extrapolated = np.zeros_like(complete)
        for row, reason in zip(np.flatnonzero(complete), self._warnings(X), strict=True):
            extrapolated[row], reasons[row] = bool(reason), reason

        used = self.matched_columns(table)
        rest = DataTable(table.source, [column for column in table.columns if column not in used])
        outcome = matching_column(rest, self.target)
        measured = outcome.numbers() if outcome else np.full(len(complete), np.nan)
        if outcome and len(np.unique(measured[~np.isnan(measured)])) > 1:  # tests, and no goal
            numbers = [c for v, c in zip(self.inputs, used, strict=True) if not v.levels]
            for coded, code in codes_in([*numbers, outcome]).items():
                measured[coded], reasons[coded] = np.nan, f"{NOT_SCORED}: {code}"
        caution = self.verdict.caution if self.verdict else ""
        return Predictions(prediction, low, high, extrapolated, reasons, measured, caution)

    def predict_matrix(self, X: Array) -> Array:
        """Return the bare predictions for X, which has the columns of the dataset's own."""
        return np.maximum(self.model.predict(X), self.intervals.floor)

    def explain(self, values: Any) -> Explanation:
        """Share out among the inputs how far each row's prediction is from the tests' mean."""
        X, complete, _ = self._encode(as_table(values))
        inputs = self.separable_inputs()
        if len(inputs) > MOST_SHAPLEY_INPUTS or len(X) > MOST_EXPLAINED:
            raise InputError(
                f"Exact Shapley values are slow, so the limits are {MOST_SHAPLEY_INPUTS} inputs "
                f"and {MOST_EXPLAINED} rows. This model has {len(inputs)} inputs, and you gave "
                f"{len(X):,} rows."
            )
        count = min(PREDICTIONS_TO_EXPLAIN // 2 ** len(inputs), MOST_REFERENCES)
        references = self.region.rows[representative_rows(self.region.rows, count)]
        shapley = self.shapley(X, references)
        shares = np.full((len(complete), len(inputs)), np.nan)
        shares[complete] = shapley.values
        return Explanation(shapley.mean, dict(zip(inputs, shares.T, strict=True)))

    def shapley(self, X: Array, references: Array) -> Shapley:
        """A derived input follows the others, and so is credited only with its residual."""
        trend, inputs = self.derived.trend, list(self.separable_inputs().values())
        X, references = X - trend(X), references - trend(references)
        return shapley_values(lambda Z: self.predict_matrix(Z + trend(Z)), X, references, inputs)

    @cached_property
    def derived(self) -> Derived:
        return derived_inputs(self.region.rows, list(columns_by_input(self.inputs).values()))

    def free_inputs(self) -> dict[str, list[int]]:
        """The separable inputs that are not derived from others."""
        inputs = self.separable_inputs().items()
        return {name: columns for name, columns in inputs if columns not in self.derived.inputs}

    def separable_inputs(self) -> dict[str, list[int]]:
        """Each input's columns. Inputs that moved together in the tests count as one: "a & b"."""
        columns = list(columns_by_input(self.inputs).values())
        return {
            " & ".join(self.inputs[i].name for i in each): [j for i in each for j in columns[i]]
            for each in moving_together(self.region.rows, columns)
        }

    def tested_ranges(self) -> dict[Variable, str]:
        """Each input's levels or range, in words."""
        low, high = self.region.rows.min(axis=0), self.region.rows.max(axis=0)
        ranges = {}
        for variable, columns in columns_by_input(self.inputs).items():
            levels = listed(compress(variable.levels, high[columns]))
            ranges[variable] = levels or f"{low[columns[0]]:g} to {high[columns[0]]:g}"
        return ranges

    def matched_columns(self, table: DataTable) -> list[DataColumn]:
        """The table's column for each input, in the model's order."""
        found = [matching_column(table, variable) for variable in self.inputs]
        pairs = zip(self.inputs, found, strict=True)
        if missing := [v.name for v, column in pairs if not column or found.count(column) > 1]:
            raise InputError(
                f"The model needs {listed(missing)}, but found only {listed(table.names)} in "
                f"{table.source}. Add or rename them."
            )
        return [column for column in found if column]

    def _encode(self, table: DataTable) -> tuple[Array, Mask, list[str]]:
        """Return X for the rows that have every input, which those are, and what others lack."""
        columns = self.matched_columns(table)
        blanks = np.column_stack([column.blank for column in columns])
        complete: Mask = blanks.sum(axis=1) == 0
        reasons = [
            f"blank: {', '.join(v.name for v, b in zip(self.inputs, row, strict=True) if b)}"
            for row in blanks
        ]
        if not complete.any():
            raise InputError(
                f"{table.source} has no row with every input (line {table.lines[0]}, "
                f"{reasons[0]}). Supply the values."
            )
        pairs = zip(self.inputs, columns, strict=True)
        return (
            np.hstack([v.encode(column.take(complete)) for v, column in pairs]),
            complete,
            reasons,
        )

    def _warnings(self, X: Array) -> list[str]:
        """For each row, why it lies outside what was tested, or nothing if it does not."""
        tested, owners = self.tested_ranges(), column_owners(self.inputs)
        ranges = np.array([f"{variable.name} outside {tested[variable]}" for variable in owners])
        return [
            ("; ".join(ranges[beyond]) or "untested combination") if outside else ""
            for outside, beyond in zip(
                self.region.outside(X), self.region.beyond_range(X), strict=True
            )
        ]


def codes_in(columns: list[DataColumn]) -> dict[int, str]:
    """Name the missing-value code, such as "UCS -999", in each row that has one."""
    codes = {}
    for column in columns:
        known = np.flatnonzero(~column.blank)
        for row in known[missing_codes(column.numbers()[known])].tolist():
            codes[row] = f"{column.name} {column.cells[row]}"
    return codes


def matching_column(table: DataTable, variable: Variable) -> DataColumn | None:
    """The column of this name, unless it states another unit than the model's."""
    column = table.find(variable.name)
    # Brackets in the model's own name, as in "strength (peak)", need not hold a unit.
    accepted = {"", folded(variable.unit), folded(split_unit(variable.name)[1])}
    if column and variable.unit and folded(column.unit) not in accepted:
        raise InputError(
            f"{table.source}, column {quoted(column.name)}: the unit is {quoted(column.unit)}, but "
            f"the model's is {quoted(variable.unit)}. Convert the values, and label them so."
        )
    return column
