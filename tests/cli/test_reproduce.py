import json
from contextlib import nullcontext
from functools import partial
from html import escape

import numpy as np
import pytest

from scratch.cli.main import main
from scratch.data import load_dataset, load_model, load_table
from scratch.studies.heave import reproduce_heave, runs
from scratch.studies.strength import QUICK, reproduce_strength
from tests.studies.quick_papers import quick_heave_results


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    """Run the real studies, with less search."""
    strength = partial(reproduce_strength, effort=QUICK)
    monkeypatch.setattr("scratch.cli.reproduce.reproduce_strength", strength)
    monkeypatch.setattr("scratch.cli.reproduce.reproduce_heave", lambda *_: quick_heave_results())


def test_the_claims_open_the_summary_the_page_and_the_json(tmp_path, monkeypatch, capsys):
    # To be quick: few runs on a coarse grid, no calibration or curves by size, and no evidence.
    for name in "simulate", "run_all", "run_sweep":
        monkeypatch.setattr(runs, name, partial(getattr(runs, name), cells=10))
    monkeypatch.setattr(runs, "calibrate_beta", lambda: -22)
    monkeypatch.setattr("scratch.studies.heave.network.median_test_r2", lambda *_: 0.5)
    monkeypatch.setattr("scratch.reports.page.Report.add", lambda *_: None)
    heave = partial(reproduce_heave, n_runs=11, n_starts=1)
    monkeypatch.setattr("scratch.cli.reproduce.reproduce_heave", heave)
    monkeypatch.setattr("scratch.cli.reproduce.all_cores", nullcontext)

    assert main(["reproduce", "--out", str(tmp_path)]) == 0

    results = json.loads((tmp_path / "results.json").read_text(encoding="utf-8"))
    page, printed = (tmp_path / "report.html").read_text(encoding="utf-8"), capsys.readouterr().out
    assert list(results) == ["claims", "version", "seed", "strength", "heave"]
    verdicts = [claim["verdict"] for claim in results["claims"]]
    tally = f"Of 18 claims: {verdicts.count('confirmed')} confirmed"
    assert printed.startswith(tally) and tally in page
    rows = [line for line in printed.splitlines() if line.endswith(tuple(verdicts))]
    assert [row[87:] for row in rows] == verdicts
    for claim in results["claims"]:
        assert escape(claim["ours"]) in page.partition("</table>")[0]
        assert escape(claim["criterion"]) in page
    printed.partition("Report:")[0].encode("cp1252")  # as Windows does, for a file or a pipe


@pytest.mark.slow
def test_one_report_sets_both_papers_beside_what_was_computed(tmp_path, capsys):
    data, table = load_dataset("synthetic-freeze-thaw"), tmp_path / "mine.csv"
    header = ",".join([*data.input_names, "strength"])
    np.savetxt(table, np.column_stack([data.X, 2 * data.y]), "%g", ",", header=header, comments="")
    out = tmp_path / "out"

    assert main(["reproduce", "--out", str(out), "--strength-table", str(table)]) == 0

    results = json.loads((out / "results.json").read_text(encoding="utf-8"))
    page, printed = (out / "report.html").read_text(encoding="utf-8"), capsys.readouterr().out
    np.testing.assert_allclose(results["strength"]["dataset"]["y"], 2 * data.y, rtol=1e-5)
    assert len(results["heave"]["sweep"]["heave_ratio"]) == 64
    assert f"{results['heave']['surrogate']['test_r2']:.6f}" in printed
    assert "we get 65.41 % from its weights" in page
    assert "synthetic" not in printed and "not testable" not in printed
    k0, lambda_s = results["heave"]["sweep"]["X"][3]
    values = {"solid_conductivity_W_per_m_K": lambda_s, "hydraulic_conductivity_m_per_s": k0}
    saved = load_model(out / "heave-model.npz").predict(values)
    assert saved.prediction == pytest.approx([results["heave"]["surrogate"]["predicted"][3]])
    saved = load_model(out / "strength-model.npz").predict(load_table(table)).scores()
    assert saved["r2"] > 0.9
    figures = [file.name for file in (out / "figures").iterdir()]
    assert {name.partition("-")[0] for name in figures} == {"strength", "heave"}
    assert page.count("<figure><img") == len(figures)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--strength-table", "absent.csv"], "absent.csv"),
        (["--strength-table", "other.csv"], "no column for moisture"),
        (["--seed", "-1"], "--seed"),
        (["--sheet", "tests"], "--strength-table"),
        (["--out", "other.csv"], "is a file"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(
    tmp_path, monkeypatch, capsys, words, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.csv").write_text("a,b\n1,2\n3,5\n4,4\n", encoding="utf-8")
    assert main(["reproduce", *words]) == 1
    assert message in capsys.readouterr().err
    assert [file.name for file in tmp_path.iterdir()] == ["other.csv"]
