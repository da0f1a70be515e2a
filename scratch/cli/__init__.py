"""What the `scratch` commands share. Progress goes to standard error, apart from the results."""

import argparse
import os
import shutil
import sys
from functools import lru_cache
from typing import Any, TextIO

from scratch.numerics.threads import ask_for_one_thread

ask_for_one_thread()  # before any command imports NumPy


def show_progress(stage: str, done: int, total: int) -> None:
    """Keep one line up to date in a terminal. In a log, write a line at each quarter of a stage."""
    share = done / max(total, 1)
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        line = f"{share:4.0%} {stage}" if done < total else ""
        send(sys.stderr, line[:width].ljust(width) + "\r")
    else:
        log_once(f"{int(4 * share) / 4:4.0%} {stage}")


@lru_cache(maxsize=1)
def log_once(line: str) -> None:
    """Write `line`, unless it repeats the one before."""
    send(sys.stderr, line + "\n")


def send(stream: TextIO, text: str = "") -> None:
    """Write and flush. If the reader has gone, as `head` does, the work goes on unheard."""
    try:
        stream.write(text)
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that say how to read a table, which `study` and `predict` share."""
    add = parser.add_argument
    for option, meaning in [
        ("--blank-zero", "columns in which a blank means 0"),
        ("--blank-above", 'columns in which a blank means "as above"'),
    ]:
        add(option, metavar="NAME", nargs="+", action="extend", default=[], help=meaning)
    add("--encoding", help="the table's text encoding (default: UTF-8)")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Return them as `load_table` and `load_dataset` take them."""
    names = ["blank_zero", "blank_above", "encoding", "sheet"]
    return {name: getattr(arguments, name) for name in names}
