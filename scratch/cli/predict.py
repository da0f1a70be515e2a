"""`scratch predict`: CSV on standard output, and remarks on standard error."""

import argparse
import io
import sys
from pathlib import Path

from scratch.cli import add_reading_options, reading_options
from scratch.data import load_model, load_table
from scratch.data.files import write_atomically
from scratch.data.predictors.ranges import along_ranges
from scratch.data.tables.cells import quoted
from scratch.numerics.checks import InputError
from scratch.reports.predict import (
    goal_summary,
    predictions_csv,
    predictions_summary,
    scores_summary,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model.npz from scratch study")
    values = parser.add_argument(
        "values",
        nargs="+",
        metavar="TABLE | NAME=VALUE",
        help="a table, or for each input a value or a range FROM:TO[:STEP]; give neither to see "
        "the inputs",
    )
    values.required = False  # With nargs="*", values that follow an option would be refused.
    parser.add_argument(
        "--explain", action="store_true", help="add what each input contributes (Shapley values)"
    )
    parser.add_argument("--out", metavar="FILE", help="write the CSV to a new file")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.out and Path(arguments.out).exists():
        raise InputError(f"{arguments.out} exists. Move it, or give --out another name.")
    predictor = load_model(arguments.model)
    words = arguments.values
    if not words:
        tested = predictor.tested_ranges()
        lines = (f"  {each.name}: {tested[each]} {each.unit}".rstrip() for each in tested)
        raise InputError("\n".join(["Give a table, or NAME=VALUE for each input:", *lines]))
    is_table = len(words) == 1 and ("=" not in words[0] or Path(words[0]).is_file())
    if is_table:
        table = load_table(words[0], **reading_options(arguments))
    else:
        table = along_ranges(predictor, pairs(words))
    results = predictor.predict(table)
    explanation = predictor.explain(table) if arguments.explain else None

    content = predictions_csv(predictor, table, results, explanation)
    if arguments.out:
        write_atomically(Path(arguments.out), content)
    else:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # On Windows, "> file" takes a code page.
        # Unbuffered, a write that fills the disk is cut short in silence, and only the next one
        # fails. So let `print` write the last newline on its own.
        print(content.decode("utf-8-sig").replace("\r\n", "\n").removesuffix("\n"), flush=True)
    said = predictions_summary(predictor, table, results)
    if is_table or len(table.lines) == 1:
        said += scores_summary(predictor, results)
    else:  # Along a range, a value for the target is a goal, and no measurement.
        said += goal_summary(predictor, table, results)
    print(*said, sep="\n", file=sys.stderr)


def pairs(words: list[str]) -> dict[str, str]:
    values = {}
    for word in words:
        name, _, value = word.rpartition("=")
        if not name:
            raise InputError(
                f'{quoted(word)} is not NAME=VALUE. Quote a pair with spaces: "water content=18".'
            )
        if name in values:
            raise InputError(f"{quoted(name)} is given twice. For several rows, use a table.")
        values[name] = value
    return values
