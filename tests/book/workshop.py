"""Check a reader's projects and run the milestones (see chapters/exercises/README.md).

The stages of project NAME are the tests in projects/test_NAME.py, in order. Each takes one
argument, `project`, the module to check, and its docstring is its title. `MISTAKES` there lists
typical errors as (old, new) replacements in the model answer.

Milestone NAME is milestones/NAME.py. Its `run(projects, figure)` uses the projects in `NEEDS`,
prints, checks, and draws into the file `figure`. Its `MISTAKES` are (project, old, new).
"""

import builtins
import inspect
import sys
import traceback
from importlib import import_module
from itertools import takewhile
from pathlib import Path
from textwrap import indent
from types import ModuleType, SimpleNamespace

import pytest

from chapters.refresh import BOOK, CHECKED, model_answers, project_pages, project_parts
from tests.book.checks import Mismatch

MILESTONES = sorted(file.stem for file in (Path(__file__).parent / "milestones").glob("[a-z]*.py"))


class NotWritten(AttributeError):
    """A name that the reader has yet to define."""


def checks_of(name):
    return import_module(f"tests.book.projects.test_{name}")


def stages_of(name):
    return [test for key, test in vars(checks_of(name)).items() if key.startswith("test_")]


def milestone(name):
    return import_module(f"tests.book.milestones.{name}")


def part_of(name, chapter):
    """Return a project's stages up to the end of a chapter, and the names that earlier ones set."""
    parts = {int(page.name[:2]): names for page, names in project_parts(name).items()}
    if chapter not in parts:
        raise pytest.UsageError(f"Chapter {chapter} sets no part of the project {name}.")
    earlier = {each for number in parts if number < chapter for each in parts[number]}
    later = {each for number in parts if number > chapter for each in parts[number]}
    uses = {stage: CHECKED.findall(inspect.getsource(stage)) for stage in stages_of(name)}
    return list(takewhile(lambda stage: later.isdisjoint(uses[stage]), uses)), earlier


def load(name, sources, folder=Path("model answers"), given=frozenset()):
    """Run a project's source as a module that can import only what a project may.

    The names in `given` may also be imported from the project's model answer.
    """
    earlier = list(sources)[: list(sources).index(name)]

    def restricted_import(module, globals=None, locals=None, fromlist=(), level=0):
        if module in earlier:
            return load(module, sources, folder)
        is_given = module == f"scratch.plain.{name}" and fromlist and given.issuperset(fromlist)
        if not is_given and module.partition(".")[0] not in {"numpy", *sys.stdlib_module_names}:
            raise Mismatch(
                f"{name}.py imports {module}. A project may import only NumPy, the standard "
                "library and earlier projects."
            )
        return __import__(module, globals, locals, fromlist, level)

    def missing(attribute):
        raise NotWritten(f"{name}.py does not define `{attribute}` yet.")

    module = sys.modules[f"project_{name}"] = ModuleType(f"project_{name}")
    module.__builtins__ = {**vars(builtins), "__import__": restricted_import}
    module.__getattr__ = missing
    exec(compile(sources[name], folder / f"{name}.py", "exec"), vars(module))
    return module


def load_all(names, sources, folder=Path("model answers")):
    return SimpleNamespace(**{name: load(name, sources, folder) for name in names})


def with_mistake(name, old, new):
    """Return the model answers, with one replacement made in one of them."""
    sources = model_answers()
    assert old in sources[name], f"{old!r} is not in the model answer of {name}"
    return {**sources, name: sources[name].replace(old, new)}


