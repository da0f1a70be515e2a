"""Make the book's HTML edition and notebooks in a new folder: python chapters/publish.py DIR.

It needs the `book` extra. Sphinx reads a copy of the Markdown, and each formula becomes MathML,
which browsers draw by themselves. So the pages need neither a network nor a server.
"""

import argparse
import re
import shutil
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import jupytext
from docutils import nodes
from math_core import LatexToMathML
from refresh import BOOK, CODE, pages
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

LESSONS = sorted([*BOOK.glob("[0-9][0-9]-*.md"), *BOOK.glob("appendix-*.md")])
SETTINGS = {
    "extensions": ["myst_parser", __name__],
    "root_doc": "README",
    "myst_enable_extensions": ["dollarmath"],
    "myst_heading_anchors": 4,
    "smartquotes": False,  # They would turn --project into a dash.
    "html_title": "Frozen soil from scratch",
    "html_theme": "furo",
    "html_math_renderer": "mathml",
    "html_static_path": ["static"],
    "html_css_files": ["book.css"],
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_show_search_summary": False,  # A page on disk may not read the others.
}
TEX = LatexToMathML(macros={"cr": r"\\"})  # The book ends a row with \cr: GitHub would eat \\.
# Brackets and roots can stretch only in a font for mathematics, which not every device has.
FONT = files("ziamath.fonts") / "STIXTwoMath-Regular.ttf"
STYLE = """
@font-face { font-family: formulas; src: url(maths.ttf); }
math { font-family: formulas, math; font-size: 1.12em; }
msup > mo, msubsup > mo { font-feature-settings: "ss04"; }  /* or primes are tiny */
.formula math { min-width: max-content; }
.formula {  /* The shadow at its edge shows while there is more to scroll to. */
  overflow: auto hidden; margin: 0.8em 0; padding: 0.2em 0;
  background: linear-gradient(var(--color-background-primary) 0 0) right / 1em no-repeat local,
    linear-gradient(to left, #8888, #8880) right / 1em no-repeat;
}
.highlight pre { --code-font-size: 73%; }  /* so that 100 columns fit */
.highlight-text .highlight { background: none; border: 1px solid #8884; }  /* printed output */
details { margin: 0.8em 0; padding-left: 0.8em; border-left: 3px solid #8884; }
summary { cursor: pointer; color: var(--color-foreground-secondary); }
article { overflow-wrap: break-word; }
article img { display: block; margin: auto; }
"""


def write_formula(writer: HTML5Translator, node: nodes.Element) -> None:
    """Write one formula as MathML. One that has a line to itself scrolls on a narrow screen."""
    alone = isinstance(node, nodes.math_block)
    mathml = TEX.convert_with_local_state(node.astext(), displaystyle=alone)
    writer.body.append(f'<div class="formula">{mathml}</div>' if alone else mathml)
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    """Sphinx calls this, since SETTINGS names this module as an extension."""
    app.add_html_math_renderer("mathml", (write_formula, None), (write_formula, None))


def fold_drawing(block: re.Match[str]) -> str:
    """Fold a code block from its first paragraph that uses `plt` to its last."""
    paragraphs = re.split(r"(?<=\n\n)(?=\S)", block[1])
    drawing = [place for place, code in enumerate(paragraphs) if "plt." in code]
    if not drawing:
        return block[0]

    def fence(start: int, stop: int) -> str:
        code = "".join(paragraphs[start:stop]).rstrip()
        return f"```python\n{code}\n```\n\n" if code else ""

    start, stop = drawing[0], drawing[-1] + 1
    fold = f"<details><summary>Code that draws the figure</summary>\n\n{fence(start, stop)}"
    printed = block[0].removeprefix(f"```python\n{block[1]}```\n")
    return f"{fence(0, start)}{fold}</details>\n\n{fence(stop, len(paragraphs))}{printed}"


def sidebar() -> str:
    """Return the list of pages, which also gives each its previous and its next."""
    book = [BOOK / "README.md", *LESSONS]
    parts = {"The book": book, "Reference": [page for page in pages()[1:] if page not in book]}
    text = ""
    for caption, part in parts.items():
        names = "\n".join(page.relative_to(BOOK.parent).as_posix() for page in part)
        text += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{names}\n```\n"
    return text


def write_html(source: Path, edition: Path) -> int:
    """Build the pages, with `source` as working space. Return 1 if Sphinx warns, or else 0."""
    shutil.copytree(BOOK / "figures", source / "chapters/figures")
    (source / "static").mkdir()
    (source / "static/book.css").write_text(STYLE, encoding="utf-8")
    (source / "static/maths.ttf").write_bytes(FONT.read_bytes())
    for page in pages():
        text = CODE.sub(fold_drawing, page.read_text(encoding="utf-8"))
        if page in LESSONS:
            link = f'<a href="../notebooks/{page.stem}.ipynb" download>This page as a notebook</a>'
            text = text.replace("\n", f"\n\n{link}\n", 1)
        copy = source / page.relative_to(BOOK.parent)
        copy.parent.mkdir(exist_ok=True)
        copy.write_text(text + (sidebar() if page.parent == BOOK.parent else ""), encoding="utf-8")
    (source / "conf.py").touch()
    folders = source, source, edition, source / "cache"
    app = Sphinx(*folders, "html", SETTINGS, status=None, warningiserror=True)
    app.build()
    shutil.copy(edition / "README.html", edition / "index.html")
    return app.statuscode


def write_notebooks(folder: Path) -> None:
    """Write each lesson without its output."""
    folder.mkdir()
    for page in LESSONS:
        text = CODE.sub(r"```python\n\1```\n", page.read_text(encoding="utf-8"))
        text = re.sub(r"^(!\[.*\]\(figures/.*\)|<!-- .* -->)\n", "", text, flags=re.M)
        text = re.sub(r"\]\(([\w./-]+)\.md\b", r"](../chapters/\1.html", text)
        notebook = jupytext.reads(text, "md")
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook.metadata = {"kernelspec": kernel}
        jupytext.write(notebook, folder / f"{page.stem}.ipynb")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR", help="a folder that is new or empty")
    folder = parser.parse_args().folder
    # An earlier edition may hold a reader's work, in its notebooks.
    if folder.is_file() or any(folder.glob("*")):
        parser.error(f"{folder} is in use. Name a folder that is new or empty.")
    with TemporaryDirectory() as work:
        edition = Path(work, "edition")
        status = write_html(Path(work, "source"), edition)
        write_notebooks(edition / "notebooks")
        shutil.copytree(edition, folder, dirs_exist_ok=True)
    print(f"Open {folder / 'index.html'}. The notebooks are in {folder / 'notebooks'}.")
    parser.exit(status)
