import warnings

import numpy as np

from scratch.learn import SVR
from tests.book.checks import call, compare, expect, require

MISTAKES = [
    ("(differences**2).sum(axis=2)", "np.sqrt((differences**2).sum(axis=2))"),
    ("epsilon * np.abs(beta).sum()", "epsilon * beta.sum()"),
    ("np.maximum(0, np.abs(errors) - epsilon)", "(np.abs(errors) - epsilon)"),
    ("beta >= 0", "beta > 0"),
    ("np.where(beta < C, floors, -np.inf)", "floors"),
    ("np.maximum(floors[i] - ceilings, 0)", "floors[i] - ceilings"),
    ("(gaps**2 / curvatures).argmax()", "gaps.argmax()"),
    ("-beta_i if beta_i < 0 else C - beta_i", "C - beta_i"),
    ("beta_j > 0", "beta_j >= 0"),
    ("y.copy()", "y"),
    ("residuals -= t", "residuals += t"),
    ("@ beta + b\n", "@ beta\n"),
    ("K.diagonal() - 2 * K[i]", "K.diagonal() - K[i]"),
    ("gaps**2 / curvatures", "gaps / curvatures"),
    ("floors.max() - ceilings.min())", "abs(floors.max() - ceilings.min()))"),
    ("len(history) > max_steps", "len(history) >= max_steps"),
    ("(floors.max() + ceilings.min()) / 2", "residuals.mean()"),
]

LINEAR = np.outer([0.0, 1, 2], [0.0, 1, 2])
BY_HAND = {"K": LINEAR, "y": np.array([0.0, 1, 5]), "C": 3.5, "epsilon": 0.5}


def test_kernel(project):
    """rbf"""
    inputs = {"A": np.array([[0.0, 0], [1, 2]]), "B": np.array([[0.0, 0], [1, 0], [3, 1]])}
    expected = np.exp(-0.5 * np.array([[0.0, 1, 10], [5, 4, 5]]))
    hint = "Use the squared distance, summed over the columns. Row i of the result is for A[i]."
    expect(project.rbf, {**inputs, "gamma": 0.5}, expected, hint=hint)


def test_objectives(project):
    """dual and primal (the end of chapter 3)"""
    beta, y = np.array([-0.25, 0, 0.25]), np.array([0.0, 2, 4])
    hint = "The three terms are 0.125, -1 and 0.25. The last sums the sizes of the multipliers."
    expect(project.dual, {"beta": beta, "K": LINEAR, "y": y, "epsilon": 0.5}, -0.625, hint=hint)
    for b, expected in [(1.5, 0.625), (0.0, 0.125 + 0.25 * 3.5)]:
        inputs = {"beta": beta, "b": b, "K": LINEAR, "y": y, "C": 0.25, "epsilon": 0.5}
        hint = "The errors are y - (K @ beta + b). A row inside the tube pays 0, and never less."
        expect(project.primal, inputs, expected, hint=hint)


def test_floors_and_ceilings(project):
    """floors_and_ceilings"""
    beta, residuals = np.array([2.0, 1, 0, -1, -2]), np.array([10.0, 20, 30, 40, 50])
    expect(
        project.floors_and_ceilings,
        {"beta": beta, "residuals": residuals, "C": 2.0, "epsilon": 0.5},
        (np.array([-np.inf, 19.5, 29.5, 40.5, 50.5]), np.array([9.5, 19.5, 30.5, 40.5, np.inf])),
        hint="These five rows are the five lines of chapter 4's table, in order.",
    )


def test_choose_pair(project):
    """choose_pair"""
    # Each case adds one difficulty, so that its hint names the cause. Only the last has a g < 0.
    pair = np.array([[1, 0.25], [0.25, 4]])
    formulas = (
        "i has the highest floor, g = floors[i] - ceilings[j], and eta = K[i, i] + K[j, j]"
        " - 2 * K[i, j], raised to at least 1e-12 (it is 0 for j = i)."
    )
    second_order = "Take the largest g**2 / eta, which need not be at the lowest ceiling."
    negative = (
        "Here the last row has g = -1, which looks attractive once it is squared. Give every row"
        " with a negative g the score 0, row i included."
    )
    for floors, ceilings, K, expected, hint in [
        ([0, 3], [1, 3], pair, (1, 0, 2, 4.5), formulas),
        ([3, 0], [3, 1], np.ones((2, 2)), (0, 1, 2, 1e-12), "Raise a zero curvature to 1e-12."),
        ([-0.5, 0.5, 4.5], [0.5, 1.5, 4.5], LINEAR, (2, 1, 3, 1), second_order),
        ([-0.5, 2, 4.5], [0.5, 3, 4.5], LINEAR, (2, 0, 4, 4), "Square g: the score is g**2 / eta."),
        ([-0.5, 0.5, 4.5], [0.5, 1.5, 5.5], LINEAR, (2, 1, 3, 1), negative),
    ]:
        inputs = {"floors": np.array(floors, float), "ceilings": np.array(ceilings, float), "K": K}
        hint += " Return i, j, gap, curvature."
        expect(project.choose_pair, inputs, expected, hint=hint, atol=0)


