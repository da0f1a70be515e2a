"""The forward pass and the backward pass through a small network."""

import matplotlib.pyplot as plt

columns = [["$x_1$", "$x_2$", "1"], ["$a_1$", "$a_2$", "$a_3$", "1"], [r"$\hat y$"]]
heights = [[2.6, 1.6, 0], [3.1, 2.1, 1.1, 0], [2.1]]
renamed = {
    "$a_1$": r"$\delta_1$",
    "$a_2$": r"$\delta_2$",
    "$a_3$": r"$\delta_3$",
    r"$\hat y$": r"$\delta$",
}

figure, panels = plt.subplots(1, 2, figsize=(9, 3.9))
for ax, backward, colour in zip(panels, [False, True], ["C0", "C1"], strict=True):
    for k in range(2):
        for name, start in zip(columns[k], heights[k], strict=True):
            for end in heights[k + 1][:3]:
                active = not backward or (k == 1 and name != "1")
                style = {"arrowstyle": "<|-" if backward else "-|>", "color": colour, "lw": 1.4}
                style = style if active else {"arrowstyle": "-", "color": "0.8"}
                ax.annotate(
                    "", (k + 1, end), (k, start), arrowprops=style | {"shrinkA": 17, "shrinkB": 17}
                )
    for k in range(3):
        for name, height in zip(columns[k], heights[k], strict=True):
            active = not backward or name in renamed
            ax.plot(
                k,
                height,
                "s" if name == "1" else "o",
                ms=28,
                mfc="white",
                mec=colour if active else "0.6",
            )
            ax.text(
                k,
                height,
                renamed.get(name, name) if backward else name,
                ha="center",
                va="center",
                size=12,
            )
        ax.text(k, -0.75, ["inputs", "hidden layer", "output"][k], ha="center", color="0.35")
    ax.set(xlim=(-0.3, 2.5), ylim=(-0.9, 3.6))
    ax.axis("off")
panels[0].set_title("Forward: each unit adds up its weighted inputs,\nand applies f")
panels[1].set_title("Backward: each unit collects the weighted deltas\nof the units that it feeds")
panels[1].text(2, 1.35, r"$\delta = \hat y - y$", ha="center", size=12)
plt.show()
