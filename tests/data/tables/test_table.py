import re

import numpy as np
import pytest

from scratch.data import load_dataset, read_table
from scratch.data.files import read_bytes
from scratch.data.tables import sheets
from scratch.data.tables.cells import readings
from scratch.numerics.checks import InputError

CLEAN = """specimen,moisture,temperature,strength
A1,16.5,-5,203.7
A2,18.125,-10.5,179.6
A3,20,-15,1150.25
"""
EXPECTED = {
    "moisture": [16.5, 18.125, 20],
    "temperature": [-5, -10.5, -15],
    "strength": [203.7, 179.6, 1150.25],
}
HEADER, BODY = CLEAN.split("\n", 1)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def each_line(change, text=CLEAN):
    return "".join(change(line) + "\n" for line in text.splitlines())


SAME_AS_CLEAN = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": EUROPEAN,
    "decimal commas, tabs": EUROPEAN.replace(";", "\t"),
    "decimal commas, quoted": each_line(lambda s: '"' + s.replace(";", '","') + '"', EUROPEAN),
    "decimal commas, commas in the title": "Silt, site 2, 2024\n" + EUROPEAN,
    "thousands beside a decimal mark": EUROPEAN.replace("1150", "1.150"),
    "thousands parted by a space": CLEAN.replace("1150", "1\u202f150"),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no final line end": CLEAN.strip(),
    "title": "Triaxial tests\n\n" + CLEAN,
    "padded title": "Triaxial tests,,,\nOperator,JS,,\nHeight,100,,\n,,,\n" + CLEAN,
    "title with commas": "Tests on silt, dried, sieved, compacted, frozen, thawed\n" + CLEAN,
    "details with numbers": "Height,100,Diameter,50\nMass,310,Rate,0.8\n\n" + CLEAN,
    "separator hint": "sep=;\n" + EUROPEAN,
    "a row of details under its names": f"Rig,Height,Mass,Rate\nB,100,310,0.8\n\n{CLEAN}",
    "headings above the header": ",Conditions,,Result\n" + CLEAN,
    "units row": f"{HEADER}\n,%,°C,kPa\n{BODY}",
    "units in brackets": f"{HEADER}\n[-],[%],[deg C],[kN/m2]\n{BODY}",
    "units in the header": "specimen,moisture (%),temperature [°C],strength (kPa)\n" + BODY,
    "empty rows": each_line(lambda line: f"{line}\n,,,\n  "),
    "empty columns": each_line(lambda line: "," + line.replace(",", ",,") + ","),
    "rule under the header": f"{HEADER}\n---,---,---,---\n{BODY}",
    "footnote": CLEAN + "\nA3 failed along a seam\n",
    "stray spaces": CLEAN.replace(",", " ,\u00a0 "),
    "letter case": CLEAN.upper(),
    "typographic minus": CLEAN.replace("-", "−"),
    "full-width digits": CLEAN.replace("20", "２０"),
    "another order": each_line(lambda line: ",".join(reversed(line.split(",")))),
    "spaces between cells": CLEAN.replace(",", "   "),
    "the header again": CLEAN.replace("A2", f"\n{HEADER}\nA2"),
    "numbered columns": f"{HEADER}\n(1),(2),(3),(4)\n{BODY}",
    "a note with commas": CLEAN + "\nTested late, on rig A, in the cold room, by day, see log\n",
    "upright bars": CLEAN.replace(",", "|"),
    "a repeated name that is not used": each_line(lambda line: line + ",note,note"),
    "a comment sign before the header": "# Rig 2\n#"
    + each_line(lambda line: line.partition(",")[2]),
    "a merged heading": "specimen,Conditions,,strength\n,moisture,temperature,\n" + BODY,
    "a repeated heading": "specimen,State,State,strength\n,moisture,temperature,strength\n" + BODY,
    "a merged heading, and units": f"No,State,,strength\n,moisture,temperature,\n,%,°C,kPa\n{BODY}",
    "units beside lower names": f"No,State,,strength\n-,moisture,temperature,kPa\n{BODY}",
    "lower names with units": f"No,State,,strength\n,moisture (%),temperature (°C),\n{BODY}",
    "names that wrap": f"No,Moisture,Temperature,Strength\n,at test,at test,at peak\n{BODY}",
    "a line break in a name": CLEAN.replace("strength", '"strength\r\n(kPa)"'),
    "per-cent signs": re.sub(r"(A\d,[\d.]+)", r"\1%", CLEAN),
    "a unit in every cell": re.sub(r"(\d)\n", r"\1 kPa\n", CLEAN),
    "AGS": f"GROUP,TRIX\nHEADING,{HEADER}\nUNIT,,%,DegC,kPa\nTYPE,ID,1DP,1DP,2SF\n"
    + each_line("DATA,".__add__, BODY),
    "line break in a cell": CLEAN.replace("A1", '"A1, dry\nand cracked"'),
}

