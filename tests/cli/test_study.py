import csv
import json
from dataclasses import replace

import numpy as np
import pytest

from scratch import __version__
from scratch.cli.main import main
from scratch.data import load_dataset, load_model, make_dataset
from scratch.data.tables.table import as_table
from scratch.numerics.digits import plus_minus, r2_text, rounded
from scratch.reports.output import OutputFolder
from scratch.reports.study import study_summary, write_study_report
from scratch.studies.strength import QUICK, run_study

TARGET, NUMBER, CATEGORY = "<b>q", "$x_$", "=1+1"


@pytest.fixture(autouse=True)
def quick(monkeypatch, tmp_path):
    monkeypatch.setattr("scratch.studies.strength.study.effort_for", lambda *shape: QUICK)
    monkeypatch.setattr("scratch.numerics.jobs.usable_cores", lambda: 1)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def table(tmp_path):
    rng = np.random.default_rng(0)
    x, is_silt = rng.uniform(1, 5, 40).round(2), rng.integers(2, size=40)
    strength = (20 * x + 30 * is_silt + rng.normal(0, 2, 40)).round(1)
    rows = list(zip(x, np.where(is_silt, "silt", "clay"), strength, strict=True))
    lines = [f"{NUMBER},{CATEGORY},{TARGET}", "2,clay,", *(",".join(map(str, r)) for r in rows)]
    (tmp_path / "lab.csv").write_text("\n".join(lines), encoding="utf-8")
    return tmp_path / "lab.csv"


