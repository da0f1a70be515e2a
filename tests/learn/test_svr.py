import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratch.learn import SVR, ConvergenceWarning, kernels
from scratch.learn.settings import combinations
from scratch.learn.smo import Dual
from scratch.numerics.checks import InputError

pytestmark = pytest.mark.filterwarnings("error")

FORMULAS = {
    "linear": lambda X: X @ X.T,
    "poly": lambda X: (0.5 * X @ X.T + 1) ** 3,
    "rbf": lambda X: np.exp(-0.5 * ((X[:, None] - X) ** 2).sum(axis=2)),
    "sigmoid": lambda X: np.tanh(0.5 * X @ X.T + 1),
}


def table(seed, n_rows=60):
    """Continuous inputs for an even seed; for an odd one, a few levels and so repeated rows."""
    random = np.random.default_rng(seed)
    X = random.integers(-1, 2, (n_rows, 3)) if seed % 2 else random.normal(size=(n_rows, 3))
    return X, np.sin(X[:, 0]) + X[:, 1] * X[:, 2] + random.normal(0, 0.2, n_rows)


@pytest.mark.parametrize("kernel", FORMULAS)
@pytest.mark.parametrize("C", [0.01, 1, 1000])
@pytest.mark.parametrize(("seed", "epsilon"), [(0, 0.1), (1, 0.1), (2, 0), (3, 0)])
def test_kkt_conditions_and_duality_gap(kernel, C, seed, epsilon):
    X, y = table(seed)
    model = SVR(kernel=kernel, gamma=0.5, coef0=1, C=C, epsilon=epsilon, tol=1e-8).fit(X, y)
    K, beta = FORMULAS[kernel](X), np.zeros(len(y))
    beta[model.support_] = model.dual_coef_
    error = y - model.predict(X)

    assert np.ptp(y - K @ beta - error) < 1e-6
    assert abs(beta.sum()) < 1e-10 * C
    assert np.abs(beta).max() <= C
    assert (error[beta < C] <= epsilon + 1e-6).all()
    assert (error[beta > -C] >= -epsilon - 1e-6).all()
    assert (error[beta > 0] >= epsilon - 1e-6).all()
    assert (error[beta < 0] <= -epsilon + 1e-6).all()
    primal = beta @ K @ beta / 2 + C * np.maximum(np.abs(error) - epsilon, 0).sum()
    dual = y @ beta - beta @ K @ beta / 2 - epsilon * np.abs(beta).sum()
    assert primal == pytest.approx(dual, rel=1e-6)


def test_defaults_follow_a_trend_in_any_unit():
    X, y = [0, 1, 2, 3], np.array([0.01, 0.02, 0.03, 0.04])
    small = SVR().fit(X, y)
    assert small.score(X, y) > 0.9
    assert_allclose(SVR().fit(X, 1000 * y + 273).predict(X), 1000 * small.predict(X) + 273)


def test_unscaled_inputs_with_a_linear_kernel_converge():
    X, y = np.arange(5) * 1000, np.array([0, 3, 1, 4, 2])
    model = SVR(kernel="linear", C=100).fit(X, y)
    assert model.n_iter_ < 1000
    slopes, intercepts = np.linspace(-1e-3, 2e-3, 301), np.linspace(-1, 3, 401)
    lines = slopes[:, None, None] * X + intercepts[:, None]

    def loss(fit):
        return np.maximum(np.abs(y - fit) - model.epsilon_, 0).sum(axis=-1)

    assert loss(model.predict(X)) <= loss(lines).min() + 1e-2


def test_an_unfinished_fit_says_so_with_its_gap():
    with pytest.warns(ConvergenceWarning, match=r"KKT gap of \d.*raise max_iter"):
        model = SVR(max_iter=3).fit(*table(0))
    assert model.n_iter_ == 3
    assert f"KKT gap of {model.history_[-1]:.3g}" in model.stop_reason_


@pytest.mark.slow
def test_a_hopeless_problem_ends_by_itself():
    X, y = table(0, n_rows=20)
    with pytest.warns(ConvergenceWarning, match="Scale X"):
        SVR(kernel="linear").fit(1e9 * X, y)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_an_offset_in_x_changes_nothing(kernel):
    X, y = np.arange(4.0), [0, 1, 0, 1]
    near, far = (SVR(kernel, gamma=1, C=10).fit(X + at, y).predict(X + at) for at in (0, 1e9))
    assert_allclose(far, near, atol=1e-9)


@pytest.mark.parametrize("kernel", FORMULAS)
def test_equal_rows_give_the_median(kernel):
    assert_allclose(SVR(kernel, epsilon=0).fit([1, 1, 1], [1, 2, 3]).predict([1]), 2)
    assert_allclose(SVR(kernel).fit([1, 1, 1], [1, 2, 3]).predict([1]), 2)


def test_one_row_is_enough():
    assert_allclose(SVR().fit([[1, 2]], [5]).predict([[0, 0]]), 5)


def test_a_matrix_too_large_to_store_gives_the_same_fit(monkeypatch):
    X, y = table(0)
    expected = SVR(C=30, tol=1e-9).fit(X, y).predict(X)
    monkeypatch.setattr(kernels, "STORED_ENTRIES", 5 * len(y))
    assert_allclose(SVR(C=30, tol=1e-9).fit(X, y).predict(X), expected, atol=1e-6)


@pytest.mark.parametrize("kernel", FORMULAS)
def test_shared_work_gives_the_same_predictions_as_separate_fits(kernel):
    (X, y), (X_new, _) = table(0, n_rows=40), table(2)
    settings = combinations({"C": [30, None, 0.1, 3], "gamma": [0.1, 1], "epsilon": [None, 0.3]})
    separate = [SVR(kernel, tol=1e-9, **each).fit(X, y).predict(X_new) for each in settings]
    model = SVR(kernel, tol=1e-9)
    assert_allclose(model.predict_for_each(settings, X, y, X_new), separate, atol=1e-5)
    assert vars(model) == model.get_params()


def test_warm_starts_save_steps(monkeypatch):
    X, y = table(0, n_rows=150)
    settings = [{"C": C} for C in np.geomspace(1, 30, 8)]
    cold = sum(SVR(**each).fit(X, y).n_iter_ for each in settings)
    steps, choose_pair = [], Dual.choose_pair
    monkeypatch.setattr(Dual, "choose_pair", lambda dual: steps.append(1) or choose_pair(dual))
    SVR().predict_for_each(settings, X, y, X)
    assert len(steps) < 0.7 * cold


@pytest.mark.parametrize(
    "setting",
    [{"C": 0}, {"epsilon": -1}, {"gamma": 0}, {"tol": 0}, {"degree": 1.5}, {"max_iter": 0}],
)
def test_an_impossible_setting_is_named(setting):
    with pytest.raises(InputError, match=f"{next(iter(setting))} must be"):
        SVR(**setting).fit(*table(0))


def test_an_overflowing_kernel_is_refused():
    with pytest.raises(InputError, match="overflows"):
        SVR(kernel="poly", gamma=1, degree=50).fit([1e9, 2e9], [0, 1])
