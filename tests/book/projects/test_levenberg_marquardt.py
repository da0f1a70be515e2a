import numpy as np

from tests.book.checks import call, compare, expect, require

MISTAKES = [
    ("J.T @ r + penalty * x", "J.T @ r"),
    (" + penalty * (point @ point)", ""),
    ("(penalty + mu) * np.eye(len(x))", "(penalty + mu + 1) * np.eye(len(x))"),
    ("cost(trial) < to_beat", "not cost(trial) >= to_beat"),
    ("return x, damping", "return x, mu"),
    ("max(damping, 1e-12 * curvature.max())", "damping"),
    ("new_x, damping = step_down", "new_x, _ = step_down"),
    ("eigenvalues / (eigenvalues + penalty)", "penalty / (eigenvalues + penalty)"),
    ("len(r) - gamma", "len(r)"),
    ("iteration >= 6", "True"),
    ("iteration >= 6", "iteration >= 7"),
    ("penalty = alpha / beta", "penalty = beta / alpha"),
    ("(r @ r + tiny)", "(r @ r)"),
    ("trial = x - np", "trial = x + np"),
    ("(penalty + mu) * np.eye(len(x))", "(penalty + mu)"),
    ("return trial, mu / 3", "return trial, damping / 3"),
    ("len(r) - gamma", "len(x) - gamma"),
]

A = np.array([[1.0, 0, 1], [1, 1, 0], [0, 2, 1], [1, -1, 2], [2, 1, 1], [0, 1, -1]])
Y = np.array([2.5, 0.2, 0.4, 3.1, 2.2, -2.0])


def kept_share_less_half(x):
    return np.exp(-x) - 0.5


def its_jacobian(x):
    return -np.exp(-x)[None]


def nan_below_zero(x):
    return np.exp(-x) - 0.5 if x[0] > 0 else np.full(1, np.nan)


def linear_residuals(x):
    return A @ x - Y


def linear_jacobian(x):
    return A.copy()


def ridge(penalty):
    return np.linalg.solve(A.T @ A + penalty * np.eye(3), A.T @ Y)


def by_hand(damping, residuals=kept_share_less_half):
    x = np.array([3.0])
    return {"residuals": residuals, "J": its_jacobian(x), "x": x, "penalty": 0, "damping": damping}


def landing(damping, x=3.0):
    return np.array([x + np.exp(-x) * (np.exp(-x) - 0.5) / (np.exp(-2 * x) + damping)])


def test_step(project):
    """step_down"""
    hint = "The chapter's example: s solves (J.T J + mu I) s = -J.T r. Return x + s and mu / 3."
    expect(project.step_down, by_hand(0.01), (landing(0.01), 0.01 / 3), hint=hint)
    hint = "Two trials overshoot. Multiply mu by 10 after each; return a third of the last mu."
    expect(project.step_down, by_hand(1e-4), (landing(0.01), 0.01 / 3), hint=hint)
    hint = "Accept a trial only if new cost < old cost, which is False for NaN."
    expect(project.step_down, by_hand(1e-3, nan_below_zero), (landing(0.01), 0.01 / 3), hint=hint)


def test_penalty(project):
    """step_down, with a penalty"""
    x = ridge(0)
    # The damped step minimises one longer sum of squares.
    table = np.vstack([A, 2 * np.eye(3), 3 * np.eye(3)])
    expected = np.linalg.lstsq(table, np.r_[Y, np.zeros(3), 3 * x])[0]
    expect(
        project.step_down,
        {"residuals": linear_residuals, "J": A, "x": x, "penalty": 4.0, "damping": 9.0},
        (expected, 3.0),
        hint="The penalty enters three places: the gradient, the diagonal of J.T @ J, and the cost "
        "by which a trial is judged. To add to the diagonal alone, multiply by np.eye(n).",
    )


def test_guards(project):
    """step_down, at a minimum and with two parameters that do one job"""

    def sum_less_two(x):
        return np.array([x.sum() - 2])

    inputs = {"residuals": sum_less_two, "J": np.ones((1, 2)), "x": np.ones(2), "penalty": 0}
    hint = "An equal cost is no gain. After 30 trials, return x and the damping as they came."
    expect(project.step_down, inputs | {"damping": 0.01}, (np.ones(2), 0.01), hint=hint)
    inputs |= {"x": np.zeros(2), "damping": 1e-14}
    x, damping = call(project.step_down, inputs)
    hint = "Before the first trial, raise the damping to 1e-12 times the largest entry of J.T @ J."
    compare("the next damping", damping, 1e-12 / 3, hint=hint, inputs=inputs, atol=0)
    compare("the new x", x, np.ones(2), hint=hint, inputs=inputs, atol=0.01)


