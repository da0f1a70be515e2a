import os
import subprocess
import sys

import numpy as np
import pytest

from scratch.data import freeze_thaw_strength
from scratch.data.freeze_thaw import freeze_thaw_table
from scratch.data.tables.table import as_table
from scratch.numerics.checks import InputError
from scratch.numerics.threads import ONE_THREAD
from scratch.studies.strength import paper_recipes
from scratch.studies.strength.deterioration import deterioration
from scratch.studies.strength.paper import as_paper_dataset
from tests.studies.quick_papers import quick_strength_results

SYMBOLS = ["w (%)", "k (%)", "CP (kPa)", "TN (°C)", "NFT", "TT (h)", "S (kPa)"]


@pytest.fixture(scope="module")
def results():
    return quick_strength_results()


AS_A_COMMAND = """
import os, sys
import scratch.cli.main
from scratch.numerics.jobs import all_cores
from scratch.reports.output import json_bytes
from scratch.studies.strength import QUICK, reproduce_strength

os.cpu_count = lambda: int(sys.argv[1])
with all_cores():
    sys.stdout.buffer.write(json_bytes(reproduce_strength(effort=QUICK)))
"""


@pytest.mark.slow
def test_the_same_seed_gives_a_command_the_same_bytes_on_any_number_of_cores():
    # NumPy counts its threads once, as it loads, so each run needs a process of its own.
    unset = {name: value for name, value in os.environ.items() if name not in ONE_THREAD}
    one, two = (
        subprocess.check_output([sys.executable, "-c", AS_A_COMMAND, cores], env=unset)
        for cores in "12"
    )
    assert b'"stability"' in one and one.splitlines() == two.splitlines()


def test_the_split_and_the_components_are_the_papers(results):
    assert results.split_sizes == (86, 22, 12)
    assert np.cumsum(results.explained_variance)[3:] == pytest.approx([0.89, 0.95, 1], abs=0.02)
    assert len(results.components.names) == 5


def test_the_presets_are_the_papers_settings(results):
    settings = {name: model.get_params() for name, model in paper_recipes().items()}
    assert (settings["SVR"]["svr__C"], settings["SVR"]["svr__gamma"]) == (150, 0.77)
    assert settings["Forest"]["n_estimators"] == 338
    assert settings["ANN"]["mlpregressor__hidden_layer_sizes"] == 7
    assert settings["PCA-ANN"]["mlpregressor__hidden_layer_sizes"] == 12
    assert all(trial.validation.r2 > 0.7 for trial in results.presets.values())


def test_pca_ann_is_scored_on_the_twelve_test_rows(results):
    errors = results.test_measured - results.test_predicted
    assert len(errors) == 12
    assert results.accuracy.scores.mse == pytest.approx(np.mean(errors**2))
    assert results.accuracy.scores.r2 > 0.8


def test_the_model_recovers_the_trends_of_the_formula(results):
    for name, sign in [("moisture", -1), ("compaction", 1), ("confining_pressure", 1)]:
        curves, truth = results.curves[name], results.true_curves[name]
        assert (curves.loss > 0.05).all()
        assert np.sign(curves.predicted[-1] - curves.predicted[0]).tolist() == [sign] * 14
        assert curves.predicted[curves.is_tested] == pytest.approx(
            truth.predicted[truth.is_tested], abs=15
        )
    assert results.curves["compaction"].levels.tolist() == [80, 83, 85, 88, 90, 92, 95, 98]
    assert results.curves["moisture"].is_tested.tolist() == [True, False] * 3 + [True]


def test_a_curve_changes_only_its_factor_and_the_cycles(results):
    curves = results.true_curves["confining_pressure"]
    row = curves.base.copy()
    row[[2, 4]] = 75, 6
    assert curves.predicted[1, 6] == pytest.approx(freeze_thaw_strength([row])[0])
    assert len(curves.measured) == 3 * 6 and curves.strays.size == 0


def test_a_curve_outside_its_neighbours_is_a_stray():
    X = np.array([[level, cycles, 1] for level in (1.0, 3.0, 5.0) for cycles in (0, 2)])
    curves = deterioration(lambda X: X[:, 0] + 9 * (X[:, 0] == 4), X, X[:, 0], 0, 1, [2, 4, 6])
    assert curves.strays.tolist() == [4]


def test_the_splits_are_asked_of_measured_concrete_too(results):
    assert [sum(case.wins.values()) for case in results.stability.values()] == [3, 3, 3]
    assert all(4 < rmse.mean() < 12 for rmse in results.stability["concrete"].rmse.values())


def test_a_readers_table_is_matched_by_the_papers_symbols_in_any_order(results):
    columns = list(zip(SYMBOLS, freeze_thaw_table().values(), strict=True))
    dataset = as_paper_dataset(as_table(dict([*columns[::-1], ("No.", np.arange(120))])))
    assert dataset.X.tolist() == results.dataset.X.tolist() and not dataset.synthetic


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("cycles", None, "no column for cycles.*NFT"),
        ("thawing_time", [12] * 120, "all six inputs must vary"),
        ("compaction", [0.8, 0.95] * 60, r"runs from 0\.8 to 0\.95"),
        ("cycles", [0, 1e9] * 60, "beyond 1,000 cycles"),
        ("moisture", ["dry", "wet"] * 60, "dry"),
    ],
)
def test_a_table_that_is_not_the_papers_is_refused(name, values, message):
    columns = freeze_thaw_table() | {name: values}
    with pytest.raises(InputError, match=message):
        as_paper_dataset(as_table({key: x for key, x in columns.items() if x is not None}))
