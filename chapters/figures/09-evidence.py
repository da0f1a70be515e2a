"""The evidence for one weight, and the prior and likelihood of two."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Ellipse

figure, (left, right) = plt.subplots(1, 2, figsize=(9.5, 3.8))
outcomes = np.linspace(-12, 12, 400)
for name, variance, style in [
    ("tight prior", 1.2, "C0--"),
    ("best prior", 9, "C2-"),
    ("loose prior", 100, "C1:"),
]:
    density = np.exp(-(outcomes**2) / 2 / variance) / np.sqrt(2 * np.pi * variance)
    left.plot(outcomes, density, style, label=name)
    left.plot(3, np.interp(3, outcomes, density), style[:2] + "o")
left.axvline(3, color="0.4", lw=0.8)
left.text(3.3, 0.2, "the test: y = 3")
left.set(
    xlabel="What the test might have given",
    ylabel="Probability density",
    title="Three prior predictive distributions",
)
left.legend(loc="upper left")

turn = np.array([[0.8, -0.6], [0.6, 0.8]])  # its columns are the eigenvectors
eigenvalues, unpenalised = np.array([30, 0.25]), np.array([1.5, 1.7])
penalised = turn @ (unpenalised * eigenvalues / (eigenvalues + 1))
unpenalised = turn @ unpenalised
for size in [0.6, 1.2]:
    right.add_patch(Ellipse((0, 0), 2 * size, 2 * size, fill=False, color="C0", ls="--"))
    right.add_patch(
        Ellipse(
            unpenalised, *(2 * size / np.sqrt(eigenvalues)), angle=36.87, fill=False, color="C1"
        )
    )
right.plot(0, 0, "C0o", *unpenalised, "C1o", *penalised, "ko")
right.annotate(
    "", penalised, unpenalised, arrowprops={"arrowstyle": "-|>", "color": "k", "shrinkB": 4}
)
right.text(-3.0, -1.25, "the prior is\nhigh near zero", color="C0")
right.text(0.6, 2.9, "the fit is good\nall along this valley", color="C1")
right.annotate(
    "MAP estimate", penalised, (1.9, 1.5), arrowprops={"arrowstyle": "-", "color": "0.5"}
)
right.set(xlabel="Weight 1", ylabel="Weight 2", xlim=(-3.1, 4.6), ylim=(-1.4, 4.4), aspect="equal")
right.set_title("Two weights, of which the tests fix one combination")
plt.show()
