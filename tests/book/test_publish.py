"""The HTML edition is whole and needs no network, and works in a real browser."""

import html
import json
import re
import subprocess
import sys
from urllib.parse import unquote

import pytest

from chapters.refresh import BOOK, CODE, IMAGE, lessons, model_answers, pages, scripted_images
from tests.book.test_pages import CHAPTERS, FORMULA, each_lesson, each_page, prose, read
from tests.browser import A4, LAPTOP, PHONE, browser  # noqa: F401

slow = pytest.mark.slow
BOOK_EXTRA = ["myst_parser", "furo", "sphinx_copybutton", "math_core", "ziamath", "jupytext"]


def publish(folder):
    command = [sys.executable, BOOK / "publish.py", folder]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def edition(tmp_path_factory):
    for package in BOOK_EXTRA:
        pytest.importorskip(package, reason="needs the `book` extra")
    folder = tmp_path_factory.mktemp("edition")
    result = publish(folder)
    assert result.returncode == 0, result.stderr
    return folder


def built(edition, page):
    return edition / page.relative_to(BOOK.parent).with_suffix(".html")


def code_in(text):
    blocks = re.findall(r'"highlight-python.*?<pre>(.*?)</pre>', text, re.S)
    return html.unescape(re.sub("<.*?>", "", "".join(blocks)))


@slow
@each_page
def test_page_has_every_formula_and_figure_and_loads_only_its_own_files(edition, page):
    file = built(edition, page)
    text = read(file)
    article = re.search(r"<article.*</article>", text, re.S)[0]
    assert len(re.findall("<math[ >]", article)) == len(FORMULA.findall(prose(read(page))))
    assert article.count("<img") == read(page).count("![")
    assert not re.search(r"\\[a-z]|\$", re.sub(r"<(pre|code).*?</\1>", "", article, flags=re.S))
    assert not re.search(r'<(script|link|img)[^>]*"(https?:)?//', text)
    for link in re.findall(r'<[^>]* (?:href|src)="([^":#?]+)["#?]', text):
        assert (file.parent / unquote(link)).is_file(), link


@slow
@each_lesson
def test_drawing_is_folded_and_no_code_is_lost(edition, page):
    text = read(built(edition, page))
    assert code_in(text).split() == "".join(CODE.findall(read(page))).split()
    drawn = len(IMAGE.findall(read(page))) - len(scripted_images(read(page)))
    assert text.count("Code that draws the figure") == drawn
    unfolded = re.sub(r"<details>.*?</details>", "", text, flags=re.S)
    assert "plt.show()" not in re.sub("<.*?>", "", unfolded)


@slow
def test_next_leads_through_the_book_in_order_and_search_knows_every_page(edition):
    order = [BOOK.parent / "README.md", BOOK / "README.md", *lessons()]
    file = edition / "index.html"
    for page in order[1:]:
        file = file.parent / re.search(r'class="next-page" href="(.*?)"', read(file))[1]
        assert file == built(edition, page)
    index = json.loads(read(edition / "searchindex.js").partition("(")[2].rpartition(")")[0])
    indexed = {edition / address.partition("#")[0] for address in index["docnames"]}
    assert indexed >= {built(edition, page) for page in pages()}
    assert "eigenvector" in index["terms"]


@slow
@each_lesson
def test_a_notebooks_links_lead_to_pages(edition, page):
    cells = json.loads(read(edition / f"notebooks/{page.stem}.ipynb"))["cells"]
    text = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    for link in re.findall(r"\]\(([^):#]+)[#)]", FORMULA.sub("", prose(text))):
        assert (edition / "notebooks" / link).is_file(), link


@slow
def test_each_plain_file_has_a_page(edition):
    for name, source in model_answers().items():
        assert code_in(read(edition / f"scratch/plain/{name}.py.html")).split() == source.split()


@pytest.fixture
def tab(browser):  # noqa: F811
    """A browser's tab with the network off. It must meet no error, and ask the web for nothing."""
    context, faults = browser.new_context(viewport=LAPTOP, offline=True), []
    tab = context.new_page()
    tab.on("pageerror", faults.append)
    tab.on(
        "requestfailed", lambda request: request.url.startswith("http") and faults.append(request)
    )
    yield tab
    context.close()
    assert faults == []


@slow
def test_a_slider_moves_plays_and_pauses(edition, tab):
    tab.goto(built(edition, next(page for page in lessons() if ".gif)" in read(page))).as_uri())
    picture, button, slider = (
        tab.locator(f".player {x}").first for x in ["img", "button", "input"]
    )
    first = picture.screenshot()
    slider.press("End")
    assert picture.screenshot() != first
    slider.press("Home")
    assert picture.screenshot() == first

    button.click()
    tab.wait_for_function("document.querySelector('.player input').value > 1")
    assert button.inner_text() == "Pause"
    button.click()
    paused = slider.input_value()
    tab.wait_for_timeout(2 * json.loads(slider.get_attribute("data-frames"))[1]["milliseconds"])
    assert (button.inner_text(), slider.input_value()) == ("Play", paused)


@slow
@pytest.mark.parametrize(("word", "chapter"), [("Shapley", "/11-"), ("Nguyen", "/06-")])
def test_a_search_reaches_the_section(edition, tab, word, chapter):
    tab.goto((edition / "index.html").as_uri())
    tab.fill("input[name=q]", word)
    tab.press("input[name=q]", "Enter")
    tab.locator("ul.search a").first.click()
    tab.wait_for_url(f"**{chapter}*")
    heading = tab.locator("section:target > :is(h2, h3)")
    assert word in heading.inner_text()
    tab.wait_for_function(
        "Math.abs(document.querySelector(':target').getBoundingClientRect().top) < 99"
    )


@slow
def test_code_copies_a_notebook_downloads_and_a_figure_opens(edition, tab):
    page = CHAPTERS[4]
    tab.goto(built(edition, page).as_uri())
    tab.context.grant_permissions(["clipboard-read"])
    block = tab.locator("section > .highlight-python").first
    block.locator(".copybtn").click()
    assert (
        tab.evaluate("navigator.clipboard.readText()") == block.locator("pre").inner_text().strip()
    )
    with tab.expect_download() as download:
        tab.click(".notebook a")
    assert download.value.suggested_filename == f"{page.stem}.ipynb"
    assert read(download.value.path()) == read(edition / f"notebooks/{page.stem}.ipynb")
    tab.locator("article a > img").first.click()
    tab.wait_for_url("**.png")


@slow
def test_a_chapter_fits_a_phone_and_prints_whole(edition, tab):
    tab.goto(built(edition, CHAPTERS[17]).as_uri())
    too_wide = "all => all.filter(each => each.scrollWidth > each.clientWidth + 1).length"
    tab.set_viewport_size(PHONE)
    assert tab.locator("html").evaluate_all(too_wide) == 0
    tab.set_viewport_size(A4)
    tab.emulate_media(media="print")
    assert tab.locator("pre, .formula").evaluate_all(too_wide) == 0
    assert not tab.locator(".skip-to-content").is_visible()


def test_a_folder_in_use_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine", encoding="utf-8")
    result = publish(tmp_path)
    assert result.returncode == 2
    assert "new or empty" in result.stderr
    assert [read(file) for file in tmp_path.iterdir()] == ["mine"]
