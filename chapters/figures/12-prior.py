"""Curves drawn from a Gaussian process prior, for three length scales."""

import matplotlib.pyplot as plt
import numpy as np

cycles = np.linspace(0, 22, 221)
independent = np.random.default_rng(2).normal(size=(len(cycles), 4))
figure, panels = plt.subplots(1, 3, figsize=(9.5, 3), sharey=True)
for ax, length in zip(panels, [1, 4, 16], strict=True):
    K = np.exp(-(((cycles[:, None] - cycles) / length) ** 2) / 2)
    # If K = L Lᵀ, then L times independent standard normal numbers has the covariance K.
    L = np.linalg.cholesky(K + 1e-9 * np.eye(len(cycles)))
    ax.axhspan(-2, 2, color="C0", alpha=0.12, lw=0)
    ax.plot(cycles, L @ independent, "C0", lw=0.9)
    ax.axhline(0, color="k")
    ax.set(title=f"Length scale {length}", xlabel="Freeze–thaw cycles", xlim=(0, 22))
panels[0].set(ylabel="Standardised strength", ylim=(-3.2, 3.2))
plt.show()
