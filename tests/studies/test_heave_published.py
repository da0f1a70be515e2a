import math

import numpy as np
import pytest

from scratch.numerics.checks import InputError
from scratch.soil import Laws
from scratch.studies.heave import published as paper
from scratch.studies.heave.runs import RANGES

# The heave paper's Table 5: each hidden node's bias, its two input weights and its output weight.
NODES = [
    (-0.1840, -1.3290, 1.5107, -0.5700),
    (-1.8576, 1.1272, -0.2495, -1.1663),
    (-1.0096, -0.8410, -0.0200, -0.4456),
    (-0.5137, -0.9127, 0.6520, 1.2482),
    (-0.5254, 0.7730, 1.1022, 0.5838),
]


def test_the_network_is_table_5_evaluated_node_by_node():
    def tansig(z):
        return 2 / (1 + math.exp(-2 * z)) - 1

    output = tansig(-0.4895 + sum(v * tansig(b + 0.3 * w1 - 0.7 * w2) for b, w1, w2, v in NODES))
    assert paper.published_network([[0.3, -0.7]]) == pytest.approx([output])
    exchanged = paper.READINGS["Rows exchanged"]
    assert paper.published_network([[-0.7, 0.3]], weights=exchanged) == pytest.approx([output])


def test_read_as_five_by_two_the_printed_numbers_pair_off_in_reading_order():
    first_two_units = paper.READINGS["5 × 2, along the rows"][:, :2].T
    assert first_two_units.tolist() == [[-1.3290, 1.1272], [-0.8410, -0.9127]]
    from_lambda_s = paper.READINGS["5 × 2, down the columns, λs first"][1]
    assert from_lambda_s.tolist() == [-1.3290, 1.5107, 1.1272, -0.2495, -0.8410]


@pytest.mark.parametrize("X", [[[2.5e-10, 1.2]], [[0, 0, 0]], [0.1, 0.2]])
def test_unscaled_or_misshapen_input_is_refused(X):
    with pytest.raises(InputError, match="scaled to the range"):
        paper.published_network(X)


def test_table_3_follows_from_table_2():
    r, r_inputs = np.array(paper.HEAVE_CORRELATIONS), paper.INPUT_CORRELATION
    r2 = r @ np.linalg.solve([[1, r_inputs], [r_inputs, 1]], r)
    assert r2 == pytest.approx(paper.R2, abs=0.002)
    assert 1 / (1 - r_inputs**2) == pytest.approx(paper.VIF, abs=5e-4)


def test_the_inferred_ranges_fit_table_3s_standard_errors():
    # For uniform inputs, SE = s √(VIF / n) / deviation, where the deviation is the width / √12.
    low, high = np.transpose(RANGES)
    deviation, middle = (high - low) / np.sqrt(12), (low + high) / 2
    s = np.array(paper.STANDARD_ERRORS[1:]) * deviation * np.sqrt(paper.N_RUNS / paper.VIF)
    assert s[0] == pytest.approx(s[1], rel=0.06)
    constant_error = s.mean() * np.sqrt((1 + np.sum((middle / deviation) ** 2)) / paper.N_RUNS)
    assert constant_error == pytest.approx(paper.STANDARD_ERRORS[0], rel=0.06)


def test_the_default_laws_are_the_papers_with_table_1():
    T, e, lambda_s, laws = np.array(-1.0), np.array(0.6), np.array(1.2), Laws()
    S = laws.ice_saturation(T, np.array(-2.0))
    solid, water, ice = 1 / 1.6, 0.6 * 0.25 / 1.6, 0.6 * 0.75 / 1.6  # volume fractions
    capacity = solid * 831 * 2600 + water * 4180 * 1000 + ice * 2044 * 917
    heat = capacity * T - 334.5e3 * ice * 917
    conductivity = 1.2**solid * 0.56**water * 2.24**ice

    assert S == 0.75
    assert laws.relative_permeability(np.array([-1.0, 3]), np.array(-8.0)).tolist() == [1 / 256, 1]
    assert laws.stored(T, e, e * S) / 1.6 == pytest.approx([heat, water + 0.917 * ice])
    assert laws.thermal_conductivity(T, e, e * S, lambda_s) == pytest.approx(conductivity)
