"""The heave paper's column, sweep, network and Garson's shares, on the reader's code."""

from functools import cache

import numpy as np

from scratch import explain
from scratch.numerics.sampling import scale_to_bounds, sobol_points
from scratch.plots.canvas import png_bytes, report_figure
from scratch.soil import simulate
from scratch.studies.heave.network import fit_network
from scratch.studies.heave.published import GARSON_SHARES
from scratch.studies.heave.runs import DURATION, HOUR, RANGES, final_heave_ratios, paper_column
from tests.book.checks import compare

NEEDS = ["network", "levenberg_marquardt", "garson", "coupled"]
MISTAKES = [
    ("coupled", " + KAPPA * np.minimum(at_end_of_path, 0)", ""),
    ("coupled", "self.load * (1 + self.e0) / self.modulus", "np.inf"),
    ("network", "1 - a**2", "a**2"),
    ("levenberg_marquardt", "penalty = alpha / beta", "penalty = beta / alpha"),
    ("garson", "np.abs(input_weights)", "input_weights"),
]

BETA = -21.9  # calibrated in chapter 19, to the paper's heave ratio of 8 %
CELLS, STEPS = 30, 100
SOILS = scale_to_bounds(sobol_points(30, 2, 0), RANGES)  # rows of (k0, lambda_s)
TRAIN, TEST = np.s_[:24], np.s_[24:]
N_STARTS = 5
READINGS = {"elastic": False, "with lenses": True}
PAPERS_SHARE = f"{GARSON_SHARES[0]:.3f}"
INPUTS = ["k0", "lambda_s"]
TRAINERS = {"bayes": "Bayesian", "lm": "no penalty"}


@cache
def own_history(coupled, **settings):
    """Return the hours and the heave ratio (%) of one specimen, by the reader's solver."""
    specimen = coupled.Specimen(cells=CELLS, beta=BETA, **settings)
    time, states = coupled.march(specimen, DURATION, STEPS)
    return time / HOUR, 100 * coupled.heave(states, specimen) / specimen.height


@cache
def library_history(lenses):
    run = simulate(paper_column(BETA, lenses=lenses), DURATION, times=13)
    return run.time / HOUR, run.heave_ratio


@cache
def library_sweep():
    return final_heave_ratios([paper_column(BETA, *soil) for soil in SOILS])


def fit_own(projects, y, trainer, seed):
    """Train the 2-5-1 network on the reader's code. Return its heave ratios, and its layers."""
    low, spread = y[TRAIN].min(), np.ptp(y[TRAIN])
    inputs = 2 * (SOILS - SOILS[TRAIN].min(axis=0)) / np.ptp(SOILS[TRAIN], axis=0) - 1
    target = 2 * (y[TRAIN] - low) / spread - 1
    network = projects.network.Network([2, 5, 1], "tanh")
    problem = (
        lambda weights: network.predict(weights, inputs[TRAIN]) - target,
        lambda weights: network.jacobian(weights, inputs[TRAIN]),
        network.start(projects.network.nguyen_widrow, np.random.default_rng(seed)),
    )
    if trainer == "bayes":
        weights, *_ = projects.levenberg_marquardt.bayesian_regularisation(*problem, max_iter=300)
    else:
        weights = projects.levenberg_marquardt.levenberg_marquardt(*problem, max_iter=300)
    return low + (network.predict(weights, inputs) + 1) / 2 * spread, network.layers(weights)


def row(name, own, library, paper=""):
    print(f"{name:42}{own:10.3f}{library:13.3f}{paper:>11}", flush=True)


def check_column(coupled):
    for name, lenses in READINGS.items():
        own, library = own_history(coupled, lenses=lenses)[1][-1], library_history(lenses)[1][-1]
        row(f"Heave ratio at 60 h, {name} (%)", own, library, "" if lenses else "about 8")
        what, hint = f"the heave ratio (%), {name}, within 5 %", "Look at coupled.py."
        compare(what, own, library, hint=hint, rtol=0.05)


def check_sweep(coupled):
    """Return the heave ratio of each soil, by the reader's solver."""
    runs = (own_history(coupled, lenses=False, k0=k0, solid_conductivity=s) for k0, s in SOILS)
    own, library = np.array([ratio[-1] for _, ratio in runs]), library_sweep()
    for name, values, paper in zip(INPUTS, SOILS.T, ["0.805", "-0.330"], strict=True):
        correlations = np.corrcoef([values, own, library])[0, 1:]
        row(f"Correlation with {name}, over {len(SOILS)} runs", *correlations, paper)
    hint = "Does coupled.py use specimen.k0 and specimen.solid_conductivity?"
    compare("the sweep's heave ratios (%), within 5 %", own, library, hint=hint, rtol=0.05)
    return own


@cache
def library_networks(trainer):
    runs = SOILS[TRAIN], library_sweep()[TRAIN]
    return [fit_network(*runs, solver=trainer, random_state=seed) for seed in range(N_STARTS)]


