"""A tree of three splits, and the four boxes into which they divide the inputs."""

import matplotlib.pyplot as plt

figure, (chart, plane) = plt.subplots(1, 2, figsize=(9, 3.6), width_ratios=[5, 4])
for across, up, reach, question, colour in [
    (0, 2, 2, "cycles ≤ 2?", "k"),
    (-2, 1, 1, "moisture ≤ 21?", "C1"),
    (2, 1, 1, "moisture ≤ 19?", "C2"),
]:
    for side, answer in [(-1, "yes"), (1, "no")]:
        chart.plot([across, across + side * reach], [up, up - 1], color="grey")
        chart.text(across + side * (reach / 2 + 0.4), up - 0.47, answer, ha="center")
    chart.text(
        across,
        up,
        question,
        color=colour,
        ha="center",
        va="center",
        bbox={"boxstyle": "round", "fc": "w", "ec": colour},
    )
for across, value, (left, right, low, high) in [
    (-3, 185, (0, 2, 16, 21)),
    (-1, 140, (0, 2, 21, 23)),
    (1, 155, (2, 9, 16, 19)),
    (3, 110, (2, 9, 19, 23)),
]:
    shade = plt.cm.Blues((value - 90) / 200)
    chart.text(
        across, 0, f"{value} kPa", ha="center", va="center", bbox={"fc": shade, "ec": "none"}
    )
    plane.fill_between([left, right], low, high, color=shade)
    plane.text((left + right) / 2, (low + high) / 2, f"{value} kPa", ha="center", va="center")
chart.set(xlim=(-4, 4), ylim=(-0.3, 2.3))
chart.axis("off")
plane.plot([0, 2], [21, 21], "C1", [2, 9], [19, 19], "C2", [2, 2], [16, 23], "k", linewidth=2.5)
plane.set(xlabel="Freeze–thaw cycles", ylabel="Moisture (%)", xlim=(0, 9), ylim=(16, 23))
plt.show()
