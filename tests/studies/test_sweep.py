import csv
import json
from dataclasses import replace

import numpy as np
import pytest

from scratch.cli.main import main
from scratch.data import load_model
from scratch.data.cases import read_case
from scratch.numerics.checks import InputError
from scratch.reports.heave.sweep import sweep_sentences
from scratch.soil import Column, Soil
from scratch.studies.case import run_case
from scratch.studies.surrogate import fit_surrogate
from scratch.studies.sweep import Range, Sweep, run_sweep, values_at

# A load is taken off elastic soil, which swells by 100 mm × 100 kPa / modulus, whatever its k.
SWELLING = """
duration_h = 200
initial_temperature_C = 5
surcharge_kPa = { time_h = [0, 1, 200], values = [150, 50, 50] }
[[layer]]
name = "clay"
thickness_mm = 100
hydraulic_conductivity_m_per_s = 1e-9
solid_conductivity_W_per_m_K = 2
void_ratio = 0.6
alpha = -5
beta = -20
modulus_MPa = 5
[top]
temperature_C = 5
water = "sealed"
[base]
temperature_C = 5
water = "supplied"
[solver]
cells = 10
tolerance = 1e-2
output_times = 11
[sweep]
runs = 32
"""
K = "hydraulic_conductivity_m_per_s"


