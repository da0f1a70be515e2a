"""Values that cannot be measurements, and values that may be slips. None is changed or dropped."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from scratch.data.tables.cells import quoted
from scratch.data.tables.table import DataColumn
from scratch.numerics.arrays import Array, Mask
from scratch.numerics.checks import InputError

# 99 and 99.9 are left out: they are honest percentages.
MISSING_CODE = re.compile(
    r"-99(\.9+)?|-?9{3,}(\.9+|\.25)?|-(8{3,}|7{3,})(\.[78]+)?|8{4,}|-?[67]999|-32768|-?32767|65535"
)
MOST_SET_LEVELS = 12  # A column with more was measured, not set.
FEWEST_ROWS = 8  # With fewer, nothing can be called unusual.
SMALLEST_SLIP = 2.5  # A slip of ten times may land only this far beyond the column's range.
SLIPS = [0.001, 0.01, 0.1, 10, 100, 1000, -1]  # a decimal point that moved, or a sign


@dataclass(frozen=True)
class Doubt:
    """A cell that may be a slip of the pen."""

    line: int
    column: str
    value: float
    reason: str


def doubts_in(
    columns: list[DataColumn], values: Array, X: Array, keep_lines: Collection[int]
) -> list[Doubt]:
    """Refuse a missing-value code, and list the other outliers. The last column is the target."""
    lines = columns[0].lines
    may_doubt = ~np.isin(lines, list(keep_lines))
    codes = np.column_stack([missing_codes(x) & may_doubt for x in values.T])
    if codes.any():
        row, j = np.argwhere(codes)[0]
        raise InputError(
            f"{columns[j].place(row)}: {quoted(columns[j].cells[row])} is a code for a missing "
            "value, far outside its column. Empty such cells, or add --exclude-lines "
            f"{' '.join(map(str, lines[codes.any(axis=1)][:200]))}. If it was measured, name its "
            "line in --keep-lines."
        )
    y = values[:, -1]
    strays = np.c_[stray_inputs(values[:, :-1], y), np.zeros(len(y), dtype=bool)]
    sound = np.flatnonzero(~strays.any(axis=1))
    if len(y) < FEWEST_ROWS or not sound.size:
        return []
    is_lone = ~is_repeated(X[sound], y[sound])
    strays[sound, -1] = is_lone & stray_targets(X[sound], y[sound])
    doubts = []
    for row, j in np.argwhere(strays):
        rest = values[~strays[:, j], j]
        reason = f"is unlike the others, which run from {rest.min():g} to {rest.max():g}"
        doubts.append(Doubt(int(lines[row]), columns[j].name, float(values[row, j]), reason))
    for row in sound[is_lone & ~strays[sound, -1] & slipped_targets(X[sound], y[sound])]:
        reason = "is over five times, or under a fifth of, what tests with such inputs give"
        doubts.append(Doubt(int(lines[row]), columns[-1].name, float(y[row]), reason))
    return sorted((d for d in doubts if d.line not in keep_lines), key=lambda doubt: doubt.line)


def looks_like_code(values: Array) -> Mask:
    codes = [value for value in np.unique(values) if MISSING_CODE.fullmatch(f"{value:.12g}")]
    return np.isin(values, codes)


def missing_codes(values: Array) -> Mask:
    """Codes such as −999 that are alone in being negative, or a whole range beyond the rest."""
    is_code = looks_like_code(values)
    rest = values[~is_code]
    if not rest.size:
        return np.zeros_like(is_code)
    beyond = np.maximum(rest.min() - values, values - rest.max())
    is_far: Mask = (beyond > np.ptp(rest)) | ((values < 0) & (rest.min() >= 0))
    return is_code & is_far


def stray_inputs(inputs: Array, y: Array) -> Mask:
    """Values that occur once, and lie beyond a gap or are a slip away from a repeated level.

    A zero dose, a level in a series, and a thawed test that is the weakest were chosen. But a
    quantity that hardly varies, such as a density, is not tested at zero or at ten times its value.
    """
    strays, is_level = np.zeros(inputs.shape, dtype=bool), in_a_series(inputs)
    for j, x in enumerate(inputs.T):
        levels, level_of, counts = np.unique(x, return_inverse=True, return_counts=True)
        is_far, is_used = beyond_a_gap(levels), counts >= 3
        is_designed = counts[~is_used].sum() <= 3 or is_used.sum() == 1
        slips = np.kron(levels[(counts > 1) & (len(levels) <= MOST_SET_LEVELS)], SLIPS)
        is_slip = is_designed & np.isclose(levels[:, None], slips, atol=0).any(axis=1)
        rest = np.abs(levels[~is_far])
        is_narrow = rest.max() < np.where(x == 0, 4 / 3, 2) * rest.min()
        is_chosen = is_level[:, j] | (x == 0) | ((x > 0) & (np.sum(x > 0) == 1) & (y == y.min()))
        is_odd = np.where(is_chosen, is_far[level_of] & is_narrow, (is_far | is_slip)[level_of])
        strays[:, j] = is_odd & (counts[level_of] == 1)
    return strays


def in_a_series(inputs: Array) -> Mask:
    """The levels at which one input was varied, once each, while the others kept a base test's."""
    is_varied = np.zeros(inputs.shape, dtype=bool)
    for j, x in enumerate(inputs.T):
        levels, counts = np.unique(x, return_counts=True)
        has_base = counts.max() >= 3 * np.sort(counts)[:-1].max(initial=1)
        if has_base and np.mean(counts == 1) >= 0.5 and len(levels) <= MOST_SET_LEVELS:
            is_varied[:, j] = x != levels[counts.argmax()]
    is_level: Mask = is_varied & (is_varied.sum(axis=1, keepdims=True) == 1)
    return is_level & bool(is_varied.sum() > 1)


