from dataclasses import replace

import numpy as np
import pytest

from scratch.data import load_dataset, make_dataset
from scratch.data.tables.table import as_table
from scratch.learn import PCA, LinearRegression, StandardScaler, make_pipeline
from scratch.learn.base import Regressor, Transformer
from scratch.numerics.checks import InputError
from scratch.studies.strength import QUICK, Effort, run_study
from scratch.studies.strength.choosing import choose_on_one_split, predict_unseen, try_model
from scratch.studies.strength.effort import effort_for
from scratch.studies.strength.rows import Rows, folds_to_reach, rows_of
from scratch.studies.strength.sensitivity import sensitivity_to_components, sensitivity_to_inputs
from scratch.studies.strength.stability import rank_on_many_splits
from scratch.studies.strength.tuning import PAPER_MODELS, Tuner, hidden_unit_range, knee


@pytest.fixture(autouse=True)
def cheap_committee(monkeypatch):
    """These tests follow rows through the workflow. The command's tests use the real Committee."""
    monkeypatch.setattr(
        "scratch.studies.strength.tuning.Committee", lambda random_state: LinearRegression()
    )


def dataset_of(group=None, inputs=None, **columns):
    return make_dataset(as_table(columns), "y", inputs=inputs, group=group)


def smooth_rows(n_rows=40, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (n_rows, 2))
    y = np.sin(3 * X[:, 0]) + X[:, 1] + rng.normal(0, 0.1, n_rows)
    return Rows(X, y, np.arange(n_rows))


@pytest.mark.slow
def test_no_target_has_any_say_in_its_own_prediction():
    rows = smooth_rows()
    before = predict_unseen(rows, QUICK, 0)
    fold = before.folds == 2
    after = predict_unseen(replace(rows, y=np.where(fold, 100 - rows.y, rows.y)), QUICK, 0)
    assert after.predicted[fold].tolist() == before.predicted[fold].tolist()
    assert not np.allclose(after.predicted[~fold], before.predicted[~fold])


def test_the_test_rows_reach_no_scaler_pca_or_model(monkeypatch):
    rows, fitted = smooth_rows(120), []
    train, validation, test = rows.paper_split(0)
    for kind in [Regressor, Transformer]:

        def spy(self, X, y=None, fit=kind.fit):
            fitted.append(len(X))
            return fit(self, X, y)

        monkeypatch.setattr(kind, "fit", spy)
    choice, held_out = choose_on_one_split(rows, QUICK, 0)
    assert set(fitted) == {86} and (len(choice.measured), len(held_out.rows)) == (22, 12)
    assert held_out.rows.tolist() == test.tolist()
    assert choice.measured.tolist() == rows.y[validation].tolist()
    expected = rows.fit(choice.model, train).predict(rows.X[test])
    assert held_out.predicted.tolist() == expected.tolist()


def test_a_trial_pools_training_and_validation_rows():
    rows = Rows(np.arange(4.0)[:, None], np.array([0.0, 1, 4, 9]), np.arange(4))
    halves = np.array([0, 1]), np.array([2, 3])
    trial = try_model(LinearRegression(), rows, [halves, halves[::-1]])
    assert trial.predicted == pytest.approx([2, 3, -6, -1])
    assert trial.validation.mae == pytest.approx((2 + 6 + 6 + 2) / 4)
    assert trial.training.rmse == pytest.approx(0, abs=1e-12)


def test_replicates_stay_in_one_fold_so_memory_does_not_pass_for_skill():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 25)).repeat(3, axis=1)
    study = run_study(dataset_of(a=a, b=b, y=noise), effort=QUICK)
    assert (np.ptp(study.held_out.folds.reshape(25, 3), axis=1) == 0).all()
    assert study.accuracy.n_groups <= 25
    assert study.accuracy.scores.r2 < 0.1 and not study.accuracy.clearly_beats_the_mean


@pytest.mark.slow
def test_with_groups_every_fit_holds_out_whole_groups_and_the_intervals_widen(monkeypatch):
    rng = np.random.default_rng(0)
    soil, x = np.repeat(np.arange(8), 6), rng.uniform(size=48)
    columns = {"x": x, "clay": rng.uniform(size=8)[soil], "y": x + rng.normal(0, 3, 8)[soil]}
    same_soils = run_study(dataset_of(**columns), model="Forest", effort=QUICK)
    sizes, fit = [], Regressor.fit
    monkeypatch.setattr(Regressor, "fit", lambda m, X, y: sizes.append(len(y)) or fit(m, X, y))
    new_soil = run_study(dataset_of("soil", soil=soil, **columns), model="Forest", effort=QUICK)
    assert len(sizes) > 100 and all(size % 6 == 0 for size in sizes)
    assert new_soil.dataset.input_names == ["x", "clay"]
    assert new_soil.accuracy.scores.rmse > 2 * same_soils.accuracy.scores.rmse

    def coverage_of_new_soils(study):
        low, high = study.predictor.intervals.bounds(new_soil.held_out.predicted)
        return np.mean((low <= columns["y"]) & (columns["y"] <= high))

    assert coverage_of_new_soils(same_soils) < 0.8 < 0.9 <= coverage_of_new_soils(new_soil)


