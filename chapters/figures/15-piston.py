"""Terzaghi's piston and spring, at three moments of consolidation."""

import matplotlib.pyplot as plt
import numpy as np

figure, panels = plt.subplots(1, 3, sharey=True, figsize=(7.5, 3.3))
moments = {"At once": 1.0, "Later": 0.45, "In the end": 0.0}  # the water's share of the load
for axes, (title, share) in zip(panels, moments.items(), strict=True):
    piston = 2 + share
    axes.fill_between([0, 2], 0, piston, color="#d6ebf7")
    axes.plot([0, 0, 1.55, np.nan, 1.7, 2, 2], [3.4, 0, 0, np.nan, 0, 0, 3.4], "k")
    axes.plot(1 + 0.4 * np.r_[0, np.tile([1, -1], 5), 0], np.linspace(0, piston, 12), color="C1")
    axes.fill_between([0, 2], piston, piston + 0.15, color="0.3")
    axes.fill_between([0.6, 1.4], piston + 0.15, piston + 0.8, color="0.7")
    axes.text(1, piston + 0.45, "Load", ha="center", va="center")
    if share:
        axes.annotate(
            "", (1.625, -0.7 * share**0.5), (1.625, 0), arrowprops={"color": "C0", "width": 1}
        )
    axes.text(1, -1.4, f"Water carries {share:.0%}\nSpring carries {1 - share:.0%}", ha="center")
    axes.set(title=title, xlim=(-0.5, 2.5), ylim=(-1.5, 3.9))
    axes.axis("off")
plt.show()
