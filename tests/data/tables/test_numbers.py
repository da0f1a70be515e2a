"""Every number comes back as it was written, whatever its size and its digits."""

import numpy as np
import pytest

from scratch.data import load_table
from scratch.numerics.checks import InputError

NAMES = ["a", "b", "c"]


def seeded_tables():
    """Rows of text, with 1 to 15 digits. Sizes run from 1e-15 to 1e15, by cell or by column."""
    generator = np.random.default_rng(0)
    for digits in range(1, 16):
        for n_sizes in (1, 12):
            powers = generator.integers(-15, 15, (n_sizes, 3))
            values = generator.uniform(1, 10, (12, 3)) * 10.0**powers
            signed = values * generator.choice([1, 1, -1], values.shape)
            yield [[f"{value:.{digits - 1}e}" for value in row] for row in signed]


def assert_reads_as(source, rows):
    found = np.column_stack([column.numbers() for column in load_table(source).columns])
    np.testing.assert_array_equal(found, np.array(rows, dtype=float))


@pytest.mark.parametrize(("separator", "mark"), [",.", "\t.", ";,", ";."])
@pytest.mark.parametrize(
    "spell",
    [str, str.upper, lambda cell: np.format_float_positional(float(cell), trim="-")],
    ids=["exponents", "capitals", "in full"],
)
def test_in_a_text_file(tmp_path, separator, mark, spell):
    for rows in seeded_tables():
        lines = (separator.join(map(spell, row)).replace(".", mark) for row in rows)
        (tmp_path / "a.csv").write_text("\n".join([separator.join(NAMES), *lines]))
        assert_reads_as(tmp_path / "a.csv", rows)


@pytest.mark.parametrize("style", ["0.00E+00", pytest.param("#,##0.000", marks=pytest.mark.slow)])
def test_in_a_workbook(tmp_path, style):
    for rows in seeded_tables():
        book = pytest.importorskip("openpyxl").Workbook()
        for row in [NAMES, *np.array(rows, dtype=float).tolist()]:
            book.active.append(row)
        for cell in book.active["B"]:
            cell.number_format = style
        book.save(tmp_path / "a.xlsx")
        assert_reads_as(tmp_path / "a.xlsx", rows)


def test_in_a_frame():
    for rows in seeded_tables():
        assert_reads_as(dict(zip(NAMES, np.array(rows, dtype=float).T, strict=True)), rows)


def test_a_stored_number_is_in_no_doubt_among_typed_ones(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in [NAMES, [1.234, 0.01234, "2,5"], ["6,5", 1.249e-10, "1.234"]]:
        book.active.append(row)
    book.active["B2"].number_format = book.active["B3"].number_format = "0.0%"
    book.save(tmp_path / "a.xlsx")
    mixed, per_cent, typed = load_table(tmp_path / "a.xlsx").columns
    assert mixed.numbers().tolist() == [1.234, 6.5]
    assert (per_cent.numbers().tolist(), per_cent.unit) == ([1.234, 1.249e-8], "%")
    with pytest.raises(InputError, match=r"could mean 1\.234 or 1234"):
        typed.numbers()
