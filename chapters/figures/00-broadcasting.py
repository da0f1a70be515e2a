"""A row of column means, broadcast down a table."""

import matplotlib.pyplot as plt
import numpy as np

X = np.array([[16.0, 0], [16, 6], [20, 0], [20, 6]])
means = X.mean(axis=0)
centred = X - means

figure, axes = plt.subplots(1, 3, figsize=(6.4, 2.8))
panels = {"X, shape (4, 2)": X, "− means, (2,) stretched": means, "= centred, (4, 2)": centred}
for ax, (title, array) in zip(axes, panels.items(), strict=True):
    for (row, column), value in np.ndenumerate(np.broadcast_to(array, X.shape)):
        is_copy = array.ndim == 1 and row > 0
        box = (
            {"fc": "white", "ec": "grey", "ls": "--"} if is_copy else {"fc": "#CFE6F5", "ec": "C0"}
        )
        ax.add_patch(plt.Rectangle((column - 0.45, row - 0.45), 0.9, 0.9, **box))
        ax.text(column, row, f"{value:g}", ha="center", va="center", alpha=0.5 if is_copy else 1)
    ax.set(title=title, xlim=(-1, 2), ylim=(3.6, -0.6))
    ax.axis("off")
plt.show()
