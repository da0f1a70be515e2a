"""Each verdict is computed: other data changes it."""

from copy import copy
from dataclasses import replace

import numpy as np
import pytest

from scratch.reports.reproduce import claims, papers_summary
from scratch.studies.strength.deterioration import Deterioration
from tests.studies.quick_papers import quick_heave_results, quick_strength_results

YES, NO = "confirmed", "not confirmed"


def changed(results, path, value):
    """Return a copy with another value at a path of attributes and keys, such as "a.b.c"."""
    name, _, rest = path.partition(".")
    results = copy(results)
    parts = results if isinstance(results, dict) else vars(results)
    parts[name] = changed(parts[name], rest, value) if rest else value
    return results


def verdict_on(words, judged):
    (verdict,) = (claim.verdict for claim in judged if words in claim.claim)
    return verdict


def hourly(growth):
    """A series that gains this share between 60 and 120 h."""
    return np.interp(np.arange(121), [0, 60, 120], [0, 1, 1 + growth])


def by_size(*changes):
    """An R² of 0.9 at 1 to 10 hidden units, but for some (units, R²)."""
    return np.array([dict(changes).get(units, 0.9) for units in range(1, 11)])


def trainers(bayesian, marquardt):
    names = quick_heave_results().surrogate.test_r2_by_trainer
    assert [name.split(",")[0] for name in names][1:3] == ["Bayesian", "Levenberg–Marquardt"]
    return dict(zip(names, [bayesian, by_size(), by_size(), marquardt], strict=True))


def correlations(*with_heave):
    return np.array([[1, 0, 0], [0, 1, 0], [*with_heave, 1]])


HEAVE = [  # words of the claim, what changes, a value with which it holds, one with which it fails
    ("A freezing silt", "base_case.calibrated_beta", -39, -41),
    ("A freezing silt", "base_case.readings.base case", 8.4, 8.6),
    ("cold end", "base_case.readings.water at the cold end", 7.6, 7.4),
    ("all but stop", "base_case.elastic.heave_ratio", hourly(0.09), hourly(0.11)),
    ("all but stop", "base_case.elastic.front_depth", hourly(0.09), hourly(0.11)),
    ("Heave rises", "sweep.correlations.r", correlations(0.3, -0.8), correlations(0.8, 0.3)),
    ("Heave rises", "sweep.correlations.p_values", correlations(0, 0.04), correlations(0, 0.06)),
    ("published weights", "published.As printed.r", [0.9, -0.2], [-0.9, -0.2]),
    ("matters more", "surrogate.garson_by_start", np.c_[[0.3, 0.6, 0.6]], np.c_[[0.9, 0.4, 0.4]]),
    ("2-5-1", "surrogate.test_r2", 0.9, 0.89),
    ("Squared", "surrogate.test_r2_by_loss.Absolute (MAE, SAE)", by_size(), by_size((5, 1))),
]


def heave_verdict(words, path, value):
    heave = changed(quick_heave_results(), "surrogate.garson_by_start", np.array([[0.8, 0.2]]))
    return verdict_on(words, claims.judge(quick_strength_results(), changed(heave, path, value)))


@pytest.mark.slow
@pytest.mark.parametrize(("words", "path", "holds", "fails"), HEAVE)
def test_other_runs_change_a_verdict_on_the_heave_paper(words, path, holds, fails):
    assert heave_verdict(words, path, holds) == ("calibrated" if "silt" in words else YES)
    assert heave_verdict(words, path, fails) == NO


@pytest.mark.slow
def test_garsons_share_does_not_count_against_the_solvers_own_ranking():
    assert heave_verdict("matters more", "solver.sobol.total_order", [0.4, 0.6]) == NO


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "bayesian", "marquardt", "verdict"),
    [
        ("peaks at five", [(5, 0.96)], [(6, 0.99)], YES),
        ("peaks at five", [(5, 0.96), (6, 0.97)], [(5, 0.99)], NO),
        ("at 8 and 10", [(9, 0.99)], [(8, 0.901), (10, 0.901)], YES),
        ("at 8 and 10", [], [(8, 0.99), (9, 0.99)], NO),
        ("at 8 and 10", [], [(8, 0.90001), (10, 0.90001)], NO),
    ],
)
def test_other_curves_change_a_verdict_on_the_trainers(words, bayesian, marquardt, verdict):
    curves = trainers(by_size(*bayesian), by_size(*marquardt))
    assert heave_verdict(words, "surrogate.test_r2_by_trainer", curves) == verdict


