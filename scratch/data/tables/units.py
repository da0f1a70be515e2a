"""Units as laboratories and loggers spell them, in a header or beside each number."""

import re
from typing import NamedTuple

from scratch.data.tables.cells import BLANKS, cell_of, folded, is_number, is_unit
from scratch.numerics.arrays import Array


class Unit(NamedTuple):
    """A value in this unit is `worth` × value + `zero` in SI units, with temperatures in °C."""

    symbol: str
    kind: str
    spelling: str  # a pattern for the folded text
    worth: float = 1.0
    zero: float = 0.0

    def to_si(self, values: Array) -> Array:
        return self.worth * values + self.zero


DEGREES = r"(?:[°o˚*?]|deg(?:rees?)?\.?|grad)"  # "º" is folded to "o"; "?" is a sign that was lost.
TENTHS = r"(?:0[.,]1(?! ?(?:m|ft)$)|1/10|tenths?(?: of)?(?: an?)?)"  # "0.1 m" is a sensor's depth.
UNITS = [
    Unit("°C", "temperature", rf"{DEGREES}? ?(?:c|с|celsius|centigrade)"),
    Unit("°F", "temperature", rf"{DEGREES}? ?(?:f|fahr(?:enheit)?)", 5 / 9, -160 / 9),
    Unit("K", "temperature", rf"{DEGREES}? ?(?:k|kelvins?)", 1.0, -273.15),
    Unit("s", "time", "s|secs?|seconds?"),
    Unit("min", "time", "mins?|minutes?", 60.0),
    Unit("h", "time", "h|hrs?|hours?", 3600.0),
    Unit("days", "time", "d|days?", 86400.0),
    Unit("µm", "length", "[μu]m|microns?", 1e-6),
    Unit("mm", "length", "mm|millimet(?:er|re)s?", 1e-3),
    Unit("cm", "length", "cm|centimet(?:er|re)s?", 1e-2),
    Unit("m", "length", "m|met(?:er|re)s?"),
    Unit("in", "length", "in|inch(?:es)?", 0.0254),
    Unit("ft", "length", "ft|feet", 0.3048),
    Unit("Pa", "pressure", "pa"),
    Unit("kPa", "pressure", r"kpa|kn/m\^?2", 1e3),
    Unit("MPa", "pressure", "mpa", 1e6),
    Unit("bar", "pressure", "bar", 1e5),
    Unit("psi", "pressure", "psi", 6894.757),
    Unit("psf", "pressure", "psf", 47.88026),
    Unit("W/m²", "heat flux", r"w/m\^?2|w m[-−]2"),
    Unit("mm/day", "flux", "mm/d(?:ay)?", 1e-3 / 86400),
    Unit("mm/h", "flux", "mm/hr?", 1e-3 / 3600),
    Unit("m/s", "flux", "m/s"),
    Unit("", "other", r"%|ms|m?v|volts?|ma|k?ohms?|k?[ωng]|ml|cm\^?3|[kt]sf|atm|hpa|mbar"),
    Unit("", "other", "weeks?|months?|years?"),
]
DURATION = re.compile(
    r"(?:(\d{1,6}) days?,? )?(\d{1,6}):([0-5]\d)(?::([0-5]\d(?:\.\d{1,9})?))?", re.I
)
DURATION_NAME = re.compile(
    r"^(?!.*\b(ratio|start|end|at|on)\b)"
    r".*(duration|elapsed|period|\bage\b|time to|thaw|freez|cur[ei]|soak|mixing)"
)
WITH_UNIT = re.compile(r"([-+−]?[0-9][0-9.,]{0,30}(?:[eE][-+]?[0-9]+)?) ?(\D.{0,12})")


def unit_called(text: str) -> Unit | None:
    """The unit that is spelt so. Weather services also give tenths of one."""
    spelt, is_tenth = re.subn(f"^{TENTHS} ?", "", folded(text).replace(" \u030a", "°"))
    unit = next((unit for unit in UNITS if re.fullmatch(unit.spelling, spelt)), None)
    if unit and is_tenth:
        return unit._replace(symbol=f"0.1 {unit.symbol}", worth=unit.worth / 10)
    return unit


def seconds_in(duration: re.Match[str]) -> float:
    """The length of "36:30", "36:30:00" or "1 days 12:30:00"."""
    days, hours, minutes, seconds = (float(part or 0) for part in duration.groups())
    return 86400 * days + 3600 * hours + 60 * minutes + seconds


def bare_numbers(name: str, unit: str, cells: list[str]) -> tuple[str, list[str]]:
    """Return a column's unit and cells, with "18 %" as 18 and a duration as a number.

    A column in which the cells, or the header, disagree about the unit is left as it is.
    """
    odd = {cell for cell in set(cells) - BLANKS if not is_number(cell)}
    if not odd:
        return unit, cells
    stated = unit_called(unit)
    if len(durations := list(filter(None, map(DURATION.fullmatch, odd)))) == len(odd):
        is_timed = stated is not None and stated.kind == "time"
        worth = stated.worth if stated and is_timed else 3600.0
        # "9:30" could be a clock's time or a ratio; under minutes, it could be 9½ of them.
        is_duration = is_timed or DURATION_NAME.search(folded(name)) or "day" in min(odd)
        if not is_duration or (worth < 3600 and any(cell.count(":") == 1 for cell in odd)):
            return unit, cells
        bare = {match[0]: cell_of(seconds_in(match) / worth) for match in durations}
        return unit if is_timed else "h", [bare.get(cell, cell) for cell in cells]
    parts = {cell: m for cell in odd if (m := WITH_UNIT.fullmatch(cell)) and is_unit(m[2])}
    suffixes = {same_unit(match[2]): match[2] for match in parts.values()}
    has_plain = any(is_number(cell) and cell.strip("0.,") for cell in set(cells))
    if len(suffixes) != 1 or (same_unit(unit) not in suffixes and (unit or has_plain)):
        return unit, cells
    bare = {cell: type(cell)(match[1]) for cell, match in parts.items()}  # stored or typed
    return unit or min(m[2] for m in parts.values()), [bare.get(cell, cell) for cell in cells]


def same_unit(text: str) -> str:
    """One spelling for each unit."""
    unit = unit_called(text)
    return unit.symbol if unit and unit.symbol else folded(text)
