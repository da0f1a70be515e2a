import numpy as np

from tests.book.checks import call, compare, expect, require

MISTAKES = [
    (
        "np.abs(prediction_errors(y, predicted)).mean()",
        "np.abs(prediction_errors(y, predicted).mean())",
    ),
    ("np.var(y)", "np.var(predicted)"),
    ("X - reference.mean(axis=0)", "X - X.mean(axis=0)"),
    ("reference.std(axis=0)", "reference.std(axis=0, ddof=1)"),
    ("np.where(varies, reference.std(axis=0), 1.0)", "reference.std(axis=0)"),
    ("fit(X[~held_out], y[~held_out])", "fit(X, y)"),
    (
        "(prediction_errors(y, predicted) ** 2).mean()",
        "(prediction_errors(y, predicted) ** 2).sum()",
    ),
    ("rmse(y, predicted) ** 2", "rmse(y, predicted)"),
    ("reference.min(axis=0) < reference.max(axis=0)", "reference.std(axis=0) > 0"),
    ("np.unique(folds)", "range(int(folds.max()))"),
    ("np.empty(len(y))", "np.zeros_like(folds, dtype=int)"),
]

FOUR = {"y": np.array([100.0, 120, 160, 220]), "predicted": np.array([110.0, 120, 170, 200])}


def test_errors(project):
    """rmse and mae"""
    expect(project.rmse, FOUR, 150**0.5, hint="Square the errors, average, then take the root.")
    expect(project.mae, FOUR, 10.0, hint="Remove the signs before you average.")
    three = {"y": np.array([1.0, 2, 3]), "predicted": np.array([2.0, 4, 5])}
    expect(project.rmse, three, 3**0.5, hint="Divide by the number of rows.")
    expect(project.mae, three, 5 / 3, hint="Take the mean of the absolute errors.")


def test_r2(project):
    """r2"""
    hint = "Return 1 - SSE/SST. SSE sums the squared errors (600), and SST (y - mean(y))**2 (8400)."
    expect(project.r2, FOUR, 1 - 600 / 8400, hint=hint)
    backwards = {"y": FOUR["y"], "predicted": FOUR["y"][::-1]}
    expect(project.r2, backwards, 1 - 32000 / 8400, hint="1 - SSE/SST can be negative.")


def test_standardise(project):
    """standardise"""
    table = np.array([[16.0, 50], [20, 150]])
    hint = "Work down the columns (axis=0). The variance divides by n, not by n - 1."
    expected = np.array([[-1.0, -1], [1, 1]])
    expect(project.standardise, {"X": table, "reference": table}, expected, hint=hint)
    new = {"X": np.array([[22.0, 100]]), "reference": table}
    hint = "Take the mean and the standard deviation from `reference`, not from X."
    expect(project.standardise, new, np.array([[2.0, 0]]), hint=hint)


def test_constant_column(project):
    """standardise, with a column that never varies"""
    flat = {"X": np.array([[1.1]]), "reference": np.full((3, 1), 0.1)}
    hint = "Divide such a column by 1. Its std is not exactly 0, so compare its min and max."
    expect(project.standardise, flat, np.array([[1.0]]), hint=hint)


def test_cross_validate(project):
    """cross_validate"""

    def fit_mean_plus_input(X, y):
        return lambda X_new: y.mean() + X_new[:, 0]

    inputs = {
        "fit": fit_mean_plus_input,
        "X": np.array([[0.1], [0.2], [0.3], [0.4], [0.5]]),
        "y": np.array([10.0, 20, 30, 40, 80]),
        "folds": np.array([1, 0, 2, 1, 0]),
    }
    predicted = call(project.cross_validate, inputs)
    require(
        np.shape(predicted) == (5,),
        "what cross_validate returns",
        inputs=inputs,
        expected="one prediction for each row, shape (5,)",
        actual=predicted,
        hint="Return the predictions, not a score.",
    )
    require(
        np.asarray(predicted).dtype.kind == "f",
        "the type of the predictions",
        expected="floats",
        actual=predicted,
        hint="An array of integers drops the decimals. Start from np.zeros(len(y)).",
    )
    compare(
        "the held-out predictions, from a model that says mean(training y) + the row's input",
        predicted,
        np.array([130 / 3, 80 / 3, 37.5, 130 / 3, 80 / 3]) + inputs["X"][:, 0],
        inputs=inputs,
        hint="For every fold, the last included, fit on the rows of the other folds only. "
        "Put each prediction in its own row.",
    )
