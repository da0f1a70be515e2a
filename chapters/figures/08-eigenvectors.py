"""A symmetric matrix stretches its eigenvectors, and turns other vectors."""

import matplotlib.pyplot as plt
import numpy as np

C = np.array([[20, 12], [12, 20]]) / 3
turn = np.linspace(0, 2 * np.pi, 200)
circle = np.array([np.cos(turn), np.sin(turn)])

figure, panels = plt.subplots(1, 2, figsize=(8.4, 4.1))
for ax, matrix, size, title, names in [
    (panels[0], np.eye(2), 1.4, "Vectors v of length 1", ["v₁", "v₂", "(1, 0)"]),
    (panels[1], C, 10.5, "The same vectors, multiplied by C", ["32/3 v₁", "8/3 v₂", "turned"]),
]:
    ax.plot(*matrix @ circle, color="grey", linewidth=1)
    for angle, colour, name in zip(np.radians([45, 135, 0]), ["C0", "C1", "k"], names, strict=True):
        before = np.array([np.cos(angle), np.sin(angle)])
        tip = matrix @ before
        ax.axline((0, 0), before, color=colour, linestyle=":", linewidth=0.8)
        ax.annotate(
            "",
            tip,
            (0, 0),
            arrowprops={"arrowstyle": "->", "color": colour, "lw": 2, "shrinkA": 0, "shrinkB": 0},
        )
        offset = {"C0": (-0.04, 0.14), "C1": (-0.2, 0.02), "k": (0.16, -0.08)}[colour]
        ax.text(*tip + size * np.array(offset), name, color=colour, ha="center", va="center")
    ax.set(title=title, xlim=(-size, size), ylim=(-size, size), aspect="equal")
plt.show()
