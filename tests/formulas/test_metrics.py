"""Scores, standardisation and cross-validation (chapter 1)."""

import numpy as np
from numpy.testing import assert_allclose
from pytest import approx

from scratch import learn
from scratch.plain import metrics as plain
from tests.formulas import both

# The errors are −1, 0, 3 and 0. The squared distances of Y from its mean, 5, add up to 20.
Y, PREDICTED = np.array([2.0, 4, 6, 8]), np.array([3.0, 4, 3, 8])


def full_standardise(X, reference):
    return learn.StandardScaler().fit(reference).transform(X)


def plain_leave_one_out(X, y):
    def fit_line(X, y):
        return lambda X_new: np.polyval(np.polyfit(X[:, 0], y, 1), X_new[:, 0])

    return plain.cross_validate(fit_line, X, y, folds=np.arange(len(y)))


def full_leave_one_out(X, y):
    return learn.cross_val_predict(learn.LinearRegression(), X, y, cv=len(y))


@both("rmse", plain.rmse, learn.root_mean_squared_error)
def test_root_mean_square_error(rmse):
    """RMSE = √(Σ(y − ŷ)² / n)."""
    assert rmse(Y, PREDICTED) == approx(np.sqrt((1 + 9) / 4))


@both("mae", plain.mae, learn.mean_absolute_error)
def test_mean_absolute_error(mae):
    """MAE = Σ|y − ŷ| / n."""
    assert mae(Y, PREDICTED) == approx((1 + 3) / 4)


@both("r2", plain.r2, learn.r2_score)
def test_r2_in_any_unit(r2):
    """R² = 1 − Σ(y − ŷ)² / Σ(y − ȳ)², a pure number."""
    for unit in (1, 1e-20, 1e20):
        assert r2(Y * unit, PREDICTED * unit) == approx(1 - 10 / 20)


@both("standardise", plain.standardise, full_standardise)
def test_standard_scores_in_any_unit(standardise):
    """z = (x − x̄) / σ, with the mean and σ of the training rows. For 1, 2, 3, σ² = 2/3."""
    for unit in (1, 1e-20, 1e20):
        training, new = unit * np.array([[1.0], [2], [3]]), unit * np.array([[1.0], [4]])
        assert_allclose(standardise(new, training), np.array([[-1], [2]]) / np.sqrt(2 / 3))


@both("leave_one_out", plain_leave_one_out, full_leave_one_out)
def test_cross_validation(leave_one_out):
    """Left out, row i of a least-squares fit has the error eᵢ / (1 − Hᵢᵢ), for H = A(AᵀA)⁻¹Aᵀ."""
    X, y = np.array([[0.0], [1], [2], [4], [7]]), np.array([1.0, 3, 2, 6, 7])
    A = np.c_[X, np.ones(5)]
    H = A @ np.linalg.inv(A.T @ A) @ A.T
    assert_allclose(y - leave_one_out(X, y), (y - H @ y) / (1 - H.diagonal()))
