import numpy as np
import pytest

from scratch.data import freeze_thaw_strength, load_dataset, load_table, make_dataset
from scratch.data.freeze_thaw import NOISE
from scratch.data.tables.table import as_table
from scratch.numerics.checks import InputError
from tests.data.damage import damaged_copies

N = 30
A, B, C = np.random.default_rng(0).normal(size=(3, N))


def dataset_of(extra, **options):
    return make_dataset(as_table({"a": A, "b": B, **extra, "y": A + B + C}), "y", **options)


def test_concrete_is_yehs_table():
    concrete = load_dataset("concrete")
    assert concrete.X.shape == (1030, 8)
    assert concrete.X[0].tolist() == [540, 0, 0, 162, 2.5, 1040, 676, 28]
    assert (concrete.y.min(), concrete.y.max()) == (2.33, 82.6)
    assert concrete.y.mean() == pytest.approx(35.817961)
    assert concrete.target.label == "compressive_strength (MPa)"
    assert "Yeh" in concrete.credit and not concrete.synthetic


def test_the_synthetic_table_has_the_papers_shape():
    soil = load_dataset("synthetic-freeze-thaw")
    assert soil.synthetic and "synthetic" in soil.name
    assert np.unique(soil.X, axis=0).shape == (120, 6)
    levels = [set(column) for column in soil.X.T[:3]]
    assert levels == [{16, 18, 20, 22}, {80, 85, 90, 95, 98}, {50, 100, 150}]
    shares = np.linalg.eigvalsh(np.corrcoef(soil.X.T))[::-1].cumsum() / 6
    np.testing.assert_allclose(shares[3:5], [0.89, 0.95], atol=0.01)
    assert np.std(soil.y - freeze_thaw_strength(soil.X)) == pytest.approx(NOISE, rel=0.1)


def test_the_formula_is_mohr_coulomb():
    # Unfrozen, at 18 % and 90 %: c = 42 kPa and φ = 14°, so σ₁ = σ₃ K + 2 c √K.
    K = np.tan(np.radians(45 + 14 / 2)) ** 2
    strength = freeze_thaw_strength([[18, 90, 100, -10, 0, 12]])
    np.testing.assert_allclose(strength, 100 * K + 2 * 42 * np.sqrt(K) - 100)


@pytest.mark.parametrize(
    ("column", "levels", "strength_trend", "loss_trend"),
    [(0, [16, 18, 20, 22], -1, 1), (1, [80, 90, 98], 1, 1), (2, [50, 100, 150], 1, -1)],
)
def test_the_formula_has_the_papers_trends(column, levels, strength_trend, loss_trend):
    X = np.tile([18.0, 95, 100, -10, 0, 12], (len(levels), 1))
    X[:, column] = levels
    unfrozen, after_9, after_13 = (freeze_thaw_strength(X + np.eye(6)[4] * n) for n in (0, 9, 13))
    assert np.all(np.sign(np.diff(after_9)) == strength_trend)
    assert np.all(np.sign(np.diff(1 - after_9 / unfrozen)) == loss_trend)
    assert np.all((after_13 < after_9) & (after_9 - after_13 < 0.05 * (unfrozen - after_9)))


