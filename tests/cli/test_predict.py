import csv
import io
import subprocess
import sys
from dataclasses import replace

import pytest

from scratch.cli.main import main
from scratch.data import Variable, load_model, save_model
from scratch.data.predictors.predictions import Verdict
from scratch.learn import LinearRegression
from tests.data.predictors.soils import NEW_ROWS, predictor_with, soil_dataset

PAIRS = ["soil=Clay", "Water=12,5", "cycles=1"]
TABLE = (
    "Series 2\nid;Soil;cycles;water;q\n;;;%;kPa\n=A;clay;1;12,5;300\nB;silt;4;;\nC;clay;9;45;9\n"
)


@pytest.fixture
def model(tmp_path):
    save_model(predictor_with(LinearRegression()), tmp_path / "model.npz")
    return str(tmp_path / "model.npz")


@pytest.fixture
def table(tmp_path):
    (tmp_path / "a=b.csv").write_text(TABLE, encoding="utf-8")
    return tmp_path / "a=b.csv"


def test_pairs_give_the_librarys_prediction(model, capsys):
    assert main(["predict", model, *PAIRS]) == 0
    (row,) = csv.DictReader(capsys.readouterr().out.splitlines())
    results = load_model(model).predict(NEW_ROWS)
    assert 100 < results.high[0] - results.low[0] < 1000  # so whole numbers are digits enough
    assert [float(row[name]) for name in ["prediction", "low", "high"]] == [
        round(each[0]) for each in (results.prediction, results.low, results.high)
    ]


def printed_rows(capsys):
    printed = capsys.readouterr()
    return list(csv.DictReader(printed.out.splitlines())), printed.err


def test_a_range_runs_in_round_steps_and_says_where_a_goal_is_met(model, capsys):
    assert main(["predict", model, "soil=clay", "water=12:35", "cycles=1", "q=150"]) == 0
    rows, said = printed_rows(capsys)
    water = [float(row["water (%)"]) for row in rows]
    assert water == [*range(12, 35, 2), 35] and rows[-1]["extrapolated"] == "True"
    for column, words in [("prediction", "The prediction"), ("low", "The low end")]:
        last = max(x for x, row in zip(water, rows, strict=True) if float(row[column]) >= 150)
        assert f"{words} is at least 150 kPa at water = 12 to {last:g}." in said
    assert "measured" not in said


def test_a_goal_may_be_a_limit_and_needs_one_range(model, capsys):
    assert main(["predict", model, "soil=clay", "water=12:26", "cycles=1", "q=250"]) == 0
    rows, said = printed_rows(capsys)
    first = min(float(row["water (%)"]) for row in rows if float(row["high"]) <= 250)
    assert first > 12 and f"The high end is at most 250 kPa at water = {first:g} to 26." in said
    assert main(["predict", model, "soil=clay", "water=12:26", "cycles=1:3", "q=250"]) == 0
    assert "give only one range" in capsys.readouterr().err


def test_a_range_over_decades_visits_each(model, capsys):
    assert main(["predict", model, "soil=clay", "water=20", "cycles=3e-7:1e-10"]) == 0
    steps = [float(row["cycles"]) for row in printed_rows(capsys)[0]]
    assert steps == [3e-7, 2e-7, 1e-7, 5e-8, 2e-8, 1e-8, 5e-9, 2e-9, 1e-9, 5e-10, 2e-10, 1e-10]


def test_two_ranges_make_a_grid(model, capsys):
    assert main(["predict", model, "soil=clay", "water=20,5:20:0,25", "cycles=-0.1:0.1:0.1"]) == 0
    pairs = [(float(row["water (%)"]), float(row["cycles"])) for row in printed_rows(capsys)[0]]
    assert pairs == [(water, n) for water in (20.5, 20.25, 20) for n in (-0.1, 0, 0.1)]


def test_the_explanation_of_a_plane_is_each_slope_times_the_distance_from_the_mean(model, capsys):
    assert main(["predict", model, "--explain", "soil=clay", "water=15", "cycles=1"]) == 0
    (row,), _ = printed_rows(capsys)
    predictor = load_model(model)
    expected = predictor.model.coef_ * ([15, 1, 1, 0] - predictor.region.rows.mean(axis=0))
    shares = [float(row[f"due to {name}"]) for name in ["water (%)", "cycles", "soil"]]
    # The floor on predictions bends the plane a little.
    assert shares == pytest.approx([*expected[:2], expected[2:].sum()], abs=3)
    total = float(row["mean prediction"]) + sum(shares)
    assert total == pytest.approx(float(row["prediction"]), abs=2.5)


@pytest.mark.parametrize(
    ("r2", "lowest", "words"), [(-3, -9, "not beat"), (0.2, -0.1, "not clearly")]
)
def test_a_useless_model_says_so_each_time(model, capsys, r2, lowest, words):
    save_model(replace(load_model(model), verdict=Verdict(50, r2, 70, lowest)), model)
    assert main(["predict", model, *PAIRS]) == 0
    (row,), said = printed_rows(capsys)
    assert words in row["note"] and "Do not rely" in said


@pytest.mark.parametrize("factor", [1, 2])
def test_a_new_table_is_told_when_the_model_breaks_its_promise(model, tmp_path, capsys, factor):
    tests = soil_dataset()
    lines = [
        f"{water},{cycles},{'clay' if clay else 'silt'},{factor * q:.1f}"
        for (water, cycles, clay, _), q in zip(tests.X, tests.y, strict=True)
    ]
    (tmp_path / "new.csv").write_text("\n".join(["water,cycles,soil,q", *lines]), encoding="utf-8")
    assert main(["predict", model, str(tmp_path / "new.csv")]) == 0
    said = capsys.readouterr().err
    assert [f"{what} is worse" in said for what in ("error", "coverage")] == [factor > 1] * 2


