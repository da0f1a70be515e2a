import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratch.learn import (
    PCA,
    SVR,
    GridSearchCV,
    LinearRegression,
    NotFittedError,
    Pipeline,
    StandardScaler,
    clone,
    cross_val_predict,
    make_pipeline,
)
from scratch.numerics.checks import InputError


def test_a_pipeline_equals_its_steps_applied_by_hand():
    random = np.random.default_rng(0)
    X, y, new = random.normal(size=(30, 4)), random.normal(size=30), random.normal(9, 1, (5, 4))
    scaler = StandardScaler().fit(X)
    pca = PCA(2).fit(scaler.transform(X))
    line = LinearRegression().fit(pca.transform(scaler.transform(X)), y)
    pipeline = make_pipeline(StandardScaler(), PCA(2), LinearRegression()).fit(X, y)
    assert_allclose(pipeline.predict(new), line.predict(pca.transform(scaler.transform(new))))


def test_a_clone_shares_no_step():
    pipeline = make_pipeline(StandardScaler(), PCA(2), StandardScaler(), LinearRegression())
    changed = clone(pipeline).set_params(pca__n_components=3)
    assert (pipeline["pca"].n_components, changed[1].n_components) == (2, 3)
    assert "standardscaler-2" in pipeline.named_steps


@pytest.mark.parametrize("steps", [[], [PCA()], [LinearRegression(), LinearRegression()]])
def test_steps_in_an_impossible_order_are_refused(steps):
    with pytest.raises(InputError, match="steps"):
        make_pipeline(*steps).fit([1, 2, 3], [1, 2, 3]).predict([1])


X = np.random.default_rng(0).normal(size=(30, 3))
Y = X @ [1.0, -2.0, 3.0]


def test_a_slice_is_a_pipeline_of_the_same_fitted_steps():
    pipeline = make_pipeline(StandardScaler(), "passthrough", PCA(2), LinearRegression())
    with pytest.raises(NotFittedError):
        pipeline[:-1].transform(X)
    pipeline.fit(X, Y)
    scaled = (X - X.mean(axis=0)) / X.std(axis=0)
    assert_allclose(pipeline[:-1].transform(X), PCA(2).fit_transform(scaled), atol=1e-12)
    assert_allclose(pipeline[1:].predict(scaled), pipeline.predict(X))
    with pytest.raises(InputError, match=r"use pipeline\[:-1\]"):
        pipeline.transform(X)


def test_transformers_alone_need_no_target_and_can_be_one_step():
    steps = StandardScaler(), PCA(2)
    inner, flat = make_pipeline(*clone(steps)), make_pipeline(*steps, LinearRegression()).fit(X, Y)
    assert_allclose(inner.fit(X).transform(X[:3]), flat[:-1].transform(X[:3]))
    assert_allclose(make_pipeline(inner, LinearRegression()).fit(X, Y).predict(X), flat.predict(X))


def test_a_grid_can_swap_a_step_or_skip_it():
    pipeline = Pipeline([("reduce", PCA(1)), ("model", SVR())])
    grids = [
        {"reduce": [PCA(2)], "reduce__n_components": [1], "model": [SVR()], "model__C": [1, 9]},
        {"reduce": [PCA(2), "passthrough"], "model": [LinearRegression()]},
    ]
    search = GridSearchCV(pipeline, grids).fit(X, Y)
    assert search.best_params_["reduce"] == "passthrough"
    assert_allclose(search.predict(X), Y)
    by_hand = cross_val_predict(make_pipeline(PCA(1), SVR(C=9)), X, Y)
    assert search.cv_results_["mean_test_score"][1] == pytest.approx(
        1 - np.mean((Y - by_hand) ** 2) / Y.var(), abs=1e-3
    )
    assert isinstance(pipeline["model"], SVR) and pipeline.get_params()["reduce"] is pipeline[0]


def test_a_frame_reaches_the_steps_with_its_names():
    frame = pytest.importorskip("pandas").DataFrame(X, columns=["a", "b", "c"], index=range(7, 37))
    pipeline = make_pipeline(StandardScaler(), LinearRegression()).fit(frame, Y)
    assert list(pipeline[0].feature_names_in_) == ["a", "b", "c"]
    frame.iloc[28, 1] = np.nan
    with pytest.raises(InputError, match=r"X\[28, 1\] is nan"):
        cross_val_predict(pipeline, frame, Y)


def test_a_step_may_pick_columns_by_name_and_encode_text():
    compose = pytest.importorskip("sklearn.compose")
    encoder = pytest.importorskip("sklearn.preprocessing").OneHotEncoder()
    frame = pytest.importorskip("pandas").DataFrame({"soil": ["clay", "silt"] * 15, "a": X[:, 0]})
    y = 5 * (frame["soil"] == "silt") + frame["a"]
    picker = compose.make_column_transformer((encoder, ["soil"]), (StandardScaler(), ["a"]))
    pipeline = make_pipeline(picker, LinearRegression())
    assert_allclose(cross_val_predict(pipeline, frame, y), y)
    assert_allclose(GridSearchCV(pipeline, {}).fit(frame, y).predict(frame[["a", "soil"]]), y)
