import math
import random
import re

import numpy as np
import pytest

from scratch.data.cases import example_cases, read_case
from scratch.numerics.checks import InputError
from scratch.soil import Drain, Head, HeatFlux, Soil, WaterFlux

LOGGED = 'temperature_C = { file = "log.csv", time_h = "Time", values = "Top" }'
STAMPED = 'temperature_C = { file = "log.csv", timestamp = "Time", values = "Top" }'
TOP = "temperature_C = -6"
FIT = (
    'water = "supplied"\n[calibration]\nparameters = ["beta"]\n'
    "heave_mm = { time_h = [2, 9], values = [1, 3] }\n"
)


def test_units_in_keys_become_si(read):
    case = read()
    (column,) = case.columns
    assert (case.duration, column.height, column.surcharge) == (36000, 0.08, 50e3)
    assert column.layers[0].soil == Soil(1e-9, 2, 0.6, -5, -20, 3e6)
    assert (column.top_temperature, column.bottom_temperature) == (-6, 2)
    assert column.water_conditions == [WaterFlux(0), Head(0)]
    assert column.lenses


@pytest.mark.parametrize(
    "line", ["duration_days = 0.25", "duration_min = 360", "duration_s = 21600"]
)
def test_any_unit_of_time(read, line):
    assert read("duration_h = 10", line).duration == 21600


def test_fluxes_drains_and_both_lens_models(read):
    case = read(
        *("duration_h", 'lenses = "both"\nduration_h'),
        *(TOP, "heat_flux_W_per_m2 = -40"),
        *('water = "sealed"', 'water = "Drained"\nwater_level_mm = 80'),
        *('water = "supplied"', "water_flux_mm_per_day = 8.64"),
    )
    assert [column.lenses for column in case.columns] == [True, False]
    top, base = case.columns[0].water_conditions
    assert (case.columns[0].top_temperature, top) == (HeatFlux(-40), Drain(0.08))
    assert isinstance(base, WaterFlux)
    assert base.value == pytest.approx(1e-7)


def test_points_profiles_waves_and_repeats(read):
    (column,) = read(
        *("= 4", "= { depth_mm = [0, 80], values = [0, 8] }"),
        *("= 50", "= { time_min = [0, 600], values = [10, 30] }"),
        *(TOP, "temperature_C = { time_h = [0, 1, 3], values = [2, -4, 2], repeat = true }"),
        *("_C = 2", "_C = { mean = 3, amplitude = 2, period_h = 8, peak_h = 1 }"),
    ).columns
    assert column.initial_temperature(0.02) == pytest.approx(2)
    assert column.surcharge(5 * 3600) == pytest.approx(20e3)
    assert [column.top_temperature(h * 3600) for h in (1, 5, 9, 10)] == [-4, -1, 2, -4]
    np.testing.assert_allclose([column.bottom_temperature(h * 3600) for h in (1, 3, 5)], [5, 3, 1])


def test_short_cycles_get_more_output_times(read):
    wave = "temperature_C = { mean = 0, amplitude = 5, period_min = 30, peak_h = 0 }"
    assert len(read(TOP, wave).setups[0].output_times()) == 20 * 48 + 1


def test_calibration_and_solver_settings(read):
    case = read(
        'water = "supplied"', FIT + "fit_until_h = 5\n[solver]\ncells = 30\ntolerance = 1e-3"
    )
    (curve,) = case.setups[0].curves
    assert (case.parameters["beta"].start, case.fit_until) == (-20, 18000)
    assert (curve.time.tolist(), curve.values.tolist()) == ([7200, 32400], [1e-3, 3e-3])
    assert case.solver == {"cells": 30, "tolerance": 1e-3}


def test_clock_times_count_from_start(read):
    log = "Time,Top\n2025-12-31 19:00,2\n2026/01/01 07:00:00,-10\n"
    case = read("duration_h", "start = 2025-12-31T20:00:00\nduration_h", TOP, STAMPED, log=log)
    assert case.columns[0].top_temperature(3600) == pytest.approx(0)
    assert [file.name for file in case.files] == ["case.toml", "log.csv"]


