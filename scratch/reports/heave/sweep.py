"""A sweep: how widely the results range, which value matters, and the model that was saved."""

import re

import numpy as np

from scratch.data import model_bytes
from scratch.numerics.digits import amount, r2_text, rounded
from scratch.plots.column import plot_band
from scratch.plots.scores import plot_parity
from scratch.reports.output import csv_bytes
from scratch.reports.page import Report
from scratch.studies.case import CaseResults
from scratch.studies.surrogate import Surrogate, heave_predictor
from scratch.studies.sweep import Sweep

PERCENTILES = [0, 5, 50, 95, 100]
ROUGH, USELESS = 0.95, 0.5  # R² below which Sobol indices get a warning, and are not given
DESIGN = (
    "Konrad's design method, with water freely supplied, gives {}. Design for the greater of this "
    "and the simulated heave."
)


def sweep_answer(results: CaseResults, sweep: Sweep) -> list[str]:
    """Give the range of each result, and the value that matters most to the first."""
    varying = [name for name, each in results.surrogates.items() if each.r2 is not None]
    if not varying:
        return [f"All {len(sweep.courses)} runs gave the same, so no value matters."]
    spreads = " ".join(f"Greatest {_words(name)}: {_spread(sweep, name)}." for name in varying)
    said = [f"{spreads} Each range holds 90 % of {len(sweep.courses)} runs."]
    if ((first := results.surrogates[varying[0]]).r2 or 0) >= USELESS:
        most = sweep.ranges[int(first.sobol.total_order.argmax())].name
        said[0] += f" The {_words(varying[0])} depends most on {most}."
    if sweep.greatest("design_heave").any():
        said.append(DESIGN.format(_spread(sweep, "design_heave")))
    return said


def _words(result: str) -> str:
    return result.replace("_", " ")


def _spread(sweep: Sweep, result: str, percentiles: tuple[int, int] = (5, 95)) -> str:
    low, high, median = np.percentile(sweep.greatest(result), [*percentiles, 50])
    unit, mm = ("m", 1e3) if result.endswith("depth") and median >= 500 else ("mm", 1)
    middle = f" (median {amount(median / mm, unit)})" * (percentiles[0] > 0)
    return f"{rounded(low / mm)} to {amount(high / mm, unit)}{middle}"


def modelled(results: CaseResults) -> str:
    """Return the result that model.npz predicts: heave or, if nothing heaves, the depth."""
    return "heave" if results.surrogates["heave"].y.any() else list(results.surrogates)[1]


def sweep_sentences(results: CaseResults, sweep: Sweep) -> list[str]:
    """Return what was done, and the findings behind the answer."""
    logged = [each.name for each in sweep.ranges if each.logarithmic]
    which = f" ({results.outcomes[0].setup.name})" if len(results.outcomes) > 1 else ""
    sentences = [
        f"Sweep of {len(sweep.X)} columns{which}. The values are taken as independent, and as even "
        "over their ranges" + (f" (in the logarithm, for {', '.join(logged)})." if logged else ".")
    ]
    for name, surrogate in results.surrogates.items():
        if surrogate.y.any():
            sentences.append(f"Greatest {_words(name)}: {_finding(name, surrogate, sweep)}")
    target, depth = modelled(results), list(results.surrogates)[1]
    if through := np.sum(sweep.greatest(depth) >= sweep.greatest("height")):
        sentences.append(
            f"In {through} of the runs the {_words(depth)} reached the base, so there it "
            "is just the column's height. If the ground goes on below, make the column deeper."
        )
    if (model := results.surrogates[target]).r2 is not None:
        sentences.append(
            "Nothing heaves, so "
            * (target != "heave")
            + f"model.npz predicts the greatest {_words(target)}, with an RMSE of "
            f"{amount(model.rmse, 'mm')} (R² {r2_text(model.r2)}) on runs that it did not see. "
            "That is its error against the solver, not against real soil."
        )
    return sentences + _failures(sweep)


def _finding(result: str, surrogate: Surrogate, sweep: Sweep) -> str:
    if surrogate.r2 is None:
        return f"{amount(surrogate.y[0], 'mm')} in every run."
    sentence = f"{_spread(sweep, result, (0, 100))} over all runs. "
    if surrogate.r2 < USELESS:
        return f"{sentence}No model fits well enough to say what matters. Ask for more runs."
    shares = surrogate.sobol.total_order.clip(0, 1)
    ranked = [f"{sweep.ranges[i].name} {shares[i]:.2f}" for i in np.argsort(-shares)[:3]]
    sentence += f"What matters most, by total Sobol index: {', '.join(ranked)}."
    if surrogate.r2 < ROUGH:
        sentence += f" These are rough: their model has R² {surrogate.r2:.2f}. Ask for more runs."
    return sentence


