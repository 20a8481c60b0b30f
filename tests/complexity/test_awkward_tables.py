"""Limits, refusals and tables of odd shapes."""

import subprocess
import sys

import numpy as np
import pytest

from workbench.complexity import MEASURES, measure, measuring, pairs
from workbench.complexity.sampling import stratified_rows
from workbench.data.matrix import Feature, Matrix
from workbench.engine.control import StopFlag
from workbench.errors import Refusal, Stopped


def matrix(X, y, labels=0):
    """With `labels`, the first column is nominal."""
    X = np.array(X, float).reshape(len(y), -1)
    features = (Feature("x", tuple(map(str, range(labels)))), *[Feature("x")] * (X.shape[1] - 1))
    return Matrix(X, features, np.array(y), tuple(map(str, range(max(y) + 1))))


def noise(rows, columns, classes=2):
    return matrix(np.random.default_rng(0).random((rows, columns)), np.arange(rows) % classes)


def test_importing_leaves_numba_unloaded():
    code = "import sys, workbench.complexity; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_seed_moves_only_the_blends():
    one, again, other = (measure(noise(60, 3), seed) for seed in (1, 1, 2))
    assert one == again and not one.notices
    assert " ".join(one.values) == "F1 F2 F3 L1 L2 L3 N1 N2 N3 N4 T1 T2"
    assert {name for name in MEASURES if one.values[name] != other.values[name]} == {"L3", "N4"}


@pytest.mark.parametrize(
    ("X", "y", "reason"),
    [([1, 2, 3], [1, 1, -1], "two classes"), ([1, 1, np.nan, 2], [0, 1, 1, -1], "varies")],
)
def test_nothing_to_measure(X, y, reason):
    with pytest.raises(Refusal, match=reason):
        measure(matrix(X, y))


def test_an_undefined_value_has_a_reason():
    found = measure(matrix([0, 0, 1, 1], [0, 1, 0, 1]))
    assert [name for name, value in found.values.items() if np.isnan(value)] == ["N2"]
    assert "N2 is undefined" in found.notices[0]


def test_a_long_table_is_sampled(monkeypatch):
    monkeypatch.setattr(measuring, "MOST_ROWS", 100)
    found = measure(noise(1000, 4))
    assert found.values["T2"] == 250
    assert "100 of the 1,000 rows" in found.notices[0]


def test_a_sample_keeps_shares_and_rare_classes():
    y = np.repeat([0, 1, 3], [7500, 2500, 3])
    assert list(np.bincount(y[stratified_rows(y, 102, np.random.default_rng(0))])) == [75, 25, 0, 2]


def test_many_classes_are_sampled_in_pairs():
    found = measure(noise(1500, 2, classes=1000))
    assert np.isfinite(list(found.values.values())).all()
    assert "500 of the 499,500 pairs" in found.notices[0]
    assert "32 blended rows" in found.notices[1]


def test_more_columns_than_rows_are_separable():
    values = measure(noise(40, 5000)).values
    assert values["L1"] == values["L2"] == values["L3"] == 0


def test_many_labels_give_the_same_sparse_or_dense(monkeypatch):
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.integers(300, size=900), rng.random(900)])
    table = matrix(X, rng.integers(2, size=900), labels=300)
    values = measure(table).values
    monkeypatch.setattr(pairs, "BLOCK", 1000)
    assert values == pytest.approx(measure(table).values, abs=0.002)


def test_stop():
    stop = StopFlag()
    stop.set()
    with pytest.raises(Stopped):
        measure(noise(60, 3), stop=stop)
