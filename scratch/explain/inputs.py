"""Inputs as sets of columns, and the inputs that a table did not vary independently.

Chapter 11 shows why it matters: a model that is asked about combinations which cannot occur
answers with guesses. Two inputs that *move together* are varied as one. A *derived* input, such
as a degree of saturation beside water content and density, is recomputed as the others vary.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, combinations

import numpy as np
from numpy.typing import ArrayLike

from scratch.learn.linear import LinearRegression
from scratch.learn.scaling import column_spread, correlation_matrix
from scratch.numerics.arrays import Array
from scratch.numerics.checks import InputError, as_matrix, check_count

Inputs = Sequence[Sequence[int]]  # the columns of each input: a category has one for each level

PAIR_R2 = 0.81  # Two inputs move together if |r| is 0.9 or more.
DERIVED_R2 = 0.98  # An input is derived if the others leave it next to no freedom.


def checked_inputs(inputs: Inputs | None, n_columns: int) -> list[list[int]]:
    """Return each input's column numbers. By default each column is an input."""
    if inputs is None:
        return [[column] for column in range(n_columns)]
    if not len(inputs) or not all(np.ndim(each) == 1 and len(each) for each in inputs):
        raise InputError(f"inputs must list each input's columns, as [[0], [1, 2]], not {inputs}.")
    name, last = "A column number in inputs", n_columns - 1
    return [[check_count(name, k, at_least=0, at_most=last) for k in each] for each in inputs]


def moving_together(X: ArrayLike, inputs: Inputs | None = None) -> list[list[int]]:
    """Sort the inputs, by number, into sets that move together: [[0, 1], [2]].

    Cement and lime dosed in step are a set, as are a soil's name and its liquid limit. Any one
    of a set can stand in for another, so only the whole set has an importance or a curve. A
    derived input joins no set.
    """
    table = as_matrix("X", X)
    columns = checked_inputs(inputs, table.shape[1])
    r2, derived = pairwise_r2(table, columns), derived_inputs(table, columns).inputs

    def are_linked(i: int, j: int) -> bool:
        if max(r2[i, j], r2[j, i]) < PAIR_R2 or columns[i] in derived or columns[j] in derived:
            return False
        # A grid of levels was varied independently, even if a control, far from it, gives a high r.
        n_pairs, a, b = n_combinations(table, [columns[i], columns[j]])
        return n_pairs <= max(a, b, (a - 1) * (b - 1))

    # Each member is linked to its set's leader, so no chain of links joins independent inputs.
    sets: dict[int, list[int]] = {}
    for one in sorted(range(len(columns)), key=lambda k: -len(columns[k])):
        leader = next((other for other in sets if are_linked(one, other)), one)
        sets.setdefault(leader, []).append(one)
    return sorted(map(sorted, sets.values()))


@dataclass(frozen=True, eq=False)
class Derived:
    """A table of `tests`, and the columns of each of its derived `inputs`."""

    tests: Array
    inputs: list[list[int]]

    def trend(self, X: Array) -> Array:
        """Return what the other columns of X give for each derived one, and 0 for themselves.

        So X − trend(X) holds a derived input's residual. Vary the others there, add the trend
        again, and the derived input has followed them.
        """
        trend, free = np.zeros_like(X), np.setdiff1d(range(X.shape[1]), [*chain(*self.inputs)])
        tested, new = self.tests[:, free], X[:, free]
        for columns in self.inputs:
            x = self.tests[:, columns]
            if columns[1:]:  # A category takes the level whose tests are nearest, on average.
                centres = x.T @ tested / x.sum(axis=0)[:, None]
                distances = np.linalg.norm((new[:, None] - centres) / column_spread(tested), axis=2)
                trend[:, columns] = np.eye(len(columns))[distances.argmin(axis=1)]
                continue
            line = LinearRegression().fit(tested, x)
            power_law = LinearRegression().fit(logged(tested, tested), logged(x, x))
            if power_law.score(logged(tested, tested), logged(x, x)) > line.score(tested, x):
                fitted = power_law.predict(logged(new, tested))
                trend[:, columns[0]] = np.exp(fitted) if x.min() > 0 else fitted
            else:
                trend[:, columns[0]] = line.predict(new)
        return trend


