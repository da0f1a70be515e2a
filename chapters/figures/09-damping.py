"""Where a Gauss–Newton step lands, with and without damping."""

import matplotlib.pyplot as plt
import numpy as np

r, J = np.exp(-3) - 0.5, -np.exp(-3)

figure, (left, right) = plt.subplots(1, 2, figsize=(9.5, 3.9))
x = np.linspace(-6.8, 4, 300)
left.plot(x, np.exp(-x), "k")
left.plot(x, np.exp(-3) + J * (x - 3), "C0--")
left.axhline(0.5, color="0.5", lw=0.8)
left.plot([3, np.log(2)], [np.exp(-3), 0.5], "ko")
left.plot(3 - r / J, 0.5, "C1s")
for words, place in {
    "guess": (2.7, 0.1),
    "answer": (0.9, 0.53),
    "Gauss–Newton\nlands here": (-6.4, 0.55),
    "tangent": (-3.4, 0.25),
}.items():
    left.text(*place, words)
left.set(
    xlabel="Parameter x",
    ylabel="Share of strength kept",
    ylim=(0, 1),
    title="A tangent can mislead",
)

here = np.array([-0.5, 0.6])
r, J = (
    np.array([10 * (here[1] - here[0] ** 2), 1 - here[0]]),
    np.array([[-20 * here[0], 10], [-1, 0]]),
)
dampings = np.r_[0, np.geomspace(1e-3, 1e5, 200)]
landings = np.array([here - np.linalg.solve(J.T @ J + mu * np.eye(2), J.T @ r) for mu in dampings])
a, b = np.meshgrid(np.linspace(-1.2, 1.4, 150), np.linspace(-1.45, 1.1, 150))
right.contour(
    a, b, 100 * (b - a**2) ** 2 + (1 - a) ** 2, [1, 5, 25, 100], colors="0.8", linewidths=0.8
)
right.plot(*landings.T, "C0")
right.plot(*here, "ko", *landings[0], "C1s", 1, 1, "C2*", markersize=8)
right.annotate(
    "large μ: a short step,\nstraight downhill",
    landings[150],
    (-0.45, 0.72),
    arrowprops={"arrowstyle": "-"},
)
right.annotate(
    "in between:\nalong the valley", landings[90], (-1.15, -0.75), arrowprops={"arrowstyle": "-"}
)
right.text(0.9, -1.33, "μ = 0: Gauss–Newton", ha="right")
right.text(-0.58, 0.6, "start", ha="right")
right.text(1, 0.8, "minimum", ha="center")
right.set(xlabel="x₁", ylabel="x₂", title="Where one step lands, as the damping varies")
plt.show()
