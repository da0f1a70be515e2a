"""Read a freezing test from a TOML case file. chapters/reference/case-files.md gives the format."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scratch.data.cases.addresses import changed, flattened
from scratch.data.cases.format import (
    CALIBRATION,
    GENERAL,
    HEADINGS,
    SOLVER,
    SWEEP,
    heading,
    part,
    repeated,
)
from scratch.data.cases.keys import PLAIN, Section, unknown
from scratch.data.cases.measured import read_curves
from scratch.data.cases.plans import Parameter, SweepPlan, read_parameters, read_sweep
from scratch.data.cases.setups import Setup, Source, model_name
from scratch.data.cases.unfrozen_water import read_freezing_curve
from scratch.data.files import read_bytes
from scratch.numerics.checks import InputError
from scratch.soil import Column

EXAMPLES = Path(__file__).with_name("examples")
MOST_BYTES = 1_000_000
MOST_LAYERS, MOST_VARIANTS = 50, 12
MOST_CELLS, MOST_TIMES = 1000, 5001


@dataclass(frozen=True)
class Case:
    """All that a case file says."""

    title: str
    note: str
    setups: list[Setup]  # each variant, under each of its lens models
    solver: dict[str, Any]  # further arguments of `simulate`
    parameters: dict[str, Parameter]  # to fit
    fit_until: float | None  # s
    sweep: SweepPlan | None
    files: list[Path]  # the case, and each logger file that it reads
    remarks: list[str]  # on what was converted, bridged or fitted in reading it

    @property
    def columns(self) -> list[Column]:
        return [setup.column for setup in self.setups]

    @property
    def duration(self) -> float:
        """That of the first column, s."""
        return self.setups[0].duration


def example_cases() -> dict[str, Path]:
    """Return the commented cases that come with the package, by name."""
    return {path.stem: path for path in sorted(EXAMPLES.glob("*.toml"))}


def read_case(path: str | Path) -> Case:
    """Read a case file, or name the key that is misspelt, missing or impossible."""
    path = Path(path)
    entries = _parse(path)
    case = part(str(path), entries, GENERAL | HEADINGS)
    # A variant may give what the shared part leaves out, so each heading is there to take it.
    for name in "top", "base", "calibration", "solver":
        entries[name] = case.optional(name, dict)
    entries["layer"] = repeated(case, "layer", MOST_LAYERS)
    case = Section(case.place, entries, GENERAL | HEADINGS)

    solver, calibration = heading(case, "solver", SOLVER), heading(case, "calibration", CALIBRATION)
    n_times = solver.count("output_times", 3, MOST_TIMES) if "output_times" in solver else None
    sources = _variants(path, case, entries) if "variant" in case else {}
    sources = sources or {"": Source(path, case.place, entries, [])}
    setups = [
        setup
        for number, (name, source) in enumerate(sources.items(), 1)
        for setup in _setups(number, name, source, n_times)
    ]
    if entries["calibration"] and not any(setup.curves for setup in setups):
        raise calibration.refusal("nothing was measured. Add heave_mm, or another measured key.")
    return Case(
        title=case.optional("title", str) or path.stem,
        note=case.optional("note", str),
        setups=setups,
        solver=_solver_settings(solver, len(entries["layer"])),
        parameters=read_parameters(calibration, setups),
        fit_until=calibration.number("fit_until", 0) if "fit_until" in calibration else None,
        sweep=read_sweep(heading(case, "sweep", SWEEP), setups[0]) if "sweep" in case else None,
        files=[path, *dict.fromkeys(f for each in sources.values() for f in each.series.files)],
        remarks=list(dict.fromkeys(text for setup in setups for text in _remarks(setup))),
    )


def _parse(path: Path) -> dict[str, Any]:
    content = read_bytes(path, MOST_BYTES)
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it again, as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. Write key = value, with a decimal point, a "
            'plain minus sign, "straight quotation marks" round text, and / in paths.'
        ) from None


def _variants(path: Path, case: Section, entries: dict[str, Any]) -> dict[str, Source]:
    """Return, by name, the case as each [[variant]] changes it."""
    layers = [str(layer.get("name", f"layer {i}")) for i, layer in enumerate(entries["layer"], 1)]
    sources, own = {}, {"name": PLAIN, "leave_out": PLAIN}
    for number, table in enumerate(repeated(case, "variant", MOST_VARIANTS), 1):
        place = f"{case.place}, variant {number}"
        variant = Section(place, {key: table[key] for key in own if key in table}, own)
        if (name := variant.text("name") or f"variant {number}") in sources:
            raise variant.refusal(f"an earlier variant is named {name!r} too. Rename one.")
        absent = variant.optional("leave_out", list)
        if strangers := [layer for layer in absent if layer not in layers]:
            raise variant.refusal(unknown("layer", str(strangers[0]), layers))
        values = flattened(entries, {key: table[key] for key in table if key not in own})
        with variant.placing():
            whole = changed(entries, values)
        left_out = [i for i, layer in enumerate(layers, 1) if layer in absent]
        sources[name] = Source(path, place, whole, left_out)
    return sources


def _setups(number: int, variant: str, source: Source, n_times: int | None) -> list[Setup]:
    models, setups = _lens_models(source.case), []
    for lenses in models:
        column, model = source.column(lenses), "with lenses" if lenses else "without lenses"
        name = f"{variant}, {model}" if variant and len(models) > 1 else variant
        # Numbered, since "+5 °C" and "-5 °C" would otherwise share their files.
        words = [str(number), *re.findall(r"[a-z0-9]+", variant.lower()[:40])] if variant else []
        slug = "_".join(words + (model.split() if len(models) > 1 or not variant else []))
        calibration = heading(source.case, "calibration", CALIBRATION)
        curves = read_curves(calibration, source.series, column.height)
        name = name or (model if len(models) > 1 else model_name(column)).capitalize()
        setups.append(Setup(name, slug, column, curves, n_times, source))
    return setups


def _lens_models(case: Section) -> list[bool]:
    lenses = case.get("lenses", True)
    if str(lenses).strip().lower() == "both":
        return [True, False]
    if not isinstance(lenses, bool):
        raise case.refusal(f'lenses must be true, false or "both", not {lenses!r}.')
    return [lenses]


def _solver_settings(solver: Section, n_layers: int) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    if "cells" in solver:
        settings["cells"] = solver.count("cells", max(10, n_layers), MOST_CELLS)
    if "tolerance" in solver:
        settings["tolerance"] = solver.number("tolerance", 1e-7, 1e-2)
    return settings


def _remarks(setup: Setup) -> list[str]:
    layers = zip(setup.layer_names, setup.source.layers.values(), strict=True)
    curves = {name: read_freezing_curve(each) for name, each in layers if "unfrozen_water" in each}
    return setup.source.series.notes + [
        f"The unfrozen water of {name} is fitted by alpha = {alpha:.3g} and freezing_scale_K = "
        f"{scale:.3g}, with an RMSE of {rmse:.1%} of all its water."
        for name, (alpha, scale, rmse) in curves.items()
    ]
