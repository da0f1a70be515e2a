"""Turn the layers and the ends of a case file into a `Column`."""

from collections.abc import Callable
from functools import partial
from typing import Any

from scratch.data.cases.format import AIR, BASE, INERT, SOIL, TOP, heading
from scratch.data.cases.keys import Kind, Section
from scratch.data.cases.series import SeriesReader
from scratch.data.cases.unfrozen_water import read_freezing_curve
from scratch.numerics.checks import InputError
from scratch.soil import Air, Column, Drain, Head, HeatFlux, Inert, Layer, Soil, WaterFlux
from scratch.soil.boundaries import COLDEST, HOTTEST

# Keys that have no meaning without these others.
NEEDS = {
    "segregation_potential": ["pressure_sensitivity"],
    "pressure_sensitivity": ["segregation_potential"],
    "compression_index": ["swelling_index"],
    "swelling_index": ["compression_index"],
    "preconsolidation": ["compression_index"],
    "n_freezing": ["air_temperature", "n_thawing"],
    "n_thawing": ["air_temperature", "n_freezing"],
    "heat_transfer": ["air_temperature"],
    "snow_depth": ["air_temperature"],
    "snow_conductivity": ["snow_depth"],
}
# What a layer must give: one key from each list.
INERT_REQUIRES = [[name] for name in INERT if name.startswith(("thawed", "frozen"))]
SOIL_REQUIRES = [
    ["hydraulic_conductivity"],
    ["solid_conductivity"],
    ["void_ratio", "porosity"],
    ["alpha", "unfrozen_water"],
    ["beta", "segregation_potential"],
    ["modulus", "compression_index"],
]


def read_column(case: Section, sections: list[Section], series: SeriesReader) -> Column:
    """Return the column of a case whose layers are `sections`."""
    layers = [Layer(_material(each), each.number("thickness", 1e-4, 1000)) for each in sections]
    height = sum(layer.thickness for layer in layers)
    if not 1e-3 <= height <= 1000:
        raise case.refusal(f"the layers add up to {height:g} m. Check their thickness and unit.")
    top, base = heading(case, "top", TOP), heading(case, "base", BASE)
    _check_needs(top)
    given: dict[str, Any] = {
        "initial_temperature": series.over_depth(
            case, "initial_temperature", height, COLDEST, HOTTEST
        ),
        "top_temperature": _heat(top, series, "air_temperature"),
        "bottom_temperature": _heat(base, series),
        "top_water_supply": _water(top, series),
        "water_supply": _water(base, series),
    }
    if "surcharge" in case:
        given["surcharge"] = series.over_time(case, "surcharge", 0, 1e7)
    if "water_table_depth" in case:
        given["water_table_depth"] = case.number("water_table_depth", 0, 1000)
    with case.placing():
        return Column(layers, height, **given)


def _material(layer: Section) -> Soil | Inert:
    is_inert = "kind" in layer and layer.word("kind", ["soil", "inert"]) == "inert"
    _check_needs(layer)
    values = {name: layer.number(name) for name in (INERT if is_inert else SOIL) if name in layer}
    for alternatives in INERT_REQUIRES if is_inert else SOIL_REQUIRES:
        layer.one_of(*alternatives)
    if "porosity" in layer:
        porosity = layer.number("porosity", 0.01, 0.95)
        values["void_ratio"] = porosity / (1 - porosity)
    if "unfrozen_water" in layer:
        layer.one_of("alpha", "unfrozen_water")
        values["alpha"], values["freezing_scale"], _ = read_freezing_curve(layer)
    return _built(layer, Inert, values) if is_inert else _built(layer, Soil, values)


def _check_needs(section: Section) -> None:
    for name, others in NEEDS.items():
        if name in section and (absent := [other for other in others if other not in section]):
            raise section.refusal(f"{section.key(name)} needs {section.spelt(absent[0])}. Add it.")


def _built(section: Section, kind: Callable[..., Kind], values: dict[str, Any]) -> Kind:
    """Return kind(**values). Its refusal starts with an argument, in SI, so name the key too."""
    try:
        return kind(**values)
    except InputError as error:
        keys = [name for name in values if str(error).startswith(name) and name in section]
        cause = f"{section.key(keys[0])} = {section[keys[0]]} is impossible: " if keys else ""
        raise section.refusal(f"{cause}{error}") from None


def _heat(end: Section, series: SeriesReader, *other_kinds: str) -> Any:
    kind = end.one_of("temperature", "heat_flux", *other_kinds)
    if kind == "heat_flux":
        return HeatFlux(series.over_time(end, kind, -1e5, 1e5))
    temperature = series.over_time(end, kind, COLDEST, HOTTEST)
    return temperature if kind == "temperature" else _air(end, series, temperature)


def _air(top: Section, series: SeriesReader, temperature: Any) -> Air:
    for name in "heat_transfer", "snow_depth":
        if name in top and "n_freezing" in top:
            raise top.refusal(
                f"n-factors already count the snow and the surface, so {top.key(name)} would "
                "count them twice. Keep one or the other."
            )
    values: dict[str, Any] = {
        name: series.over_time(top, name, 0, 20) if name == "snow_depth" else top.number(name)
        for name in AIR
        if name in top
    }
    return _built(top, partial(Air, temperature), values)


def _water(end: Section, series: SeriesReader) -> Head | Drain | WaterFlux:
    is_pumped = end.one_of("water", "water_flux") == "water_flux"
    kind = "pumped" if is_pumped else end.word("water", ["sealed", "supplied", "drained"])
    if kind in ("supplied", "drained"):
        level = [series.over_time(end, "water_level", -1e3, 1e3)] if "water_level" in end else []
        return Head(*level) if kind == "supplied" else Drain(*level)
    if "water_level" in end:
        raise end.refusal(f"{end.key('water_level')} has no effect at a {kind} end. Remove it.")
    return WaterFlux(series.over_time(end, "water_flux", -1e-3, 1e-3) if is_pumped else 0.0)
