"""The epsilon-insensitive loss and its slope, beside the squared error's."""

import matplotlib.pyplot as plt
import numpy as np

error = np.linspace(-2, 2, 401)
figure, (left, right) = plt.subplots(1, 2, figsize=(8, 3))
left.plot(error, np.maximum(0, abs(error) - 0.5), label="ε-insensitive loss")
left.plot(error, error**2 / 2, "--", label="half the squared error")
right.plot([-2, -0.5, -0.5, 0.5, 0.5, 2], [-1, -1, 0, 0, 1, 1])
right.plot(error, error, "--")
for axes, name in [(left, "Loss"), (right, "Multiplier β, with C = 1")]:
    axes.axvspan(-0.5, 0.5, color="C0", alpha=0.12, linewidth=0)
    axes.set(xlabel="Error e (the tube is shaded)", ylabel=name)
left.legend(loc="upper center")
plt.show()
