"""A triaxial cell, and Mohr's circles growing until one touches the failure envelope."""

import matplotlib.pyplot as plt
import numpy as np

figure, (cell, mohr) = plt.subplots(1, 2, figsize=(9, 4), width_ratios=[4, 5])
arrow = {"arrowstyle": "->", "color": "C0"}
cell.add_patch(plt.Rectangle((-2.2, -0.5), 4.4, 5.6, fc="#E3F1FA", ec="k"))
cell.add_patch(plt.Rectangle((-1, 0), 2, 4, fc="#D9BF94", ec="k", linewidth=2))
for corner, width, height in [((-1, -0.5), 2, 0.5), ((-1, 4), 2, 0.3), ((-0.2, 4.3), 0.4, 1.3)]:
    cell.add_patch(plt.Rectangle(corner, width, height, fc="0.6", ec="k"))
for side in (-1, 1):
    cell.annotate("", (0.65 * side, 4.3), (0.65 * side, 5), arrowprops=arrow)
    for level in (0.5, 1.5, 2.5, 3.5):
        cell.annotate("", (side, level), (1.8 * side, level), arrowprops=arrow)
cell.annotate(
    "piston adds q",
    (0, 5.6),
    (0, 6.5),
    ha="center",
    color="C1",
    arrowprops=arrow | {"color": "C1", "lw": 2},
)
cell.plot([-1, 1], [2 - 3**0.5, 2 + 3**0.5], "C1--")
cell.plot([-1, 0.1], [2 - 3**0.5] * 2, "k", linewidth=0.6)
cell.text(-0.6, 0.4, "θ")
for text, point, level in [
    ("water at\npressure σ₃", (1.8, 4.5), 4.9),
    ("slip plane", (0.55, 2.95), 3),
    ("soil, sealed\nin rubber", (0.5, 1), 1),
]:
    cell.annotate(text, point, (2.5, level), va="center", arrowprops={"arrowstyle": "-", "lw": 0.6})
cell.set(xlim=(-2.3, 4.8), ylim=(-0.7, 7), aspect="equal")
cell.axis("off")

turn = np.linspace(0, np.pi, 100)
for q, style in [(90, "C0:"), (180, "C0--"), (269.3, "C0-")]:
    mohr.plot(
        100 + q / 2 * (1 + np.cos(turn)), q / 2 * np.sin(turn), style, label=f"q = {q:.0f} kPa"
    )
mohr.axline((0, 20), slope=np.tan(np.radians(30)), color="k")
mohr.text(215, 165, "τ = c + σ tan φ", rotation=30)
mohr.plot(167.3, 116.6, "C1o")
mohr.annotate(
    "this plane slips", (167.3, 116.6), (50, 150), color="C1", arrowprops=arrow | {"color": "C1"}
)
mohr.set(
    xlim=(0, 400),
    ylim=(0, 260),
    aspect="equal",
    title="The stresses on every plane, at σ₃ = 100 kPa",
)
mohr.set(xlabel="Normal stress σ (kPa)", ylabel="Shear stress τ (kPa)")
mohr.legend(loc="upper left")
plt.show()