def test_without_a_target_the_columns_are_listed():
    with pytest.raises(InputError, match=r"--target.*'a', 'b'"):
        make_dataset(as_table({"a": A, "b": B}), None)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("k", np.arange(1, N + 1), "specimen counter"),
        ("k", [*range(101, 116), *range(201, 216)], "specimen counter"),
        ("k", np.random.default_rng(1).permutation(N + 5)[:N], "specimen counter"),
        ("k", [*range(1, N), "29a"], "specimen counter"),
        ("Specimen No.", [1, 2, 3] * 10, "specimen counter"),
        ("Replicate", [1, 2, 3] * 10, "specimen counter"),
        ("Ring", [1, 2, 3] * 10, "specimen counter"),
        ("No. (-)", np.arange(N), "specimen counter"),
        ("Sample No.", [1.1, 1.2, 2.1] * 10, "specimen counter"),
        ("Lab ref", 900 + 5 * np.arange(N), "a label"),
        *(
            (name, [1, 2, 3] * 10, "specimen counter")
            for name in ["Sl. No.", "S/N", "Serial", "№", "Unnamed: 0", "index", "Cube no", "序号"]
        ),
        *(
            (name, np.repeat([3, 7, 12], 10), "a label")
            for name in [
                "Borehole No.",
                "BH",
                "BOREHOLE",
                "batch_id",
                "BatchNo",
                "Mix #",
                "Soil No",
            ]
        ),
        *((name, ["A", "B"] * 15, "a label") for name in ["Batch", "Borehole", "Specimen", "Rig"]),
        ("References", ["Lee (2001)", "Roy (2014)"] * 15, "a label"),
        ("Mix", ["2C", "4C", "4L"] * 10, "a label"),
        ("Test date", [45301, 45302, 45310] * 10, "a date"),
        ("Date (yyyymmdd)", [20240105, 20240112, 20240119] * 10, "a date"),
        ("k", ["05.01.2024", "12.01.2024"] * 15, "a date"),
        *(
            (name, [45301, 45302] * 15, "a date")
            for name in ["Cast on", "Curing date", "Prüfdatum"]
        ),
        ("Tested", ["12-Jan", "19-Jan"] * 15, "a date"),
        ("Start", ["09:30", "14:00"] * 15, "a time of day"),
        *(
            (name, [1, 2, 3] * 10, "a label")
            for name in ["Mix design", "Cement batch", "Borehole (No.)", "No. of borehole"]
        ),
        ("Year", [2019, 2021] * 15, "a date"),
        ("Failure mode", ["shear", "bulge"] * 15, "a comment"),
        ("k", list("abcdefghij") * 3, "text"),
        ("k", ["cracked", "ok", None] * 10, "text with many blanks"),
        ("k", ["5", "5.0"] * 15, "constant"),
        ("k", None, "empty"),
    ],
)
def test_what_is_not_an_input(name, values, reason):
    dataset = dataset_of({name: values})
    assert dataset.input_names == ["a", "b"]
    assert dataset.remarks.unused[name].startswith(reason)
    assert repr(name) in dataset.remarks.sentences()[0]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("No. of cycles", [0, 1, 3] * 10),
        ("load", 50 * np.arange(N)),
        ("k", [1, 2, 3] * 10),
        ("cement", [*range(1, 11)] * 3),
        ("Year", [1, 2, 5] * 10),
        ("N", [*range(10)] * 3),
        ("n", [*range(1, 13), *range(1, 9), *range(1, 11)]),
        ("t", [*range(1, 11), *range(12, 52, 2)]),
        ("k", [20240105, 20240112, 20240119] * 10),
        *((name, np.arange(1, N + 1)) for name in ["z_m", "Load, kN", "Sample (g)", "t / h"]),
        *(
            (name, 36000 + 7 * np.arange(N))
            for name in ["28-day modulus (MPa)", "28 day E", "E at test date [MPa]", "Cast mass"]
        ),
        *((name, 130 + A) for name in ["Elevation above datum (m)", "Datum level", "Age at date"]),
        *((name, [7, 28] * 15) for name in ["Curing date", "Test day", "Cycle No."]),
        ("Mix proportion", ["1:10", "1:20"] * 15),
        *((name, [0, 1, 3, 5, 10] * 6) for name in ["Freeze-thaw No.", "F/T No.", "Wet-dry No."]),
        ("Sample", ["Undisturbed", "Remoulded"] * 15),
        ("Mixture", ["Lime", "Cement", "Slag"] * 10),
        ("Soil code", ["CL", "CH"] * 15),
        ("Mix (%)", [10, 20, 30] * 10),
        ("Compression index", C),
        *((name, ["silt", "clay"] * 15) for name in ["Soil", "binder", "Sample type"]),
        ("ID", [0.35, 0.6, 0.85] * 10),
        *(
            (name, np.arange(N))
            for name in ["t (d)", "Cycles", "Cycle No.", "N_FT", "冻融次数", "PI"]
        ),
    ],
)
def test_quantities_are_not_taken_for_counters(name, values):
    assert name in dataset_of({name: values}).input_names


def test_the_only_column_that_varies_is_no_counter():
    assert load_dataset({"w": 18, "N": np.arange(N), "y": C}, "y").input_names == ["N"]


@pytest.mark.parametrize("options", [{}, {"inputs": ["a"]}, {"ignore": ["Batch"]}])
def test_labels_are_kept_row_by_row_and_a_blank_one_drops_no_row(options):
    extra = {"Batch": ["B2", "b1 ", None, "B1", "B2"] * 6, "Date": ["1.2.2024", "3.2.2024"] * 15}
    dataset = dataset_of(extra, **options)
    assert list(dataset.labels) == ["Batch", "Date"]
    codes = dataset.labels["Batch"].reshape(6, 5)
    assert np.all(codes == codes[0]) and codes[0, 2] == -1
    assert codes[0, 0] == codes[0, 4] != codes[0, 1] == codes[0, 3]


def test_the_columns_used_and_left_out_come_before_any_doubt():
    lines = repr(dataset_of({"No.": np.arange(N), "c": [1e3, *C[1:]]})).splitlines()
    assert lines[2:4] == ["Inputs: a, b, c", "Not used (specimen counter): 'No.'."]
    assert lines[4].startswith("Doubtful: line 1, column 'c'")


