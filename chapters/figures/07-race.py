"""Gradient descent, momentum, Adam and L-BFGS race along Rosenbrock's valley."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation

from scratch.plain.descent import adam, lbfgs

START, STEPS = np.array([-1.2, 1.0]), 100


def rosenbrock(x):
    wall, along = x[1] - x[0] ** 2, 1 - x[0]
    return 100 * wall**2 + along**2, np.array([-400 * x[0] * wall - 2 * along, 200 * wall])


def descend(momentum, rate=0.0015):
    path, step = [START], 0
    for _ in range(STEPS):
        step = momentum * step - rate * rosenbrock(path[-1])[1]
        path.append(path[-1] + step)
    return path


paths = {
    "Gradient descent": descend(momentum=0),
    "Momentum": descend(momentum=0.9),
    "Adam": [adam(rosenbrock, START, rate=0.5, steps=k) for k in range(STEPS + 1)],
    "L-BFGS": [lbfgs(rosenbrock, START, max_iter=k) for k in range(STEPS + 1)],
}

figure, ax = plt.subplots(figsize=(7, 4.6))
grid = np.meshgrid(np.linspace(-1.6, 1.4, 150), np.linspace(-0.5, 1.7, 150))
ax.contour(*grid, rosenbrock(grid)[0], [1, 5, 25, 100], colors="0.85", linewidths=0.8)
ax.plot(1, 1, "k*", markersize=12)
ax.text(1.08, 0.9, "minimum")
ax.text(-1.28, 0.9, "start", ha="right")
lines = [
    ax.plot([], [], marker=marker, markevery=[-1], markersize=8, lw=1.1, label=name)[0]
    for name, marker in zip(paths, "os^D", strict=True)
]
ax.set(xlabel="x₁", ylabel="x₂", xlim=(-1.6, 1.4), ylim=(-0.5, 1.7))
ax.legend(loc="upper center", bbox_to_anchor=(0.53, 1))


def draw(step):
    for line, path in zip(lines, paths.values(), strict=True):
        line.set_data(*np.transpose(path[: step + 1]))
    ax.set_title(f"Step {step} of {STEPS}")


draw(0)
steps = [*range(10), *range(10, 40, 2), *range(40, STEPS + 1, 6)]
animation = FuncAnimation(figure, draw, steps, interval=250)
plt.show()
