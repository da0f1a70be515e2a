"""A direction turns until the scores along it have the greatest variance."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation

from scratch.plain.pca import covariance, principal_components

moisture = np.array([[15.0, 17], [17, 15], [19, 21], [21, 19]])
mean, C = moisture.mean(axis=0), covariance(moisture)
first = principal_components(moisture)[1][0]
best = round(np.degrees(np.arctan2(first[1], first[0])))


def direction(degrees):
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def variance(degrees):
    return direction(degrees) @ C @ direction(degrees)


figure, (left, right) = plt.subplots(1, 2, figsize=(8, 3.9))
(axis,) = left.plot([], [], "C0", lw=1)
lost = left.plot(np.zeros((2, 4)), "C1")
lost[0].set_label("what is lost")
left.plot(*moisture.T, "ko", label="specimens (made up)")
(kept,) = left.plot([], [], "C0s", label="projections")
left.set(xlabel="Moisture at the top (%)", ylabel="Moisture at the bottom (%)", aspect="equal")
left.set(xlim=(13, 23), ylim=(13, 23))
figure.legend(loc="outside lower center", ncols=3)
angles = np.arange(-90, 91)
right.plot(angles, [variance(angle) for angle in angles], color="0.7")
(now,) = right.plot([], [], "C0o")
right.set(xlabel="Direction (degrees from the first axis)", ylabel="Variance of the scores (%²)")
right.set(xticks=angles[::45], ylim=(0, 12))


def draw(degrees):
    v = direction(degrees)
    projections = mean + np.outer((moisture - mean) @ v, v)
    axis.set_data(*np.transpose([mean - 8 * v, mean + 8 * v]))
    kept.set_data(*projections.T)
    for line, point, projection in zip(lost, moisture, projections, strict=True):
        line.set_data(*np.transpose([point, projection]))
    now.set_data([degrees], [variance(degrees)])
    name = ": the first component" if degrees == best else ""
    left.set_title(f"Direction {degrees}°{name}".replace("-", "−"))
    right.set_title(f"Variance kept {variance(degrees):.1f}, lost {variance(degrees + 90):.1f}")


draw(-90)
animation = FuncAnimation(figure, draw, [*range(-90, best, 5), *[best] * 6], interval=220)
plt.show()
