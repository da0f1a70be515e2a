"""`scratch reproduce`: compute both papers afresh, and set their figures beside ours."""

import argparse

from scratch.cli import show_progress
from scratch.numerics.checks import InputError, check_count
from scratch.numerics.jobs import all_cores
from scratch.reports.output import OutputFolder, wrap
from scratch.reports.reproduce import papers_files, papers_summary
from scratch.studies.heave import reproduce_heave
from scratch.studies.strength import reproduce_strength


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", metavar="DIR", default="results/reproduce", help="default: %(default)s"
    )
    parser.add_argument(
        "--strength-table",
        metavar="FILE",
        help="your copy of the strength paper's tests (default: a synthetic table of their shape)",
    )
    parser.add_argument("--encoding", help="of that file, if it is text but not UTF-8")
    parser.add_argument("--sheet", help="of that file, if it is a workbook with several")
    parser.add_argument("--seed", type=int, default=0, help="for every random choice (default: 0)")


def run(arguments: argparse.Namespace) -> None:
    table, seed = arguments.strength_table, check_count("--seed", arguments.seed, at_least=0)
    if table is None and (arguments.encoding or arguments.sheet):
        raise InputError("--encoding and --sheet describe a file. Name it with --strength-table.")
    folder = OutputFolder(arguments.out, "reproduce", inputs=[] if table is None else [table])
    with all_cores():
        # The strength half goes first, so that a fault in the user's table shows at once.
        strength = reproduce_strength(
            table, seed, show_progress, encoding=arguments.encoding, sheet=arguments.sheet
        )
        heave = reproduce_heave(seed, show_progress)
        page = folder.write(papers_files(strength, heave))
    print(*map(wrap, papers_summary(strength, heave)), f"\nReport: {page}", sep="\n")
