"""A sketch of surrogate modelling: the solver, its runs, and a surface through them."""

import matplotlib.pyplot as plt
import numpy as np

from scratch.numerics.sampling import sobol_points

figure, panels = plt.subplots(1, 3, figsize=(9.5, 3.5))
column, table, surface = panels
column.bar(0, [0.45, 0.63], 0.5, [0, 0.45], color=["tan", "lightblue"], edgecolor="k")
column.plot([-0.25, 0.45], [1, 1], "k:")
column.annotate("heave", (0.3, 1.04), (0.5, 1.04), va="center", arrowprops={"arrowstyle": "-|>"})
column.annotate(
    "water",
    (0, 0.14),
    (0, -0.14),
    ha="center",
    color="C0",
    arrowprops={"arrowstyle": "-|>", "color": "C0"},
)
for height, words in [(1.12, "cold"), (0.72, "frozen"), (0.25, "unfrozen")]:
    column.text(0, height, words, ha="center")
column.set(
    xlim=(-0.8, 0.9), ylim=(-0.16, 1.25), title="1. The solver: one soil,\none heave, slowly"
)
column.axis("off")

points, (across, up) = sobol_points(32, 2), np.meshgrid(*[np.linspace(0, 1, 30)] * 2)
table.scatter(*points.T, c=(0.3 + points[:, 0]) / (2 + points[:, 1]), s=70, vmin=0.1, vmax=0.65)
surface.contourf(across, up, (0.3 + across) / (2 + up), 30, vmin=0.1, vmax=0.65)  # a sketch
surface.plot(*points.T, "w.", ms=4)
titles = [
    "2. Run it on soils that\ncover the range",
    "3. The surrogate: a formula that\nfills the gaps, at once",
]
for ax, title in zip([table, surface], titles, strict=True):
    ax.set(
        title=title,
        xlabel="Hydraulic conductivity",
        ylabel="Grains' thermal conductivity",
        xticks=[],
        yticks=[],
    )
plt.show()
