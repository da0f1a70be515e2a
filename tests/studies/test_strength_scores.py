import numpy as np
import pytest

from scratch.studies.strength.scores import accuracy_of, scores_of
from scratch.studies.strength.stability import corrected_standard_error


def test_the_four_metrics_by_hand():
    scores = scores_of(np.array([1.0, 2, 6]), np.array([1.0, 5, 5]))
    assert vars(scores) == pytest.approx(
        {"r2": 1 - 10 / 14, "mae": 4 / 3, "mse": 10 / 3, "rmse": (10 / 3) ** 0.5}
    )


@pytest.mark.parametrize("rows_in_a_group", [1, 5])
@pytest.mark.slow
def test_the_intervals_cover_the_true_rmse_and_r2(rows_in_a_group):
    # Truth of variance 9, errors of variance 2 that are half shared within a group.
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(60), rows_in_a_group)
    covered = []
    for _ in range(200):
        measured = rng.normal(0, 3, 60)[groups]
        errors = rng.normal(size=60)[groups] + rng.normal(size=len(groups))
        accuracy = accuracy_of(measured, measured + errors, groups)
        intervals = {2**0.5: accuracy.rmse_interval, 1 - 2 / 9: accuracy.r2_interval}
        covered.append([low < truth < high for truth, (low, high) in intervals.items()])
    assert np.mean(covered, axis=0) == pytest.approx(0.94, abs=0.045)


def test_copies_of_a_row_do_not_narrow_the_interval():
    measured, predicted = np.random.default_rng(0).normal(size=(2, 20))
    once = accuracy_of(measured, predicted, np.arange(20))
    thrice = accuracy_of(*(np.tile(x, 3) for x in (measured, predicted, np.arange(20))))
    assert thrice.rmse_interval == pytest.approx(once.rmse_interval)


def test_one_group_gives_no_interval_and_no_errors_give_a_point():
    y = np.arange(5.0)
    alone = accuracy_of(y, y + 1, np.zeros(5, dtype=int))
    assert alone.rmse_interval is None and not alone.clearly_beats_the_mean
    assert accuracy_of(y, y, np.arange(5)).r2_interval == (1, 1)


@pytest.mark.exercise(corrected_standard_error, mistake=(" + validation_to_training", ""))
def test_the_corrected_standard_error_by_hand():
    differences = np.array([1.0, 3.0, 5.0])  # s = 2
    np.testing.assert_allclose(
        corrected_standard_error(differences, 0.0),
        2 / 3**0.5,
        err_msg="with no overlap it is s / √J, where s divides by J − 1",
    )
    np.testing.assert_allclose(
        corrected_standard_error(differences, 2 / 3), 2, err_msg="the ratio is added under the root"
    )
