"""The triangle behind a Taylor diagram."""

import matplotlib.pyplot as plt
import numpy as np

figure, ax = plt.subplots(figsize=(5.4, 3))
across, up = 0.85 * np.array([0.8, 0.6])
arc = np.linspace(0, np.arccos(0.8))
ax.plot([1, 0, across], [0, 0, up], "k", 0.18 * np.cos(arc), 0.18 * np.sin(arc), "k", lw=1)
ax.plot([across, 1], [up, 0], "C1", lw=2)
ax.plot(across, up, "C0o", 1, 0, "k*", markersize=11)
ax.text(0.5, -0.04, "$\\sigma_y$, of the measurements", ha="center", va="top")
ax.text(0.31, 0.3, "$\\sigma_p$, of the predictions", rotation=36.9, ha="center", va="center")
ax.text(0.88, 0.27, "standard deviation\nof the errors", color="C1")
ax.text(0.21, 0.04, "cosine = r")
ax.text(across, up + 0.05, "a model", color="C0", ha="center")
ax.set(xlim=(-0.03, 1.35), ylim=(-0.12, 0.62), aspect="equal")
ax.axis("off")
plt.show()
