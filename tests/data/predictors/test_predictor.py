import numpy as np
import pytest

from scratch.data import Predictor, read_table
from scratch.learn import LinearRegression, NotFittedError, r2_score
from scratch.numerics.checks import InputError
from tests.data.predictors.soils import NEW_ROWS, predictor_with, soil_dataset


@pytest.fixture(scope="module")
def predictor():
    return predictor_with(LinearRegression())


def test_columns_are_matched_by_name(predictor):
    results = predictor.predict(
        {"Soil": ["CLAY", "silt"], "x": "?", "CYCLES": 3, "water": [15, 20]}
    )
    expected = predictor.model.predict([[15, 3, 1, 0], [20, 3, 0, 1]])
    np.testing.assert_array_equal(results.prediction, expected)
    assert np.all((results.low < expected) & (expected < results.high))
    assert not results.extrapolated.any() and results.scores() == {}


def test_a_row_beyond_a_range_is_flagged_and_is_never_negative(predictor):
    results = predictor.predict(NEW_ROWS)
    assert predictor.model.predict([[45, 9, 1, 0]]) < 0
    assert results.extrapolated[2] and results.reasons[2].startswith("water (%) outside 10.")
    assert 0 <= results.low[2] <= results.prediction[2] < results.high[2]


def test_a_blank_keeps_its_row_and_is_not_filled(predictor):
    results = predictor.predict(NEW_ROWS | {"cycles": [1, None, np.nan]})
    assert results.prediction[0] == pytest.approx(predictor.predict(NEW_ROWS).prediction[0])
    assert np.isnan([results.prediction[1:], results.low[1:], results.high[1:]]).all()
    assert results.reasons[1:] == ["blank: cycles"] * 2


def test_it_scores_itself_on_the_measured_rows(predictor):
    predicted = predictor.predict(NEW_ROWS).prediction
    measured = [predicted[0], 100 * predicted[1], None]
    scores = predictor.predict(NEW_ROWS | {"q": measured}).scores()
    assert (scores["rows"], scores["coverage"]) == (2, 0.5)
    assert scores["r2"] == pytest.approx(r2_score(measured[:2], predicted[:2]))


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (NEW_ROWS | {"soil": ["clay", "peat", "clay"]}, "line 2, column 'soil': 'peat' was never"),
        ({"water": 20, "soil": "clay"}, "needs 'cycles'"),
        ({"water (g)": 20, "cycles": 1, "soil": "clay"}, r"needs 'water \(%\)'"),
        (NEW_ROWS | {"cycles": [1, 2]}, "differ in length"),
        (NEW_ROWS | {"cycles": None}, "no row with every input"),
        (np.ones((1, 4)), "by name"),
    ],
)
def test_bad_values_are_refused(predictor, values, message):
    with pytest.raises(InputError, match=message):
        predictor.predict(values)


def test_another_unit_is_refused(predictor, tmp_path):
    (tmp_path / "new.csv").write_text("water,cycles,soil\ng/kg,,\n200,1,clay\n", encoding="utf-8")
    with pytest.raises(InputError, match="the unit is 'g/kg', but the model's is '%'"):
        predictor.predict(read_table(tmp_path / "new.csv"))


def test_an_unfitted_model_is_refused():
    dataset = soil_dataset()
    with pytest.raises(NotFittedError):
        Predictor.from_fit(LinearRegression(), dataset, dataset.y)