def curves(first, last, decay=lambda n: 1 - np.exp(-n / 3), middle=0.5, cycles=13):
    """Three levels, the middle one untested, from (strength, share lost) `first` to `last`."""
    n = np.arange(cycles + 1.0)
    low, high = (strength * (1 - lost * decay(n)) for strength, lost in (first, last))
    predicted = np.array([low, low + middle * (high - low), high])
    return Deterioration(None, n, np.arange(3), np.array([True, False, True]), predicted, None)


AS_THE_PAPER = {
    "dataset.synthetic": False,
    "stability.the paper's settings.rmse": {
        name: np.array([rmse])
        for name, rmse in [("SVR", 9), ("Forest", 9), ("ANN", 8), ("PCA-ANN", 7.9)]
    },
    "accuracy.scores.r2": 0.86,
    "components.sobol.total_order": np.eye(5)[3],
    "components.removal.rmse": np.eye(5)[3],
    "curves.moisture": curves((200, 0.2), (100, 0.3)),
    "curves.compaction": curves((100, 0.2), (200, 0.3)),
    "curves.confining_pressure": curves((100, 0.3), (200, 0.2)),
}
STRENGTH = [  # words of the one claim that fails, what changes, and its value
    ("beats SVR", "stability.the paper's settings.rmse.SVR", np.array([7.9])),
    ("beats SVR", "stability.the paper's settings.rmse.Forest", np.array([7.9])),
    ("PCA-ANN beats", "stability.the paper's settings.rmse.PCA-ANN", np.array([8.1])),
    ("unseen tests", "accuracy.scores.r2", 0.84),
    ("fourth", "components.sobol.total_order", np.eye(5)[4]),
    ("fourth", "components.removal.rmse", np.eye(5)[2]),
    ("Strength falls", "curves.compaction", curves((200, 0.2), (100, 0.3))),
    ("share lost", "curves.moisture", curves((200, 0.3), (100, 0.2))),
    ("untested", "curves.moisture", curves((200, 0.2), (100, 0.3), middle=1.1)),
    ("levels off", "curves.confining_pressure", curves((100, 0.3), (200, 0.2), lambda n: n / 13)),
]


def strength_claims(*changes):
    results = quick_strength_results()
    for path, value in [*AS_THE_PAPER.items(), *changes]:
        results = changed(results, path, value)
    return [*claims.on_the_models(results), *claims.on_the_soil(results)]


@pytest.mark.parametrize(("words", "path", "value"), STRENGTH)
def test_other_tests_change_one_verdict_on_the_strength_paper(words, path, value):
    assert {claim.verdict for claim in strength_claims()} == {YES}
    (failed,) = (claim for claim in strength_claims((path, value)) if claim.verdict != YES)
    assert words in failed.claim and failed.verdict == NO


def test_tests_that_end_at_nine_cycles_cannot_show_a_plateau_after_them():
    short = curves((100, 0.3), (200, 0.2), cycles=9)
    judged = strength_claims(("curves.confining_pressure", short))
    assert verdict_on("levels off", judged) == "not testable"


def test_the_loss_per_cycle_by_hand():
    kinked = curves((100, 1), (300, 1), lambda n: np.interp(n, [0, 9, 13], [0, 0.27, 0.31]))
    assert kinked.loss_per_cycle(either_side_of=9) == pytest.approx((3, 1))


@pytest.mark.slow
def test_a_synthetic_table_confirms_nothing_and_the_tally_follows_the_verdicts():
    synthetic, heave = quick_strength_results(), quick_heave_results()
    on_strength = [c for c in claims.judge(synthetic, heave) if "Strength" in c.evidence.text]
    assert [(c.verdict, c.ours[:9]) for c in on_strength] == [("not testable", "synthetic")] * 8
    assert "8 not testable" in papers_summary(synthetic, heave)[0]
    measured = replace(synthetic, dataset=replace(synthetic.dataset, synthetic=False))
    assert "not testable" not in "".join(papers_summary(measured, heave))
