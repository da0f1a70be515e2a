import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratch.learn import PCA, LinearRegression, MLPRegressor, StandardScaler, make_pipeline
from scratch.learn.pca import components_for_share, covariance_matrix
from scratch.numerics.checks import InputError


def correlated_table(seed, n_rows=50, n_features=5):
    random = np.random.default_rng(seed)
    return random.normal(size=(n_rows, n_features)) @ random.normal(size=(n_features,) * 2) + 3


@pytest.mark.exercise(covariance_matrix, mistake=("(len(X) - 1)", "len(X)"))
@pytest.mark.parametrize("offset", [0, 1e9])
def test_covariance_by_hand(offset):
    X = np.array([[1.0, 2.0], [2.0, 6.0], [3.0, 4.0]]) + offset
    assert_allclose(covariance_matrix(X), [[1, 1], [1, 4]])


@pytest.mark.exercise(components_for_share, mistake=(" + 1", ""))
@pytest.mark.parametrize(("share", "count"), [(0.1, 1), (0.5, 1), (0.51, 2), (0.75, 2), (0.9, 4)])
def test_fewest_components_that_hold_a_share(share, count):
    assert components_for_share(np.array([4.0, 2.0, 1.0, 1.0]), share) == count


def test_all_the_components_are_orthonormal_and_give_the_table_back():
    X = correlated_table(1)
    pca = PCA().fit(X)
    assert_allclose(pca.components_ @ pca.components_.T, np.eye(5), atol=1e-12)
    assert_allclose(pca.inverse_transform(pca.transform(X)), X)
    assert pca.explained_variance_ratio_.sum() == pytest.approx(1)


def test_a_share_keeps_just_enough():
    shares = PCA(0.9).fit(correlated_table(2)).explained_variance_ratio_
    assert shares[:-1].sum() < 0.9 <= shares.sum()


def test_a_large_offset_changes_nothing():
    X = np.random.default_rng(0).normal(size=(50, 2))
    assert_allclose(PCA().fit(X + 1e9).explained_variance_, PCA().fit(X).explained_variance_, 1e-6)


def test_a_table_without_variance_gives_zeros():
    pca = PCA(0.9).fit(np.ones((4, 3)))
    assert pca.explained_variance_ratio_.tolist() == [0]


@pytest.mark.parametrize("n_components", [0, 6, 1.0, -0.5, "mle"])
def test_impossible_count_is_named(n_components):
    with pytest.raises(InputError, match="n_components"):
        PCA(n_components).fit(correlated_table(0))


@pytest.mark.parametrize("first", [[], [StandardScaler()]])
@pytest.mark.parametrize(
    "model", [LinearRegression(), MLPRegressor(3, "tanh", solver="bayes", random_state=0)], ids=type
)
def test_fractions_that_add_up_to_100_leave_no_rounding_to_learn_from(first, model):
    generator = np.random.default_rng(0)
    X = 100 * generator.dirichlet([3, 3, 3], 60)
    y = X @ [1, 2, 3] + generator.normal(size=60)
    pipeline = make_pipeline(*first, PCA(), model).fit(X, y)
    assert pipeline.predict([[33.3, 33.3, 33.3]]) == pytest.approx(200, abs=1)
    assert pipeline["pca"].explained_variance_[2] == 0


def test_more_columns_than_rows_give_the_shortest_exact_fit():
    generator = np.random.default_rng(0)
    X, y, new = generator.normal(size=(6, 20)), generator.normal(size=6), generator.normal(size=20)
    slopes = np.linalg.pinv(X - X.mean(axis=0), rcond=1e-10) @ y
    predicted = make_pipeline(PCA(), LinearRegression()).fit(X, y).predict([new])
    assert_allclose(predicted, y.mean() + (new - X.mean(axis=0)) @ slopes)


def test_a_column_in_a_tiny_unit_is_not_taken_for_rounding():
    X = np.random.default_rng(0).normal(size=(50, 2)) * [1e5, 1e-10]
    assert make_pipeline(PCA(), LinearRegression()).fit(X, X[:, 1]).score(X, X[:, 1]) > 0.999
