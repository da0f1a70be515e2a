"""A tube around three points, turning towards level until they hold it."""

import matplotlib.pyplot as plt
import numpy as np

figure, panels = plt.subplots(1, 3, sharey=True, figsize=(9, 3.5))
ends = np.array([-0.3, 2.3])
for ax, (w, b, pull, title) in zip(
    panels,
    [
        (2.2, -0.2, 0, "Holds every point,\nbut steeper than it need be"),
        (1.5, 0.5, 0.75, "The flattest that holds them:\ntwo support vectors"),
        (0.5, 1.5, 0.25, "No point may pull harder\nthan C = 0.25"),
    ],
    strict=True,
):
    ax.fill_between(ends, w * ends + b - 0.5, w * ends + b + 0.5, alpha=0.2)
    ax.plot(ends, w * ends + b, "C0", [0, 1, 2], [0, 2, 4], "ko")
    for across, up, sign in [(0, 0, -1), (2, 4, 1)] if pull else []:
        ax.annotate(
            "",
            (across, up + sign * (0.2 + 1.2 * pull)),
            (across, up),
            arrowprops={"arrowstyle": "->", "color": "C1", "lw": 2},
        )
        ax.text(
            across - 0.1 * sign,
            up + 0.5 * sign,
            f"pull {sign * pull:+}",
            color="C1",
            ha="left" if sign < 0 else "right",
            va="center",
        )
    ax.set(title=title, xlabel="x", xticks=[0, 1, 2], ylim=(-1.5, 5.5))
panels[2].vlines([0, 2], [0, 3], [1, 4], "k", ":")
panels[2].text(1.93, 3.4, "excess", ha="right")
panels[2].annotate("", (0.6, 1.3), (0.6, 2.3), arrowprops={"arrowstyle": "<->"})
panels[2].text(0.6, 2.45, "2ε", ha="center")
panels[0].set_ylabel("y")
plt.show()
