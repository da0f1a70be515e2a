"""Every step of SMO on fourteen synthetic tests: the model, the multipliers and the KKT gap."""

import warnings

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation

from scratch.data import freeze_thaw_strength
from scratch.plain.svr import choose_pair, floors_and_ceilings, rbf, smo

x = np.arange(14.0)
y = freeze_thaw_strength([[18, 95, 100, -10, count, 12] for count in x])
y += np.random.default_rng(3).normal(0, 3, 14)
y[8] -= 30
grid = np.linspace(0, 13, 131)
C, epsilon, gamma = 256, 3, 0.04
K = rbf(x[:, None], x[:, None], gamma)
n_steps = len(smo(K, y, C, epsilon)[2]) - 1

figure, panels = plt.subplots(1, 3, figsize=(9.6, 3.7), width_ratios=[4, 3, 4])
model, multipliers, bounds = panels


def draw(step):
    with warnings.catch_warnings(action="ignore"):  # stopped early on purpose
        beta, b, history = smo(K, y, C, epsilon, max_steps=step)
    floors, ceilings = floors_and_ceilings(beta, y - K @ beta, C, epsilon)
    curve = rbf(grid[:, None], x[:, None], gamma) @ beta + b

    for ax in panels:
        ax.clear()
        ax.set(xlim=(-0.7, 13.7), xticks=x[::2], xlabel="Freeze–thaw cycles")
    model.fill_between(grid, curve - epsilon, curve + epsilon, color="#CFE6F5")
    model.plot(grid, curve, "C0", x, y, "k.")
    multipliers.bar(x, beta, 0.6, color="grey")
    multipliers.axhline(0, color="grey", linewidth=0.5)
    bounds.axhspan(ceilings.min(), floors.max(), color="0.85", label="KKT gap")
    bounds.plot(x, floors, "C0^", label="floor")
    bounds.plot(x, ceilings, "C1v", fillstyle="none", label="ceiling")
    if step < n_steps:
        i, j, *_ = choose_pair(floors, ceilings, K)
        for ax, heights in zip(
            panels, [y[[i, j]], beta[[i, j]], [floors[i], ceilings[j]]], strict=True
        ):
            ax.plot(x[[i, j]], heights, "C2o", markersize=13, fillstyle="none")
    else:
        bounds.axhline(b, color="k", linewidth=0.8)
    model.set(ylim=(85, 230), ylabel="Synthetic strength (kPa)")
    multipliers.set(ylim=(-1.15 * C, 1.15 * C), ylabel="Multiplier β")
    multipliers.set_yticks([-C, 0, C], ["−C", "0", "C"])
    bounds.set(ylim=(85, 230), ylabel="Bound on the intercept b (kPa)")
    bounds.legend(loc="lower center", ncols=3, columnspacing=0.8, handletextpad=0.3)
    figure.suptitle(f"Step {step} of {n_steps}: the KKT gap is {history[-1]:.3f} kPa")


draw(0)
animation = FuncAnimation(figure, draw, n_steps + 1, interval=700)
plt.show()
