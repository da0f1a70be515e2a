"""From an xlsx workbook to rows of text, as a spreadsheet shows them."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import iterparse

from scratch.data.files import read_bytes
from scratch.data.tables import sheets
from scratch.data.tables.cells import Stored, folded, is_value, listed, tidy
from scratch.data.tables.sheets import Row, Sheet, filled_rows
from scratch.numerics.checks import InputError

MAX_UNPACKED_BYTES = 200_000_000
LAST_ROW = 1_048_576
LITERAL = re.compile(r'"[^"]*"|[\\_].|\[[^\]]*\]')  # The parts of a number format that are no code.


def workbook_sheet(path: Path, name: str | None) -> Sheet:
    """Return the named sheet, or the only one that holds a table of numbers."""
    book = read_workbook(path, name)
    tables = [title for title, sheet in book.items() if holds_numbers(sheet.rows)]
    if len(tables) > 1:
        raise InputError(
            f"{path} has tables on the sheets {listed(tables)}. Choose one with --sheet."
        )
    sheet = book[tables[0]] if tables else max(book.values(), key=lambda s: len(s.rows))
    width = max((len(row.cells) for row in sheet.rows), default=0)
    for row in sheet.rows:
        row.cells.extend([""] * (width - len(row.cells)))
    return sheet


def holds_numbers(rows: list[Row]) -> bool:
    return any(sum(map(is_value, row.cells)) > 1 for row in rows[: 2 * sheets.MAX_TITLE_ROWS])


def read_workbook(path: Path, name: str | None) -> dict[str, Sheet]:
    """Return the named sheet, or every visible one."""
    try:
        from openpyxl import load_workbook
    except ImportError:
        raise InputError(
            f"Reading {path} needs openpyxl. Run `pip install openpyxl`, or save it as CSV UTF-8."
        ) from None
    content = io.BytesIO(read_bytes(path, sheets.MAX_BYTES))
    try:
        archive = zipfile.ZipFile(content)
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES // 10**6
            raise InputError(f"{path} unpacks to over {limit} MB. Save the table alone, as CSV.")
        settings = b"".join(archive.read(n) for n in archive.namelist() if n == "xl/workbook.xml")
        if b"purl.oclc.org/ooxml" in settings:
            raise InputError(
                f'{path} was saved as a "Strict Open XML Spreadsheet", which cannot be read. '
                'Save it as an "Excel Workbook" or as CSV UTF-8.'
            )
        # openpyxl warns of every style and extension that it skips.
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(content, read_only=True, data_only=True)
            titles = [page.title for page in book.worksheets if page.sheet_state == "visible"]
            chosen = [title for title in titles if name is None or folded(title) == folded(name)]
            if not titles:
                raise InputError(f"{path} has no visible sheet of cells. Unhide the table's.")
            if not chosen:
                raise InputError(f"{path} has no sheet {name!r}. Give --sheet one of {titles}.")
            is_stale = b'fullCalcOnLoad="1"' in settings
            return {title: read_sheet(path, book[title], is_stale) for title in chosen}
    except InputError:
        raise
    except Exception as error:  # A damaged workbook can raise nearly anything, from zip or XML.
        raise InputError(
            f"{path} is damaged, has a password, or is not an xlsx workbook ({error}). "
            "Open it in a spreadsheet, and save it again as xlsx or CSV UTF-8."
        ) from None


def read_sheet(path: Path, page: Any, is_stale: bool) -> Sheet:
    """Read the cells, then what is hidden, merged or not calculated.

    openpyxl streams the cells, so that a huge sheet is refused early, but then skips those marks.
    """
    from openpyxl.utils import coordinate_to_tuple, range_boundaries

    rows = {row.line: row for row in filled_rows(path, shown_rows(page))}
    sheet, formulas, line = Sheet([]), {}, 0
    for _, element in iterparse(page._get_source()):
        tag = element.tag.rpartition("}")[2]
        is_hidden = element.get("hidden") in ("1", "true")
        if tag == "row":
            line = int(element.get("r", line + 1))
            if (is_hidden or element.get("ht") == "0") and line in rows:
                sheet.hidden_lines.add(line)
            for position, cell in enumerate(element.iterfind("{*}c"), start=1):
                if (formula := cell.findtext("{*}f")) is not None and cell.get("t", "n") == "n":
                    place = coordinate_to_tuple(cell.attrib["r"])[1] if cell.get("r") else position
                    formulas[line, place - 1] = f"={formula}", cell.findtext("{*}v") or ""
            element.clear()
        elif tag == "col" and (is_hidden or element.get("width") == "0"):
            first, last = int(element.attrib["min"]), int(element.attrib["max"])
            sheet.hidden_columns.update(range(first - 1, min(last, sheets.MAX_COLUMNS)))
        elif tag == "mergeCell":
            left, top, _, bottom = (int(n or 1) for n in range_boundaries(element.attrib["ref"]))
            if bottom > top in rows and left <= len(rows[top].cells):
                sheet.merged.append((left - 1, top, bottom, rows[top].cells[left - 1]))

    # A program that cannot calculate saves no value, or saves 0 and asks to be calculated anew.
    has_placeholders = is_stale and all(saved in ("", "0") for _, saved in formulas.values())
    for (line, position), (formula, saved) in formulas.items():
        if line in rows and position < len(rows[line].cells) and (has_placeholders or not saved):
            rows[line].cells[position] = tidy(formula)
    sheet.rows.extend(row for line, row in rows.items() if line not in sheet.hidden_lines)
    return sheet


def shown_rows(page: Any) -> Iterator[Row]:
    page.reset_dimensions()  # Some programs state a wrong size, which would cut the table short.
    for line, cells in enumerate(page.rows, start=1):
        if line > LAST_ROW:
            raise ValueError("it has more rows than a sheet can hold")
        yield Row(line, ["" if cell.value is None else shown(cell) for cell in cells])


def shown(cell: Any) -> str:
    """A cell's text, with all of its digits: 0.185 in a per-cent format is "18.5%"."""
    value = cell.value
    if isinstance(value, str):
        return re.sub(r"_x000[9AD]_", " ", value)  # A tab or a line break, as Excel escapes it.
    if isinstance(value, datetime) and value.year <= 1900:  # 24:00 or more, in a clock's format.
        value -= datetime(1899, 12, 31)
    if isinstance(value, time) and "h" not in cell.number_format.lower():  # as in mm:ss
        value = datetime.combine(date.min, value) - datetime.min
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 1440} days {minutes // 60 % 24:02}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, datetime):  # Times that were filled down drift by milliseconds.
        return str((value + timedelta(seconds=0.5)).replace(microsecond=0))
    if type(value) not in (int, float):
        return str(value)
    factor, sign = display(cell.number_format)
    # Rounding to a spreadsheet's 15 digits makes 100 × 0.07 the 7 that it shows.
    return Stored(f"{value if factor == 1 else format(factor * value, '.15g')}{sign}")


@lru_cache(maxsize=256)
def display(number_format: str) -> tuple[float, str]:
    """The factor by which a format scales a number, and the sign that then must stay beside it."""
    code = LITERAL.sub("", number_format).partition(";")[0].strip()
    if "%" in code:
        return 100, "%"
    thousands = len(code) - len(code.rstrip(","))  # Each final comma divides by 1,000.
    return 0.001**thousands, "°F" * bool(re.search(r'[°º]["\\ ]*F', number_format))
