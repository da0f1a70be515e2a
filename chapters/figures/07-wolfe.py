"""The steps that the two Wolfe conditions accept."""

import matplotlib.pyplot as plt
import numpy as np

t = np.linspace(0, 4.2, 400)
phi, slope = 2 - t + t**3 / 7.5 - t**4 / 70, -1 + t**2 / 2.5 - t**3 / 17.5
first, last = t[slope >= -0.5][0], t[phi <= 2 - 0.2 * t][-1]
at_first = np.interp(first, t, phi)

figure, ax = plt.subplots(figsize=(7.5, 3.9))
ax.axvspan(first, last, color="C2", alpha=0.12)
ax.plot(t, phi, "k")
ax.plot(t[t < 1.7], 2 - t[t < 1.7], ":", color="0.4")
ax.text(1.02, 0.55, "what the starting\nslope promises", color="0.4", ha="right")
ax.plot(t, 2 - 0.2 * t, "C1--")
ax.text(1.35, 1.8, "sufficient decrease:\nend below this line", color="C1")
ax.plot([first - 0.45, first + 0.45], [at_first + 0.225, at_first - 0.225], "C0", lw=2.5)
ax.plot([0, first], [2, at_first], "ko")
ax.text(
    first + 0.1,
    at_first + 0.1,
    "curvature condition: the\nslope must exceed this",
    color="C0",
)
for middle, label in [
    (first / 2, "too short"),
    ((first + last) / 2, "acceptable"),
    (last + 0.45, "too long"),
]:
    ax.text(middle, 2.55, label, ha="center", weight="bold")
ax.set(
    xlabel="Step length, t",
    ylabel="Objective along the line, φ(t)",
    xlim=(-0.05, 4.2),
    ylim=(0.3, 2.8),
)
plt.show()
