"""Which keys each part of a case file may hold. chapters/reference/case-files.md explains them."""

from collections.abc import Mapping
from typing import Any

from scratch.data.cases.keys import CELSIUS, LENGTH, PLAIN, TIME, Known, Section, Units, spellings
from scratch.numerics.checks import InputError

SPEED: Units = {"_m_per_s": 1.0}
CONDUCTIVITY: Units = {"_W_per_m_K": 1.0}
CAPACITY: Units = {"_MJ_per_m3_K": 1e6}
STRESS: Units = {"_kPa": 1e3}

# These three are named as the arguments of `Soil`, `Inert` and `Air`.
SOIL: dict[str, Units] = {
    "hydraulic_conductivity": SPEED,
    "solid_conductivity": CONDUCTIVITY,
    "void_ratio": PLAIN,
    "alpha": PLAIN,
    "freezing_scale": {"_K": 1.0},
    "beta": PLAIN,
    "segregation_potential": {"_mm2_per_s_K": 1e-6},
    "pressure_sensitivity": {"_per_MPa": 1e-6},
    "modulus": {"_MPa": 1e6},
    "compression_index": PLAIN,
    "swelling_index": PLAIN,
    "preconsolidation": STRESS,
    "permeability_index": PLAIN,
    "excess_ice": PLAIN,
    "specific_gravity": PLAIN,
}
INERT: dict[str, Units] = {
    "thawed_conductivity": CONDUCTIVITY,
    "frozen_conductivity": CONDUCTIVITY,
    "thawed_capacity": CAPACITY,
    "frozen_capacity": CAPACITY,
    "water_content": PLAIN,
    "alpha": PLAIN,
    "freezing_scale": {"_K": 1.0},
    "density": {"_kg_per_m3": 1.0},
    "hydraulic_conductivity": SPEED,
}
AIR: dict[str, Units] = {
    "heat_transfer": {"_W_per_m2_K": 1.0},
    "n_freezing": PLAIN,
    "n_thawing": PLAIN,
    "snow_depth": LENGTH,
    "snow_conductivity": CONDUCTIVITY,
}

ANY_LAYER = {"name": PLAIN, "kind": PLAIN, "thickness": LENGTH, "unfrozen_water": PLAIN}
SOIL_LAYER = ANY_LAYER | SOIL | {"porosity": PLAIN}
INERT_LAYER = ANY_LAYER | INERT
BASE: dict[str, Units] = {
    "temperature": CELSIUS,
    "heat_flux": {"_W_per_m2": 1.0},
    "water": PLAIN,
    "water_level": LENGTH,
    "water_flux": {"_mm_per_day": 1e-3 / 86400},
}
TOP = BASE | {"air_temperature": CELSIUS} | AIR
GENERAL: dict[str, Units] = {
    **dict.fromkeys(["title", "note", "start", "lenses"], PLAIN),
    "duration": TIME,
    "initial_temperature": CELSIUS,
    "surcharge": STRESS,
    "water_table_depth": LENGTH,
}
MEASURED = {"heave": LENGTH, "settlement": LENGTH, "water_intake": LENGTH, "temperature": CELSIUS}
CALIBRATION = {"parameters": PLAIN, "fit_until": TIME, "layer": PLAIN} | MEASURED
SOLVER = dict.fromkeys(["output_times", "cells", "tolerance"], PLAIN)
SWEEP = dict.fromkeys(["runs", "vary"], PLAIN)
HEADINGS = dict.fromkeys(
    ["layer", "top", "base", "variant", "calibration", "sweep", "solver"], PLAIN
)
# In TOML, a line added at the foot of a file falls under the last heading, so keys often stray.
HOMES = {
    "above the first heading": GENERAL,
    "under [top] or [base]": BASE,
    "under [top]": TOP,
    "in a [[layer]] of soil": SOIL_LAYER,
    'in a [[layer]] with kind = "inert"': INERT_LAYER,
    "under [calibration]": CALIBRATION,
    "under [sweep]": SWEEP,
    "under [solver]": SOLVER,
}


def key_of(name: str, known: Known) -> tuple[str, float]:
    """Return the first way to write a name as a key, and the worth of that key's unit in SI."""
    ending, worth = next(iter(known[name].items()))
    return name + ending, worth


def layer_keys(layer: Mapping[str, Any]) -> Known:
    """With a misspelt kind every key is let through, so that the kind is what is refused."""
    kind = str(layer.get("kind", "soil")).strip().lower()
    return {"soil": SOIL_LAYER, "inert": INERT_LAYER}.get(kind, SOIL_LAYER | INERT_LAYER)


def part(place: str, entries: dict[str, Any], known: Known) -> Section:
    """Return one part of a case file. A key that belongs in another part is told where."""
    for key in (key for key in entries if key not in spellings(known)):
        for home, keys in HOMES.items():
            if key in spellings(keys):
                raise InputError(f"{place}: {key} has no meaning here. It belongs {home}.")
    return Section(place, entries, known)


def heading(case: Section, name: str, known: Known) -> Section:
    return part(f"{case.place}, {name}", case.typed(name, dict), known)


def repeated(case: Section, name: str, most: int) -> list[dict[str, Any]]:
    """Return the tables under a heading that may be repeated, such as [[layer]]."""
    tables = [case[name]] if isinstance(case[name], dict) else case[name]
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise case.refusal(f"give each {name} its own [[{name}]] heading, with its keys below.")
    if not 1 <= len(tables) <= most:
        raise case.refusal(f"there are {len(tables)} {name}s. Give from 1 to {most}.")
    return tables
