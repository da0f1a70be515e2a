"""A run's numbers, in the units that engineers quote."""

from typing import Any

import numpy as np

from scratch.numerics.arrays import Array, evenly_spaced
from scratch.plots.column import is_soil, time_unit
from scratch.soil import Run, konrad_design_heave
from scratch.studies.fronts import has_permafrost, starts_frozen, thawed_depth, years_of

HOUR = 3600
MOVEMENTS = {
    "greatest_heave_mm": "Greatest heave (mm)",
    "konrad_design_heave_mm": "By Konrad's design method (mm)",
    "greatest_settlement_mm": "Greatest settlement (mm)",
    "greatest_lens_thickness_mm": "Greatest growth of lenses (mm)",
    "final_heave_mm": "Heave at the end (mm)",
    "final_heave_in_place_mm": "From freezing or melting in place (mm)",
    "final_heave_from_intake_mm": "From water drawn in or let out (mm)",
    "final_water_intake_mm": "Water intake at the end (mm)",
}
DEPTHS = {"frost_depth_mm": "Frost depth", "thaw_depth_mm": "Thaw depth"}
DETAILS = {
    "final_heave_ratio_percent": "Heave ratio at the end (%)",
    "final_heave_rate_mm_per_day": "Heave rate at the end (mm/day)",
    "final_lens_onset_h": "Onset of the final lens (h)",
    "segregation_potential_mm2_per_s_K": "Segregation potential then (mm²/s/K)",
}
LENS_KEYS = ["initial_depth_mm", "opened_h", "closed_h", "greatest_thickness_mm"]
MOST_PROFILES = 25


def series(run: Run) -> dict[str, Array]:
    return {
        "time_h": run.time / HOUR,
        "heave_mm": 1e3 * run.heave,
        "heave_ratio_percent": run.heave_ratio,
        "heave_in_place_mm": 1e3 * run.heave_in_place,
        "heave_from_intake_mm": 1e3 * run.heave_from_intake,
        "heave_rate_mm_per_day": run.heave_rate,
        "water_intake_mm": 1e3 * run.water_intake,
        "front_depth_mm": 1e3 * run.front_depth,
        "thaw_depth_mm": 1e3 * run.thaw_depth,
        "lens_thickness_mm": 1e3 * run.lens_thickness.sum(axis=1),
        "segregation_potential_mm2_per_s_K": 1e6 * run.segregation_potential,
        "settlement_mm": 1e3 * run.settlement,
        "surface_temperature_C": run.face_temperature[:, 0],
    }


def profiles(run: Run) -> dict[str, Array]:
    """Return every cell at up to `MOST_PROFILES` evenly spread times, as flat columns."""
    rows = evenly_spaced(len(run.time), MOST_PROFILES)
    fields = {
        "time_h": run.time[:, None] / HOUR,
        "initial_depth_mm": 1e3 * run.depth,
        "elevation_mm": 1e3 * run.elevation,
        "temperature_C": run.temperature,
        "pore_pressure_kPa": run.pore_pressure / 1e3,
        "effective_stress_kPa": run.effective_stress / 1e3,
        "void_ratio": run.void_ratio,
        "ice_saturation": run.ice_saturation,
        "lens_thickness_mm": 1e3 * run.lens_thickness,
    }
    shape = run.temperature.shape
    return {key: np.broadcast_to(field, shape)[rows].ravel() for key, field in fields.items()}


def lens_rows(run: Run) -> list[tuple[float, float, float | None, float]]:
    """Return the `LENS_KEYS` of each lens. One that is still open has no closing time."""
    return [
        (1e3 * x.depth, x.opened / HOUR, x.closed and x.closed / HOUR, 1e3 * x.thickness)
        for x in run.lenses
    ]


