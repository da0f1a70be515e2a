from dataclasses import replace

import numpy as np
import pytest
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from scratch.plots.column import (
    LENS_COLOUR,
    SOIL_COLOUR,
    plot_front,
    plot_heave,
    plot_ice,
)
from scratch.soil import Column, Inert, Soil, Table, simulate
from scratch.studies.fronts import thawed_depth


@pytest.fixture(scope="module")
def run():
    column = Column(Soil(1e-9, 1.2, 0.6, -5, -20, 1.2e6), 0.1, 5, -5, 5, 50e3)
    return simulate(column, 60 * 3600, times=13, cells=20, tolerance=1e-3)


def test_the_ice_picture_keeps_the_base_still_and_darkens_the_lens(run):
    mesh, isotherm = plot_ice(Figure().subplots(), run).collections
    depth, final = mesh.get_coordinates()[..., 1], np.asarray(mesh.get_array()[-1])
    np.testing.assert_allclose(depth[:, -1], 100)
    front = np.interp(run.front_depth[-1], run.face_depth, depth[-1])
    hours, drawn = isotherm.get_paths()[0].vertices.T
    assert drawn[hours.argmax()] == pytest.approx(front, abs=2.5)  # half a cell
    np.testing.assert_allclose(depth[:, 0], -1e3 * run.heave)
    np.testing.assert_allclose(final[-1], to_rgba(SOIL_COLOUR))
    np.testing.assert_allclose(
        final[run.lens_thickness[-1].argmax()], to_rgba(LENS_COLOUR), atol=0.25
    )


def test_the_front_is_drawn_in_hours_and_millimetres_downwards(run):
    axes = plot_front(Figure().subplots(), {"run": run})
    np.testing.assert_allclose(axes.lines[0].get_xydata()[-1], [60, 1e3 * run.front_depth[-1]])
    assert axes.yaxis_inverted()


def test_rounding_error_is_not_drawn_as_heave(run):
    warm = simulate(replace(run.column, top_temperature=2), 3600, cells=100)
    assert warm.heave.any()
    assert not plot_heave(Figure().subplots(), {"run": warm}).lines[0].get_ydata().any()


def test_a_front_that_rises_from_the_base_is_drawn(run):
    upwards = replace(run.column, top_temperature=5, bottom_temperature=-5)
    axes = plot_front(Figure().subplots(), {"run": simulate(upwards, 86400, cells=20)})
    assert 30 < axes.lines[1].get_ydata()[-1] < 60


@pytest.mark.slow
def test_a_frost_at_the_surface_does_not_hide_the_thaw_beneath():
    top = Table([0, 20 * 3600, 21 * 3600, 24 * 3600], [8, 8, -3, -3])
    run = simulate(Column(Inert(1, 2, 2e6, 2e6, 0.3), 0.5, -1, top, -1), 24 * 3600, times=25)
    depth = 1e3 * thawed_depth(run)
    assert run.thaw_depth[-1] == 0
    assert depth[20] == pytest.approx(1e3 * run.thaw_depth[20])
    assert depth[-1] == pytest.approx(depth[20], rel=0.1)