def derived_inputs(tests: Array, inputs: list[list[int]]) -> Derived:
    """Find the inputs that several others determine, though no one of them does alone.

    A number is determined if a sum or a power law of the others gives it. Each of w, ρ and
    Sr = f(w, ρ) is, so which is derived? The one that leaves the others uncorrelated, which has the
    greatest variance inflation factor, 1 / (1 − R²); or, failing that, the last in the table.
    """
    r2, n_rows = pairwise_r2(tests, inputs), len(tests)
    derived = [k for k in range(len(inputs)) if names_a_combination(tests, inputs, k, r2)]
    correlations = np.array([correlation_matrix(X) for X in (tests, logged(tests, tests))])
    while True:
        kept = [k for k in range(len(inputs)) if k not in derived]
        columns = [column for k in kept for column in inputs[k]]
        r = correlations[:, columns][:, :, columns]
        inverse = np.linalg.inv(r + 1e-9 * np.eye(len(columns)))  # The ridge allows an exact sum.
        vif = np.maximum(inverse * r, 1).max(axis=0).diagonal()  # A constant column's r is 0.
        determined = {
            inputs.index([column]): factor
            for column, factor in zip(columns, vif, strict=True)
            if [column] in inputs and adjusted(1 - 1 / factor, len(vif) - 1, n_rows) >= DERIVED_R2
        }
        if not determined:
            return Derived(tests, [inputs[k] for k in derived if r2[k, kept].max() < DERIVED_R2])
        *others, worst = sorted(determined, key=determined.__getitem__)
        # Chance alone gives correlations up to about 2 / √n.
        are_independent = all(r2[pair] < 4 / n_rows for pair in combinations(others, 2))
        derived.append(worst if are_independent else max(determined))


def names_a_combination(tests: Array, inputs: list[list[int]], k: int, r2: Array) -> bool:
    """Whether input k is a category such as a mix's name: a level for each pair of doses."""
    fixed = [each for i, each in enumerate(inputs) if i != k and r2[i, k] >= DERIVED_R2]
    together, *alone = n_combinations(tests, fixed)
    return together == len(inputs[k]) > max(alone, default=together)


def n_combinations(table: Array, inputs: list[list[int]]) -> list[int]:
    """Count the distinct values of all the `inputs` together, and then of each alone."""
    return [len(np.unique(table[:, each], axis=0)) for each in [[*chain(*inputs)], *inputs]]


def pairwise_r2(table: Array, inputs: list[list[int]]) -> Array:
    """Return at [i, j] the share of input i's variance that input j explains, by value or rank."""
    r2 = np.zeros((len(inputs), len(inputs)))
    for r in correlation_matrix(table), rank_correlations(table):
        for j, given in enumerate(inputs):
            slopes = np.linalg.lstsq(r[np.ix_(given, given)], r[given], rcond=1e-10)[0]
            of_columns = np.sum(slopes * r[given], axis=0).tolist()
            for i, wanted in enumerate(inputs):
                share = sum(of_columns[column] for column in wanted) / len(wanted)
                r2[i, j] = max(r2[i, j], adjusted(share, len(given), len(table)))
    # Five soils cannot tell five of their properties apart, however those are correlated.
    for x in table.T:
        _, first, level = np.unique(x, return_index=True, return_inverse=True)
        if len(first) <= len(inputs):
            is_fixed = (table == table[first][level]).all(axis=0) & (np.ptp(table, axis=0) > 0)
            if len(fixed := [i for i, k in enumerate(inputs) if is_fixed[k].all()]) >= len(first):
                r2[np.ix_(fixed, fixed)] = 1
    return r2


def adjusted(r2: float, n_terms: int, n_rows: int) -> float:
    """Return the adjusted R², which takes out what chance would explain; 0 for too few rows."""
    freedom = n_rows - 1 - n_terms
    return 1 - (1 - r2) * (n_rows - 1) / freedom if freedom >= 4 else 0.0


def logged(X: Array, tests: Array) -> Array:
    """Take the logarithm of each column that is positive in all the tests."""
    least = tests.min(axis=0)
    return np.asarray(np.log(np.maximum(X, least), out=X.copy(), where=least > 0))


def rank_correlations(table: Array) -> Array:
    """Return the correlations of the columns' ranks, which catch two that rise along a curve."""
    ranks = np.column_stack([np.unique(x, return_inverse=True)[1] for x in table.T])
    return correlation_matrix(ranks.astype(float))


def is_one_hot(block: Array) -> bool:
    """Whether each row has a single 1 among zeros, as the columns of a category do."""
    return bool(np.all(block.sum(axis=1) == 1) and np.isin(block, [0, 1]).all())
