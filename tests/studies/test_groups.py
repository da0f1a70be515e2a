"""Which rows a study holds out together, and whether the error that it then quotes is honest."""

from dataclasses import replace

import numpy as np
import pytest

from scratch.data import load_dataset
from scratch.learn import ShortEquation
from scratch.studies.strength import QUICK, run_study
from scratch.studies.strength.rows import merged, rows_of
from tests.benchmarks.quoted_error import GENERAL, SPECIAL, quoted_over_true
from tests.studies.lab_designs import batches


def load_stages(n_specimens, seed):
    """Synthetic: each specimen has its own luck, and is loaded in ten stages."""
    generator, specimen = np.random.default_rng(seed), np.arange(n_specimens).repeat(10)
    water, density = generator.uniform([14, 1.6], [22, 1.9], (n_specimens, 2))[specimen].round(2).T
    stress = np.tile(np.arange(10.0, 110, 10), n_specimens)
    luck = generator.normal(0, 10, n_specimens)[specimen] + generator.normal(0, 1, len(specimen))
    modulus = 200 - 4 * water + 90 * (density - 1.7) - 0.5 * stress + luck
    names = [f"S{k}" for k in specimen]
    return {"Specimen": names, "water": water, "density": density, "stress": stress, "q": modulus}


def grouping(columns, **options):
    rows = rows_of(load_dataset(columns, "q", **options))
    return rows.label, rows.groups.max() + 1


def triplicates(**labels):
    """Twenty well separated mixes, in triplicate."""
    x = np.arange(20.0).repeat(3)
    return {**labels, "cement": x, "q": 5 * x + np.sin(np.arange(60))}


@pytest.mark.parametrize("seed", range(10))
def test_merging_agrees_with_brute_force(seed):
    generator = np.random.default_rng(seed)
    groups, labels = generator.permutation(60) % 45, generator.integers(60, size=60)
    linked = (groups[:, None] == groups) | (labels[:, None] == labels)
    found = merged(groups, labels)
    assert np.array_equal(found[:, None] == found, np.linalg.matrix_power(linked, 64))


def test_specimens_numbered_afresh_in_each_batch_merge_nothing():
    assert grouping(triplicates(Specimen=[1, 2, 3] * 20)) == (None, 20)
    assert grouping(triplicates(Specimen=np.arange(60))) == (None, 20)