def test_another_encoding_is_asked_for_by_its_key(read):
    log = "Time,Top (°C)\n0,1\n10,-9\n".encode("cp1252")
    with pytest.raises(InputError, match="the key encoding"):
        read(TOP, LOGGED, log=log)
    case = read(TOP, LOGGED.replace(" }", ', encoding = "cp1252" }'), log=log)
    assert case.columns[0].top_temperature(3600) == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("surcharge_kPa", "surchage_kPa", "'surchage_kPa'. Did you mean surcharge_kPa?"),
        ("surcharge_kPa", "surcharge_kpa", "Did you mean surcharge_kPa?"),
        (
            "thickness_mm",
            "thickness",
            "layer 1: unknown key 'thickness'. Did you mean thickness_mm or",
        ),
        ("[base]", "[bottom]", "unknown key 'bottom'"),
        ("beta = -20", "", "layer 1: beta or segregation_potential_mm2_per_s_K is missing"),
        ("beta = -20", "beta = 20", "layer 1: beta = 20 is impossible"),
        ("MPa = 3", "MPa = 3e6", "modulus_MPa = 3000000.0 is impossible"),
        ("porosity = 0.375", "porosity = 37.5", "porosity must be a finite number at least"),
        ("alpha", "void_ratio = 1\nalpha", "void_ratio and porosity clash"),
        ("duration_h = 10", "duration_h = 10\nduration_s = 5", "duration_h and duration_s give"),
        ("duration_h = 10", "duration_h = nan", "duration_h must be a finite number"),
        ("duration_h = 10", "duration_h = 1" + "0" * 400, "duration_h must be a finite number"),
        ("duration_h = 10", "duration_h = 10,5", "not valid TOML"),
        ("duration_h", "lenses = 1\nduration_h", "lenses must be true, false or"),
        (TOP, "temperature_C = 267", "top: temperature_C must be"),
        (TOP, 'temperature_C = "-6"', "not '-6'"),
        ('"sealed"', '"seeled"', "Did you mean sealed?"),
        ('"sealed"', '"sealed"\nwater_level_m = 1', "water_level_m has no effect"),
        ('"supplied"', '"supplied"\nlenses = false', "It belongs above the first heading"),
        (
            "= -6",
            "= { time_h = [0, 9], values = [1, 2] }",
            "from 0 to 9 h, but are needed from 0 to 10",
        ),
        ("= -6", "= { time_h = [0, 10], values = [1] }", "time_h has 2 numbers and values has 1"),
        ("= -6", "= { time_h = [0, 12, 11], values = [1, 2, 3] }", "11 follows 12"),
        ("= -6", "= { time_h = [0, 1], values = [1, 2], repeat = true }", "end on the first value"),
        ("= -6", "= { time_s = [0, 1], values = [1, 1], repeat = true }", "limit of 1,000 cycles"),
        ("= 50", "= { mean = 5, amplitude = 6, period_h = 1, peak_h = 0 }", "amplitude must be"),
        ('water = "supplied"', FIT.replace("beta", "betta"), "Did you mean beta?"),
        ('water = "supplied"', FIT.replace("9]", "11]"), "lengthen the duration"),
    ],
)
def test_a_fault_is_named(read, old, new, message):
    with pytest.raises(InputError, match=re.escape(message)) as refusal:
        read(old, new)
    assert "case.toml" in str(refusal.value)


def test_windows_text_and_oversized_files(read):
    assert read("\n", "\ufeff\r\n", "= 10\n", "= 10\r\n").duration == 36000
    with pytest.raises(InputError, match="limit of 1 MB"):
        read("\n", "#" * 1_000_001 + "\n")


ODD_VALUES = [
    *("0", "-1", "1e308", "-1e308", "1e-320", "nan", "inf", "9" * 400, "true", '""', '"both"'),
    *('"a\\u0000"', '"."', "[]", "[[]]", "[0]", "[{}]", '["beta", "beta"]', "{}", "{ mean = 1 }"),
    *("2025-01-01", "09:00:00", "{ time_h = [], values = [] }", "{ time_h = [0], values = [1] }"),
]


def mutated(text, generator):
    """Return the text with one value replaced, one line moved or lost, or one character changed."""
    lines, kind = text.splitlines(), generator.random()
    if kind < 0.6:
        value = generator.choice(list(re.finditer(r'(?<== )(\[.*?\]|".*?"|[-\w.]+)', text)))
        return text[: value.start()] + generator.choice(ODD_VALUES) + text[value.end() :]
    if kind < 0.8:
        line = lines.pop(generator.randrange(len(lines)))
        lines.insert(generator.randrange(len(lines)), generator.choice([line, ""]))
        return "\n".join(lines)
    place = generator.randrange(len(text))
    return text[:place] + generator.choice('[]{}=",.-0e_\n\0é') + text[place + 1 :]


@pytest.mark.slow
@pytest.mark.parametrize("name", example_cases())
def test_a_mutated_case_gives_a_result_or_a_message(tmp_path, name):
    generator, files = random.Random(name), read_case(example_cases()[name]).files
    for file in files:
        (tmp_path / file.name).write_bytes(file.read_bytes())
    tries = 200 if sum(file.stat().st_size for file in files) < 10_000 else 40
    original = re.sub(r"#.*", "", files[0].read_text(encoding="utf-8"))
    path, refused = tmp_path / files[0].name, 0
    for _ in range(tries):
        path.write_text(mutated(original, generator), encoding="utf-8")
        try:
            case = read_case(path)
        except InputError as error:
            assert path.name in str(error)
            refused += 1
        else:
            assert math.isfinite(case.duration)
            case.columns[0].check_until(case.duration)
    assert tries / 2 < refused < tries
