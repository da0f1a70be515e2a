import numpy as np

from scratch.learn import network as library
from tests.book.checks import call, compare, expect, require

MISTAKES = [
    ("np.sqrt(6 / (n_in + n_out))", "np.sqrt(2 / (n_in + n_out))"),
    ("np.linalg.norm(directions, axis=0)", "np.linalg.norm(directions)"),
    ("generator.uniform(-length, length, n_out)", "generator.uniform(-1, 1, n_out)"),
    ("piece.reshape(-1, n_out)", "piece.reshape(n_out, -1).T"),
    ("layers.append(glorot(", "layers.append(rule("),
    ("1 - a**2", "1 - np.tanh(a) ** 2"),
    ("W[:-1].T", "W[1:].T"),
    ("part[:-1] += alpha * W[:-1]", "part += alpha * W"),
    ("np.concatenate(gradient) / len(y)", "np.concatenate(gradient)"),
    ("A[:, :, None] * delta[:, None, :]", "A[:, None, :] * delta[:, :, None]"),
    ('predicted - checked("y", y, len(X))', "y - predicted"),
    ("[table, np.ones(len(table))]", "[np.ones(len(table)), table]"),
    ("lambda a: a > 0", "lambda a: a >= 0"),
    ("alpha / 2 * np.sum", "alpha * np.sum"),
    ("gradient.append(part.ravel())", "gradient.append(part.T.ravel())"),
]

BY_HAND = {"weights": np.array([2.0, -1, 3, 1]), "X": np.array([[2.0]])}
SHAPES = [([2, 3, 1], "tanh"), ([2, 3, 1], "relu"), ([3, 4, 2, 1], "tanh"), ([2, 1], "tanh")]


def examples(project):
    """Yield a description, the reader's network, the true predictions, and inputs for both."""
    for sizes, activation in SHAPES:
        generator, reference = np.random.default_rng(1), library.Network(sizes, activation)
        weights = generator.normal(size=reference.n_weights).round(2)
        X = generator.normal(size=(5, sizes[0])).round(2)

        def truth(weights, reference=reference, X=X):
            return reference.predict(weights, library.as_signal(X))

        name = f"Network({sizes}, {activation!r})"
        yield name, project.Network(sizes, activation), truth, {"weights": weights, "X": X}


def finite_differences(function, x):
    nudges = 1e-6 * np.eye(len(x))
    return np.transpose([(function(x + h) - function(x - h)) / 2e-6 for h in nudges])


def random_layer(rule, n_in, n_out):
    layer, again, other = (rule(n_in, n_out, np.random.default_rng(seed)) for seed in (0, 0, 1))
    what = f"{rule.__name__}({n_in}, {n_out}, generator)"
    hint = "One row for each input, and a last row for the biases."
    compare(f"the shape of {what}", np.shape(layer), (n_in + 1, n_out), hint=hint)
    require(
        np.array_equal(layer, again) and not np.array_equal(layer, other),
        what,
        expected="the same numbers from the same seed, and others from another",
        actual=layer,
        hint="Draw every random number from `generator`.",
    )
    return layer


def require_uniform(what, values, limit, hint):
    quantiles = np.quantile(values, [0, 0.25, 0.5, 0.75, 1])
    require(
        np.abs(values).max() <= limit
        and np.allclose(quantiles, np.linspace(-limit, limit, 5), atol=0.1 * limit),
        f"the least value, the quartiles and the greatest value of {what}",
        expected=f"evenly spread from {-limit:.4f} to {limit:.4f}",
        actual=quantiles,
        hint=hint,
    )


def test_glorot(project):
    """glorot"""
    layer = random_layer(project.glorot, 2, 2000)
    hint = "Draw weights and biases alike, uniformly within sqrt(6 / (n_in + n_out)) of zero."
    require_uniform("the weights of glorot(2, 2000)", layer[:-1], (6 / 2002) ** 0.5, hint)
    require_uniform("the biases of glorot(2, 2000)", layer[-1], (6 / 2002) ** 0.5, hint)
    tall = random_layer(project.glorot, 2000, 2)
    require_uniform("glorot(2000, 2)", tall, (6 / 2002) ** 0.5, hint)


def test_nguyen_widrow(project):
    """nguyen_widrow"""
    for n_in, n_out in [(2, 4), (1, 3), (3, 1000)]:
        layer, length = random_layer(project.nguyen_widrow, n_in, n_out), 0.7 * n_out ** (1 / n_in)
        compare(
            f"the length of each unit's weights, from nguyen_widrow({n_in}, {n_out}, generator)",
            np.linalg.norm(layer[:-1], axis=0),
            np.full(n_out, length),
            hint="Scale each column, without its bias, to the length 0.7 n_out^(1 / n_in).",
        )
    hint = "A bias is uniform between minus and plus the length of the unit's weights."
    require_uniform("the biases of nguyen_widrow(3, 1000)", layer[-1], length, hint)
    # In three dimensions, one coordinate of a random direction is uniform.
    hint = "Every direction should be as likely as any other: start from normal numbers."
    require_uniform("the weights of nguyen_widrow(3, 1000)", layer[:-1], length, hint)


