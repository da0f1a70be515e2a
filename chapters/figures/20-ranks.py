"""Nine held-out errors cut the line into ten equally likely pieces."""

from itertools import pairwise

import matplotlib.pyplot as plt

errors = [1, 2, 3, 4, 6, 7, 9, 11, 15]
edges = [0, *errors, 19]
figure, ax = plt.subplots(figsize=(8.4, 2.3))
for rank, (left, right) in enumerate(pairwise(edges), start=1):
    ax.axvspan(left, right, 0, 0.5, fc="#CFE6F5" if rank < 10 else "#F3C3A0", ec="w", linewidth=3)
    ax.text((left + right) / 2, 0.25, "1/10", ha="center", va="center")
ax.plot(errors, [0] * 9, "ko", clip_on=False, zorder=3)
ax.annotate(
    "", (0, 0.62), (15, 0.62), arrowprops={"arrowstyle": "|-|", "color": "C0", "mutation_scale": 4}
)
ax.text(7.5, 0.72, "the next error falls here nine times in ten", ha="center", color="C0")
ax.text(17, 0.72, "and beyond, once", ha="center", color="C1")
ax.set(xlim=(0, 19), ylim=(0, 1), xticks=[0, *errors], yticks=[], xlabel="Size of error (kPa)")
ax.spines["left"].set_visible(False)
plt.show()
