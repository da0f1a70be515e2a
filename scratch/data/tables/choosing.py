"""Which columns are inputs. Labels, which name, number or date the tests, are not.

To drop a real input is worse than to keep a counter, so a column in doubt is kept.
"""

import re
from collections import Counter

import numpy as np

from scratch.data.tables.cells import (
    BLANKS,
    folded,
    is_date,
    is_unit,
    number_in,
    split_unit,
    words_apart,
)
from scratch.data.tables.table import DataColumn, DataTable
from scratch.data.tables.variables import levels_of

# What a laboratory numbers one by one, and what it numbers by the set.
SINGLE = (
    "specimen|spec|sample|test|run|row|record|serial|trial|rep(licate|lication|eat|etition)?|item"
    "|obs(ervation)?|samp|entry|experiment|exp|cube|cylinder|mou?ld|ring"
    "|probe|versuch|échantillon|muestra|образец|试样"
)
SET = (
    "bore ?hole|drill ?hole|hole|boring|bh|well|(test |trial )?pit|core|tube|block|batch|lot|set"
    "|mix(ture| design)?|formulation|recipe|trench|tp|plot|section"
    "|series|group|site|location|station|project|job|sources?|references?|refs?|study|paper"
    "|citation|publication|authors?|lab(oratory)?|rig|machine|operator|technician|tester"
    "|(tested|checked) by|bohrung|charge|mischung|sondage|forage|sondeo|скважина|钻孔|孔号|批次"
)
TAG = "no|nr|n°|nº|#|id|code|编号"
NAMED_LABEL = re.compile(
    rf"(.* )?({SINGLE}|{SET}|soil)[ .-]*({TAG}|num|number|ref|name|label)"
    rf"|({TAG}|number)\.? of ({SINGLE}|{SET})|(?!.*\bper\b).* (batch|lot)"
)
BARE_LABEL = re.compile(
    rf"{SINGLE}|{SET}|{TAG}|num|number|index|label|(row)?names?|order|seq|sn|s/n|序号"
    r"|level 0|unnamed: [\d.]+|\.\.\.\d+|.*[ .-](no|nr|id|code)|.*(#|编号)"
)
# Under these names, words such as "Remoulded" or "Lime" say what was tested, and not which one.
KIND_NAME = re.compile("specimen|sample|test|mix(ture)?|group|series")
DATE_NAME = re.compile(
    r"(?<![a-z])(date|fecha|timestamp)\b|^\w*datum\b|^year$|дата|日期"
    r"|^(tested|cast|made|sampled)( on)?$"
)
# Text that was written after the test, and may give its result away.
COMMENT_NAME = re.compile(
    r"\b(notes?|remarks?|comments?|status|flag|fail(ure|ed)?|result)\b|备注|bemerk"
)
# Quantities that are whole numbers and often have no unit, so that 1, 2, 3, ... is no counter.
QUANTITY_NAME = re.compile(
    r"(?<![a-z])((cycle|day|hour|week|month|year|time|blow|drop|layer)s?|pass(es)?|age|duration"
    r"|depth|temp(erature)?|moisture|content|pressure|limit|plasticity|n?ftc?|f[-/]t|spt|cbr|ocr"
    r"|cement|lime|ash|slag|binder|fib(re|er)|salt|water|dos(e|age)|curing|thaw(ing)?|dry(ing)?"
    r"|ll|pl|pi|ph)(?![a-z])|zykl|cicl|цикл|循环|次数|龄期"
)
SET_NAME = re.compile(rf"\b({SET}|soil|material|id)[ .-]*({TAG}|name|type|number)?$")
NO_UNIT = re.compile(rf"[-–]?|{TAG}|[ymd./-]{{6,}}")  # as in "Borehole (No.)" or "Date (yyyymmdd)"
CLOCK = re.compile(r"[012]?\d:[0-5]\d(:\d\d)?( ?[AP]M)?", re.IGNORECASE)
LABEL, COUNTER, DATE = "a label; --inputs can name it", "specimen counter", "a date"
COUNTS_ROWS = "specimen counter, by its values; if it is a quantity, name it in --inputs"
OTHER_TEXT = "text; --inputs can name it as a category"
MOST_DEFAULT_LEVELS = 8
MANY_BLANKS = 0.2  # as a share of the rows


def why_unused(column: DataColumn, table: DataTable) -> str:
    """Why a column is not an input by default, or nothing if it is one."""
    if column.blank.all():
        return "empty"
    if not column.has_header:
        return "no header"
    if len(set(column.cells) - BLANKS) == 1:
        return "constant" if not column.blank.any() else "constant but for blanks; see --blank-zero"
    if label := label_kind(column):
        return label
    if column.holds_numbers:
        return ""
    if column.blank.mean() > MANY_BLANKS:
        return "text with many blanks; see --blank-above"
    counts = Counter(folded(cell) for cell in column.cells if cell not in BLANKS).values()
    has_few_levels = len(counts) <= min(MOST_DEFAULT_LEVELS, sum(counts) / 2)
    is_category = has_few_levels and sum(count > 1 for count in counts) >= 2
    return "" if is_category and table.names.count(column.name) == 1 else OTHER_TEXT


def is_constant(column: DataColumn) -> bool:
    return len(set(column.numbers()) if column.holds_numbers else levels_of(column)) <= 1


def label_kind(column: DataColumn) -> str:
    """Why a column is taken for a label, or nothing if it is not one."""
    name, cells = words_apart(split_unit(column.name)[0]), set(column.cells) - BLANKS
    is_quantity = QUANTITY_NAME.search(name)
    is_named = NAMED_LABEL.fullmatch(name)
    is_bare = BARE_LABEL.fullmatch(name) and not is_quantity
    if not column.holds_numbers:
        if DATE_NAME.search(name) or all(map(is_date, cells)):
            return DATE
        is_ratio = re.search("ratio|proportion|mix|[:/]", name) and "time" not in name
        if all(map(CLOCK.fullmatch, cells)) and not is_ratio:
            return "a time of day; if it is a duration, put its unit in the name"
        are_words = all(len(cell) > 1 and not re.search(r"\d", cell) for cell in cells)
        is_kind = name.startswith("soil") or (KIND_NAME.fullmatch(name) and are_words)
        if (is_named or is_bare) and not is_kind:
            return LABEL
        return "a comment" if COMMENT_NAME.search(name) else ""

    last_word = name.partition(" ")[2].rpartition(" ")[2]  # as in "z_m" or "Load, kN"
    if not NO_UNIT.fullmatch(folded(column.unit) or last_word * is_unit(last_word)):
        return ""
    # Cells such as "12a" are passed over, since a repeated test is often numbered so.
    is_whole = not any(number_in(cell) % 1 > 0 for cell in cells)
    if DATE_NAME.search(name) and not any(number_in(cell) < 1900 for cell in cells):
        return DATE  # a year, 20240105, or a spreadsheet's 45301
    # "Sample No." may run 1.1, 1.2, ..., but an "ID" with decimals is a density index.
    if is_named or (is_bare and is_whole):
        return LABEL if SET_NAME.search(name) else COUNTER
    if is_quantity or not is_whole or not 5 <= len(cells) == np.sum(~column.blank):
        return ""
    # A counter's numbers all differ, and nearly all follow on from another.
    values = np.sort(list(map(number_in, cells)))
    return COUNTS_ROWS if values[0] >= 0 and np.mean(np.diff(values) == 1) >= 0.8 else ""
