from functools import cache

import numpy as np

from scratch.soil import Column, Soil, simulate
from tests.book.checks import call, compare, expect, require

MISTAKES = [
    ("np.diff(faces) / (1 + self.e0)", "np.diff(faces)"),
    ("np.clip(1 - T / 0.01, 0, 1)", "(T < 0)"),
    ("(liquid_mass + ice_mass) / WATER_DENSITY", "e"),
    ("/ (2 * product ** (1 / (1 + e)))", "/ product ** (1 / (1 + e))"),
    ("specimen.modulus * (pores - specimen.e0)", "specimen.modulus * (e - specimen.e0)"),
    ("jacobian(residual, state), -residual(state)", "jacobian(residual, state), residual(state)"),
    ("T[ABOVE] - flux * resistance[ABOVE]", "(T[ABOVE] + T[BELOW]) / 2"),
    ("face_T + share[side] * (T[side] - face_T)", "T[side]"),
    ("flux[..., 0] = 0", "flux[0] = 0"),
    (" + WATER_DENSITY * WATER_CAPACITY * water * face_T", ""),
    ("float = -1e-8", "float = 1e-8"),
    (").T / nudge", ") / nudge"),
    ("np.where(crosses, kinks, state + change)", "state + change"),
    ("[0, specimen.opening]", "[0, np.inf]"),
    (
        "advance(advance(state, dt / 2, specimen), dt / 2, specimen)",
        "advance(state, dt / 2, specimen)",
    ),
    ("tick * 2 * tau[n]", "tick * 2 * tau[n - 1]"),
]

HOUR = 3600.0
# The chapter's face: 0.7 and 0.8 mm of grains, and a lens in the upper cell.
PAIR = {"cells": 2, "height": 0.0024}
T, E = np.array([-0.3, 0.1]), np.array([1.5, 0.55])
OPENING = 0.6 + 101.3e3 * 1.6 / 1.2e6
ICE = OPENING * (1 - 1.3**-5) + 1.5 - OPENING
KAPPA = 334.5e3 / (9.81 * 273.15)
RESISTANCE = (
    0.875e-3 / (1.2 * 0.56 ** (1.5 - ICE) * 2.24**ICE) ** (1 / 2.5),
    0.62e-3 / (1.2 * 0.56**0.55) ** (1 / 1.55),
)
HEAT_FLUX = np.array([-4.7 / RESISTANCE[0], -0.4 / sum(RESISTANCE), -4.9 / RESISTANCE[1]])
FACE_T = np.array([-5, 0.1 + HEAT_FLUX[1] * RESISTANCE[1], 5])
HEADS = (
    101.3e3 / 9810 + KAPPA * (FACE_T[1] + (1 + OPENING) / 2.5 * (-0.3 - FACE_T[1])),
    -37.5e3 / 9810,
)
PATHS = (1 + OPENING) * 0.35e-3, 0.62e-3
WATER_FLUX = 2.5e-10 * np.array(
    [0, (1 - FACE_T[1]) ** -20 * (HEADS[0] - HEADS[1]) / sum(PATHS), HEADS[1] / PATHS[1]]
)


@cache
def library_heave(lenses):
    column = Column(Soil(2.5e-10, 1.2, 0.6, -5, -20, 1.2e6), 0.1, 5, -5, 5, 101.3e3, lenses=lenses)
    return simulate(column, 60 * HOUR, times=2, cells=400, tolerance=1e-5).heave[-1]


def expect_with_stacks(function, inputs, expected, hint, atol=0.0):
    """Check one state, and then a stack of three copies of it."""

    def stack(value):
        if isinstance(value, tuple):
            return tuple(map(stack, value))
        return np.array([value] * 3) if isinstance(value, np.ndarray) else value

    expect(function, inputs, expected, hint=hint, rtol=1e-5, atol=atol)
    hint = (
        "One state is right, but a stack is not. Index with [..., 0], and pad with "
        "np.concatenate([...], axis=-1): np.r_ cannot."
    )
    stacked = {name: stack(value) for name, value in inputs.items()}
    expect(function, stacked, stack(expected), hint=hint, rtol=1e-5, atol=atol)


def require_balance(project, state, known, weight, specimen, inputs, hint):
    """Fail unless the state solves an implicit step, to 1 J/m2 and 1e-8 m in each cell."""
    require(
        state is not None, "the step", inputs=inputs, expected="a state", actual=state, hint=hint
    )
    residual = project.held(state, specimen) - known - weight * project.gain(state, specimen)
    for part, what, allowed in zip(
        np.split(residual, 2), ("heat", "water"), (1, 1e-8), strict=True
    ):
        what, zero = f"the residual of {what} in each cell", np.zeros(specimen.cells)
        compare(what, part, zero, inputs=inputs, hint=hint, atol=allowed)


