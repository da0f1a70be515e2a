"""Run the library's own tests against a reader's functions (see chapters/exercises/README.md).

A test checks an exercise if it is marked `@pytest.mark.exercise(function, mistake=(old, new))`.
`mistake` is a replacement in the function's source that makes a typical error. Further tests
are marked `@pytest.mark.exercise.with_args(function)`, since pytest would call a lone function.
"""

import runpy
import sys
from pathlib import Path

import pytest

from chapters.refresh import BOOK, MARKER, answer_file, blank
from tests.book.workshop import Workshop


def exercises_in_book():
    """Return {function name: (chapter number, dotted name)}, in reading order."""
    return {
        target.rpartition(".")[2]: (int(page.name[:2]), target)
        for page in sorted(BOOK.glob("[0-9][0-9]-*.md"))
        for kind, target in MARKER.findall(page.read_text(encoding="utf-8"))
        if kind == "exercise"
    }


def checks_an_exercise(file):
    return file.name.startswith("test_") and "mark.exercise" in file.read_text(encoding="utf-8")


class Checker:
    """The pytest plugin behind --exercise and --progress."""

    def __init__(self, config):
        self.chosen = config.getoption("--exercise")
        self.folder = Path(config.getoption("--answers") or BOOK / "exercises")
        self.exercises = exercises_in_book()
        self.name_of_test = {}
        self.verdicts = {}
        if self.chosen is not None and self.chosen not in self.exercises:
            raise pytest.UsageError(
                f"There is no exercise {self.chosen!r}. Choose from: {', '.join(self.exercises)}."
            )
        config.option.markexpr = ""  # A test that checks an exercise counts, even if it is slow.
        config.option.verbose -= 2
        if self.chosen:
            config.option.tbstyle, config.option.maxfail = "short", 1
        else:
            config.option.tbstyle = "no"
        config.pluginmanager.get_plugin("terminalreporter").reportchars = ""

    def file_of(self, name):
        return self.folder / f"{name}.py"

    def pytest_ignore_collect(self, collection_path):
        return (collection_path.suffix == ".py" and not checks_an_exercise(collection_path)) or None

    def pytest_generate_tests(self, metafunc):
        if functions := [mark.args[0] for mark in metafunc.definition.iter_markers("exercise")]:
            metafunc.parametrize("answer", functions, indirect=True)

    def pytest_collection_modifyitems(self, items):
        for item in items:
            function = hasattr(item, "callspec") and item.callspec.params.get("answer")
            if not function or self.chosen not in (None, function.__name__):
                continue
            file = self.file_of(function.__name__)
            if file.exists():
                self.name_of_test[item.nodeid] = function.__name__
            elif self.chosen:
                self.folder.mkdir(parents=True, exist_ok=True)
                file.write_text(answer_file(function, blank(function)), encoding="utf-8")
                pytest.exit(f"Wrote {file}. Fill in the function, then run this again.", 0)
        items[:] = [item for item in items if item.nodeid in self.name_of_test]

    @pytest.fixture(autouse=True)
    def answer(self, request, monkeypatch):
        """Put the reader's function wherever the library or a test has imported its own."""
        original, name = request.param, request.param.__name__
        owners = [
            module
            for module_name, module in list(sys.modules.items())
            if module_name.startswith(("scratch.", "tests.")) and vars(module).get(name) is original
        ]
        defined = runpy.run_path(str(self.file_of(name)))
        if name not in defined:
            pytest.fail(f"{self.file_of(name)} must define {name}.", pytrace=False)
        for module in owners:
            monkeypatch.setattr(module, name, defined[name])

    def pytest_runtest_logreport(self, report):
        name = self.name_of_test[report.nodeid]
        if report.failed:
            is_blank = "NotImplementedError" in report.longreprtext
            self.verdicts[name] = "blank" if is_blank else "not right yet"
        elif report.when == "call" and report.passed:
            self.verdicts.setdefault(name, "solved")

    def pytest_sessionfinish(self, session, exitstatus):
        unsolved = (pytest.ExitCode.TESTS_FAILED, pytest.ExitCode.NO_TESTS_COLLECTED)
        if not self.chosen and exitstatus in unsolved:
            session.exitstatus = pytest.ExitCode.OK

    def pytest_terminal_summary(self, terminalreporter):
        write = terminalreporter.write_line
        if self.chosen in self.verdicts:
            write(f"{self.file_of(self.chosen)}: {self.verdicts[self.chosen]}")
        elif not self.chosen:
            for name, (chapter, _) in self.exercises.items():
                write(f"chapter {chapter:2}  {name:32}{self.verdicts.get(name, 'not started')}")
            write(f"{list(self.verdicts.values()).count('solved')} of {len(self.exercises)} solved")
            write("\n" + "\n".join(Workshop(self.folder).progress()))