def test_a_study_writes_its_report_figures_predictions_and_model(table, tmp_path, capsys):
    words = ["study", "lab.csv", "--target", TARGET, "--inputs", NUMBER, CATEGORY, "--seed", "3"]
    assert main(words) == 0
    folder, printed = tmp_path / "results" / "study", capsys.readouterr()
    assert "Error on unseen rows" in printed.out and "(line 2)" in printed.out
    assert "50% Tuning" in printed.err

    results = json.loads((folder / "results.json").read_text(encoding="utf-8"))
    assert [results[key] for key in ("command", "seed", "version")] == [
        ["scratch", *words],
        3,
        __version__,
    ]
    assert set(results["models"]) >= {"Linear", "SVR", "Forest", "ANN", "PCA-ANN", "Committee"}

    with (folder / "held-out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    source = table.read_text(encoding="utf-8").splitlines()
    assert len(rows) == 40
    for row in rows:
        cells = [row[NUMBER], row[f"'{CATEGORY}"], row["measured"]]
        assert source[int(row["line"]) - 1] == ",".join(cells)
    errors = np.array([float(row["measured"]) - float(row["predicted"]) for row in rows])
    assert results["accuracy"]["scores"]["mse"] == pytest.approx(np.mean(errors**2))

    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "these same soils" in page and "these same soils" not in printed.out
    assert "<b>q" not in page and "&lt;b&gt;q" in page
    assert page.count("<figure><img") == len(list((folder / "figures").glob("*.png"))) == 4
    assert len(list((folder / "figures").glob("*.svg"))) == 4 and "cross-validation" in page
    new = load_model(folder / "model.npz").predict({NUMBER: 3, CATEGORY: "silt"})
    assert new.low[0] < 90 < new.high[0] < 100


@pytest.mark.slow
def test_the_papers_split_reports_its_whole_procedure(table, tmp_path):
    study = run_study(load_dataset(table, TARGET), split="paper", model="Linear")
    page = write_study_report(study, tmp_path / "out").read_text(encoding="utf-8")
    assert all(words in page for words in ["Taylor", "bias", "The searches", "Principal comp"])
    assert list(study.stability.wins) == ["SVR", "Forest", "ANN", "PCA-ANN", "Linear"]


@pytest.mark.slow
def test_the_table_is_read_as_the_options_say_and_the_model_named(table, tmp_path, capsys):
    with table.open("a", encoding="utf-8") as file:
        file.write("\n,silt,30\n2,,70\n3,clay,-999")
    blanks = ["--blank-zero", NUMBER, "--blank-above", CATEGORY]
    words = ["study", "lab.csv", "--target", TARGET, "--exclude-lines", "3", "4", *blanks]
    assert main(words) == 1 and "line 45" in capsys.readouterr().err
    assert main([*words, "--keep-lines", "45", "--model", "Linear"]) == 0
    results = json.loads((tmp_path / "results/study/results.json").read_text(encoding="utf-8"))
    assert (results["rows"], results["model"]) == (41, "Linear")
    assert main(["predict", "results/study/model.npz", "lab.csv", *blanks]) == 0
    assert "Not predicted" not in capsys.readouterr().err


def test_without_a_target_the_columns_are_listed(table, capsys):
    assert main(["study", "lab.csv"]) == 1
    message = capsys.readouterr().err
    assert all(name in message for name in [NUMBER, CATEGORY, TARGET, "--target"])


def test_a_foreign_file_is_refused_before_the_long_work(table, tmp_path, capsys):
    (tmp_path / "report.html").write_text("mine", encoding="utf-8")
    assert main(["study", "lab.csv", "--target", TARGET, "--out", "."]) == 1
    assert "Tuning" not in capsys.readouterr().err
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == "mine"


def test_a_csv_that_was_saved_again_is_refused_before_the_long_work(table, tmp_path, capsys):
    OutputFolder(tmp_path / "results/study", "study").write({"held-out.csv": b"line,fold"})
    (tmp_path / "results/study/held-out.csv").write_bytes(b"line;fold")
    assert main(["study", "lab.csv", "--target", TARGET]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "held-out.csv" in line and "edited" in line


@pytest.mark.slow
def test_ctrl_c_leaves_no_file(table, tmp_path, monkeypatch):
    def interrupt(stage, done, total):
        if stage.startswith("Drawing"):
            raise KeyboardInterrupt

    monkeypatch.setattr("scratch.cli.study.show_progress", interrupt)
    assert main(["study", "lab.csv", "--target", TARGET, "--split", "paper"]) == 130
    assert list(tmp_path.iterdir()) == [table]


@pytest.mark.slow
def test_the_summary_says_plainly_what_the_score_is_worth():
    x, y = np.random.default_rng(0).normal(size=(2, 30))
    dataset = make_dataset(as_table({"x": x, "y": y, "site": list("abc") * 10}), "y")
    noise = run_study(dataset, split="paper")
    said = " ".join(study_summary(noise))
    assert "beat the mean" in said and "depends most" not in said and "equation" not in said
    assert "Likely group columns, for --group: 'site'" in said

    def with_r2(r2, low):
        scores = replace(noise.accuracy.scores, r2=r2)
        accuracy = replace(noise.accuracy, scores=scores, r2_interval=(low, 0.9))
        return " ".join(study_summary(replace(noise, accuracy=accuracy)))

    assert "does not beat the mean" in with_r2(-0.01, low=-0.3)
    assert "does not clearly beat the mean" in with_r2(0.2, low=-0.1)
    assert "beat the mean" not in with_r2(0.2, low=0.1)
    grouped = replace(noise, dataset=replace(dataset, group_name="soil", synthetic=True))
    assert all(words in " ".join(study_summary(grouped)) for words in ["a new group", "synthetic"])


def test_numbers_are_rounded_without_claiming_perfection():
    assert [rounded(x) for x in (4.7916, 12345.0, 2.5e-10)] == ["4.79", "12300", "2.5e-10"]
    assert plus_minus(0.0729, 1.53, "kPa") == "0.1 ± 1.5 kPa"
    assert [r2_text(x) for x in (0.91765, 0.99987, -1e-9)] == ["0.918", "0.99987", "0.000"]


@pytest.mark.slow
@pytest.mark.parametrize("decades", [1.5, 4])
def test_a_target_that_spans_decades_gets_its_error_as_a_factor(decades):
    x = np.linspace(0, 1, 30)
    dataset = make_dataset(as_table({"e": x, "k": 10 ** (decades * x - 11)}), "k")
    study = run_study(dataset, effort=QUICK)
    study = replace(study, held_out=replace(study.held_out, predicted=7 * dataset.y))
    assert ("out by a factor of 7 or more" in " ".join(study_summary(study))) == (decades > 2)
