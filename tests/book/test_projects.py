"""The projects' checks catch typical mistakes, the milestones hold, and the reader is told why."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from chapters.refresh import PLAIN, model_answers, project_pages
from tests.book.checks import Mismatch, compare
from tests.book.test_exercises import ROOT, run_pytest
from tests.book.workshop import (
    MILESTONES,
    Workshop,
    checks_of,
    load,
    load_all,
    milestone,
    stages_of,
    with_mistake,
)

HERE = Path(__file__).parent
PROJECTS = list(model_answers())
broken_code_may_overflow = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def test_every_project_has_checks_and_every_check_a_project():
    assert {file.stem[5:] for file in HERE.glob("projects/test_*.py")} == set(PROJECTS)


@pytest.mark.parametrize("name", PROJECTS)
def test_project_is_set_outside_its_model_answer(name):
    checks = Path(checks_of(name).__file__).read_text(encoding="utf-8")
    assert checks.isascii(), "some consoles would garble the hints"
    assert all(stage.__doc__ for stage in stages_of(name)), "a stage needs a title"
    assert len(checks_of(name).MISTAKES) >= 2
    page = PLAIN.sub("", project_pages()[name].read_text(encoding="utf-8"))
    assert f"--project {name}" in page
    pages = [page.read_text(encoding="utf-8") for page in project_pages()[name].parent.glob("*.md")]
    prose = "".join(re.sub(r"```python.*?```", "", p, flags=re.S) for p in pages if name in p)
    for used in set(re.findall(r"\bproject\.(\w+)", checks)):
        assert re.search(rf"`{used}\b", prose), f"no chapter's prose names {used}"


@broken_code_may_overflow
@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        pytest.param(name, *mistake, marks=[pytest.mark.slow] if place >= 2 else [])
        for name in PROJECTS
        for place, mistake in enumerate(checks_of(name).MISTAKES)
    ],
)
def test_typical_mistake_is_caught_with_a_hint(name, old, new):
    broken = load(name, with_mistake(name, old, new))
    with pytest.raises(Mismatch, match="hint:"):
        for stage in stages_of(name):
            stage(broken)


@pytest.mark.slow
@pytest.mark.parametrize("name", MILESTONES)
def test_milestone_is_reached_by_the_model_answers(name, tmp_path):
    milestone(name).run(load_all(milestone(name).NEEDS, model_answers()), tmp_path / "figure.png")
    assert (tmp_path / "figure.png").stat().st_size > 10_000


@pytest.mark.slow
@broken_code_may_overflow
@pytest.mark.parametrize(
    ("name", "project", "old", "new"),
    [(name, *mistake) for name in MILESTONES for mistake in milestone(name).MISTAKES],
)
def test_milestone_fails_if_one_component_is_broken(name, project, old, new, tmp_path):
    projects = load_all(milestone(name).NEEDS, with_mistake(project, old, new))
    with pytest.raises(Mismatch, match="hint:"):
        milestone(name).run(projects, tmp_path / "figure.png")


@pytest.mark.parametrize("line", ["import scratch.learn", "from scipy import linalg", "import b"])
def test_a_project_imports_neither_the_library_nor_a_peer_nor_a_later_project(line):
    with pytest.raises(Mismatch, match="may import only"):
        load("a", {"a": line, "b": ""})


@pytest.mark.parametrize("line", ["from scratch.plain.a import y", "import scratch.plain.a"])
def test_a_project_imports_no_more_of_its_model_answer_than_it_is_given(line):
    with pytest.raises(Mismatch, match="may import only"):
        load("a", {"a": line}, given={"x"})


def test_a_folder_may_have_a_name_that_the_console_cannot_write(tmp_path):
    command = [sys.executable, "-m", "pytest", "--project=pca", f"--answers={tmp_path / '冻土'}"]
    console = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    result = subprocess.run(command, cwd=ROOT, env=console, capture_output=True, check=False)
    assert (result.returncode, result.stderr) == (0, b"")
    assert b"NEXT  1." in result.stdout


def test_a_project_imports_the_readers_earlier_project():
    assert load("b", {"a": "x = 3", "b": "import math\nfrom a import x"}).x == 3


@pytest.mark.slow
def test_a_reader_goes_from_an_empty_file_to_a_solved_project(tmp_path):
    answer = tmp_path / "metrics.py"
    result = run_pytest(tmp_path, "--project", "metrics")
    assert (result.returncode, answer.read_bytes()) == (0, b"")
    assert "does not define `rmse` yet" in result.stdout

    answer.write_text("def rmse(y, predicted):\n    return 99.0\n", encoding="utf-8-sig")
    result = run_pytest(tmp_path, "--project", "metrics")
    assert result.returncode == 1
    assert re.search(r"predicted: +\[.*expected: +\d.*actual: +99.0.*hint:", result.stdout, re.S)

    answer.write_text(model_answers()["metrics"], encoding="utf-8")
    assert run_pytest(tmp_path, "--project", "metrics").returncode == 0
    assert re.search(r"project +metrics +solved", run_pytest(tmp_path, "--progress").stdout)


@pytest.mark.parametrize(
    ("source", "told"),
    [
        (
            "def rmse(y, p):\n    return y[99]\n",
            r"line 2.*y\[99\].*IndexError.*predicted: +\[.*hint:",
        ),
        ("def rmse(y, p)\n", r"line 1.*SyntaxError"),
        ("def rmse(y, p):\n    y - p\n", "`return` missing"),
        ("def rmse(y, p):\n    y -= p\n", "caller's arrays"),
        ("def rmse(y, p):\n    return y - p\n", "The shape is"),
    ],
)
def test_a_slip_is_explained(source, told, tmp_path):
    (tmp_path / "metrics.py").write_text(source, encoding="utf-8")
    assert re.search(told, Workshop(tmp_path).attempt("metrics")[1], re.S)


def test_a_failure_names_the_wrong_entry_and_shows_an_objects_numbers():
    class Specimen:
        def __init__(self):
            self.cells, self.grains = 3, np.ones(3)

    told = r"(?s)Specimen\(cells=3\).*1 of 4\. The first, \[1, 0\], is 0 and should be 5\."
    with pytest.raises(Mismatch, match=told):
        expected = np.array([[1, 0], [5, 1 + 1e-9]])
        compare("a table", np.eye(2), expected, hint="", inputs={"specimen": Specimen()})


@pytest.mark.slow
def test_model_answers_fill_in_only_what_is_not_started(tmp_path):
    (tmp_path / "svr.py").write_text("mine = 1", encoding="utf-8")
    (tmp_path / "pca.py").touch()
    assert run_pytest(tmp_path, "--model-answers").returncode == 0
    written = {file.stem: file.read_text(encoding="utf-8") for file in tmp_path.iterdir()}
    assert written == {**model_answers(), "svr": "mine = 1"}
