"""The intercepts that each of three rows accepts, before and after two SMO steps."""

import matplotlib.pyplot as plt
import numpy as np

figure, panels = plt.subplots(1, 3, sharey=True, figsize=(9, 3.6))
for ax, (title, floors, ceilings, pair) in zip(
    panels,
    [
        ("Start: gap 4", [-0.5, 0.5, 4.5], [0.5, 1.5, 5.5], (2, 1)),
        ("After step 1: gap 1", [-0.5, -1.5, -1.5], [0.5, -1.5, -1.5], (0, 1)),
        ("After step 2: all accept b = −0.5", [-0.5, -1, -0.5], [-0.5, 9, -0.5], None),
    ],
    strict=True,
):
    ax.bar([1, 2, 3], np.subtract(ceilings, floors), 0.5, floors, color="#CFE6F5")
    ax.hlines(floors, [0.75, 1.75, 2.75], [1.25, 2.25, 3.25], "C0", linewidth=4, label="floor")
    ax.hlines(
        ceilings, [0.75, 1.75, 2.75], [1.25, 2.25, 3.25], "C1", linewidth=1.5, label="ceiling"
    )
    if pair:
        i, j = pair
        ax.axhspan(
            min(ceilings),
            max(floors),
            color="grey",
            alpha=0.12,
            linewidth=0,
            zorder=0,
            label="KKT gap",
        )
        ax.text(i + 1, ceilings[i] + 0.2, "raise β", ha="center")
        ax.text(j + 1, floors[j] - 0.65, "lower β", ha="center")
    ax.set(title=title, xlabel="Row", xticks=[1, 2, 3], xlim=(0.5, 3.5), ylim=(-2.5, 6.5))
panels[2].axhline(-0.5, color="k", linestyle="--", linewidth=0.8)
panels[1].legend()
panels[0].set_ylabel("Intercept b that the row accepts")
plt.show()
