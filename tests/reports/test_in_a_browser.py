"""Real reports, as a reader sees them on a laptop, on a phone and on paper."""

import pytest

from scratch.data import load_dataset
from scratch.data.cases import example_cases, read_case
from scratch.reports.heave import heave_files
from scratch.reports.page import Report
from scratch.reports.reproduce import papers_files
from scratch.reports.study import study_files
from scratch.studies.case import run_case
from scratch.studies.strength import QUICK, run_study
from tests.browser import A4, LAPTOP, PHONE, browser  # noqa: F401
from tests.studies.quick_papers import quick_heave_results, quick_strength_results

pytestmark = pytest.mark.slow

# A cell counts as well as its table, since text can spill from a box that itself fits.
TOO_WIDE = """[...document.querySelectorAll("table, td, th, img, p, pre, li")]
    .filter(box => box.getBoundingClientRect().right > document.documentElement.clientWidth + 1
        || box.scrollWidth > box.clientWidth + 1)
    .map(box => box.outerHTML.slice(0, 200))"""


def awkward_tables():
    report = Report("Awkward tables")
    for cell in [
        -1.234e-10,
        "RMSE",
        "MOMENTUM_MAX",
        "冻融循环后的静强度",
        "a b c d e f",
        "x" * 150,
    ]:
        for n_columns in range(1, 16):
            report.table([str(cell)] * n_columns, [[cell] * n_columns])
            report.table([str(cell)] * n_columns, [["a"] * n_columns])
    return report.files()


def sweep(folder):
    text = example_cases()["uncertain-silt"].read_text(encoding="utf-8")
    (folder / "few.toml").write_text(text.replace("runs = 128", "runs = 32"), encoding="utf-8")
    return heave_files(run_case(read_case(folder / "few.toml")))


REPORTS = {
    "reproduce": lambda _: papers_files(quick_strength_results(), quick_heave_results()),
    "study": lambda _: study_files(run_study(load_dataset("concrete"), effort=QUICK)),
    "road": lambda _: heave_files(run_case(read_case(example_cases()["road"]))),
    "sweep": sweep,
    "awkward": lambda _: awkward_tables(),
}


@pytest.fixture(scope="module", params=REPORTS)
def page(request, browser, tmp_path_factory):  # noqa: F811
    file = tmp_path_factory.mktemp(request.param) / "report.html"
    file.write_bytes(REPORTS[request.param](file.parent)["report.html"])
    page = browser.new_page()
    page.goto(file.as_uri())
    return page


def view(page, size):
    page.emulate_media(media="print" if size == A4 else "screen")
    page.set_viewport_size(size)


@pytest.mark.parametrize("size", [A4, PHONE, LAPTOP], ids=["A4", "phone", "laptop"])
def test_nothing_is_cut_off(page, size):
    view(page, size)
    assert page.locator("table").count() > 0
    assert page.evaluate(TOO_WIDE) == []


def test_panels_stack_on_a_phone_and_each_says_what_it_shows(page):
    view(page, PHONE)
    for left, alt in page.evaluate("[...document.images].map(each => [each.x, each.alt])"):
        assert left < 20 and len(alt.split()) > 3


def test_every_link_leads_to_one_heading(page):
    places = page.evaluate("[...document.querySelectorAll('[id]')].map(each => '#' + each.id)")
    for link in page.evaluate("[...document.links].map(each => each.getAttribute('href'))"):
        assert places.count(link) == 1


@pytest.mark.parametrize("page", ["reproduce"], indirect=True)
def test_every_claim_is_on_the_first_screen(page):
    view(page, LAPTOP)
    table = page.locator("table").first
    box = table.bounding_box()
    assert "Verdict" in table.inner_text() and box["y"] + box["height"] < LAPTOP["height"]
