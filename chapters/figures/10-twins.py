"""Holding out one specimen, against holding out its whole batch."""

import matplotlib.pyplot as plt
import numpy as np

density = np.repeat([1.62, 1.67, 1.72, 1.77, 1.82], 3) + np.tile([-0.004, 0, 0.004], 5)
luck = np.repeat([30, -35, 90, -25, 20], 3) + np.tile([-7, 10, -3], 5)
strength = 500 + 1500 * (density - 1.72) + luck  # made up

figure, panels = plt.subplots(1, 2, figsize=(9, 3.5), sharey=True)
for ax, out, title in zip(
    panels, [[7], [6, 7, 8]], ["Hold out one specimen", "Hold out its whole batch"], strict=True
):
    seen = np.delete(np.arange(15), out)
    guess = np.interp(density[7], density[seen], strength[seen])
    ax.plot(density[seen], strength[seen], "C0o-", lw=0.8, label="seen, and a curve through them")
    ax.plot(density[out], strength[out], "C1o", label="held out")
    ax.plot([density[7]] * 2, [guess, strength[7]], "C1", lw=2)
    ax.text(
        1.71, 600, f"missed by {strength[7] - guess:.0f} kPa", color="C1", ha="right", va="center"
    )
    ax.set(title=title, xlabel="Measured density (g/cm³)")
panels[0].set_ylabel("Strength (kPa), made up")
panels[0].legend(loc="lower right")
plt.show()
