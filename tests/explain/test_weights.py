import numpy as np
import pytest

from scratch.explain import garson, olden
from scratch.explain.weights import garson_contributions
from scratch.numerics.checks import InputError
from scratch.studies.heave.published import INPUT_WEIGHTS, OUTPUT_WEIGHTS

# The heave paper's Table 6.
CONTRIBUTIONS = [[0.2668, 0.9549, 0.4352, 0.7281, 0.2407], [0.3032, 0.2114, 0.0104, 0.5201, 0.3431]]


@pytest.mark.exercise(garson_contributions, mistake=("np.abs(output_weights)", "output_weights"))
def test_every_cell_of_the_heave_papers_table_6():
    contributions = garson_contributions(INPUT_WEIGHTS, OUTPUT_WEIGHTS)
    np.testing.assert_allclose(contributions, CONTRIBUTIONS, atol=5e-5)
    np.testing.assert_allclose(contributions.sum(axis=1), [2.6257, 1.3882], atol=5e-5)


def test_the_heave_papers_formula_as_printed_gives_impossible_shares():
    totals = (INPUT_WEIGHTS / INPUT_WEIGHTS.sum(axis=0)) @ OUTPUT_WEIGHTS
    assert (100 * totals / totals.sum()).round().tolist() == [-1957, 2057]


@pytest.mark.exercise.with_args(garson_contributions)
def test_a_dead_unit_contributes_nothing():
    contributions = garson_contributions(np.array([[1.0, 0], [3, 0]]), np.array([2.0, 5]))
    np.testing.assert_allclose(contributions, [[0.5, 0], [1.5, 0]])


def test_output_weights_may_be_a_column():
    np.testing.assert_allclose(olden([[1], [3]], [[2]]), [2, 6])


@pytest.mark.parametrize("measure", [garson, olden])
def test_transposed_weights_are_refused(measure):
    with pytest.raises(InputError, match=r"\(n_inputs, 5\)"):
        measure(INPUT_WEIGHTS.T, OUTPUT_WEIGHTS)


def test_a_network_with_no_live_path_is_refused():
    with pytest.raises(InputError, match="No weight links"):
        garson([[1, 0], [3, 0]], [0, 4])
