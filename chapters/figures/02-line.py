"""The least-squares line as a rod on springs."""

import matplotlib.pyplot as plt
import numpy as np

x, y = np.array([0.0, 1, 2, 3]), np.array([1.0, 3, 2, 6])
intercept, slope = 0.9, 1.4
residuals = y - (intercept + slope * x)

for across, up, stretch in zip(x, y, residuals, strict=True):
    coil = 0.035 * np.sin(np.linspace(0, 10 * np.pi, 200))
    (spring,) = plt.plot(across + coil, np.linspace(up, up - stretch, 200), "C1", linewidth=1)
    plt.text(across, up + 0.45 * np.sign(stretch), f"e = {stretch:+.1f}", ha="center", va="center")
spring.set_label("springs: the residuals")
plt.plot(
    [-0.2, 3.4],
    intercept + slope * np.array([-0.2, 3.4]),
    linewidth=4,
    zorder=1,
    label="rod: the least-squares line",
)
plt.plot(x, y, "ko", label="specimens (made up)")
plt.plot(x.mean(), y.mean(), "k+", markersize=14, label="the means")
plt.xlabel("Added water (%)")
plt.ylabel("Heave (mm)")
plt.ylim(0, 6.8)
plt.legend()
plt.show()
