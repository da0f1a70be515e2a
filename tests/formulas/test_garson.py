"""Garson's and Olden's importance of a network's inputs (chapter 11)."""

import numpy as np
from numpy.testing import assert_allclose

from scratch import explain as full
from scratch.plain import garson as plain
from scratch.studies.heave.published import INPUT_WEIGHTS, OUTPUT_WEIGHTS
from tests.formulas import both


@both("garson", plain.garson, full.garson)
def test_shares_by_hand(garson):
    """shareᵢ ∝ Σⱼ |vⱼ| |wᵢⱼ| / Σₖ|wₖⱼ|. The units give 1 and 3, then 1 and 1, then nothing."""
    w, v = np.array([[-1.0, 5, 0], [3, -5, 0]]), np.array([4.0, -2, 9])
    assert_allclose(garson(w, v), [2 / 6, 4 / 6])


@both("garson", plain.garson, full.garson)
def test_the_heave_papers_shares(garson):
    """The weights of its Table 4 give its Table 6: 65.41 % for k₀, and 34.59 % for λs."""
    assert (100 * garson(INPUT_WEIGHTS, OUTPUT_WEIGHTS)).round(2).tolist() == [65.41, 34.59]


@both("olden", plain.olden, full.olden)
def test_olden_is_a_slope(olden):
    """Σⱼ wᵢⱼ vⱼ = ∂ŷ/∂xᵢ at x = 0, for a tanh network without biases."""
    slopes = np.tanh(1e-6 * INPUT_WEIGHTS) @ OUTPUT_WEIGHTS / 1e-6
    assert_allclose(olden(INPUT_WEIGHTS, OUTPUT_WEIGHTS), slopes)
