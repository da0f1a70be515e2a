"""What was simulated: a column's conditions and its layers, in a case file's units."""

from scratch.data.cases import Setup
from scratch.data.cases.format import INERT, SOIL, key_of
from scratch.plots.column import time_unit
from scratch.reports.page import Report
from scratch.soil import Air, Column, Drain, Head, HeatFlux, Inert, Soil, WaterFlux
from scratch.soil.schedules import Varying, sample

HEADINGS = {
    "hydraulic_conductivity": "k₀ (m/s)",
    "solid_conductivity": "λs (W/m/K)",
    "void_ratio": "Void ratio",
    "freezing_scale": "T₁ (K)",
    "segregation_potential": "SP₀ (mm²/s/K)",
    "pressure_sensitivity": "a (1/MPa)",
    "modulus": "Modulus (MPa)",
    "compression_index": "Cc",
    "swelling_index": "Cr",
    "preconsolidation": "σ′p (kPa)",
    "permeability_index": "Ck",
    "excess_ice": "Excess ice",
    "specific_gravity": "Gs",
    "thawed_conductivity": "λ thawed (W/m/K)",
    "frozen_conductivity": "λ frozen (W/m/K)",
    "thawed_capacity": "C thawed (MJ/m³/K)",
    "frozen_capacity": "C frozen (MJ/m³/K)",
    "water_content": "Water content",
    "density": "Density (kg/m³)",
}
KINDS = {
    Soil: (SOIL, "Soil, which is saturated, and can heave and settle."),
    Inert: (INERT, "Inert layers, which store heat and have weight, but never swell or suck."),
}


def add_conditions(report: Report, setups: list[Setup], file_name: str) -> None:
    """Add a table of the conditions, with a column for each variant."""
    report.heading("Initial and boundary conditions")
    columns = [dict(condition_rows(setup.column, setup.duration)) for setup in setups]
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    names = [setup.name for setup in setups] if len(setups) > 1 else ["Value"]
    caption = f"Where a value changes, this is its range; {file_name} gives its course."
    report.table(["Condition", *names], rows, caption)


def add_layers(report: Report, setup: Setup) -> None:
    """Add a table of the layers of each kind, with the values that any of them has."""
    layers, top = [], 0.0
    for name, layer in zip(setup.layer_names, setup.column.layers, strict=True):
        layers.append(([name, 1e3 * top, 1e3 * layer.thickness], layer.soil))
        top += layer.thickness
    for kind, (known, caption) in KINDS.items():
        chosen = [(place, soil) for place, soil in layers if isinstance(soil, kind)]
        names = [name for name in known if any(getattr(soil, name) for _, soil in chosen)]
        rows = [
            place + [(x := getattr(soil, name)) and x / key_of(name, known)[1] for name in names]
            for place, soil in chosen
        ]
        header = ["Layer", "Top (mm)", "Thickness (mm)", *(HEADINGS.get(n, n) for n in names)]
        if rows:
            report.table(header, rows, caption)


def condition_rows(column: Column, duration: float) -> list[tuple[str, str]]:
    """Return each condition's name, and what it was during a run of `duration` seconds."""
    top_water, base_water = column.water_conditions
    unit, seconds = time_unit(duration)
    return [
        ("Duration", f"{duration / seconds:g} {unit}"),
        ("Initial temperature", range_text(column.initial_temperature, column.height, "°C")),
        ("Water table at the start", f"{1e3 * (column.height - column.water_level):g} mm down"),
        ("Top: heat", heat_text(column.top_temperature, duration)),
        ("Top: water", water_text(top_water, duration)),
        ("Top: surcharge", range_text(column.surcharge, duration, "kPa", worth=1e3)),
        ("Base: heat", heat_text(column.bottom_temperature, duration)),
        ("Base: water", water_text(base_water, duration)),
    ]


def heat_text(heat: Varying | HeatFlux | Air, duration: float) -> str:
    if isinstance(heat, HeatFlux):
        return f"{range_text(heat.value, duration, 'W/m²')} into the soil"
    return air_text(heat, duration) if isinstance(heat, Air) else range_text(heat, duration, "°C")


def air_text(air: Air, duration: float) -> str:
    parts = []
    if air.n_freezing is not None:
        parts.append(f"n-factors {air.n_freezing:g} freezing and {air.n_thawing:g} thawing")
    if air.heat_transfer is not None:
        parts.append(f"heat transfer {air.heat_transfer:g} W/m²/K")
    if air.snow_depth is not None:
        depth = range_text(air.snow_depth, duration, "mm", worth=1e-3)
        parts.append(f"snow {depth} deep, of {air.snow_conductivity:g} W/m/K")
    link = "; ".join(parts) or "the surface is at the air's temperature"
    return f"air {range_text(air.temperature, duration, '°C')}; {link}"


def water_text(water: Head | Drain | WaterFlux, duration: float) -> str:
    if water == WaterFlux(0):
        return "sealed"
    if isinstance(water, WaterFlux):
        return f"{range_text(water.value, duration, 'mm/day', worth=1e-3 / 86400)} pumped in"
    level = range_text(water.value, duration, "mm", worth=1e-3)
    return f"{'supplied' if isinstance(water, Head) else 'drained'}, level {level} above the base"


def range_text(quantity: Varying, end: float, unit: str, worth: float = 1.0) -> str:
    """The value, or its range from 0 to `end` (a time or a depth), in a unit `worth` so much SI."""
    values = sample(quantity, end) / worth
    # Rounded, or a wave that just touches zero would show a trough of 1e-07.
    low, high = (f"{round(value, 3):zg}" for value in (values.min(), values.max()))
    return f"{low} {unit}" if low == high else f"between {low} and {high} {unit}"
