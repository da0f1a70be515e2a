"""Five tanh units learn a synthetic curve by gradient descent."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation

from scratch.plain.network import Network, nguyen_widrow

generator = np.random.default_rng(1)
X, fine = np.linspace(-1, 1, 30)[:, None], np.linspace(-1, 1, 200)[:, None]
y = np.sin(4 * X[:, 0]) + generator.normal(0, 0.08, 30)

network = Network([1, 5, 1])
path, losses = [network.start(nguyen_widrow, generator)], []
for _ in range(3001):
    loss, gradient = network.loss_and_gradient(path[-1], X, y)
    losses.append(loss)
    path.append(path[-1] - 0.1 * gradient)

figure, (left, right) = plt.subplots(1, 2, figsize=(8, 3.6), width_ratios=[3, 2])
left.plot(X, y, "k.", label="synthetic tests")
units = left.plot(fine, np.zeros((200, 5)), color="0.7", lw=1)
units[0].set_label("each unit's part")
(total,) = left.plot(fine, 0 * fine, "C0", lw=2.5, label="network")
left.set(xlabel="Scaled input", ylabel="Scaled output", ylim=(-2, 2.6))
left.legend(ncols=3, loc="upper center", columnspacing=1)
right.loglog(np.arange(1, 3001), losses[1:], color="0.7")
(now,) = right.plot([], [], "C1o", clip_on=False)
right.set(xlabel="Step", ylabel="Loss", xlim=(1, 3000))


def draw(step):
    hidden, output = network.layers(path[step])
    parts = np.tanh(fine * hidden[0] + hidden[1]) * output[:-1, 0]
    for line, part in zip(units, parts.T, strict=True):
        line.set_ydata(part)
    total.set_ydata(network.predict(path[step], fine))
    now.set_data([step], [losses[step]])
    left.set_title(f"Gradient descent, step {step:,}")


steps = np.unique(np.geomspace(1, 3000, 34).round().astype(int))
draw(steps[0])
animation = FuncAnimation(figure, draw, steps, interval=250)
plt.show()
