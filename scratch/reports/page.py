"""A report: one self-contained HTML page, in which all text is escaped."""

import math
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from html import escape
from numbers import Integral, Real
from typing import TypeVar
from unicodedata import east_asian_width

from scratch.numerics.jobs import finish, start
from scratch.plots import canvas

Results = TypeVar("Results")

STYLESHEET = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1a1a1a; background: white;
       max-width: 74rem; margin: 1rem auto; padding: 0 1rem; overflow-wrap: break-word }
p, ul, figcaption, figure:has(img) { max-width: 66rem }
h1 { font-size: 1.6em; line-height: 1.2; margin: 0 0 .6rem }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #ccc }
h2, h3 { break-after: avoid }
tr, nav, figure { break-inside: avoid }
.answer { font-size: 1.15em; font-weight: 600; margin: .6rem 0; max-width: none }
nav { columns: 20em; margin: 1.5rem 0 } nav a { display: block } nav .h3 { margin-left: 1em }
figure { margin: 1rem 0; font-size: .9em; container-type: inline-size }
figcaption { color: #444; margin: .4rem 0 }
img { max-width: 100%; vertical-align: top; margin-bottom: .4rem }
table { border-collapse: collapse }
tr { border-bottom: 1px solid #ddd }
th, td { padding: .2em 1ch; text-align: left; vertical-align: top; line-height: 1.3 }
pre { background: #f4f4f4; padding: .7rem; white-space: pre-wrap }
td.short, td.number { white-space: nowrap }
.number { text-align: right; font-variant-numeric: tabular-nums }
@page { margin: 15mm }
@media print { body { font-size: 9.5pt; margin: 0; padding: 0 } img { zoom: .8 } }
"""
# Where a table lacks the WIDTH characters that it needs, each row becomes a block of labelled
# cells. Scrolling would hide columns, and on paper lose them.
STACKED = """<style>@container (width < WIDTHch) { .needs-WIDTH {
& thead, & td:empty { display: none }
& tr { display: flex; flex-wrap: wrap; column-gap: 2ch; padding: .4em 0 }
& td { padding: .1em 0; text-align: left; overflow-wrap: anywhere; white-space: normal }
& td:first-child { width: 100%; font-weight: 600 }
& td::before { content: attr(data-label) " "; color: #666; font-weight: 400 }
} }</style>"""
PROSE_WIDTH = 17  # characters: a column of text is folded to no less
PIXELS_PER_INCH = 87  # of a figure on the screen, so that two panels fit across A4


@dataclass(frozen=True)
class Link:
    """Text that leads to a heading of the same report."""

    text: str
    heading: str

    def __str__(self) -> str:
        return self.text


def anchor(heading: str) -> str:
    return re.sub(r"\W+", "-", heading).strip("-")


def format_cell(value: object) -> str:
    """Show a measured number to four digits, and anything else as it is."""
    if isinstance(value, Real) and not isinstance(value, Integral):
        number = float(value)
        return f"{number:.0f}" if 1e3 <= abs(number) < 1e7 else f"{number:.4g}"
    return "" if value is None else str(value)


def cell_html(value: object) -> str:
    text = escape(format_cell(value))
    return f'<a href="#{anchor(value.heading)}">{text}</a>' if isinstance(value, Link) else text


def length(text: str) -> float:
    """In widths of a digit, generously: capitals are wider, and Chinese is twice as wide."""
    return sum(2 if east_asian_width(c) in "WF" else 1.4 if c.isupper() else 1 for c in text)


def column_layout(title: str, cells: Sequence[object]) -> tuple[str, int]:
    """A column's class, and the characters that it needs, with padding, to break no word."""
    texts = [format_cell(cell) for cell in cells]
    longest = max(map(length, texts), default=0)
    bold = [1.15 * length(word) for word in title.split(" ")]
    words = map(length, " ".join(texts).split(" "))
    width = 2 + math.ceil(max(min(longest, PROSE_WIDTH), *bold, *words))
    if all(isinstance(cell, Real | None) for cell in cells):
        return "number", width
    return "short" if longest <= PROSE_WIDTH else "text", width


@dataclass(eq=False)
class Report:
    """Collects headings, text, tables and figures, in order."""

    title: str = ""
    for_print: bool = False  # Figures are then at 300 dpi and also SVG, which takes twice as long.
    level: int = 2  # of its headings
    prefix: str = ""  # of its figures' names
    stamp: str = ""  # in the corner of each figure, since one may travel alone

    def __post_init__(self) -> None:
        self._body: list[str] = []
        self._figures: dict[str, bytes] = {}
        self._contents: list[str] = []

    def answer(self, text: str) -> None:
        """Add the sentence that the reader came for, in larger type."""
        self._body.append(f'<p class="answer">{escape(text)}</p>')

    def heading(self, text: str, level: int | None = None) -> None:
        """Add a heading. One below the report's own level is left out of the contents."""
        level, place, shown = level or self.level, anchor(text), escape(text)
        if level <= self.level:
            self._body.append(f'<h{level} id="{place}">{shown}</h{level}>')
            self._contents.append(f'<a class="h{level}" href="#{place}">{shown}</a>')
        else:
            self._body.append(f"<h{level}>{shown}</h{level}>")

    def paragraph(self, text: str) -> None:
        self._body.append(f"<p>{escape(text)}</p>")

    def bullets(self, items: Iterable[str]) -> None:
        self._body.append(f"<ul>{''.join(f'<li>{escape(item)}</li>' for item in items)}</ul>")

    def code(self, text: str) -> None:
        """Add text that is to be copied exactly, such as a formula."""
        self._body.append(f"<pre>{escape(text)}</pre>")

    def include(self, other: "Report") -> None:
        """Add all of another report but its title."""
        self._body += other._body
        self._figures |= other._figures
        self._contents += other._contents

    def add(
        self, sections: Iterable[Callable[["Report", Results], None]], results: Results
    ) -> None:
        """Add what each `section(report, results)` writes. They are independent jobs."""
        for part in finish([start(written, each, replace(self), results) for each in sections]):
            self.include(part)

    def table(
        self, header: Sequence[str], rows: Iterable[Sequence[object]], caption: str = ""
    ) -> None:
        """Add a table. Columns that hold only numbers are aligned to the right."""
        body = list(rows)
        layout = [column_layout(name, [row[i] for row in body]) for i, name in enumerate(header)]

        def line(tag: str, cells: Sequence[object]) -> str:
            tagged = (
                f'<{tag} data-label="{escape(title)}" class="{kind}">{cell_html(cell)}</{tag}>'
                for title, (kind, _), cell in zip(header, layout, cells, strict=True)
            )
            return f"<tr>{''.join(tagged)}</tr>\n"

        width = str(sum(needed for _, needed in layout))
        self._body.append(
            f"<figure>{STACKED.replace('WIDTH', width)}<figcaption>{escape(caption)}</figcaption>"
            f'<table class="needs-{width}"><thead>{line("th", header)}</thead>'
            f"{''.join(line('td', row) for row in body)}</table></figure>"
        )

    @contextmanager
    def figure(
        self, name: str, caption: str, panels: int = 1, across: int | None = None
    ) -> Iterator[list[canvas.Axes]]:
        """Yield `panels` Axes to draw on. The figure is also kept as figures/`name`.png.

        On the page each panel is an image of its own, so that panels stack on a narrow screen.
        """
        name, across = self.prefix + name, min(panels, across or (2 if panels == 4 else 3))
        with canvas.report_figure(math.ceil(panels / across), across) as figure:
            for spare in figure.axes[panels:]:
                spare.remove()
            drawn = figure.axes
            for panel in figure.subfigs[:panels] if self.stamp else []:
                panel.suptitle(self.stamp, x=0.99, ha="right", color="0.4", size=8)
            yield drawn
            dpi = canvas.PRINT_DPI if self.for_print else canvas.SCREEN_DPI
            canvas.lay_out(figure, dpi)
            self._figures[f"figures/{name}.png"] = canvas.png_bytes(figure, dpi, quick=True)
            images = canvas.panel_pngs(figure)
            if self.for_print:
                self._figures[f"figures/{name}.svg"] = canvas.svg_bytes(figure)
        width = round(PIXELS_PER_INCH * figure.get_figwidth() / across)
        tags = (
            f'<img src="data:image/png;base64,{b64encode(image).decode()}" width="{width}" '
            f'alt="{escape(canvas.description(axes) or caption)}">'
            for axes, image in zip(drawn, images, strict=False)
        )
        self._body.append(
            f"<figure>{''.join(tags)}<figcaption>{escape(caption)}</figcaption></figure>"
        )

    def _repr_html_(self) -> str:
        """How a notebook shows the report: without the stylesheet, which would restyle it all."""
        return "\n".join([f"<h1>{escape(self.title)}</h1>", *self._body])

    def files(self) -> dict[str, bytes]:
        """Return report.html and each figure, by relative file name."""
        head = (
            '<!doctype html><html lang="en"><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            f"<title>{escape(self.title)}</title><style>{STYLESHEET}</style>"
        )
        body = self._repr_html_()
        if len(self._contents) >= 4:  # A long report gets contents, after its answer.
            first = body.index("\n<h")
            contents = f"<nav><b>Contents</b>{''.join(self._contents)}</nav>"
            body = body[:first] + contents + body[first:]
        page = "\n".join([head, body, "</html>"])
        return {"report.html": page.encode("utf-8"), **self._figures}


def written(section: Callable[[Report, Results], None], blank: Report, results: Results) -> Report:
    section(blank, results)
    return blank
