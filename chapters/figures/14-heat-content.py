"""The freezing curve and the enthalpy, for three values of alpha."""

import matplotlib.pyplot as plt
import numpy as np

from scratch.plain.front import heat_content, ice_saturation

T = np.linspace(-4, 2, 1201)
figure, (left, right) = plt.subplots(1, 2, figsize=(7.5, 3.2))
for alpha, style in (-1, ":"), (-5, "-"), (-200, "--"):
    left.plot(T, ice_saturation(T, alpha), style, label=f"α = {alpha}")
    right.plot(T, heat_content(T, alpha) / 1e6, style)
left.set(xlabel="Temperature (°C)", ylabel="Ice saturation")
right.set(xlabel="Temperature (°C)", ylabel="Enthalpy (MJ/m³)")
left.legend()
plt.show()
