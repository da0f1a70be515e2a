"""One SMO step, clipped at the wall of the box."""

import matplotlib.pyplot as plt
import numpy as np


def small_dual(first, second, third=3.0):
    w = second + 2 * third
    return w**2 / 2 - (second + 5 * third) + 0.5 * (abs(first) + abs(second) + third)


assert small_dual(0, -3) == -4.5 and small_dual(0.5, -3.5) == -4.875

figure, (box, line) = plt.subplots(1, 2, figsize=(8.4, 3.9))
first, second = np.meshgrid(*[np.linspace(-4.5, 4.5, 181)] * 2)
height = small_dual(first, second)
box.contour(first, second, height, 24, colors="lightgrey", linewidths=0.8, linestyles="solid")
box.fill([-3.5, 3.5, 3.5, -3.5], [-3.5, -3.5, 3.5, 3.5], fill=False)
box.plot([-3.5, 3.5, np.nan, 0, 0], [0, 0, np.nan, -3.5, 3.5], "k:", linewidth=1)
box.set(xlabel="β₁", ylabel="β₂", aspect="equal", title="β₁ + β₂ = −3, over contours of D")
for t, style in [(np.linspace(-0.8, 0.5, 131), "C0-"), (np.linspace(0.5, 1.5, 50), "C0--")]:
    line.plot(t, small_dual(t, -3 - t), style)
box.plot([-3.5, 0.5], [0.5, -3.5], "C0")
for t, style, name in [
    (0, "ko", "start, on the kink at β₁ = 0"),
    (0.5, "C1s", "end, where β₂ meets −C"),
    (1, "C2^", "lowest point, outside the box"),
]:
    box.plot(t, -3 - t, style)
    line.plot(t, small_dual(t, -3 - t), style, label=name)
line.set(xlabel="Step t", ylabel="D", title="D along the blue line")
line.legend()
plt.show()
