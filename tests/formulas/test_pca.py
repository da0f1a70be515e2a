"""Principal component analysis (chapter 8)."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratch.learn import PCA
from scratch.plain import pca as plain
from scratch.plain.metrics import standardise
from tests.formulas import both


def full_components(X):
    pca = PCA().fit(X)
    return pca.explained_variance_, pca.components_


def correlated_table(seed, n_columns=5):
    generator = np.random.default_rng(seed)
    return generator.normal(size=(50, n_columns)) @ generator.normal(size=(n_columns,) * 2) + 3


@both("components_of", plain.principal_components, full_components)
@pytest.mark.parametrize("seed", range(3))
def test_it_matches_the_singular_value_decomposition(components_of, seed):
    """If X − mean = U Σ Vᵀ, the components are the rows of ±Vᵀ, with variances σ² / (n − 1)."""
    X = correlated_table(seed)
    _, sigma, Vt = np.linalg.svd(X - X.mean(axis=0))
    variances, components = components_of(X)
    assert_allclose(variances, sigma**2 / 49, rtol=1e-9)
    assert_allclose(np.abs(components @ Vt.T), np.eye(5), atol=1e-9)


@both("fit", plain.fit_pca, lambda X, kept: PCA(kept).fit(X).transform)
@pytest.mark.parametrize("kept", [1, 3, 5])
def test_what_is_lost_is_the_dropped_variance(fit, kept):
    """‖X − mean‖² − ‖scores‖² = Σσ², over the components that are dropped (Pythagoras)."""
    X = correlated_table(1)
    centred = X - X.mean(axis=0)
    lost = np.sum(centred**2) - np.sum(fit(X, kept)(X) ** 2)
    assert lost == pytest.approx(np.sum(np.linalg.svd(centred)[1][kept:] ** 2), abs=1e-9)


@both("components_of", plain.principal_components, full_components)
@pytest.mark.parametrize("n_columns", [2, 5])
def test_signs_do_not_depend_on_the_order_of_the_rows(components_of, n_columns):
    """Each component v has max v = max |v|. Two standardised columns always tie, at 1/√2."""
    for seed in range(10):
        X = correlated_table(seed, n_columns)
        X = standardise(X, X)
        _, components = components_of(X)
        assert_allclose(components_of(X[::-1])[1], components, atol=1e-9)
        assert_allclose(components.max(axis=1), np.abs(components).max(axis=1))
