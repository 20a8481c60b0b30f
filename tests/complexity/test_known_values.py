"""The measures against reference values and two other libraries."""

import numpy as np
import pytest

from workbench.api import open_table
from workbench.complexity import measure
from workbench.data.matrix import Feature, Matrix
from workbench.outcomes.kinds import cohort_of

NAMES = ("F1", "F2", "F3", "N1", "N2", "N3", "N4", "L1", "L2", "L3", "T1", "T2")
KNOWN = {
    "pima": ".5743 .2516 .0065 .4375 .8397 .2943 .150 .5152 .2266 .239 .9987 96",
    "appendicitis": ".8218 .0446 .2925 .2925 .6388 .1981 .155 .2682 .1038 .221 .9717 15.1429",
    "haberman": ".1832 .7177 .0294 .5359 .7536 .3366 .308 .5269 .2680 .492 .9314 102",
    "new-thyroid": "4.8982 .0005 .8650 .1023 .3103 .0279 .014 0 0 0 .8372 43",
}
TOLERANCES = {"N4": 0.03, "L3": 0.03, "L2": 0.01}


@pytest.mark.parametrize("table", KNOWN)
def test_reference_values(shared, table):
    values = measure(cohort_of(open_table(shared / f"data/papers/{table}.dat")).matrix).values
    for name, known in zip(NAMES, KNOWN[table].split(), strict=True):
        assert values[name] == pytest.approx(float(known), abs=TOLERANCES.get(name, 1e-4)), name


@pytest.fixture(params=[0, 1])
def even(request):
    """Two classes of 60 rows, scaled and without ties: there the libraries' definitions meet ours."""
    y = np.arange(120) % 2
    X = np.random.default_rng(request.param).normal(size=(120, 4)) + y[:, None] * [0, 0.5, 1, 1.5]
    X = (X - X.min(axis=0)) / np.ptp(X, axis=0)
    return X, y, measure(Matrix(X, (Feature("x"),) * 4, y, ("a", "b"))).values


def test_pymfe_agrees(even):
    peer = pytest.importorskip("pymfe.complexity").MFEComplexity
    X, y, values = even
    expected = {
        "F1": 2 * (1 / peer.ft_f1(X, y).min() - 1) * 59 / 60,
        "F2": peer.ft_f2(X, y).mean(),
        "F3": 1 - peer.ft_f3(X, y).mean(),
        "N1": peer.ft_n1(X, y, metric="minkowski", p=2),
        "N3": peer.ft_n3(X, y, metric="minkowski", p=2).mean(),
        "T2": 1 / peer.ft_t2(X),
    }
    assert {name: values[name] for name in expected} == pytest.approx(expected, abs=1e-6)


def test_problexity_agrees(even):
    peer = pytest.importorskip("problexity")
    X, y, values = even
    expected = {
        "F1": (1 / peer.f1(X, y) - 1) * 59 / 60,
        "F2": peer.f2(X, y),
        "F3": 1 - peer.f3(X, y),
        "N3": peer.n3(X, y),
        "T2": 1 / peer.t2(X, y),
    }
    assert {name: values[name] for name in expected} == pytest.approx(expected, abs=1e-6)