def test_specimen(project):
    """Specimen"""
    defaults = {"cells": 40, "lenses": True, "k0": 2.5e-10, "solid_conductivity": 1.2, "e0": 0.6}
    defaults |= {"alpha": -5, "beta": -20, "modulus": 1.2e6, "load": 101.3e3, "height": 0.1}
    for name, value in (defaults | {"top": -5, "base": 5, "opening": OPENING}).items():
        actual = getattr(project.Specimen(), name, "no such attribute")
        compare(f"Specimen().{name}", actual, value, hint="See the chapter's tables.", atol=0)
    other = project.Specimen(cells=4, lenses=False, e0=1.0, height=2.0)
    inputs = {"specimen": other}
    compare("opening", other.opening, np.inf, inputs=inputs, hint="No lens ever opens: np.inf.")
    grains = np.diff([0, 1 / 3, 7 / 15, 0.55, 1])
    hint = "Take the differences of the N + 1 faces, and divide by 1 + e0."
    compare("grains", getattr(other, "grains", "missing"), grains, inputs=inputs, hint=hint)


def test_ice_content(project):
    """ice_content"""
    specimen = project.Specimen(cells=4, alpha=-1.0, load=300e3)  # a lens opens at e = 1
    inputs = {
        "T": np.array([-1, -1, 0.005, 3]),
        "e": np.array([0.8, 3, 3, 3]),
        "specimen": specimen,
    }
    ice = np.array([0.4, 0.5 + 2, 1, 0])
    hint = "Pores follow the freezing curve. The excess is all ice at 0, and half ice at 0.005."
    expect_with_stacks(project.ice_content, inputs, ice, hint, atol=1e-12)


def test_held(project):
    """held"""
    grains = 2600 * 831
    frozen = -0.3 * (grains + 4180e3 * (1.5 - ICE) + 917 * 2044 * ICE) - 334.5e3 * 917 * ICE
    for_each_grain = [frozen, 0.1 * (grains + 4180e3 * 0.55), 1.5 - 0.083 * ICE, 0.55]
    expected = np.tile([0.7e-3, 0.8e-3], 2) * for_each_grain
    inputs = {"state": np.r_[T, E], "specimen": project.Specimen(**PAIR)}
    hint = "Heats, then waters, each times specimen.grains. Ice counts as 0.917 of its volume."
    expect_with_stacks(project.held, inputs, expected, hint)


def test_conduction(project):
    """conduction"""
    inputs = {"T": T, "e": E, "specimen": project.Specimen(**PAIR)}
    hint = (
        "The middle face is the chapter's worked example. A resistance is that of HALF a cell, and "
        "a plate has none. The face's temperature is the one above, less flux * that resistance."
    )
    expect_with_stacks(project.conduction, inputs, (HEAT_FLUX, FACE_T), hint)


def test_seepage(project):
    """seepage"""
    inputs = {"T": T, "e": E, "face_T": FACE_T, "specimen": project.Specimen(**PAIR)}
    hint = (
        "The middle face is the chapter's worked example. The path and the pressure use the pores "
        "p, not e. Take k at face_T, and the suction at T*. At the base, the head is 0."
    )
    expect_with_stacks(project.seepage, inputs, WATER_FLUX, hint, atol=1e-30)
    cold = {"T": np.full(2, -0.1), "e": np.full(2, 0.6), "face_T": np.full(3, -0.1)}
    cold["specimen"] = project.Specimen(**PAIR, top=-0.1, base=-0.1)
    hint = "All is at one temperature, so nothing flows. The reservoir has a suction term too."
    expect(project.seepage, cold, np.zeros(3), hint=hint, atol=1e-15)


def test_gain(project):
    """gain"""
    heat = HEAT_FLUX + 4180e3 * WATER_FLUX * FACE_T
    inputs = {"state": np.r_[T, E], "specimen": project.Specimen(**PAIR)}
    hint = "The face above, less the face below. Water carries heat at the face's temperature."
    expect_with_stacks(project.gain, inputs, -np.r_[np.diff(heat), np.diff(WATER_FLUX)], hint)


def test_jacobian(project):
    """jacobian"""

    def product_and_kink(x):
        return np.stack([x[..., 0] * x[..., 1], 7 * np.minimum(x[..., 1], 0)], axis=-1)

    hint = "For (x0 x1, 7 min(x1, 0)). Row i is result i, and column j is x[j]: transpose."
    inputs = {"function": product_and_kink, "x": np.array([2.0, -3])}
    expect(project.jacobian, inputs, np.array([[-3.0, 2], [0, 7]]), hint=hint, atol=1e-5)
    inputs["x"], hint = np.array([2.0, 0]), "On a kink, take the slope from below: nudge by -1e-8."
    expect(project.jacobian, inputs, np.array([[0.0, 2], [0, 7]]), hint=hint, atol=1e-5)


