"""The report of a frost-heave case: the page, its figures, the JSON and the CSV files."""

from collections.abc import Sequence
from pathlib import Path

from scratch import __version__
from scratch.numerics import jobs
from scratch.reports.heave.calibration import calibration_results, fitted_points
from scratch.reports.heave.report import heave_report, run_section
from scratch.reports.heave.results import LENS_KEYS, headlines, lens_rows, profiles, series
from scratch.reports.heave.summary import heave_summary
from scratch.reports.heave.sweep import sweep_files, sweep_results
from scratch.reports.output import OutputFolder, csv_bytes, json_bytes
from scratch.reports.page import Report
from scratch.studies.case import CaseResults, Outcome


def write_heave_report(results: CaseResults, folder: str | Path) -> Path:
    """Write into `folder` what `scratch heave` would, and return the path of the page."""
    return OutputFolder(folder, "heave", inputs=results.case.files).write(heave_files(results))


def heave_files(results: CaseResults, command: Sequence[str] = ()) -> dict[str, bytes]:
    """Return the contents of each file, by name. `command` is recorded in results.json."""
    case, sweep = results.case, results.sweep
    first, *others = results.outcomes
    started = [jobs.start(_describe, each) for each in others]
    sections, runs, tables = zip(_describe(first), *jobs.finish(started), strict=True)
    record = {
        "version": __version__,
        "command": command,
        "title": case.title,
        "note": case.note,
        "runs": {each.setup.slug: run for each, run in zip(results.outcomes, runs, strict=True)},
        "sweep": sweep and sweep_results(results, sweep),
    }
    files = heave_report(results, sections).files() | {"results.json": json_bytes(record)}
    for each in tables:
        files |= each
    return files | (sweep_files(results, sweep) if sweep else {})


def _describe(outcome: Outcome) -> tuple[Report, dict[str, object], dict[str, bytes]]:
    """Return one run's part of the page, its part of results.json, and its CSV files."""
    return run_section(outcome), _run_results(outcome), _csv_files(outcome)


def _run_results(outcome: Outcome) -> dict[str, object]:
    run = outcome.run
    return {
        "name": outcome.setup.name,
        **headlines(run),
        "cells": len(run.depth),
        "steps": run.steps,
        "calibration": outcome.fit and calibration_results(outcome, outcome.fit),
        "lenses": [dict(zip(LENS_KEYS, row, strict=True)) for row in lens_rows(run)],
        "series": series(run),
    }


def _csv_files(outcome: Outcome) -> dict[str, bytes]:
    run, slug, files = outcome.run, outcome.setup.slug, {}
    tables = {"series": series(run), "profiles": profiles(run)}
    lists = {name: {k: v.tolist() for k, v in table.items()} for name, table in tables.items()}
    for name, columns in (lists | {"calibration": fitted_points(outcome)}).items():
        if columns:
            files[f"{name}_{slug}.csv"] = csv_bytes(
                list(columns), zip(*columns.values(), strict=True)
            )
    if run.column.lenses:
        name = "lenses.csv" if slug == "with_lenses" else f"lenses_{slug}.csv"
        files[name] = csv_bytes(LENS_KEYS, lens_rows(run))
    return files


__all__ = ["heave_files", "heave_summary", "write_heave_report"]