def test_step_length(project):
    """step_length"""
    for beta_i, beta_j, gap, expected, hint in [
        (1.0, -1.0, 4.0, 2.0, "With nothing in the way, the step is gap / curvature."),
        (0.0, 0.0, 4.0, 2.0, "A multiplier that starts at zero may leave it."),
        (4.5, -1.0, 4.0, 0.5, "beta_i rises, and cannot pass C."),
        (1.0, -4.0, 4.0, 1.0, "beta_j falls, and cannot pass -C."),
        (-0.5, -1.0, 4.0, 0.5, "A negative beta_i must stop when it arrives at zero."),
        (1.0, 0.25, 4.0, 0.25, "A positive beta_j must stop when it arrives at zero."),
    ]:
        inputs = {"beta_i": beta_i, "beta_j": beta_j, "gap": gap, "curvature": 2.0, "C": 5.0}
        expect(project.step_length, inputs, expected, hint=hint)


def test_by_hand(project):
    """smo, on the three points that chapter 4 solves by hand"""
    start = "Note the KKT gap, then stop. b is midway between top floor and lowest ceiling."
    step = "Take max_steps steps. After each, r becomes r - t * (K[i] - K[j])."
    for max_steps, beta, b, history, hint in [
        (0, [0.0, 0, 0], 2.5, [4], start),
        (1, [0.0, -3, 3], -1.0, [4, 1], step),
        (9, [0.5, -3.5, 3], -0.5, [4, 1, 0], "Stop as soon as the gap is within the tolerance."),
    ]:
        inputs = {**BY_HAND, "tolerance": 0.001, "max_steps": max_steps}
        hint += f" Return beta, b, history: here {len(history) - 1} steps, and one gap more."
        with warnings.catch_warnings(action="ignore"):  # smo may warn that it ran out of steps
            expect(project.smo, inputs, (np.array(beta), b, history), hint=hint)


def test_awkward_tables(project):
    """smo, on points that all fit in the tube, and on replicates"""
    inputs = {"K": LINEAR, "y": np.array([1.0, 1, 1.6]), "C": 1.0, "epsilon": 0.5}
    inputs |= {"tolerance": 0.001, "max_steps": 9}
    hint = "The KKT gap is negative at the start, so take no step. Record the gap with its sign."
    with warnings.catch_warnings(action="ignore"):
        expect(project.smo, inputs, (np.zeros(3), 1.3, [-0.4]), hint=hint)

    inputs = {"K": np.ones((3, 3)), "y": np.array([1.0, 2, 3]), "C": 1.0, "epsilon": 0.1}
    hint = "Equal inputs have no curvature, so the step runs to the limit."
    beta, b, _ = call(project.smo, inputs)
    compare("beta and b", (beta, b), (np.array([-1.0, 0, 1]), 2.0), inputs=inputs, hint=hint)


def test_fit(project):
    """fit_svr, against the library"""
    generator = np.random.default_rng(0)
    X, X_new = generator.normal(size=(60, 3)), generator.normal(size=(5, 3))
    y = 150 + 30 * np.sin(X[:, 0]) + 10 * X[:, 1] + generator.normal(0, 3, 60)
    inputs = {"X": X, "y": y, "C": 20.0, "epsilon": 2.0, "gamma": 0.3}
    predict = call(project.fit_svr, inputs)
    hint = "Return a function of X_new, which computes rbf(X_new, X, gamma) @ beta + b."
    require(callable(predict), "fit_svr", expected="a function", actual=predict, hint=hint)
    expected = SVR(C=20, epsilon=2, gamma=0.3, tol=1e-8).fit(X, y).predict(X_new)
    actual = call(predict, {"X_new": X_new})
    compare("predict(X_new)", actual, expected, inputs=inputs, hint=hint, atol=0.02)
