"""An equation short enough to print: a few terms, chosen from many.

A *factor* is an input or its logarithm, and a *term* is one factor or the product of two. Each form
is a least-squares fit to a few terms:

    linear       y = a + b·x₁ + c·x₂
    products     y = a + b·x₁ + c·x₁·ln x₂ + d·x₃²
    power law    ln y = a + b·ln x₁ + c·x₂,  that is  y = eᵃ · x₁ᵇ · exp(c·x₂)

An input that starts at zero, as a count of cycles does, is first moved up by one step: ln(N + 1).
One that is never positive, as a frost in °C, has its sign turned: ln(−T).
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from scratch.learn.base import GroupedRegressor, checked_names
from scratch.learn.intervals import FEWEST_SCORES
from scratch.learn.linear import LinearRegression
from scratch.learn.replicates import near_replicate_groups
from scratch.learn.scaling import correlation_matrix, spans_decades
from scratch.numerics.arrays import Array, Indices
from scratch.numerics.checks import check_count

MULTIPLIED_INPUTS = 12  # Of more inputs than this, only the most useful enter products.
NEGLIGIBLE = 1e-9  # a share of variance that is rounding error
LEAST_NEW = 1e-3  # A term with less variance of its own than this would cancel another.
LEAST_INTERACTION = 0.05  # of the variance that it has in a full factorial design
SWAP_ROUNDS = 3
LARGEST_EXPONENT = 300


class Factor(NamedTuple):
    column: int
    logged: bool


Term = tuple[Factor, ...]


@dataclass(eq=False)
class ShortEquation(GroupedRegressor):
    """The best linear equation, power law or sum of products that has at most `max_terms` terms.

    `fit` chooses the terms, so cross-validation scores that choice too. A term must earn its place:
    the equation kept has the least n ln(squared error) + k ln n + ln C(p, k), for k terms of p: the
    extended Bayesian information criterion (γ = ½), which charges for the search. Rows of one group
    err together, so n counts the `groups`. Without nine of those, it counts near-replicate groups.

    After `fit`: `form_`, `columns_` (those that it uses), and `text`. Coefficients are rounded as
    printed. Where the text would take the logarithm of zero or less, `predict` takes that of the
    least value tested.
    """

    max_terms: int = 6

    def _fit(self, X: Array, y: Array, groups: Indices | None = None) -> None:
        if groups is None or groups.max() + 1 < FEWEST_SCORES:
            groups = near_replicate_groups(X, y)
        most, n = check_count("max_terms", self.max_terms), int(groups.max()) + 1
        self.signs_: Array = np.where(X.max(axis=0) > 0, 1, -1)
        amounts = self.signs_ * X
        self.lowest_: Array = amounts.min(axis=0)
        self.shifts_ = [first_step(x) if x.min() == 0 else 0.0 for x in amounts.T]
        self.spans_decades_ = spans_decades(y)
        tried: list[tuple[float, int, str, list[Term]]] = []
        for form, candidates in self._candidates(X, y).items():
            table, target = self._values(candidates, X), np.log(y) if form == "power law" else y
            for chosen in best_subsets(table, target, min(most, room_for(form, n, X.shape[1]))):
                terms = [candidates[k] for k in chosen]
                self._fit_terms(form, terms, X, y)
                error = self._squared_error(X, y) / (y.var() or 1) + NEGLIGIBLE**2
                charge = len(terms) * math.log(n) + math.log(math.comb(len(candidates), len(terms)))
                tried.append((n * math.log(error) + charge, len(tried), form, terms))
        self._fit_terms(*min(tried)[2:], X, y)
        self._round(X)
        self.columns_ = sorted({factor.column for term in self.terms_ for factor in term})

    def _candidates(self, X: Array, y: Array) -> dict[str, list[Term]]:
        """Return the terms that each form may choose from."""
        plain = [Factor(column, False) for column in range(X.shape[1])]
        # With two values, an input and its logarithm are the same thing, unless in a power law.
        lowest = list(enumerate(self.lowest_))
        curved = [Factor(k, True) for k, low in lowest if low >= 0 and len(set(X[:, k])) > 2]
        logs = [Factor(k, True) for k, low in lowest if low > 0 or (k, True) in curved]
        useful: Sequence[int] = range(X.shape[1])
        if len(useful) > MULTIPLIED_INPUTS:
            *_, useful = best_subsets(X, y, MULTIPLIED_INPUTS)
        factors = [factor for factor in plain + curved if factor.column in useful]
        pairs = combinations_with_replacement(factors, 2)
        values = dict(zip(factors, self._values([(f,) for f in factors], X).T, strict=True))
        products = [
            (a, b)
            for a, b in pairs
            if (a.column != b.column or a == b) and can_interact(values[a], values[b])
        ]
        forms: dict[str, list[Term]] = {
            "linear": [(factor,) for factor in plain],
            "products": [*((factor,) for factor in plain + curved), *products],
        }
        if y.min() > 0:
            forms["power law"] = [(factor,) for factor in logs + plain]
        return forms

    def _values(self, terms: list[Term], X: Array) -> Array:
        """Return each term for each row, (n_rows, n_terms)."""
        values = np.ones((len(terms), len(X)))
        for product, term in zip(values, terms, strict=True):
            for column, logged in term:
                x = X[:, column]
                if logged:
                    x, shift = self.signs_[column] * x, self.shifts_[column]
                    x = np.log(np.where(x + shift > 0, x, self.lowest_[column]) + shift)
                product *= x
        return values.T

    def _fit_terms(self, form: str, terms: list[Term], X: Array, y: Array) -> None:
        self.form_, self.terms_, self.constant_ = form, terms, float(y.mean())
        self.coef_: Array = np.zeros(0)
        if terms:
            target = np.log(y) if form == "power law" else y
            line = LinearRegression().fit(self._values(terms, X), target)
            self.coef_, self.constant_ = line.coef_, line.intercept_
        if terms and form == "power law":
            # A fit to logarithms runs low, so scale it to have the right mean. Over decades, the
            # largest value or two would set that scale, so there the mean ratio is put right.
            self.constant_ = 1.0
            shape = self._predict(X)
            scale = np.mean(y / shape) if self.spans_decades_ else y.sum() / shape.sum()
            self.constant_ = float(scale)

    def _squared_error(self, X: Array, y: Array) -> float:
        """Return the mean squared error. Over decades, a power law's is that of its ratios.

        Those are brought to y's unit at y's geometric mean, as Box and Cox compare two scales.
        """
        if self.form_ == "power law" and self.spans_decades_:
            return float(np.var(np.log(self._predict(X) / y)) * np.exp(2 * np.log(y).mean()))
        return float(np.mean((self._predict(X) - y) ** 2))

    def _round(self, X: Array) -> None:
        """Keep four digits, or as many more as hold the fit to a thousandth of its spread."""
        exact, numbers = self._predict(X), [self.constant_, *self.coef_]
        for digits in range(4, 18):
            self.constant_, *coefficients = (float(f"{number:.{digits}g}") for number in numbers)
            self.coef_ = np.array(coefficients)
            if np.abs(self._predict(X) - exact).max() <= 1e-3 * (np.ptp(exact) or abs(exact[0])):
                return

    def _predict(self, X: Array) -> Array:
        total = self._values(self.terms_, X) @ self.coef_
        if self.form_ == "power law":
            return self.constant_ * np.exp(np.clip(total, -LARGEST_EXPONENT, LARGEST_EXPONENT))
        return self.constant_ + total

    def text(self, names: Sequence[str] | None = None) -> str:
        """Return the right-hand side as a spreadsheet reads it: "3.1*cement^0.82*EXP(-0.04*N)".

        `names` has one name or cell, such as "A2", for each column of X. Unset, they are a data
        frame's own, or x1, x2, …
        """
        self._require_fit()
        names = checked_names(names, getattr(self, "feature_names_in_", []), self.n_features_in_)
        amounts = self.amounts(names)
        bases = [x if x == name else f"({x})" for x, name in zip(amounts, names, strict=True)]
        powers, summands = "", []
        for term, coefficient in zip(self.terms_, self.coef_.tolist(), strict=True):
            factors = [f"LN({amounts[k]})" if logged else names[k] for k, logged in term]
            if self.form_ == "power law" and term[0].logged:
                powers += f"*{bases[term[0].column]}^{written(coefficient)}"
            elif len(term) > len(set(term)):
                summands.append((coefficient, f"*{factors[0]}^2"))
            else:
                summands.append((coefficient, "*" + "*".join(factors)))
        if self.form_ != "power law":
            return written_sum([(self.constant_, ""), *summands])
        exponential = f"*EXP({written_sum(summands)})" if summands else ""
        return written(self.constant_) + powers + exponential

    def amounts(self, names: Sequence[str]) -> list[str]:
        """Return what the logarithm of each column is taken of: "w", "N+1" or "-T"."""
        return [
            ("-" if sign < 0 else "") + name + (f"+{written(shift)}" if shift else "")
            for name, sign, shift in zip(names, self.signs_, self.shifts_, strict=True)
        ]


def room_for(form: str, n_rows: int, n_inputs: int) -> int:
    """Return how many terms the rows can bear. A search needs three rows a term.

    One term for each input is no search, and needs only two rows to spare.
    """
    has_room_for_all = form != "products" and n_inputs <= n_rows - 2
    return max(n_rows // 3, n_inputs if has_room_for_all else 0)


def first_step(x: Array) -> float:
    """Return the least value above zero, to one digit."""
    return float(f"{x[x > 0].min():.1g}") if x.any() else 0.0


def can_interact(a: Array, b: Array) -> bool:
    """Whether the rows can tell a·b from a sum of a and b. Varied one at a time, they cannot."""
    a, b = (a - a.mean()) / (a.std() or 1), (b - b.mean()) / (b.std() or 1)
    plane = np.column_stack([np.ones(len(a)), a, b])
    left_over = a * b - plane @ np.linalg.lstsq(plane, a * b)[0]
    return bool(left_over.var() > LEAST_INTERACTION)


def written(number: float) -> str:
    return repr(number).removesuffix(".0")


def written_sum(summands: list[tuple[float, str]]) -> str:
    """Turn [(1, ""), (-2, "*x")] into "1 - 2*x"."""
    (first, factors), *rest = summands
    signed = (f" {'-' if number < 0 else '+'} {written(abs(number))}{x}" for number, x in rest)
    return written(first) + factors + "".join(signed)


def best_subsets(table: Array, y: Array, most: int) -> Iterator[list[int]]:
    """Yield the best 0, 1, … `most` columns of `table` for a linear fit to y, by stepwise search.

    Each step adds the best column, and then swaps each chosen one in turn for any that is better.
    """
    r = correlation_matrix(np.column_stack([table, y]))
    chosen: list[int] = []
    yield []
    while len(chosen) < most and (gains := gains_of_adding(r, chosen)).max() > NEGLIGIBLE:
        chosen.append(int(np.argmax(gains >= gains.max() - NEGLIGIBLE / 2)))
        for _ in range(SWAP_ROUNDS * len(chosen)):
            oldest = chosen.pop(0)
            gains = gains_of_adding(r, chosen)
            is_beaten = gains.max() > gains[oldest] + NEGLIGIBLE
            chosen.append(int(gains.argmax()) if is_beaten else oldest)
        yield sorted(chosen)


def gains_of_adding(r: Array, chosen: list[int]) -> Array:
    """Return the share of y's variance that each column would explain beyond those `chosen`.

    `r` holds the correlations of the columns, with y last. Take the chosen columns' part out of a
    column and out of y: the gain is the square of the covariance left, over the variance left.
    """
    slopes = np.linalg.solve(r[np.ix_(chosen, chosen)], r[chosen])
    variance = r.diagonal() - np.sum(r[chosen] * slopes, axis=0)
    covariance = r[-1] - r[-1, chosen] @ slopes
    gains: Array = covariance**2 / np.where(variance > LEAST_NEW, variance, np.inf)
    return gains[:-1]
