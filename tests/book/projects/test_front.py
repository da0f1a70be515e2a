import numpy as np

from tests.book.checks import call, compare, expect, require

MISTAKES = [
    ("2 * (T[0] - top)", "(T[0] - top)"),
    ("multiple * upper[i - 1]", "multiple * upper[i]"),
    ("reversed(range(len(x) - 1))", "range(len(x) - 2, 0, -1)"),
    ("upper[i] * x[i + 1]", "upper[i + 1] * x[i + 1]"),
    ("for i in range(1, len(x)):", "for i in range(1, len(x) - 1):"),
    ("diagonal[[0, -1]] += r", "diagonal[0] += r"),
    ("2 / 3 * r", "r"),
    (" - start / erfc(mu)", ""),
    ("T <= 0, freezing", "T < 0, freezing"),
    ("beside, -residual)", "beside, residual)"),
    ("known - b * second_difference", "known + b * second_difference"),
    ("np.full(len(T), -b)", "np.full(len(T), b)"),
    ("np.where(T * (T + change) < 0,", "np.where(T * (T + change) <= 0,"),
    ("np.where(T * (T + change) < 0, 0.0, T + change)", "T + change"),
    ("np.abs(change).max() < 1e-8", "change.max() < 1e-2"),
    ("known = now + (now - before) / 3", "known = now"),
    ("dt / dz**2", "dt / dz"),
]

CAPACITY, CONDUCTIVITY, LATENT = 2.918e6, 0.9017, 1.254e8
DAY = 86400.0
FIRST_GUESS = "b is conductivity * dt / dz**2. Each step's guess is the last temperature."


def differences(T, top, base):
    """Mirror the end cells in the plates, so that the mean at each plate is its temperature."""
    padded = np.r_[2 * top - T[0], T, 2 * base - T[-1]]
    return padded[:-2] - 2 * T + padded[2:]


def heat(T, alpha):
    return CAPACITY * T - LATENT * (1 - (1 - T.clip(max=0)) ** alpha)


def converged(function, inputs, hint):
    """Call a function that raises RuntimeError if Newton's method fails."""
    try:
        return call(function, inputs)
    except RuntimeError as error:
        require(
            False, "Newton's method", inputs=inputs, expected="an answer", actual=error, hint=hint
        )


def test_second_difference(project):
    """second_difference"""
    hint = "A plate is half a cell away, so its difference counts twice."
    by_hand = {"T": np.array([10.0, 15, 15, 15]), "top": 5.0, "base": 15.0}
    expect(project.second_difference, by_hand, np.array([-5.0, -5, 0, 0]), hint=hint)
    two = {"T": np.array([1.0, 4]), "top": 0.0, "base": 10.0}
    expect(project.second_difference, two, np.array([1.0, 9]), hint=hint)


def test_thomas(project):
    """thomas"""
    back = (
        "`lower` is zero here, which tests back substitution alone. Divide the last row, then go "
        "from i = N - 2 to 0 INCLUSIVE, with upper[i] and x[i + 1]."
    )
    forward = (
        "`upper` is zero here, which tests forward elimination. For i = 1 to N - 1 INCLUSIVE, "
        "subtract lower[i] / diagonal[i - 1] times right[i - 1], as already updated."
    )
    both = (
        "Each pass works alone. Forward elimination must also take the multiple of upper[i - 1] "
        "from diagonal[i]. Never use lower[0] or upper[-1]."
    )
    for has_lower, has_upper, hint in (0, 1, back), (1, 0, forward), (1, 1, both):
        for size in (3, 2, 8):
            lower, upper, right = np.random.default_rng(size).integers(1, 5, (3, size)) * 1.0
            lower, diagonal, upper = has_lower * lower, lower + upper + 1, has_upper * upper
            matrix = np.diag(lower[1:], -1) + np.diag(diagonal) + np.diag(upper[:-1], 1)
            inputs = {"lower": lower, "diagonal": diagonal, "upper": upper, "right": right}
            expect(project.thomas, inputs, np.linalg.solve(matrix, right), hint=hint)


def test_implicit_step(project):
    """implicit_step"""
    T = np.array([6.0, 9, 8, 14])
    for r in (0.25, 1000.0):
        inputs = {"known": T - r * differences(T, 5, 12), "r": r, "top": 5.0, "base": 12.0}
        hint = "Both end rows have 1 + 3r on the diagonal, and 2r times their plate on the right."
        expect(project.implicit_step, inputs, T, hint=hint)


def test_conduct(project):
    """conduct (the end of chapter 13)"""
    # A sine wave keeps its shape: its second difference is -rate times itself.
    wave, rate = np.sin(np.pi * (np.arange(4) + 0.5) / 4), 2 - 2 * np.cos(np.pi / 4)
    sizes = [1, 1 / (1 + 2 * rate)]
    hint = "The first step is backward Euler, with the whole r."
    for steps in (1, 2, 3):
        inputs = {"T": 3 + wave, "r": 2.0, "steps": steps, "top": 3.0, "base": 3.0}
        expect(project.conduct, inputs, 3 + sizes[-1] * wave, hint=hint)
        sizes.append((4 * sizes[-1] - sizes[-2]) / (3 + 4 * rate))
        hint = "Later steps use 2r/3, and start from T + (T - before)/3. Then T becomes `before`."


