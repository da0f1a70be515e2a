"""Three activation functions, and three tanh units that add up to a curve."""

import matplotlib.pyplot as plt
import numpy as np

x = np.linspace(-3, 3, 200)
steps = [1.0 * np.tanh(2 * x + 3), -0.7 * np.tanh(3 * x), 0.5 * np.tanh(1.5 * x - 2.5)]

figure, (left, right) = plt.subplots(1, 2, figsize=(8, 3.2))
left.plot(x, np.tanh(x), label="tanh")
left.plot(x, 1 / (1 + np.exp(-x)), "--", label="logistic")
left.plot(x, np.maximum(x, 0), ":", label="ReLU")
left.set(xlabel="Pre-activation z", ylabel="Activation f(z)", ylim=(-1.2, 2))
left.legend()
right.plot(x, np.transpose(steps), "--", color="0.6", lw=1, label=["three tanh units", None, None])
right.plot(x, sum(steps), "k", label="their sum")
right.set(xlabel="Input x", ylabel="Output", ylim=(-1.2, 1.8))
right.legend()
plt.show()
