"""What the command says of real ground. The physics is checked in tests/soil/."""

import csv
import json
from math import log10
from types import SimpleNamespace

import numpy as np
import pytest

from scratch.cli.main import main
from scratch.data.cases import example_cases
from scratch.plots import column
from scratch.reports.heave.summary import _trapped_meltwater
from scratch.soil import Drain

COARSE = "\n[solver]\ncells = {}\ntolerance = 1e-3\noutput_times = 41\n"
SPECIMEN = """
duration_h = 24
initial_temperature_C = 3
surcharge_kPa = 20
[[layer]]
thickness_mm = 100
hydraulic_conductivity_m_per_s = 1e-9
solid_conductivity_W_per_m_K = 2.5
void_ratio = 0.6
alpha = -5
beta = -20
modulus_MPa = 10
[top]
temperature_C = -8
water = "sealed"
[base]
temperature_C = 2
water = "supplied"
"""


@pytest.fixture
def heave(tmp_path, capsys):
    def heave(text, changes=None, status=0, cells=30):
        """Run a case, and return its runs from results.json or, if it is refused, the message."""
        if text in example_cases():
            text = example_cases()[text].read_text(encoding="utf-8").partition("[solver]")[0]
        for old, new in (changes or {}).items():
            assert old in text
            text = text.replace(old, new)
        (tmp_path / "case.toml").write_text(text + COARSE.format(cells), encoding="utf-8")
        assert (
            main(["heave", str(tmp_path / "case.toml"), "--out", str(tmp_path / "out")]) == status
        )
        if status:
            return capsys.readouterr().err
        return list(json.loads((tmp_path / "out/results.json").read_bytes())["runs"].values())

    return heave


KONRAD = {
    "beta = -20": "segregation_potential_mm2_per_s_K = 0.0015\npressure_sensitivity_per_MPa = 10"
}


def said(capsys):
    return " ".join(capsys.readouterr().out.split())


@pytest.mark.slow
def test_frozen_ground_with_no_excess_ice_is_remarked_on(heave, capsys):
    heave(SPECIMEN, {f"_C = {old}": "_C = -0.3" for old in (3, -8, 2)})
    assert "No layer has excess_ice" in said(capsys)


@pytest.mark.slow
def test_soil_that_the_frost_does_not_reach_is_said_not_to_heave(heave, capsys):
    gravel = """[[layer]]
kind = "inert"
thickness_m = 2
thawed_conductivity_W_per_m_K = 2
frozen_conductivity_W_per_m_K = 2
thawed_capacity_MJ_per_m3_K = 2
frozen_capacity_MJ_per_m3_K = 2
[[layer]]"""
    heave(SPECIMEN, {"[[layer]]": gravel})
    assert "No heave or settlement. Frost depth:" in said(capsys)
    heave(SPECIMEN, {"= -8": "= 3"})
    assert "With lenses" not in said(capsys)  # the head of a table with no rows


def test_frozen_gravel_is_refused_with_the_keys_to_use(heave):
    message = heave(SPECIMEN, {"1e-9": "1e-5"}, status=1)
    assert 'kind = "inert"' in message and "segregation_potential_mm2_per_s_K" in message