def test_implicit_step(project):
    """implicit_step"""
    for top, hint in [
        (1.0, "Nothing freezes here. Solve J change = -R, with R = held - known - weight * gain."),
        (-5.0, "The top cell freezes. Stop each unknown on its kink, but let it leave again."),
    ]:
        specimen, state = project.Specimen(cells=6, top=top), np.repeat([5.0, 0.6], 6)
        known = project.held(state, specimen)
        inputs = {"state": state, "known": known, "weight": 3000.0, "specimen": specimen}
        after = call(project.implicit_step, inputs)
        require_balance(project, after, known, 3000.0, specimen, inputs, hint)
    inputs |= {"known": known * np.repeat([1, -1], 6), "weight": 1.0}
    after, hint = call(project.implicit_step, inputs), "Give up if a void ratio is 0 or less."
    what = "a step that asks for less than no water"
    require(after is None, what, inputs=inputs, expected="None", actual=after, hint=hint)
    specimen, state = project.Specimen(cells=6, top=5.0), np.repeat([5.0, 0.75], 6)
    known = project.held(state, specimen)
    inputs = {"state": state, "known": known, "weight": 1e5, "specimen": specimen}
    hint = "Melted lenses drain and close here. A void ratio has a kink too, at specimen.opening."
    after = call(project.implicit_step, inputs)
    require_balance(project, after, known, 1e5, specimen, inputs, hint)


def test_advance(project):
    """advance"""
    specimen, state = project.Specimen(cells=6), np.repeat([5.0, 0.6], 6)
    inputs, solve = {"state": state, "dt": 400.0, "specimen": specimen}, project.implicit_step
    in_quarters = state
    for _ in range(4):
        in_quarters = solve(in_quarters, project.held(in_quarters, specimen), 100.0, specimen)
    at_once = solve(state, project.held(state, specimen), 400.0, specimen)
    expect(project.advance, inputs, at_once, hint="`known` is what the state holds now.")

    def fails_beyond_100_s(state, known, weight, specimen):
        return solve(state, known, weight, specimen) if weight <= 100 else None

    project.implicit_step = fails_beyond_100_s
    hint = "Here implicit_step was made to fail beyond 100 s. Advance over BOTH halves, in turn."
    expect(project.advance, inputs, in_quarters, hint=hint)
    project.implicit_step = solve


def test_march(project):
    """march and heave"""
    specimen = project.Specimen(cells=6, top=1)
    inputs = {"specimen": specimen, "duration": 900.0, "steps": 3}
    time, states = call(project.march, inputs)
    hint = "The times are equally spaced in their square root, and begin with 0."
    compare("the times", time, np.array([0.0, 100, 400, 900]), inputs=inputs, hint=hint)
    hint = "Return one array. Row 0 is the start: the base's temperature, and e0."
    compare("the shape of the states", np.shape(states), (4, 12), inputs=inputs, hint=hint)
    compare("the first state", states[0], np.repeat([5, 0.6], 6), inputs=inputs, hint=hint)
    held = project.held(np.asarray(states), specimen)
    hint = "The first step is backward Euler over its 100 s: use advance."
    require_balance(project, states[1], held[0], 100, specimen, inputs, hint)
    for n in (2, 3):
        known, weight = (4 * held[n - 1] - held[n - 2]) / 3, 2 / 3 * 10 * 2 * (10 * n)
        hint = f"Step {n} is BDF2. Its weight, {weight:.1f} s, takes tau at the END of the step."
        require_balance(project, states[n], known, weight, specimen, inputs, hint)
    inputs = {"states": np.r_[T, E], "specimen": project.Specimen(**PAIR)}
    hint = "Add up (e - e0) times specimen.grains, along the last axis."
    expect(project.heave, inputs, 0.59e-3, hint=hint)
    inputs["states"] = np.array([np.r_[T, 0.6, 0.6], np.r_[T, E]])
    expect(project.heave, inputs, np.array([0, 0.59e-3]), hint=hint)


def test_the_papers_specimen(project):
    """the paper's specimen heaves within 5 % of the library's, with and without lenses"""
    for lenses in (False, True):
        for cells in (20, 30, 45):
            specimen = project.Specimen(cells=cells, lenses=lenses)
            _, states = call(project.march, {"specimen": specimen, "duration": 60 * HOUR})
            compare(
                "the heave (m) after 60 hours",
                project.heave(states[-1], specimen),
                library_heave(lenses),
                inputs={"specimen": specimen},
                hint="If implicit_step returns None, advance over that step. Is `steps` 200?",
                rtol=0.05,
            )
