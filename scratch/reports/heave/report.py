"""The page that `scratch heave` writes: the answer, then each run, then what was given."""

from collections.abc import Callable, Iterable

import numpy as np

from scratch.data.cases import Setup
from scratch.numerics.arrays import Array
from scratch.plots import column as plots
from scratch.plots.canvas import Axes
from scratch.reports.heave.calibration import add_calibration, fits
from scratch.reports.heave.conditions import add_conditions, add_layers
from scratch.reports.heave.results import headline_table, yearly_table
from scratch.reports.heave.summary import OWN_VALUES, answers, conservation, remarks
from scratch.reports.heave.sweep import add_bands, add_sweep
from scratch.reports.page import Report
from scratch.soil import Run
from scratch.studies.case import CaseResults, Outcome
from scratch.studies.fronts import starts_frozen, thawed_depth

SOIL_LIMITS = [
    "Soil is taken as saturated, above the water table too. Its water comes from the column's ends "
    "and from consolidation, not from the water table, so the column's depth matters.",
    "Soil with a modulus is elastic, so a thaw leaves no permanent settlement beyond its excess "
    "ice. For that, give compression_index and swelling_index.",
]


def heave_report(results: CaseResults, sections: Iterable[Report]) -> Report:
    """Return the whole page, given the `run_section` of each outcome."""
    report, runs = Report(results.case.title), results.runs
    for sentence in answers(results):
        report.answer(sentence)
    if results.case.note:
        report.paragraph(results.case.note)
    if results.sweep:
        add_bands(report, results, results.sweep)
        add_sweep(report, results, results.sweep)
        report.heading(OWN_VALUES)
    if notes := remarks(results):
        report.bullets(notes)
    _add_overview(report, runs)
    header, *rows = headline_table(runs)
    if rows:
        report.table(header, rows)
    for name, run in runs.items():
        if years := yearly_table(run):
            report.table(years[0], years[1:], f"{name}: the greatest values in each year.")
    for fit, measured in fits(results.outcomes).items():
        add_calibration(report, fit, measured)
    for section in sections:
        report.include(section)
    _add_given(report, results)
    report.heading("Limits and checks")
    has_soil = any(plots.is_soil(run).any() for run in runs.values())
    limits = SOIL_LIMITS if has_soil else ["Every layer is inert, so only heat is simulated."]
    report.bullets([*limits, conservation(results)])
    return report


def run_section(outcome: Outcome) -> Report:
    section = Report()
    section.heading(outcome.setup.name)
    _add_history(section, outcome.run, outcome.setup.slug)
    _add_profiles(section, outcome.run, outcome.setup.slug)
    return section


def _add_overview(report: Report, runs: dict[str, Run]) -> None:
    """Draw what the surface does, and how far the frost or the thaw goes."""

    def draw(axes: Axes, label: str, series: Callable[[Run], Array]) -> Axes:
        curves = {name: (run.time, series(run)) for name, run in runs.items()}
        return plots.plot_series(axes, curves, label)

    thaws = all(map(starts_frozen, runs.values()))
    edge = "thawed ground" if thaws else "frozen ground; a thin line is its upper edge"
    caption = (
        f"The surface, and the lower edge of {edge}. Any heave below zero is settlement. Depths "
        "name grains by where they were at the start."
    )
    with report.figure("heave", caption, 2) as (left, right):
        if not any(plots.is_soil(run).any() for run in runs.values()):
            draw(left, "Surface temperature (°C)", lambda run: run.face_temperature[:, 0])
        elif all(run.settlement.max() > max(run.heave.max(), 1e-6) for run in runs.values()):
            draw(left, "Settlement (mm)", lambda run: -1e3 * run.heave).invert_yaxis()
        else:
            plots.plot_heave(left, runs, design=True)
        if thaws:
            draw(right, "Thaw depth (mm)", lambda run: 1e3 * thawed_depth(run)).invert_yaxis()
        else:
            plots.plot_front(right, runs)


def _add_history(report: Report, run: Run, slug: str) -> None:
    caption = "The column through time."
    caption += " Dotted lines part the layers." * (len(run.column.layers) > 1)
    if has_soil := plots.is_soil(run).any():
        caption += (
            " The darker the blue, the larger the share that is lenses. Then: how much heave "
            "is water drawn in or let out, and how much is water that froze or melted in place. "
            "Ice is counted as drawn-in water first, so in a thaw the second part goes early."
        )
    with report.figure(f"ice_{slug}", caption, 2 if has_soil else 1) as panels:
        plots.plot_ice(panels[0], run)
        if has_soil:
            plots.plot_heave_sources(panels[1], run)


def _add_profiles(report: Report, run: Run, slug: str) -> None:
    fields, end = ["temperature", "ice_saturation"], run.time[-1]
    caption, times = "Profiles at each quarter of the run.", end * np.arange(1, 5) / 4
    if plots.is_soil(run).any():
        fields = ["temperature", "pore_pressure", "effective_stress", "void_ratio"]
        moved = np.abs(run.heave)
        peak = run.time[np.argmax(moved >= 0.995 * moved.max())] or end
        times = np.array([peak / 12, peak / 3, peak if peak < 0.9 * end else 2 * end / 3, end])
        caption = (
            "Profiles up to the greatest movement, and at the end. Pore pressure is the pressure "
            "that carries load; in frozen soil the liquid's own is lower. Effective stress is the "
            "rest of the load, and is zero in a lens."
        )
    rows = np.unique(run.time.searchsorted(times * (1 - 1e-9))).tolist()
    with report.figure(f"profiles_{slug}", caption, len(fields)) as panels:
        for axes, field in zip(panels, fields, strict=True):
            plots.plot_profiles(axes, run, field, rows)
            axes.legend()


def _add_given(report: Report, results: CaseResults) -> None:
    """Describe each variant once, whatever its lens models; and each set of layers once."""
    case, file_name = results.case, results.case.files[0].name
    variants = _first_of_each(case.setups, lambda setup: setup.source)
    add_conditions(report, variants, file_name)
    report.heading("The layers")
    when = ", before calibration" if case.parameters else ""
    report.paragraph(f"As given in {file_name}{when}.")
    profiles = _first_of_each(variants, lambda setup: tuple(setup.column.layers))
    for setup in profiles:
        if len(profiles) > 1:
            report.heading(setup.name, 3)
        add_layers(report, setup)


def _first_of_each(setups: Iterable[Setup], kind: Callable[[Setup], object]) -> list[Setup]:
    firsts: dict[object, Setup] = {}
    for setup in setups:
        firsts.setdefault(kind(setup), setup)
    return list(firsts.values())
