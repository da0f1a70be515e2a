"""Bring the book up to date, in place: python chapters/refresh.py [04 11 ...].

The `python` blocks of a page run in order. What one prints goes into a `text` block after it, and
what it draws (ending with `plt.show()`) into the first image that follows.

A diagram or an animation is drawn by the script of the same name in figures/. A script for a GIF
keeps its `FuncAnimation` in a variable called `animation`.

Five markers are filled in:

    <!-- plain: svr rbf dual -->                          these parts of scratch/plain/svr.py
    <!-- project: svr -->                                 the notice that a solution follows
    <!-- listing: scratch.learn.pca.PCA -->               its source
    <!-- exercise: scratch.learn.metrics.r2_score -->     its signature and docstring
    <!-- api: scratch.learn -->                           its public names

A `plain` block runs like any other, and imports whatever else it needs from its file. An `api`
marker may hold several names. Each is a package, one name, or a pattern such as `plot_*`.
"""

import ast
import inspect
import io
import re
import runpy
import sys
from contextlib import chdir, redirect_stdout
from fnmatch import fnmatchcase
from pathlib import Path
from pkgutil import resolve_name
from symtable import symtable
from tempfile import TemporaryDirectory
from textwrap import dedent
from typing import Any
from unittest.mock import patch

import matplotlib.pyplot as plt

from scratch.plots.canvas import STYLE, png_bytes, save_gif

BOOK = Path(__file__).resolve().parent
MARKER = re.compile(
    r"^<!-- (listing|exercise|api): ([\w.* ]+) -->\n(?:\n?```py\n.*?^```\n)?", re.M | re.S
)
CODE = re.compile(r"^```python\n(.*?)^```\n(?:\n```text\n.*?^```\n)?", re.M | re.S)
PLAIN = re.compile(r"^<!-- plain: (\w+) ([\w ]+) -->\n(?:```python\n(.*?)^```\n)?", re.M | re.S)
PROJECT = re.compile(r"^<!-- project: (\w+) -->\n(?:> .*\n)*", re.M)
CHECKED = re.compile(r"\bproject\.(\w+)")
IMAGE = re.compile(r"\]\((figures/[\w-]+\.(?:png|gif))\)")
BLANK = 'raise NotImplementedError("Replace this line with your code.")'
STOP = (
    "> **Stop reading here** if you want to write this yourself. What follows is the solution,\n"
    "> from `scratch/plain/{}.py`.\n"
)


def pages() -> list[Path]:
    """Return the README and every Markdown page of the book."""
    return [BOOK.parent / "README.md", *sorted(BOOK.rglob("*.md"))]


def lessons() -> list[Path]:
    """Return the tour, the chapters and the appendices, in reading order."""
    patterns = ["tour.md", "[0-9][0-9]-*.md", "appendix-*.md"]
    return [page for pattern in patterns for page in sorted(BOOK.glob(pattern))]


def project_pages() -> dict[str, Path]:
    """Return the page on which each project starts, in book order."""
    first: dict[str, Path] = {}
    for page in sorted(BOOK.glob("*.md")):
        for name in PROJECT.findall(page.read_text(encoding="utf-8")):
            first.setdefault(name, page)
    return first


def project_parts(project: str) -> dict[Path, list[str]]:
    """Return, for each page that sets a project, the names in its solution that the checks use."""
    checks = (BOOK.parent / f"tests/book/projects/test_{project}.py").read_text(encoding="utf-8")
    parts = {}
    for page in lessons():
        if project in PROJECT.findall(text := page.read_text(encoding="utf-8")):
            shown = " ".join(names for file, names, _ in PLAIN.findall(text) if file == project)
            parts[page] = [name for name in shown.split() if name in CHECKED.findall(checks)]
    return parts


def model_answer(project: str) -> str:
    """Return the source of a project's plain version."""
    return (BOOK.parent / f"scratch/plain/{project}.py").read_text(encoding="utf-8")


