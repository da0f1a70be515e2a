"""The heave paper's half of `scratch reproduce`: the evidence for its claims."""

from collections.abc import Iterable
from functools import partial

from scratch.plots import heave_paper as plots
from scratch.plots.heave_paper import HEAVE, LAMBDA_S, plot_lines
from scratch.plots.scores import plot_parity
from scratch.reports.page import Link, Report
from scratch.studies.heave import published as paper
from scratch.studies.heave import runs
from scratch.studies.heave.importance import Importance
from scratch.studies.heave.network import HIDDEN_UNITS
from scratch.studies.heave.paper import CURVE_STARTS, HeavePaper

ELASTIC, LENSES = "Elastic (Eq. 20)", "Lenses open"
BASE_CASE = Link("Heave: base case", "The base case (Figures 4 and 5)")
SWEEP = Link("Heave: sweep", "The sweep (Figure 6, Tables 2 and 3)")
TRAINING = Link("Heave: training", "Trainers, sizes and losses (Figures 8 and 9)")
NETWORK = Link("Heave: network", "The 2-5-1 network (Figures 10 and 11)")
WEIGHTS = Link("Heave: weights", "Which input matters? (Tables 4 and 6)")


def numbers_text(values: Iterable[float] | None, style: str) -> str:
    """Format numbers as "a, b"; a measure that does not apply is a dash."""
    return "–" if values is None else ", ".join(format(value, style) for value in values)


def heave_report(results: HeavePaper) -> Report:
    """Return the heave paper's half of the report."""
    report = Report(level=3, prefix="heave-")
    report.heading("The heave paper (Yoon, Le and Go 2021)", 2)
    report.paragraph(
        "A 100 mm column of saturated silt freezes from one end. Its heave ratio ζ is the rise of "
        "its surface over its height. We worked from the paper's text, without its plots, and the "
        "text leaves five soil parameters out. We assume a "
        f"hydraulic conductivity k₀ of {runs.ASSUMED_K0:g} m/s, a grain conductivity "
        f"λs of {runs.ASSUMED_LAMBDA_S:g} W/m/K, a void ratio of {runs.ASSUMED_VOID_RATIO:g} and "
        f"alpha {runs.ASSUMED_ALPHA:g}, and we calibrate beta. Every run is simulated; nothing "
        "here is measured."
    )
    report.add([add_base_case, add_sweep, add_training, add_network, add_importance], results)
    return report


def add_base_case(report: Report, results: HeavePaper) -> None:
    base = results.base_case
    report.heading(BASE_CASE.heading)
    report.paragraph(
        "Our base case heaves by the paper's 8 % because we calibrated beta to it, and got "
        f"{base.calibrated_beta:.1f}. The paper states that water enters at the −5 °C end. In our "
        "solver that end freezes shut, so we feed the warm end, as its introduction describes. We "
        "read its atmospheric load as a surcharge. It does not say how its lens criterion acts, so "
        f"we use Eq. 20 alone, which leaves {100 * base.elastic.share_in_tension:.0f} % of the "
        "soil in tension. The table shows what each choice does."
    )
    report.table(["Set-up", "ζ at 60 h (%)"], [[k, f"{x:.2f}"] for k, x in base.readings.items()])
    models = {ELASTIC: base.elastic, LENSES: base.with_lenses}
    caption = "Figure 4. The front comes to a halt. Elastic heave levels off; a lens grows on."
    with report.figure("base-case", caption, 2) as (left, right):
        heave = {name: (run.hours, run.heave_ratio) for name, run in models.items()}
        plot_lines(left, heave, "Time (h)", HEAVE)
        left.plot(60, paper.HEAVE_RATIO, "ko", label="Paper (beta calibrated to it)")
        left.legend()
        front = {name: (run.hours, 1000 * run.front_depth) for name, run in models.items()}
        plot_lines(right, front, "Time (h)", "Depth of the freezing front (mm)").invert_yaxis()
    caption = (
        "Figure 5, at 60 h. Pore pressure peaks just above the front, where water gathers. Open "
        "lenses cap it at the load. The wiggle in the top cells is grid error. The paper's "
        "text gives no values to compare."
    )
    with report.figure("profiles", caption, 2) as (left, right):
        depth = "Initial depth (mm)"
        heat = {name: (run.temperature, 1000 * run.depth) for name, run in models.items()}
        plot_lines(left, heat, "Temperature (°C)", depth).invert_yaxis()
        water = {name: (run.pore_pressure / 1000, 1000 * run.depth) for name, run in models.items()}
        plot_lines(right, water, "Pore pressure (kPa)", depth).invert_yaxis()
    curves = {ELASTIC: base.elastic_heave_ratio, LENSES: base.heave_ratio_with_lenses}
    without, with_lenses = (curve[-1] / curve[0] - 1 for curve in curves.values())
    caption = (
        "Heave falls with λs under both readings of the paper. Across its range, it changes by "
        f"{without:+.0%} without lenses, and by {with_lenses:+.0%} with them."
    )
    with report.figure("lenses", caption) as (axes,):
        lines = {name: (base.lambda_s, curve) for name, curve in curves.items()}
        plot_lines(axes, lines, LAMBDA_S, HEAVE).set_ylim(bottom=0)


