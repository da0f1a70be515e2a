import csv
import json
from dataclasses import replace

import numpy as np
import pytest

from scratch.cli.main import main
from scratch.data.cases import example_cases, read_case
from scratch.reports.heave.conditions import condition_rows
from scratch.soil import HeatFlux, Table, WaterFlux
from scratch.studies.case import run_case

COARSE = "\n[solver]\ncells = 20\ntolerance = 1e-3\noutput_times = 25\n"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def edited_example(folder, name, changes):
    assert main(["heave", "--copy", name]) == 0
    path = folder / f"{name}.toml"
    text = path.read_text(encoding="utf-8")
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    path.write_text(text + COARSE, encoding="utf-8")
    return path.name


@pytest.mark.slow
def test_with_no_case_the_papers_column_runs_with_and_without_lenses(tmp_path, capsys):
    assert main(["heave"]) == 0
    out = tmp_path / "results" / "heave"
    runs = json.loads((out / "results.json").read_bytes())["runs"]
    assert runs["without_lenses"]["final_heave_ratio_percent"] == pytest.approx(8.54, rel=0.02)
    assert runs["with_lenses"]["final_heave_mm"] > 1.3 * runs["without_lenses"]["final_heave_mm"]
    assert runs["with_lenses"]["lenses"] and not runs["without_lenses"]["lenses"]
    with (out / "series_with_lenses.csv").open(encoding="utf-8-sig", newline="") as file:
        last = {key: float(cell) for key, cell in list(csv.DictReader(file))[-1].items()}
    assert last["time_h"] == 60
    assert last["heave_mm"] == pytest.approx(
        last["heave_in_place_mm"] + last["heave_from_intake_mm"]
    )
    page = (out / "report.html").read_text(encoding="utf-8")
    assert page.count("<figure><img") == 5
    assert all(words in page for words in [">60 h<", ">-5 °C<", ">101.3 kPa<", ">sealed<"])
    printed = capsys.readouterr().out
    assert printed.splitlines()[2].startswith("Greatest heave: 13 mm (With lenses), 8.5 mm (With")
    assert page.index("Greatest heave") < page.index("no permanent") < page.index("Conservation")
    assert "permanent" not in printed and runs["with_lenses"]["konrad_design_heave_mm"] is None


def test_a_case_is_calibrated_and_its_text_stays_text(tmp_path, capsys):
    changes = {'"both"': "false", "# fit_until": "fit_until", "Devon silt, c": "<b>$x_$ c"}
    assert main(["heave", edited_example(tmp_path, "devon-silt", changes), "--out", "out"]) == 0
    run = json.loads((tmp_path / "out/results.json").read_bytes())["runs"]["without_lenses"]
    points = run["calibration"]["points"]
    assert points["held_out"] == [0, 0, 0, 0, 1, 1, 1, 1]
    assert run["final_heave_mm"] == pytest.approx(points["calibrated_mm"][-1], rel=0.02)
    assert "mm on 4 held-out points" in " ".join(capsys.readouterr().out.split())
    assert "<b>$x" not in (tmp_path / "out/report.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_what_would_be_misread_is_remarked_on(tmp_path, capsys):
    changes = {"2.5e-10": "2e-7", "\ntemperature_C = 5": "\ntemperature_C = -2", "C = -5": "C = 4"}
    changes |= {"duration_h = 60": "duration_days = 11", 'lenses = "both"': ""}
    assert main(["heave", edited_example(tmp_path, "paper-column", changes)]) == 0
    page = (tmp_path / "results/heave/report.html").read_text(encoding="utf-8")
    for words in "The base was frozen", "frozen ground begins", "cm/s", "Time (days)":
        assert words in page


@pytest.mark.slow
def test_a_cold_night_in_a_long_case_is_among_the_outputs(tmp_path):
    night = "{ time_h = [0, 482, 483, 486, 487, 2400], values = [5, 5, -5, -5, 5, 5] }"
    text = example_cases()["paper-column"].read_text(encoding="utf-8")
    text = text.replace("_h = 60", "_h = 2400").replace("C = -5", f"C = {night}")
    (tmp_path / "night.toml").write_text(text, encoding="utf-8")
    case = replace(read_case("night.toml"), solver={"cells": 16, "tolerance": 3e-3})
    assert run_case(case).outcomes[0].run.frost_depth > 0.02


def coarse_run(name):
    case = replace(read_case(example_cases()[name]), solver={"cells": 16, "tolerance": 3e-3})
    run = run_case(case).outcomes[0].run
    assert max(run.water_balance, run.energy_balance) < 1e-6
    return run


@pytest.mark.slow
def test_ten_cycles_heave_and_settle_ten_times():
    heave = coarse_run("freeze-thaw-cycles").heave
    assert np.count_nonzero(np.diff(heave > heave.max() / 2)) == 20
    assert abs(heave[-1]) < 0.05 * heave.max()


@pytest.mark.slow
def test_a_year_on_three_layers_freezes_and_thaws():
    run = coarse_run("layered-year")
    assert run.column.height == pytest.approx(3)
    assert 0.5 < run.frost_depth < 1.5
    assert run.front_depth[-1] == 0


def test_a_ramp_moves_the_front_at_a_steady_speed():
    run = coarse_run("ramped-freezing")
    moving = run.front_depth > 0
    assert np.corrcoef(run.time[moving], run.front_depth[moving])[0, 1] > 0.99


def test_a_copy_brings_its_logger_file_and_replaces_nothing(tmp_path, capsys):
    assert main(["heave", "--copy", "ramped-freezing"]) == 0
    assert len(read_case("ramped-freezing.toml").files) == 2
    (tmp_path / "ramped-freezing.toml").unlink()
    (tmp_path / "ramped-freezing.csv").write_text("mine")
    assert main(["heave", "--copy", "ramped-freezing"]) == 1
    assert "Nothing was copied" in capsys.readouterr().err
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_a_column_beyond_the_model_is_refused_and_nothing_is_written(tmp_path, capsys):
    crushing = {"= 101.3": "= { time_h = [0, 1, 60], values = [0, 5000, 5000] }"}
    assert main(["heave", edited_example(tmp_path, "paper-column", crushing)]) == 1
    assert "void ratio" in capsys.readouterr().err
    assert not (tmp_path / "results").exists()


def test_a_missing_case_lists_the_examples(capsys):
    assert main(["heave", "devon"]) == 1
    assert "devon-silt" in capsys.readouterr().err


def test_the_conditions_are_stated_in_the_case_files_units():
    case = read_case(example_cases()["layered-year"])
    assert dict(condition_rows(case.columns[0], case.duration)) == {
        "Duration": "365 days",
        "Initial temperature": "between 6 and 8 °C",
        "Water table at the start": "3000 mm down",
        "Top: heat": "between -8 and 16 °C",
        "Top: water": "drained, level 3000 mm above the base",
        "Top: surcharge": "10 kPa",
        "Base: heat": "6 °C",
        "Base: water": "supplied, level 0 mm above the base",
    }
    pump = WaterFlux(Table([0, 100], [0, 4e-3 / 86400]))
    column = replace(case.columns[0], bottom_temperature=HeatFlux(0.06), water_supply=pump)
    halfway = dict(condition_rows(column, 50))
    assert halfway["Base: heat"] == "0.06 W/m² into the soil"
    assert halfway["Base: water"] == "between 0 and 2 mm/day pumped in"