def model_answers() -> dict[str, str]:
    """Return the model answer of each project, in book order."""
    return {project: model_answer(project) for project in project_pages()}


def statements(source: str) -> dict[str, str]:
    """Return, for each name at a file's top level, the code that binds it, with its comments."""
    lines, found, start = source.splitlines(), dict[str, str](), 0
    for node in ast.parse(source).body:
        code, start = "\n".join(lines[start : node.end_lineno]).strip(), node.end_lineno or 0
        found |= dict.fromkeys(bound_names(code), code)
    return found


def names_in(code: str) -> set[str]:
    """Return the names that some code mentions."""
    return {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}


def bound_names(code: str) -> list[str]:
    """Return the names that some top-level code defines or imports."""
    return [each.get_name() for each in symtable(code, "", "exec").get_symbols() if each.is_local()]


def plain_block(project: str, names: list[str], shown: set[str]) -> str:
    """Return the code for `names`, under imports of what it uses that is not among `shown`."""
    parts = statements(model_answer(project))
    body = "\n\n\n".join(dict.fromkeys(parts[name] for name in names))
    # Constants stay close together.
    body = re.sub(r"^(\w[\w, ]* = .*\n)\n\n(?=\w[\w, ]* = )", r"\1", body, flags=re.M)
    unknown = names_in(body) - shown - set(bound_names(body))
    lacking = [name for name in parts if name in unknown]
    imports = [parts[name] for name in lacking if parts[name].startswith(("import ", "from "))]
    if ours := [name for name in lacking if parts[name] not in imports]:
        imports.append(f"from scratch.plain.{project} import {', '.join(sorted(ours))}")
    return "\n\n\n".join(filter(None, ["\n".join(dict.fromkeys(imports)), body])) + "\n"


def listing(target: Any) -> str:
    """Return the source of a function, class or method."""
    return dedent(inspect.getsource(target))


def blank(function: Any) -> str:
    """Return a function's signature and docstring, without its body."""
    source = listing(function)
    definition: Any = ast.parse(source).body[0]
    docstring = definition.body[0]
    heading = "".join(source.splitlines(keepends=True)[: docstring.end_lineno])
    return f"{heading}    {BLANK}\n"


def answer_file(function: Any, definition: str) -> str:
    """Return a module: `definition`, under imports of all that the library's version uses."""
    known = function.__globals__
    used = names_in(listing(function)) & known.keys()
    imports = {"import numpy as np"}
    for name in used - {function.__name__}:
        if not inspect.ismodule(known[name]):
            imports.add(f"from {function.__module__} import {name}")
        elif name == known[name].__name__:
            imports.add(f"import {name}")
        else:
            imports.add(f"import {known[name].__name__} as {name}")
    lines = sorted(imports, key=lambda line: (line.startswith("from"), line))
    return "\n".join([*lines, "", "", definition])


def exercise(function: Any) -> str:
    """Return the blank, under the command that checks it."""
    return f"# Check with: python -m pytest --exercise {function.__name__}\n{blank(function)}"


def api(names: str) -> str:
    """Return an entry for each public name, under the module that it is imported from."""
    entries = []
    for name in names.split():
        if "*" not in name and inspect.ismodule(package := resolve_name(name)):
            members = sorted(package.__all__, key=str.lower)
        else:
            name, _, pattern = name.rpartition(".")
            members = [each for each in vars(resolve_name(name)) if fnmatchcase(each, pattern)]
        if (heading := f"# {name}\n") not in entries:
            entries.append(heading)
        targets = {member: getattr(resolve_name(name), member) for member in members}
        entries += [api_entry(member, each) for member, each in targets.items() if callable(each)]
    return "\n".join(entries)


