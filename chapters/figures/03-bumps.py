"""An RBF model as an intercept plus one bump on each support vector."""

import matplotlib.pyplot as plt
import numpy as np

along = np.linspace(-3, 11, 300)
total = np.full(300, 2.0)
for centre, height in [(1, 2.5), (3, 1.2), (5.5, -1.5), (7.5, -2.2)]:
    bump = height * np.exp(-0.5 * (along - centre) ** 2)
    total += bump
    shaded = plt.fill_between(along, 2, 2 + bump, color="C1", alpha=0.25, linewidth=0)
    plt.vlines(centre, 2, 2 + height, "C1")
    plt.text(
        centre, 2 - 0.25 * np.sign(height), f"β = {height}", ha="center", va="center", color="C1"
    )
shaded.set_label("one bump on each support vector")
plt.axhline(2, color="grey", linewidth=0.8, label="the intercept b")
plt.plot(along, total, linewidth=2, label="their sum, f(x)")
plt.xlabel("x")
plt.ylabel("Prediction")
plt.legend()
plt.show()
