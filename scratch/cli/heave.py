"""`scratch heave`: run a case file, calibrating first if it holds measurements."""

import argparse
from pathlib import Path

from scratch.cli import show_progress
from scratch.data.cases import example_cases, read_case
from scratch.numerics.checks import InputError
from scratch.numerics.jobs import all_cores
from scratch.reports.heave import heave_files, heave_summary
from scratch.reports.output import OutputFolder
from scratch.studies.case import run_case


def add_arguments(parser: argparse.ArgumentParser) -> None:
    examples = list(example_cases())
    parser.epilog = f"Examples: {', '.join(examples)}."
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "case",
        nargs="?",
        metavar="CASE",
        help="a TOML case file, or the name of an example (default: paper-column)",
    )
    source.add_argument(
        "--copy",
        choices=examples,
        metavar="EXAMPLE",
        help="copy a commented example here (or to --out) to edit, and run nothing",
    )
    parser.add_argument("--out", metavar="DIR", help="where to write (default: results/heave)")


def run(arguments: argparse.Namespace) -> None:
    if arguments.copy:
        copies = copy_example(arguments.copy, Path(arguments.out or "."))
        print(f"Wrote {' and '.join(map(str, copies))}. Run it with: scratch heave {copies[0]}")
        return
    case = read_case(find_case(arguments.case))
    folder = OutputFolder(arguments.out or "results/heave", "heave", inputs=case.files)
    with all_cores():
        results = run_case(case, show_progress)
        page = folder.write(heave_files(results, ["scratch", *arguments.words]))
    print(*heave_summary(results), f"\nReport: {page}", sep="\n")


def find_case(given: str | None) -> Path:
    """Return the user's file or, if there is none of that name, the example."""
    examples = example_cases()
    if given is None:
        return examples["paper-column"]
    if Path(given).is_file():
        return Path(given)
    if given not in examples:
        raise InputError(
            f"There is no case file {given}. Check the path, or name an example: "
            f"{', '.join(examples)}."
        )
    return examples[given]


def copy_example(name: str, folder: Path) -> list[Path]:
    """Copy an example and the files that it reads, unless that would replace anything."""
    copies = {folder / file.name: file for file in read_case(example_cases()[name]).files}
    for copy in copies:
        if copy.exists():
            raise InputError(f"{copy} exists. Nothing was copied. Give another folder with --out.")
    folder.mkdir(parents=True, exist_ok=True)
    for copy, original in copies.items():
        with copy.open("xb") as file:
            file.write(original.read_bytes())
    return list(copies)