class Workshop:
    """The projects in a reader's folder."""

    def __init__(self, folder):
        self.folder = Path(folder or BOOK / "exercises").resolve()
        self.pages = project_pages()
        # Bytes, so that `compile` decodes each file as Python itself would.
        self.sources = {
            name: self.file_of(name).read_bytes() if self.file_of(name).exists() else b""
            for name in self.pages
        }

    def file_of(self, name):
        return self.folder / f"{name}.py"

    def explain(self, error):
        """Return a failure in words, with a traceback of the reader's own lines only."""
        if isinstance(error, Mismatch | NotWritten):
            return str(error)
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if Path(frame.filename).parent == self.folder]
        notes = "".join(getattr(error, "__notes__", []))
        if own and isinstance(error, NotImplementedError) and "hint:" not in notes:
            error.add_note(f"hint: Write `{own[-1].name}` next, from the chapter's specification.")
        if not own and not isinstance(error, SyntaxError):
            error.add_note("Compare your arguments and return values with the chapter's.")
        return "".join(traceback.format_list(own) + traceback.format_exception_only(error)).rstrip()

    def attempt(self, name, stages=None, given=frozenset()):
        """Return how many stages pass in a row, and why the next does not (None if all do)."""
        stages = stages or stages_of(name)
        for passed, stage in enumerate(stages):
            try:
                stage(load(name, self.sources, self.folder, given))
            except (Exception, KeyboardInterrupt) as error:  # Ctrl+C shows where a loop was stuck.
                return passed, self.explain(error)
        return len(stages), None

    def check_project(self, name, chapter=None):
        """Print the stages of one project, up to the first failure. Return the exit status."""
        if name not in self.pages:
            choices = ", ".join(self.pages)
            raise pytest.UsageError(f"There is no project {name!r}. Choose from: {choices}.")
        stages, given = (stages_of(name), set()) if chapter is None else part_of(name, chapter)
        file, started = self.file_of(name), self.file_of(name).exists()
        if not started:
            self.folder.mkdir(parents=True, exist_ok=True)
            file.touch()
        print(f"Project {name}, set in chapters/{self.pages[name].name}\nYour file: {file}\n")
        passed, failure = self.attempt(name, stages, given)
        for number, stage in enumerate(stages):
            state = "passed" if number < passed else "NEXT" if number == passed else ""
            print(f"{state:>6}  {number + 1}. {stage.__doc__.splitlines()[0]}")
        print(f"\n{indent(failure, '  ')}" if failure else "\nSolved.")
        return int(started and failure is not None)

    def run_milestone(self, name):
        """Run one milestone on the reader's projects. Return the exit status."""
        if name not in MILESTONES:
            choices = ", ".join(MILESTONES)
            raise pytest.UsageError(f"There is no milestone {name!r}. Choose from: {choices}.")
        needs, figure = milestone(name).NEEDS, self.folder / f"{name}-milestone.png"
        if unsolved := [project for project in needs if self.attempt(project)[1]]:
            print(f"First solve these, with --project NAME: {', '.join(unsolved)}.")
            return 1
        try:
            milestone(name).run(load_all(needs, self.sources, self.folder), figure)
        except Exception as error:
            print(f"\nNot reached yet.\n\n{indent(self.explain(error), '  ')}")
            return 1
        print(f"\nMilestone reached, on your own code. See {figure}")
        return 0

    def fill_in(self):
        """Write the model answer of each project that is not started. Return the exit status."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, source in model_answers().items():
            if self.sources[name].strip():
                print(f"kept   {self.file_of(name)}")
            else:
                self.file_of(name).write_text(source, encoding="utf-8")
                print(f"wrote  {self.file_of(name)}")
        return 0

    def progress(self):
        """Yield a line for each project and milestone."""
        solved = set()
        for name, page in self.pages.items():
            state = "not started"
            if self.sources[name].strip():
                passed, failure = self.attempt(name)
                state = f"{passed} of {len(stages_of(name))} stages" if failure else "solved"
            if state == "solved":
                solved.add(name)
            yield f"project     {name:32}{state} (chapter {int(page.name[:2])})"
        yield f"{len(solved)} of {len(self.pages)} projects solved"
        for name in MILESTONES:
            lacking = ", ".join(need for need in milestone(name).NEEDS if need not in solved)
            yield f"milestone   {name:32}{f'needs {lacking}' if lacking else 'ready to run'}"