@pytest.mark.slow
def test_the_winner_is_refitted_to_every_row():
    rows = smooth_rows()
    study = run_study(
        dataset_of(a=rows.X[:, 0], b=rows.X[:, 1], y=rows.y), split="paper", effort=QUICK
    )
    assert study.model_name == study.choice.winner != "Linear"
    refitted = rows.fit(study.choice.model, np.arange(40))
    assert study.predictor.model.predict(rows.X) == pytest.approx(refitted.predict(rows.X))
    assert study.accuracy.scores.rmse < 0.25 and study.accuracy.n_rows == 4


def test_each_search_keeps_its_best_and_the_grid_narrows_round_the_random_one():
    rows = smooth_rows()
    effort = replace(QUICK, svr_draws=8, solvers=("sgd", "lbfgs"), activations=("identity", "tanh"))
    tuner = Tuner(rows, rows.folds(0)[:2], effort, 0)
    svr, network = tuner.svr(), tuner.network()
    drawn, narrowed, curve = svr.sweeps.values()
    assert narrowed.settings[4] == drawn.settings[drawn.r2.argmax()]
    assert drawn.r2.max() - 1e-3 < narrowed.r2.max() < curve.r2.max() + 1e-3
    assert (network.settings["solver"], network.settings["activation"]) == ("lbfgs", "tanh")
    sizes = network.sweeps["hidden_layer_sizes"]
    for candidate, best in [(svr, curve.r2[knee(curve.r2)]), (network, sizes.r2.max())]:
        score = try_model(candidate.model, rows, tuner.folds).validation.r2
        assert score == pytest.approx(best, abs=1e-3)


def test_c_is_taken_where_its_curve_levels_off_and_not_at_its_peak():
    assert knee(np.array([0.5, 0.85, 0.87, 0.88, 0.9, 0.1])) == 2
    assert knee(np.array([np.nan, 0.5, 0.9, 0.6])) == 2
    assert knee(np.array([0.9, 0.8, 0.5])) == 0
    rows = smooth_rows()
    paper = Tuner(rows, rows.folds(0), QUICK, 0)
    at_knee, at_peak = paper.svr(), replace(paper, at_knee=False).svr()
    curve = at_peak.sweeps["C"]
    assert at_knee.settings["C"] < at_peak.settings["C"] == curve.settings[curve.r2.argmax()]["C"]


@pytest.mark.parametrize("model", [None, pytest.param("SVR", marks=pytest.mark.slow)])
def test_no_target_has_any_say_in_its_own_prediction_by_a_study(model):
    rows = smooth_rows()

    def held_out(y):
        dataset = dataset_of("g", g=rows.groups, a=rows.X[:, 0], b=rows.X[:, 1], y=y)
        return run_study(dataset, model=model, effort=QUICK).held_out

    before = held_out(rows.y)
    fold = before.folds == 2
    after = held_out(np.where(fold, -rows.y, rows.y))
    assert after.predicted[fold].tolist() == before.predicted[fold].tolist()
    assert not np.allclose(after.predicted[~fold], before.predicted[~fold])


def test_the_svr_search_follows_the_targets_unit():
    in_kpa = smooth_rows()
    in_pa = replace(in_kpa, y=1000 * in_kpa.y)
    small, large = (Tuner(r, r.folds(0), QUICK, 0).svr().settings for r in (in_kpa, in_pa))
    assert large == pytest.approx({"C": 1000 * small["C"], "gamma": small["gamma"]})


def test_equation_9_for_six_inputs():
    assert hidden_unit_range(6) == pytest.approx((3.6458, 12.6458), abs=1e-4)


def test_a_large_table_searches_less():
    assert effort_for(120, 6) == Effort()
    assert effort_for(120, 200).n_splits < 50


def test_no_fit_exceeds_its_cap_on_rows_yet_every_row_is_scored(monkeypatch):
    rows, sizes, fit = smooth_rows(200), [], Regressor.fit
    monkeypatch.setattr(Regressor, "fit", lambda m, X, y: sizes.append(len(y)) or fit(m, X, y))
    effort = replace(QUICK, choosing_rows=30, fitting_rows=60)
    study = run_study(dataset_of(a=rows.X[:, 0], b=rows.X[:, 1], y=rows.y), effort=effort)
    assert set(sizes) == {30, 60} and study.accuracy.n_rows == 200


def test_just_enough_folds_are_taken():
    folds = smooth_rows().folds(0)
    assert [len(folds_to_reach(n, folds)) for n in (1, 8, 9, 40, 1000)] == [1, 1, 2, 5, 5]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"x": np.arange(14) / 7}, "14 complete rows.*at least 15"),
        ({"x": np.tile([0.5, 1.5], 10)}, "2 different combinations of the inputs"),
        ({"x": np.arange(20) / 7, "group": "g", "g": [1, 2] * 10}, '2 different groups in "g"'),
    ],
)
def test_a_table_too_small_to_split_is_refused(columns, message):
    with pytest.raises(InputError, match=message):
        rows_of(dataset_of(y=np.sin(np.arange(len(columns["x"]))), **columns))