def _failures(sweep: Sweep) -> list[str]:
    if not sweep.failures:
        return []
    first_of_kind: dict[str, str] = {}
    for row, cause in sweep.failures.items():
        example = f"Run {row + 1} ({sweep.describe(row)}): {cause}"
        first_of_kind.setdefault(re.sub(r"-?\d[\d.e+-]*", "", cause), example)
    return [
        f"{len(sweep.failures)} of {len(sweep.X)} columns failed; runs.csv names each. The spreads "
        "above leave them out, so they may understate the worst case. The model knows nothing of "
        "such columns, so there the Sobol indices rest on its guesses. The first of each kind:",
        *first_of_kind.values(),
    ]


def add_bands(report: Report, results: CaseResults, sweep: Sweep) -> None:
    shown = [name for name, each in results.surrogates.items() if each.y.any()] or ["heave"]
    caption = "The spread of the runs at each time that all of them reach."
    with report.figure("sweep", caption, len(shown)) as panels:
        for axes, result in zip(panels, shown, strict=True):
            plot_band(axes, *sweep.band(result, PERCENTILES), f"{_words(result).capitalize()} (mm)")
            axes.yaxis.set_inverted(result != "heave")


def add_sweep(report: Report, results: CaseResults, sweep: Sweep) -> None:
    report.heading("Which value matters")
    report.bullets(sweep_sentences(results, sweep))
    header = ["Value", "Low", "High"]
    rows: list[list[object]] = [[each.name, each.low, each.high] for each in sweep.ranges]
    for result, surrogate in results.surrogates.items():
        if (surrogate.r2 or 0) < USELESS:
            continue
        header += [f"{_words(result).capitalize()}: {kind}" for kind in ["alone", "total"]]
        shares = np.transpose([surrogate.sobol.first_order, surrogate.sobol.total_order])
        for row, pair in zip(rows, shares.clip(0, 1), strict=True):
            row += [f"{share:.2f}" for share in pair]
    caption = (
        "Sobol indices: the share of the variance of each greatest result that a value explains "
        "alone, and in total with its interactions. A wider range raises a value's share."
    )
    report.table(header, rows, caption if header[3:] else "")

    model, label = results.surrogates[modelled(results)], f"greatest {_words(modelled(results))}"
    if model.r2 is None:  # Every run gave the same, so there is nothing to predict.
        return
    caption = "Each run is predicted by a model that learnt from the other four fifths."
    with report.figure("sweep_model", caption) as (axes,):
        plot_parity(axes, model.y, model.held_out, f"{label} (mm)")
        axes.set(xlabel=f"Simulated {label} (mm)")
    middle = " ".join(f'"{each.name}={each.at(np.array(0.5)):.3g}"' for each in sweep.ranges)
    report.paragraph("To predict another column:")
    report.code(f"scratch predict model.npz {middle}")


def sweep_results(results: CaseResults, sweep: Sweep) -> dict[str, object]:
    """Return the sweep's part of results.json."""
    found = {}
    for result, surrogate in results.surrogates.items():
        time, band = sweep.band(result, PERCENTILES)
        found[result] = {
            "greatest_mm": np.percentile(surrogate.y, PERCENTILES),
            "held_out_r2": surrogate.r2,
            "held_out_rmse_mm": surrogate.rmse,
            "sobol": surrogate.sobol,
            "time_h": time / 3600,
            "band_mm": band,
        }
    failed = [{"run": row + 1, "cause": cause} for row, cause in sweep.failures.items()]
    counts = {"runs": len(sweep.X), "failed": failed, "percentiles": PERCENTILES}
    return {"ranges": sweep.ranges, **counts, **found}


def sweep_files(results: CaseResults, sweep: Sweep) -> dict[str, bytes]:
    """Return runs.csv, in which a failed column has its cause and no results; and model.npz."""
    keys, target = [each.name for each in sweep.ranges], modelled(results)
    saved = results.surrogates[target]
    names = [*(f"greatest_{result}_mm" for result in results.surrogates), f"held_out_{target}_mm"]
    columns = [*(each.y for each in results.surrogates.values()), saved.held_out]
    figures = dict(zip(sweep.courses, np.transpose(columns).tolist(), strict=True))
    rows = [
        [row + 1, *values, *figures.get(row, [None] * len(names)), sweep.failures.get(row)]
        for row, values in enumerate(sweep.X.tolist())
    ]
    source, X = results.case.files[0].name, sweep.X[sweep.finished]
    predictor = heave_predictor(source, keys, X, saved.y, saved.model, saved.held_out, target)
    table = csv_bytes(["run", *keys, *names, "failure"], rows)
    return {"runs.csv": table, "model.npz": model_bytes(predictor)}
