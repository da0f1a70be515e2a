"""Turn the book into web pages that need neither a network nor a server.

Sphinx reads a copy of the Markdown, and each formula becomes MathML, which browsers draw unaided.
"""

import re
import shutil
from base64 import b64encode
from importlib.resources import files
from pathlib import Path

from docutils import nodes
from math_core import LatexToMathML
from PIL import Image
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

from chapters.edition.player import player
from chapters.edition.search import write_index
from chapters.refresh import BOOK, CODE, lessons, pages

ROOT = BOOK.parent
PLAIN_FILES = sorted(ROOT.glob("scratch/plain/[a-z]*.py"))
SETTINGS = {
    "extensions": ["myst_parser", "sphinx_copybutton", __name__],
    "root_doc": "README",
    "myst_enable_extensions": ["dollarmath"],
    "myst_heading_anchors": 4,
    "smartquotes": False,  # They would turn --project into a dash.
    "html_title": "Frozen soil from scratch",
    "html_theme": "furo",
    "html_math_renderer": "mathml",
    "html_static_path": ["static", str(Path(__file__).with_name("static"))],
    "html_css_files": ["book.css"],
    "html_js_files": [("search.js", {"defer": "defer"})],
    "copybutton_selector": "div:not(.highlight-text) > div.highlight pre",
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_show_search_summary": False,  # A page on disk may not read the others.
}
TEX = LatexToMathML(macros={"cr": r"\\"})  # The book ends a row with \cr: GitHub would eat \\.
# Brackets and roots can stretch only in a font for mathematics, which not every device has.
FONT = files("ziamath.fonts") / "STIXTwoMath-Regular.ttf"
# A link to a Python file; or a plain file's name, unless it is a link's text already.
FILE_LINK = re.compile(r"\]\(([\w./-]+\.py)\)")
PLAIN_FILE = re.compile(r"(?<!\[)`(scratch/plain/\w+\.py)`(?!\])")


def write_formula(writer: HTML5Translator, node: nodes.Element) -> None:
    """Write one formula as MathML. One that has a line to itself scrolls on a narrow screen."""
    alone = isinstance(node, nodes.math_block)
    mathml = TEX.convert_with_local_state(node.astext(), displaystyle=alone)
    writer.body.append(f'<div class="formula">{mathml}</div>' if alone else mathml)
    raise nodes.SkipNode


def enliven_figures(app: Sphinx, tree: nodes.document, page: str) -> None:
    """Give each animation its slider, and let each still figure open at full size."""
    for image in list(tree.findall(nodes.image)):
        file = Path(app.srcdir, image["uri"])
        if file.suffix == ".gif":
            image.replace_self(
                nodes.raw("", player(file.read_bytes(), image["alt"]), format="html")
            )
        else:
            with Image.open(file) as picture:
                image["width"] = f"{picture.width}px"  # Sphinx links a sized image to its file.


def setup(app: Sphinx) -> None:
    """Sphinx calls this, since SETTINGS names this module as an extension."""
    app.add_html_math_renderer("mathml", (write_formula, None), (write_formula, None))
    app.connect("doctree-resolved", enliven_figures)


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
    book = [BOOK / "README.md", *lessons()]
    parts = {
        "The book": book,
        "The minimal library": [file.with_suffix(".py.md") for file in PLAIN_FILES],
        "Reference": [page for page in pages()[1:] if page not in book],
    }
    text = ""
    for caption, part in parts.items():
        names = "\n".join(page.relative_to(ROOT).as_posix() for page in part)
        text += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{names}\n```\n"
    return text


def download_link(notebook: Path) -> str:
    """Return a link that holds the notebook: a link to a file on disk would show its raw JSON."""
    address = f"data:application/x-ipynb+json;base64,{b64encode(notebook.read_bytes()).decode()}"
    link = f'<a href="{address}" download="{notebook.name}">Download this page as a notebook</a>'
    return f'<p class="notebook">{link}</p>'


def file_page(file: Path) -> str:
    """Return a page that shows a Python file."""
    outside_the_sidebar = "" if file in PLAIN_FILES else "---\norphan: true\n---\n"
    title, code = file.relative_to(ROOT).as_posix(), file.read_text(encoding="utf-8")
    return f"{outside_the_sidebar}# `{title}`\n\n````python\n{code}````\n"


def markdown(notebooks: Path) -> dict[Path, str]:
    """Return what Sphinx is to read: each page, and a page for each plain or linked Python file."""
    texts, code_files = {}, set(PLAIN_FILES)
    for page in pages():
        text = CODE.sub(fold_drawing, page.read_text(encoding="utf-8"))
        code_files |= {(page.parent / link).resolve() for link in FILE_LINK.findall(text)}
        text = PLAIN_FILE.sub(r"[`\1`](/\1.md)", FILE_LINK.sub(r"](\1.md)", text))
        if page in lessons():
            text = text.replace("\n", f"\n\n{download_link(notebooks / f'{page.stem}.ipynb')}\n", 1)
        texts[page] = text + (sidebar() if page.parent == ROOT else "")
    return texts | {file.with_suffix(".py.md"): file_page(file) for file in code_files}


def write_html(source: Path, edition: Path) -> int:
    """Build the pages, with `source` as working space. Return 1 if Sphinx warns, or else 0."""
    shutil.copytree(BOOK / "figures", source / "chapters/figures")
    (source / "static").mkdir()
    (source / "static/maths.ttf").write_bytes(FONT.read_bytes())
    for page, text in markdown(edition / "notebooks").items():
        copy = source / page.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(text, encoding="utf-8")
    (source / "conf.py").touch()
    folders = source, source, edition, source / "cache"
    app = Sphinx(*folders, "html", SETTINGS, status=None, warningiserror=True)
    app.build()
    write_index(app)
    shutil.copy(edition / "README.html", edition / "index.html")
    return app.statuscode
