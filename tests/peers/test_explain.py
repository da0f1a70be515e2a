import numpy as np
import pytest

from scratch.explain import pearson, regression_table
from scratch.learn import LinearRegression
from scratch.numerics.sampling import BITS, MAX_DIMENSIONS, direction_numbers
from scratch.numerics.student_t import two_sided_p_value
from tests.explain.known_functions import g_function, ishigami

stats = pytest.importorskip("scipy.stats")


@pytest.mark.parametrize("freedom", [1, 2, 3, 10, 249, 10**4, 10**6])
def test_p_values_match_scipy(freedom):
    t = np.logspace(-4, 1.5, 100)
    np.testing.assert_allclose(two_sided_p_value(t, freedom), 2 * stats.t.sf(t, freedom), 1e-10)


@pytest.mark.parametrize("slope", [0, 0.3, 5])
def test_correlation_and_regression_match_scipy(slope):
    x, noise = np.random.default_rng(0).normal(size=(2, 60))
    y = slope * x + noise
    ours, table, line = pearson(x, y), regression_table(x, y), stats.linregress(x, y)
    np.testing.assert_allclose([ours.r[0, 1], ours.p_values[0, 1]], stats.pearsonr(x, y), 1e-10)
    np.testing.assert_allclose(table.standard_errors, [line.intercept_stderr, line.stderr], 1e-10)
    np.testing.assert_allclose(table.p_values[1], line.pvalue, 1e-10)


def test_least_squares_matches_scikit_learn():
    linear_model = pytest.importorskip("sklearn.linear_model")
    generator = np.random.default_rng(1)
    X, y = generator.normal(2, 3, (80, 6)), generator.normal(size=80)
    theirs = linear_model.LinearRegression().fit(X, y)
    np.testing.assert_allclose(LinearRegression().fit(X, y).coef_, theirs.coef_, 1e-9)


@pytest.mark.slow
def test_direction_numbers_match_scipy():
    points = stats.qmc.Sobol(MAX_DIMENSIONS, scramble=False).random(2**14)
    # In SciPy's order, point 2^k − 1 is the k-th direction number itself.
    theirs = points[2 ** np.arange(1, 15) - 1].T
    ours = [direction_numbers(axis)[:14] for axis in range(MAX_DIMENSIONS)]
    np.testing.assert_array_equal(np.array(ours) / 2**BITS, theirs)


@pytest.mark.parametrize("known", [ishigami(), g_function()], ids=["Ishigami", "g-function"])
@pytest.mark.slow
def test_sobol_errors_are_no_larger_than_salibs_beyond_seed_noise(known):
    pytest.importorskip("SALib")
    from tests.benchmarks.sobol import our_error, salib_error

    ours = [our_error(known, 4096, seed) for seed in range(20)]
    theirs = [salib_error(known, 4096, seed, resamples=2) for seed in range(20)]
    print(f"median largest error: ours {np.median(ours):.4f}, SALib {np.median(theirs):.4f}")
    assert stats.mannwhitneyu(ours, theirs, alternative="greater").pvalue > 0.05
