"""Both papers' claims, each beside our figure, with the verdict that a stated criterion gives."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from scratch.numerics.digits import amount, r2_text, rounded
from scratch.reports.page import Link
from scratch.reports.reproduce import heave, strength
from scratch.studies.heave import published as paper
from scratch.studies.heave.network import HIDDEN_UNITS
from scratch.studies.heave.paper import BaseCase, HeavePaper, NetworkStudy
from scratch.studies.strength import StrengthPaper

VERDICTS = "confirmed", "not confirmed", "calibrated", "not testable"
CONFIRMED, NOT_CONFIRMED, CALIBRATED, NOT_TESTABLE = VERDICTS


@dataclass(frozen=True)
class Claim:
    """One row of the table. Its first four texts are also printed, so they hold no Greek."""

    claim: str
    paper: str
    ours: str
    verdict: str
    criterion: str  # what would confirm it
    evidence: Link


def confirmed_if(holds: object) -> str:
    return CONFIRMED if holds else NOT_CONFIRMED


def judge(tests: StrengthPaper, runs: HeavePaper) -> list[Claim]:
    """Return every claim. A synthetic table can test none of the strength paper's."""
    claims = [*on_the_models(tests), *on_the_soil(tests)]
    if tests.dataset.synthetic:
        claims = [replace(c, ours=f"synthetic: {c.ours}", verdict=NOT_TESTABLE) for c in claims]
    on_heave = *on_the_column(runs.base_case), *on_the_inputs(runs), *on_the_network(runs.surrogate)
    return [*on_heave, *claims]


def on_the_column(base: BaseCase) -> Iterator[Claim]:
    fed, as_stated = base.readings["base case"], base.readings["water at the cold end"]
    fitted = round(fed) == paper.HEAVE_RATIO and -40 <= base.calibrated_beta <= -8
    yield Claim(
        "A freezing silt column heaves 8 % in 60 h",
        "about 8 %",
        f"{fed:.1f} %, with beta fitted to it",
        CALIBRATED if fitted else NOT_CONFIRMED,
        "Nothing, since we fit beta to it. Calibrated: a beta in the paper's −8 to −40 gives 8 %.",
        heave.BASE_CASE,
    )
    yield Claim(
        "It heaves 8 % if fed at the cold end, as stated",
        "about 8 %",
        f"{as_stated:.1f} %",
        confirmed_if(round(as_stated) == paper.HEAVE_RATIO),
        "With the same soil, and water at the −5 °C end, the heave ratio rounds to 8 %.",
        heave.BASE_CASE,
    )
    series = base.elastic.heave_ratio, base.elastic.front_depth, base.with_lenses.heave_ratio
    rise, front, with_lenses = (100 * (hourly[120] / hourly[60] - 1) for hourly in series)
    yield Claim(
        "Heave and the front all but stop after 60 h",
        "little more",
        f"{rise:+.0f} % by 120 h; {with_lenses:+.0f} % if lenses open",
        confirmed_if(max(rise, front) < 10),
        "Under its elastic Eq. 20, neither heave nor the front's depth gains 10 % by 120 h.",
        heave.BASE_CASE,
    )


def on_the_inputs(results: HeavePaper) -> Iterator[Claim]:
    r, p = results.sweep.correlations.r[2, :2], results.sweep.correlations.p_values[2, :2]
    printed, *others = (each.r[0] > 0 > each.r[1] for each in results.published.values())
    r_text = "r = {:+.2f}, {:+.2f}".format
    yield Claim(
        "Heave rises with hydraulic conductivity, and falls with the grains' thermal conductivity",
        r_text(*paper.HEAVE_CORRELATIONS),
        r_text(*r),
        confirmed_if(r[0] > 0 > r[1] and p.max() < 0.05),
        "Both have the paper's signs, at its p < 0.05. Their sizes depend on ranges that we infer.",
        heave.SWEEP,
    )
    yield Claim(
        "The published weights give those trends",
        r_text(*paper.HEAVE_CORRELATIONS),
        f"{r_text(*results.published['As printed'].r)} as printed; {sum(others)} other readings do",
        confirmed_if(printed),
        "Table 4's network, as printed, has Table 2's signs. A slip in print would explain a miss.",
        heave.WEIGHTS,
    )
    shares, sobol = 100 * results.surrogate.garson_by_start[:, 0], results.solver.sobol.total_order
    yield Claim(
        "Hydraulic conductivity matters more",
        f"share {100 * paper.GARSON_SHARES[0]:.0f} %",
        f"{min(shares):.0f} to {max(shares):.0f} % in {len(shares)} networks of our own",
        confirmed_if(np.median(shares) > 50 and sobol[0] > sobol[1]),
        "k₀ leads by Garson's share in most of our networks, and by Sobol's index in our solver.",
        heave.WEIGHTS,
    )