def test_levenberg_marquardt(project):
    """levenberg_marquardt"""
    inputs = {"residuals": kept_share_less_half, "jacobian": its_jacobian, "start": np.array([3.0])}
    expect(
        project.levenberg_marquardt,
        inputs | {"penalty": 0.0, "damping": 0.03, "max_iter": 2},
        landing(0.01, landing(0.03)[0]),
        hint="Take a new Jacobian for each step, and hand on the damping that the last returned.",
    )
    hint = "Repeat until a step fails, or max_iter have been taken. Return x alone."
    expect(project.levenberg_marquardt, inputs, np.log([2.0]), hint=hint)
    inputs = {"residuals": linear_residuals, "jacobian": linear_jacobian, "start": np.zeros(3)}
    hint = "Pass the penalty on to each step."
    expect(project.levenberg_marquardt, inputs | {"penalty": 2.0}, ridge(2), hint=hint, atol=1e-6)


def test_effective_parameters(project):
    """effective_parameters"""
    inputs = {"curvature": np.array([[50.0, 49], [49, 50]]), "penalty": 1.0}
    hint = "The eigenvalues are 99 and 1. They are not the diagonal's entries."
    expect(project.effective_parameters, inputs, 1.49, hint=hint)
    inputs = {"curvature": np.diag([1.0, -1e-16]), "penalty": 2e-16}
    expect(project.effective_parameters, inputs, 1.0, hint="Raise a negative eigenvalue to zero.")


def test_precisions(project):
    """bayesian_regularisation: the first iterations"""
    inputs = {"residuals": linear_residuals, "jacobian": linear_jacobian, "start": np.zeros(3)}
    inputs |= {"damping": 0.01, "max_iter": 6}
    x, gamma = ridge(0.1), np.trace(A @ np.linalg.solve(A.T @ A + 0.1 * np.eye(3), A.T))
    found = call(project.bayesian_regularisation, inputs)
    hint = "Return (x, alpha, beta, gamma)."
    compare("the number of results", len(found), 4, hint=hint, inputs=inputs)
    for what, actual, expected, hint in [
        ("x", found[0], x, "Each of the first six iterations uses the penalty 0.1."),
        ("gamma", found[3], gamma, "Use the penalty with which the step was taken."),
        ("alpha", found[1], gamma / (x @ x), "alpha is gamma over the sum of squared parameters."),
        ("beta", found[2], (6 - gamma) / np.sum((A @ x - Y) ** 2), "len(r) - gamma goes on top."),
    ]:
        compare(what, actual, expected, hint=hint, inputs=inputs, rtol=1e-5)

    # Heavily damped, every step succeeds, so the seventh is known exactly.
    inputs["damping"] = 3.0**6
    x, alpha, beta, _ = call(project.bayesian_regularisation, inputs)
    gradient = A.T @ (A @ x - Y) + alpha / beta * x
    seventh = x - np.linalg.solve(A.T @ A + (alpha / beta + 1) * np.eye(3), gradient)
    inputs["max_iter"] = 7
    hint = "The seventh iteration uses the alpha / beta and the damping that the sixth left."
    x = call(project.bayesian_regularisation, inputs)[0]
    compare("x", x, seventh, hint=hint, inputs=inputs)


def test_evidence(project):
    """bayesian_regularisation reaches the top of the evidence"""

    def log_evidence(alpha, beta):
        covariance = A @ A.T / alpha + np.eye(len(Y)) / beta
        return -(Y @ np.linalg.solve(covariance, Y) + np.linalg.slogdet(covariance)[1]) / 2

    inputs = {"residuals": linear_residuals, "jacobian": linear_jacobian, "start": np.zeros(3)}
    x, alpha, beta, _ = call(project.bayesian_regularisation, inputs)
    hint = "From the sixth iteration on, set the penalty to alpha / beta, whether or not the steps "
    hint += "succeeded. Keep going when a step fails."
    compare(
        "x, against the fit with your alpha / beta", x, ridge(alpha / beta), hint=hint, atol=1e-5
    )
    for a, b in [(1.01, 1), (0.99, 1), (1, 1.01), (1, 0.99)]:
        require(
            log_evidence(alpha, beta) > log_evidence(a * alpha, b * beta),
            f"ln(evidence) at your alpha = {alpha:.5g} and beta = {beta:.5g}",
            inputs=inputs,
            expected=f"above {log_evidence(a * alpha, b * beta):.6f}, its value 1 per cent away",
            actual=log_evidence(alpha, beta),
            hint=hint,
        )


def test_perfect_fit(project):
    """bayesian_regularisation, with no noise and more parameters than tests"""

    def wide_jacobian(x):
        return A.T.copy()

    for y in [np.array([1.0, 2, 3]), np.zeros(3)]:

        def wide_residuals(x, y=y):
            return A.T @ x - y

        inputs = {"residuals": wide_residuals, "jacobian": wide_jacobian, "start": np.zeros(6)}
        with np.errstate(all="ignore"):
            x, alpha, beta, _ = call(project.bayesian_regularisation, inputs)
        require(
            np.isfinite(x).all() and 0 < alpha < np.inf and 0 < beta < np.inf,
            f"alpha and beta, for the targets {y}",
            inputs=inputs,
            expected="both finite and above zero",
            actual=(alpha, beta),
            hint="Add 1e-12 above and below each fraction, and keep m - gamma from going negative.",
        )
