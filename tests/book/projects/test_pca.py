import numpy as np

from tests.book.checks import call, compare, expect, require

MISTAKES = [
    ("X - X.mean(axis=0)\n", "X\n"),
    ("(len(X) - 1)", "len(X)"),
    ("eigenvalues[::-1]", "eigenvalues"),
    ("eigenvectors.T[::-1]", "eigenvectors[::-1]"),
    ("np.abs(component).round(6).argmax()", "0"),
    ("X_new - mean", "X_new - X_new.mean(axis=0)"),
    ("X - X.mean(axis=0)\n", "X - X.mean()\n"),
    ("np.array(signs)[:, None]", "np.array(signs)"),
    ("components[:n_components].T", "components[:, :n_components]"),
    ("(X_new - mean) @", "X_new @"),
]

# A table made from known scores on known axes, so that the answer is exact.
AXES = np.array([[2.0, 3, 6], [-3, 6, -2], [6, 2, -3]]) / 7
SCORES = np.array([[21.0, 14, 7], [21, -14, -7], [-21, 14, -7], [-21, -14, 7]])
MEAN = np.array([100.0, 200, 300])
TABLE = MEAN + SCORES @ AXES


def test_covariance(project):
    """covariance"""
    moisture = np.array([[15.0, 17], [17, 15], [19, 21], [21, 19]])
    expected = np.array([[20.0, 12], [12, 20]]) / 3
    hint = "Centre each column, and divide by n - 1."
    expect(project.covariance, {"X": moisture}, expected, hint=hint)
    hint = "Each column has a mean of its own: use axis=0."
    expect(project.covariance, {"X": moisture + np.array([0, 10])}, expected, hint=hint)
    hint = "Subtract the means before you multiply, or rounding swamps the result."
    expect(project.covariance, {"X": moisture + 1e9}, expected, hint=hint)


def test_components(project):
    """principal_components"""
    inputs = {"X": TABLE}
    variances, components = call(project.principal_components, inputs)
    hint = "The variances are the eigenvalues themselves, and eigh gives the smallest first."
    compare("the variances", variances, (SCORES**2).sum(axis=0) / 3, inputs=inputs, hint=hint)
    hint = "eigh gives the eigenvectors as columns. We want rows, in the order of the variances."
    compare("the components, signs aside", np.abs(components), abs(AXES), inputs=inputs, hint=hint)


def test_signs(project):
    """principal_components, with their signs fixed"""
    for order in ([0, 1, 2], [2, 0, 1], [1, 2, 0]):
        inputs = {"X": TABLE[:, order]}
        _, components = call(project.principal_components, inputs)
        hint = "Flip each row (not column) whose entry of largest absolute value is negative."
        compare("the components", components, AXES[:, order], inputs=inputs, hint=hint)


def test_transform(project):
    """fit_pca"""
    inputs = {"X": TABLE, "n_components": 2}
    transform = call(project.fit_pca, inputs)
    hint = "Return a function of X_new, which gives one column for each component that is kept."
    require(callable(transform), "fit_pca", expected="a function", actual=transform, hint=hint)
    for X_new, expected, advice in [
        (TABLE, SCORES[:, :2], "Centre the rows, and dot each with the first ROWS of components."),
        (MEAN + 7 * AXES[:1], np.array([[7.0, 0]]), "Subtract the means of X, not of X_new."),
    ]:
        actual, shown = call(transform, {"X_new": X_new}), {**inputs, "X_new": X_new}
        compare("transform(X_new)", actual, expected, inputs=shown, hint=advice)
