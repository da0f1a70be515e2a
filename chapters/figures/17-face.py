"""Two cells, and the paths that heat and water take across the face between them."""

import matplotlib.pyplot as plt

figure, axes = plt.subplots(figsize=(7.5, 4.2))
bands = [
    (0, 0.77, "white", "Lens: $e - p$"),
    (0.77, 1.5, "#d6ebf7", "Pores: $p$"),
    (1.5, 2.5, "tan", "Grains: 1"),
    (2.5, 3.05, "C5", "Pores: $p = e$"),
    (3.05, 4.05, "tan", "Grains: 1"),
]
for top, bottom, colour, name in bands:
    axes.fill_between([0, 2], top, bottom, facecolor=colour, edgecolor="0.6")
    axes.text(1, (top + bottom) / 2, name, ha="center", va="center")
for level, name in (0, "Face $i - 1$"), (2.5, "Face $i$"), (4.05, "Face $i + 1$"):
    axes.plot([0, 7.6], [level, level], "k", linewidth=1.5 if level == 2.5 else 0.5)
    axes.text(-0.1, level, name, ha="right", va="center")
for level, name in (1.25, "Cell $i - 1$\n(frozen)"), (3.27, "Cell $i$\n(unfrozen)"):
    axes.text(-0.1, level, name, ha="right", va="center", weight="bold")
paths = [
    (2.6, 1.25, "C1", "Heat goes from\ncentre to centre", "$T_{i-1}$", "$T_i$"),
    (
        5.1,
        1.63,
        "C0",
        "Water crosses soil only,\nso its path ends sooner",
        r"$T^\ast_{i-1}$",
        r"$T^\ast_i = T_i$",
    ),
]
for x, end, colour, words, upper, lower in paths:
    axes.annotate("", (x, end), (x, 3.27), arrowprops={"width": 2, "headwidth": 9, "color": colour})
    axes.plot([x, x, x], [end, 2.5, 3.27], "ko", markersize=4)
    for level, name in (end, upper), (2.33, "$T^f_i$"), (3.27, lower):
        axes.text(x + 0.15, level, name, va="center")
    axes.text(x - 0.2, 0.6, words, color=colour, va="center")
axes.set(xlim=(-1.3, 7.7), ylim=(4.2, -0.15))
axes.axis("off")
plt.show()
