"""The tube and its multipliers, as C, then epsilon, then gamma grows."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation

from scratch.data import freeze_thaw_strength
from scratch.plain.svr import rbf, smo

x = np.arange(14.0)
y = freeze_thaw_strength([[18, 95, 100, -10, count, 12] for count in x])
y += np.random.default_rng(3).normal(0, 3, 14)
y[8] -= 30
grid = np.linspace(0, 13, 261)

usual = {"C": 256, "ε": 3, "γ": 0.04}
sweeps = {
    "C": [2, 4, 8, 16, 32, 64, 128, 256, 512, 1024],
    "ε": [0.5, 1, 2, 3, 5, 8, 12, 16, 20, 30],
    "γ": [0.002, 0.005, 0.01, 0.02, 0.04, 0.1, 0.2, 0.5, 1, 2, 5],
}
frames = [(name, value) for name, values in sweeps.items() for value in values]
figure, (top, bottom) = plt.subplots(2, height_ratios=[5, 2], figsize=(7.2, 5))


def draw(frame):
    name, value = frame
    C, epsilon, gamma = (usual | {name: value}).values()
    beta, b, _ = smo(rbf(x[:, None], x[:, None], gamma), y, C, epsilon)
    curve = rbf(grid[:, None], x[:, None], gamma) @ beta + b
    bounded = np.isclose(abs(beta), C)

    top.clear()
    bottom.clear()
    top.fill_between(grid, curve - epsilon, curve + epsilon, color="#CFE6F5", label="tube")
    top.plot(grid, curve, "C0")
    for rows, colour, marker, label in [
        (beta == 0, "k", ".", "inside: β = 0"),
        ((beta != 0) & ~bounded, "C2", "o", "on an edge: β is free"),
        (bounded, "C1", "s", "outside: β = ±C"),
    ]:
        top.plot(x[rows], y[rows], marker, color=colour, label=label)
        bottom.vlines(x[rows], 0, beta[rows] / C, color=colour)
        bottom.plot(x[rows], beta[rows] / C, marker, color=colour)
    others = ", ".join(f"{other} = {usual[other]}" for other in usual if other != name)
    title = f"Changing {name}: {name} = {value}   ({others})"
    top.set(title=title, xlim=(-0.5, 13.5), ylim=(100, 215), ylabel="Synthetic strength (kPa)")
    top.legend(loc="upper right")
    bottom.axhline(0, color="grey", linewidth=0.5)
    bottom.set(xlim=(-0.5, 13.5), ylim=(-1.2, 1.2), xlabel="Freeze–thaw cycles")
    bottom.set_ylabel("Multiplier β")
    bottom.set_yticks([-1, 0, 1], ["−C", "0", "C"])


draw(frames[0])
animation = FuncAnimation(figure, draw, frames, interval=600)
plt.show()
