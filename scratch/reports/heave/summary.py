"""What `scratch heave` prints: the answer, then what is particular to this case, then the figures.

Its report opens with the same sentences.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from scratch.reports.heave.calibration import fit_answer, fits
from scratch.reports.heave.results import DEPTHS, headline_table, shown_figures, yearly_table
from scratch.reports.heave.sweep import DESIGN, sweep_answer, sweep_sentences
from scratch.reports.output import wrap
from scratch.reports.page import format_cell
from scratch.soil import Run, Soil, WaterFlux, konrad_design_heave
from scratch.studies.case import CaseResults
from scratch.studies.fronts import starts_frozen

OWN_VALUES = "One run, at the file's own values"


def heave_summary(results: CaseResults) -> list[str]:
    """Return the lines that the command prints."""
    case, runs = results.case, results.runs
    notes = [case.note] if case.note else []
    if results.sweep:
        notes += [*sweep_sentences(results, results.sweep), "", f"{OWN_VALUES}:"]
    notes += remarks(results)
    opening = [case.title, "", *answers(results), *[""] * bool(notes), *notes]
    table = headline_table(runs)
    lines = [*map(wrap, opening), *(_aligned(table) if table[1:] else [])]
    for name, run in runs.items():
        if years := yearly_table(run):
            lines += ["", f"{name}, the greatest values in each year:", *_aligned(years)[1:]]
    return [*lines, "", wrap(conservation(results))]


def _aligned(table: list[list[Any]]) -> list[str]:
    rows = [list(map(format_cell, row)) for row in table]
    first, *widths = (max(map(len, column)) + 2 for column in zip(*rows, strict=True))
    return ["", *(name.ljust(first) + "".join(map(str.rjust, row, widths)) for name, *row in rows)]


def answers(results: CaseResults) -> list[str]:
    """Return the sentences that the reader came for, after any fault that spoils them."""
    said = _about_runs(results, _trapped_meltwater)
    fitted = [fit_answer(fit) for fit in fits(results.outcomes)]
    if results.sweep:
        return [*said, *sweep_answer(results, results.sweep), *fitted]
    figures = {name: shown_figures(run) for name, run in results.runs.items()}

    def listed(key: str) -> str:
        found = {name: each[key] for name, each in figures.items() if key in each}
        in_metres = key in DEPTHS and max(found.values()) >= 500
        texts = [
            f"{x / 1e3:.2f} m" if in_metres else f"{x:.0f} mm" if x >= 10 else f"{x:.2g} mm"
            for x in found.values()
        ]
        named = [f"{text} ({name})" for text, name in zip(texts, found, strict=True)]
        return ", ".join(named if len(figures) > 1 else texts)

    names = {"greatest_heave_mm": "Greatest heave", "greatest_settlement_mm": "Greatest settlement"}
    parts = [
        f"{name}: {listed(key)}."
        for key, name in (names | DEPTHS).items()
        if any(each.get(key) for each in figures.values())
    ]
    moves = [each[key] for each in figures.values() for key in names if key in each]
    if parts and moves and not any(moves):
        parts.insert(0, "No heave or settlement.")
    said += [*fitted, " ".join(parts) or "Nothing froze, thawed or moved."]
    if any("konrad_design_heave_mm" in each for each in figures.values()):
        said.append(DESIGN.format(listed("konrad_design_heave_mm")))
    return said


def conservation(results: CaseResults) -> str:
    worst = np.max([(run.water_balance, run.energy_balance) for run in results.runs.values()], 0)
    return (
        f"Conservation: the water unaccounted for is {worst[0]:.0e} of what was exchanged, and "
        f"the energy {worst[1]:.0e}. Below 1e-06 is sound."
    )


def remarks(results: CaseResults) -> list[str]:
    """Say what is particular to this case, and what a reader of the figures might miss."""
    notes = [caution for fit in fits(results.outcomes) for caution in fit.cautions]
    if unfitted := [
        o.setup.name for o in results.outcomes if results.case.parameters and not o.fit
    ]:
        notes.append(f"{'; '.join(unfitted)}: nothing was measured, so nothing was calibrated.")
    return notes + _about_runs(results, _run_remarks) + results.case.remarks


def _about_runs(results: CaseResults, notes: Callable[[Run], list[str]]) -> list[str]:
    """Return each run's notes under its name. What holds for all is said once."""
    whose: dict[str, list[str]] = {}
    for name, run in results.runs.items():
        for note in notes(run):
            whose.setdefault(note, []).append(name)
    return [
        note[0].upper() + note[1:]
        if len(names) == len(results.outcomes)
        else f"{'; '.join(names)}: {note}"
        for note, names in whose.items()
    ]


def _trapped_meltwater(run: Run) -> list[str]:
    """Name the water of melted lenses that is left at the end, or when the frost last returned."""
    thawed = run.ice_saturation == 0
    last_thawed = np.flatnonzero(thawed.all(axis=1))[-1:]
    trapped = 1e3 * (run.lens_thickness * thawed).sum(axis=1)[[-1, *last_thawed]].max()
    said = f"{trapped:.3g} mm of meltwater has not drained, and leaves soil as a slurry."
    if run.column.water_conditions[0] == WaterFlux(0):
        said += ' The top is sealed: if water can run off, write water = "drained" under [top].'
    # A little meltwater is always on its way out, just behind a thaw front.
    return [said] if trapped > 0.01 * max(1, 1e3 * run.lens_thickness.sum(axis=1).max()) else []


def _run_remarks(run: Run) -> list[str]:
    notes = []
    soils = [layer.soil for layer in run.column.layers if isinstance(layer.soil, Soil)]
    if not run.frost_depth:
        notes.append("nothing froze. Check the temperatures and their signs.")
    if run.frost_depth == run.column.height and not starts_frozen(run):
        notes.append("the base was frozen, so the frost depth is just the column's height.")
    if upper_edge := run.thaw_depth[-1]:
        notes.append(f"at the end, frozen ground begins {1e3 * upper_edge:.0f} mm down.")
    is_permeable = any(s.beta is not None and s.hydraulic_conductivity >= 1e-9 for s in soils)
    if is_permeable and run.heave.max() > 1e-5:
        notes.append(
            "with beta, heave rises with the hydraulic conductivity, and a measured one gives "
            "several times too much. Unless it is calibrated, check that it is not in cm/s, and "
            'give a segregation potential, or kind = "inert" for a clean sand.'
        )
    has_potential = any(soil.segregation_potential for soil in soils)
    if has_potential and run.heave.max() > 1e-3 and konrad_design_heave(run) is None:
        notes.append(
            "Konrad's design method needs frost that goes down into thawed soil with a segregation "
            "potential, so it gives nothing here. Where it applies, it may give twice our heave."
        )
    if soils and not run.column.lenses and np.nanmin(run.effective_stress) < -500:
        notes.append(
            f"the skeleton carries up to {-np.nanmin(run.effective_stress) / 1e3:.0f} kPa of "
            "tension, where real soil would part. A constant surcharge has no effect on this model."
        )
    if soils and starts_frozen(run) and not any(soil.excess_ice for soil in soils):
        notes.append("no layer has excess_ice, so the ground starts with ice in its pores alone.")
    return notes