@pytest.mark.parametrize("form", ["{:.1f} %", "<{:.1f}", "({:.1f})", "{:.1f}-"])
def test_decorated_numbers_are_refused_not_dropped(form):
    with pytest.raises(InputError, match=r"column 'k'.*not a number"):
        dataset_of({"k": [form.format(abs(c)) for c in C]})


def test_a_category_takes_a_column_for_each_level():
    soils = ["Silt", "clay", " SILT.", "peat", "Clay"] * 6
    dataset = dataset_of({"soil": soils}, inputs=["Soil", "a"])
    assert dataset.column_names == ["soil = clay", "soil = peat", "soil = Silt", "a"]
    assert dataset.input_columns == {"soil": [0, 1, 2], "a": [3]}
    np.testing.assert_array_equal(dataset.X[:5, :3], np.eye(3)[[2, 0, 2, 1, 0]])


def test_limits_on_categories_and_columns():
    y = np.arange(60.0)
    with pytest.raises(InputError, match="60 categories"):
        make_dataset(as_table({"k": [f"s{i}" for i in y], "y": y}), "y", inputs=["k"])
    with pytest.raises(InputError, match="201 columns"):
        make_dataset(as_table({f"x{j}": y / 7 for j in range(201)} | {"y": y}), "y")


def test_a_text_input_is_announced_unless_it_is_the_group():
    extra = {"binder": ["lime", "Cement", "cement "] * 10}
    assert dataset_of(extra).inputs[2].levels == ("Cement", "lime")
    assert "Text used as an input: 'binder'" in repr(dataset_of(extra))
    assert dataset_of(extra).remarks.likely_groups == []
    assert dataset_of(extra, group="binder").input_names == ["a", "b"]


@pytest.mark.parametrize("n_blank", [6, 20])
def test_a_sparse_table_gives_its_complete_rows(n_blank):
    dataset = dataset_of({"k": [None] * n_blank + list(C[n_blank:])})
    assert dataset.lines.tolist() == list(range(n_blank + 1, N + 1))
    np.testing.assert_array_equal(dataset.X, np.column_stack([A, B, C])[n_blank:])
    assert f"Rows removed for a blank: {n_blank} (line 1, 2" in repr(dataset)
    assert ("Only 10 of 30 rows have no blank. 'k' has 20" in repr(dataset)) == (n_blank == 20)


def test_rows_with_no_target_are_not_tests_whatever_else_they_hold():
    table = {"a": [*A[:8], *["to do"] * 22], "y": [*C[:8], *[None] * 22]}
    dataset = load_dataset(table, "y")
    np.testing.assert_array_equal(dataset.X[:, 0], A[:8])
    assert "Rows with no target, so not tests: 22 (line 9, " in repr(dataset)


def test_a_formula_filled_down_past_the_tests_stops_nothing():
    table = {"a": [*A[:12], *[None] * 18], "y": [*C[:12], *["#DIV/0!"] * 18]}
    np.testing.assert_array_equal(load_dataset(table, "y").y, C[:12])


def test_the_user_says_what_a_blank_means():
    table = {"soil": ["A", "", "", "B", "", ""], "lime": [2, None, 4, "-", 6, ""], "y": C[:6]}
    with pytest.raises(InputError, match=r"'lime' has 3.*--blank-zero or --blank-above"):
        load_dataset(table, "y")
    dataset = load_dataset(table, "y", blank_zero=["LIME"], blank_above=["soil"], exclude_lines=[4])
    assert dataset.X.tolist() == [[1, 0, 2], [1, 0, 0], [1, 0, 4], [0, 1, 6], [0, 1, 0]]
    assert "Blanks in 'lime' read as you said (0): 3." in repr(dataset)
    assert load_table({"k": ["", 1, ""]}, blank_above=["k"]).column("k").cells == ["", "1", "1"]
    with pytest.raises(InputError, match="not both"):
        load_table(table, blank_zero=["lime"], blank_above=["lime"])


def test_a_data_frame_is_read_like_its_file(tmp_path):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"w (%)": A, "soil": pandas.Categorical(["s", "c"] * 15), "y": C})
    frame["cast"] = pandas.date_range("2024-01-01", periods=N)
    frame.loc[3, "w (%)"] = None
    frame.to_csv(tmp_path / "tests.csv")
    direct, saved = (load_dataset(s, target="y") for s in (frame, tmp_path / "tests.csv"))
    assert direct.inputs == saved.inputs and direct.input_names == ["w (%)", "soil"]
    np.testing.assert_array_equal(direct.X, saved.X)
    assert len(direct.y) == N - 1 and len(repr(direct).splitlines()) < 10


