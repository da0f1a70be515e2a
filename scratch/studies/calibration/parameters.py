"""Calibrate columns that were built in Python: name the values to fit, and put them back."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from numpy.typing import ArrayLike

from scratch.data.cases import Curve
from scratch.numerics.checks import InputError, check_choice, check_count
from scratch.numerics.jobs import Progress, silent
from scratch.soil import Air, Column, Inert, Soil
from scratch.studies.calibration.experiments import Calibration, Experiment
from scratch.studies.calibration.fitting import fit_values

AIR_VALUES = ["heat_transfer", "n_freezing", "n_thawing", "snow_conductivity"]


def calibrate(
    column: Column,
    time: ArrayLike,
    heave: ArrayLike,
    parameters: Sequence[str] = ("hydraulic_conductivity", "beta"),
    *,
    layer: int | None = None,
    fit_until: float | None = None,
    progress: Progress = silent,
    **solver: Any,
) -> Calibration:
    """Fit the named parameters to `heave` (m) measured at `time` (s): see `calibrate_together`."""
    experiments = [Experiment(column, [Curve("heave", time, heave)])]
    return calibrate_together(
        experiments, parameters, layer=layer, fit_until=fit_until, progress=progress, **solver
    )


def calibrate_together(
    experiments: Sequence[Experiment],
    parameters: Sequence[str],
    *,
    layer: int | None = None,
    fit_until: float | None = None,
    progress: Progress = silent,
    **solver: Any,
) -> Calibration:
    """Fit one set of values to all `experiments`, from those of the first one's column.

    parameters: names from `Soil`, `Inert` or `Air`. "2.beta" is that of layer 2, counted from 0.
    layer: the layer of a name with no number. Needed only if there are several.
    fit_until: seconds; later points are held out, to show how well the fit predicts.
    solver: `cells`, `tolerance` or `fixed_steps`, as in `simulate`.
    """
    if isinstance(parameters, str) or not 0 < len(set(parameters)) == len(parameters):
        raise InputError(f"parameters must be a list of different names, not {parameters!r}.")
    if not experiments or not all(isinstance(e, Experiment) and e.curves for e in experiments):
        raise InputError("experiments must be a list of Experiments, each with a Curve or more.")
    for experiment in experiments:
        for curve in experiment.curves:
            curve.check_against(experiment.column.height)
    # Every column must have every parameter. The first one's values are the start.
    starts = [{name: value_of(e.column, name, layer) for name in parameters} for e in experiments]

    def experiments_with(values: dict[str, float]) -> list[Experiment]:
        return [replace(e, column=with_values(e.column, values, layer)) for e in experiments]

    kinds = [name.rpartition(".")[2] for name in parameters]
    return fit_values(experiments_with, starts[0], kinds, fit_until, progress, solver)


def with_values(column: Column, values: dict[str, float], layer: int | None = None) -> Column:
    """Return the column with new `values`, named as in `calibrate_together`."""
    changes: dict[int | None, dict[str, Any]] = {}
    for parameter, value in values.items():
        index, name = locate(column, parameter, layer)
        changes.setdefault(index, {})[name] = value
    layers, top = list(column.layers), column.top_temperature
    for index, new in changes.items():
        if index is not None:
            layers[index] = replace(layers[index], soil=replace(layers[index].soil, **new))
        elif isinstance(top, Air):
            top = replace(top, **new)
    soil = layers[0].soil if isinstance(column.soil, Soil | Inert) else layers
    return replace(column, soil=soil, top_temperature=top)


def value_of(column: Column, parameter: str, layer: int | None) -> float:
    index, name = locate(column, parameter, layer)
    owner = column.top_temperature if index is None else column.layers[index].soil
    if not (value := getattr(owner, name, None)):
        raise InputError(f"{parameter} cannot be fitted from a start of {value}. Give it another.")
    return float(value)


def locate(column: Column, parameter: str, layer: int | None) -> tuple[int | None, str]:
    """Return the number of a parameter's layer, or None for the air; and its name there."""
    if parameter in AIR_VALUES:
        return None, parameter
    count, (number, _, name) = len(column.layers), str(parameter).rpartition(".")
    given = (int(number) if number.isdecimal() else number) if number else layer
    if given is None and count > 1:
        raise InputError(f"The column has {count} layers. Give layer, the one whose soil to fit.")
    index = check_count("layer", given or 0, at_least=0, at_most=count - 1)
    names = [field.name for field in fields(column.layers[index].soil)]
    check_choice("Each of parameters", name, names + AIR_VALUES * (not number))
    return index, name
