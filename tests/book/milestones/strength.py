"""The strength paper's four models at its own settings, on the reader's code and the library's."""

from functools import cache, partial

import numpy as np

from scratch import learn
from scratch.data import load_dataset
from scratch.plots.canvas import png_bytes, report_figure
from tests.book.checks import compare, require

NEEDS = ["metrics", "svr", "forest", "network", "descent", "pca"]
MISTAKES = [
    ("metrics", "fit(X[~held_out], y[~held_out])", "fit(X, y)"),
    ("pca", "eigenvectors.T[::-1]", "eigenvectors.T"),
    ("svr", "@ beta + b\n", "@ beta\n"),
    ("network", "1 - a**2", "1 + a**2"),
    ("descent", "-times_H(", "times_H("),
    ("forest", "float = np.inf", "float = 1"),
]

SOIL = load_dataset("synthetic-freeze-thaw")
FOLDS = np.random.default_rng(0).permutation(len(SOIL.y)) % 5
SVR_SETTINGS = {"C": 150.0, "epsilon": 0.1, "gamma": 0.77}
N_TREES, N_COMPONENTS = 338, 5
NETWORKS = {"ANN": (7, "relu"), "PCA-ANN": (12, "tanh")}
N_STARTS = 5  # A network's score depends on its first weights, so we take the median of several.


def fit_own(projects, name, seed, X, y):
    """Fit one of the four models with the reader's code. Return its `predict`."""
    generator = np.random.default_rng(seed)
    if name == "Forest":
        return projects.forest.fit_forest(X, y, N_TREES, generator)

    def scaled(rows):
        return projects.metrics.standardise(rows, X)

    if name == "SVR":
        predict = projects.svr.fit_svr(scaled(X), y, *SVR_SETTINGS.values())
        return lambda rows: predict(scaled(rows))

    def prepared(rows):
        if name == "ANN":
            return scaled(rows)
        scores = projects.pca.fit_pca(scaled(X), N_COMPONENTS)
        return projects.metrics.standardise(scores(scaled(rows)), scores(scaled(X)))

    inputs, target, (units, activation) = prepared(X), (y - y.mean()) / y.std(), NETWORKS[name]
    network = projects.network.Network([inputs.shape[1], units, 1], activation)
    weights = projects.descent.lbfgs(
        lambda weights: network.loss_and_gradient(weights, inputs, target, 1e-4),
        network.start(projects.network.glorot, generator),
    )
    return lambda rows: y.mean() + y.std() * network.predict(weights, prepared(rows))


def library_model(name, seed):
    if name == "Forest":
        return learn.RandomForestRegressor(N_TREES, random_state=seed)
    if name == "SVR":
        return learn.make_pipeline(learn.StandardScaler(), learn.SVR(**SVR_SETTINGS))
    network = learn.MLPRegressor(*NETWORKS[name], solver="lbfgs", random_state=seed)
    reduction = [learn.PCA(N_COMPONENTS)] if name == "PCA-ANN" else []
    return learn.make_pipeline(learn.StandardScaler(), *reduction, network)


def error(predicted):
    return learn.root_mean_squared_error(SOIL.y, predicted)


def each_start(name, cross_validate):
    """Return the held-out predictions from each random start, best first."""
    return sorted(map(cross_validate, range(N_STARTS if name in NETWORKS else 1)), key=error)


