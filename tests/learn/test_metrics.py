import numpy as np
import pytest

from scratch.learn import mean_absolute_error, mean_squared_error, r2_score
from scratch.numerics.checks import InputError

# The errors are −1, 0, 3, 0; the truth's squared distances from its mean, 5, add up to 20.
TRUTH = np.array([2.0, 4.0, 6.0, 8.0])
PREDICTED = np.array([3.0, 4.0, 3.0, 8.0])


@pytest.mark.exercise(mean_absolute_error, mistake=("np.abs", ""))
def test_mae_is_the_mean_size_of_the_errors():
    assert mean_absolute_error(TRUTH, PREDICTED) == pytest.approx(4 / 4)
    assert mean_absolute_error(TRUTH, TRUTH + 2.5) == pytest.approx(2.5)
    as_column = mean_absolute_error(TRUTH, PREDICTED[:, None])
    assert as_column == pytest.approx(4 / 4), "Flatten a column, or it broadcasts to every pair."


@pytest.mark.exercise(r2_score, mistake=("np.var(truth)", "np.var(y_pred)"))
def test_r2_compares_the_errors_with_those_of_the_mean():
    assert r2_score(TRUTH, PREDICTED) == pytest.approx(1 - 10 / 20)
    assert r2_score(TRUTH, TRUTH) == pytest.approx(1)
    assert r2_score(TRUTH, np.full(4, 5.0)) == pytest.approx(0)
    assert r2_score(TRUTH, TRUTH[::-1]) == pytest.approx(1 - 80 / 20)


@pytest.mark.exercise.with_args(r2_score)
def test_r2_of_a_constant_truth_is_one_if_exact_and_otherwise_zero():
    constant = np.full(3, 0.1)  # its computed variance is not quite zero
    assert r2_score(constant, 2 * constant) == 0, "A constant truth, missed, scores 0."
    assert r2_score(constant, constant) == 1, "A constant truth, predicted exactly, scores 1."


def test_a_column_is_not_broadcast_against_a_row():
    assert mean_squared_error([1, 2, 3], [[1], [2], [3]]) == 0


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ([1], "y_pred has 1 values for 3 rows"),
        ([1, np.nan, 3], r"y_pred\[1\] is nan"),
        ([], "y_pred is empty"),
        ([[1, 2, 3]], r"y_pred has shape \(1, 3\)"),
        (["a", "b", "c"], "y_pred must hold real numbers"),
        ([1j, 2, 3], "y_pred must hold real numbers"),
        (np.ma.array([1, 2, 3], mask=[0, 1, 0]), "y_pred has masked values"),
    ],
)
def test_bad_predictions_are_named(predicted, message):
    with pytest.raises(InputError, match=message):
        mean_squared_error([1, 2, 3], predicted)
