"""The ten projects, and the milestones that need them."""

import matplotlib.pyplot as plt

places = {
    "Scores\n1": (-0.1, 2),
    "SVR\n3, 4": (0.6, 2),
    "Forest\n5": (1.3, 2),
    "Adam, L-BFGS\n7": (2.2, 2),
    "PCA\n8": (3.1, 2),
    "Network\n6": (1.5, 1),
    "Levenberg–\nMarquardt 9": (0.1, 0),
    "Garson\n11": (1.5, 0),
    "Coupled solver\n17": (2.9, 0),
    "Freezing front\n14": (2.9, -1.15),
}
figure, ax = plt.subplots(figsize=(8.4, 4.2))
for level, bottom, colour, title in [
    (2, 0.58, "C0", "Strength milestone\nFour models compared\n(chapter 10)"),
    (0, -0.45, "C1", "Heave milestone\nA column, a sweep\nand its network\n(chapter 19)"),
]:
    ax.add_patch(plt.Rectangle((-0.55, bottom), 4.1, 1.87, color=colour, alpha=0.13, linewidth=0))
    arrow = {"arrowstyle": "<-", "color": colour}
    ax.annotate(title, (3.55, level), (3.9, level), va="center", color=colour, arrowprops=arrow)
box = {"boxstyle": "round", "fc": "white", "ec": "grey"}
for name, (across, up) in places.items():
    ax.text(across, up, name, ha="center", va="center", bbox=box)
ax.annotate("", (2.9, -0.27), (2.9, -0.88), arrowprops={"arrowstyle": "->", "color": "grey"})
ax.text(2.83, -0.66, "practice for", color="grey", ha="right", va="center")
ax.set(xlim=(-0.6, 5.2), ylim=(-1.5, 2.5), title="The projects, with their chapters")
ax.axis("off")
plt.show()
