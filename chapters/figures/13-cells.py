"""Four finite-volume cells between two plates, and the fluxes at their faces."""

import matplotlib.pyplot as plt

figure, axes = plt.subplots(figsize=(6.4, 4))
for top, name in (-0.45, "Top plate, 5 °C"), (4, "Base plate, 15 °C"):
    axes.fill_between([0, 3], top, top + 0.45, color="0.35")
    axes.text(1.5, top + 0.24, name, color="white", ha="center", va="center")
for i in range(4):
    axes.fill_between([0, 3], i, i + 1, facecolor="wheat" if i == 2 else "oldlace", edgecolor="0.4")
    axes.plot(1, i + 0.5, "ko")
    axes.text(0.8, i + 0.5, f"$T_{i}$", ha="right", va="center")
for face in range(5):
    arrow = {"arrowstyle": "-|>", "color": "C1", "linewidth": 2}
    axes.annotate("", (3.25, face + 0.3), (3.25, face - 0.3), arrowprops=arrow)
    axes.text(3.4, face, f"$q_{face}$", color="C1", va="center")
for start, end, name in (0, 0.5, "Δz / 2"), (0.5, 1.5, "Δz"):
    axes.annotate("", (1.4, start), (1.4, end), arrowprops={"arrowstyle": "<->", "shrinkA": 0})
    axes.text(1.5, start + 0.28, name, va="center")
axes.text(4, 0.5, "Temperatures belong to cells,\nand fluxes to faces", va="center")
axes.text(4, 2.5, "Cell 2 gains $q_2$ and loses $q_3$", va="center")
axes.text(4, 3.5, "Cell 3 gains that same $q_3$", va="center")
axes.set(xlim=(-0.1, 7), ylim=(4.6, -0.6))
axes.axis("off")
plt.show()
