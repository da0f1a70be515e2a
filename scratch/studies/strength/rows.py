"""Rows of a table, together with the groups that no split may cut through."""

from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np

from scratch.data import Dataset
from scratch.learn import GroupKFold, clone, near_replicate_groups, paper_split, replicate_groups
from scratch.learn.base import Regressor, fit_with_groups
from scratch.learn.splits import Fold
from scratch.numerics.arrays import Array, Indices
from scratch.numerics.checks import InputError, random_generator

N_FOLDS = 5
LARGEST_SHARE = 1 - 1 / N_FOLDS  # of the rows, in a group that labels have merged
FEWEST_ROWS = 15
Model = TypeVar("Model", bound=Regressor)


@dataclass(frozen=True, eq=False)
class Rows:
    """Inputs X (n_rows, n_columns), targets y (n_rows,), and a group number for each row."""

    X: Array
    y: Array
    groups: Indices
    label: str | None = None  # the column, if any, whose repeated labels merged some groups

    def __len__(self) -> int:
        return len(self.y)

    def take(self, which: Indices) -> Self:
        return type(self)(self.X[which], self.y[which], self.groups[which])

    def folds(self, random_state: int) -> list[Fold]:
        """Return five folds of whole groups or, with under ten groups, one for each.

        So small a design cannot spare two groups at once: the error would be far too large.
        """
        n_groups = len(np.unique(self.groups))
        count = n_groups if n_groups < 2 * N_FOLDS else N_FOLDS
        splitter = GroupKFold(count, shuffle=True, random_state=random_state)
        return list(splitter.split(self.X, groups=self.groups))

    def paper_split(self, random_state: int) -> tuple[Indices, Indices, Indices]:
        """Return the training, validation and test rows by the strength paper's rule."""
        return paper_split(len(self), random_state, self.groups)

    def fit(self, model: Model, which: Indices) -> Model:
        """Return a fresh copy of `model`, fitted to the rows numbered `which`."""
        X, y, groups = self.X[which], self.y[which], self.groups[which]
        fitted: Model = fit_with_groups(clone(model), X, y, groups)
        return fitted

    def fit_all(self, model: Model, most_rows: int, random_state: int) -> Model:
        """Return a copy fitted to all rows or, if there are too many, to a random `most_rows`."""
        return self.fit(model, at_most(most_rows, np.arange(len(self)), random_state))


def rows_of(dataset: Dataset) -> Rows:
    """Group the rows as the user asked, or else by near-replicates and by a label that repeats.

    Refuse a table that cannot be split.
    """
    if len(dataset.y) < FEWEST_ROWS:
        raise InputError(
            f"{dataset.name} has {len(dataset.y)} complete rows. Fitting, choosing and scoring "
            f"each need rows of their own: give at least {FEWEST_ROWS}."
        )
    if dataset.groups is None and len(dataset.inputs) == 1 and dataset.inputs[0].levels:
        raise InputError(
            f'{dataset.name}: the only input, "{dataset.inputs[0].name}", is a category. Rows with '
            "equal inputs are held out together, so each level would be predicted by a model "
            "that never saw it. Name more --inputs, or give --group a column that tells the "
            "specimens or batches apart."
        )
    groups, label = grouped(dataset) if dataset.groups is None else (dataset.groups, None)
    # With one group held out to score and one to choose, enough must remain to fit.
    if np.sort(np.bincount(groups))[:-2].sum() < 3:
        kind, fix = (
            ("combinations of the inputs", "Test more combinations, or name more --inputs.")
            if dataset.groups is None
            else (f'groups in "{dataset.group_name}"', "Give --group a column with more groups.")
        )
        raise InputError(
            f"{dataset.name} has {len(np.unique(groups))} different {kind}. A study holds out two "
            f"of them at a time, and needs at least 3 rows left to fit. {fix}"
        )
    return Rows(dataset.X, dataset.y, groups, label)


