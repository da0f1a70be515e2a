"""Turn a lesson into a Jupyter notebook, with cells for the reader's projects and exercises."""

import ast
import re
from base64 import b64encode
from pathlib import Path
from pkgutil import resolve_name
from textwrap import indent

import jupytext

from chapters.refresh import (
    BLANK,
    BOOK,
    CODE,
    MARKER,
    PROJECT,
    answer_file,
    blank,
    listing,
    model_answer,
    names_in,
    project_parts,
    statements,
)

FIGURE = re.compile(r"^!\[(.*)\]\(figures/([\w-]+\.\w+)\)\n", re.M)
EXERCISE = re.compile(r"^### (\w+\.\d+) .*?(?=^##+ |\Z)", re.M | re.S)
SET_UP = "# Run this cell first. It sets the figures' style, and defines the notebook's tools.\n"


def fence(code: str) -> str:
    """Return the Markdown that becomes a code cell."""
    return f"\n```python\n{code.strip()}\n```\n\n"


def set_up_cell() -> str:
    """Return player.py and workbook.py as one cell, in a function that hides their names."""
    files = [Path(__file__).with_name(name) for name in ["player.py", "workbook.py"]]
    code = "\n".join(file.read_text(encoding="utf-8").split('"""\n', 1)[1] for file in files)
    code = re.sub(r"^from chapters\..*\n", "", code, flags=re.M)
    return f"{SET_UP}def set_up():{indent(code, '    ')}\n\nset_up()"


def outline(code: str, checks: str) -> str:
    """Return a function without its body, or a class with the methods that `checks` call."""
    lines = code.splitlines()

    def cut(node: ast.stmt) -> str:
        start = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]) - 1
        if not isinstance(node, ast.FunctionDef | ast.ClassDef):
            return "\n".join(lines[start : node.end_lineno])
        first = node.body[0]
        if isinstance(node, ast.FunctionDef):
            end = first.end_lineno if ast.get_docstring(node) else first.lineno - 1
            heading = [line for line in lines[start:end] if not line.lstrip().startswith("#")]
            return "\n".join(["", *heading, " " * first.col_offset + BLANK])
        kept = [
            cut(member)
            for member in node.body
            if not isinstance(member, ast.FunctionDef)
            or member.name.startswith("__")
            or re.search(rf"\.{member.name}\b", checks)
        ]
        return "\n".join([*lines[start : first.lineno - 1], *kept])

    return cut(ast.parse(code).body[0]).strip()


def earlier_import(project: str, page: Path) -> str:
    """Return the line that supplies what earlier chapters wrote of a project, if they wrote any."""
    names = [
        name for other, part in project_parts(project).items() if other < page for name in part
    ]
    comment = "# The model answers to the first part. You may paste your own in their place.\n"
    return (
        f"{comment}from scratch.plain.{project} import {', '.join(sorted(names))}" if names else ""
    )


def project_blank(project: str, page: Path) -> str:
    """Return the signatures that a page asks for, under the names that those signatures use."""
    checks = (BOOK.parent / f"tests/book/projects/test_{project}.py").read_text(encoding="utf-8")
    parts = statements(model_answer(project))
    wanted = dict.fromkeys(parts[name] for name in project_parts(project)[page])
    body = "\n\n\n".join(outline(code, checks) for code in wanted)
    used = names_in(body) | {"np"}
    for name in reversed(parts):  # An alias for a type uses names from further up the file.
        if name in used and parts[name] not in wanted:
            used |= names_in(parts[name])
    needed = dict.fromkeys(c for name, c in parts.items() if name in used and c not in wanted)
    imports = [code for code in needed if code.startswith(("import ", "from "))]
    constants = [code for code in needed if code not in imports]
    heading = ["\n".join(imports), earlier_import(project, page), "\n".join(constants)]
    return "\n\n".join(filter(None, heading)) + f"\n\n\n{body}"


def project_cells(project: str, page: Path) -> str:
    """Return a project's blank and its check."""
    return (
        f"\n**Your turn.** Write the project in the next cell, in place of the file `{project}.py`,"
        " and run it. Keep your imports and helpers in that cell too. The cell after it checks your"
        " code, stage by stage.\n"
        + fence(f"%%answer {project}\n{project_blank(project, page)}")
        + fence(f"%check --project {project} --chapter {int(page.name[:2])}")
    )


def exercise_cells(exercise: re.Match[str]) -> str:
    """Return an exercise with a cell to work in. A coding exercise gets its check and solution."""
    text = exercise[0]
    marker = MARKER.search(text)
    if marker is None or marker[1] != "exercise":
        question, fold, answer = text.partition("<details>")
        return question + fence(f"# Your work on exercise {exercise[1]}") + fold + answer
    function = resolve_name(marker[2])
    cells = fence(f"%%answer {function.__name__}\n{answer_file(function, blank(function))}")
    cells += fence(f"%check --exercise {function.__name__}")
    solution = (
        f"<details><summary>Solution</summary>\n\n```py\n{listing(function)}```\n\n</details>"
    )
    return f"{text.replace(marker[0], cells)}\n{solution}\n\n"


def figure_cell(image: re.Match[str]) -> str:
    """Return an animation's script or a diagram's picture. The chapter's code draws the rest."""
    alt, file = image[1], BOOK / "figures" / image[2]
    script = file.with_suffix(".py")
    if not script.exists():
        return ""
    if file.suffix == ".gif":
        return fence(f"%%animation {alt}\n{script.read_text(encoding='utf-8')}")
    return f"![{alt}](attachment:{file.name})\n"


def notebook(page: Path) -> str:
    """Return a lesson as the text of a notebook, without output. It needs no other file."""
    text = CODE.sub(r"```python\n\1```\n", page.read_text(encoding="utf-8"))
    text = PROJECT.sub(lambda marker: project_cells(marker[1], page) + marker[0], text)
    text = FIGURE.sub(figure_cell, EXERCISE.sub(exercise_cells, text))
    text = re.sub(r"^<!-- .* -->\n", "", text, flags=re.M)
    text = re.sub(r"\]\(([\w./-]+)\.md\b", r"](../chapters/\1.html", text)
    text = re.sub(r"\]\(([\w./-]+\.py)\)", r"](../chapters/\1.html)", text)
    text = text.replace("\n", "\n" + fence(set_up_cell()), 1)
    book = jupytext.reads(text, {"extension": ".md", "split_at_heading": True})
    book.cells = [cell for cell in book.cells if cell.source.strip()]
    for cell in book.cells:
        cell.source = cell.source.strip("\n")
        hidden = cell.source.startswith((SET_UP, "%%animation"))
        cell.metadata = {"jupyter": {"source_hidden": True}} if hidden else {}
        for name in re.findall(r"\]\(attachment:(.+?)\)", cell.source):
            png = b64encode((BOOK / "figures" / name).read_bytes()).decode()
            cell.setdefault("attachments", {})[name] = {"image/png": png}
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    book.metadata = {"kernelspec": kernel}
    return str(jupytext.writes(book, "ipynb"))