REFUSED = {
    "thousands or decimals": (
        CLEAN.replace("1150.25", '"1,150"'),
        "line 4, column 'strength': '1,150' could mean 1.15 or 1150",
    ),
    "point among decimal commas": (
        EUROPEAN.replace("1150,25", "1.150"),
        "line 4, column 'strength': '1.150' could mean",
    ),
    "no evidence of the mark": ("moisture;b\n1,234;1\n2;2\n", "line 2, column 'moisture'.*mean"),
    "word": (CLEAN.replace("179.6", "failed"), "line 3, column 'strength': 'failed' is not a"),
    "words in the first row": (f"{HEADER}\nA0,lost,lost,lost\n{BODY}", "line 2.*'lost' is not a"),
    "one word in the first row": (CLEAN.replace("16.5", "wet"), "line 2.*'wet' is not a"),
    "infinity": (CLEAN.replace("179.6", "inf"), "line 3.*'inf' is not a number"),
    "overflow": (CLEAN.replace("179.6", "1e999"), "line 3.*too large"),
    "totals": (CLEAN + "Total,54.625,-30.5,1533.55\n", "line 5, column 1: 'Total'.*Delete"),
    "averages": (CLEAN + "Mean:,18.2,-10.2,511.2\n", "line 5, column 1.*Delete"),
    "a series' average": (CLEAN + "Series A mean,18.2,-10.2,511.2\n", "line 5, column 1.*Delete"),
    "replicates' mean": ("w,rep,q\n9,1,4\n9,2,6\n9,Mean,5\n8,1,7\n", "line 4, column 2.*Delete"),
    "a second table": (CLEAN + "\nSummary\nA,18.2,-10.2,511.2\n", "line 6, column 1.*Delete"),
    "deviations": (CLEAN + "S.D.,1.2,3.2,51.2\n", "line 5, column 1.*Delete"),
    "totals with no label": ("a,b\n" + "1,2\n" * 6 + "6,12\n", "line 8: each number is the total"),
    "a mean with no label": (CLEAN + "\n,18.21,-10.17,511.18\n", "line 6: each number is the mean"),
    "a deviation with no label": (CLEAN + "\n,1.8,5.0,553.6\n", "line 6: .* standard deviation"),
    "a mean with no gap": ("a,b\n" + "1,2\n2,5\n" * 3 + "1.5,3.5\n", "line 8: .* the mean"),
    "a mean with exponents": (
        "a,k\n" + "1,2.1e-9\n2,5.4e-9\n" * 3 + "1.5,3.75E-09\n",
        "line 8: .* the mean",
    ),
    "numbered columns": ("a,b,c\n1,2,3\n" + "5,7,9\n4,6,5\n" * 4, "line 2: it numbers the"),
    "one per-cent sign": (CLEAN.replace("16.5", "16.5%"), "line 2.*'16.5%' is not a number"),
    "two units in a column": ("moisture,q\n1 kPa,1\n2 MPa,2\n", "'1 kPa' is not a number"),
    "a cell lost among spaces": (CLEAN.replace("-15", "").replace(",", " "), "line 4: 3 cells"),
    "repeated name": (
        CLEAN.replace("temperature", "moisture"),
        "2 columns called .moisture.. Rename",
    ),
    "unquoted decimal comma": (CLEAN.replace("179.6", "179,6"), "line 3: 5 cells"),
    "open quotation mark": (CLEAN.replace("A2", '"A2'), "line 3: a quotation mark is never"),
    "ditto marks": (CLEAN.replace("-10.5", '"').replace("-15", '"'), "line 3: a quotation mark"),
    "no header": (BODY, "has no header"),
    "no rows": (HEADER, "no rows under its header"),
    "empty": ("", "has no header"),
}


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, saved_as="utf-8", **options):
        path = tmp_path / "tests.csv"
        path.write_bytes(text.encode(saved_as))
        return read_table(path, **options)

    return write_and_read