def is_repeated(X: Array, y: Array) -> Mask:
    """The rows whose target was measured again with the same inputs, to within a factor of two."""
    order = np.lexsort(np.c_[y, X].T)
    X, y = X[order], y[order]
    agree = np.all(X[1:] == X[:-1], axis=1) & (np.diff(y) <= np.abs(y[1:] + y[:-1]) / 3)
    return np.asarray(np.r_[agree, False] | np.r_[False, agree])[np.argsort(order)]


def stray_targets(X: Array, y: Array) -> Mask:
    """Targets beyond a gap, unless an input lies beyond those of the rest, as a control's does."""
    is_stray = beyond_a_gap(y)
    is_inside = (X[~is_stray].min(axis=0) <= X) & (X[~is_stray].max(axis=0) >= X)
    return np.asarray(is_stray & is_inside.all(axis=1))


def beyond_a_gap(values: Array) -> Mask:
    """The few highest or lowest values, if a gap parts them from the rest."""
    is_beyond = np.zeros(len(values), dtype=bool)
    most = np.clip(len(values) // 100, np.clip(len(values) // 8, 1, 3), 10)
    for signed in (values, -values):
        ordered = np.sort(signed)
        for count in range(1, most + 1):
            # The lowest is left out of a large rest, since it may be a stray too.
            if is_apart(ordered[-count], ordered[len(values) >= FEWEST_ROWS : -count]):
                is_beyond |= signed >= ordered[-count]
    return is_beyond


def is_apart(value: float, rest: Array) -> bool:
    """Whether the gap up to `value` is wide beside the spread of the sorted `rest` (Dixon's test).

    A skewed column has wide gaps in its tail, but not on a logarithmic scale. So where the
    values have one sign, the gap must be wide on that scale.
    """
    signed = rest[rest != 0]
    if len(signed) < 3:
        return False
    chance = 0.5 + 24 / len(signed)  # Small samples have wide gaps by chance.
    is_far = value - rest[-1] > 1.5 * chance * np.ptp(rest)
    if value * signed[0] <= 0 or signed[0] * signed[-1] < 0:
        has_wrong_sign = len(rest) > 12 and -rest[-1] > 0 and value >= -np.percentile(rest, 75)
        return bool(is_far or has_wrong_sign)
    gap, tail = np.abs(np.log([value / signed[-1], signed[-1] / np.median(signed)]))
    if abs(value) < abs(signed[-1]):  # A column that runs down to zero has wide gaps there.
        tail *= 1.5
    return bool(gap > chance * tail and (is_far or gap > np.log(SMALLEST_SLIP)))


def slipped_targets(X: Array, y: Array) -> Mask:
    """Targets that are about ten times, or a tenth of, what the other rows lead one to expect.

    Such a slip can lie inside its column's range. The expectation is a plain least-squares fit
    to the inputs' ranks, made for y and for log y. A row must be far from both, or from the second
    if it has replicates. Each input's zero has a term, so a control is compared only with controls.
    """
    slipped = np.zeros(len(y), dtype=bool)
    if np.sum(y <= 0) <= 2 < len(y):  # A lone 0 or −1, as for a broken specimen, is judged too.
        y = np.where(y > 0, y, y[y > 0].min() / 10)
    rows = np.flatnonzero(y > 0)
    if len(rows) < FEWEST_ROWS + 2 * X.shape[1]:
        return slipped
    ranks = np.column_stack([np.searchsorted(np.sort(x), x) for x in X[rows].T]) / len(rows)
    terms = np.c_[np.ones(len(rows)), ranks, X[rows] == 0]
    directions, strengths, _ = np.linalg.svd(terms, full_matrices=False)
    basis = directions[:, strengths > 1e-9 * strengths[0]]
    freedom = np.maximum(1 - np.sum(basis**2, axis=1), 1e-9)  # 1 − the row's leverage

    def misfit(target: Array) -> tuple[Array, Array]:
        """Each row's leave-one-out error, and its size in robust standard deviations."""
        residual = target - basis @ (basis.T @ target)
        size = np.abs(residual) / np.sqrt(freedom)
        rounding = 1e-9 * (np.max(np.abs(target)) or 1.0)
        return residual / freedom, size / (1.48 * np.median(size) + rounding)

    (decades, log_size), (_, size) = misfit(np.log10(y[rows])), misfit(y[rows])
    _, test_of, counts = np.unique(X[rows], axis=0, return_inverse=True, return_counts=True)
    is_far = (size > 2.5) | (counts[test_of.ravel()] > 2)
    slipped[rows] = (np.abs(decades) > 0.7) & (log_size > 5) & is_far
    return slipped