@pytest.mark.parametrize("split", ["cross-validation", "paper"])
def test_the_smallest_table_of_one_input_and_three_groups_is_studied(split):
    x = np.linspace(0.5, 2, 15)
    dataset = dataset_of("g", x=x, g=np.arange(15) % 3, y=3 * x + 0.01 * np.sin(9 * x))
    assert run_study(dataset, split=split, effort=QUICK).accuracy.scores.r2 > 0.99


def test_a_lone_category_is_refused_and_the_advice_works():
    y = np.tile([10, 20, 30, 40], 6) + np.sin(np.arange(24))
    table = as_table({"specimen": np.arange(24), "soil": list("abcd") * 6, "y": y})
    with pytest.raises(InputError, match=r'only input, "soil", is a category.*--group'):
        run_study(make_dataset(table, "y", inputs=["soil"]), effort=QUICK)
    by_specimen = make_dataset(table, "y", inputs=["soil"], group="specimen")
    assert run_study(by_specimen, effort=QUICK).accuracy.scores.r2 > 0.9


def test_sobol_samples_a_category_as_whole_levels():
    rng = np.random.default_rng(0)
    X = np.column_stack([np.linspace(0, 1, 90), np.eye(3)[rng.integers(3, size=90)]])
    rows = Rows(X, X @ [2.0, 0, 0, 3], np.arange(90))
    model = LinearRegression().fit(rows.X, rows.y)
    result = sensitivity_to_inputs(
        model, rows, {"x": [0], "soil": [1, 2, 3]}, rows.folds(0), 1024, 0
    )
    variances = np.array([2**2 / 12, 3**2 * (1 / 3) * (2 / 3)])
    assert result.sobol.total_order == pytest.approx(variances / variances.sum(), abs=0.01)
    assert result.ranking == ["soil", "x"]


def test_correlated_inputs_leave_most_samples_untested():
    a, gap = np.random.default_rng(0).uniform(size=(2, 100))
    rows = Rows(np.column_stack([a, a + 0.05 * gap]), a, np.arange(100))
    model = LinearRegression().fit(rows.X, rows.y)
    result = sensitivity_to_inputs(model, rows, {"a": [0], "b": [1]}, rows.folds(0), 256, 0)
    assert result.untested_share > 0.8


def test_the_component_that_drives_the_target_leads_both_measures():
    common, difference = np.random.default_rng(0).uniform(-1, 1, (2, 200))
    X = np.column_stack([3 * common + difference, 3 * common - difference])
    rows, model = Rows(X, difference, np.arange(200)), LinearRegression()
    pipeline = make_pipeline(StandardScaler(), PCA(2), model)
    result = sensitivity_to_components(pipeline, rows, rows.folds(0)[0], 256, 0)
    assert result.sobol.first_order == pytest.approx([0, 1], abs=0.03)
    assert result.removal.rmse[1] > 10 * result.removal.rmse[0]


def test_many_splits_find_a_real_loss_from_pca_and_none_where_there_is_none():
    rows = smooth_rows(60)
    rows = replace(rows, y=rows.X[:, 0] + rows.X[:, 1] * 0.01 + 0.01 * rows.y)
    lossy = make_pipeline(StandardScaler(), PCA(1), LinearRegression())
    models = dict.fromkeys(PAPER_MODELS, lossy) | {"ANN": LinearRegression()}
    real = rank_on_many_splits(models, rows, replace(QUICK, n_splits=20), 0)
    assert real.wins == {"SVR": 0, "Forest": 0, "ANN": 20, "PCA-ANN": 0}
    assert real.pca_gain < -real.pca_gain_margin < 0
    assert len(set(real.rmse["ANN"])) == 20
    models["PCA-ANN"] = make_pipeline(PCA(2), LinearRegression())
    models["ANN"] = lossy  # A worse ANN is no merit of PCA's.
    harmless = rank_on_many_splits(models, rows, QUICK, 0)
    assert harmless.pca_gain == pytest.approx(0, abs=1e-12)
    assert harmless.gain("PCA-ANN", over="ANN")[0] > 0.1


@pytest.mark.slow
def test_the_permafrost_table_with_its_category_and_blanks(data_folder):
    dataset = load_dataset(
        data_folder / "thaw_settlement" / "sample_details_with_derived_parameters.csv",
        "total_strain_at_100_kpa",
        inputs=["gravimetric_wc_init", "frozen_bulk_density_rep", "soil_group"],
    )
    study = run_study(dataset, effort=QUICK)
    assert study.accuracy.n_rows == 426 and study.accuracy.scores.r2 > 0.7
    # Wetter frozen soil is lighter, so those two cannot be told apart.
    assert study.inputs.ranking == ["gravimetric_wc_init & frozen_bulk_density_rep", "soil_group"]
