"""The frost front advances and an ice lens grows, in the heave paper's specimen."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation

from scratch.plain.coupled import Specimen, heave, march

SOIL, FROZEN, ICE, COLD, WARM = "#c9a26b", "#7d9cb5", "#e3f6ff", "#0072B2", "#D55E00"

specimen = Specimen()
time, states = march(specimen, 60 * 3600)
hours, rise = time / 3600, 1000 * heave(states, specimen)
grains = 1000 * specimen.grains[::-1]  # mm, from the base upwards, as is everything below
# Specks of soil, each at a fixed place among the grains, so that they move as the soil does.
rng = np.random.default_rng(0)
speck_x, speck_place = rng.uniform(0.02, 0.98, 170), rng.uniform(0, grains.sum(), 170)
grains_below = np.r_[0, np.cumsum(grains)]
speck_cell = np.searchsorted(grains_below, speck_place) - 1

figure, (column, profile, curve) = plt.subplots(1, 3, figsize=(10, 4.6), width_ratios=[5.4, 2.6, 4])


def band(bottom, top, colour):
    column.fill_between([0, 1], bottom, top, color=colour, linewidth=0, snap=False)


def label(height, words, colour, at=None):
    line = {"arrowstyle": "-", "color": colour, "linewidth": 0.8, "relpos": (0, 0.5)}
    place = 1.14, height if at is None else at
    column.annotate(words, (1, height), place, color=colour, va="center", arrowprops=line)


def draw(step):
    for axes in column, profile, curve:
        axes.clear()
    T, e = (half[::-1] for half in np.split(states[step], 2))
    faces = np.r_[0, np.cumsum((1 + e) * grains)]
    lens = np.maximum(e - specimen.opening, 0) * grains
    heights, top = np.r_[0, (faces[:-1] + faces[1:]) / 2, faces[-1]], faces[-1]
    T = np.r_[specimen.base, T, specimen.top]
    front = np.interp(0, -T, heights)

    band(0, front, SOIL)
    band(front, top, FROZEN)
    for bottom, thickness in zip(faces[:-1], lens, strict=True):  # each cell's lens, as one layer
        band(bottom, bottom + thickness, ICE)
    in_cell = (speck_place - grains_below[speck_cell]) / grains[speck_cell]
    speck_y = (faces[:-1] + lens)[speck_cell] + in_cell * (np.diff(faces) - lens)[speck_cell]
    column.scatter(speck_x, speck_y, s=3, color="0.3", linewidths=0)
    column.plot([0, 0, np.nan, 1, 1], [0, 122, np.nan, 0, 122], color="0.3", linewidth=1.5)
    for bottom, colour, words in (top, COLD, "Cold plate, −5 °C"), (-8, WARM, "Warm plate, 5 °C"):
        band(bottom, bottom + 8, colour)
        column.text(0.5, bottom + 3.6, words, color="w", ha="center", va="center", weight="bold")
    for x in 0.2, 0.5, 0.8:
        column.annotate("", (x, 22), (x, 3), arrowprops={"color": COLD, "width": 2, "headwidth": 8})
    column.plot([0, 1], [front, front], "k--", linewidth=1)
    label(top + 4, "Load, 101 kPa", "0.2")
    label((front + 3 * top) / 4, "Frozen soil", "#456882")
    label(front, "Frost front, 0 °C", "k", at=front - 4)
    if lens.max() > 0.3:
        middle = faces[lens.argmax()] + lens.max() / 2
        label(middle, "Ice lenses", COLD, at=middle + 4)
    label(29, "Unfrozen soil", "#85602a")
    label(12, "Water is sucked\nup to the ice", COLD)
    column.set(xlim=(-0.02, 1.95), ylim=(-8, 124), xticks=[], ylabel="Height (mm)")
    column.spines["bottom"].set_visible(False)

    profile.axhspan(front, top, color=FROZEN, alpha=0.25, linewidth=0)
    profile.axvline(0, color="0.6", linewidth=0.8)
    profile.plot(T, heights, color=WARM, linewidth=2)
    profile.plot([-5.5, 5.5], [front, front], "k--", linewidth=1)
    profile.set(xlim=(-5.5, 5.5), ylim=(-8, 124), xticks=[-5, 0, 5], xlabel="Temperature (°C)")

    curve.plot(hours, rise, color="0.85", linewidth=2)
    curve.plot(hours[: step + 1], rise[: step + 1], color=COLD, linewidth=2.5)
    curve.plot(hours[step], rise[step], "o", color=COLD)
    curve.set(xlim=(0, 62), ylim=(0, 14), xlabel="Time (h)", ylabel="Heave (mm)")
    title.set_text(
        f"Frost heave in silt, simulated: after {hours[step]:04.1f} h "
        f"the top has risen {rise[step]:04.1f} mm".replace(" 0", " \N{FIGURE SPACE}")
    )


title = figure.suptitle("", size="x-large")
steps = [*range(20, 120, 10), *range(120, 201, 5), *[200] * 6]  # the last frame is held
draw(steps[0])
animation = FuncAnimation(figure, draw, steps, interval=200)
plt.show()
