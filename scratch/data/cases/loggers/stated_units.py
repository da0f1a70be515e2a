"""Find a logged column's unit, wherever its file states it. A doubtful one is never guessed."""

import re
import unicodedata

import numpy as np

from scratch.data.tables.cells import folded, is_number, number_in, quoted, words_apart
from scratch.data.tables.sheets import MAX_TITLE_ROWS
from scratch.data.tables.table import DataColumn, DataTable
from scratch.data.tables.units import DEGREES, TENTHS, Unit, unit_called
from scratch.numerics.arrays import Array
from scratch.numerics.checks import InputError

# Spellings that can only be a temperature's unit: "°F", "deg_F", "Temp_F", "tmpf", "AirTF_Avg".
SCALE = re.compile(
    r"(?:[°*?\ufffd]|(?<![a-z])(?:deg(?:rees?)?|grad)\.?) ?([cfk])(?![a-z])"
    r"|(?<![a-z])(?:o([cf])(?! ?[a-z])|(celsius|centigrade|fahr(?:enheit)?|kelvins?))(?![a-z])"
    r"|(?:te?mp(?:erature)?|(?:air|soil) ?t(?=[cfk]))[,.]? ?(?:in )?([cf])(?![a-z0-9])"
    r"|[(\[] ?([cfk]) ?[)\]]"
)
ABOUT_TEMPERATURE = re.compile("temp|unit|°|deg|fahrenheit|kelvin|celsius", re.IGNORECASE)
# A word after a number is a sensor's place, as in "Heave 5 cm", and no unit of the readings.
WORD = re.compile(r"(?<!\w)(?<!\d )(?:w/m\^?2|[a-zμ]+(?:/[a-z]+)?)(?!\w)")
DOUBTFUL_WORDS = {"f", "k", "m", "in"}  # as in "Probe F", "Type K", "Gauge M" and "Water in"


def unit_of(column: DataColumn, table: DataTable, wanted: Unit, asked_as: str) -> Unit | None:
    """The column's unit, if the file gives one. It must be of the same kind as `wanted`."""
    stated = unit_called(column.unit)
    is_place = is_number(column.name) and wanted.kind == "temperature"  # under "Depth (m)"
    if stated and stated.kind != wanted.kind and not is_place:
        raise InputError(
            f"{column.source} gives {quoted(column.name)} in {column.unit}, but the key needs "
            f"{wanted.symbol}. Choose another column, or convert it."
        )
    stated = stated if stated and stated.kind == wanted.kind else None
    if wanted.kind != "temperature" or (stated and stated.symbol.startswith("0.1")):
        return stated or unit_in_name(column, wanted)
    # "Temp_F" may be the sixth of a row of sensors.
    name = folded(column.name)
    is_lettered = name.endswith("f") and f"{name[:-1]}e" in map(folded, table.names)
    names = "" if is_lettered else f"{column.name} ; {asked_as}"
    titles = [line for line in table.titles.splitlines() if ABOUT_TEMPERATURE.search(line)]
    return (
        scale_in(column, f"{names} ; {column.unit} ; {stated.symbol if stated else ''}")
        or unit_in_name(column, wanted)
        or scale_in(column, f"{column.heading} ; {unit_cells(column, table)}")
        or scale_in(column, " ; ".join(titles))
    )


def words(text: str) -> str:
    """Small letters, with words parted: "SoilTempF_Avg" gives "soil temp f avg"."""
    text = unicodedata.normalize("NFKC", re.sub(r"[º˚]|(?<![A-Za-z])o(?=F)", "°", text))
    return words_apart(text)


def scale_in(column: DataColumn, text: str) -> Unit | None:
    """The one temperature scale that a text about the column names, if it names any."""
    spellings = ("".join(groups) for groups in SCALE.findall(words(text)))
    found = {unit for unit in map(unit_called, spellings) if unit}
    symbols = {unit.symbol for unit in found}
    if re.search(f"{TENTHS} ?{DEGREES} ?[cf]|tenth", words(text)):  # or only the resolution?
        symbols |= {f"0.1 {symbol}" for symbol in symbols}
    if len(symbols) > 1:
        raise doubt(column, sorted(symbols))
    return found.pop() if found else None


def unit_cells(column: DataColumn, table: DataTable) -> str:
    """Cells that may hold a unit: in a column of their own, or among details above the readings."""
    own = {cell for c in table.columns if folded(c.name) in ("unit", "units") for cell in c.cells}
    return " ; ".join([*(f"({cell})" for cell in own), *column.cells[:MAX_TITLE_ROWS]])


def unit_in_name(column: DataColumn, wanted: Unit) -> Unit | None:
    """The unit that a word of the name gives, as in "elapsed_min" or "Snow depth, cm"."""
    name = words(column.name)
    if wanted.kind == "temperature":  # "T1_F" and "T_10_F" are as likely as "T_F".
        name = re.sub(r"[\d/]", " ", name)
    units = {word: unit_called(word) for word in WORD.findall(name)}
    fitting = [(word, unit) for word, unit in units.items() if unit and unit.kind == wanted.kind]
    if not fitting or fitting[-1][0] == "of":
        return None
    word, unit = fitting[-1]
    if re.search("tenth|1/10", words(column.name)):
        raise doubt(column, [f"0.1 {unit.symbol}", unit.symbol])
    if word == "k":  # No soil is at 150 °C, or under 150 K.
        readings = np.array([number_in(cell) for cell in column.cells])
        return unit if (readings > 150).sum() > (readings < 150).sum() else None
    if word in DOUBTFUL_WORDS and unit != wanted and f"({word})" not in name:
        others = ["cm", "mm"] if wanted.kind == "length" else []
        raise doubt(column, list(dict.fromkeys([unit.symbol, wanted.symbol, *others])))
    # A capital that stands alone after a word names a place, as in "Station C" and "mast M".
    is_place = word in ("c", "m") and re.search(rf"[^\W\d](?<!\bin) {word.upper()}\b", column.name)
    return None if is_place else unit


def check_unstated(column: DataColumn, quantity: str, readings: Array) -> None:
    """Refuse to take `readings` with no unit in the key's, where another is as likely."""
    if quantity == "snow_depth":
        raise doubt(column, ["cm", "mm", "m", "in"])
    # Ground that freezes is seldom this warm in °C. In °F these are a thaw, and a mild frost.
    is_warm = (
        np.sum(readings > 32) > len(readings) / 20 or np.sum(readings > 25) > len(readings) / 2
    )
    if quantity == "air_temperature" or (quantity.endswith("temperature") and is_warm):
        raise doubt(column, ["°F", "°C", "0.1 °C"])


def doubt(column: DataColumn, symbols: list[str]) -> InputError:
    keys = " or ".join(f'unit = "{symbol}"' for symbol in symbols)
    return InputError(
        f"{column.source}: {quoted(column.name)} could be in {' or '.join(symbols)}. Add {keys}."
    )
