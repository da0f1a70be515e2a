"""The two orders in which two inputs can be revealed."""

import matplotlib.pyplot as plt
import numpy as np

figure, ax = plt.subplots(figsize=(7.5, 3.3))
places = {
    "nothing known\n1 mm": (0, 0),
    "wet\n2 mm": (1, 1),
    "frozen\n2 mm": (1, -1),
    "wet and frozen\n4 mm": (2, 0),
}
for name, place in places.items():
    ax.text(
        *place, name, ha="center", va="center", bbox={"boxstyle": "round,pad=0.5", "fc": "white"}
    )
moves = [
    ((0, 0), (1, 1), "wet: +1"),
    ((1, 1), (2, 0), "frozen: +2"),
    ((0, 0), (1, -1), "frozen: +1"),
    ((1, -1), (2, 0), "wet: +2"),
]
for start, end, words in moves:
    colour, (across, up) = "C0" if "wet" in words else "C1", np.mean([start, end], axis=0)
    ax.annotate(
        "",
        end,
        start,
        arrowprops={"arrowstyle": "-|>", "color": colour, "lw": 2, "shrinkA": 52, "shrinkB": 52},
    )
    ax.text(
        across + 0.12 * np.sign(across - 1), 1.4 * up, words, color=colour, ha="center", va="center"
    )
ax.text(1, 0, "each gets the mean\nof its two moves: 1.5", ha="center", va="center", color="0.35")
ax.set(xlim=(-0.35, 2.35), ylim=(-1.35, 1.35))
ax.axis("off")
plt.show()