def api_entry(name: str, target: Any) -> str:
    """Return a name with its public arguments and its summary."""
    summary = (inspect.getdoc(target) or "").partition("\n\n")[0].replace("\n", " ")
    if inspect.isclass(target) and issubclass(target, Exception):
        return f"{name}\n    # {summary}\n"
    bare = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(target).parameters.values()
        if not parameter.name.startswith("_")
    ]
    call = re.sub(r"<function (\S+) at \w+>", r"\1", str(inspect.Signature(bare)))
    return f"{name}{call}\n    # {summary}\n"


def fill_markers(text: str) -> str:
    """Return the page with today's library code under each marker."""

    def fill(marker: re.Match[str]) -> str:
        kind, name = marker.groups()
        show = listing if kind == "listing" else exercise
        code = api(name) if kind == "api" else show(resolve_name(name))
        return f"<!-- {kind}: {name} -->\n```py\n{code}```\n"

    shown: set[str] = set()

    def fill_plain(marker: re.Match[str]) -> str:
        code = plain_block(marker[1], marker[2].split(), shown)
        shown.update(bound_names(code))
        return f"<!-- plain: {marker[1]} {marker[2]} -->\n```python\n{code}```\n"

    text = PROJECT.sub(lambda found: f"<!-- project: {found[1]} -->\n{STOP.format(found[1])}", text)
    return MARKER.sub(fill, PLAIN.sub(fill_plain, text))


def run_blocks(text: str, title: str) -> tuple[str, dict[str, bytes]]:
    """Run a page. Return it with fresh output, and its figures by relative path."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    figures: dict[str, bytes] = {}

    def run(block: re.Match[str]) -> str:
        line = text.count("\n", 0, block.start()) + 1

        def show() -> None:
            image = IMAGE.search(text[block.end() :].partition("```python\n")[0])
            if image is None or image[1] in figures:
                raise ValueError(f"{title}, line {line}: a figure needs its own image link below.")
            figures[image[1]] = png_bytes(plt.gcf(), dpi=100)
            plt.close("all")

        # Leading blank lines make a traceback point at the page's own line.
        code = compile("\n" * line + block[1], title, "exec")
        with redirect_stdout(io.StringIO()) as printed, patch.object(plt, "show", show):
            exec(code, namespace)
        output = re.sub(r" +$", "", printed.getvalue(), flags=re.M).strip("\n")
        return f"```python\n{block[1]}```\n" + (f"\n```text\n{output}\n```\n" if output else "")

    plt.switch_backend("agg")
    with TemporaryDirectory() as folder, chdir(folder), plt.rc_context(STYLE):
        return CODE.sub(run, text), figures


def scripted_images(text: str) -> list[Path]:
    """Return the images of a page that are drawn by a script of their own."""
    images = [BOOK / name for name in IMAGE.findall(text)]
    return [image for image in images if image.with_suffix(".py").exists()]


def run_script(image: Path) -> bytes:
    """Return a diagram or an animation, drawn afresh by its script."""
    plt.switch_backend("agg")
    with TemporaryDirectory() as folder, plt.rc_context(STYLE), patch.object(plt, "show"):
        names, file = runpy.run_path(str(image.with_suffix(".py"))), Path(folder, image.name)
        if image.suffix == ".gif":
            save_gif(names["animation"], plt.gcf(), file)
        else:
            file.write_bytes(png_bytes(plt.gcf(), dpi=100))
        plt.close("all")
        return file.read_bytes()


def refresh(page: Path) -> None:
    """Rewrite one page and its figures."""
    text, figures = run_blocks(fill_markers(page.read_text(encoding="utf-8")), str(page))
    page.write_text(text, encoding="utf-8", newline="\n")
    for name, image in figures.items():
        (page.parent / name).write_bytes(image)
    for file in scripted_images(text):
        file.write_bytes(run_script(file))


if __name__ == "__main__":
    for page in pages():
        if page.name.startswith(tuple(sys.argv[1:]) or ""):
            print(page.relative_to(BOOK.parent), flush=True)
            refresh(page)
