from inspect import signature

import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratch import learn

THEIR_NAMES = {
    "decomposition": "PCA",
    "ensemble": "RandomForestRegressor",
    "model_selection": "GridSearchCV RandomizedSearchCV KFold GroupKFold",
    "neural_network": "MLPRegressor",
    "preprocessing": "MinMaxScaler",
    "svm": "SVR",
    "tree": "DecisionTreeRegressor",
}
X = np.random.default_rng(0).normal(size=(250, 2))
Y = X @ [1.0, -2.0]


@pytest.mark.parametrize(
    ("module", "name"),
    [(key, name) for key, names in THEIR_NAMES.items() for name in names.split()],
)
def test_scikit_learns_default_of_every_shared_setting_is_accepted(module, name):
    theirs, ours = getattr(pytest.importorskip(f"sklearn.{module}"), name), getattr(learn, name)
    defaults = {
        key: setting.default
        for key, setting in signature(theirs).parameters.items()
        if key in signature(ours).parameters and setting.default is not setting.empty
    }
    assert defaults
    if name.endswith("Fold"):
        groups = np.arange(250) // 2 if name == "GroupKFold" else None
        assert len(list(ours(**defaults).split(X, Y, groups))) == 5
    elif name.endswith("CV"):
        search = ours(learn.SVR(), {"C": [0.01, 10]}, **defaults).fit(X[:50], Y[:50])
        assert search.score(X, Y) == learn.r2_score(Y, search.predict(X))
    else:
        assert ours(**defaults).fit(X[:50], Y[:50]).n_features_in_ == 2


@pytest.mark.parametrize(
    ("model", "setting"),
    [
        (learn.SVR(), {"max_iter": -1}),
        (learn.MLPRegressor(3, max_iter=5, random_state=0), {"batch_size": "auto"}),
    ],
)
def test_scikit_learns_words_for_a_default_mean_ours(model, setting):
    expected = model.fit(X, Y).predict(X)
    assert_allclose(learn.clone(model).set_params(**setting).fit(X, Y).predict(X), expected)
