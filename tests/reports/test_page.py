import pickle
import re
from base64 import b64decode
from io import BytesIO
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.image import imread

from scratch.reports.page import Report, format_cell


def test_users_text_stays_text_in_the_page_and_in_figures():
    report = Report("<b>")
    report.heading("<b>")
    report.paragraph("<b>")
    report.bullets(["<b>"])
    report.table(["<b>"], [["<b>"]], "<b>")
    with report.figure("plot", "<b>") as (axes,):
        axes.set_xlabel("$x_$")  # As mathtext this is a syntax error.
    files = report.files()
    assert b"<b>" not in files["report.html"]
    assert files["report.html"].count(b">&lt;b&gt;<") == 9
    assert b'src="data:image/png;base64,iVBOR' in files["report.html"]
    assert files["figures/plot.png"].startswith(b"\x89PNG")


@pytest.mark.filterwarnings("error")
def test_letters_outside_the_font_raise_no_warning():
    report = Report("title")
    with report.figure("plot", "caption") as (axes,):
        axes.set_xlabel("强度 ᚠ")
    assert "figures/plot.png" in report.files()


def test_numbers_are_shown_to_four_digits():
    values = [0.123456, 12345.6, 2.5e-10, 123456789, None]
    assert [format_cell(value) for value in values] == [
        "0.1235",
        "12346",
        "2.5e-10",
        "123456789",
        "",
    ]


def drawn(for_print=False, n_points=3):
    report = Report("title", for_print)
    with report.figure("plot", "caption") as (axes,):
        axes.scatter(range(n_points), range(n_points))
        axes.set_xlabel("lime & cement (%)")
    return report


@pytest.mark.slow
def test_a_users_matplotlibrc_changes_nothing():
    own = {"text.usetex": True, "savefig.bbox": "tight", "figure.autolayout": True, "font.size": 40}
    with matplotlib.rc_context(own):
        files = drawn(True).files()
        assert matplotlib.rcParams["text.usetex"]
    assert files == drawn(True).files()


@pytest.mark.slow
def test_figures_for_print_are_vectors_and_300_dpi():
    files = drawn(True, n_points=20_000).files()
    assert imread(BytesIO(files["figures/plot.png"])).shape[:2] == (4.2 * 300, 6.4 * 300)
    assert ElementTree.fromstring(files["figures/plot.svg"]).tag.endswith("svg")
    assert len(files["figures/plot.svg"]) < 300_000


def test_each_panel_is_its_own_part_of_the_figure_and_is_described():
    report = Report("title")
    with report.figure("plot", "A caption.", 4) as panels:
        panels[1].plot([0, 1], label="silt")
        panels[1].set(title="Winter", xlabel="Time (h)", ylabel="Heave\n(mm)")
    files = report.files()
    images = re.findall(r'base64,(.*?)" .*?alt="(.*?)"', files["report.html"].decode())
    a, b, c, d = (imread(BytesIO(b64decode(image))) for image, _ in images)
    whole = np.vstack([np.hstack([a, b]), np.hstack([c, d])])
    np.testing.assert_array_equal(whole, imread(BytesIO(files["figures/plot.png"])))
    described = "Winter. A plot of Heave (mm) against Time (h). It shows: silt"
    assert [alt for _, alt in images[:2]] == ["A caption.", described]


def test_panels_that_share_an_axis_are_drawn_once():
    draws = []
    with Report().figure("shared", "", panels=3) as panels:
        for height, axes in enumerate(panels):
            axes.sharey(panels[0])
            axes.plot([0, height])
        panels[0].figure.canvas.mpl_connect("draw_event", draws.append)
    assert len(draws) == 1
    assert panels[0].get_ylim()[1] >= 2


def test_only_a_long_report_has_contents_and_they_follow_the_answer():
    report = Report("title")
    report.answer("66 mm")
    for heading, level in [("a", 2), ("b", 2), ("detail", 3), ("c", 2)]:
        report.heading(heading, level)
    assert b"<nav>" not in report.files()["report.html"]
    report.heading("The end")
    contents = re.search("66 mm</p><nav>(.*)</nav>", report.files()["report.html"].decode())
    assert re.findall('href="(.*?)"', contents[1]) == ["#a", "#b", "#c", "#The-end"]


def test_a_long_label_is_not_cut_off():
    report = Report("title")
    with report.figure("plot", "caption") as (axes,):
        axes.barh(["a very long name for an input of the model"], [1])
    image = imread(BytesIO(report.files()["figures/plot.png"]))
    assert np.all(image[:, :2] == 1) and np.any(image[:, :20] < 1)


def test_a_report_includes_one_from_another_process_and_shows_in_a_notebook():
    report = Report("whole")
    report.code("a < b")
    report.include(pickle.loads(pickle.dumps(drawn())))
    assert list(report.files()) == ["report.html", "figures/plot.png"]
    assert report._repr_html_().startswith("<h1>whole</h1>\n<pre>a &lt; b</pre>\n<figure><img")
