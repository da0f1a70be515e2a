import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from scratch.learn.cuts import (
    RESIDUAL_UNIT,
    Runs,
    SegmentedSort,
    best_cuts,
    cut_gain,
    describe_nodes,
    threshold_between,
)


def squared_error(y, weights):
    return weights @ (y - np.average(y, weights=weights)) ** 2


@pytest.mark.exercise(cut_gain, mistake=("left_weight * right_weight", "left_weight**2"))
def test_gain_is_the_error_before_less_the_error_after():
    y, w = np.array([3.0, 1.0, 4.0, 1.0, 5.0, 9.0]), np.array([1.0, 2, 1, 3, 1, 2])
    left_sum = np.cumsum(w * (y - np.average(y, weights=w)))[:-1]
    left_weight = np.cumsum(w)[:-1]
    after = [squared_error(y[:k], w[:k]) + squared_error(y[k:], w[k:]) for k in range(1, 6)]
    assert_allclose(
        cut_gain(left_sum, left_weight, w.sum() - left_weight),
        squared_error(y, w) - np.array(after),
        err_msg="The gain is the node's squared error less that of both children.",
    )


@pytest.mark.exercise.with_args(threshold_between)
def test_threshold_is_the_midpoint():
    thresholds = threshold_between(np.array([16.0, -3.0]), np.array([18.0, 1.0]))
    assert_allclose(thresholds, [17, -1], err_msg="The threshold lies halfway between the values.")


@pytest.mark.exercise(threshold_between, mistake=("middle < upper", "middle <= upper"))
def test_threshold_parts_neighbouring_floats():
    lower = np.array([1.0, 1 + 2.0**-52, -1 - 2.0**-52, -1 - 2.0**-51, 0.0, 5e-324])
    upper = np.nextafter(lower, np.inf)
    assert_array_equal(
        threshold_between(lower, upper),
        lower,
        err_msg="No float lies between these pairs, so only `lower` has lower <= t < upper.",
    )


def test_each_node_is_described_at_its_own_scale():
    targets = np.array([1e9, 1e9 + 3, 1e-9, 4e-9, 0.3, 0.1 + 0.2])
    weights, runs = np.array([2, 1, 2, 1, 1, 1]), Runs(np.array([2, 2, 2]))
    mean, error, residuals = describe_nodes(targets, weights, runs)
    assert_allclose(mean, [1e9 + 1, 2e-9, 0.3], rtol=1e-15)
    assert_allclose(error, [6, 6e-18, 0], rtol=1e-14)
    assert_allclose(RESIDUAL_UNIT * residuals, np.array([-2, 2, -2, 2, 0, 0]) / 6**0.5, rtol=1e-14)


@pytest.mark.parametrize(
    ("highest_rank", "key_type"),
    [(3, np.int32), (2**24 - 1, np.int32), (2**24, np.int64), (2**56, object)],
)
def test_a_segmented_sort_is_a_stable_sort_of_each_run_whatever_the_width_of_its_keys(
    highest_rank, key_type
):
    runs = Runs(np.array([15, 1, 2, 9, 15, 3, 7, 15]))
    ranks = np.random.default_rng(0).choice([0, 1, highest_rank], len(runs.owner))
    sort = SegmentedSort(runs, highest_rank)
    order, rises = sort.by(ranks)
    assert sort.unranked_keys.dtype == key_type
    assert_array_equal(order, np.lexsort([ranks, runs.owner]))
    assert_array_equal(rises, (np.diff(ranks[order]) > 0) | (np.diff(runs.owner) > 0))


def test_the_best_gain_wins_and_the_first_of_those_that_tie():
    gains = np.array([[0.2, -1, 0.1, 0.5, -1, -1], [0.9, -1, 0.5 + 1e-15, 0.5, -1, -1]])
    best, row, column = best_cuts(gains, Runs(np.array([2, 3, 1])))
    assert_allclose(best, [0.9, 0.5, -1])
    assert (row.tolist(), column.tolist()) == ([1, 0, 0], [0, 3, 5])
