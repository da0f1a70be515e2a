"""The committee's members, and how their predictions are blended."""

import matplotlib.pyplot as plt

MEMBERS = {
    "Random forest on y": "C1",
    "Two neural networks on √y": "C2",
    "Gaussian process on ln y": "C0",
    "Gaussian process on √y": "C0",
    "Gaussian process on y": "C0",
}
figure, ax = plt.subplots(figsize=(9, 3.9))


def box(across: float, up: float, words: str, colour: str = "k") -> None:
    style = {"boxstyle": "round,pad=0.45", "fc": "white", "ec": colour}
    ax.text(across, up, words, ha="center", va="center", bbox=style)


def arrow(start: tuple[float, float], end: tuple[float, float]) -> None:
    ax.annotate("", end, start, arrowprops={"arrowstyle": "-|>", "color": "0.45"})


for up, (name, colour) in enumerate(MEMBERS.items()):
    box(3.5, up, name, colour)
    arrow((1.35, 2), (2.3, up))
    arrow((4.7, up), (5.7, 2))
box(0.6, 2, "The table,\nwith its inputs\ntransformed")
box(6.65, 2, "Weighted mean,\nin the target's unit")
box(6.65, 3.8, "Each member's\nleave-one-out errors", "0.6")
arrow((6.65, 3.35), (6.65, 2.45))
ax.text(6.75, 2.9, "set the weights", va="center", color="0.35")
ax.set(xlim=(-0.15, 8), ylim=(-0.4, 4.4))
ax.axis("off")
plt.show()