def test_a_table_keeps_its_rows_and_is_scored(model, table, capsys):
    assert main(["predict", model, str(table)]) == 0
    printed = capsys.readouterr()
    rows = list(csv.DictReader(printed.out.splitlines()))
    assert [row["id"] for row in rows] == ["'=A", "B", "C"]
    assert (rows[1]["prediction"], rows[1]["note"]) == ("", "blank: water (%)")
    assert rows[2]["extrapolated"] == "True"
    assert "Against 2 measured" in printed.err


def test_one_measurement_has_no_r2(model, capsys):
    assert main(["predict", model, *PAIRS, "q=300"]) == 0
    assert "Against 1 measured: RMSE" in capsys.readouterr().err


def test_the_table_may_follow_an_option(model, table, tmp_path):
    assert main(["predict", model, "--out", str(tmp_path / "new.csv"), str(table)]) == 0


def test_redirected_csv_is_utf8_under_a_windows_code_page(model, table, monkeypatch):
    table.write_text(TABLE.replace("=A", "试样"), encoding="utf-8")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="cp1252"))
    assert main(["predict", model, str(table)]) == 0
    assert "试样" in sys.stdout.buffer.getvalue().decode("utf-8")


def test_out_never_overwrites(model, table, tmp_path):
    assert main(["predict", model, str(table), "--out", str(table)]) == 1
    assert table.read_text(encoding="utf-8") == TABLE
    assert main(["predict", model, str(table), "--out", str(tmp_path / "new.csv")]) == 0
    assert (tmp_path / "new.csv").read_text(encoding="utf-8-sig").startswith("prediction,low,high")


def test_odd_names_stay_text_and_synthetic_is_said(model, capsys):
    predictor = load_model(model)
    inputs = (Variable("=1+1"), Variable("low"), predictor.inputs[2])
    save_model(replace(predictor, inputs=inputs, synthetic=True), model)
    assert main(["predict", model, "=1+1=20", "low=-1", "soil=silt"]) == 0
    printed = capsys.readouterr()
    assert ",'=1+1,low (given),soil\n" in printed.out and ",20.0,-1.0,silt" in printed.out
    assert "synthetic" in printed.err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "cycles: 0 to 9\n  soil: 'clay', 'silt'"),
        (PAIRS[:2], "needs 'cycles'"),
        ([*PAIRS, "cycles=2"], "given twice"),
        ([*PAIRS, "wet"], "not NAME=VALUE"),
        ([*PAIRS[:2], "cycles=1,234"], "could mean"),
        ([*PAIRS[:2], "cycles=1:"], "is not a range"),
        ([*PAIRS[:2], "cycles=1:1"], "is not a range"),
        ([*PAIRS[:2], "cycles=1:x"], "is not a number"),
        ([*PAIRS[:2], "cycles=0:9:0"], "Take a longer step"),
        ([*PAIRS[:2], "cycles=2:0.5:10"], "step longer than its range"),
        (["soil=clay", "water=0:1000:1", "cycles=0:1000:1"], "Take longer steps"),
        (["--explain", *PAIRS[:2], "cycles=0:1000:1"], "200 rows"),
        (["missing.csv"], "no file missing.csv"),
    ],
)
def test_mistakes_get_a_message(model, capsys, words, message):
    assert main(["predict", model, *words]) == 1
    printed = capsys.readouterr()
    assert message in printed.err and not printed.out


@pytest.mark.slow
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_that_does_not_fit_the_disk_is_an_error(model, tmp_path, monkeypatch, unbuffered):
    pytest.importorskip("resource", reason="a limit on file size stands in for a full disk")
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    program = (
        "import resource, sys; from scratch.cli.main import main\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300)); sys.exit(main(sys.argv[1:]))"
    )
    command = [sys.executable, "-B", "-c", program, "predict", model, *PAIRS[:2], "cycles=0:9"]
    with (tmp_path / "out.csv").open("wb") as file:
        done = subprocess.run(command, stdout=file, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr) == (
        1,
        "scratch: Cannot write the output: File too large.\n",
    )


@pytest.mark.slow
def test_it_loads_neither_plots_nor_the_solver(model):
    program = (
        "import sys; from scratch.cli.main import main; assert main(sys.argv[1:]) == 0\n"
        "assert not {'matplotlib', 'openpyxl', 'scratch.soil'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, "predict", model, *PAIRS], check=True)


@pytest.mark.parametrize("row", ["clay,1,15,-999", "clay,1,-999,300"])
def test_a_missing_value_code_is_named_and_not_scored(model, tmp_path, capsys, row):
    def said_of(*rows):
        lines = ["soil,cycles,water,q", "clay,1,12,300", "silt,4,20,150", "clay,9,30,90", *rows]
        (tmp_path / "new.csv").write_text("\n".join(lines), encoding="utf-8")
        assert main(["predict", model, str(tmp_path / "new.csv")]) == 0
        return capsys.readouterr().err

    clean, coded = said_of(), said_of(row)
    assert "missing-value code: line 5." in coded
    assert coded.partition("Against")[2] == clean.partition("Against")[2] != ""