def headlines(run: Run) -> dict[str, float | None]:
    """Return the run's figures for results.json. One that does not apply to it is None."""
    curves = series(run)
    growth = (run.lens_thickness - run.lens_thickness[0]).clip(min=0) * (run.ice_saturation > 0)
    curves["lens_thickness_mm"] = 1e3 * growth.sum(axis=1)  # not excess ice, and not meltwater
    figures = {f"final_{key}": curve[-1] for key, curve in curves.items()}
    figures |= {f"greatest_{key}": curve.max() for key, curve in curves.items()}
    figures |= {key: depth.max() for key, depth in _depths(run).items()}
    if (design := konrad_design_heave(run)) is not None:
        figures["konrad_design_heave_mm"] = 1e3 * design.max()
    # Rounding error would otherwise show as a heave of 2e-14 mm, or of −0.
    figures = {key: round(float(figure), 5) + 0.0 for key, figure in figures.items()}
    if lens := run.final_lens:
        figures["final_lens_onset_h"] = lens.time / HOUR
        figures["segregation_potential_mm2_per_s_K"] = 1e6 * lens.segregation_potential
    balances = {"water_balance": run.water_balance, "energy_balance": run.energy_balance}
    return {key: figures.get(key) for key in MOVEMENTS | DEPTHS | DETAILS} | balances


def _depths(run: Run) -> dict[str, Array]:
    thaw = {"thaw_depth_mm": 1e3 * thawed_depth(run)} if has_permafrost(run) else {}
    return {"frost_depth_mm": 1e3 * run.front_depth} | thaw


def shown_figures(run: Run) -> dict[str, float]:
    """Return those `headlines` that say something. Under 0.5 % of the largest move is 0."""
    figures = {key: figure for key, figure in headlines(run).items() if figure is not None}
    largest = max(figures["greatest_heave_mm"], figures["greatest_settlement_mm"], 0.1)
    figures |= {key: 0.0 for key in MOVEMENTS if abs(figures.get(key, np.inf)) < largest / 200}
    if not figures["final_heave_mm"]:
        figures |= {"final_heave_ratio_percent": 0.0, "final_heave_rate_mm_per_day": 0.0}
    if run.frost_depth == run.column.height and starts_frozen(run):
        del figures["frost_depth_mm"]
    return figures if is_soil(run).any() else {k: x for k, x in figures.items() if k in DEPTHS}


def headline_table(runs: dict[str, Run]) -> list[list[Any]]:
    """Return a header, and a row for each figure that is not zero in every run."""
    figures, first = [shown_figures(run) for run in runs.values()], next(iter(runs.values()))
    time, seconds = time_unit(first.time[-1])
    depth, mm = ("m", 1e3) if first.column.height >= 1 else ("mm", 1)
    labels = {key: (label, 1.0) for key, label in (MOVEMENTS | DEPTHS | DETAILS).items()}
    labels |= {key: (f"Greatest {name.lower()} ({depth})", mm) for key, name in DEPTHS.items()}
    labels["final_lens_onset_h"] = f"Onset of the final lens ({time})", seconds / HOUR
    return [["", *runs]] + [
        [label, *(float(f"{each[key] / worth:.3g}") if key in each else None for each in figures)]
        for key, (label, worth) in labels.items()
        if any(each.get(key) for each in figures)
    ]


def yearly_table(run: Run) -> list[list[Any]]:
    """Return a header and each year's greatest values; or nothing, for a single year."""
    shown, years = shown_figures(run), years_of(run.time)
    depths = {key: depth for key, depth in _depths(run).items() if shown.get(key)}
    curves = {f"{DEPTHS[key]} (m)": (depth / 1e3).round(2) for key, depth in depths.items()}
    moves = {"heave": run.heave, "settlement": run.settlement}
    curves |= {
        f"{name.capitalize()} (mm)": (1e3 * move).round(1) + 0.0
        for name, move in moves.items()
        if shown.get(f"greatest_{name}_mm")
    }
    rows = [[year, *(c[years == year].max() for c in curves.values())] for year in np.unique(years)]
    return [["Year", *curves], *rows] if curves and len(rows) > 1 else []
