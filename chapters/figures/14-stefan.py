"""The heat balance at the frost front, and the temperatures that Stefan assumed."""

import matplotlib.pyplot as plt
import numpy as np

figure, (soil, profile) = plt.subplots(1, 2, sharey=True, figsize=(7.5, 3.6), width_ratios=[3, 2])
for axes in soil, profile:
    for top, bottom, colour in (0, 1, "#d6ebf7"), (1, 1.12, "C5"), (1.12, 2, "oldlace"):
        axes.axhspan(top, bottom, color=colour)
for start, end, width in (0.98, 0.1, 12), (1.8, 1.14, 3):
    arrow = {"width": width, "headwidth": width + 9, "color": "C1"}
    soil.annotate("", (0.4, end), (0.4, start), arrowprops=arrow)
soil.text(0.48, 0.55, "Heat leaves through\nthe frozen layer", va="center")
soil.text(0.48, 1.55, "A little arrives\nfrom below", va="center")
soil.text(0.5, 1.065, "The next slice sheds its latent heat", ha="center", va="center")
soil.text(0.03, 0.55, "Frozen", weight="bold", va="center")
soil.text(0.03, 1.55, "Unfrozen", weight="bold", va="center")
soil.set(xticks=[], ylim=(2, 0))
soil.set_yticks([0, 1], ["Surface", "Front, $X$"])
below = np.linspace(1, 2)
profile.plot([-5, 0, 0], [0, 1, 2], "k--", label="Stefan's picture")
profile.plot(
    np.r_[-5, 5 - 5 * np.exp(0.6 * (1 - below))], np.r_[0, below], label="With warm ground"
)
profile.set_xticks([-5, 0], ["$T_s$", "0 °C"])
profile.set_xlim(-5.3, 5)
profile.legend(loc="upper right")
plt.show()
