import numpy as np

from tests.book.checks import call, compare, expect, require

MISTAKES = [
    ("(1 - 0.9) / (1 - 0.9**t)", "(1 - 0.9)"),
    ("np.sqrt(mean_square)", "np.sqrt(mean**2)"),
    ("r + (a - b) * s", "r + a * s"),
    ("pairs[-1]\n    a", "pairs[0]\n    a"),
    ("not new_value <= value + 1e-4 * t * (g @ p)", "new_value > value + 1e-4 * t * (g @ p)"),
    ("new_g @ p < 0.9 * (g @ p)", "False"),
    ("theta = s @ y / (y @ y)", "theta = 1.0"),
    ("[-memory:]", "[:memory]"),
    ("t * p, new_g - g", "p, new_g - g"),
    ("t, value, new_g = found", "t, _, new_g = found"),
    ("x, g = x + s, new_g", "x = x + s"),
    ("(g**2 - mean_square)", "(mean**2 - mean_square)"),
    ("times_H(g - a * y,", "times_H(g,"),
    ("new_g @ p < 0.9", "new_g @ p > 0.9"),
]


def valley(x):
    return (x[0] ** 2 + 100 * x[1] ** 2) / 2, np.array([x[0], 100 * x[1]])


def rosenbrock(x):
    wall, along = x[1] - x[0] ** 2, 1 - x[0]
    return 100 * wall**2 + along**2, np.array([-400 * x[0] * wall - 2 * along, 200 * wall])


def square(x):
    return x @ x, 2 * x


def square_with_nan_below_minus_one(x):
    return (np.nan, np.full(1, np.nan)) if x[0] < -1 else square(x)


def ramp_to_a_wall(x):
    beyond = max(x[0] - 2.2, 0)
    return 100 * beyond**2 - x[0], np.array([200 * beyond - 1])


def slope_with_the_wrong_sign(x):
    return x[0], -np.ones(1)


def bfgs_matrix(pairs, theta, n):
    H = theta * np.eye(n)
    for s, y in pairs:
        V = np.eye(n) - np.outer(y, s) / (s @ y)
        H = V.T @ H @ V + np.outer(s, s) / (s @ y)
    return H


def test_adam(project):
    """adam"""
    x, gradients = np.array([1.0, 0.3]), []
    inputs = {"objective": valley, "start": x, "rate": 0.2}
    for steps in range(1, 6):
        gradients.insert(0, valley(x)[1])
        mean = np.average(gradients, axis=0, weights=0.9 ** np.arange(steps))
        mean_square = np.average(np.square(gradients), axis=0, weights=0.999 ** np.arange(steps))
        x = x - 0.2 * mean / (np.sqrt(mean_square) + 1e-8)
        hint = (
            "The first step is `rate` long in each entry: at t = 1 the newest value's share is 1."
            if steps == 1
            else "Average g with the decay 0.9. Average the square of g itself with 0.999."
        )
        expect(project.adam, inputs | {"steps": steps}, x, hint=hint, rtol=1e-6, atol=1e-7)


def test_times_h(project):
    """times_H"""
    g = np.array([1.0, -2, 3])
    steps = np.array([[1.0, 0, 2], [0, 1, -1], [2, 1, 1]])
    hints = [
        "With no pairs, H is theta times the identity.",
        "See 'Limited memory': r is the older H times g - a y, and the answer r + (a - b) s.",
        "Start from the newest pair, which is the last, and hand the others to step 2.",
    ]
    for count, hint in zip([0, 1, 3], hints, strict=True):
        pairs = [(s, np.array([1, 4, 9]) * s) for s in steps[:count]]
        inputs = {"g": g, "pairs": list(pairs), "theta": 0.5}
        expect(project.times_H, inputs, bfgs_matrix(pairs, 0.5, 3) @ g, hint=hint)
        hint = "Leave the list as it is: slice it, and do not pop from it."
        compare("the number of pairs after the call", len(inputs["pairs"]), count, hint=hint)


def search_from(objective, x, p):
    value, g = objective(np.array([x]))
    return {"objective": objective, "x": np.array([x]), "p": np.array([p]), "value": value, "g": g}