def test_neumann_depth(project):
    """neumann_depth"""
    # With no latent heat, the front is where erf(eta) = 1/2.
    dry = {"time": DAY, "surface": -5.0, "start": 5.0, "latent": 0.0}
    depth = 2 * 0.476936 * np.sqrt(CONDUCTIVITY / CAPACITY * DAY)
    hint = (
        "With no latent heat, -surface / erf(mu) equals start / erfc(mu). Bisect for mu between 0 "
        "and 3. The depth is 2 mu sqrt(D t)."
    )
    expect(project.neumann_depth, dry, depth, hint=hint, rtol=1e-3)
    wet = {"time": np.array([1, 4]) * DAY, "surface": -5.0, "start": 5.0}
    hint = "The left side is (latent / C) sqrt(pi) mu exp(mu**2). `latent` needs its default."
    expect(project.neumann_depth, wet, np.array([0.06563, 0.13126]), hint=hint, rtol=1e-3)


def test_heat_content(project):
    """ice_saturation, heat_content and heat_slope"""
    inputs = {"T": np.array([-3.0, -0.5, 0, 0.5, 4]), "alpha": -1.5}
    ice = np.array([7 / 8, 1 - 1.5**-1.5, 0, 0, 0])
    hint = "There is no ice above 0. Limit T with np.minimum before you take the power."
    expect(project.ice_saturation, inputs, ice, hint=hint)
    hint = "Freezing takes heat away: C T - Lambda S."
    expect(project.heat_content, inputs, heat(inputs["T"], -1.5), hint=hint, rtol=1e-3)
    cold, steep = CAPACITY + 1.5 * LATENT * np.array([4**-2.5, 1])
    for T, slope, hint in [
        (0.5, CAPACITY, "Above 0 the slope is C."),
        (-3.0, cold, "Below 0 it is C - Lambda alpha (1 - T)**(alpha - 1)."),
        (0.0, steep, "At exactly 0, take the steep slope of the frozen side: test T <= 0."),
    ]:
        inputs = {"T": np.array([T]), "alpha": -1.5}
        expect(project.heat_slope, inputs, np.array([slope]), hint=hint, rtol=1e-3)


def test_freezing_step(project):
    """freezing_step"""
    signs = (
        "Nothing freezes here, so one iteration should do. Check the signs: R = h - known - b * "
        "second_difference, J has -b beside its diagonal, and the change solves J change = -R."
    )
    kink = (
        "A cell freezes. Stop it at 0 if old * new < 0 (not <=: from 0 it must be free to go). "
        "Iterate, up to 200 times, until abs(change) is below 1e-8 everywhere."
    )
    cases = [
        ([3.0, 3, 3], [1.0, 2, 2.5], -5.0, signs),
        ([1.0, 1, 1], [-0.1, 0.5, 1], -5.0, kink),
        ([1.0, 1, 1], [-2, -0.002, 1], -200.0, kink),
        ([-2.0, -2, -2], [1, -0.01, -1], -50.0, "Thawing cells stop at 0 too."),
    ]
    for guess, answer, alpha, hint in cases:
        answer, b = np.array(answer), 5e6
        top, base = answer[0] - 2, answer[-1] + 1
        known = heat(answer, alpha) - b * differences(answer, top, base)
        inputs = {"T": np.array(guess), "known": known, "b": b, "alpha": alpha}
        inputs |= {"top": top, "base": base}
        result = converged(project.freezing_step, inputs, hint)
        compare("the new temperatures", result, answer, inputs=inputs, hint=hint, rtol=5e-3)


def test_freeze(project):
    """freeze: every step conserves heat"""
    inputs = {"T": np.full(5, 2.0), "dz": 0.01, "dt": 900.0, "steps": 3, "alpha": -5.0}
    inputs |= {"top": -5.0, "base": 2.0}
    history = converged(project.freeze, inputs, FIRST_GUESS)
    hint = "Return one array: the starting T, then a row for each step."
    compare("the shape of the history", np.shape(history), (4, 5), inputs=inputs, hint=hint)
    compare("row 0 of the history", history[0], inputs["T"], inputs=inputs, hint=hint)
    h, b = heat(np.array(history), -5), CONDUCTIVITY * 900 / 0.01**2
    for row, share, known in [
        (1, 1, h[0]),
        *((i, 2 / 3, (4 * h[i - 1] - h[i - 2]) / 3) for i in (2, 3)),
    ]:
        hint = (
            "Step 1 is backward Euler: `known` is h, and b is conductivity * dt / dz**2."
            if row == 1
            else "Later steps are BDF2: `known` is h + (h - h_before) / 3, and b is 2/3 as large."
        )
        compare(
            f"the enthalpy in row {row}, against `known` plus the heat that flowed in",
            h[row],
            known + share * b * differences(history[row], -5, 2),
            inputs=inputs,
            hint=hint,
            atol=2e5,
        )


def test_front(project):
    """frozen_depth: the front follows Neumann's, in frost and in thaw"""
    rows = {"history": np.array([[1.0, 1], [-3, -1]]), "dz": 0.01, "alpha": -1.0}
    hint = "Add up ice_saturation along each row, and multiply by dz."
    expect(project.frozen_depth, rows, np.array([0, 0.0125]), hint=hint)
    # Ice is like water here, so a thaw is a frost with every sign reversed.
    for sign, what in (1, "frozen"), (-1, "thawed"):
        inputs = {"T": np.full(100, sign * 5.0), "dz": 0.005, "dt": DAY / 48, "steps": 48}
        inputs |= {"alpha": -200.0, "top": -sign * 5.0, "base": sign * 5.0}
        frozen = project.frozen_depth(converged(project.freeze, inputs, FIRST_GUESS), 0.005, -200.0)
        compare(
            f"the depth {what} in a day (m), within 2 %",
            abs(frozen[-1] - frozen[0]),
            0.06563,
            inputs=inputs,
            hint=FIRST_GUESS,
            rtol=0.02,
        )
