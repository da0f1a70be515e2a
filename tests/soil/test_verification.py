"""The solver that users call, against exact solutions."""

import numpy as np
import pytest

from scratch.soil import balance, simulate_many, stepping
from scratch.soil.exact import Lunardini, NeumannThaw, terzaghi_consolidation
from scratch.soil.grid import build_grid
from scratch.soil.materials import suction_head
from scratch.soil.newton import newton_update
from tests.soil import manufactured, verification
from tests.soil.columns import DAY, HOUR, column


@pytest.mark.slow
def test_order_is_two_in_space():
    np.testing.assert_allclose(manufactured.order_in_space(), 2, atol=0.1)


@pytest.mark.slow
def test_order_is_two_in_time():
    np.testing.assert_allclose(manufactured.order_in_time(), 2, atol=0.1)


@pytest.mark.slow
def test_the_measure_of_order_notices_backward_euler(monkeypatch):
    monkeypatch.setattr(stepping, "bdf2_weights", lambda step, last_step: (0 * step, 1 * step))
    np.testing.assert_allclose(manufactured.order_in_time(), 1, atol=0.1)


@pytest.mark.slow
@pytest.mark.parametrize(("days", "published"), [(1, 0.0838), (20, 0.3746)])
def test_neumann_front(days, published):
    assert NeumannThaw().front(days * DAY) == pytest.approx(published, rel=1e-3)
    assert verification.neumann_error(days) < 0.009  # so within 1 % of the published depth too


@pytest.mark.parametrize("solidus", [-1, -4])
def test_lunardini_temperatures(solidus):
    assert verification.lunardini_error(solidus) < 0.05


@pytest.mark.parametrize("velocity", [1e-5, -5e-6])
def test_steady_conduction_with_flow(velocity):
    assert verification.advection_error(velocity) < 1e-3


def test_terzaghi_consolidation_with_two_drains():
    assert verification.terzaghi_error(drains_at_top=True) < 0.005


@pytest.mark.slow
def test_lenses_do_not_change_the_heave_of_a_closed_column():
    assert verification.closed_column_error(lenses=True) < 1e-8


@pytest.mark.slow
def test_the_example_reaches_its_converged_heave():
    elastic, lensed = simulate_many([column(lenses=False), column()], 60 * HOUR)
    assert elastic.heave_ratio[-1] == pytest.approx(8.54, rel=0.01)
    assert lensed.heave_ratio[-1] == pytest.approx(13.3, rel=0.02)


def test_the_error_estimate_is_bdf2s_true_error_on_a_cubic():
    history, faces = stepping.History.at_rest(np.zeros((2, 1, 1))), np.ones((2, 2, 1))
    for tau in np.array([[1.0], [3], [4]]):
        history = history.after(tau, tau**3 * faces, history.state)
    tau = np.array([6.0])
    known, weight = history.bdf2_to(tau)
    true_error = (known + weight * 1.5 * tau - tau**3).max()  # The flux is d(τ³)/dt = 1.5 τ.
    exact = history.after(tau, tau**3 * faces, history.state)
    estimate = history.local_error(exact, height=1) * stepping.SMALL_FLOW.min()
    assert estimate == pytest.approx(true_error)


def test_newtons_jacobian_matches_central_differences_taken_one_unknown_at_a_time():
    grid = build_grid(column(), HOUR, cells=7)
    loads, span = column().loads_at(0), np.array([50.0])
    # Frozen and thawed cells, and an open lens.
    state = np.array([np.linspace(-0.5, 0.45, 7), [0.7, 1.4, 0.9, 0.7, 0.6, 0.55, 0.58]])[..., None]

    def left_side(state):
        held, flux = balance.held_and_flux(state, grid, loads)
        return (held + span * np.diff(flux, axis=1)).ravel()

    nudges = 1e-6 * np.eye(14).reshape(14, 2, 7, 1)
    columns = [(left_side(state + nudge) - left_side(state - nudge)) / 2e-6 for nudge in nudges]
    # If a Newton update undoes each column of the true Jacobian, it uses that same Jacobian.
    for unit, derivative in zip(np.eye(14), columns, strict=True):
        target = (left_side(state) + derivative).reshape(2, 7, 1)
        change, _ = newton_update(state, target, span, grid, loads)
        np.testing.assert_allclose(change.ravel(), unit, atol=1e-4)


@pytest.mark.exercise(suction_head, mistake=("np.minimum(temperature, 0.0)", "temperature"))
def test_suction_is_clapeyrons_equation_to_first_order():
    cold = np.array([-0.01, -0.1, -1.0])
    clapeyron = 334.5e3 / 9.81 * np.log1p(cold / 273.15)
    np.testing.assert_allclose(
        suction_head(cold, 334.5e3),
        clapeyron * (1 + cold / (2 * 273.15)),  # the second-order term is all that is missing
        rtol=1e-5,
        err_msg="Expected about −125 m of head for each degree of frost.",
    )
    np.testing.assert_array_equal(
        suction_head(np.array([0.0, 5.0]), 334.5e3), 0, err_msg="Unfrozen soil has no suction."
    )


@pytest.mark.exercise(terzaghi_consolidation, mistake=("+ 0.5", "+ 1.0"))
def test_terzaghis_series_matches_the_textbook_values():
    np.testing.assert_allclose(
        terzaghi_consolidation(np.array([0.0, 0.01, 0.197, 0.848, 10])),
        [0, 2 * np.sqrt(0.01 / np.pi), 0.5, 0.9, 1],
        atol=5e-4,
        err_msg="Half the settlement comes by time factor 0.197, and 90 % by 0.848.",
    )


def test_lunardinis_solution_tends_to_neumanns_as_the_mushy_zone_narrows():
    # Freezing is thawing with the signs of temperature turned over.
    narrow = Lunardini(solidus=-0.02)
    frozen, _, thawed = narrow.conductivities
    sharp = NeumannThaw(-4, 6, thawed, frozen, narrow.capacity, narrow.capacity, narrow.latent_heat)
    depth = np.linspace(0, 1, 50)
    np.testing.assert_allclose(
        narrow.temperature(depth, DAY), -sharp.temperature(depth, DAY), atol=0.02
    )
