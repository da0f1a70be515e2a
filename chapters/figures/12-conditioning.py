"""One measurement turns a prior into a posterior: a slice through a normal cloud."""

import matplotlib.pyplot as plt
import numpy as np

y, f = np.random.default_rng(0).multivariate_normal([0, 0], [[1.25, 0.75], [0.75, 1]], 3000).T
agree = np.abs(y - 1.5) < 0.12
figure, (cloud, side) = plt.subplots(1, 2, figsize=(8.4, 3.8), sharey=True, width_ratios=[2, 1])
cloud.plot(y, f, "C0.", ms=3, alpha=0.3)
cloud.plot(y[agree], f[agree], "C1.", ms=4)
cloud.axline((0, 0), slope=0.6, color="k", lw=1)
cloud.text(3.6, 2.25, "f = 0.6 y", ha="right")
cloud.text(1.5, -1.9, "we measured\ny = 1.5", color="C1", ha="center", va="top")
cloud.set(xlabel="Measurement y, at 0 cycles", ylabel="True strength f, at 2 cycles")
cloud.set(xlim=(-3.6, 3.6), ylim=(-3.2, 3.2), title="Pairs drawn from the prior")

values = np.linspace(-3.2, 3.2, 200)
for mean, variance, name in [(0, 1, "prior"), (0.9, 0.55, "posterior")]:
    density = np.exp(-((values - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)
    side.plot(density, values, label=name)
side.set(xlabel="Probability density", title="The distribution of f")
side.legend(loc="lower right")
plt.show()
