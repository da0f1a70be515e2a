"""Predictions against measurements, and models against each other."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np

from scratch.data.tables.cells import split_unit
from scratch.learn import r2_score, root_mean_squared_error
from scratch.numerics.arrays import Array
from scratch.numerics.digits import amount, r2_text
from scratch.plots.canvas import COLOURS, Axes
from scratch.plots.labels import log_scale, wrapped

MARKERS = "osD^vPX"


def dot_size(n_points: int) -> float:
    """The more points there are, the smaller each is drawn."""
    return float(np.clip(4000 / n_points, 2, 24))


def plot_parity(
    axes: Axes, measured: Array, predicted: Array, target: str, logarithmic: bool = False
) -> Axes:
    """Plot predictions against measurements. A perfect model lies on the diagonal."""
    ends = np.array([min(measured.min(), predicted.min()), max(measured.max(), predicted.max())])
    axes.plot(ends, ends, color="black", linewidth=0.8)
    axes.scatter(measured, predicted, s=dot_size(len(measured)), alpha=0.7, linewidths=0)
    axes.set(xlabel=wrapped(f"Actual {target}", 40), ylabel=wrapped(f"Predicted {target}", 34))
    if logarithmic and predicted.min() > 0:
        log_scale(axes, "x")
        log_scale(axes, "y")
    r2, rmse = r2_score(measured, predicted), root_mean_squared_error(measured, predicted)
    scores = (
        f"n = {len(measured):,}\nR² = {r2_text(r2)}\nRMSE = {amount(rmse, split_unit(target)[1])}"
    )
    axes.text(0.04, 0.97, scores, transform=axes.transAxes, va="top", fontsize="small")
    return axes


def plot_errors(axes: Axes, measured: Array, predicted: Array, target: str) -> Axes:
    """Plot each error against its prediction. A funnel or a bend is something the model misses."""
    axes.axhline(0, color="black", linewidth=0.8)
    size = dot_size(len(measured))
    axes.scatter(predicted, measured - predicted, s=size, alpha=0.7, linewidths=0)
    axes.set_xlabel(wrapped(f"Predicted {target}", 40))
    axes.set_ylabel(wrapped(f"Actual − predicted {target}", 34))
    return axes


def taylor_point(measured: Array, predicted: Array) -> tuple[float, float]:
    """Return (s r, s √(1 − r²)), a model's place in Taylor's diagram.

    s is the predictions' standard deviation over that of the measurements, and r is their
    correlation. The measurements sit at (1, 0). By the law of cosines, the distance from there is
    the standard deviation of the errors, over that of the measurements.
    """
    # s r is the slope of the predictions on the measurements, and the rest is their scatter.
    unit = measured.std() or 1.0
    x, y = (measured - measured.mean()) / unit, (predicted - predicted.mean()) / unit
    slope = float(np.mean(x * y))
    return slope, float(np.std(y - slope * x))


def plot_taylor(axes: Axes, measured: Array, predictions: Mapping[str, Array]) -> Axes:
    """Draw Taylor's diagram (2001), with a second quadrant if any correlation is negative."""
    points = np.array([taylor_point(measured, values) for values in predictions.values()])
    radius = max(1.25, 1.1 * float(np.hypot(*points.T).max()))
    draw_taylor_frame(axes, radius, both_quadrants=bool(points[:, 0].min() < 0))
    for name, point, colour, marker in zip(predictions, points, cycle(COLOURS), cycle(MARKERS)):
        axes.plot(*point, marker, color=colour, markerfacecolor="none", mew=1.6, label=name)
    axes.plot(1, 0, "*", color="black", markersize=12, clip_on=False, label="Actual")
    axes.legend(loc="upper left", bbox_to_anchor=(1.05, 1))
    return axes


def draw_taylor_frame(axes: Axes, radius: float, both_quadrants: bool) -> None:
    """Draw rays of equal correlation, and dotted arcs of equal error about the point (1, 0)."""
    rays = [-0.9, -0.6, 0, 0.6, 0.9] if both_quadrants else [0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 0.99]
    for r in rays:
        x, y = radius * r, radius * (1 - r**2) ** 0.5
        axes.plot([0, x], [0, y], color="0.85", linewidth=0.7)
        side = "left" if r > 0 else "right"
        axes.text(1.02 * x, 1.02 * y, f"r = {r:g}", fontsize="x-small", horizontalalignment=side)
    rim = np.exp(1j * np.linspace(0, np.pi if both_quadrants else np.pi / 2, 200))
    axes.plot(radius * rim.real, radius * rim.imag, color="black", linewidth=0.8)
    axes.plot(rim.real, rim.imag, "--", color="0.5", linewidth=0.7)
    for error in [0.25, 0.5, 0.75]:
        arc = 1 + error * np.exp(1j * np.linspace(0, np.pi, 200))
        arc = arc[np.abs(arc) <= radius]
        axes.plot(arc.real, arc.imag, ":", color="0.5", linewidth=0.9)
        axes.text(1 - error, 0.02, f" {error:g}", fontsize="x-small", color="0.35")
    left = -1.3 * radius if both_quadrants else 0
    axes.set(xlim=(left, 1.1 * radius), ylim=(0, 1.08 * radius), aspect="equal")
    axes.set_xlabel("Standard deviation, predicted over actual")


def plot_curve(
    axes: Axes,
    values: Sequence[float],
    r2: Sequence[float],
    setting: str,
    chosen: float | None = None,
) -> Axes:
    """Plot R² against one setting, and ring the `chosen` value, or else the best."""
    best = int(np.argmax(r2)) if chosen is None else list(values).index(chosen)
    axes.plot(values, r2, ".-")
    axes.plot(values[best], r2[best], "o", markersize=11, color=COLOURS[1], markerfacecolor="none")
    if max(values) > 30 * min(values):
        log_scale(axes, "x")
    else:
        axes.locator_params("x", integer=True)
    axes.ticklabel_format(axis="y", useOffset=False)  # A flat curve would read "1e-6+9.9e-1".
    axes.set(xlabel=setting, ylabel="R² on validation rows")
    return axes


def plot_split_errors(axes: Axes, errors: Mapping[str, Array], target: str) -> Axes:
    """Draw each model's RMSE on every split as a dot, and their median as a bar."""
    for place, values in enumerate(errors.values()):
        spread = np.linspace(-0.2, 0.2, len(values))
        axes.scatter(place + spread, values, s=12, color=COLOURS[0], alpha=0.6, linewidths=0)
        axes.hlines(np.median(values), place - 0.3, place + 0.3, color=COLOURS[1])
    axes.set_xticks(range(len(errors)), list(errors), fontsize="small")
    axes.set(ylabel=wrapped(f"Validation RMSE of {target}", 40), ylim=(0, None))
    return axes
