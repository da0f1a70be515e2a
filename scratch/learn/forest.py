"""A random forest: the mean of many trees, each grown on its own bootstrap sample.

The plain version is `fit_forest` in `scratch.plain.forest` (chapter 5). This one counts a row's
draws instead of copying the row, and adds out-of-bag predictions.
"""

from dataclasses import KW_ONLY, dataclass

import numpy as np

from scratch.learn.metrics import r2_score
from scratch.learn.settings import Settings, grouped, with_settings
from scratch.learn.tree import TreeAverage
from scratch.numerics.arrays import Array, Indices
from scratch.numerics.checks import InputError, check_choice, check_count, random_generator


def bootstrap_counts(n_trees: int, n_rows: int, rng: np.random.Generator) -> Indices:
    """Draw n_rows rows with replacement for each tree. Return how often each came up."""
    samples = rng.integers(n_rows, size=(n_trees, n_rows)) + n_rows * np.arange(n_trees)[:, None]
    return np.bincount(samples.ravel(), minlength=samples.size).reshape(samples.shape)


def out_of_bag_mean(predictions: Array, counts: Indices) -> Array:
    """Return, for each row, the mean prediction of the trees that never saw it. Shape (n_rows,).

    `predictions` and `counts` have shape (n_trees, n_rows); `counts` says how many times each
    tree drew each row. A row that every tree drew has no such mean, and gets NaN.
    """
    unseen = counts == 0
    n_unseen = unseen.sum(axis=0)
    mean: Array = (predictions * unseen).sum(axis=0) / np.where(n_unseen > 0, n_unseen, np.nan)
    return mean


@dataclass(eq=False)
class RandomForestRegressor(TreeAverage):
    """The mean of `n_estimators` CART trees, each grown on a bootstrap sample of the rows.

    The other settings are those of `DecisionTreeRegressor`; a row drawn twice counts once towards
    their size limits. With one seed, a small forest is the first trees of a larger one.

    After `fit`: `feature_importances_`, the mean of the trees' own. With `oob_score`, also
    `oob_prediction_` (NaN for a row that every tree drew) and `oob_score_`, the R² of the rest.
    """

    n_estimators: int = 100
    _: KW_ONLY
    bootstrap: bool = True
    oob_score: bool = False

    def _fit(self, X: Array, y: Array) -> None:
        n_trees = check_count("n_estimators", self.n_estimators)
        check_choice("bootstrap", self.bootstrap, [True, False])
        check_choice("oob_score", self.oob_score, [True, False])
        rng = random_generator(self.random_state)
        if self.bootstrap:
            counts = bootstrap_counts(n_trees, len(X), rng)
        else:
            counts = np.ones((n_trees, len(X)), np.intp)
        if self.oob_score and counts.all():
            raise InputError(
                "oob_score needs rows that some tree did not draw, and there are none. "
                "Use bootstrap=True, with more rows or a larger n_estimators."
            )
        self._grow(X, y, counts, rng)
        if self.oob_score:
            self.oob_prediction_ = out_of_bag_mean(self._each_tree(X), counts)
            known = ~np.isnan(self.oob_prediction_)
            self.oob_score_ = r2_score(y[known], self.oob_prediction_[known])

    def fit_to_groups(self, X: Array, y: Array, groups: Indices) -> Array:
        """Fit to resamples of whole groups. Predict each row by the trees that lack its group."""
        rng = random_generator(self.random_state)
        counts = bootstrap_counts(self.n_estimators, groups.max() + 1, rng)[:, groups]
        self._grow(X, y, counts, rng)
        self._remember_columns(X, X)
        return out_of_bag_mean(self._each_tree(X), counts)

    def _each_tree(self, X: Array) -> Array:
        return np.concatenate(list(self._tree_predictions(X)))

    def predict_for_each(self, settings: list[Settings], X: Array, y: Array, X_new: Array) -> Array:
        """Serve a search. Of forests that differ only in size, grow just the largest."""
        predictions = np.empty((len(settings), len(X_new)))
        for shared, positions in grouped(settings, apart_from={"n_estimators"}):
            asked = [settings[k].get("n_estimators", self.n_estimators) for k in positions]
            sizes = np.array([check_count("n_estimators", size) for size in asked])
            forest = with_settings(self, shared | {"n_estimators": sizes.max()}).fit(X, y)
            running_total = forest._each_tree(X_new).cumsum(axis=0)
            predictions[positions] = running_total[sizes - 1] / sizes[:, None]
        return predictions
