"""What the text of one cell means: a blank, a number, a unit or a name; and how to quote it."""

import math
import re
import unicodedata
from collections.abc import Iterable

# "Na" and "None" are left out: either can name an additive.
BLANKS = {"", "-", "--", "–", "—", "NA", "na", "N/A", "n/a", "N/a", "N.A.", "n.a.", "#N/A", "#n/a"}
BLANKS |= {"<NA>", "NaN", "nan", "NAN", "Nan", "NaT", "NULL", "null", "Null"}
BLANKS |= {"not tested", "Not tested", "not measured", "Not measured", "no data", "No data"}

# One pattern for each decimal mark. The other mark, a space or an apostrophe may part thousands,
# but not before an exponent.
NUMBER_WITH = {
    mark: re.compile(
        rf"[-+]?(?:(?:[0-9]+(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?"
        rf"|[1-9][0-9]{{0,2}}(?:[{parting}][0-9]{{3}})+(?:[{mark}][0-9]*)?)"
    )
    for mark, parting in ((".", ", '"), (",", ". '"))
}
PLAIN_NUMBER = re.compile(r"-?[0-9]{1,18}(\.[0-9]{1,18})?")  # A quick test for most cells.

UNIT = re.compile(
    r"[(\[].*[)\]]|(?![-+]?[\d.,]+ ?[%‰°]).{0,4}[%‰°].{0,3}"
    r"|[a-zμ]{1,4}[23]?(?: ?/ ?[a-zμ]{1,4}\^?[23]?)+"
    r"|[kmg]?pa|[kmcμ]?m\^?[23]?|[km]?[gnjwl]|[cfkshd]|bar|psi|[pkt]sf|pcf|ft|in|ppm|m?v|volts?"
    r"|deg(?:rees?)? ?[cfk]?|celsius|fahrenheit|kelvin|utc"
    r"|(?:sec|second|min|minute|hr|hour|day|week|year|degree|cycle|time|count|unit)s?|percent"
    r"|[км]?па|[мс]?м|ч|сут|次|天|小时|[千兆]帕|[毫厘]米|度",
    re.IGNORECASE,
)
MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = re.compile(
    rf"(\d{{4}}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?([-/.])\d\d?\2\d\d(\d\d)?"
    rf"|\d\d?[- ]{MONTH}[- ]\d\d(\d\d)?|{MONTH} \d\d?,? \d{{4}})"
    r"((T|,? )\d\d?([:.h]?\d\d){0,2}([.,]\d+)? ?([ap]\.?m\.?)? ?(Z|UTC|GMT)? ?([-+][\d:]+)?)?",
    re.IGNORECASE,
)
ERROR = re.compile(r"#[A-ZÄÖÜ/0¡¿]+[!?]|Err:\d+")  # as a spreadsheet shows one
BRACKETED_END = re.compile(r"[(\[]([^()\[\]]*)[)\]]$")
LONGEST_NUMBER = 40


class Stored(str):
    """A cell that a workbook or a data frame holds as a number, so that no text rule applies to it.

    It is spelt as Python prints it, and `float` gives the same number back, to the last bit. A
    "%" or "°F" from its format follows it, until that becomes the column's unit.
    """

    __slots__ = ()


def cell_of(value: object) -> str:
    is_real = type(value) is int or (isinstance(value, float) and math.isfinite(value))
    return Stored(value) if is_real else "" if value is None else tidy(str(value))


def tidy(text: str) -> str:
    """Drop stray spaces, line breaks and invisible characters."""
    if text.isascii() and text.isprintable():  # A stored number passes through, as it is.
        return " ".join(text.split()) if " " in text else text
    visible = (c for c in text if c.isspace() or unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    return unicodedata.normalize("NFC", " ".join("".join(visible).split()))


def folded(text: str) -> str:
    """The form in which names are compared, so that "Water_Content" is "water content"."""
    words = unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split()
    return " ".join(words).rstrip(".")


def words_apart(name: str) -> str:
    """The folded name, with words that were run together parted: "BatchNo" gives "batch no"."""
    return folded(re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name))


def split_unit(header: str) -> tuple[str, str]:
    """Part "Strength (kPa)" into "Strength" and "kPa". The unit is empty if there is none."""
    header = unicodedata.normalize("NFKC", header) if header.endswith("）") else header
    match = BRACKETED_END.search(header)
    return (header[: match.start()].strip(), match[1].strip()) if match else (header, "")


# The typographic minus, the en dash, and the full-width forms of East Asian keyboards.
_TO_ASCII = str.maketrans("−–－＋．，’０１２３４５６７８９", "---+.,'0123456789")


def readings(cell: str) -> dict[str, float]:
    """Return the cell's value under each decimal mark that makes it a number.

    "2.5" gives {".": 2.5}, "7" gives {".": 7, ",": 7}, and "1,234" gives {".": 1234, ",": 1.234}.
    """
    if isinstance(cell, Stored) and cell[-1].isdigit():
        return dict.fromkeys(".,", float(cell))
    if PLAIN_NUMBER.fullmatch(cell) and cell[-4:-3] != ".":
        return dict.fromkeys("." if "." in cell else ".,", float(cell))
    if len(cell) > LONGEST_NUMBER:
        return {}
    text = cell if cell.isascii() else cell.translate(_TO_ASCII)
    bare = text.replace(" ", "").replace("'", "")
    return {
        mark: float(bare.replace(other, "").replace(mark, "."))
        for mark, other in (".,", ",.")
        if NUMBER_WITH[mark].fullmatch(text)
    }


def is_number(cell: str) -> bool:
    return bool(PLAIN_NUMBER.fullmatch(cell) or readings(cell))


def number_in(cell: str) -> float:
    """The cell's value, or NaN; the smaller if it has two. Enough to find a table's layout."""
    return min(readings(cell.removesuffix("%").strip()).values(), key=abs, default=math.nan)


def is_date(cell: str) -> bool:
    return bool(DATE.fullmatch(cell))


def is_value(cell: str) -> bool:
    """Whether a cell is of the kind that stands under a header: a number, "18%" or a date."""
    return is_number(cell.removesuffix("%").rstrip()) or is_date(cell)


def is_word(cell: str) -> bool:
    return cell not in BLANKS and not is_number(cell)


def is_unit(cell: str) -> bool:
    return bool(UNIT.fullmatch(folded(cell)))


def is_meant_as_number(cell: str) -> bool:
    """True also of "18 %", "<0.5", "(5)" and "#DIV/0!", so that their column is not called text."""
    if is_number(cell.strip("<>≤≥~()- ")) or cell.startswith("=") or ERROR.fullmatch(cell):
        return True
    number_then_more = re.fullmatch(r"[-+−]?[0-9][0-9.,]* ?(.+)", cell[:LONGEST_NUMBER])
    return number_then_more is not None and is_unit(number_then_more[1])


def quoted(text: str) -> str:
    """A user's text, shortened for a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(names: Iterable[str]) -> str:
    return ", ".join(map(quoted, names))


def first_few(items: Iterable[str], count: int) -> str:
    """Join at most `count` items for a message, and say how many more there are."""
    every = list(items)
    more = f" and {len(every) - count} more" if len(every) > count else ""
    return ", ".join(every[:count]) + more
