import sys
from pathlib import Path

import pytest


def pytest_addoption(parser):
    add = parser.getgroup("frozen soil from scratch").addoption
    add("--data", metavar="FOLDER", help="folder of reference data (see reference/commands.md)")
    add("--exercise", metavar="NAME", help="check your answer to one exercise")
    add("--project", metavar="NAME", help="check one of your projects, stage by stage")
    add("--chapter", type=int, metavar="N", help="with --project: check only that chapter's part")
    add("--milestone", metavar="NAME", help="reproduce a paper's result on your own projects")
    add("--progress", action="store_true", help="show the exercises and projects you have solved")
    add("--model-answers", action="store_true", help="write the projects that are not started")
    add("--answers", metavar="FOLDER", help="where the answers are (default: chapters/exercises)")


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    option = config.option
    if option.project is None and option.milestone is None and not option.model_answers:
        return None
    from tests.book.workshop import Workshop

    sys.stdout.reconfigure(errors="backslashreplace")  # A console may lack a folder's letters.
    workshop = Workshop(option.answers)
    if option.model_answers:
        return workshop.fill_in()
    if option.project is not None:
        return workshop.check_project(option.project, option.chapter)
    return workshop.run_milestone(option.milestone)


@pytest.hookimpl(trylast=True)
def pytest_configure(config):
    config.addinivalue_line("markers", "exercise(function, mistake): checks a reader's exercise")
    if config.getoption("--exercise") or config.getoption("--progress"):
        from tests.book.exercises import Checker

        config.pluginmanager.register(Checker(config))


@pytest.fixture(scope="session")
def data_folder(request):
    folder = request.config.getoption("--data")
    if folder is None:
        pytest.skip("needs reference data that is not bundled: pass --data=FOLDER")
    return Path(folder).resolve()
