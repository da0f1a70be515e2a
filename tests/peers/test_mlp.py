import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratch.data import load_dataset
from scratch.learn import KFold, MLPRegressor, StandardScaler

peer = pytest.importorskip("sklearn.neural_network")
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

CONCRETE = load_dataset("concrete")
X = StandardScaler().fit_transform(CONCRETE.X)[::3]
Y = ((CONCRETE.y - CONCRETE.y.mean()) / CONCRETE.y.std())[::3]


@pytest.mark.parametrize("activation", ["identity", "logistic", "tanh", "relu"])
def test_given_our_weights_the_peer_predicts_the_same(activation):
    settings = {"hidden_layer_sizes": (5, 3), "activation": activation, "solver": "lbfgs"}
    settings |= {"alpha": 2.0, "max_iter": 10, "random_state": 0}
    ours = MLPRegressor(**settings, scaling=None).fit(X, Y)
    theirs = peer.MLPRegressor(**settings).fit(X, Y)
    theirs.coefs_, theirs.intercepts_ = ours.coefs_, ours.intercepts_
    assert_allclose(ours.predict(X), theirs.predict(X), atol=1e-12)
    total = np.sum((theirs.predict(X) - Y) ** 2) + 2.0 * sum(np.sum(w**2) for w in theirs.coefs_)
    assert_allclose(ours.history_[-1], total / (2 * len(Y)))


@pytest.mark.parametrize(
    ("solver", "activation"),
    [("lbfgs", "tanh"), ("lbfgs", "relu"), ("adam", "relu"), ("sgd", "tanh")],
)
@pytest.mark.slow
def test_cross_validated_error_is_no_worse_beyond_seed_noise(solver, activation):
    settings = {"hidden_layer_sizes": (7,), "activation": activation, "solver": solver}
    settings |= {"learning_rate_init": 0.01, "max_iter": 100}
    folds = list(KFold(3, shuffle=True, random_state=0).split(X))

    def rmse(model):
        errors = [model.fit(X[a], Y[a]).predict(X[b]) - Y[b] for a, b in folds]
        return np.sqrt(np.mean(np.concatenate(errors) ** 2))

    ours, theirs = (
        np.array([rmse(kind(**settings, random_state=seed)) for seed in range(8)])
        for kind in (MLPRegressor, peer.MLPRegressor)
    )
    seed_noise = np.sqrt((ours.var(ddof=1) + theirs.var(ddof=1)) / 8)
    print(f"RMSE {ours.mean():.3f} against {theirs.mean():.3f} ± {seed_noise:.3f}")
    assert ours.mean() < theirs.mean() + 2 * seed_noise


def test_the_peers_alpha_under_minibatches_is_ours_times_the_number_of_batches():
    settings = {"hidden_layer_sizes": (), "solver": "sgd", "batch_size": 86, "random_state": 0}
    settings |= {"tol": 0, "n_iter_no_change": 1000, "max_iter": 100}
    theirs = peer.MLPRegressor(**settings, alpha=100).fit(X, Y)
    ours = MLPRegressor(**settings, alpha=100 * len(X) / 86, scaling=None).fit(X, Y)
    assert_allclose(ours.coefs_[0], theirs.coefs_[0], atol=0.005)
