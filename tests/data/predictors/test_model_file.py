import copy
import json
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from scratch import learn
from scratch.data import Predictor, load_model, model_bytes, save_model
from scratch.data.predictors import model_file
from scratch.data.predictors.model_kinds import KINDS
from scratch.data.predictors.predictions import Verdict
from scratch.numerics.checks import InputError
from tests.data.damage import damaged_copies
from tests.data.predictors.soils import NEW_ROWS, predictor_with, soil_dataset

MODELS = {
    "linear": learn.LinearRegression(),
    "svr": learn.make_pipeline(learn.StandardScaler(), learn.SVR()),
    "poly": learn.make_pipeline(
        learn.MinMaxScaler((-1, 1)), learn.SVR("poly", degree=2, coef0=1.0)
    ),
    "tree": learn.DecisionTreeRegressor(max_depth=3),
    "forest": learn.RandomForestRegressor(n_estimators=3, random_state=0),
    "pca-network": learn.make_pipeline(
        learn.StandardScaler(),
        learn.PCA(3),
        learn.MLPRegressor((3, 2), "logistic", solver="lbfgs", max_iter=20, random_state=0),
    ),
    "committee": learn.Committee(n_networks=2, n_units=2, random_state=0),
    "search": learn.GridSearchCV(learn.DecisionTreeRegressor(), {"max_depth": [1, 2]}, cv=2),
}


@pytest.fixture(scope="module")
def predictors():
    return {name: predictor_with(learn.clone(model)) for name, model in MODELS.items()}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.npz"


def outcome(predictor):
    results = predictor.predict(NEW_ROWS)
    return [*results.prediction, *results.low, *results.high, *results.reasons]


def contents(path):
    with np.load(path, allow_pickle=False) as archive:
        arrays = dict(archive)
    return json.loads(arrays.pop("header").tobytes()), arrays


def rewrite(path, header, arrays):
    np.savez(path, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)


def test_every_kind_predicts_identically_in_a_new_process(predictors, tmp_path):
    paths = [tmp_path / f"{name}.npz" for name in predictors]
    for path, predictor in zip(paths, predictors.values(), strict=True):
        save_model(predictor, path)
    program = (
        "import json, sys; from scratch.data import load_model\n"
        f"results = [load_model(path).predict({NEW_ROWS}) for path in sys.argv[1:]]\n"
        "print(json.dumps([[*r.prediction, *r.low, *r.high, *r.reasons] for r in results]))"
    )
    printed = subprocess.check_output([sys.executable, "-c", program, *paths])
    assert json.loads(printed) == [outcome(predictor) for predictor in predictors.values()]
    headers = json.dumps([contents(path)[0] for path in paths])
    assert [kind for kind in KINDS if f'"kind": "{kind}"' not in headers] == []


def test_a_committee_of_logarithms_is_stored_whole(path):
    dataset = soil_dataset()
    dataset = replace(dataset, y=dataset.y**6)
    model = learn.Committee(random_state=0).fit(dataset.X, dataset.y)
    assert isinstance(model.members_[0].model, learn.Committee)
    predictor = Predictor.from_fit(model, dataset, 1.1 * dataset.y)
    save_model(predictor, path)
    assert outcome(load_model(path)) == outcome(predictor)


def test_a_version_1_file_predicts_what_it_did_when_written():
    """Users keep such files, so this one is never written again. Mend the reader instead.

    It is a committee with members of every kind and kernel, on a synthetic table.
    """
    path = Path(__file__).with_name("version-1.npz")
    results = load_model(path).predict(NEW_ROWS)
    np.testing.assert_allclose(
        [results.prediction, results.low, results.high],
        [
            [307.628229, 174.338315, 21.170485],
            [210.492044, 119.168038, 15.01433],
            [449.590044, 255.050334, 29.85078],
        ],
        rtol=1e-6,
    )
    assert results.extrapolated.tolist() == [False, False, True]
    assert load_model(path).verdict is None and not results.caution


def test_a_file_of_version_2_predicts_as_it_did():
    """Version 0.2.0 wrote it: a committee with both inputs logged, on a synthetic table."""
    predictor = load_model(Path(__file__).with_name("version-2.npz"))
    results = predictor.predict({"days": [14, 60, 200], "frost": [-5, -0.7, -3]})
    np.testing.assert_allclose(
        [results.prediction, results.low, results.high],
        [
            [435.07965, 195.84261, 915.5554],
            [416.86921, 188.46209, 874.54668],
            [454.08559, 203.51217, 958.48708],
        ],
        rtol=1e-6,
    )
    assert results.reasons == ["", "", "days outside 1 to 90"]