def test_layers(project):
    """Network, with `layers` and `start`"""
    network = project.Network([2, 3, 1])
    expect(
        network.layers,
        {"weights": np.arange(13.0)},
        [np.arange(9.0).reshape(3, 3), np.arange(9.0, 13).reshape(4, 1)],
        hint="For sizes [2, 3, 1], fill a (3, 3) matrix row by row, and then a (4, 1) matrix.",
    )

    def sevens(n_in, n_out, generator):
        return 7 + np.arange((n_in + 1.0) * n_out).reshape(n_in + 1, n_out)

    weights = call(network.start, {"rule": sevens, "generator": np.random.default_rng(0)})
    require(
        np.shape(weights) == (13,)
        and np.array_equal(weights[:9], np.arange(7, 16))
        and 0 < np.abs(weights[9:]).max() <= 1.5**0.5,
        "Network([2, 3, 1]).start(rule, generator), with a rule that counts upwards from 7",
        expected="7, 8, ..., 15, and then four numbers from glorot(3, 1, generator)",
        actual=weights,
        hint="Call rule(n_in, n_out, generator) for hidden layers only. Join all layers, flat.",
    )


def test_predict(project):
    """The forward pass: `predict`"""
    hint = "This is the chapter's ReLU unit by hand, with weights w, b, v, c. The ones go last."
    expect(project.Network([1, 1, 1], "relu").predict, BY_HAND, np.array([10.0]), hint=hint)
    for name, network, truth, inputs in examples(project):
        hint = f"For {name}: the ones go last, and the output layer has no activation."
        expect(network.predict, inputs, truth(inputs["weights"]), hint=hint)


def check_loss(project, alpha, hints):
    for name, network, truth, inputs in examples(project):
        y, weights = np.array([1.0, 0, -1, 2, 0.5]), inputs["weights"]

        def loss(weights, truth=truth, network=network, y=y):
            squares = sum(np.sum(W[:-1] ** 2) for W in network.layers(weights))
            return (np.sum((truth(weights) - y) ** 2) + alpha * squares) / 2 / len(y)

        inputs |= {"y": y, "alpha": alpha}
        value, gradient = call(network.loss_and_gradient, inputs)
        compare(f"the loss of {name}", value, loss(weights), hint=hints[0], inputs=inputs)
        expected = finite_differences(loss, weights)
        what = f"the gradient of {name}, against finite differences"
        compare(what, gradient, expected, hint=hints[1], inputs=inputs, atol=1e-7)


def test_gradient(project):
    """The backward pass: `loss_and_gradient`"""
    expect(
        project.Network([1, 1, 1], "relu").loss_and_gradient,
        BY_HAND | {"y": np.array([8.0])},
        (2.0, np.array([12.0, 6, 6, 2])),
        hint="This is the chapter's ReLU unit by hand. Follow its table of derivatives, from the "
        "output's delta, which is predicted - y.",
    )
    weights = np.array([2.0, -1, -1, 1, 1, 2, 4, -3, -1, -2, 4, -1, 1])
    expect(
        project.Network([1, 2, 2, 1], "relu").loss_and_gradient,
        {"weights": weights, "X": np.array([[2.0]]), "y": np.array([3.0])},
        (2.0, np.array([8.0, 0, 4, 0, 24, -6, 0, 0, 8, -2, 4, 8, 2])),
        hint="This is 'Two hidden layers, by hand'. If 38 shows up, the unit with a = 0 was not "
        "given f' = 0. If the right numbers are out of order, flatten each A.T @ delta by rows.",
    )
    hints = [
        "Halve the sum of the squared errors, and divide by the number of rows.",
        "If all entries are off by one factor, divide by the number of rows. If only the last "
        "layer's are right, look at rule 2: drop the row of biases, and take the slope from a.",
    ]
    check_loss(project, 0.0, hints)


def test_penalty(project):
    """`loss_and_gradient`, with a penalty"""
    hint = "Leave out each layer's last row, and divide by the number of rows too."
    hints = [f"Add alpha / 2 times the squared weights. {hint}", f"Add alpha W. {hint}"]
    check_loss(project, 0.3, hints)


def test_jacobian(project):
    """`jacobian`"""
    for name, network, truth, inputs in examples(project):
        expect(
            network.jacobian,
            inputs,
            finite_differences(truth, inputs["weights"]),
            hint=f"For {name}: start from deltas of 1. For each specimen, lay out a layer's "
            "products a_i delta_j like its W, with i as the row.",
            atol=1e-7,
        )