@pytest.mark.slow
def test_a_road_opens_with_its_heave_frost_depth_and_design_figure(heave, capsys, tmp_path):
    runs = heave("road")
    heaves, designs = (
        "{:.0f} mm (Bare), {:.0f} mm (Insulated).".format(*(run[key] for run in runs))
        for key in ("greatest_heave_mm", "konrad_design_heave_mm")
    )
    printed, depth = said(capsys), runs[0]["frost_depth_mm"] / 1000
    assert f"insulation Greatest heave: {heaves} Frost depth: {depth:.2f} m (Bare)" in printed
    assert f"gives {designs} Design for the greater" in printed
    assert "Onset of the final lens (days)" in printed
    assert runs[0]["konrad_design_heave_mm"] == pytest.approx(125, rel=0.1)
    assert "Bare: design" in (tmp_path / "out/report.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_where_the_design_method_does_not_apply_the_summary_says_so(heave, capsys):
    frosted = "_C = { depth_mm = [0, 100], values = [-3, 3] }"
    (run,) = heave(SPECIMEN, KONRAD | {"_C = 3": frosted})
    assert run["konrad_design_heave_mm"] is None and "gives nothing here" in said(capsys)


@pytest.mark.slow
def test_meltwater_under_a_sealed_top_comes_first_with_its_remedy(heave, capsys):
    thaw = "= { time_h = [0, 24, 24.1, 36], values = [-8, -8, 10, 10] }"
    heave(SPECIMEN, KONRAD | {"_h = 24": "_h = 36", "= -8": thaw})
    first = said(capsys).partition("Greatest heave")[0]
    assert "mm of meltwater has not drained" in first and 'water = "drained"' in first


@pytest.mark.parametrize(("left", "is_named"), [(0.0019, False), (0.0021, True)])
def test_meltwater_is_named_only_if_it_is_over_a_hundredth_of_the_ice(left, is_named):
    run = SimpleNamespace(
        lens_thickness=np.array([[0.1, 0.1], [left, 0.1]]),
        ice_saturation=np.array([[1, 1], [0, 1]]),
        column=SimpleNamespace(water_conditions=[Drain()]),
    )
    assert bool(_trapped_meltwater(run)) == is_named


@pytest.mark.slow
def test_a_thaw_test_settles_by_its_excess_ice_and_its_compression(heave, tmp_path, monkeypatch):
    labels, plot = [], column.plot_series
    monkeypatch.setattr(column, "plot_series", lambda *a: labels.append(a[2]) or plot(*a))
    (run,) = heave("thaw-settlement")
    # 15 mm of ice melts. The other 35 mm are loaded from 0 to 25 kPa, then on to 100 kPa.
    reloading, yielding = 0.03 * log10(26 / 1), 0.25 * log10(101 / 26)
    compression = 35 * (reloading + yielding) / (1.9 + reloading)
    assert run["greatest_settlement_mm"] == pytest.approx(15 + compression, rel=1e-3)
    with (tmp_path / "out/profiles_with_lenses.csv").open(encoding="utf-8-sig") as file:
        last = list(csv.DictReader(file))[-1]
    assert float(last["effective_stress_kPa"]) == pytest.approx(100, rel=0.01)
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert labels[-2:] == ["Settlement (mm)", "Thaw depth (mm)"] and "of thawed ground" in page
    assert "Greatest settlement" in page and "Greatest frost depth" not in page
    assert run["greatest_lens_thickness_mm"] < 0.5  # the 15 mm of excess ice did not grow


def test_a_clay_that_is_crushed_is_told_of_its_indices(heave):
    clay = {"= 0.6": "= 1.5", "= -5": "= -1", "= -20": "= -10", "MPa = 10": "MPa = 0.1"}
    assert "compression_index" in heave(SPECIMEN, clay, status=1)


@pytest.mark.slow
def test_tests_under_several_loads_open_with_their_constants(heave, capsys):
    runs = heave("several-loads", cells=100)
    fitted = [each["calibrated"] for each in runs[0]["calibration"]["parameters"].values()]
    assert fitted == pytest.approx([0.0015, 8], rel=0.1)
    assert "three loads Calibrated (with lenses): segregation_potential" in said(capsys)
    for run in runs:
        last = run["calibration"]["points"]["calibrated_mm"][-1]
        assert last == pytest.approx(run["final_heave_mm"], abs=1e-4)


@pytest.mark.slow
def test_where_nothing_freezes_beta_has_no_standard_error_and_needs_no_warning(heave, capsys):
    fit = '[calibration]\nparameters = ["beta"]\nheave_mm = { time_h = [6, 24], values = [1, 3] }'
    (run,) = heave(SPECIMEN + fit, {"= -8": "= 2"})
    assert run["calibration"]["parameters"]["beta"]["standard_error"] is None
    printed = capsys.readouterr().out
    assert "hardly fix beta" in printed and "With beta" not in printed