def test_a_replicates_number_is_not_suggested_as_a_group():
    columns = triplicates(Rep=[1, 2, 3] * 20, Site=np.arange(60) // 30)
    assert load_dataset(columns, "q").remarks.likely_groups == ["Site"]


def test_the_label_that_leaves_fewest_groups_is_taken_if_five_remain():
    row = np.arange(60)
    assert grouping(triplicates(Reference=row // 12, Batch=row // 6)) == ("Reference", 5)
    assert grouping(triplicates(Reference=row // 15, Batch=row // 6)) == ("Batch", 10)


@pytest.mark.parametrize(("n_rows", "expected"), [(48, "Batch"), (49, None)])
def test_no_label_may_put_over_four_fifths_of_the_rows_in_one_group(n_rows, expected):
    batch = np.r_[[0] * n_rows, np.arange(n_rows, 60) // 3]
    mixes = triplicates(Batch=batch)
    mixes["cement"][n_rows - 1] = 0
    assert grouping(mixes)[0] == expected


def test_a_blank_label_joins_nothing_and_drops_no_row():
    names = [f"B{k // 6}" if k < 30 else "" for k in range(60)]
    assert grouping(triplicates(Batch=names)) == ("Batch", 5 + 10)


@pytest.mark.parametrize("n_specimens", [5, 8, 14])
def test_two_specimens_that_are_alike_by_chance_stay_two_groups(n_specimens):
    columns = load_stages(n_specimens, seed=0)
    for twin in columns["water"], columns["density"]:
        twin[10:20] = twin[0] + 0.001
    found, named = (rows_of(load_dataset(columns, "q", group=g)) for g in (None, "Specimen"))
    assert found.label == "Specimen" and np.array_equal(found.groups, named.groups)


def shear_stages(n_specimens, seed):
    """Synthetic: the stress matters so much that all specimens are alike at each stage."""
    generator, specimen = np.random.default_rng(seed), np.arange(n_specimens).repeat(5)
    water = generator.uniform(12, 22, n_specimens)[specimen]
    stress = np.tile([25.0, 50, 100, 150, 200], n_specimens)
    luck = generator.normal(0, 15, n_specimens)[specimen]
    return {"Specimen": specimen + 1, "water": water, "stress": stress, "q": stress - water + luck}


@pytest.mark.parametrize("n_specimens", [5, 8, 12, 20, 60])
@pytest.mark.parametrize("seed", range(4))
def test_no_specimen_is_parted_when_near_replicates_chain_them_all(n_specimens, seed):
    columns = shear_stages(n_specimens, seed)
    if seed % 2:  # The water content was measured again at each stage.
        columns["water"] += np.random.default_rng(seed).normal(0, 0.3, 5 * n_specimens)
    rows = rows_of(load_dataset(columns, "q"))
    assert rows.label == "Specimen" and not np.ptp(rows.groups.reshape(-1, 5), axis=1).any()


def test_a_casting_date_is_a_label():
    dates = [f"2024-03-{1 + k // 6:02d}" for k in range(60)]
    assert grouping(triplicates(**{"Date cast": dates})) == ("Date cast", 10)


def test_text_that_is_no_category_is_a_label_whatever_its_name():
    columns = load_stages(14, seed=0)
    columns["Prüfkörper"] = columns.pop("Specimen")
    assert grouping(columns) == ("Prüfkörper", 14)


def test_equal_rows_and_scattered_batches_are_not_parted_by_their_labels():
    columns = load_stages(14, seed=0)
    for twin in columns["water"], columns["density"]:
        twin[10:20] = twin[0]
    assert grouping(columns) == ("Specimen", 13)
    scattered = batches(20, seed=0, specimens=5)
    scattered["q"] = scattered.pop("UCS")
    assert grouping({"Specimen": [1, 2, 3, 4, 5] * 20} | scattered) == grouping(scattered)


def test_a_label_that_is_written_once_holds_for_the_rows_below():
    columns = load_stages(14, seed=0)
    columns["Specimen"] = [name * (k % 10 == 0) for k, name in enumerate(columns["Specimen"])]
    groups = rows_of(load_dataset(columns, "q")).groups.reshape(14, 10)
    assert not np.ptp(groups, axis=1).any() and len(np.unique(groups)) == 14


@pytest.mark.parametrize(("n_groups", "n_folds"), [(4, 4), (9, 9), (10, 5)])
def test_under_ten_groups_each_is_a_fold(n_groups, n_folds):
    rows = rows_of(load_dataset(load_stages(n_groups, seed=0), "q", group="Specimen"))
    assert len(rows.folds(0)) == n_folds


def test_a_label_merges_though_it_is_no_input_but_not_beside_a_named_group():
    columns = triplicates(Batch=np.arange(60) // 6, soil=np.arange(60) % 7)
    assert grouping(columns, inputs=["cement"]) == ("Batch", 10)
    assert grouping(columns, group="soil") == (None, 7)


@pytest.mark.slow
def test_the_error_of_specimens_loaded_in_stages_holds_for_new_specimens():
    dataset = load_dataset(load_stages(14, seed=0), "q")
    study, parted = (run_study(dataset, merge_labels=on, effort=QUICK) for on in (True, False))
    assert (study.merged_label, parted.merged_label) == ("Specimen", None)
    assert not np.ptp(study.held_out.folds.reshape(14, 10), axis=1).any()
    truly = study.predictor.predict(load_stages(100, seed=1)).scores()["rmse"]
    assert parted.accuracy.scores.rmse < 0.4 * truly
    # With 14 specimens, one table's ratio is mostly the luck of its folds.
    ratios = [quoted_over_true(load_stages(14, k), load_stages(100, seed=9))[0] for k in range(5)]
    assert 0.7 < np.median(ratios) < 1.5


def test_a_study_finds_batches_with_no_label():
    groups = rows_of(load_dataset(batches(30, seed=0), "UCS")).groups
    assert not np.ptp(groups.reshape(30, 3), axis=1).any()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["L25", "one at a time", "curing ages"])
def test_the_quoted_error_of_scattered_batches_is_near_the_true_one(name):
    design = replace((GENERAL | SPECIAL)[name], specimens=3, scattered=True)
    ratios, covered = np.transpose([quoted_over_true(*design.tables(k)) for k in range(5)])
    assert 0.8 < np.median(ratios) < 1.5 and covered.mean() > 0.85


def test_counting_groups_does_not_cost_the_equation_a_weak_input():
    rows = rows_of(dataset := load_dataset("synthetic-freeze-thaw"))
    equation = ShortEquation().fit(rows.X, rows.y, rows.groups)
    assert dataset.input_names.index("freezing_temperature") in equation.columns_