def median(runs):
    return runs[len(runs) // 2]


def own_runs(projects, name):
    def cross_validate(seed):
        fit = partial(fit_own, projects, name, seed)
        return projects.metrics.cross_validate(fit, SOIL.X.copy(), SOIL.y.copy(), FOLDS.copy())

    return each_start(name, cross_validate)


@cache
def library_runs(name):
    def cross_validate(seed):
        predicted = np.empty(len(SOIL.y))
        for held_out in np.unique(FOLDS)[:, None] == FOLDS:
            model = library_model(name, seed).fit(SOIL.X[~held_out], SOIL.y[~held_out])
            predicted[held_out] = model.predict(SOIL.X[held_out])
        return predicted

    return each_start(name, cross_validate)


def check_components(projects):
    """A network can make up for wrong components, so they are checked by themselves."""
    scaled = projects.metrics.standardise(SOIL.X, SOIL.X)
    compare(
        f"the scores of the standardised table on its first {N_COMPONENTS} components",
        projects.pca.fit_pca(scaled, N_COMPONENTS)(scaled),
        learn.PCA(N_COMPONENTS).fit_transform(learn.StandardScaler().fit_transform(SOIL.X)),
        hint="Look at standardise in metrics.py, and at pca.py.",
        atol=1e-6,
    )


def check_model(name, own, library):
    """SVR has one right answer, a forest nearly so, and a network only a typical score."""
    if name in NETWORKS:
        what, actual = f"the held-out RMSE of {name} (kPa)", error(own)
        low, high, files = 0.75 * error(library), 1.25 * error(library), "network.py and descent.py"
    else:
        what = f"the RMS distance of {name}'s held-out predictions from the library's (kPa)"
        actual = learn.root_mean_squared_error(library, own)
        low, high, files = 0, {"SVR": 0.05, "Forest": 2.5}[name], f"{name.lower()}.py"
    expected, hint = f"from {low:.3g} to {high:.3g}", f"Look at {files}, and at cross_validate."
    require(low <= actual <= high, what, expected=expected, actual=actual, hint=hint)


def draw(own, file):
    with report_figure(2, 3) as figure:
        figure.suptitle("The strength paper's four models: held-out rows of the synthetic table")
        *panels, ranking, key = (figure.axes[place] for place in (0, 1, 3, 4, 2, 5))
        for place, (name, ax) in enumerate(zip(own, panels, strict=True)):
            ax.axline((150, 150), slope=1, color="k", linewidth=0.6)
            for runs, style, label, shift in [
                (library_runs(name), "C0o", "the library", 0.12),
                (own[name], "C1+", "your code", -0.12),
            ]:
                ax.plot(SOIL.y, median(runs), style, fillstyle="none", label=label)
                ranking.plot(list(map(error, runs)), [place + shift] * len(runs), style, mfc="none")
            ax.set(title=name, xlabel="Strength in the table (kPa)", ylabel="Predicted (kPa)")
        ranking.set_yticks(range(len(own)), own)
        ranking.set(
            xlabel="RMSE (kPa)", title="Each random start", xlim=(0, None), ylim=(3.5, -0.5)
        )
        key.legend(*panels[0].get_legend_handles_labels(), loc="center", fontsize="large")
        key.axis("off")
        file.write_bytes(png_bytes(figure))


def run(projects, figure):
    print("The strength paper's four models, by five-fold cross-validation on a synthetic table.")
    print(f"Errors are in kPa. Each network is the median of {N_STARTS} random starts.\n")
    check_components(projects)
    print(f"{'':8}{'your code':>24}{'the library':>24}\n{'':8}" + 2 * "      R2     MAE    RMSE")
    own, metrics = {}, projects.metrics
    for name in ["SVR", *NETWORKS, "Forest"]:
        own[name] = own_runs(projects, name)
        ours, theirs = median(own[name]), median(library_runs(name))
        scores = [score(SOIL.y, ours) for score in (metrics.r2, metrics.mae, metrics.rmse)]
        scores += [learn.r2_score(SOIL.y, theirs), learn.mean_absolute_error(SOIL.y, theirs)]
        print(
            f"{name:8}" + (2 * "{:8.3f}{:8.1f}{:8.1f}").format(*scores, error(theirs)), flush=True
        )
        check_model(name, ours, theirs)
    print(
        "\nThe settings are the paper's, tuned on its own tests and not on this table. The SVR's"
        "\nbumps are too narrow here, and PCA-ANN differs from ANN in its units as well as by PCA."
        "\nSo this is no test of the paper's ranking. Chapter 10 tunes the models for this table."
    )
    draw(own, figure)
