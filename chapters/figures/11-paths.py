"""The heave paper's network, with each weight as thick as it is large."""

import matplotlib.pyplot as plt

from scratch.studies.heave.published import INPUT_WEIGHTS as W
from scratch.studies.heave.published import OUTPUT_WEIGHTS as v

figure, ax = plt.subplots(figsize=(7.5, 3.9))
inputs_at, units_at = [3.2, 0.8], [4, 3, 2, 1, 0]
for j, height in enumerate(units_at):
    links = [([0, 1], [inputs_at[i], height], W[i, j]) for i in range(2)] + [
        ([1, 2], [height, 2], v[j])
    ]
    for across, up, weight in links:
        ax.plot(
            across,
            up,
            "C0" if weight > 0 else "C1",
            lw=5 * abs(weight),
            alpha=1 if j == 1 else 0.25,
        )
nodes = [(0, inputs_at[0], "k₀"), (0, inputs_at[1], "λs"), (2, 2, "heave")]
for across, up, name in nodes + [(1, height, j + 1) for j, height in enumerate(units_at)]:
    ax.plot(across, up, "o", ms=27 if across == 1 else 38, mfc="white", mec="k")
    ax.text(across, up, name, ha="center", va="center")
for across, up, weight in [(0.5, 3.1, W[0, 1]), (0.82, 2.6, W[1, 1]), (1.4, 2.6, v[1])]:
    ax.text(
        across,
        up,
        f"{weight:+.2f}".replace("-", "−"),
        ha="center",
        va="center",
        weight="bold",
        backgroundcolor="white",
    )
ax.text(2.15, -0.2, "blue: positive\norange: negative", ha="right", color="0.35")
ax.set(xlim=(-0.15, 2.15), ylim=(-0.4, 4.4))
ax.axis("off")
plt.show()
