import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.api import Method, Refusal, Validation, open_table
from workbench.data.groups import joined
from workbench.data.matrix import Matrix
from workbench.evaluation.plan import Plan
from workbench.outcomes.kinds import cohort_of

class_sizes = st.lists(st.integers(1, 30), min_size=2, max_size=4)


def splits_of(y, validation, groups=None, seed=1):
    return validation.splits(Matrix(np.zeros((len(y), 0)), (), y, tuple("abcd"), groups=groups), seed)


def classes(sizes):
    return np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))


@given(class_sizes, st.integers(2, 12))
def test_each_repeat_tests_every_row_once_in_even_folds(sizes, folds):
    y = classes(sizes)
    splits, _ = splits_of(y, Validation(folds=folds, repeats=2))
    for repeat in range(2):
        tests = [split.test for split in splits if split.repeat == repeat]
        assert len(tests) == min(folds, len(y))
        assert sorted(np.concatenate(tests)) == list(range(len(y)))
        counts = np.array([np.bincount(y[test], minlength=len(sizes)) for test in tests])
        assert np.ptp(counts, axis=0).max() <= 1 and np.ptp(counts.sum(axis=1)) <= 1


@pytest.mark.parametrize(
    ("method", "parts"),
    [(Method.K_FOLD, 10), (Method.FIVE_BY_TWO, 10), (Method.LEAVE_ONE_OUT, 25), (Method.SPLIT, 1)],
)
def test_no_method_splits_a_group(method, parts):
    y, groups = classes([70, 30]), classes([4] * 25)
    splits, _ = splits_of(y, Validation(method), groups)
    assert len(splits) == parts
    for split in splits:
        assert len(split.test) + len(split.train(100)) == 100
        assert not set(groups[split.test]) & set(groups[split.train(100)])


def test_split_keeps_the_class_shares():
    y = classes([80, 20])
    (split,), _ = splits_of(y, Validation(Method.SPLIT, percent=70))
    assert np.bincount(y[split.test]).tolist() == [24, 6]


def test_folds_follow_the_seed_and_not_the_order_of_labels():
    def folds(y, seed):
        return [split.test.tolist() for split in splits_of(y, Validation(), seed=seed)[0]]

    y = classes([20, 20])
    assert folds(y, 1) == folds(1 - y, 1) != folds(y, 2)


def test_training_set_and_small_classes_come_with_notices():
    (split,), (notice,) = splits_of(classes([20, 3]), Validation(Method.TRAINING))
    assert len(split.test) == len(split.train(23)) == 23 and "optimistic" in notice
    cohort = cohort_of(
        open_table(pd.DataFrame({"x": range(23), "outcome": ["a"] * 20 + ["b"] * 3}), inputs=["x"])
    )
    assert "class 'b'" in Plan.of(cohort, Validation(), seed=1).notices[0]


def test_a_single_group_is_refused():
    with pytest.raises(Refusal, match="one group"):
        splits_of(classes([5, 5]), Validation(), np.zeros(10, int))


def test_groupings_join_through_shared_rows():
    assert joined(np.array([0, 0, 1, 2, 3]), np.array([0, 1, 1, 2, 2])).tolist() == [0, 0, 0, 1, 1]