def numbers_in(table):
    return {name: table.column(name).numbers().tolist() for name in EXPECTED}


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_gives_the_same_as_a_clean_file(read, form):
    assert numbers_in(read(SAME_AS_CLEAN[form])) == EXPECTED


@pytest.mark.parametrize("form", REFUSED)
def test_refuses_what_is_ambiguous(read, form):
    text, message = REFUSED[form]
    with pytest.raises(InputError, match=message):
        numbers_in(read(text))


@pytest.mark.parametrize("form", ["units row", "units in the header"])
def test_keeps_the_units(read, form):
    assert [column.unit for column in read(SAME_AS_CLEAN[form]).columns] == ["", "%", "°C", "kPa"]


def test_lines_are_those_of_the_file(read):
    table = read('Title\n\nnote,x\n"two\nlines",1\n\nb,2\n')
    assert table.lines.tolist() == [4, 7]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("含水率,强度\n%,kPa\n1,2\n", {"含水率": [1], "强度": [2]}),
        ("влажность;прочность\n1,5;2\n", {"ВЛАЖНОСТЬ": [1.5], "прочность": [2]}),
        ("<b>,$x_$,=1+1\n1,2,3\n", {"<b>": [1], "$x_$": [2], "=1+1": [3]}),
        ("x\n1,5\n2,5\n", {"x": [1.5, 2.5]}),
        ("a, mm;b, kPa\n1,5;2,5\n", {"a, mm": [1.5], "b, kPa": [2.5]}),
        ("Operator,JS\nHeight,100\nt,h\n0,1\n", {"t": [0], "h": [1]}),
        ("id,2,0.5,d,y\nA,90,70,1,2\nB,80,60,2,3\n", {"0.5": [70, 60]}),
        ("Lab,Site,Year\nid,w,k\nA,1,2\n", {"w": [1], "k": [2]}),
        ("time,heave\nh,m\n1,2\n", {"time": [1], "heave": [2]}),
        ("A0,a0\n1,2\n", {"A0": [1], "a0": [2]}),
        ("a,b,c\n1,,\n2,NA,4\n3,5,6\n", {"a": [1, 2, 3], "b": [np.nan, np.nan, 5]}),
        ("day,0,0.5,1\n1,5,6,7\n2,5,6,8\n", {"day": [1, 2], "0": [5, 5], "1": [7, 8]}),
        ("w,UCS (kPa),\n,7 d,28 d\n1,5,6\n2,7,8\n", {"7 d": [5, 7], "UCS 28 d": [6, 8]}),
        ("w,UCS,\n,7,28\n1,5,6\n2,7,8\n", {"UCS 7": [5, 7], "28": [6, 8]}),
        ("w,kind,q\n1,mean,2\n3,mean,5\n", {"q": [2, 5]}),
        ("id,Before,,After,\n,w,e,w,e\nA,1,2,3,4\n", {"Before w": [1], "After e": [4]}),
        ("w,Fines,\n,C,S\n1,2,3\n4,5,6\n", {"C": [2, 5], "S": [3, 6]}),
        ("a,b,c\n1,2,3\n\nSeries B,,\n4,5,6\n", {"b": [2, np.nan, 5]}),
        ("a,b,c\nSeries A,,\n1,2,3\n", {"b": [np.nan, 2]}),
        ("t (min),q\n1:30:00,2\n0:00:45,3\n", {"t": [90, 0.75]}),
        ("Thaw time,q\n36:00,2\n0:30,3\n", {"thaw time": [36, 0.5]}),
        ("age,q\n7 days,2\n28 d,3\n", {"age": [7, 28]}),
        ("a,b\n1,2\n\n2,3\n\n3,5\n\n4,9\n", {"b": [2, 3, 5, 9]}),
        ("a,b\n1,2\n2,3\n3,5\n\n3,5\n", {"b": [2, 3, 5, 5]}),
        (",x\n0,5\n1,6\n", {"x": [5, 6]}),
    ],
)
def test_finds_unusual_tables(read, text, columns):
    table = read(text)
    np.testing.assert_equal({name: table.column(name).numbers() for name in columns}, columns)


