"""The roles of a table's rows in nested cross-validation."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import ListedColormap

roles = np.zeros((5, 4, 20))  # outer fold, inner fold, twentieth of the table
for outer in range(5):
    parts = np.arange(20)
    roles[outer][:, parts // 4 == outer] = 2
    for inner, block in enumerate(np.split(parts[parts // 4 != outer], 4)):
        roles[outer, inner, block] = 1

figure, panels = plt.subplots(5, 1, figsize=(6.4, 3.6), sharex=True)
for outer, axes in enumerate(panels):
    colours = ListedColormap(["0.85", "C0", "C1"])
    axes.pcolormesh(np.linspace(0, 120, 21), range(5), roles[outer][::-1], cmap=colours)
    axes.hlines(range(1, 4), 0, 120, color="white")
    axes.set_yticks([2], [f"Outer fold {outer + 1}"])
panels[0].set_title("Grey rows fit, blue rows choose, and orange rows score")
panels[-1].set_xlabel("Row of the table")
plt.show()
