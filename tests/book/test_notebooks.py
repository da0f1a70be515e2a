"""A notebook holds its chapter, runs alone, and checks a reader's work in a real Jupyter kernel."""

import os
import re
import shutil
from functools import cache
from pkgutil import resolve_name
from unittest.mock import patch

import pytest

pytest.importorskip("jupytext", reason="needs the `book` extra")

import nbformat

from chapters.edition.notebooks import earlier_import, notebook
from chapters.refresh import (
    BOOK,
    CODE,
    MARKER,
    PROJECT,
    answer_file,
    lessons,
    listing,
    model_answer,
    project_pages,
    project_parts,
    scripted_images,
    statements,
)
from tests.book.test_pages import read
from tests.book.workshop import stages_of

QUICK = {"04-smo", "17-the-coupled-solver"}
OURS = ("# Run this cell first", "%", "# Your work")
PARTS = [(name, page) for name in project_pages() for page in project_parts(name)]


@cache
def cells(page):
    book = nbformat.reads(notebook(page), as_version=4)
    nbformat.validate(book)
    return book.cells


def code(page):
    return [cell.source for cell in cells(page) if cell.cell_type == "code"]


def workbook(page, name):
    """Return the set-up cell, a blank, and the cell after it."""
    [place] = [i for i, cell in enumerate(code(page)) if cell.startswith(f"%%answer {name}\n")]
    return code(page)[0], *code(page)[place : place + 2]


def run(sources, folder):
    """Run cells in a new kernel. Return what each prints or shows as HTML."""
    pytest.importorskip("ipykernel", reason="needs the `notebook` extra")
    nbclient = pytest.importorskip("nbclient", reason="needs the `notebook` extra")
    book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(each) for each in sources])
    with patch.dict(os.environ, IPYTHONDIR=str(folder / "ipython")):  # not the user's own settings
        nbclient.execute(book, cwd=folder)
    return [
        "".join(out.get("text") or out.data.get("text/html", "") for out in cell.outputs)
        for cell in book.cells
    ]


@pytest.mark.parametrize(
    "page",
    [pytest.param(p, marks=[] if p.stem in QUICK else pytest.mark.slow) for p in lessons()],
    ids=lambda page: page.name,
)
def test_notebook_has_the_code_the_figures_and_a_cell_for_each_exercise(page):
    text, images = read(page), scripted_images(read(page))
    assert [cell + "\n" for cell in code(page) if not cell.startswith(OURS)] == CODE.findall(text)
    assert not any(cell.get("outputs") for cell in cells(page))
    words = "\n".join(cell.source for cell in cells(page) if cell.cell_type == "markdown")
    assert not re.search(r"```text|\]\(figures/|<!--", words)

    attached = {name for cell in cells(page) for name in cell.get("attachments", {})}
    assert attached == {image.name for image in images if image.suffix == ".png"}
    assert sum(cell.startswith("%%animation") for cell in code(page)) == text.count(".gif)")

    tasks = text.partition("\n## Exercises\n")[2].count("\n### ") + len(PROJECT.findall(text))
    assert sum(cell.startswith(("%%answer", "# Your work")) for cell in code(page)) == tasks
    for cell in code(page):
        if cell.startswith("%%answer"):
            exec(cell.partition("\n")[2], {})
            assert not re.search(r"^ +return ", cell, re.M), "a blank gives its answer away"


def blank_then_solved(name, page):
    """Return five cells: the set-up, a blank, its check, the model answer and its check."""
    set_up, blank, check = workbook(page, name)
    elsewhere = [x for other, part in project_parts(name).items() if other != page for x in part]
    ours = [part for key, part in statements(model_answer(name)).items() if key not in elsewhere]
    solved = "\n".join([f"%%answer {name}", earlier_import(name, page), *dict.fromkeys(ours)])
    return [set_up, blank, check, solved, check]


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    """What each part's five cells print. They share a kernel, which takes a second to start."""
    sources = [cell for part in PARTS for cell in blank_then_solved(*part)]
    outputs = run(sources, tmp_path_factory.mktemp("projects"))
    return {part: outputs[5 * i : 5 * i + 5] for i, part in enumerate(PARTS)}


@pytest.mark.slow
@pytest.mark.parametrize(("name", "page"), PARTS, ids=[page.stem for _, page in PARTS])
def test_a_projects_blank_fails_with_a_hint_and_the_model_answer_passes(name, page, printed):
    *_, before, _, after = printed[name, page]
    check = workbook(page, name)[2]
    assert re.search(r"NEXT.*your cell.*NotImplementedError.*hint:", before, re.S), before
    assert after.endswith("Solved.\n"), after
    is_last_part = page == list(project_parts(name))[-1]
    assert (after.count("passed  ") == len(stages_of(name))) == is_last_part
    solution = statements(model_answer(name))[project_parts(name)[page][0]]
    assert any(solution in cell for cell in code(page)[code(page).index(check) :])


@pytest.mark.slow
def test_an_exercises_blank_fails_and_the_model_answer_passes(tmp_path):
    page = BOOK / "04-smo.md"
    targets = [target for kind, target in MARKER.findall(read(page)) if kind == "exercise"]
    function = resolve_name(targets[0])
    name = function.__name__
    set_up, blank, check = workbook(page, name)
    solved = f"%%answer {name}\n{answer_file(function, listing(function))}"
    sources = [set_up, check, f"{name} = 1", blank, check, solved, check, f"print({name})"]
    _, early, _, _, before, _, after, own_name = run(sources, tmp_path)
    assert "first run the cell" in early
    assert "your cell: blank" in before
    assert "your cell: solved" in after
    assert own_name == "1\n"


@pytest.mark.slow
def test_without_a_clone_a_notebook_runs_and_says_that_it_cannot_check(tmp_path, monkeypatch):
    shutil.copytree(BOOK.parent / "scratch", tmp_path / "installed/scratch")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "installed"))
    page = BOOK / "04-smo.md"
    for cell, output in zip(code(page), run(code(page), tmp_path), strict=True):
        assert ("needs pytest and a clone" in output) == cell.startswith("%check")
        assert ('<input type="range"' in output) == cell.startswith("%%animation")
