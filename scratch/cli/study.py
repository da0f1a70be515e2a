"""`scratch study`: fit a predictor to a lab table, score it and explain it."""

import argparse

from scratch.cli import add_reading_options, reading_options, show_progress
from scratch.data import BUNDLED, load_dataset
from scratch.numerics.jobs import all_cores
from scratch.reports.output import OutputFolder, wrap
from scratch.reports.study import study_files, study_summary
from scratch.studies.strength.study import SPLITS, run_study
from scratch.studies.strength.tuning import MODELS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("table", metavar="TABLE", help=f"a CSV, TSV or xlsx file, or one of: {', '.join(BUNDLED)}")
    add("--target", metavar="NAME", help="the column to predict; leave it out to list the columns")
    for option, meaning in [
        ("--inputs", "the columns to predict from, text ones too (default: all but labels)"),
        ("--ignore", "columns to leave out"),
    ]:
        add(option, metavar="NAME", nargs="+", action="extend", help=meaning)
    add("--group", metavar="NAME", help="hold out whole groups (soils, sites) of this column")
    add("--no-merge-labels", action="store_true", help="let rows that share a label be parted")
    for option, meaning in [
        ("--exclude-lines", "lines of the file to leave out"),
        ("--keep-lines", "lines whose doubtful values are right as they stand"),
    ]:
        add(option, metavar="N", type=int, nargs="+", action="extend", default=[], help=meaning)
    add("--model", choices=MODELS, help="the model to save (default: Committee)")
    add(
        "--split",
        choices=SPLITS,
        default="cross-validation",
        help="score by cross-validation (the default), or choose on the strength paper's one split",
    )
    add("--seed", metavar="N", type=int, default=0, help="for the folds and models (default: 0)")
    add_reading_options(parser)
    add("--out", metavar="DIR", default="results/study", help="where to write (%(default)s)")


def run(arguments: argparse.Namespace) -> None:
    dataset = load_dataset(
        arguments.table,
        arguments.target,
        inputs=arguments.inputs,
        ignore=arguments.ignore or (),
        group=arguments.group,
        exclude_lines=arguments.exclude_lines,
        keep_lines=arguments.keep_lines,
        **reading_options(arguments),
    )
    folder = OutputFolder(arguments.out, "study", inputs=[arguments.table])
    with all_cores():
        study = run_study(
            dataset,
            model=arguments.model,
            split=arguments.split,
            merge_labels=not arguments.no_merge_labels,
            random_state=arguments.seed,
            progress=show_progress,
        )
        show_progress("Drawing the report", 0, 1)
        page = folder.write(study_files(study, ["scratch", *arguments.words]))
    show_progress("Drawing the report", 1, 1)
    print(*map(wrap, study_summary(study)), f"\nReport:  {page}", sep="\n")
    print(f"Predict: scratch predict {folder.path / 'model.npz'} NAME=VALUE ...")
