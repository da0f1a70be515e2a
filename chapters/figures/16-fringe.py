"""The frozen fringe under an ice lens, and the pressures of the water and the ice in it."""

import matplotlib.pyplot as plt
import numpy as np

ICE, WATER = "#e3f6ff", "C5"
LENS, FRINGE, FRONT, BASE, WIDTH = 2, 3.2, 6.2, 8.2, 6  # depths, in diameters of a grain

figure, (soil, pressures) = plt.subplots(1, 2, figsize=(7.5, 4.2), width_ratios=[5, 3])
for top, bottom, colour, name in [
    (0, LENS, ICE, "Frozen soil:\nalmost no flow"),
    (LENS, FRINGE, ICE, "Ice lens:\nthe grains have parted"),
    (FRINGE, FRONT, ICE, "Frozen fringe:\nice in the pores,\nwater films on\nthe grains"),
    (FRONT, BASE, WATER, "Unfrozen soil:\nwater in the pores"),
]:
    soil.fill_between([0, WIDTH], top, bottom, color=colour, linewidth=0)
    soil.text(WIDTH + 0.25, (top + bottom) / 2, name, va="center")
    soil.plot([WIDTH, WIDTH + 4.2], [bottom, bottom], color="0.8", linewidth=0.8)
# The grains touch, except across the lens. The colder a grain is, the thinner is its film.
outline = plt.Rectangle((0, 0), WIDTH, BASE, transform=soil.transData)
films = {0.5: 0.01, 1.5: 0.01, 3.7: 0.04, 4.7: 0.07, 5.7: 0.11, 6.7: 0, 7.7: 0}
for depth, film in films.items():
    for x in np.arange(WIDTH) + 0.5:
        wet = soil.add_patch(plt.Circle((x, depth), 0.5 + film, color=WATER, linewidth=0))
        wet.set_clip_path(outline)
        soil.add_patch(plt.Circle((x, depth), 0.5, facecolor="tan", edgecolor="0.4", zorder=2))
soil.annotate("", (3, FRINGE), (3, BASE), arrowprops={"color": "C0", "width": 3})
soil.text(3, (LENS + FRINGE) / 2, "Water freezes on here", ha="center", va="center", color="C0")
soil.set(xlim=(0, WIDTH + 4.2), ylim=(BASE, 0), xticks=[], frame_on=False, aspect="equal")
soil.set_yticks([FRINGE, FRONT], [r"$-\theta_s$", "0 °C"])

frost = np.linspace(0, 1)  # as a share of the frost at the lens
depth = FRONT + (FRINGE - FRONT) * frost
liquid = -0.5 * np.expm1(3 * frost) / np.exp(3)
ice = liquid + 1.5 * frost
pressures.plot(np.r_[0, liquid], np.r_[BASE, depth], "C0")
pressures.plot(np.r_[ice, ice[-1]], np.r_[depth, LENS], "C1")
pressures.axvline(ice[-1], color="k", linestyle=":")
pressures.axhspan(FRINGE, FRONT, color="0.95")
pressures.text(-0.75, 2.9, "Liquid, $u_w$", color="C0")
pressures.text(0.45, 5.7, "Ice, $u$", color="C1")
pressures.set_xticks([0, ice[-1]], ["0", "The load"])
pressures.set(xlabel="Pressure", xlim=(-0.8, 1.4), ylim=(BASE, 0), yticks=[])
pressures.set_box_aspect(BASE / (WIDTH + 4.2) * 5 / 3)
plt.show()
