"""What a notebook's first cell defines: `%%answer`, `%check` and `%%animation`.

This file and player.py are copied into that cell, so that a notebook needs only `scratch`.
"""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import matplotlib.pyplot as plt
from IPython import get_ipython
from IPython.display import HTML

import scratch
from chapters.edition.player import player
from scratch.plots.canvas import STYLE, save_gif

answers: dict[str, str] = {}


def run_apart(cell: str) -> dict[str, Any]:
    """Run a cell among names of its own, so that it replaces none of the chapter's."""
    names: dict[str, Any] = {"__name__": "__main__"}
    exec(compile(cell, get_ipython().compile.cache(cell), "exec"), names)
    return names


def answer(name: str, cell: str) -> None:
    """Keep a cell for `%check`, and run it."""
    answers[name.strip()] = cell = "\n" + cell  # The %% line is the cell's line 1.
    run_apart(cell)


def check(line: str) -> None:
    """Run pytest, with options such as `--project svr`, on the cell that starts `%%answer svr`."""
    options = line.split()
    name = options[1]
    places = [Path(scratch.__file__).parents[1], Path.cwd(), *Path.cwd().parents]
    clone = next((place for place in places if (place / "tests/book/workshop.py").exists()), None)
    if clone is None or find_spec("pytest") is None:
        print("Not checked: checking needs pytest and a clone of the book's repository.")
        print('In the clone, run `python -m pip install -e ".[test]"`. Then restart the kernel.')
    elif name not in answers:
        print(f"Not checked: first run the cell that starts with `%%answer {name}`.")
    else:
        # Not chapters/exercises: a blank cell must never replace a file that you wrote there.
        with TemporaryDirectory() as folder:
            file = Path(folder, f"{name}.py").resolve()
            file.write_text(answers[name], encoding="utf-8")
            command = [sys.executable, "-X", "utf8", "-m", "pytest", "--color=no"]
            command += [*options, f"--answers={file.parent}"]
            result = subprocess.run(command, cwd=clone, capture_output=True, encoding="utf-8")
        print((result.stdout + result.stderr).replace(str(file), "your cell").strip())


def animation(alt: str, cell: str) -> Any:
    """Run a cell that makes a `FuncAnimation` called `animation`, and show it with a slider."""
    with TemporaryDirectory() as folder, patch.object(plt, "show"):
        film, file = run_apart(cell)["animation"], Path(folder, "animation.gif")
        save_gif(film, figure := plt.gcf(), file)
        plt.close(figure)
        return HTML(player(file.read_bytes(), alt))


plt.rcParams.update(STYLE)
get_ipython().register_magic_function(answer, "cell")
get_ipython().register_magic_function(check, "line")
get_ipython().register_magic_function(animation, "cell")