def test_the_verdict_and_the_credit_are_stored(predictors, path):
    verdict = Verdict(3.0, 0.1, 4.0, -0.2)
    save_model(replace(predictors["linear"], verdict=verdict, credit="Simulated."), path)
    assert (load_model(path).verdict, load_model(path).credit) == (verdict, "Simulated.")


def test_saving_replaces_only_a_model(predictors, path):
    save_model(predictors["linear"], path)
    save_model(predictors["tree"], path)
    assert outcome(load_model(path)) == outcome(predictors["tree"])
    path.write_bytes(b"a,b\n1,2\n")
    with pytest.raises(InputError, match="is not a model"):
        save_model(predictors["tree"], path)
    assert path.read_bytes() == b"a,b\n1,2\n"


def test_an_interrupted_save_leaves_the_old_file(predictors, path, monkeypatch):
    def write_half(file, content):
        with file.open("wb") as stream:
            stream.write(content[: len(content) // 2])
        raise KeyboardInterrupt

    save_model(predictors["linear"], path)
    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(KeyboardInterrupt):
        save_model(predictors["tree"], path)
    assert list(path.parent.iterdir()) == [path]
    assert outcome(load_model(path)) == outcome(predictors["linear"])


def test_an_estimator_of_another_kind_is_refused():
    class Doubled(learn.LinearRegression):
        def _predict(self, X):
            return 2 * super()._predict(X)

    with pytest.raises(InputError, match="cannot hold a Doubled"):
        model_bytes(predictor_with(Doubled()))


def test_foreign_newer_and_pickled_files_are_refused(predictors, path):
    save_model(predictors["linear"], path)
    header, arrays = contents(path)
    rewrite(path, {"format": header["format"], "version": 3}, {})
    with pytest.raises(InputError, match=r"format 3, newer.*Upgrade"):
        load_model(path)
    rewrite(path, header, arrays | {"extra": np.array([{}], dtype=object)})
    with pytest.raises(InputError, match="pickle"):
        load_model(path)
    np.savez(path, weights=np.ones(3))
    with pytest.raises(InputError, match="not a model file"):
        load_model(path)


def test_changed_weights_are_noticed(predictors, path):
    save_model(predictors["linear"], path)
    header, arrays = contents(path)
    header["model"]["intercept"] += 1
    rewrite(path, header, arrays)
    with pytest.raises(InputError, match="no longer gives the predictions"):
        load_model(path)


def test_a_tree_that_loops_is_refused(predictors, path):
    save_model(predictors["tree"], path)
    header, arrays = contents(path)
    arrays[header["model"]["nodes"][2]["array"]][1] = 0
    rewrite(path, header, arrays)
    with pytest.raises(InputError, match="broken node"):
        load_model(path)


def test_the_limit_holds_after_unpacking_and_when_saving(predictors, path, monkeypatch):
    monkeypatch.setattr(model_file, "MAX_MODEL_BYTES", 1000)
    np.savez_compressed(path, header=np.zeros(1000))
    with pytest.raises(InputError, match="unpacks to over"):
        load_model(path)
    with pytest.raises(InputError, match="too large"):
        model_bytes(predictors["forest"])


@pytest.mark.slow
def test_damaged_bytes_never_change_a_prediction(predictors, path):
    predictor, refused = predictors["forest"], 0
    for content in damaged_copies(model_bytes(predictor), 150):
        path.write_bytes(content)
        try:
            assert outcome(load_model(path)) == outcome(predictor)
        except InputError:
            refused += 1
    assert refused > 100


def places_in(node):
    """Every (container, key) of a JSON document."""
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places_in(node[key])


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.slow
def test_an_edited_file_gives_a_result_or_a_message(predictors, path, name):
    save_model(predictors[name], path)
    sound, generator, refused = contents(path), random.Random(0), 0
    for _ in range(30):
        header, arrays = copy.deepcopy(sound)
        if generator.random() < 0.7:
            container, key = generator.choice(list(places_in(header)))
            container[key] = generator.choice([None, -1, 0, 1e300, 10**9, "x", "", [], {}, [1]])
        else:
            array = arrays[key := generator.choice(list(arrays))]
            arrays[key] = generator.choice([array[1:], -array, array * np.nan, array[None]])
        rewrite(path, header, arrays)
        try:
            assert np.isfinite(load_model(path).predict(NEW_ROWS).prediction).all()
        except InputError:
            refused += 1
    assert refused > 10
