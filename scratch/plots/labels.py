"""Scales, legends and names on a figure's axes. Users' names must fit, however long."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

import numpy as np

from scratch.numerics.arrays import Array
from scratch.plots.canvas import Axes


def wrapped(name: str, width: int = 30) -> str:
    """Break a column's name over at most two lines, so that it cannot squeeze out the plot."""
    return fill(name, width, max_lines=2, placeholder="…")


def tick_names(names: Sequence[str]) -> list[str]:
    """Wrap a few names. Many have room for only one line each, so long ones lose their middle."""
    if len(names) <= 8:
        return [wrapped(name, 26) for name in names]
    return [name if len(name) <= 30 else f"{name[:15]}…{name[-14:]}" for name in names]


def slant_names(axes: Axes) -> None:
    """Turn the names along the bottom, so that long ones do not collide."""
    for label in axes.get_xticklabels():
        label.set(rotation=35, horizontalalignment="right", rotation_mode="anchor")


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    """Label horizontal bars, first name on top."""
    size = min(9.0, 170 / len(names))
    axes.set_yticks(range(len(names)), tick_names(names), fontsize=size)
    axes.invert_yaxis()


def is_skewed(values: Array) -> bool:
    """Whether an even scale would squeeze most of these positive values against zero."""
    return bool(0 < 30 * values.min() < values.max() and np.median(values) < values.max() / 4)


def log_scale(axes: Axes, side: str) -> None:
    """Make side "x" or "y" logarithmic, with plain numbers: a report parses no mathematics."""
    axes.set(**{f"{side}scale": "log"})
    axis = axes.xaxis if side == "x" else axes.yaxis
    axis.set_major_formatter("{x:g}")
    # Under a decade, there may be no major tick to read.
    axis.set_minor_formatter(
        lambda x, _: f"{x:g}" if np.divide(*axis.get_view_interval()) > 0.1 else ""
    )


def legend_above(axes: Axes, handles: Sequence[Any] = ()) -> None:
    """Put the legend over the axes, in as many columns as fit."""
    handles = handles or axes.get_legend_handles_labels()[0]
    lengths = [len(str(handle.get_label())) for handle in handles]
    axes.legend(
        handles=handles,
        handlelength=1.5,
        handletextpad=0.4,
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=5 if sum(lengths) < 45 else max(1, 45 // (4 + max(lengths))),
        columnspacing=1.0,
    )
