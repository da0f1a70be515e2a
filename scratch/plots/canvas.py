"""The house style, and figures that need no screen.

Matplotlib takes half a second to import, so it is imported only when a figure is made.
"""

import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np

if TYPE_CHECKING:
    from matplotlib.animation import Animation
    from matplotlib.axes import Axes as Axes
    from matplotlib.figure import Figure
else:
    Axes = "matplotlib.axes.Axes"  # for the plots' annotations

SCREEN_DPI, PRINT_DPI = 130, 300
MOST_VECTOR_POINTS = 5000  # In a vector file, a denser cloud of points is kept as an image.

# Okabe and Ito's palette, which colour-blind readers can tell apart:
# blue, vermilion, green, orange, purple, sky blue, black.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000"]
LINE_STYLES = ["-", "--", "-.", ":"]

STYLE: dict[Any, Any] = {
    "axes.prop_cycle": f"cycler(color={COLOURS})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": "medium",
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.hspace": 0.08,
    "figure.figsize": (6.4, 3.8),
    "legend.frameon": False,
    "legend.fontsize": "small",
}

# Matplotlib's own font has no Chinese, Japanese or Korean. These do, on Windows, macOS and Linux.
WIDER_FONTS = [
    *["Microsoft YaHei", "Yu Gothic", "Malgun Gothic"],
    *["PingFang SC", "Arial Unicode MS"],
    *["Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Micro Hei"],
]


@contextmanager
def report_figure(rows: int, columns: int) -> Iterator["Figure"]:
    """Yield a figure of equal panels, each with Axes. Draw and save it in the `with` block."""
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.font_manager import get_font_names

    size = (6.4 if columns == 1 else min(4.4 * columns, 12.0), 4.2 if rows == 1 else 3.3 * rows)
    # A user's own settings, such as text.usetex, could break the figure.
    factory = matplotlib.rcParamsDefault
    defaults = {key: factory[key] for key in factory if key not in ("backend", "interactive")}
    installed = get_font_names()
    for_a_file: dict[Any, Any] = {
        "text.parse_math": False,  # a column named "$x_$" is not a formula
        "font.family": ["DejaVu Sans", *(font for font in WIDER_FONTS if font in installed)],
        "figure.constrained_layout.use": False,  # `lay_out` does it once, for every format
        "svg.hashsalt": "scratch",  # so that the same figure gives the same file
    }
    with matplotlib.rc_context(defaults | STYLE | for_a_file), warnings.catch_warnings():
        # A letter that no font has shows as a box, which says enough.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure(figsize=size, layout="constrained")
        for panel in figure.subfigures(rows, columns, squeeze=False, wspace=0, hspace=0).flat:
            axes = panel.subplots()
            axes.locator_params(nbins=6)  # Ticks take most of the time, and a few read well.
        yield figure


def lay_out(figure: "Figure", dpi: int) -> None:
    """Place the panels. Otherwise each save draws the figure once more, to measure it."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    # Reading the limits autoscales a shared axis. On the Agg canvas, that redraws for each panel.
    for axes in figure.axes:
        axes.get_ylim()
    FigureCanvasAgg(figure)
    figure.set_dpi(dpi)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)


def save_gif(animation: "Animation", figure: "Figure", file: Path) -> None:
    """Save an animation with one layout, since a fresh one for each frame makes the axes jitter."""
    import matplotlib
    from matplotlib.backend_bases import FigureCanvasBase

    with matplotlib.rc_context({"figure.constrained_layout.use": False}):
        lay_out(figure, dpi=80)
        FigureCanvasBase(figure)  # It has no screen, so each frame is drawn only for the file.
        animation.save(file, writer="pillow", dpi=80)


def png_bytes(figure: "Figure", dpi: int = SCREEN_DPI, *, quick: bool = False) -> bytes:
    """Return the figure as a PNG image. A `quick` one is about a tenth larger."""
    image = BytesIO()
    packing = {"compress_type": zlib.Z_RLE} if quick else {}
    figure.savefig(image, format="png", dpi=dpi, metadata={"Software": None}, pil_kwargs=packing)
    return image.getvalue()


def panel_pngs(figure: "Figure") -> list[bytes]:
    """Cut the image that `png_bytes` has just drawn into its panels."""
    from matplotlib.image import imsave

    # Matplotlib measures up from the bottom, and an image's rows run down from the top.
    pixels = np.asarray(cast(Any, figure.canvas).buffer_rgba())[::-1]
    images = []
    for panel in figure.subfigs:
        (left, bottom, right, top), image = map(round, panel.bbox.extents), BytesIO()
        cut = pixels[bottom:top, left:right][::-1].copy()
        imsave(image, cut, pil_kwargs={"compress_type": zlib.Z_RLE})
        images.append(image.getvalue())
    return images


def description(axes: Axes) -> str:
    """Say what a panel plots, for a reader who cannot see it. Empty if no axis has a label."""
    plotted = " against ".join(filter(None, [axes.get_ylabel(), axes.get_xlabel()]))
    colour_bars = [f"{bar.get_ylabel()} by colour" for bar in axes.figure.axes[1:]]
    series = ", ".join([*axes.get_legend_handles_labels()[1], *colour_bars])
    parts = [axes.get_title(), f"A plot of {plotted}", series and f"It shows: {series}"]
    return " ".join(". ".join(filter(None, parts)).split()) if plotted else ""


def svg_bytes(figure: "Figure") -> bytes:
    """Return the figure as a vector file, whose letters are outlines and need no font."""
    for axes in figure.axes:
        counts = [(dots, len(np.asarray(dots.get_offsets()))) for dots in axes.collections]
        for artist, count in [*counts, *((line, np.size(line.get_xdata())) for line in axes.lines)]:
            if count > MOST_VECTOR_POINTS:
                artist.set_rasterized(True)
    image = BytesIO()
    figure.savefig(image, format="svg", dpi=PRINT_DPI, metadata={"Creator": None, "Date": None})
    return image.getvalue()
