"""Which ground has a thaw depth, and which a frost depth."""

import numpy as np
import pytest

from scratch.reports.heave.results import headline_table, headlines, yearly_table
from scratch.soil import Column, HeatFlux, Table, simulate
from tests.soil.columns import HOUR, column, silt
from tests.soil.real_ground import GRAVEL, YEAR


def figures(profile, mean, years=2):
    """Some years on 20 m of gravel, from the middle of a winter."""

    def surface(time):
        return mean - 12 * np.cos(2 * np.pi * time / YEAR)

    ground = Column(GRAVEL, 20, Table(*profile), surface, HeatFlux(0.1))
    return headlines(simulate(ground, years * YEAR, cells=40, tolerance=1e-2))


@pytest.mark.slow
def test_permafrost_that_is_thinner_than_half_the_column_has_a_thaw_depth():
    found = figures(([0, 1, 5, 20], [-14, -5, 0, 1]), mean=-4)
    assert 500 < found["thaw_depth_mm"] < 4000 and found["frost_depth_mm"] > 4500


@pytest.mark.parametrize("years", [0.185, 2], ids=["just into the spring", "two years"])
def test_a_winters_frost_has_none(years):
    assert figures(([0, 0.3, 5, 20], [-6, 0, 6, 7]), 6, years)["thaw_depth_mm"] is None


@pytest.mark.slow
def test_permafrost_that_thaws_away_is_thawed_no_deeper_than_it_was_frozen():
    found = figures(([0, 1, 7, 20], [-8, -1, 0, 1]), mean=4, years=12)
    assert found["thaw_depth_mm"] == found["frost_depth_mm"] < 8000


@pytest.mark.slow
def test_permafrost_that_grows_from_thawed_ground_has_a_thaw_depth_in_each_year():
    ground = Column(GRAVEL, 20, 1, lambda t: -6 - 12 * np.cos(2 * np.pi * t / YEAR), HeatFlux(0))
    run = simulate(ground, 3 * YEAR, cells=40, tolerance=1e-2)
    header, *years = yearly_table(run)
    assert header == ["Year", "Frost depth (m)", "Thaw depth (m)"] and len(years) == 3
    assert years[0][1] < years[1][1] < years[2][1]
    assert years[2][2] == pytest.approx(run.thaw_depth[run.time > 2 * YEAR].max(), abs=0.01)
    labels = [row[0] for row in headline_table({"Gravel": run})]
    assert labels == ["", "Greatest frost depth (m)", "Greatest thaw depth (m)"]  # and no heave


@pytest.mark.slow
def test_excess_ice_at_exactly_zero_thaws_as_it_does_just_below():
    icy = silt(hydraulic_conductivity=1e-8, excess_ice=0.2)
    cores = (
        column(soil=icy, initial_temperature=t, top_temperature=10, bottom_temperature=HeatFlux(0))
        for t in (0, -0.01)
    )
    at_zero, below = (headlines(simulate(core, HOUR, cells=40))["thaw_depth_mm"] for core in cores)
    assert at_zero == pytest.approx(below, rel=0.1)
