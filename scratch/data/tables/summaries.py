"""Rows under a header that are not tests: footnotes, totals, averages, and rows that shifted."""

import math
import re
from collections.abc import Callable
from functools import cache

import numpy as np

from scratch.data.tables.cells import BLANKS, folded, is_value, is_word, number_in, quoted
from scratch.data.tables.sheets import Row
from scratch.numerics.arrays import Array

SUMMARY_LABEL = re.compile(
    r"((grand |sub-? ?)?totals?|sum|mean|average|avg|median|st(d|andard)?\.? ?dev(iation)?"
    r"|min(imum)?|max(imum)?|summe|gesamt|mittelwert|moyenne|итого|всего|среднее|合计|总计|平均值?|합계|평균)"
    r"( values?| of .*| ?\(.*\))?[.:]?"
    r"|(average|mean) .*|.* (average|mean|total):?|summary.*"
)
# These count in any column, as where the replicates run 1, 2, 3, Mean.
MEAN_LABEL = re.compile(r"(mean|average|avg|mittelwert|moyenne|среднее|平均值?|평균)[.:]*")
# These could name a soil or a site, so they count only in the last row, if no other has them.
SPREAD_LABEL = re.compile(r"(s\.?d|std|c\.?o?\.?v|variance|range|count|ave)( ?\(?%\)?)?[.:]?")
STATISTICS: dict[str, Callable[[Array], float | np.floating]] = {
    "total": np.sum,
    "mean": np.mean,
    "standard deviation": lambda x: np.std(x, ddof=1),
    "population standard deviation": np.std,
}
MOST_SUMMARY_ROWS = 6
DIGITS = re.compile(r"(?:[.,](\d*))?(?:[eE]([-+]?\d+))? ?%?$")  # the decimals, and the exponent


def without_notes(body: list[Row]) -> list[Row]:
    """Drop footnotes: rows of words alone, set off from the end of the table by a gap."""
    end = len(body)
    while end > 0 and all(is_word(c) and not is_value(c) for c in body[end - 1].cells if c):
        end -= 1
    gaps = (i for i in range(max(end, 1), len(body)) if body[i].line > body[i - 1].line + 1)
    return body[: next(gaps, len(body))] if end > 0 else body


def faults_in(source: str, body: list[Row], names: list[str], allow_short: bool) -> dict[int, str]:
    """A message for each line that could be misread: a summary, or a row of the wrong width."""
    reasons = {line: f": each number is the {what} of its column" for line, what in footer(body)}
    if len(body) > 8 and body[0].cells == [str(n + 1) for n in range(max(len(names), 3))]:
        reasons[body[0].line] = ": it numbers the columns"
    labels = [summary_label(row.cells, names, body) for row in body]
    if all(labels):  # A table of means holds no tests to be confused with them.
        labels = [""] * len(body)
    faults, heading = {}, ""
    for (line, cells, _), label in zip(body, labels, strict=True):
        if label:
            place = f", column {cells.index(label) + 1}"
            reasons[line] = f"{place}: {quoted(label)} marks a row of totals or averages"
            if not any(map(is_value, cells)):
                heading = f": it stands under {quoted(label)}, which heads totals or averages"
        if any(cells[len(names) :]) or (not allow_short and len(cells) < len(names)):
            faults[line] = (
                f"{source}, line {line}: {len(cells)} cells, but the header has {len(names)}. "
                "Name every column, and put quotation marks round any cell that holds the "
                "separator, such as a decimal comma."
            )
        elif reason := reasons.get(line, heading):
            faults[line] = (
                f"{source}, line {line}{reason}. Delete the row. A study can instead take "
                f"--exclude-lines {line}, or --keep-lines {line} if it is a test."
            )
    return faults


def summary_label(cells: list[str], names: list[str], body: list[Row]) -> str:
    """The cell that marks a row as a summary of tests, or nothing."""
    first = next((cell for cell in cells if cell not in BLANKS), "")
    is_spread = cells is body[-1].cells and SPREAD_LABEL.fullmatch(folded(first))
    if is_spread and sum(first in row.cells for row in body) == 1:
        return first
    if SUMMARY_LABEL.fullmatch(folded(first)):
        return first
    named = (cell for name, cell in zip(names, cells, strict=False) if name)
    return next((cell for cell in named if MEAN_LABEL.fullmatch(cell.lower())), "")


def footer(body: list[Row]) -> list[tuple[int, str]]:
    """The last few lines, from the first that holds a statistic of the rows above, and its name."""

    @cache
    def column(position: int) -> Array:
        cells = ("".join(row.cells[position : position + 1]) for row in body)
        return np.clip(list(map(cache(number_in), cells)), -1e100, 1e100)

    for n_tests in range(max(len(body) - MOST_SUMMARY_ROWS, 3), len(body)):
        before, after = np.diff([row.line for row in body[n_tests - 2 : n_tests + 1]])
        cells = {i: c for i, c in enumerate(body[n_tests].cells) if not math.isnan(number_in(c))}
        if not cells or (n_tests < 5 and after <= before):
            continue
        for name in STATISTICS:
            if all(shows(cell, name, column(i)[:n_tests]) for i, cell in cells.items()):
                # A test can lie at the mean by chance, but seldom with values that no other has.
                n_new = sum(is_new(cell, column(i)[:n_tests]) for i, cell in cells.items())
                if after > before or n_new >= (1 if name == "total" else 2):
                    rest = [(row.line, "summary") for row in body[n_tests + 1 :]]
                    return [(body[n_tests].line, name), *rest]
    return []


def last_place(cell: str) -> float:
    """The worth of a number's last digit: 0.01 for "2.50", and 1e-10 for "1.14e-08"."""
    decimals, exponent = DIGITS.findall(cell)[0]
    return float(f"1e{int(exponent or 0) - len(decimals)}")


def shows(cell: str, statistic: str, values: Array) -> bool:
    """Whether a statistic of the values, rounded as the cell is, gives the cell."""
    values = values[~np.isnan(values)]
    return len(values) > 1 and math.isclose(
        STATISTICS[statistic](values), number_in(cell), abs_tol=0.51 * last_place(cell)
    )


def is_new(cell: str, values: Array) -> bool:
    """Whether a number of two digits or more is none of the values."""
    return number_in(cell) not in values and abs(number_in(cell)) >= 10 * last_place(cell)
