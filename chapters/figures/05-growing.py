"""A tree growing on two inputs, one split at a time, beside the gains that it chose among."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation

from scratch.data import freeze_thaw_strength
from scratch.plain.forest import grow

generator = np.random.default_rng(0)
whole = np.array([[0.0, 13], [16, 22]])  # a box: the least and greatest value of each input
X = generator.uniform(*whole.T, size=(80, 2))
y = freeze_thaw_strength([[moisture, 95, 100, -10, cycles, 12] for cycles, moisture in X])
y += generator.normal(0, 5, 80)
names = ["Freeze–thaw cycles", "Moisture (%)"]


def inside(box):
    return np.all((box[:, 0] < X) & (box[:, 1] >= X), axis=1)


def squared_error(targets):
    return ((targets - targets.mean()) ** 2).sum()


# Replay the finished tree level by level. Each stage is a split, and the leaves after it.
stages, leaves = [], [(grow(X, y, generator, max_depth=4), whole)]
while waiting := [k for k, (node, _) in enumerate(leaves) if isinstance(node, tuple)]:
    (column, threshold, left, right), box = leaves.pop(waiting[0])
    below, above = box.copy(), box.copy()
    below[column, 1] = above[column, 0] = threshold
    leaves += [(left, below), (right, above)]
    stages.append((box, column, threshold, [leaf for _, leaf in leaves]))

figure, axes = plt.subplot_mosaic("PA;PB", figsize=(9, 4.2), width_ratios=[3, 2])
plane, gain_panels = axes["P"], [axes["A"], axes["B"]]
colours = plt.cm.ScalarMappable(plt.Normalize(y.min(), y.max()), plt.get_cmap("Blues", 24))
figure.colorbar(colours, ax=plane, label="Synthetic strength (kPa)")


def draw(stage):
    box, column, threshold, boxes = stages[stage]
    plane.clear()
    for leaf in boxes:
        shade = colours.to_rgba(y[inside(leaf)].mean())
        plane.add_patch(plt.Rectangle(leaf[:, 0], *np.ptp(leaf, axis=1), fc=shade, ec="k"))
    plane.scatter(*X.T, c=colours.to_rgba(y), edgecolors="k", linewidths=0.5, s=22)
    line = box.copy()
    line[column] = threshold
    plane.plot(*line, "C1", linewidth=3)
    plane.set(xlim=whole[0], ylim=whole[1], xlabel=names[0], ylabel=names[1])

    rows, targets = X[inside(box)], y[inside(box)]
    for j, ax in enumerate(gain_panels):
        levels = np.unique(rows[:, j])
        thresholds = (levels[:-1] + levels[1:]) / 2
        sides = rows[:, j] <= thresholds[:, None]
        remaining = [squared_error(targets[side]) + squared_error(targets[~side]) for side in sides]
        gains = np.maximum(squared_error(targets) - np.array(remaining), 1)  # 1 is the axis
        ax.clear()
        ax.plot(thresholds, gains, ".-", color="grey", linewidth=0.8, markersize=3)
        if j == column:
            ax.plot(threshold, gains.max(), "C1o", clip_on=False)
        ax.set(xlim=whole[j], yscale="log", ylim=(1, 1e5), ylabel="Gain (kPa²)")
        ax.set(xlabel=f"Threshold on {names[j].lower()}", yticks=[1, 100, 10_000])
        ax.minorticks_off()
    share = sum(squared_error(y[inside(leaf)]) for leaf in boxes) / squared_error(y)
    figure.suptitle(f"Split {stage + 1} of {len(stages)}: {share:.0%} of the squared error is left")


draw(0)
animation = FuncAnimation(figure, draw, len(stages), interval=1200)
plt.show()
