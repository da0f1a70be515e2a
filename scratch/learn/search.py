"""Choose settings by how well they predict rows that were held out (chapter 10)."""

from abc import abstractmethod
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from scratch.learn.base import GroupedRegressor, fit_with_groups, frame_or_matrix
from scratch.learn.cross_validation import CrossValidation, scorer
from scratch.learn.settings import Settings, combinations, random_settings, with_settings
from scratch.numerics.arrays import Array, Indices
from scratch.numerics.checks import (
    InputError,
    as_vector,
    check_choice,
    check_count,
    random_generator,
)


def ranks(scores: Array) -> Indices:
    """Return 1 for the highest score, 2 for the next, and so on. Ties share; NaN ranks last."""
    # NumPy sorts NaN to the end.
    return np.searchsorted(np.sort(-scores), -scores) + 1


@dataclass(eq=False)
class Search(GroupedRegressor):
    """Cross-validate each candidate setting, then fit the best to all the rows.

    `cv` is as in `cross_val_predict`. `scoring` is "r2" (or None), "neg_mean_absolute_error",
    "neg_mean_squared_error" or "neg_root_mean_squared_error".

    After `fit`: `best_params_`, `best_score_`, `best_index_`, `best_estimator_` (if `refit`), and
    `cv_results_`, which lists "params", "mean_test_score" (the pooled score) and "rank_test_score".
    Of equal scores, the first wins. `best_score_` flatters the winner, since it chose it.
    """

    estimator: Any
    _: KW_ONLY
    cv: Any = 5
    scoring: str | None = "r2"
    refit: bool = True

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the winner's score on X and y, by `scoring`."""
        predictions = self.predict(X)
        return float(
            scorer(self.scoring)(as_vector("y", y, len(predictions)), predictions[None])[0]
        )

    def _checked(self, X: ArrayLike) -> Any:
        return frame_or_matrix(X)

    def _fit(self, X: Array, y: Array, groups: Indices | None = None) -> None:
        check_choice("refit", self.refit, [True, False])
        table = CrossValidation(X, y, groups, self.cv)
        score, settings = scorer(self.scoring), self._candidates()
        predictions = table.predict_or_nan(self.estimator, settings)
        scores = score(table.truth, predictions)
        if np.isnan(scores).all():
            raise InputError("No setting gave finite predictions. Try other settings.")
        rank = ranks(scores)
        self.cv_results_ = {"params": settings, "mean_test_score": scores, "rank_test_score": rank}
        self.best_index_ = int(rank.argmin())
        self.best_params_ = settings[self.best_index_]
        self.best_score_ = float(scores[self.best_index_])
        if self.refit:
            winner = with_settings(self.estimator, self.best_params_)
            self.best_estimator_ = fit_with_groups(winner, X, y, groups)

    def _predict(self, X: Array) -> Array:
        if not hasattr(self, "best_estimator_"):
            raise InputError("This search kept no model to predict with. Fit it with refit=True.")
        predictions: Array = self.best_estimator_.predict(X)
        return predictions

    @abstractmethod
    def _candidates(self) -> list[Settings]: ...


@dataclass(eq=False)
class GridSearchCV(Search):
    """Try every combination in `param_grid`: {"svr__C": [1, 10], …}, or a list of such grids."""

    param_grid: Any

    def _candidates(self) -> list[Settings]:
        return combinations(self.param_grid)


@dataclass(eq=False)
class RandomizedSearchCV(Search):
    """Try `n_iter` different settings drawn from `param_distributions`, or all if there are fewer.

    Each name has a list of equally likely values, or a distribution with SciPy's `rvs` method.
    """

    param_distributions: Any
    n_iter: int = 10
    random_state: int | None = None

    def _candidates(self) -> list[Settings]:
        count, random = check_count("n_iter", self.n_iter), random_generator(self.random_state)
        return random_settings(self.param_distributions, count, random)