def test_a_frames_durations_and_two_level_names():
    pandas = pytest.importorskip("pandas")
    ages = pandas.to_timedelta([7, 28.5], unit="D")
    table = load_table(pandas.DataFrame({("curing", "(days)"): ages, ("soak", ""): ages}))
    assert [column.numbers().tolist() for column in table.columns] == [[7, 28.5], [168, 684]]


def test_a_repeated_name_matters_only_if_it_is_needed(tmp_path):
    path = tmp_path / "tests.csv"
    path.write_text("w,V,V,note,note,y\n1.5,3,4,a,a,7\n2,4,3,b,a,9\n", encoding="utf-8")
    for options in [{"inputs": ["w"]}, {"ignore": ["V"]}]:
        assert load_dataset(path, "y", **options).X.tolist() == [[1.5], [2]]
    with pytest.raises(InputError, match="2 columns called 'V'"):
        load_dataset(path, "y")


def test_blanks_in_dozens_of_columns_name_only_the_worst_five():
    gappy = {f"k{n}": [None] * n + list(C[n:]) for n in range(1, 25)}
    with pytest.raises(InputError, match=r"blank\. 'k24' has 24 .*'k20' has 20 .* 19 more\.") as e:
        dataset_of(gappy)
    assert "'k19'" not in str(e.value)


def test_a_group_is_never_an_input():
    extra = {"site": [4, 8, 15] * 10}
    assert dataset_of(extra).remarks.likely_groups == ["site"]
    dataset = dataset_of(extra, group="site", inputs=["a", "site"])
    assert dataset.input_names == ["a"]
    assert (
        len(set(zip(dataset.groups, extra["site"], strict=True))) == len(set(dataset.groups)) == 3
    )


def test_collinear_and_suspicious_inputs_are_named():
    assert dataset_of({}).remarks.sentences() == []
    assert list(dataset_of({"c": C, "rest": 100 - A - B}).remarks.collinear) == ["a", "b", "rest"]
    leak = 0.1 * A - (A + B + C)
    remarks = dataset_of({"leak": leak}).remarks
    assert remarks.suspicious == {"leak": pytest.approx(np.corrcoef(leak, A + B + C)[0, 1])}


@pytest.mark.parametrize("cement", [np.repeat([1.0, 2, 3, 4, 5], 6), 3 + A])
def test_two_inputs_dosed_in_step_are_no_leak(cement):
    dataset = load_dataset({"cement": cement, "lime": 2 * cement, "y": 10 * cement + C}, "y")
    assert np.corrcoef(cement, dataset.y)[0, 1] > 0.95
    assert list(dataset.remarks.collinear) == ["cement", "lime"] and not dataset.remarks.suspicious


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"inputs": ["y"]}, "is the target"),
        ({"ignore": ["a", "b"]}, "no input"),
        ({"exclude_lines": [31]}, "no row on line 31"),
        ({"exclude_lines": [3], "keep_lines": [3]}, "both excluded and kept"),
        ({"exclude_lines": range(1, 31)}, "no row left"),
        ({"ignore": ["z"]}, "no column 'z'"),
    ],
)
def test_impossible_choices(options, message):
    with pytest.raises(InputError, match=message):
        dataset_of({}, **options)


def test_the_permafrost_table(data_folder):
    path = data_folder / "thaw_settlement" / "sample_details_with_derived_parameters.csv"
    inputs = ["gravimetric_wc_init", "frozen_bulk_density_rep", "soil_group"]
    dataset = load_dataset(path, "total_strain_at_100_kpa", inputs=inputs)
    assert dataset.X.shape == (426, 5)
    assert {"source_id", "borehole"} <= set(dataset.remarks.likely_groups)
    with pytest.raises(InputError, match="too few rows are complete"):
        load_dataset(path, "total_strain_at_100_kpa")


@pytest.mark.slow
@pytest.mark.parametrize("separator", ",;")
def test_damaged_tables_give_a_result_or_a_message(tmp_path, separator):
    rows = "".join(f"{i},{'ab'[i % 2]},{A[i]:.2f},{B[i]:.3f},{C[i]:.1f}\n" for i in range(8))
    text = f"Tests\nno,soil,w,t,y\n,,%,°C,kPa\n{rows}".replace(",", separator)
    path, refused = tmp_path / "tests.csv", 0
    for index, content in enumerate(damaged_copies(text.encode(), 400)):
        path.write_bytes(content)
        try:
            dataset = load_dataset(path, "y", inputs=["soil", "w"] if index % 2 else None)
            assert np.isfinite(dataset.X).all() and np.isfinite(dataset.y).all()
        except InputError as error:
            assert "tests.csv" in str(error)
            refused += 1
    assert 40 < refused < 360
