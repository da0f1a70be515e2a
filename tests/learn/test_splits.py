import numpy as np
import pytest

from scratch.learn import GroupKFold, KFold, paper_split, replicate_groups
from scratch.learn.cross_validation import scorer
from scratch.learn.splits import folds_of
from scratch.numerics.checks import InputError


def test_unshuffled_folds_are_blocks():
    held_out = [test.tolist() for _, test in KFold(3).split(range(7))]
    assert held_out == [[0, 1, 2], [3, 4], [5, 6]]


@pytest.mark.parametrize("shuffle", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_each_row_is_held_out_once_and_no_group_is_split(seed, shuffle):
    groups = np.random.default_rng(seed).choice(list("abcdefghij"), 60)
    for splitter, labels in [(KFold, None), (GroupKFold, groups)]:
        folds = list(splitter(4, shuffle, seed if shuffle else None).split(groups, groups=labels))
        assert sorted(np.concatenate([test for _, test in folds])) == list(range(60))
        for train, test in folds:
            assert len(test) > 0
            assert sorted([*train, *test]) == list(range(60))
            assert labels is None or not set(groups[train]) & set(groups[test])


def test_the_seed_decides_the_shuffle():
    def first_fold(seed):
        return next(KFold(5, True, seed).split(range(50)))[1].tolist()

    assert first_fold(0) == first_fold(0) != first_fold(1)


def test_groups_are_dealt_evenly():
    groups = list("aaaabbbcccdd")
    assert [len(test) for _, test in GroupKFold(2).split(groups, groups=groups)] == [6, 6]


def test_the_papers_split_of_120_rows():
    parts = paper_split(120, random_state=0)
    assert [len(part) for part in parts] == [86, 22, 12]
    assert sorted(np.concatenate(parts)) == list(range(120))


@pytest.mark.parametrize("seed", range(20))
def test_the_papers_split_keeps_groups_whole_and_no_part_empty(seed):
    groups = np.repeat([0, 1, 2, 3], [50, 1, 1, 5])
    labels = [set(groups[part]) for part in paper_split(57, seed, groups)]
    assert all(labels)
    assert sum(map(len, labels)) == 4


def test_replicates_share_a_group():
    groups = replicate_groups([[1, 0.0], [1, 3], [1, -0.0], [3, 1]])
    assert groups[0] == groups[2]
    assert len(set(groups)) == 3


def test_a_count_respects_groups():
    folds = folds_of(2, range(4), groups=list("abab"))
    assert [test.tolist() for _, test in folds] == [[0, 2], [1, 3]]


@pytest.mark.parametrize(
    ("cv", "groups", "message"),
    [
        (1, None, "cv must be a whole number"),
        (5, None, "only 4 rows"),
        (3, list("abab"), "only 2 groups"),
        (2, list("ab"), "one label for each"),
        (GroupKFold(2), None, "one label for each"),
        (KFold(2), list("abab"), "Use GroupKFold"),
        ([([0, 1], [9])], None, "row numbers below 4"),
    ],
)
def test_impossible_folds_are_named(cv, groups, message):
    with pytest.raises(InputError, match=message):
        folds_of(cv, range(4), groups=groups)


@pytest.mark.parametrize("kind", [KFold, GroupKFold])
def test_a_seed_without_shuffling_is_refused(kind):
    with pytest.raises(InputError, match="Add shuffle=True"):
        kind(random_state=0)


@pytest.mark.parametrize(
    "groups",
    [
        [1, 2, np.nan, 2],
        ["A", "B", np.nan, "B"],
        ["A", "None", None, "B"],
        ["A", "B", " ", "B"],
        np.array(["2020-01-01", "2020-01-02", "NaT", "2020-01-02"], "datetime64[D]"),
    ],
)
def test_a_missing_group_label_is_named(groups):
    with pytest.raises(InputError, match=r"groups\[2\] is missing"):
        list(GroupKFold(2).split(range(4), groups=groups))


def test_none_means_what_it_does_in_scikit_learn():
    X, y = np.c_[0:20], np.sin(np.arange(20))
    assert [test.tolist() for _, test in folds_of(None, X)] == np.arange(20).reshape(5, 4).tolist()
    assert scorer(None)(y, y[None] / 2) == scorer("r2")(y, y[None] / 2)