def add_sweep(report: Report, results: HeavePaper) -> None:
    sweep = results.sweep
    r, fit = sweep.correlations.r, sweep.regression
    report.heading(SWEEP.heading)
    caption = f"Figure 6. Our {len(sweep.X)} runs, over ranges inferred from Table 3's errors."
    with report.figure("sweep", caption, 2) as panels:
        for across, axes in enumerate(panels):
            plots.plot_runs(axes, sweep.X, sweep.heave_ratio, across)
    rows = [
        ["r of ζ with k₀", paper.HEAVE_CORRELATIONS[0], r[2, 0]],
        ["r of ζ with λs", paper.HEAVE_CORRELATIONS[1], r[2, 1]],
        ["r of k₀ with λs", paper.INPUT_CORRELATION, r[0, 1]],
        ["Variance inflation factor", paper.VIF, fit.vif[0]],
        ["R² of the plane", paper.R2, fit.r2],
        ["Adjusted R²", paper.ADJUSTED_R2, fit.adjusted_r2],
    ]
    caption = (
        "Each figure depends on the choice of runs; ours are Sobol points. The paper finds "
        f"autocorrelation. With our runs sorted by k₀, Durbin–Watson is {fit.durbin_watson:.2f}, "
        "but a solver has no noise: its residuals are curvature, and its p-values are not chances."
    )
    report.table(["Statistic", "Paper", "Ours"], rows, caption)
    pairs = [f"{kind}, {whose}" for kind in ["B", "SE", "t"] for whose in ["paper", "ours"]]
    columns = zip(
        ["Constant", "k₀ (m/s)", LAMBDA_S],
        *(paper.COEFFICIENTS, fit.coefficients),
        *(paper.STANDARD_ERRORS, fit.standard_errors),
        *(paper.T_VALUES, fit.t_values),
        fit.p_values,
        strict=True,
    )
    caption = "Table 3. Coefficients B of ζ (%), and standard errors. The paper's slopes: p < 0.01."
    report.table(["Term", *pairs, "p, ours"], columns, caption)


def add_training(report: Report, results: HeavePaper) -> None:
    surrogate = results.surrogate
    report.heading(TRAINING.heading)
    starts = min(len(surrogate.garson_by_start), CURVE_STARTS)
    caption = (
        f"Lower is better; each point is a median over {starts} starts. The paper needs over three "
        "units (Bayesian) or six (Levenberg–Marquardt) to leave 0.05 unexplained. Our runs lie "
        "near a plane and have no noise to overfit, so more units go on helping and the trainers "
        "differ very little. We read its learning rate as the first damping μ. MSE and SSE differ "
        "by a constant factor, as do MAE and SAE, so each pair has one curve."
    )
    curves = {"Figure 8": surrogate.test_r2_by_trainer, "Figure 9": surrogate.test_r2_by_loss}
    with report.figure("training", caption, 2) as panels:
        for axes, (title, r2) in zip(panels, curves.items(), strict=True):
            plots.plot_size_curves(axes, HIDDEN_UNITS, r2).set_title(title)