def on_the_network(surrogate: NetworkStudy) -> Iterator[Claim]:
    yield Claim(
        "A 2-5-1 network predicts unseen runs",
        f"R² {paper.TEST_R2:.3f}",
        f"R² {surrogate.test_r2:.6f}, on our smooth runs",
        confirmed_if(surrogate.test_r2 >= paper.TEST_R2),
        "Our test R² is at least the paper's. Its runs are not published, and ours may be easier.",
        heave.NETWORK,
    )
    bayesian, marquardt = np.split(np.array(list(surrogate.test_r2_by_trainer.values())), 2)
    peak = HIDDEN_UNITS[bayesian[0].argmax()]
    yield Claim(
        "Bayesian training peaks at five hidden units",
        "peak at 5",
        f"peak at {peak}; R² {bayesian[0, HIDDEN_UNITS.index(5)]:.5f} at 5",
        confirmed_if(peak == 5),
        "With μ = 0.01, test R² is highest at five of 1 to 10 units. The peak depends on the runs.",
        heave.TRAINING,
    )
    sizes = [HIDDEN_UNITS.index(units) for units in (8, 10)]
    lead = (marquardt.max(axis=0) - bayesian.max(axis=0))[sizes]
    yield Claim(
        "Levenberg–Marquardt does better at 8 and 10 units",
        "higher R²",
        f"R² differs by {lead[0]:z.4f} and {lead[1]:z.4f}",
        confirmed_if(lead.round(4).min() > 0),
        "At both sizes its test R² beats Bayesian's to the paper's four decimals, at the better μ.",
        heave.TRAINING,
    )
    squared, absolute = (r2[HIDDEN_UNITS.index(5)] for r2 in surrogate.test_r2_by_loss.values())
    yield Claim(
        "Squared loss does better than absolute",
        "higher R²",
        f"R² {squared:.5f} against {absolute:.5f}",
        confirmed_if(squared > absolute),
        "At five hidden units, the squared loss gives the higher test R².",
        heave.TRAINING,
    )


def on_the_models(results: StrengthPaper) -> Iterator[Claim]:
    ours, theirs = results.stability["our settings"], results.stability["the paper's settings"]
    rmse = {name: float(each.mean()) for name, each in theirs.rmse.items()}
    rival = min(rmse["SVR"], rmse["Forest"])
    yield Claim(
        "For soil strength, ANN beats SVR and the forest",
        "best; R² > 0.95",
        f"RMSE {rounded(rmse['ANN'])} against {amount(rival, results.dataset.target.unit)}",
        confirmed_if(rmse["ANN"] < rival),
        "At the paper's settings, ANN has the lowest mean validation RMSE over many splits.",
        strength.SPLITS,
    )
    yield Claim(
        "PCA-ANN beats ANN",
        "slightly",
        f"{theirs.wins['PCA-ANN']} wins to {theirs.wins['ANN']} at its settings, "
        f"{ours.wins['PCA-ANN']} to {ours.wins['ANN']} at ours",
        confirmed_if(rmse["PCA-ANN"] < rmse["ANN"]),
        "At the paper's settings, PCA-ANN's mean validation RMSE is lower, however slightly.",
        strength.SPLITS,
    )
    yield Claim(
        "PCA-ANN predicts unseen tests",
        "R² 0.90",
        f"R² {r2_text(results.accuracy.scores.r2)}",
        confirmed_if(round(results.accuracy.scores.r2, 1) >= 0.9),
        "Its R² on our test rows rounds to 0.9 or more. So few rows give no firm score.",
        strength.TEST_ROWS,
    )
    sobol, removal = results.components.sobol, results.components.removal
    leaders = [int(each.argmax()) + 1 for each in (sobol.total_order, removal.rmse)]
    yield Claim(
        "The fourth component matters most",
        "4th, index 0.6",
        "{} by index, {} by removal".format(*leaders),
        confirmed_if(leaders == [4, 4]),
        "Component 4 has the largest total Sobol index, and its removal raises the RMSE most.",
        strength.COMPONENTS,
    )


def on_the_soil(results: StrengthPaper) -> Iterator[Claim]:
    factors = [results.curves[name] for name in ("moisture", "compaction", "confining_pressure")]
    strengths = [curves.predicted.mean(axis=1) for curves in factors]
    changes = [100 * (each[-1] / each[0] - 1) for each in strengths]
    yield Claim(
        "Strength falls with moisture, and rises with compaction and confinement",
        "down, up, up",
        "{:+.0f}, {:+.0f}, {:+.0f} %".format(*changes),
        confirmed_if(np.sign(changes).tolist() == [-1, 1, 1]),
        "From each factor's lowest level to its highest, PCA-ANN's mean curve moves that way.",
        strength.DETERIORATION,
    )
    changes = [100 * (curves.loss[-1] - curves.loss[0]) for curves in factors]
    yield Claim(
        "The share lost to cycles rises with moisture and compaction, and falls with confinement",
        "up, up, down",
        "{:+.0f}, {:+.0f}, {:+.0f} points".format(*changes),
        confirmed_if(np.sign(changes).tolist() == [1, 1, -1]),
        "From each factor's lowest level to its highest, the loss along the curve moves that way.",
        strength.DETERIORATION,
    )
    strays = sum(curves.strays.size for curves in factors)
    yield Claim(
        "Predictions at untested levels lie between tested ones",
        "they do",
        f"{strays} lie outside",
        confirmed_if(strays == 0),
        "Each untested level's curve lies, on average, between those of its tested neighbours.",
        strength.DETERIORATION,
    )
    early, late = results.curves["confining_pressure"].loss_per_cycle(either_side_of=9)
    yield Claim(
        "Strength levels off after 7 to 9 cycles",
        "then constant",
        "needs tests beyond 9"
        if np.isnan(late)
        else f"loses {early:.1f} %, then {late:z.1f} % a cycle",
        NOT_TESTABLE if np.isnan(late) else confirmed_if(abs(late) < early / 5),
        "After nine cycles, PCA-ANN's tested curves change under a fifth as fast as before.",
        strength.DETERIORATION,
    )