def swept(tmp_path, vary):
    (tmp_path / "case.toml").write_text(f"{SWELLING}vary = {{ {vary} }}", encoding="utf-8")
    return tmp_path / "case.toml"


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.slow
def test_a_sweep_finds_a_known_law_and_predict_reads_its_model(tmp_path, capsys):
    case = swept(tmp_path, f'{K} = [1e-9, 1e-7], "clay.modulus_MPa" = [2, 10]')
    assert main(["heave", str(case), "--out", str(tmp_path / "out")]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert printed.startswith("case Greatest heave: 1.0") and f"logarithm, for {K}" in printed
    assert "depends most on clay.modulus_MPa" in printed

    names = [K, "clay.modulus_MPa", "greatest_heave_mm"]
    runs = rows_of(tmp_path / "out" / "runs.csv")
    k, modulus, heave = np.array([[row[name] for row in runs] for name in names], float)
    np.testing.assert_allclose(heave, 10 / modulus, rtol=2e-3)
    assert (len(k), k.min(), k.max()) == pytest.approx((32, 1e-9, 1e-7), abs=0)
    assert np.median(k) == pytest.approx(1e-8, rel=0.3, abs=0)

    found = json.loads((tmp_path / "out" / "results.json").read_bytes())["sweep"]["heave"]
    np.testing.assert_allclose(found["sobol"]["total_order"], [0, 1], atol=0.03)
    np.testing.assert_allclose(np.array(found["band_mm"])[[0, 2, 4], -1], [1, 10 / 6, 5], rtol=0.05)

    new = load_model(tmp_path / "out" / "model.npz").predict({K: 3e-8, names[1]: [4, 20]})
    assert new.prediction[0] == pytest.approx(2.5, rel=0.02)
    assert new.extrapolated.tolist() == [False, True]
    assert main(["predict", str(tmp_path / "out" / "model.npz"), f"{K}=3e-8", f"{names[1]}=4"]) == 0
    assert "simulated runs" in "".join(capsys.readouterr())


@pytest.mark.slow
def test_failed_columns_are_counted_and_named(tmp_path, capsys):
    """A reservoir that stands high enough lifts the soil, which the model cannot follow."""
    case = swept(tmp_path, "base.water_level_m = [0, 8], water_table_depth_m = [0, 0.1]")
    assert main(["heave", str(case), "--out", str(tmp_path / "out")]) == 0
    runs = rows_of(tmp_path / "out" / "runs.csv")
    failed = [row for row in runs if row["failure"]]
    assert failed == [row for row in runs if not row["greatest_heave_mm"]]
    assert failed == [row for row in runs if float(row["base.water_level_m"]) > 5.25]
    printed = " ".join(capsys.readouterr().out.split())
    assert f"{len(failed)} of 32 columns failed" in printed
    assert f"Run {failed[0]['run']} (base.water_level_m = " in printed
    assert printed.count("lifted") == 1 < len(failed)


@pytest.mark.slow
def test_a_sweep_in_which_nearly_all_fail_is_refused(tmp_path):
    case = read_case(swept(tmp_path, "base.water_level_m = [5, 50]"))
    with pytest.raises(InputError, match=r"of 32 columns failed.*lifted"):
        run_case(case)


@pytest.mark.slow
def test_where_nothing_changes_no_value_is_said_to_matter(tmp_path, capsys):
    assert main(["heave", str(swept(tmp_path, "beta = [-30, -9]")), "--out", str(tmp_path)]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "All 32 runs gave the same, so no value matters" in printed
    assert "Sobol" not in printed and "Sobol indices:" not in page and "To predict" not in page
    assert printed.index("the file's own values") < printed.index("Nothing froze")


@pytest.mark.slow
def test_where_nothing_heaves_the_model_is_of_the_frost_depth(tmp_path, capsys):
    """A metre of dry rock comes to a straight profile, so its frost depth is T / (T − 5) m."""
    rock = """duration_days = 200
    initial_temperature_C = 5
    top = { temperature_C = -5, water = "sealed" }
    base = { temperature_C = 5, water = "sealed" }
    solver = { cells = 10, tolerance = 1e-2, output_times = 3 }
    sweep = { runs = 12, vary = { "top.temperature_C" = [-10, -2] } }
    [[layer]]
    kind = "inert"
    thickness_m = 1
    thawed_conductivity_W_per_m_K = 2
    frozen_conductivity_W_per_m_K = 2
    thawed_capacity_MJ_per_m3_K = 2
    frozen_capacity_MJ_per_m3_K = 2"""
    (tmp_path / "rock.toml").write_text(rock, encoding="utf-8")
    assert main(["heave", str(tmp_path / "rock.toml"), "--out", str(tmp_path / "out")]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert printed.startswith("rock Greatest frost depth: 0.3") and "eatest heave" not in printed
    assert "Nothing heaves, so model.npz predicts the greatest frost depth" in printed
    new = load_model(tmp_path / "out" / "model.npz").predict({"top.temperature_C": -5})
    assert new.prediction[0] == pytest.approx(500, rel=0.01)


def test_a_column_that_cannot_be_built_is_a_failure_in_its_own_row():
    def build(void_ratio):
        return Column(Soil(1e-9, 2, void_ratio, -5, -20, 1e6), 0.1, 5, 5, 5), 60.0

    sweep = run_sweep(build, [Range("e", -0.5, 1)], 12, times=2, cells=4)
    assert sweep.finished.tolist() == (sweep.X[:, 0] >= 0.01).tolist()
    assert sweep.failures and all("void_ratio" in cause for cause in sweep.failures.values())


def test_sobol_indices_take_a_logarithmic_range_as_even_in_its_logarithm():
    ranges = [Range("k", 1e-10, 1e-7, logarithmic=True), Range("b", 0, 6)]
    X = values_at(ranges, np.random.default_rng(0).random((60, 2)))
    heave = 11 + np.log10(X[:, 0]) + X[:, 1]  # Its parts have ranges of 3 and 6: variances 1 to 4.
    courses = {row: {"heave": np.array([0, mm / 1e3])} for row, mm in enumerate(heave)}
    surrogate = fit_surrogate(Sweep(ranges, X, courses, {}), "heave")
    np.testing.assert_allclose(surrogate.sobol.first_order, [0.2, 0.8], atol=0.02)
    assert 0.99 < surrogate.r2 < surrogate.model.score(X, surrogate.y)


@pytest.mark.slow
def test_no_value_is_blamed_for_what_the_model_cannot_learn(tmp_path):
    results = run_case(read_case(swept(tmp_path, "modulus_MPa = [2, 10]")))
    heave = results.surrogates["heave"]
    assert "Sobol index: modulus_MPa" in sweep_sentences(results, results.sweep)[1]
    results.surrogates["heave"] = replace(heave, held_out=np.roll(heave.held_out, 1))
    assert "No model fits" in sweep_sentences(results, results.sweep)[1]


def seasons(tmp_path, vary):
    """Sweep the same clay, under a surface that swings from −5 to 15 °C every 200 h."""
    wave = "{ mean = 5, amplitude = 10, period_h = 200, peak_h = 30 }"
    text = SWELLING.replace("[top]\ntemperature_C = 5", f"[top]\ntemperature_C = {wave}")
    text = text.replace("{ time_h = [0, 1, 200], values = [150, 50, 50] }", "50")
    text = text.replace("output_times = 11\n", "").replace("runs = 32", "runs = 10")
    (tmp_path / "case.toml").write_text(f"{text}vary = {{ {vary} }}", encoding="utf-8")
    return run_case(read_case(tmp_path / "case.toml"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "vary", ["duration_h = [200, 2000]", "top.temperature_C.period_h = [20, 200]"]
)
def test_a_run_with_more_cycles_than_the_files_own_still_shows_each(tmp_path, vary):
    sweep = seasons(tmp_path, vary).sweep
    assert min(len(course["time"]) for course in sweep.courses.values()) > 10 * 10


@pytest.mark.slow
def test_two_parts_of_one_wave_can_vary(tmp_path):
    results = seasons(
        tmp_path, "top.temperature_C.mean = [2, 5], top.temperature_C.amplitude = [8, 10]"
    )
    assert [each.name.rpartition(".")[2] for each in results.sweep.ranges] == ["mean", "amplitude"]
    assert "reached the base" not in " ".join(sweep_sentences(results, results.sweep))


@pytest.mark.slow
def test_a_frost_depth_that_is_cut_off_by_the_base_is_named(tmp_path):
    results = seasons(tmp_path, "base.temperature_C = [-3, 3]")
    frozen_bases = np.sum(results.sweep.X < 0)
    said = " ".join(sweep_sentences(results, results.sweep))
    assert f"In {frozen_bases} of the runs the frost depth reached the base" in said
