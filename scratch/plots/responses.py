"""How a prediction varies with one input, or with two."""

import numpy as np

from scratch.numerics.digits import rounded
from scratch.plots.canvas import COLOURS, Axes
from scratch.plots.labels import (
    is_skewed,
    legend_above,
    log_scale,
    slant_names,
    tick_names,
    wrapped,
)
from scratch.plots.scores import dot_size
from scratch.studies.strength.answers import Contour, Response


def plot_response(axes: Axes, response: Response, target: str) -> Axes:
    """Draw the tests, and the curve with its 90 % interval wherever they support it."""
    curve, levels = response.curve, response.levels
    predicted, low, high = np.where(
        curve.supported, [curve.predicted, response.low, response.high], np.nan
    )
    size = dot_size(len(curve.tested)) / 2
    axes.scatter(curve.tested, curve.adjusted, s=size, color="0.35", alpha=0.5, linewidths=0)
    # A category has nothing between its levels, and nor has a stretch of one point.
    beside = np.pad(curve.supported, 1)
    alone = curve.supported & (curve.discrete | ~(beside[:-2] | beside[2:]))
    axes.vlines(curve.values[alone], low[alone], high[alone], COLOURS[0], linewidth=9, alpha=0.25)
    axes.plot(curve.values[alone], predicted[alone], "_", color=COLOURS[0], markersize=16, mew=2)
    if levels:
        axes.set_xticks(curve.values, tick_names(levels), fontsize="small")
        axes.set_xlim(-0.5, curve.values[-1] + 0.5)
        if sum(map(len, levels)) > 30:
            slant_names(axes)
    if not curve.discrete:
        axes.fill_between(curve.values, low, high, color=COLOURS[0], alpha=0.25, linewidth=0)
        axes.plot(curve.values, predicted, color=COLOURS[0])
    axes.plot([], ".", color="0.5", label="Tests, adjusted for the other inputs")
    axes.plot([], color=COLOURS[0], label="Prediction, with its 90 % interval")
    legend_above(axes)
    axes.set(xlabel=wrapped(response.variable.label), ylabel=wrapped(target))
    if is_skewed(curve.tested):
        log_scale(axes, "x")
    if response.logarithmic:
        log_scale(axes, "y")
    return axes


def plot_contour(axes: Axes, contour: Contour, target: str) -> Axes:
    """Draw the prediction over two inputs, and leave blank what the tests do not support."""
    surface = contour.surface
    heights = np.ma.array(surface.predicted, mask=~surface.supported)
    shown = heights.compressed()
    scale = "log" if contour.logarithmic and shown.size and np.ptp(shown) else "linear"
    levels = np.geomspace(shown.min(), shown.max(), 11) if scale == "log" else 10
    filled = axes.contourf(surface.first, surface.second, heights, levels, norm=scale)
    for side, values in ("x", surface.first), ("y", surface.second):
        if is_skewed(values):
            log_scale(axes, side)
    label = wrapped(f"Predicted {target}", 40)
    axes.figure.colorbar(filled, ax=axes, label=label, format=lambda x, _: rounded(x))
    axes.set(xlabel=wrapped(contour.first.label, 40), ylabel=wrapped(contour.second.label, 40))
    return axes
