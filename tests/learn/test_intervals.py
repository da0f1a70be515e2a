import numpy as np
import pytest

from scratch.data import load_dataset
from scratch.learn import LinearRegression
from scratch.learn.intervals import conformal_intervals, conformal_quantile, effective_rows
from scratch.numerics.checks import InputError
from tests.benchmarks.interval_coverage import coverage, held_out_splits


@pytest.mark.exercise(conformal_quantile, mistake=("(n_independent + 1)", "n_independent"))
@pytest.mark.parametrize(
    ("n_scores", "n_independent", "rank"),
    [(9, 9, 9), (19, 19, 18), (20, 20, 19), (100, 100, 91), (100, 20, 95), (5, 5, 5)],
)
def test_the_quantile_allows_for_the_new_row(n_scores, n_independent, rank):
    scores = np.random.default_rng(0).permutation(n_scores) + 1.0
    found = conformal_quantile(scores, 0.9, n_independent)
    assert found == rank, f"Of the scores 1 to {n_scores} it should be {rank}, not {found}."


def test_rows_that_repeat_their_group_count_once():
    group = np.arange(10).repeat(6)
    values = np.random.default_rng(0).normal(size=10)[group]
    assert effective_rows(values, group) == pytest.approx(10)
    assert effective_rows(values, np.arange(60)) == pytest.approx(60)


NOISES = {
    "even": lambda centre, z: centre + z,
    "in proportion": lambda centre, z: centre * np.exp(0.5 * z),
    "growing, either sign": lambda centre, z: centre - 5 + 0.3 * centre * z,
    "shrinking": lambda centre, z: centre + 3 * z / centre,
    "many zeros": lambda centre, z: np.maximum(0, centre * (1 + z)),
}


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(("n_rows", "group_size"), [(30, 1), (200, 1), (200, 10)])
@pytest.mark.slow
def test_coverage_in_every_quarter(noise, n_rows, group_size):
    generator = np.random.default_rng(0)
    groups = np.arange(n_rows) // group_size

    def draw():
        centre = np.exp(generator.uniform(1, 2.5, n_rows))
        z = 0.8 * generator.normal(size=n_rows)[groups] + 0.6 * generator.normal(size=n_rows)
        return NOISES[noise](centre, z), NOISES[noise](centre, 0)

    overall, quarters = coverage(((*draw(), groups), *draw()) for _ in range(100))
    assert 0.87 <= overall <= 0.95
    assert min(quarters) >= 0.8


@pytest.mark.parametrize("name", ["concrete", "synthetic-freeze-thaw"])
def test_coverage_on_the_bundled_tables(name):
    overall, quarters = coverage(held_out_splits(LinearRegression(), load_dataset(name), repeats=2))
    assert 0.87 <= overall <= 0.95
    assert min(quarters) >= 0.8


def test_a_target_over_decades_gets_positive_bounds_in_any_unit():
    generator = np.random.default_rng(0)
    predicted = np.exp(2.5 * generator.normal(size=100))
    y = predicted * np.exp(0.5 * generator.normal(size=100))
    new = np.array([-1, 0.1, 1, 10])
    low, high = conformal_intervals(y, predicted).bounds(new)
    assert np.all(low > 0)
    np.testing.assert_allclose(np.sqrt(low * high)[1:], new[1:])
    tiny = conformal_intervals(1e-10 * y, 1e-10 * predicted).bounds(1e-10 * new)
    np.testing.assert_allclose(tiny, [1e-10 * low, 1e-10 * high])


@pytest.mark.parametrize("logarithmic", [False, True])
def test_the_width_follows_errors_that_run_straight_on_the_targets_scale(logarithmic):
    predicted = np.geomspace(1, 1e4, 200) if logarithmic else np.linspace(10, 50, 200)
    errors = np.linspace(0.1, 0.4, 200) * np.tile([1, -1], 100)
    y = predicted * np.exp(errors) if logarithmic else predicted + errors
    high = conformal_intervals(y, predicted).bounds(predicted)[1]
    widths = np.log(high / predicted) if logarithmic else high - predicted
    np.testing.assert_allclose(widths, np.abs(errors), rtol=0.06)


def test_the_caller_may_decide_the_scale():
    y = np.geomspace(1, 1e4, 20)
    assert not conformal_intervals(y, 1.1 * y, logarithmic=False).logarithmic
    with pytest.raises(InputError, match="log scale needs y above 0"):
        conformal_intervals(y - 1, y, logarithmic=True)


def test_a_perfect_model_and_a_constant_one():
    y = np.arange(10.0)
    np.testing.assert_equal(conformal_intervals(y, y).bounds([3]), ([3], [3]))
    low, high = conformal_intervals(y, np.full(10, 4.5)).bounds([4.5])
    assert low <= 0 and 9 <= high < 10


def test_too_few_rows():
    with pytest.raises(InputError, match="needs 9 rows"):
        conformal_intervals(np.arange(8), np.arange(8))


@pytest.mark.parametrize("between", [0, 1, 3])
@pytest.mark.parametrize("n_groups", [2, 3, 5])
@pytest.mark.slow
def test_a_few_groups_still_cover_a_new_one(n_groups, between):
    generator, groups = np.random.default_rng(0), np.arange(n_groups).repeat(12)

    def split():
        x = generator.uniform(-5, 5, len(groups))
        offsets = between * generator.normal(size=n_groups)[groups] + generator.normal(size=len(x))
        held_out = x + [offsets[groups != group].mean() for group in groups]
        new = x + generator.normal(0, np.hypot(between, 1), len(x))
        return (x + offsets, held_out, groups), new, x + offsets.mean()

    assert 0.89 <= coverage(split() for _ in range(100))[0] <= 0.98