def test_a_heading_gives_its_unit_to_the_columns_under_it(read):
    table = read("w,Limits (%),,q (kPa)\n,LL,PL,\n18,30,19,246\n")
    titles = [(column.name, column.unit) for column in table.columns]
    assert titles == [("w", ""), ("LL", "%"), ("PL", "%"), ("q (kPa)", "kPa")]


def test_a_ratio_or_a_clock_is_not_a_duration(read):
    table = read("ratio,time,q\n1:10,09:30,1\n1:20,10:15,2\n")
    assert [column.holds_numbers for column in table.columns] == [False, False, True]


def test_a_row_of_averages_can_be_excluded_or_kept(tmp_path):
    path = tmp_path / "tests.csv"
    path.write_text(CLEAN + "Mean,18.2,-10.2,511.2\n", encoding="utf-8")
    with pytest.raises(InputError, match="--exclude-lines 5"):
        load_dataset(path, "strength")
    assert load_dataset(path, "strength", exclude_lines=[5]).y.tolist() == EXPECTED["strength"]
    assert len(load_dataset(path, "strength", keep_lines=[5]).y) == 4
    path.write_text(CLEAN + "\nSummary\nA,18.2,-10.2,511.2\n", encoding="utf-8")
    with pytest.raises(InputError, match="line 7: it stands under 'Summary'"):
        load_dataset(path, "strength")


def test_a_name_that_fits_two_columns_is_refused(read):
    with pytest.raises(InputError, match=r"called 'q \(kPa\)', 'q \(psi\)'. Spell"):
        read("q (kPa),q (psi)\n1,2\n").column("q")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_other_encodings_must_be_named(read, encoding):
    text = SAME_AS_CLEAN["units row"]
    with pytest.raises(InputError, match="--encoding"):
        read(text, encoding)
    assert numbers_in(read(text, encoding, encoding=encoding)) == EXPECTED


def test_an_unknown_encoding_is_refused(read):
    with pytest.raises(InputError, match="encoding 'klingon'"):
        read(CLEAN, encoding="klingon")


def test_a_locked_file_says_to_close_it(tmp_path, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Permission denied")

    path = tmp_path / "tests.csv"
    path.write_text(CLEAN, encoding="utf-8")
    with monkeypatch.context() as patch, pytest.raises(InputError, match="close it"):
        patch.setattr(type(path), "open", locked)
        read_table(path)


def test_every_float_survives_either_decimal_mark():
    generator = np.random.default_rng(0)
    for value in (generator.normal(size=300) * 10.0 ** generator.integers(-20, 20, 300)).tolist():
        assert readings(repr(value))["."] == value
        assert readings(repr(value).replace(".", ","))[","] == value


def test_limits(read, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_ROWS", 50)
    monkeypatch.setattr(sheets, "MAX_CELLS", 1000)

    def grid(n_rows, n_columns):
        return (
            ",".join(f"c{j}" for j in range(n_columns)) + ("\n1" + ",1" * (n_columns - 1)) * n_rows
        )

    assert len(read(grid(50, 20)).lines) == 50
    for size in [(51, 2), (500, 2), (1, sheets.MAX_COLUMNS + 1), (50, 21)]:
        with pytest.raises(InputError, match="over the limit"):
            read(grid(*size))


def test_limit_on_bytes(tmp_path):
    (tmp_path / "large").write_bytes(b"12345")
    with pytest.raises(InputError, match="over the limit"):
        read_bytes(tmp_path / "large", limit=4)