def grouped(dataset: Dataset) -> tuple[Indices, str | None]:
    """Merge near-replicates by the label that leaves fewest groups, but one for each fold."""
    replicates, choices = near_replicate_groups(dataset.X, dataset.y), {}
    equal_rows = replicate_groups(dataset.X)
    for name, labels in dataset.labels.items():
        groups = joined_by(labels, replicates)
        # Near-replicates with different labels may be alike only by chance. Part them if they are
        # the exception, or if they would chain real specimens into too few groups.
        within = replicate_groups(np.c_[replicates, labels])
        disagree = np.bincount(within)[within] < np.bincount(replicates)[replicates]
        is_chained = not can_be_folded(groups) and fixes_an_input(labels, dataset.X)
        if is_chained or disagree.mean() < 0.5:
            groups = joined_by(labels, merged(within, equal_rows))
        if can_be_folded(groups) and (is_chained or groups.max() < replicates.max()):
            choices[name] = groups
    label = min(choices, key=lambda name: choices[name].max(), default=None)
    return replicates if label is None else choices[label], label


def joined_by(labels: Indices, groups: Indices) -> Indices:
    """Join the groups that share a label. A blank, −1, joins nothing."""
    # Numbered by their labels, the groups fall into the same folds as with --group.
    return merged(np.where(labels < 0, labels.max() + 1 + groups, labels), groups)


def can_be_folded(groups: Indices) -> bool:
    """Whether there is a group for each fold, and none so large that too little is left to fit."""
    sizes = np.bincount(groups)
    return bool(len(sizes) >= N_FOLDS and sizes.max() <= LARGEST_SHARE * len(groups))


def fixes_an_input(labels: Indices, X: Array) -> bool:
    """Whether some input has under half of its variance among the rows that share a label.

    A model can then recognise the specimen by that input, and learn its random error. Specimens
    that are numbered afresh in each batch fix no input.
    """
    X = X[labels >= 0]
    _, labels, sizes = np.unique(labels[labels >= 0], return_inverse=True, return_counts=True)
    means = np.column_stack([np.bincount(labels, x) / sizes for x in X.T])
    within, freedom = np.sum((X - means[labels]) ** 2, axis=0), len(X) - len(sizes)
    return freedom > 0 and bool(np.any(within / freedom < X.var(axis=0) / 2))


def merged(groups: Indices, links: Indices) -> Indices:
    """Join the groups that share a number in `links`, directly or through others."""
    lowest = np.arange(groups.max() + 1)  # the lowest group that each is known to be joined to
    while True:
        before, of_link = lowest.copy(), np.full(links.max() + 1, len(lowest))
        np.minimum.at(of_link, links, before[groups])
        np.minimum.at(lowest, before[groups], of_link[links])
        lowest = lowest[lowest]
        if np.array_equal(lowest, before):
            return np.unique(lowest[groups], return_inverse=True)[1]


def fold_numbers(folds: list[Fold]) -> Indices:
    """Return the fold of each held-out row, fold after fold."""
    return np.repeat(np.arange(len(folds)), [len(test) for _, test in folds])


def folds_to_reach(n_rows: int, folds: list[Fold]) -> list[Fold]:
    """Return the first few folds: just enough to hold out `n_rows` rows, or else all."""
    held_out = np.cumsum([len(test) for _, test in folds])
    return folds[: np.searchsorted(held_out, n_rows) + 1]


def at_most(count: int, which: Indices, random_state: int) -> Indices:
    """Return the row numbers `which` or, if there are too many, a random `count` of them."""
    return np.sort(random_generator(random_state).permutation(which)[:count])


def thinned(folds: list[Fold], most_rows: int, random_state: int) -> list[Fold]:
    """Cut each fold down to `most_rows` rows to fit, and as many to predict."""
    return [
        (at_most(most_rows, train, random_state), at_most(most_rows, test, random_state))
        for train, test in folds
    ]
