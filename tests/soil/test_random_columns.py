"""A quick sample of the checks in tests/benchmarks/soil_columns.py."""

import pytest

from scratch.soil import simulate_many
from scratch.soil.meshing import cells_needed
from tests.benchmarks.soil_columns import moves_on_doubling, outcome, random_column
from tests.soil.columns import HOUR, QUICK, column


@pytest.mark.slow
def test_random_columns_finish_and_conserve_without_the_step_collapsing():
    columns, durations = zip(*map(random_column, range(16)), strict=True)
    runs = simulate_many(columns, durations, **QUICK)
    assert {outcome(run) for run in runs} == {"sound"}
    assert max(run.steps for run in runs) < 1000


@pytest.mark.slow
def test_doubling_the_cells_barely_moves_heave():
    # A supplied base that stays frozen; a top and a base that hover about 0 °C; a final lens.
    assert max(moves_on_doubling([2, 7, 32, 1026]).values()) < 1


def test_only_a_thaw_under_free_water_gets_the_finest_cells():
    thaw = {"initial_temperature": -3, "top_temperature": 10, "bottom_temperature": -3}
    columns = [
        column(**thaw, top_water_supply=True),
        column(**thaw),
        column(top_water_supply=True),
        column(lenses=False),
    ]
    assert [cells_needed(each, 60 * HOUR) for each in columns] == [800, 400, 400, 200]