def test_line_search(project):
    """line_search"""
    inputs = search_from(square, 2.0, -1.0)
    found = call(project.line_search, inputs)
    require(
        found is not None,
        "line_search(objective, x, p, value, g)",
        inputs=inputs,
        expected="t = 1, which meets both Wolfe conditions",
        actual=found,
        hint="Slopes are negative: a step is too short if new_g @ p is BELOW 0.9 times g @ p. "
        "Return a step that is neither too short nor too long.",
    )
    hint = "Try t = 1 first. Return t, and the value and the gradient at x + t p."
    compare("the result", found, (1.0, 1.0, np.array([2.0])), hint=hint, inputs=inputs)
    for objective, x, p, hint in [
        (square, 2.0, -50.0, "t = 1 is too long here. Halve it until the value falls enough."),
        (square, 2.0, -4.0, "t = 1 gains nothing here. The slope g @ p is negative."),
        (square, 2.0, -0.01, "t = 1 is too short here. Double it until the slope has flattened."),
        (ramp_to_a_wall, 0.0, 1.0, "Once both ends of the bracket are known, try its middle."),
        (square_with_nan_below_minus_one, 2.0, -9.0, "Any comparison with NaN is False."),
    ]:
        inputs = search_from(objective, x, p)
        found = call(project.line_search, inputs)
        t, slope = found[0] if found else np.nan, inputs["g"][0] * p
        value, g = objective(np.array([x + t * p]))
        require(
            value <= inputs["value"] + 1e-4 * t * slope and g[0] * p >= 0.9 * slope,
            "line_search(objective, x, p, value, g)",
            inputs=inputs,
            expected="(t, new_value, new_g), for a t that meets both Wolfe conditions",
            actual=found,
            hint=hint,
        )
        hint = "They belong to the accepted point, x + t p."
        compare("new_value and new_g", found[1:], (value, g), hint=hint, inputs=inputs)
    inputs = search_from(slope_with_the_wrong_sign, 0.0, 1.0)
    found, hint = call(project.line_search, inputs), "Give up after 50 trials."
    require(found is None, "a hopeless search", expected="None", actual=found, hint=hint)


def check_steps(project, x, hints):
    """Compare lbfgs with the BFGS matrix, after one step for each hint."""
    pairs, inputs = [], {"objective": rosenbrock, "start": x, "memory": 2}
    for steps, hint in enumerate(hints, 1):
        value, g = rosenbrock(x)
        s, y = pairs[-1] if pairs else (g / np.linalg.norm(g), g)
        p = -bfgs_matrix(pairs[-2:], s @ y / (y @ y), 2) @ g
        t, _, new_g = project.line_search(rosenbrock, x, p, value, g)
        x, pairs = x + t * p, [*pairs, (t * p, new_g - g)]
        expect(project.lbfgs, inputs | {"max_iter": steps}, x, hint=hint)


def test_first_steps(project):
    """lbfgs, step by step"""
    hints = [
        "With no pairs, theta is 1 / length(g), and p = -theta g. Step by t p.",
        "Store s = t p and y = new g - old g, and let the new g replace g. Then theta = s.y / y.y.",
        "Take theta from the newest pair, which goes last in the list.",
        "Keep only the newest `memory` pairs.",
    ]
    check_steps(project, np.array([-0.5, 0.5]), hints)
    # From here, the third search tries a point that is below the start but above the current x.
    hint = "After each line search, replace `value` too. The next search must beat the value at "
    hint += "the current x, and not the value at the start."
    check_steps(project, np.array([0.0, 1]), [hint] * 3)


def test_stopping(project):
    """lbfgs, to the end"""
    inputs = {"objective": rosenbrock, "start": np.array([-1.2, 1])}
    hint = "It should take about 40 steps. Stop early only if no entry of abs(g) exceeds tol."
    expect(project.lbfgs, inputs, np.ones(2), hint=hint, atol=1e-4)
    inputs = {"objective": square, "start": np.zeros(2), "memory": 10, "max_iter": 5, "tol": 0.0}
    hint = "Test the gradient first, with <=, before you divide by its length."
    expect(project.lbfgs, inputs, np.zeros(2), hint=hint)
    inputs = {"objective": slope_with_the_wrong_sign, "start": np.zeros(1)}
    expect(project.lbfgs, inputs, np.zeros(1), hint="Stop where you are if the search gives up.")
