"""For every coding exercise: the blank fails, the library's version passes, a mistake is caught."""

import re
import subprocess
import sys
from importlib import import_module
from pkgutil import resolve_name

import pytest

from chapters.refresh import BOOK, answer_file, blank, listing
from tests.book.exercises import checks_an_exercise, exercises_in_book

ROOT = BOOK.parent
EXERCISES = exercises_in_book()

# What the blanks of version 0.1 import. Readers have answers saved that start with these lines.
SAVED_IMPORTS = {
    "explain.correlation": "Array",
    "explain.regression": "Array",
    "explain.weights": "Array",
    "learn.cuts": "Array",
    "learn.forest": "Array Indices",
    "learn.intervals": "Array",
    "learn.kernels": "Array minus_squared_distances",
    "learn.metrics": "ArrayLike as_vector mean_squared_error prediction_errors",
    "learn.network": "Array",
    "learn.pca": "Array column_mean",
    "learn.scaling": "Array ROUNDING column_mean",
    "numerics.bayes": "Array",
    "numerics.descent": "Array",
    "numerics.lbfgs": "Probe",
    "numerics.levenberg_marquardt": "Array",
    "plots.scores": "Array",
    "soil.exact": "Array ArrayLike",
    "soil.materials": "Array GRAVITY MELTING_POINT",
    "soil.stepping": "Array",
    "studies.heave.importance": "Array",
    "studies.strength.stability": "Array",
}


def run_pytest(folder, *options):
    command = [sys.executable, "-X", "utf8", "-m", "pytest", "-p", "no:cacheprovider"]
    command += [f"--answers={folder}", *options]
    return subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", check=False)


def with_mistake(function):
    files = filter(checks_an_exercise, sorted((ROOT / "tests").glob("*/test_*.py")))
    mistakes = [
        mark.kwargs["mistake"]
        for file in files
        for test in vars(import_module(f"tests.{file.parent.name}.{file.stem}")).values()
        for mark in getattr(test, "pytestmark", [])
        if mark.name == "exercise" and mark.args[0] is function and "mistake" in mark.kwargs
    ]
    assert mistakes, f"no test of {function.__name__} names a typical mistake"
    old, new = mistakes[0]
    heading = blank(function).rpartition("    raise")[0]
    body = listing(function).removeprefix(heading)
    assert old in body, f"{old!r} is not in the body of {function.__name__}"
    return heading + body.replace(old, new)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("write", "verdict"), [(blank, "blank"), (listing, "solved"), (with_mistake, "not right yet")]
)
def test_every_exercise_gets_the_right_verdict(write, verdict, tmp_path):
    for name, (_, target) in EXERCISES.items():
        function = resolve_name(target)
        text = answer_file(function, write(function))
        compile(text, name, "exec")
        (tmp_path / f"{name}.py").write_text(text, encoding="utf-8")
    result = run_pytest(tmp_path, "--progress")
    verdicts = dict(re.findall(r"^chapter +\d+ +(\w+) +(.+)$", result.stdout, re.M))
    assert verdicts == dict.fromkeys(EXERCISES, verdict), result.stdout
    assert result.returncode == 0


@pytest.mark.slow
def test_a_check_that_is_left_out_by_default_still_judges_an_exercise(tmp_path):
    function = resolve_name(EXERCISES["r2_score"][1])
    (tmp_path / "r2_score.py").write_text(answer_file(function, blank(function)), encoding="utf-8")
    assert "r2_score.py: blank" in run_pytest(tmp_path, "--exercise=r2_score", "-m", "slow").stdout


@pytest.mark.parametrize(("module", "names"), SAVED_IMPORTS.items())
def test_saved_answers_find_what_they_import(module, names):
    assert set(names.split()) <= set(vars(import_module(f"scratch.{module}")))


@pytest.mark.slow
def test_a_reader_starts_an_exercise_gets_it_wrong_and_is_told_why(tmp_path):
    answer = tmp_path / "mean_absolute_error.py"
    run_pytest(tmp_path, "--exercise", answer.stem)
    assert "raise NotImplementedError" in answer.read_text(encoding="utf-8")

    attempt = "def mean_absolute_error(y_true, y_pred):\n    return 99.0\n"
    answer.write_text(attempt, encoding="utf-8")
    result = run_pytest(tmp_path, "--exercise", answer.stem)
    assert result.returncode == 1
    assert "99.0" in result.stdout
    assert answer.read_text(encoding="utf-8") == attempt
    assert run_pytest(tmp_path, "tests/learn/test_metrics.py").returncode == 0
