"""One synthetic record, written as many loggers would write it. All must read the same."""

import csv
import io
import re
import tomllib
from datetime import datetime, timedelta

import numpy as np
import pytest

from scratch.data.cases.keys import CELSIUS, LENGTH, Section
from scratch.data.cases.series import OVER_TIME, SeriesReader
from scratch.numerics.checks import InputError

START = datetime(2025, 1, 10)
HOURS = np.arange(49)
TRUTH = np.round(-3 - 4 * np.sin(HOURS / 4), 1)
RECORD = [(START + timedelta(hours=h), c) for h, c in enumerate(TRUTH.tolist())]
KNOWN = {"temperature": CELSIUS, "air_temperature": CELSIUS, "snow_depth": LENGTH}
STAMPED = 'timestamp = "Time", values = "Top"'
ELAPSED = 'time_h = "Time", values = "Top"'


def log(header, line, record=RECORD):
    """`line` may use the time t, its hour number n, and the reading in c, f or k."""
    lines = (
        line.format(t=t, n=(t - START) // timedelta(hours=1), c=c, f=1.8 * c + 32, k=c + 273.15)
        for t, c in record
    )
    return "\n".join([header, *lines, ""])


def unpadded(text):
    return re.sub(r"(?<![\d:.])0(?=\d)", "", text)


def with_24(text):
    """Write each midnight as 24:00 of the day before."""
    return re.sub(r"01-(\d\d)(.)00:00", lambda m: f"01-{int(m[1]) - 1:02}{m[2]}24:00", text)


CLEAN = log("Time,Top (°C)", "{t},{c}")


@pytest.fixture
def afresh(tmp_path):
    return lambda start=START: SeriesReader(tmp_path, 48 * 3600.0, start)


@pytest.fixture
def series(afresh):
    return afresh()


@pytest.fixture
def read(tmp_path, series):
    def read(text, keys=STAMPED, key="temperature_C", reader=series, measured=False):
        name = "log.xlsx" if text is None else "log.csv"
        (tmp_path / "log.csv").write_bytes((text or "").encode())
        parent = Section("case", tomllib.loads(f'{key} = {{ file = "{name}", {keys} }}'), KNOWN)
        name = key.rpartition("_")[0]
        if measured:
            return reader.measured(parent, name, parent.section(name, OVER_TIME), -200, 100)
        return reader.over_time(parent, name, *((0, 20) if "snow" in name else (-200, 100)))

    return read


def assert_is_truth(table, rows=HOURS):
    np.testing.assert_allclose(table.points, 3600 * HOURS[rows])
    np.testing.assert_allclose(table.values, TRUTH[rows], atol=1e-9)


TOA5 = '"TOA5","Plot","CR1000","12","CR1000.Std.32","CPU:frost.CR1","4711","Hourly"\n'
HOBO = (
    '"Plot Title: 2045"\n"#","Date Time, GMT-08:00","Temp, °F (LGR S/N: 2045, SEN S/N: 2045)",'
    '"Coupler Attached (LGR S/N: 2045)","End Of File (LGR S/N: 2045)"'
)
IBUTTON = (
    "1-Wire/iButton Part Number: DS1922L\nMission Start:  Fri Jan 10 00:00:00 CET 2025\n"
    "Sample Rate:  Every 3600 second(s)\nNumber of Mission Samples:  49\n\nDate/Time,Unit,Value"
)
LAYOUTS = {
    "clean": (CLEAN, STAMPED),
    "elapsed": (log("Rig 2\n\nTop,Base,Time\n°C,°C,h", "{c},3,{n}"), ELAPSED),
    "elapsed, as a clock": (log("Time,Top", "{n}:00:00,{c}"), ELAPSED),
    "TOA5": (
        log(
            TOA5 + '"TIMESTAMP","RECORD","BattV_Min","Top"\n"TS","RN","Volts","Deg F"\n,,Min,Avg',
            '"{t}",{n},12.6,{f}',
        ),
        'timestamp = "TIMESTAMP", values = "Top"',
    ),
    "TOA5, with no units": (
        log(TOA5 + "TIMESTAMP,RECORD,T(1),T(2)\nTS,RN,,\n,,Smp,Smp", "{t},{n},NAN,{c}"),
        'timestamp = "TIMESTAMP", values = "T(2)"',
    ),
    "HOBO": (
        log(HOBO, "{n},{t:%m/%d/%y %I:%M:%S %p},{f:.3f},,").replace(
            "\n7,", "\n0,01/10/25 06:13:41 AM,,Logged,\n7,"
        )
        + "50,01/12/25 12:20:05 AM,,,Logged\n",
        'timestamp = "Date Time", values = "Temp", timestamp_format = "%m/%d/%y %I:%M:%S %p"',
    ),
    "HOBO, by Bluetooth": (
        log("#,Date-Time (CST),Ch: 1 - Temperature   (°F),Button Down", "{n},{t},{f},"),
        'timestamp = "Date-Time", values = "Ch: 1 - Temperature"',
    ),
    "iButton": (
        log(IBUTTON, "{t:%d/%m/%y %I:%M:%S %p},F,{f}"),
        'timestamp = "Date/Time", values = "Value", timestamp_format = "%d/%m/%y"',
    ),
    "Environment Canada": (
        log(
            "Longitude (x),Station Name,Date/Time (LST),Year,Month,Day,Time (LST),Temp (°C),Flag",
            "-114.44,YELLOWKNIFE A,{t:%Y-%m-%d %H:%M,%Y,%m,%d,%H:%M},{c},",
        ),
        'timestamp = "Date/Time", values = "Temp"',
    ),
    "DWD": (
        log("STATIONS_ID,MESS_DATUM,QN_9,TT_TU,eor", "   44,{t:%Y%m%d%H},   3,  {c},eor"),
        'timestamp = "MESS_DATUM", values = "TT_TU"',
    ),
    "ASOS": (
        log("station,valid,tmpf,dwpf", "FAI,{t:%Y-%m-%d %H:%M},{f},M"),
        'timestamp = "valid", values = "tmpf"',
    ),
    "SNOTEL": (
        log(
            "# Provisional data, subject to revision\n#\nDate,Air Temperature Observed (degF)",
            "{t:%Y-%m-%d %H:%M},{f}",
        ),
        'timestamp = "Date", values = "Air Temperature Observed"',
    ),
    "USGS": (
        log("# Gauge\nagency,datetime,tz_cd,Top\n5s,20d,6s,14n", "USGS,{t},AKST,{c}"),
        'timestamp = "datetime", values = "Top"',
    ),
    "a column for each field": (
        log("-BEGIN HEADER-\n-END HEADER-\nYEAR,MO,DY,HR,Top", "{t.year},1,{t.day},{t.hour},{c}"),
        'timestamp = ["YEAR", "MO", "DY", "HR"], values = "Top"',
    ),
    "day of the year": (
        unpadded(log("ID,Year,Day,Hour_Minute,Top", "101,{t:%Y,%j},{t.hour}00,{c}")),
        'timestamp = ["Year", "Day", "Hour_Minute"], timestamp_format = "%Y %j", values = "Top"',
    ),
    "depths as names": (
        log("Date/Depth,0,0.50,1", "{t},1,{c},2"),
        'timestamp = "Date/Depth", values = "0.5"',
    ),
    "depths under a heading": (
        log("Borehole 7,,,\n,Depth (m),,\nTime,-0.1,0.5,2", "{t},1,{c},2"),
        'timestamp = "Time", values = "0.5"',
    ),
    "depths with units, and °F in a title": (
        log("Ground temperatures (°F)\n\nTime,0.1 m,0.5 m", "{t},33,{f}"),
        'timestamp = "Time", values = "0.5"',
    ),
    "a row for each depth": (
        log("Time,Depth,Top", "{t},0.50,{c}\n{t},1.00,4"),
        STAMPED + ", where = { Depth = 0.5 }",
    ),
    "date and time apart": (
        log("Date,Time,Top", "{t:%Y-%m-%d,%H:%M:%S},{c}"),
        'timestamp = "Date", values = "Top"',
    ),
    "the time named, beside its date": (
        unpadded(log("Date,Time,Top", "{t:%d.%m.%Y,%I:%M %p},{c}")),
        STAMPED + ', timestamp_format = "%d.%m.%Y %H:%M"',
    ),
    "date and hour": (
        log("Date,Hour,Top", "{t:%Y%m%d},{t.hour},{c}"),
        'timestamp = "Date", values = "Top"',
    ),
    "24:00": (with_24(CLEAN), STAMPED),
    "24:00, apart": (with_24(log("Date,Time,Top", "{t:%Y-%m-%d,%H:%M},{c}")), STAMPED),
    "single digits": (unpadded(log("Time,Top", "{t:%Y/%m/%d %H:%M},{c}")), STAMPED),
    "AM and PM": (unpadded(log("Time,Top", "{t:%Y-%m-%d %I:%M%p},{c}")), STAMPED),
    "no time at midnight": (CLEAN.replace(" 00:00:00", ""), STAMPED),
    "ISO": (log("Time,Top", "{t:%Y-%m-%dT%H:%M:%S}.000,{c}"), STAMPED),
    "ISO, packed": (log("Time,Top", "{t:%Y%m%dT%H%M},{c}"), STAMPED),
    "packed": (log("Time,Top", "{t:%Y%m%d%H%M},{c}"), STAMPED),
    "a month's name": (log("Time,Top", "{t:%d-%b-%y %H:%M},{c}"), STAMPED),
    "a month's name first": (log("Time,Top", '"{t:%B %d, %Y %H:%M}",{c}'), STAMPED),
    "Chinese": (log("Time,Top/℃", "{t.year}年1月{t.day}日 {t.hour}:00,{c}"), STAMPED),
    "newest first": (log("Time,Top", "{t},{c}", RECORD[::-1]), STAMPED),
    "two downloads that overlap": (
        log("Time,Top", "{t},{c}", RECORD[:30]) + log("Time,Top", "{t},{c}", RECORD[20:]),
        STAMPED,
    ),
    "faults outside the run": (
        CLEAN.replace("\n", "\n2000-01-01 00:00,85\n2025-01-09 12:00,\n", 1)
        + "2025-01-12 01:00,-99.9\n2025-01-12 00:30,ERR\n2025-01-1\nMean,-3\n",
        STAMPED,
    ),
    "a faster sensor": (log("Time,Top,Wind", "{t},{c},1\n{t:%Y-%m-%d %H}:30,,2"), STAMPED),
    "a repeated name, unused": (log("Time,Top,Batt,Batt", "{t},{c},3.5,3.6"), STAMPED),
    "a unit in each cell": (log("Time,Top", "{t},{f:.2f} °F"), STAMPED),
    "tenths of a degree": (log("Time,Top (0.1 °C)", "{t},{c}e1"), STAMPED),
    "a station's position above the names": (
        log(
            "From,To,Height,Latitude\n2020-01-01 00:00:00,2025-06-01 06:00:00,12.5,67.8\n\n"
            "Datum,Tid (UTC),Top,Kvalitet",
            "{t:%Y-%m-%d,%H:%M:%S},{c},G",
        ),
        'timestamp = "Datum", values = "Top"',
    ),
    "two sensors of one name, in °F": (
        log('Time,,"Temp, °F (S/N 7)","Temp, °F (S/N 7)"', "{t},,33,{f}"),
        'timestamp = "Time", values = "column 4"',
    ),
    "units below the sensors' details": (
        log("Time,Top,Gauge\n,,Linear\n,,Cal A\nUNITS->,deg F,Ohms", "{t},{f},5"),
        STAMPED,
    ),
    "no header": (
        log("", "{n},{t:%Y.%m.%d %H:%M},4,{c}"),
        'timestamp = "column 2", values = "column 4"',
    ),
    "the start of a name": (
        log("date_YYYY-MM-DD,time_HH:MM,#1:oC,#10:oC", "{t:%Y-%m-%d,%H:%M},{c},3"),
        'timestamp = "date", values = "#1"',
    ),
    "notes in the margin": (
        re.sub(r"(10 0[0-3]:.*)", r"\1,Samples: 1,200", CLEAN),
        STAMPED,
    ),
    "a unit by its key": (log("Time,Top", "{t},{f}"), STAMPED + ', unit = "F"'),
}


def resaved(text, separator, line_end):
    saved = io.StringIO()
    rows = csv.reader(io.StringIO(text))
    if separator == ";":
        rows = ([re.sub(r"^(-?\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in rows)
    csv.writer(saved, delimiter=separator, lineterminator=line_end).writerows(rows)
    return saved.getvalue()


@pytest.mark.parametrize(
    "save",
    [
        str,
        lambda text: "\ufeff" + resaved(text, ";", "\r\n").upper(),
        lambda text: resaved(text, "\t", "\r").lower(),
    ],
    ids=["as written", "semicolons and capitals", "tabs and small letters"],
)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_record(read, series, layout, save):
    text, keys = LAYOUTS[layout]
    assert_is_truth(read(save(text), keys))
    assert not any("bridged" in note for note in series.notes)


def test_a_workbook_with_dates_and_times_apart(read, tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in [("Date", "Time", "Top"), *((t.date(), t.time(), c) for t, c in RECORD)]:
        book.active.append(row)
    book.save(tmp_path / "log.xlsx")
    assert_is_truth(read(None, 'timestamp = "Date", values = "Top"'))


@pytest.mark.parametrize(
    ("name", "scale"),
    [
        *((name, "f") for name in ["Temp, °F (S/N 1)", "Temp_F", "TempF", "T [degF]", "T ºF"]),
        *((name, "f") for name in ["T(F)", "T ℉", "AirTF_Avg", "Soil_Temp_F_10cm", "T_deg_F"]),
        *((name, "f") for name in ["Fahrenheit", "T (° F)", "T *F", "T, oF", "Temp. in F"]),
        *((name, "k") for name in ["T/K", "T_K", "T (K)", "t2m Kelvin", "TempK", "T1_K_Avg"]),
        *((name, "c") for name in ["Temp_C", "Type K", "T of soil", "Frost tube", "T (10 cm)"]),
        ("T (0.1 m)", "c"),
    ],
)
def test_a_temperatures_unit_is_found_in_any_spelling(read, series, name, scale):
    text = log(f'Time,"{name}"', f"{{t}},{{{scale}}}")
    assert_is_truth(read(text, f'timestamp = "Time", values = "{name}"'))
    assert any("converted" in note for note in series.notes) == (scale != "c")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        *((name, 'Add unit = "°F" or unit = "°C"') for name in ["Probe F", "T107_F_Avg", "TopF"]),
        ("Temp_F (°C)", 'Add unit = "°C" or unit = "°F"'),
        ("T (mV)", "in mV, but the key needs °C"),
        ("Temp_F tenths", 'Add unit = "0.1 °F" or unit = "°F"'),
        ("T in 0.1 degrees Celsius", 'Add unit = "0.1 °C" or unit = "°C"'),
    ],
)
def test_a_doubtful_unit_is_never_guessed(read, name, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(log(f"Time,{name}", "{t},{f}"), f'timestamp = "Time", values = "{name}"')


@pytest.mark.parametrize(
    ("key", "name", "offset"),
    [
        *(("air_temperature_C", name, -20) for name in ["TEMP", "TAVG", "t2m", "Type K"]),
        ("air_temperature_C", "Air temp (Station C)", -20),
        *(("temperature_C", "Top", offset) for offset in [12, 0, -0.7]),
    ],
)
def test_fahrenheit_with_no_unit_is_not_run_as_celsius(read, key, name, offset):
    text = log(f"Time,{name}", "{t},{f}", [(t, c + offset) for t, c in RECORD])
    keys = STAMPED.replace("Top", name)
    with pytest.raises(InputError, match='Add unit = "°F" or'):
        read(text, keys, key)
    table = read(text, keys + ', unit = "°F"', key)
    np.testing.assert_allclose(table.values, TRUTH + offset, atol=1e-9)


@pytest.mark.parametrize("name", ["Snow", "SNWD", "Snow in tenths of mm", "Snow mast M"])
@pytest.mark.parametrize("key", ["snow_depth_m", "snow_depth_mm"])
def test_a_snow_depth_with_no_unit_asks_for_one(read, key, name):
    text, keys = f"Time,{name}\n0,0\n48,12\n", ELAPSED.replace("Top", name)
    with pytest.raises(InputError, match=r'Add .*unit = "mm"'):
        read(text, keys, key)
    assert read(text, keys + ', unit = "cm"', key).values.tolist() == [0, 0.12]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (log("Time,Top", "{t},{c}"), "'Top': read as -7 to 1 °C, as the file gives no unit."),
        (
            log("Time,Top (0.1 °C)", "{t},{c}e1"),
            "'Top (0.1 °C)': read as -70 to 10 tenths of °C, converted to °C.",
        ),
        (log("Time,Top °F", "{t},{f}"), "'Top °F': read as 19.4 to 33.8 °F, converted to °C."),
    ],
)
def test_each_series_gives_its_range_in_the_unit_that_it_was_taken_to_have(
    read, series, text, said
):
    read(text)
    assert series.notes == [f"log.csv, {said}"]


def test_snow_may_be_blank_at_the_ends_and_a_little_below_zero(read, series, afresh):
    cells = ["", "", 2, -0.3, 4, 6, 5, 7, ""]
    text = "Time,Top (cm)\n" + "".join(f"{6 * i},{cell}\n" for i, cell in enumerate(cells))
    with pytest.raises(InputError, match=r"line 2.*is a blank.*bridge_gaps_h = 12 "):
        read(text, ELAPSED, "snow_depth_m")
    table = read(text, ELAPSED + ", bridge_gaps_h = 12", "snow_depth_m")
    assert (table.points / 3600).tolist() == [0, 12, 18, 24, 30, 36, 42, 48]
    np.testing.assert_allclose(100 * table.values, [2, 2, 0, 4, 6, 5, 7, 7])
    assert "-0.3 to 7 cm, converted to m, with depths below 0 as 0" in series.notes[-2]
    assert "12 h at the start, 6 h after line 9" in series.notes[-1]
    with pytest.raises(InputError, match=r"line 5.*'-30' is outside"):
        read(text.replace("-0.3", "-30").replace(",\n", ",1\n"), ELAPSED, "snow_depth_m", afresh())


@pytest.mark.parametrize("unit", ["", ', unit = "0.1 C"'])
def test_a_value_with_a_flag_is_not_read_as_a_decimal(read, unit):
    text = log("Time,Top", '{t},"{c:+05.0f},1"', [(t, 10 * c) for t, c in RECORD])
    with pytest.raises(InputError, match=r"line 2.*'-0030,1' may be a value and a quality flag"):
        read(text, STAMPED + unit, "air_temperature_C")


def test_a_repeated_time_is_named_and_a_row_for_each_sensor_is_refused(read, series, afresh):
    assert_is_truth(read(CLEAN.replace("2025-01-10 06", "2025-01-10 05:00:00,2.5\n2025-01-10 06")))
    assert series.notes[-1].endswith("Left out: line 8 (2025-01-10 05:00:00).")
    with pytest.raises(InputError, match=r"line 5.*does not come after.*where ="):
        read(log("Time,Top", "{t},{c}\n{t},4"), reader=afresh())


@pytest.mark.parametrize("hours", [[23], [5, 29], range(10, 17)])
@pytest.mark.parametrize(
    ("unit", "cell"), [("°C", -17.78), ("°C", -17.8), ("°C", 0), ("°F", 0), ("°F", 32)]
)
def test_a_blank_that_became_a_zero_is_named(read, series, afresh, unit, cell, hours):
    truth = TRUTH / 4 - 8
    cells = [
        cell if h in hours else c if unit == "°C" else 1.8 * c + 32 for h, c in enumerate(truth)
    ]
    text = f"Time,Top ({unit})\n" + "".join(f"{h},{c}\n" for h, c in enumerate(cells))
    table = read(text, ELAPSED + ", bridge_gaps_h = 8")
    np.testing.assert_allclose(table.values, np.delete(truth, hours))
    assert all(f"line {hour + 2} ({cell})" in series.notes[1] for hour in hours)
    assert len(read(text, f"{ELAPSED}, keep_lines = [{hours[0] + 2}]").values) == 49


@pytest.mark.parametrize(
    "values",
    [
        [0, *(TRUTH[1:] / 10 - 15)],
        [*(TRUTH[:20] / 10 + 20), 0, *(TRUTH[21:] / 10 - 7)],
        np.round(TRUTH * 2 - 11.8, 1),
        [4, 4, 4, 4, -17.8, -17.8, -17.8] * 7,
    ],
)
def test_a_zero_that_was_measured_or_set_is_kept(read, values):
    text = "Time,Top (°C)\n" + "".join(f"{h},{c}\n" for h, c in enumerate(values))
    np.testing.assert_array_equal(read(text, ELAPSED).values, values)


def test_fahrenheit_that_stays_just_below_freezing_is_not_run_as_celsius(read):
    with pytest.raises(InputError, match='Add unit = "°F" or'):
        read(log("Time,Top", "{t},{f}", [(t, c / 4 - 1) for t, c in RECORD]))


def test_a_warm_room_casts_no_doubt_on_celsius(read):
    table = read(log("Time,Top", "{t},{c}", [(t, c + 26) for t, c in RECORD]))
    np.testing.assert_allclose(table.values, TRUTH + 26)


@pytest.mark.parametrize("hours_dead", [3, 49])
def test_a_dead_sensor_is_blamed_and_not_the_details_above_it(read, hours_dead):
    record = [(t, -999 if n < hours_dead else c) for n, (t, c) in enumerate(RECORD)]
    with pytest.raises(InputError, match="'-999' is outside"):
        read(log("Time,Top (°C)\nSerial number,4711\nChannel,2", "{t},{c}", record))


@pytest.mark.parametrize(
    ("header", "time", "depth"),
    [
        ("t (min),Snow (cm)", 2880, 25.4),
        ("t_s,snow_mm", 172800, 254),
        ("Days,Snow [in]", 2, 10),
        ("Days,Snow (in) at dawn", 2, 10),
        ("Days,Snow (tenths of an inch)", 2, 100),
    ],
)
def test_times_and_lengths_are_converted(read, header, time, depth):
    keys = 'time_h = "{}", values = "{}"'.format(*header.split(","))
    table = read(f"{header}\n0,0\n{time},{depth}\n", keys, "snow_depth_m")
    assert (table.points[-1], table.values[-1]) == pytest.approx((48 * 3600, 0.254))


def test_an_ambiguous_date_is_refused_with_the_key_that_reads_it(read):
    text = log("Time,Top", "{t:%d.%m.%Y %H:%M},{c}")
    with pytest.raises(InputError, match=r"line 2,.*if the day comes first.*if the month") as error:
        read(text)
    assert_is_truth(read(text, STAMPED + ", " + re.search(r'\w+ = ".*?"', str(error.value))[0]))


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y", "%m-%d-%y"])
def test_a_day_past_the_twelfth_settles_the_order(read, form):
    assert_is_truth(read(log("Time,Top", f"{{t:{form} %H:%M}},{{c}}", [*RECORD, LATER])))


LATER = (datetime(2025, 1, 13), 0)


def test_time_zones_are_counted(read, afresh):
    start = datetime.fromisoformat("2025-01-09T23:00Z")
    text = log("Time,Top", "{t}+01:00,{c}")
    assert_is_truth(read(text, reader=afresh(start)))
    with pytest.raises(InputError, match="time zone"):
        read(text)


def with_cells(cell, hours):
    return re.sub(rf"(?m)^(2025-01-10 (?:{'|'.join(hours)}):00:00),.*", rf"\1,{cell}", CLEAN)


@pytest.mark.parametrize("hours", [["10"], ["10", "11"]])
@pytest.mark.parametrize(
    "cell", ["", "NAN", "ERR", "-99.9", "-99.90", "-127", "85", "-9999", "6999", "-40", "61.3"]
)
def test_a_false_reading_is_named_and_bridged_only_on_request(read, series, cell, hours):
    text, span = with_cells(cell, hours), len(hours) + 1
    for keys in [STAMPED, STAMPED + ", bridge_gaps_min = 90"]:
        with pytest.raises(InputError, match=f"line 12, column .*'{cell}'.*gaps_h = {span} "):
            read(text, keys)
    rows = np.setdiff1d(HOURS, list(map(int, hours)))
    assert_is_truth(read(text, f"{STAMPED}, bridge_gaps_h = {span}"), rows)
    assert f"bridged by straight lines: {span} h after line 11." in series.notes[-1]


@pytest.mark.parametrize(
    "values",
    [[2, -99.9, -4], [2, 85, 85, 85, 85, -4], [-99.9, -3, -4], [-3, -4, 85], [-99.9, -99.9]],
)
def test_an_error_code_is_found_in_a_short_record_and_at_its_ends(read, values):
    rows = zip(np.linspace(0, 48, len(values)), values, strict=True)
    with pytest.raises(InputError, match="error code"):
        read("Time,Top\n" + "".join(f"{t},{c}\n" for t, c in rows), ELAPSED)


@pytest.mark.parametrize(
    "values",
    [
        [20, -20] * 10,
        [20, -40, 20],
        [20, 20, -20, -20] * 5,
        [22] + [-15] * 20,
        [5] * 10 + [-25] * 10,
        [40, 55, 70, 85, 70, 55],
        [20, -196, -196, -196, 20],
        [10, -70, -150] + [-190] * 12,
    ],
)
def test_steps_and_cycles_are_not_false_readings(read, values):
    rows = zip(np.linspace(0, 48, len(values)), values, strict=True)
    text = "Time,Top (°C)\n" + "".join(f"{t},{c}\n" for t, c in rows)
    assert read(text, ELAPSED).values.tolist() == values


@pytest.mark.parametrize("values", [[-143.2] + [4] * 12, [4] * 4 + [-178.6] * 9])
def test_a_thermistor_that_is_cut_off_is_named_unless_one_line_is_vouched_for(read, values):
    text = "Time,Top\n" + "".join(f"{4 * i},{c}\n" for i, c in enumerate(values))
    line = 2 + values.index(min(values))
    with pytest.raises(InputError, match=f"line {line}.*error code"):
        read(text, ELAPSED)
    assert read(text, f"{ELAPSED}, keep_lines = [{line}]").values.tolist() == values


@pytest.mark.parametrize("cell", ["2.5-", "(2.5)"])
@pytest.mark.parametrize("measured", [False, True])
def test_an_odd_negative_is_neither_bridged_nor_left_out(read, cell, measured):
    with pytest.raises(InputError, match=r"line 12.*may be negative"):
        read(with_cells(cell, ["10"]), STAMPED + ", bridge_gaps_h = 5", measured=measured)


def test_a_wild_reading_is_named_even_in_a_record_of_three(read):
    with pytest.raises(InputError, match=r"line 3.*lone jump.*keep_lines = \[3\]"):
        read("Time,Top\n0,-2\n24,-77.7\n48,-4\n", ELAPSED)


def test_the_user_can_vouch_for_a_jump(read):
    assert read(with_cells(-40, ["10"]), STAMPED + ", keep_lines = [12]").values[10] == -40


def test_a_few_deleted_rows_are_bridged_and_reported_but_an_outage_is_refused(read, series, afresh):
    assert len(read(log("Time,Top", "{t},{c}", RECORD[:10] + RECORD[15:])).points) == 44
    assert "6 h after line 11" in series.notes[-1]
    with pytest.raises(InputError, match=r"line 12.*7 h have passed.*bridge_gaps_h = 7 "):
        read(log("Time,Top", "{t},{c}", RECORD[:10] + RECORD[16:]), reader=afresh())


def test_a_logger_that_was_slowed_has_no_gaps(read, series):
    rows = np.r_[:25, 32, 40, 48]
    assert_is_truth(read(log("Time,Top (°C)", "{t},{c}", [RECORD[row] for row in rows])), rows)
    assert series.notes[1:] == []


def test_measurements_may_have_gaps_and_run_on(read, series):
    text = with_cells("", ["00", "01"]).replace(f"05:00:00,{TRUTH[5]}", "05:00:00,-127")
    assert_is_truth(read(text + "2025-01-13,1\n", measured=True), np.r_[2:5, 6:49])
    assert series.notes[-1] == "log.csv, 'Top (°C)': false readings were left out: line 7 (-127)."


@pytest.mark.parametrize(
    ("text", "keys", "message"),
    [
        (log("Time,Top", "{t},{k}"), STAMPED, r"line 2.*outside -200 to 100 °C.*unit ="),
        ("Time,Top\n0,1\n9,1\n9,-5\n48,-5\n", ELAPSED, "line 4.*does not come after"),
        (CLEAN.replace("01-10 05", "11-10 05"), STAMPED, "line 8.*does not come after"),
        (CLEAN.replace("10 05", "10 O5"), STAMPED, "line 7.*is not a date"),
        (CLEAN.replace("2025-01-10 05:00:00", ""), STAMPED, "line 7.*'' is not a date"),
        (CLEAN, STAMPED + ', timestamp_format = "%d %d"', "line 2.*is not a date"),
        (log("Time,Top", "{n},{c}"), STAMPED, "line 2.*'0' is not a date"),
        (log("Time,Top", "45669.{n:02},{c}"), STAMPED, "line 2.*'45669.00' is not a date"),
        (CLEAN, ELAPSED, "line 2.*is not a number"),
        (log("Time,Top", "{t},{c}", RECORD[:40]), STAMPED, "from 0 to 39 h after start"),
        (CLEAN.replace("2025", "2024"), STAMPED, "needed from 0 to 48"),
        (CLEAN.replace("2025", "2026"), STAMPED, "needed from 0 to 48"),
        (CLEAN.replace("05:00:00,", "05:00:00,1,"), STAMPED, "line 7: 3 cells"),
        (log("Time,Top", "{t},3,5,OK"), STAMPED, "line 2: 4 cells"),
        (log("Time,Top,State", "{t},3,5,OK"), STAMPED, "line 2: 4 cells"),
        (log("Time,Top,Top", "{t},1,2"), STAMPED, 'Write "column 2" for .Top., "column 3"'),
        (CLEAN.replace("Top", "Upper"), STAMPED, "no column 'Top'"),
        (CLEAN, STAMPED + ', unit = "mm"', "cannot be converted to °C"),
        (CLEAN, STAMPED + ", where = { Top = 9 }", "no row whose 'Top' is 9"),
        ("Time,Top\n0,1\n5,\n48,2\n", ELAPSED, "line 3, column 'Top': '' is a blank"),
    ],
)
def test_a_fault_is_named(read, text, keys, message):
    with pytest.raises(InputError, match=f"^case, temperature_C: .*{message}"):
        read(text, keys)


def test_a_gauge_with_an_offset_is_refused_though_no_row_falls_on_the_start(read, afresh):
    def gauge(offset):
        rows = "".join(
            f"{h + 0.1},{offset + 2 * max(h + 0.1, 0) ** 0.5:.2f}\n" for h in range(-2, 47)
        )
        return read(f"Time,Top (mm)\n{rows}", ELAPSED, "snow_depth_mm", afresh(), measured=True)

    assert gauge(0).values[0] == pytest.approx(0.63e-3)
    with pytest.raises(InputError, match=r"line 3,.*reads 1.00 before the start"):
        gauge(1)
