"""Five-fold cross-validation: which model predicts which fold."""

import matplotlib.pyplot as plt

figure, ax = plt.subplots(figsize=(7.2, 3))
for fold in range(5):
    ax.text(fold + 0.47, -0.6, f"fold {fold}", ha="center")
    ax.text(-0.1, fold, f"model {fold}", ha="right", va="center")
    for row in [0, 1, 2, 3, 4, 5.5]:
        colour, word = ("#F3C3A0", "predict") if row == fold else ("#CFE6F5", "fit")
        if row == 5.5:
            colour, word = "#F3C3A0", f"by model {fold}"
        ax.add_patch(plt.Rectangle((fold, row - 0.4), 0.94, 0.8, color=colour))
        ax.text(fold + 0.47, row, word, ha="center", va="center")
ax.text(-0.1, 5.5, "scored together", ha="right", va="center")
ax.set(xlim=(-1.2, 5), ylim=(6, -1.1))
ax.axis("off")
plt.show()