def check_network(projects, y, trainer, seed):
    """Return one network's heave ratio for each soil, and Garson's share of k0 in it."""
    predicted, (first, second) = fit_own(projects, y, trainer, seed)
    if trainer == "bayes":  # Without a penalty, 21 weights may well overfit 24 runs.
        what = "the network's heave ratios (%) for soils that it did not see"
        hint = "Look at jacobian in network.py, and at bayesian_regularisation."
        compare(what, predicted[TEST], y[TEST], hint=hint, rtol=0, atol=0.2)
    # Shares depend on the weights that training happens to find, so compare on the same weights.
    shares = projects.garson.garson(first[:-1], second[:-1, 0])
    expected = explain.garson(first[:-1], second[:-1])
    compare("Garson's shares in your network", shares, expected, hint="Look at garson.py.")
    return predicted, shares[0]


def check_networks(projects, y, trainer):
    """Return the median of the networks' heave ratios, and k0's shares, ours and the library's."""
    checked = (check_network(projects, y, trainer, seed) for seed in range(N_STARTS))
    fits, own = zip(*checked, strict=True)
    r2 = [1 - np.mean((fit - y)[TEST] ** 2) / y[TEST].var() for fit in fits]
    networks, bayesian = library_networks(trainer), trainer == "bayes"
    library_r2 = [one.score(SOILS[TEST], library_sweep()[TEST]) for one in networks]
    library = [explain.garson(*one.coefs_)[0] for one in networks]
    print(f"The network from {N_STARTS} random starts, {TRAINERS[trainer]}:")
    medians = np.median([r2, library_r2], axis=1)
    row(f"  median R2 on {len(y[TEST])} unseen runs", *medians, "0.893" if bayesian else "")
    row("  Garson's share of k0, lowest", min(own), min(library), PAPERS_SHARE if bayesian else "")
    row("  Garson's share of k0, highest", max(own), max(library))
    return np.median(fits, axis=0), (own, library)


def draw(coupled, y, predicted, shares, file):
    with report_figure(2, 2) as figure:
        figure.suptitle("The heave paper: your code (orange) and the library (blue)")
        column, sweep, network, garson = figure.axes
        for (name, lenses), style in zip(READINGS.items(), ["--", "-"], strict=True):
            column.plot(*own_history(coupled, lenses=lenses), "C1" + style, label=name)
            column.plot(*library_history(lenses), "C0o", fillstyle="none")
        column.set(title="The column", xlabel="Time (h)", ylabel="Heave ratio (%)")
        column.legend()
        sizes = 40 * SOILS[:, 1]
        sweep.scatter(1e10 * SOILS[:, 0], library_sweep(), sizes, facecolor="none", edgecolor="C0")
        sweep.plot(1e10 * SOILS[:, 0], y, "C1+")
        sweep.set(title="The sweep: the larger the circle, the higher λs")
        sweep.set(xlabel="k₀ (10⁻¹⁰ m/s)", ylabel="Heave ratio (%)")
        network.axline((6, 6), slope=1, color="k", linewidth=0.6)
        network.plot(y[TRAIN], predicted[TRAIN], "C1+", label="training runs")
        network.plot(y[TEST], predicted[TEST], "C1s", label="unseen runs")
        network.set(title="Your network", xlabel="Your solver (%)", ylabel="Predicted (%)")
        network.legend()
        for place, both in enumerate(shares):
            for values, style, shift in zip(both, ["C1+", "C0o"], [-0.2, 0.2], strict=True):
                heights = place + shift + np.linspace(-0.12, 0.12, N_STARTS)
                garson.plot(values, heights, style, fillstyle="none")
        garson.axvline(GARSON_SHARES[0], color="k", linestyle=":", label="the paper")
        garson.legend(loc="upper right")
        garson.set_yticks([0, 1], TRAINERS.values())
        garson.set(title="Each random start", xlabel="Garson's share of k₀")
        garson.set(xlim=(0, 1), ylim=(1.5, -0.5))
        file.write_bytes(png_bytes(figure))


def run(projects, figure):
    print(f"The heave paper, with {CELLS} cells in your solver. Four soil values are assumed, and")
    print("beta is calibrated to the paper's 8 %.")
    print(f"\n{'':42}{'your code':>10}{'the library':>13}{'the paper':>11}")
    # A fault in the network should show before the long runs.
    check_network(projects, library_sweep(), "bayes", 0)
    check_column(projects.coupled)
    y = check_sweep(projects.coupled)
    predicted, bayesian_shares = check_networks(projects, y, "bayes")
    _, unpenalised_shares = check_networks(projects, y, "lm")
    draw(projects.coupled, y, predicted, [bayesian_shares, unpenalised_shares], figure)
    gap = 100 * np.abs(y / library_sweep() - 1).max()
    print(
        "\nGarson's share need not agree: it measures the weights, and many sets of weights give"
        "\nnearly the same heave. With no penalty, each start finds its own. The Bayesian penalty"
        "\ntends to lead every start to the same set, but a slight change in the runs can move it,"
        f"\nand yours differ from the library's by up to {gap:.1f} %. A share below 0.5 ranks k0"
        "\nsecond; the correlations show that it matters more."
    )