def add_network(report: Report, results: HeavePaper) -> None:
    sweep, surrogate = results.sweep, results.surrogate
    parts = {"Training": surrogate.split.train, "Test": surrogate.split.test}
    report.heading(NETWORK.heading)
    caption = (
        f"Figure 10. R² is {surrogate.train_r2:.6f} in training and {surrogate.test_r2:.6f} in the "
        f"test, or {surrogate.tanh_output_test_r2:.4f} with the paper's tanh output. The paper has "
        f"{paper.TRAIN_R2} and {paper.TEST_R2}, on runs of its own. Ours are smooth and evenly "
        "spread, which is an easy task. Neither score says how well real soil is predicted."
    )
    with report.figure("parity", caption, 2) as panels:
        for axes, (name, part) in zip(panels, parts.items(), strict=True):
            plot_parity(axes, sweep.heave_ratio[part], surrogate.predicted[part], "ζ (%)")
            axes.set(title=f"{name} runs", xlabel="Simulated ζ (%)")
    report.paragraph(
        "This network is saved as heave-model.npz. It gives the heave at 60 h, in mm, of this one "
        "column with its assumed soil. For your own column, add [sweep] to a case file."
    )
    report.code(f"scratch predict heave-model.npz {runs.KEYS[0]}=3e-10 {runs.KEYS[1]}=2")

    ours = surrogate.weights[0], surrogate.weights[1][:, 0]
    caption = "Figure 11. Wide links are large weights; dashed ones are negative. None need match."
    with report.figure("network", caption, 2) as (left, right):
        plots.plot_network(left, paper.INPUT_WEIGHTS, paper.OUTPUT_WEIGHTS).set_title("Paper")
        plots.plot_network(right, *ours).set_title("Ours")


def add_importance(report: Report, results: HeavePaper) -> None:
    def cells(measures: Importance) -> list[str]:
        sobol, plus_minus = measures.sobol, "{:.2f} ± {:.2f}".format
        return [
            numbers_text(measures.r, "+.2f"),
            numbers_text(measures.garson, ".2f"),
            numbers_text(measures.olden, "+.2f"),
            ", ".join(map(plus_minus, sobol.first_order, sobol.first_order_margin)),
            ", ".join(map(plus_minus, sobol.total_order, sobol.total_order_margin)),
        ]

    report.heading(WEIGHTS.heading)
    printed, *others = (m.garson[0] for m in results.published.values() if m.garson is not None)
    report.paragraph(
        f"Table 6 gives k₀ a Garson share of {100 * paper.GARSON_SHARES[0]:.2f} %, and we get "
        f"{100 * printed:.2f} % from its weights, which checks only the arithmetic. "
        "As printed, the published network's heave falls on average with k₀ and rises with λs, "
        f"whereas the paper's Table 2 has r = {numbers_text(paper.HEAVE_CORRELATIONS, '+.3f')}. "
        "Several slips would explain that: the two rows of input weights may be exchanged, or the "
        "ten numbers may be a 5 × 2 array that was copied into 2 × 5. We show three readings that "
        "have Table 2's signs, and in each k₀ moves the heave most, as the authors conclude. "
        f"Garson's share of k₀ is then {numbers_text(others, '.2f')}, so on the last "
        "reading their Garson ranking stands too. We cannot tell which, if any, was meant."
    )
    report.table(
        ["Function", "r", "Garson", "Olden", "Sobol, first order", "Sobol, total"],
        [
            *([f"Published: {name}", *cells(each)] for name, each in results.published.items()),
            ["Our network", *cells(results.surrogate.importance)],
            ["Our solver", *cells(results.solver)],
        ],
        "Each cell gives k₀, then λs; ± is a 95 % interval. The solver is interpolated through its "
        f"runs, a method whose test R² is {results.surrogate.interpolation_test_r2:.6f}.",
    )
    caption = "The published network. Except as printed, its heave rises with k₀ (left to right)."
    with report.figure("published", caption, 4) as panels:
        for axes, (name, weights) in zip(panels, paper.READINGS.items(), strict=True):
            network = partial(paper.published_network, weights=weights)
            plots.plot_surface(axes, network).set_title(name)
