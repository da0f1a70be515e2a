"""Each plain file stands alone, refuses bad input, and is right with its defaults."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratch import plain
from scratch.data import load_dataset
from scratch.plain import coupled, descent, forest, front, garson, metrics, network, pca, svr
from scratch.plain.levenberg_marquardt import bayesian_regularisation, levenberg_marquardt
from scratch.soil import Column, Soil, simulate_many

FOLDER = Path(plain.__file__).parent
# For each file, a use of it that must be true.
USES = {
    "metrics": "rmse([1, 2], [1, 4]) == 2**0.5",
    "svr": "fit_svr([[0], [1]], [1, 3], 10, 0.1, 1)([[0.5]]).round(6) == 2",
    "forest": "fit_forest([[0], [1]], [3, 3], 5, np.random.default_rng(0))([[2]]) == 3",
    "network": "fit_network([[0], [1]], [3, 3], 2, lambda f, w: w, np.random.default_rng())([[2]])",
    "descent": "abs(lbfgs(lambda x: (x @ x, 2 * x), [3, 4])).max() < 1e-6",
    "pca": "fit_pca([[0, 0], [6, 8]], 1)([[6, 8]]).round(6) == 5",
    "levenberg_marquardt": "levenberg_marquardt(np.log, lambda x: 1 / x[None], [2]).round(6) == 1",
    "garson": "garson([[1], [3]], [2])[0] == 0.25",
    "front": "freeze([5, 5, 5], 0.01, 600, 3, -5, -5, 5)[-1, 0] < 0",
    "coupled": "heave(march(Specimen(), 3600, 5)[1][-1], Specimen()) > 0",
}
GENERATOR = np.random.default_rng(0)
X, Y = GENERATOR.normal(size=(12, 3)), GENERATOR.normal(size=12)
FITS = {
    "svr": lambda X, y: svr.fit_svr(X, y, 1, 0.1, 0.5),
    "forest": lambda X, y: forest.fit_forest(X, y, 3, GENERATOR),
    "network": lambda X, y: network.fit_network(X, y, 2, lambda _, start: start, GENERATOR),
}


def with_nan(values):
    spoiled = values.copy()
    spoiled[4] = np.nan
    return spoiled


@pytest.mark.parametrize("file", sorted(FOLDER.glob("[a-z]*.py")), ids=lambda file: file.stem)
def test_a_file_runs_when_copied_alone(file, tmp_path):
    shutil.copy(file, tmp_path)
    # None in sys.modules makes any import of our package fail.
    script = f"import sys; sys.modules['scratch'] = None; from {file.stem} import *; "
    subprocess.run(
        [sys.executable, "-c", f"{script}assert {USES[file.stem]}"], cwd=tmp_path, check=True
    )
    assert len(file.read_text(encoding="utf-8").splitlines()) <= 200


def test_an_import_loads_nothing_else_of_ours():
    script = (
        "import sys, scratch.plain.svr; print(*sorted(n for n in sys.modules if 'scratch' in n))"
    )
    loaded = subprocess.check_output(
        [sys.executable, "-c", script], cwd=FOLDER.parents[1], text=True
    )
    assert loaded.split() == ["scratch", "scratch.plain", "scratch.plain.svr"]


@pytest.mark.parametrize("fit", FITS.values(), ids=FITS)
def test_a_model_refuses_a_bad_table(fit):
    for inputs, targets, message in [
        (X, Y[:, None], r"y has the shape \(12, 1\), and should have \(12,\)"),
        (X, Y[:1], r"y has the shape \(1,\)"),
        (X[:, 0], Y, r"X has the shape \(12,\)"),
        (X[:0], Y[:0], r"X has the shape \(0, 3\)"),
        (with_nan(X), Y, r"X\[4, 0\] is not finite"),
        (X, with_nan(Y), r"y\[4\] is not finite"),
    ]:
        with pytest.raises(ValueError, match=message):
            fit(inputs, targets)


@pytest.mark.parametrize("fit", [*FITS.values(), lambda X, y: pca.fit_pca(X, 2)])
@pytest.mark.parametrize("X_new", [X[:, :1], np.c_[X, X], X[0], with_nan(X)])
def test_a_model_refuses_bad_new_rows(fit, X_new):
    with pytest.raises(ValueError, match="X_new"):
        fit(X, Y)(X_new)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: metrics.mae(Y, Y[:, None]), "predicted has the shape"),
        (lambda: metrics.r2(with_nan(Y), Y), "not finite"),
        (lambda: metrics.standardise(X[:, :1], X), "X has the shape"),
        (lambda: metrics.cross_validate(FITS["svr"], X, Y, np.arange(3)), "folds has the shape"),
        (lambda: svr.fit_svr(X, Y, -1, 0.1, 1), "must be positive"),
        (lambda: svr.smo(np.eye(3), Y, 1, 0.1), "K has the shape"),
        (lambda: forest.fit_forest(X, Y, 0, GENERATOR), "1 or more"),
        (lambda: network.Network([3, 1]).loss_and_gradient(np.ones(4), X, X), "y has the shape"),
        (lambda: descent.lbfgs(lambda x: (np.nan, x), Y), "not finite"),
        (lambda: descent.adam(lambda x: (0, x[:, None]), Y), "gradient"),
        (lambda: pca.fit_pca(X, 0.95), "whole number from 1 to 3"),
        (lambda: pca.fit_pca(X[:1], 1), "two rows"),
        (
            lambda: levenberg_marquardt(lambda x: X @ x - Y[:, None], lambda x: X, Y[:3]),
            "residuals",
        ),
        (lambda: bayesian_regularisation(lambda x: X @ x - Y, lambda x: X.T, Y[:3]), "Jacobian"),
        (lambda: garson.garson(X, X[:1].T), "output_weights has the shape"),
        (lambda: garson.garson(0 * X, Y[:3]), "No weight links"),
        (lambda: front.conduct(Y[:, None], 1, 5, 0, 0), "T must have the shape"),
        (lambda: front.freeze(Y, 0.01, 60, 5, 5, -5, 5), "alpha must be positive"),
        (lambda: front.neumann_depth(3600, 5, -5), "surface must be below"),
        (lambda: coupled.Specimen(load=np.nan), "load is nan"),
        (lambda: coupled.Specimen(beta=20), "beta is 20"),
        (lambda: coupled.march(coupled.Specimen(), -1), "must be positive"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_an_unfinished_smo_says_so_and_gives_no_model(monkeypatch):
    smo = svr.smo
    monkeypatch.setattr(svr, "smo", lambda *problem: smo(*problem[:5], max_steps=2))
    with pytest.warns(UserWarning, match="KKT gap"), pytest.raises(RuntimeError, match="Lower C"):
        svr.fit_svr(X, Y, 10, 0.1, 0.5)


def test_r2_of_a_constant_truth():
    constant = np.full(3, 0.1)  # its computed variance is not quite zero
    assert (metrics.r2(constant, constant), metrics.r2(constant, 2 * constant)) == (1, 0)


@pytest.mark.parametrize("optimiser", [descent.adam, descent.lbfgs])
def test_one_call_fits_a_network_to_a_raw_measured_table(optimiser):
    concrete = load_dataset("concrete")
    X, y = np.c_[concrete.X, np.ones(len(concrete.y))], 1e-9 * concrete.y
    predict = network.fit_network(X[::2], y[::2], 8, optimiser, np.random.default_rng(0))
    assert metrics.r2(y[1::2], predict(X[1::2])) > 0.8  # A straight line scores 0.6.


@pytest.mark.slow
def test_the_coupled_solver_follows_the_full_one_over_its_range():
    low, high, duration = [-15, 1, 20e3], [-2, 8, 300e3], 60 * 3600
    tests = np.random.default_rng(0).uniform(low, high, (20, 3))
    silt = Soil(2.5e-10, 1.2, 0.6, -5, -20, 1.2e6)
    columns = [Column(silt, 0.1, base, top, base, load) for top, base, load in tests]
    specimens = [coupled.Specimen(top=top, base=base, load=load) for top, base, load in tests]
    full = np.array([run.heave[-1] for run in simulate_many(columns, duration, times=2)])
    ours = [coupled.heave(coupled.march(each, duration)[1][-1], each) for each in specimens]
    assert_allclose(ours, full, rtol=0.1)
    assert np.median(np.abs(ours / full - 1)) < 0.05


def test_the_readme_gives_each_files_length_and_a_formula_test_that_imports_it():
    root = FOLDER.parents[1]
    readme = (root / "README.md").read_text(encoding="utf-8")
    rows = re.findall(r"\| `(\w+)\.py` \| (\d+) \|.*\| `(test_\w+\.py)` \|", readme)
    assert [name for name, _, _ in rows] == list(USES)
    for name, length, test in rows:
        assert int(length) == len((FOLDER / f"{name}.py").read_bytes().splitlines()), name
        checks = (root / "tests/formulas" / test).read_text(encoding="utf-8")
        assert re.search(rf"from scratch.plain import .*\b{name}\b", checks)


@pytest.mark.parametrize("modulus", [50, 50e6, 1e-9])
def test_units_that_one_damping_cannot_suit_are_refused(modulus):
    t = np.linspace(0, 10, 20)
    problem = (
        lambda p: p[0] * np.exp(-p[1] * t) - modulus * np.exp(-0.3 * t),
        lambda p: np.exp(-p[1] * t)[:, None] * np.c_[np.ones(20), -p[0] * t],
        [modulus / 2, 0.1],
    )
    if modulus == 50:
        assert_allclose(levenberg_marquardt(*problem), [50, 0.3])
    else:
        with pytest.raises(ValueError, match="Choose units"):
            levenberg_marquardt(*problem)


def test_a_specimen_cannot_be_changed_behind_its_mesh():
    with pytest.raises(AttributeError, match="top"):
        coupled.Specimen().top = -10
