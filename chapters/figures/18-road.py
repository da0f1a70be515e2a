"""A section along a road in winter, bare and insulated."""

import matplotlib.pyplot as plt
import numpy as np

figure, axes = plt.subplots(figsize=(7.5, 4.3))
x = np.linspace(0, 10, 401)
bare = 1 / (1 + np.exp(3 * (x - 5)))  # 1 on the left, and 0 over the board
top, front = -0.16 * bare, 0.85 + 0.75 * bare
for upper, lower, colour in [
    (top, top + 0.12, "0.25"),
    (top + 0.12, top + 0.6, "0.8"),
    (top + 0.6, front, "#bfe0f5"),
    (front, 2.7, "wheat"),
]:
    axes.fill_between(x, upper, lower, color=colour, linewidth=0)
axes.fill_between([5.6, 10], 0.56, 0.65, color="C4")
axes.plot(x, front, "C1")
for row, depth in enumerate(np.arange(0.62, 1.55, 0.18)):
    for start in np.arange(0.2 + 0.5 * (row % 2), 3.4, 1.1):
        axes.plot([start, start + 0.7], [depth, depth], "w", linewidth=1.5 + 0.7 * row)
for place in 0.8, 1.9, 3:
    axes.annotate(
        "", (place, 1.62), (place, 2.2), arrowprops={"color": "C0", "width": 1.5, "headwidth": 8}
    )
axes.plot([0, 10], [2.25, 2.25], "C0--", [9.4], [2.18], "C0v")
for depth, name in [
    (0.05, "Asphalt"),
    (0.33, "Gravel"),
    (0.6, "Insulation"),
    (0.87, "Front, 0 °C"),
    (1.55, "Silt subgrade"),
    (2.25, "Water table"),
]:
    axes.text(10.15, depth, name, va="center")
axes.text(2.3, -0.3, "Bare: lenses lift the road", ha="center")
axes.text(7.8, -0.14, "Insulated: little silt freezes", ha="center")
axes.text(3.25, 1.95, "Water rises to the lenses", color="C0", va="center")
axes.set(xlim=(0, 12), ylim=(2.7, -0.5))
axes.axis("off")
plt.show()
