"""A freezing column: series against time, profiles against depth, and the ice through both."""

from collections.abc import Mapping

import numpy as np

from scratch.data.cases.measured import SHOWN_IN
from scratch.numerics.arrays import Array, Mask, evenly_spaced
from scratch.plots.canvas import COLOURS, LINE_STYLES, Axes
from scratch.plots.labels import legend_above, log_scale
from scratch.soil import Inert, Run, konrad_design_heave
from scratch.soil.materials import TRACE
from scratch.studies.calibration.experiments import Calibration, reading

MOST_STRIPS = 800  # of time in the ice picture: more than it has pixels
SOIL_COLOUR, ICE_COLOUR = "#F3EBDD", "#8CC4E8"
LENS_COLOUR, MELT_COLOUR = "#08306B", COLOURS[3]
# Each field of a Run that has a profile, with its label and the worth of that label's unit.
FIELDS = {
    "temperature": ("Temperature (°C)", 1.0),
    "pore_pressure": ("Pore pressure (kPa)", 1e3),
    "effective_stress": ("Effective stress (kPa)", 1e3),
    "void_ratio": ("Void ratio", 1.0),
    "ice_saturation": ("Ice saturation", 1.0),
}


def time_unit(duration: float) -> tuple[str, float]:
    """Return the unit that suits a run of this many seconds, and its worth in seconds."""
    return ("h", 3600.0) if duration <= 10 * 86400 else ("days", 86400.0)


def depth_to_show(run: Run) -> float:
    """Return the column's height (m) or, in deep ground, twice the reach of frost or thaw."""
    frozen = run.temperature < 0
    reach = run.face_depth[1:][frozen.any(axis=0) & ~frozen.all(axis=0)]
    return min(run.column.height, max(2 * float(reach[-1]), 1.0) if len(reach) else np.inf)


def is_soil(run: Run) -> Mask:
    """Return which cells are not in an inert layer."""
    bottoms = run.column.interfaces[1:]
    is_inert = np.array([isinstance(layer.soil, Inert) for layer in run.column.layers])
    return ~is_inert[bottoms.searchsorted(run.depth)]


def plot_series(axes: Axes, curves: Mapping[str, tuple[Array, Array]], label: str) -> Axes:
    """Draw named curves, each a pair of times (s) and values."""
    unit, seconds = time_unit(max(time[-1] for time, _ in curves.values()))
    for number, (name, (time, values)) in enumerate(curves.items()):
        # Rounded, or a column at rest would show its rounding error as a curve.
        axes.plot(time / seconds, values.round(9), LINE_STYLES[number % 4], label=name)
    axes.set(xlabel=f"Time ({unit})", ylabel=label)
    if len(curves) > 1:
        legend_above(axes)
    return axes


def plot_heave(axes: Axes, runs: Mapping[str, Run], design: bool = False) -> Axes:
    """Draw the rise of the surface in each named run; with `design`, Konrad's estimate too."""
    curves = {name: (run.time, 1e3 * run.heave) for name, run in runs.items()}
    lines = plot_series(axes, curves, "Heave (mm)").lines[-len(runs) :]
    for line, run in zip(lines, runs.values(), strict=True):
        if design and (estimate := konrad_design_heave(run)) is not None:
            growing = np.where(np.diff(estimate, prepend=-1) > 0, 1e3 * estimate, np.nan)
            label = f"{line.get_label()}: design"
            axes.plot(line.get_xdata(), growing, ":", color=line.get_color(), label=label)
            legend_above(axes)
    return axes


def plot_front(axes: Axes, runs: Mapping[str, Run]) -> Axes:
    """Draw the lower edge of frozen ground in each named run, and thinly any upper edge."""
    curves = {name: (run.time, 1e3 * run.front_depth) for name, run in runs.items()}
    plot_series(axes, curves, "Front depth (mm)").yaxis.set_inverted(True)
    for run, lower in zip(runs.values(), axes.lines[-len(runs) :], strict=True):
        upper = np.where(run.thaw_depth > 0, 1e3 * run.thaw_depth, np.nan)
        axes.plot(lower.get_xdata(), upper, color=lower.get_color(), linewidth=0.8)
    return axes


def plot_heave_sources(axes: Axes, run: Run) -> Axes:
    """Draw heave, and its parts from drawn-in water and from water that froze in place."""
    parts = {"Total": run.heave, "Drawn in": run.heave_from_intake, "In place": run.heave_in_place}
    curves = {name: (run.time, 1e3 * part) for name, part in parts.items()}
    return plot_series(axes, curves, "Heave (mm)")


