"""Every page runs, lists today's code, links to things that exist, and survives GitHub's parser."""

import html
import re
from io import BytesIO

import pytest
from PIL import Image

from chapters.refresh import (
    BOOK,
    CODE,
    IMAGE,
    fill_markers,
    pages,
    run_blocks,
    run_script,
    scripted_images,
)

CHAPTERS = sorted(BOOK.glob("[0-9][0-9]-*.md"))
APPENDICES = sorted(BOOK.glob("appendix-*.md"))
QUICK = {"README", "00-how-to-read", "08-principal-components"}
FORMULA = re.compile(r"\$\$.+?\$\$|\$[^$]+\$", re.S)

each_page = pytest.mark.parametrize(
    "page", pages(), ids=lambda page: page.relative_to(BOOK.parent).as_posix()
)
each_chapter = pytest.mark.parametrize("page", CHAPTERS, ids=lambda page: page.name)
each_lesson = pytest.mark.parametrize("page", CHAPTERS + APPENDICES, ids=lambda page: page.name)


def read(page):
    return page.read_text(encoding="utf-8")


def without_fences(text):
    return re.sub(r"^ *```.*?^ *```$", "", text, flags=re.M | re.S)


def prose(text):
    return re.sub(r"`[^`]+`", "code", without_fences(text))


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", without_fences(read(page)), re.M)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page",
    [pytest.param(page, marks=[] if page.stem in QUICK else pytest.mark.slow) for page in pages()],
    ids=lambda page: page.relative_to(BOOK.parent).as_posix(),
)
def test_code_runs_and_draws_each_figure(page):
    fresh, figures = run_blocks(read(page), str(page))
    scripted = {f"figures/{image.name}" for image in scripted_images(read(page))}
    assert figures.keys() == set(IMAGE.findall(read(page))) - scripted
    # Digits may differ on another machine; the page's own asserts check the values.
    assert fresh.count("```text") == read(page).count("```text"), "run chapters/refresh.py"


@pytest.mark.slow
@pytest.mark.parametrize("script", sorted(BOOK.glob("figures/*.py")), ids=lambda file: file.stem)
def test_script_draws_its_diagram_or_animation(script):
    [image] = [file for file in script.parent.glob(f"{script.stem}.*") if file != script]
    drawn = Image.open(BytesIO(run_script(image)))
    assert drawn.size == Image.open(BytesIO(image.read_bytes())).size, "run chapters/refresh.py"
    assert (drawn.n_frames > 1) == (image.suffix == ".gif")


@each_page
def test_listings_are_current(page):
    assert fill_markers(read(page)) == read(page), "run chapters/refresh.py"


@each_page
def test_links_and_figures_exist(page):
    for link in re.findall(r"\]\(([^)\s]+)\)", FORMULA.sub("", prose(read(page)))):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


@each_page
def test_markup_keeps_to_what_github_and_jupytext_share(page):
    text = prose(read(page))
    assert "$" not in FORMULA.sub("", text), "an unpaired dollar sign"
    for match in FORMULA.finditer(text):
        formula = match[0]
        before, after = text[: match.start()], text[match.end() :]
        assert "\\operatorname" not in formula
        if formula.startswith("$$"):
            assert before.endswith("\n\n"), formula
            assert after.startswith("\n\n"), formula
        else:
            assert before[-1] in " \n(", f"GitHub needs a space before {formula}"
            assert not after[:1].isalnum(), f"GitHub needs a space after {formula}"
            assert "\n" not in formula, formula
    for fold in re.findall(r"<details>.*?</details>", read(page), re.S):
        assert not re.search(r"```python|\$\$|\n\n\n", fold), fold


@each_page
def test_formulas_survive_githubs_parser(page):
    cmarkgfm = pytest.importorskip("cmarkgfm")
    rendered = html.unescape(cmarkgfm.github_flavored_markdown_to_html(prose(read(page))))
    assert [
        formula for formula in FORMULA.findall(prose(read(page))) if formula not in rendered
    ] == []


@each_lesson
def test_jupytext_finds_the_same_code(page):
    notebook = pytest.importorskip("jupytext").reads(read(page), "md")
    cells = [cell.source.strip() for cell in notebook.cells if cell.cell_type == "code"]
    assert cells == [code.strip() for code in CODE.findall(read(page))]


@each_lesson
def test_page_is_in_the_contents(page):
    assert f"({page.name})" in read(BOOK / "README.md")


@each_chapter
def test_chapter_has_its_reading_time_a_figure_a_summary_and_further_reading(page):
    for part in ["**Reading time:**", "](figures/", "\n## Summary\n", "\n## Further reading\n"]:
        assert part in read(page)


@each_chapter
def test_chapter_ends_with_exercises(page):
    exercises = read(page).partition("\n## Exercises\n")[2]
    assert len(re.findall(r"^### ", exercises, re.M)) >= 3
    assert "<details>" in exercises


def test_figures_are_all_used_and_small():
    figures = [file for file in BOOK.glob("figures/*.*") if file.suffix != ".py"]
    used = {name for page in BOOK.glob("*.md") for name in IMAGE.findall(read(page))}
    assert {f"figures/{figure.name}" for figure in figures} == used
    for kind, most in [(".png", 8e6), (".gif", 4e6)]:
        assert sum(file.stat().st_size for file in figures if file.suffix == kind) < most


def test_a_stale_listing_and_stale_output_are_rewritten():
    stale = "<!-- listing: scratch.learn.r2_score -->\n```py\nold\n```\n"
    assert "def r2_score" in fill_markers(stale)
    assert "\nold\n" not in fill_markers(stale)
    page = "```python\nx = 2\n```\n\n```python\nprint(3 * x)\n```\n\n```text\n{}\n```\n"
    assert run_blocks(page.format(5), "page")[0] == page.format(6)


def test_the_api_lists_errors_and_patterns_but_nothing_private():
    listed = fill_markers("<!-- api: scratch.soil scratch.plots.column.plot_h* -->\n")
    for wanted in ["\nColumnFailure\n", "\nplot_heave(", "\nRun(column"]:
        assert wanted in listed
    assert "plot_front" not in listed
    assert not re.search(r"[ (]_\w", listed)


def test_every_package_that_exports_names_is_on_the_api_page():
    listed = read(BOOK / "reference" / "api.md")
    root = BOOK.parent / "scratch"
    for path in [*root.glob("*/__init__.py"), *root.glob("*/*/__init__.py")]:
        for name in re.findall(r'"([A-Za-z]\w*[a-z]\w*)"', read(path).partition("__all__")[2]):
            assert re.search(rf"^{name}\b", listed, re.M), f"{name}, of {path.parent.name}"
