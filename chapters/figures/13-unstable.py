"""The explicit method just below and just above its stability limit."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation

from scratch.plain.front import second_difference

depth = (np.arange(20) + 0.5) * 5  # mm
figure, panels = plt.subplots(1, 2, sharey=True)
runs = []
for axes, r in zip(panels, (0.48, 0.52), strict=True):
    history = [np.full(20, 15.0)]
    for _ in range(60):
        history.append(history[-1] + r * second_difference(history[-1], 5, 15))
    runs.append((axes.plot(history[0], depth, "o-", markersize=4)[0], history))
    axes.axvspan(5, 15, color="0.93")
    axes.set(title=f"r = {r}", xlabel="Temperature (°C)", xlim=(-10, 30), ylim=(100, 0))
panels[0].set_ylabel("Depth (mm)")
title = figure.suptitle("")


def draw(step):
    for line, history in runs:
        line.set_xdata(history[step])
    title.set_text(f"The explicit method on 20 cells, step {step}")


draw(0)
# An odd stride, so that the zigzag is seen to change sign.
animation = FuncAnimation(figure, draw, [*range(6), *range(6, 61, 3)], interval=300)
plt.show()
