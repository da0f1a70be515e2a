"""Two piezometers in a block of soil, with the water at rest and flowing."""

import matplotlib.pyplot as plt

figure, panels = plt.subplots(1, 2, sharey=True, figsize=(7.5, 3.4))
for axes, title, levels in zip(
    panels, ("At rest", "Flowing upwards"), ((4, 4), (3.4, 5)), strict=True
):
    axes.fill_between([0, 2], 0, 3, facecolor="wheat", edgecolor="0.4")
    for x, tip, level, name in zip((2.7, 3.5), (2.4, 0.9), levels, "AB", strict=True):
        axes.plot([1.5, x, x], [tip, tip, 5.4], color="0.85", linewidth=9, solid_capstyle="butt")
        axes.plot([1.5, x, x], [tip, tip, level], color="C0", linewidth=5, solid_capstyle="butt")
        axes.text(1.4, tip, name, ha="right", va="center")
    axes.set(title=title, xlim=(-0.1, 5.2))
    axes.axis("off")
panels[0].plot([2.3, 4.1], [4, 4], "k:", linewidth=1)
panels[0].text(2.2, 4, "The same head, ψ", ha="right", va="center")
for bottom, top, name in (0, 0.9, "$y$"), (0.9, 4, r"$u / \gamma_w$"):
    panels[0].annotate("", (4, bottom), (4, top), arrowprops={"arrowstyle": "<->", "shrinkA": 0})
    panels[0].text(4.15, (bottom + top) / 2, name, va="center")
panels[1].annotate("", (0.6, 2.4), (0.6, 0.8), arrowprops={"width": 4, "color": "C0"})
panels[1].annotate("", (4, 3.4), (4, 5), arrowprops={"arrowstyle": "<->"})
panels[1].text(4.15, 4.2, "Head lost\non the way", va="center")
plt.show()
