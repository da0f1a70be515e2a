"""Ways to hold rows out (chapter 10). A fold is a pair of row numbers: (train, test)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from scratch.numerics.arrays import Indices
from scratch.numerics.checks import InputError, as_matrix, check_count, random_generator

Fold = tuple[Indices, Indices]

MISSING = ["None", "nan", "NaT", "<NA>"]  # how Python, NumPy and pandas print an absent value


@dataclass
class KFold:
    """Hold out each of `n_splits` nearly equal blocks of rows in turn.

    Lab tables are usually sorted by some factor, so `shuffle=True` is usually what you want.
    """

    n_splits: int = 5
    shuffle: bool = False
    random_state: int | None = None

    def __post_init__(self) -> None:
        if self.random_state is not None and not self.shuffle:
            raise InputError("random_state does nothing without shuffling. Add shuffle=True.")

    def split(self, X: Any, y: object = None, groups: ArrayLike | None = None) -> Iterator[Fold]:
        """Yield (train, test) for each fold."""
        fold_of_row = self._assign(len(X), groups)
        for fold in range(self.n_splits):
            yield np.flatnonzero(fold_of_row != fold), np.flatnonzero(fold_of_row == fold)

    def get_n_splits(self, X: object = None, y: object = None, groups: object = None) -> int:
        """Return the number of folds, as scikit-learn's searches expect."""
        return self.n_splits

    def _assign(self, n_rows: int, groups: ArrayLike | None) -> Indices:
        """Return the fold in which each row is held out."""
        if groups is not None:
            raise InputError("KFold would split the groups across folds. Use GroupKFold.")
        self._check_enough(n_rows, "rows")
        fold_of_row = np.sort(np.arange(n_rows) % self.n_splits)
        if self.shuffle:
            random_generator(self.random_state).shuffle(fold_of_row)
        return fold_of_row

    def _check_enough(self, count: int, noun: str) -> None:
        if check_count("n_splits", self.n_splits, at_least=2) > count:
            raise InputError(
                f"n_splits is {self.n_splits}, but there are only {count} {noun}. "
                f"Use fewer folds or more {noun}."
            )


class GroupKFold(KFold):
    """Like KFold, but rows with the same `groups` label are always held out together.

    Groups are dealt, each to the fold with the fewest rows so far: largest first, or in random
    order with `shuffle`.
    """

    def _assign(self, n_rows: int, groups: ArrayLike | None) -> Indices:
        group_of_row = group_numbers(groups, n_rows)
        sizes = np.bincount(group_of_row)
        self._check_enough(len(sizes), "groups")
        order = np.argsort(-sizes, kind="stable")
        if self.shuffle:
            random_generator(self.random_state).shuffle(order)
        fold_sizes = np.zeros(self.n_splits, dtype=np.intp)
        fold_of_group = np.empty(len(sizes), dtype=np.intp)
        for group in order:
            fold_of_group[group] = lightest = fold_sizes.argmin()
            fold_sizes[lightest] += sizes[group]
        return fold_of_group[group_of_row]


def group_numbers(groups: ArrayLike | None, n_rows: int) -> Indices:
    """Turn one label a row, text or number, into group numbers 0, 1, 2, …"""
    labels = np.asarray(groups)
    if labels.shape != (n_rows,):
        raise InputError(f"groups must hold one label for each of the {n_rows} rows.")
    if labels.dtype.kind not in "iub":
        for row, label in enumerate(np.array(groups, dtype=object)):
            if str(label).strip() in ([""] if isinstance(label, str) else MISSING):
                raise InputError(f"groups[{row}] is missing. Give that row a label, or remove it.")
    labels = labels.astype(str) if labels.dtype == object else labels
    return np.unique(labels, return_inverse=True)[1]


def replicate_groups(X: ArrayLike) -> Indices:
    """Return a group number for each row of X, shared by rows whose inputs are all equal.

    A model scored on the replicate of a training row is scored on its memory.
    """
    return np.unique(as_matrix("X", X), axis=0, return_inverse=True)[1].reshape(-1)


def paper_split(
    n_rows: int, random_state: int | None = None, groups: ArrayLike | None = None
) -> tuple[Indices, Indices, Indices]:
    """Return (train, validation, test) rows by the strength paper's rule: 86, 22, 12 of 120.

    A tenth is set aside for the test, and a fifth of the rest for validation, both rounded up.
    With `groups`, each part takes whole groups until it has at least its share.
    """
    check_count("n_rows", n_rows, at_least=3)
    group_of_row = np.arange(n_rows) if groups is None else group_numbers(groups, n_rows)
    n_groups = int(group_of_row.max()) + 1
    if n_groups < 3:
        raise InputError(f"groups has {n_groups} different labels. Three parts need at least 3.")
    turn = random_generator(random_state).permutation(n_groups)[group_of_row]
    rows_taken = np.cumsum(np.bincount(turn))

    def turns_to_reach(count: int) -> int:
        return int(np.searchsorted(rows_taken, count)) + 1

    # Each part leaves at least one group for each part after it.
    test_end = min(turns_to_reach(math.ceil(n_rows / 10)), n_groups - 2)
    n_test = int(rows_taken[test_end - 1])
    validation_end = min(turns_to_reach(n_test + math.ceil((n_rows - n_test) / 5)), n_groups - 1)
    return (
        np.flatnonzero(turn >= validation_end),
        np.flatnonzero((test_end <= turn) & (turn < validation_end)),
        np.flatnonzero(turn < test_end),
    )


def folds_of(cv: Any, X: Any, y: object = None, groups: ArrayLike | None = None) -> list[Fold]:
    """Return the folds that `cv` stands for: a count, a splitter, or (train, test) pairs.

    A count means KFold, or GroupKFold if `groups` is given. None means 5.
    """
    if cv is None or isinstance(cv, Number | str):
        splitter = KFold if groups is None else GroupKFold
        cv = splitter(check_count("cv", 5 if cv is None else cv, at_least=2))
    pairs = cv.split(X, y, groups) if hasattr(cv, "split") else cv
    rows = np.arange(len(X))
    try:
        folds = [(rows[np.asarray(train)], rows[np.asarray(test)]) for train, test in pairs]
    except (IndexError, TypeError):
        folds = []
    if not folds:
        raise InputError(f"cv must give (train, test) pairs of row numbers below {len(rows)}.")
    return folds
