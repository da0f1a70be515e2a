"""What an engineer asks next: how the target varies with each input, why, and by what equation."""

import re
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from scratch.data import Dataset, Predictor, Variable
from scratch.data.predictors.predictions import Explanation
from scratch.data.tables.cells import split_unit
from scratch.data.tables.variables import column_owners
from scratch.explain import representative_rows, response_curve, response_surface
from scratch.explain.response import Curve, Surface, distances_from_medians
from scratch.explain.shapley import MOST_SHAPLEY_INPUTS
from scratch.learn import ShortEquation
from scratch.learn.splits import Fold
from scratch.numerics.arrays import Array, Indices
from scratch.studies.strength.choosing import score_folds
from scratch.studies.strength.effort import Effort
from scratch.studies.strength.rows import Rows, at_most
from scratch.studies.strength.scores import Scores

# n tests, each explained against all n, take n² predictions for every subset of the inputs.
SHAPLEY_PREDICTIONS = 2**16
MOST_SHAPLEY_ROWS = 20
CENTRAL = 1.5  # A row is central within this many times the least distance from the medians.
FLOOR_SHARE = 0.1  # The least target is a floor if more than this share of the tests give it.
MOST_DOTS = 2_000  # Each test that is drawn beside a curve takes two predictions.


@dataclass(frozen=True, eq=False)
class Response:
    """The prediction along one input, and its 90 % interval. Inputs that move with it follow."""

    variable: Variable
    curve: Curve = field(repr=False)
    low: Array = field(repr=False)
    high: Array = field(repr=False)
    logarithmic: bool  # the target's scale

    @property
    def levels(self) -> list[str]:
        """A category's level at each point of the curve. Empty for a number."""
        levels = self.variable.levels
        return [levels[int(place)] for place in self.curve.values] if levels else []


@dataclass(frozen=True, eq=False)
class Contour:
    """The prediction over two inputs."""

    first: Variable
    second: Variable
    surface: Surface = field(repr=False)
    logarithmic: bool  # the target's scale


@dataclass(frozen=True, eq=False, repr=False)
class Contributions(Explanation):
    """The Shapley values of some tests."""

    rows: Indices  # of the dataset


@dataclass(frozen=True, eq=False, repr=False)
class Equation:
    """A short formula fitted to all rows. `scores` come from choosing it afresh in each fold."""

    model: ShortEquation
    inputs: tuple[Variable, ...]
    target: Variable
    scores: Scores

    @property
    def coefficients(self) -> dict[str, float]:
        """Each term's coefficient, by name. In a power law, that of LN(x) is x's exponent."""
        columns, model = self._column_names(None), self.model
        amounts = model.amounts(columns)
        terms = (
            "*".join(f"LN({amounts[k]})" if logged else columns[k] for k, logged in term)
            for term in model.terms_
        )
        return {"constant": model.constant_, **dict(zip(terms, model.coef_.tolist(), strict=True))}

    def text(self, names: list[str] | None = None) -> str:
        """Return the right-hand side, with `names` for the inputs: their own, or cells like A2."""
        return self.model.text(self._column_names(names))

    def _column_names(self, names: list[str] | None) -> list[str]:
        test = level_test if names else '({}="{}")'.format
        names = names or [bare_name(variable, self.inputs) for variable in self.inputs]
        columns = []
        for name, variable in zip(names, self.inputs, strict=True):
            columns += [test(name, level) for level in variable.levels] or [name]
        return columns

    def __repr__(self) -> str:
        return f"{bare_name(self.target, ())} = {self.text()}"


def level_test(cell: str, level: str) -> str:
    """A spreadsheet's test that a cell holds a level.

    Once typed, TRUE, 1:3 or May-1 is no longer text. COUNTIF converts its criterion likewise.
    """
    text = level.replace('"', '""')
    if not re.search(r"\d|^(true|false)$", level.lower()):
        return f'({cell}="{text}")'
    return f'COUNTIF({cell},"={text}")'


def bare_name(variable: Variable, others: tuple[Variable, ...]) -> str:
    """The name as one word and with no unit, or else in square brackets."""
    name = split_unit(variable.name)[0].replace(" ", "_")
    is_shared = sum(split_unit(v.name)[0].replace(" ", "_") == name for v in others) > 1
    return name if name.isidentifier() and not is_shared else f"[{variable.name}]"


def equation_of(
    dataset: Dataset, rows: Rows, folds: list[Fold], effort: Effort, seed: int
) -> Equation:
    scores = score_folds(ShortEquation(), rows, folds, effort, seed).scores
    model = rows.fit_all(ShortEquation(), effort.fitting_rows, seed)
    return Equation(model, dataset.inputs, dataset.target, scores)


def typical_test(X: Array, y: Array, errors: Array) -> Array:
    """Of the most central rows of X, return the one whose held-out error is least.

    A model remembers a lucky or unlucky test, so every curve through one would have a kink there.
    If many targets lie on a floor, as with soils that do not heave, curves there would be flat.
    """
    distances, on_floor = distances_from_medians(X), y == y.min()
    if on_floor.mean() > FLOOR_SHARE:
        distances[on_floor] = np.inf
    central = np.flatnonzero(distances <= CENTRAL * distances.min())
    return np.array(X[central[np.abs(errors[central]).argmin()]])


def responses_of(predictor: Predictor, X: Array, y: Array, base: Array) -> dict[str, Response]:
    """Return a curve for each input, all through the row `base`, beside the tests X and y."""
    drawn, owners = at_most(MOST_DOTS, np.arange(len(X)), 0), column_owners(predictor.inputs)
    logarithmic, responses = predictor.intervals.logarithmic, {}
    curve_along = partial(response_curve, predictor.predict_matrix, X[drawn], y[drawn], base=base)
    curve_along = partial(curve_along, region=predictor.region, derived=predictor.derived)
    for name, columns in predictor.free_inputs().items():
        variable = owners[columns[0]]
        curve = curve_along(columns, number=not variable.levels, logarithmic=logarithmic)
        low, high = predictor.intervals.bounds(curve.predicted)
        responses[name] = Response(variable, curve, low, high, logarithmic)
    return responses


def contour_of(predictor: Predictor, X: Array, base: Array, ranking: list[str]) -> Contour | None:
    """Take the first two inputs of `ranking` that are numbers with over two tested values."""
    inputs, owners = predictor.separable_inputs(), column_owners(predictor.inputs)
    numbers = [inputs[name] for name in ranking if len(np.unique(X[:, inputs[name][0]])) > 2]
    if len(numbers) < 2:
        return None
    f, (first, second), region = predictor.predict_matrix, numbers[:2], predictor.region
    derived = predictor.derived
    surface = response_surface(f, X, first, second, base=base, region=region, derived=derived)
    return Contour(owners[first[0]], owners[second[0]], surface, predictor.intervals.logarithmic)


def contributions_of(predictor: Predictor, X: Array, rows: Indices) -> Contributions | None:
    """Explain a few representative `rows` of X, unless there are too many inputs."""
    inputs = predictor.separable_inputs()
    if len(inputs) > MOST_SHAPLEY_INPUTS:
        return None
    count = min(int(np.sqrt(SHAPLEY_PREDICTIONS / 2 ** len(inputs))), MOST_SHAPLEY_ROWS)
    rows = rows[representative_rows(X[rows], count)]
    shapley = predictor.shapley(X[rows], X[rows])
    return Contributions(shapley.mean, dict(zip(inputs, shapley.values.T, strict=True)), rows)