def plot_profiles(axes: Axes, run: Run, field: str, rows: list[int]) -> Axes:
    """Draw one of `FIELDS` against the grains' first depth, at the output times `rows`."""
    (label, worth), (unit, seconds) = FIELDS[field], time_unit(run.time[-1])
    deepest = depth_to_show(run)
    shown = run.face_depth[:-1] < deepest
    if field not in ("temperature", "ice_saturation"):
        shown &= is_soil(run)
    for number, row in enumerate(rows):
        style, moment = LINE_STYLES[number % 4], run.time[row] / seconds
        values = np.where(shown, getattr(run, field)[row] / worth, np.nan).round(6)
        axes.plot(values, 1e3 * run.depth, style, label=f"{moment:.4g} {unit}")
    axes.set(xlabel=label, ylabel="Initial depth (mm)", ylim=(1e3 * deepest, 0))
    # A cell that holds a lens may swell a hundredfold, which would flatten all the rest.
    if field == "void_ratio" and run.void_ratio[rows].max() > 10 * run.void_ratio.min(0).max():
        log_scale(axes, "x")
    return axes


def plot_ice(axes: Axes, run: Run) -> Axes:
    """Draw the column through time as it would be seen: pore ice, lenses, front and surface."""
    from matplotlib.colors import to_rgba
    from matplotlib.patches import Patch

    unit, seconds = time_unit(run.time[-1])
    time = run.time / seconds
    below_surface = np.pad(np.cumsum(run.thickness, axis=1), ((0, 0), (1, 0)))
    faces = 1e3 * (below_surface - run.heave[:, None])
    # Each cell's colour is a blend: soil shaded by its pore ice, and lens by its share of the cell.
    rows = evenly_spaced(len(time), MOST_STRIPS)
    share = (run.lens_thickness[rows] / run.thickness[rows])[..., None]
    frozen = run.ice_saturation > 0
    filling = np.where(frozen[rows, :, None], to_rgba(LENS_COLOUR), to_rgba(MELT_COLOUR))
    ice = run.ice_saturation[rows, :, None]
    soil = (1 - ice) * to_rgba(SOIL_COLOUR) + ice * to_rgba(ICE_COLOUR)
    colours = (1 - share) * soil + share * filling
    corners = np.broadcast_to(time[rows, None], faces[rows].shape)
    axes.pcolormesh(corners, faces[rows], colours[1:].clip(0, 1), rasterized=True)

    for interface in run.column.interfaces[1:-1]:
        face = np.abs(run.face_depth - interface).argmin()
        axes.plot(time, faces[:, face], color="grey", linestyle=":", linewidth=1)
    temperature = run.face_temperature[rows]
    if temperature.min() < -TRACE < temperature.max():
        axes.contour(corners, faces[rows], temperature, [-TRACE], colors=COLOURS[1], linestyles="-")
    (front,) = axes.plot([], [], color=COLOURS[1], label="0 °C")  # for the legend
    axes.plot(time, faces[:, 0], color="black", linewidth=1)

    patches = [
        Patch(color=SOIL_COLOUR, label="Unfrozen"),
        Patch(color=ICE_COLOUR, label="Pore ice"),
    ]
    for name, colour, where in ("Lens", LENS_COLOUR, frozen), ("Melted lens", MELT_COLOUR, ~frozen):
        if run.lens_thickness[where].any():
            patches.append(Patch(color=colour, label=name))
    legend_above(axes, handles=[front, *patches])
    axes.set(xlabel=f"Time ({unit})", ylabel="Depth below the first surface (mm)")
    deepest = 1e3 * depth_to_show(run)
    axes.set_ylim(deepest, faces.min() - 0.03 * (deepest - faces.min()))
    return axes


def plot_calibration(axes: Axes, run: Run, fit: Calibration, number: int = 0) -> Axes:
    """Draw the fit's measured curve of this `number`, and the same quantity in `run`."""
    each = fit.comparisons[number]
    curve, (unit, worth) = each.curve, SHOWN_IN[each.curve.quantity]
    simulated = {
        "Calibrated" if fit.values else "Simulated": (run.time, reading(run, curve) / worth)
    }
    plot_series(axes, simulated, f"{curve.name.capitalize()} ({unit})")
    time = curve.time / time_unit(run.time[-1])[1]
    size = 6 if len(time) < 60 else 1.5
    kinds = ("Measured", each.is_fitted, "black"), ("Held out", ~each.is_fitted, "grey")
    for name, points, colour in (kind for kind in kinds if kind[1].any()):
        values, fill = curve.values[points] / worth, "w" if name == "Held out" else colour
        axes.plot(time[points], values, "o", mec=colour, mfc=fill, ms=size, label=name, zorder=1)
    legend_above(axes)
    return axes


def plot_band(axes: Axes, time: Array, percentiles: Array, label: str) -> Axes:
    """Draw five rows of a sweep's `percentiles` (0, 5, 50, 95 and 100) against time (s)."""
    least, low, median, high, most = percentiles.round(6)
    plot_series(axes, {"Median": (time, median)}, label)
    moments = time / time_unit(time[-1])[1]
    for name, edges, shade in ("90 % of runs", (low, high), 0.3), ("All", (least, most), 0.12):
        axes.fill_between(moments, *edges, color=COLOURS[0], alpha=shade, lw=0, label=name)
    legend_above(axes)
    return axes
