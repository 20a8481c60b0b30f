"""The measures against their definitions, written out the slow way."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import linprog

from workbench.complexity import measure, neighbours
from workbench.complexity.hyperplane import best_scores, hinge_loss
from workbench.complexity.sampling import blends_of
from workbench.data.matrix import Feature, Matrix
from workbench.engine.control import StopFlag


@st.composite
def tables(draw):
    """Few distinct values, so that ties and repeated rows abound."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    rows, classes = draw(st.integers(4, 40)), draw(st.integers(2, 4))
    kinds = draw(
        st.lists(st.tuples(st.booleans(), st.sampled_from([1, 2, 3, 5, 40])), min_size=1, max_size=5)
    )
    X = np.column_stack([rng.integers(size, size=rows) for _, size in kinds]).astype(float)
    X[rng.random(X.shape) < draw(st.sampled_from([0, 0.2]))] = np.nan
    y = rng.integers(classes, size=rows)
    assume(len(set(y)) > 1 and any(len(set(column[~np.isnan(column)])) > 1 for column in X.T))
    features = tuple(Feature("x", tuple(map(str, range(size * nominal)))) for nominal, size in kinds)
    return Matrix(X, features, y, tuple("abcd"))


def prepared(matrix):
    columns = []
    for column, feature in zip(matrix.X.T, matrix.features, strict=True):
        seen = [value for value in column if not np.isnan(value)]
        values = sorted(set(seen))
        if len(values) < 2:
            continue
        column = np.nan_to_num(column, nan=max(values, key=seen.count) if feature.labels else np.median(seen))
        if feature.labels and len(values) > 2:
            columns += [(column == value) / 2**0.5 for value in values]
        else:
            columns.append((column - values[0]) / (values[-1] - values[0]))
    return np.transpose(columns)


def signed(X, signs):
    return np.column_stack([X, np.ones(len(X))]) * signs[:, None]


def primal(X, signs):
    Z, n = signed(X, signs), len(X)
    cost, bounds = [0] * Z.shape[1] + [1 / n] * n, [(None, None)] * Z.shape[1] + [(0, None)] * n
    return linprog(cost, -np.hstack([Z, np.eye(n)]), -np.ones(n), bounds=bounds).fun


def dual(X, signs):
    Z = signed(X, signs)
    return -linprog(-np.ones(len(Z)), A_eq=Z.T, b_eq=np.zeros(Z.shape[1]), bounds=(0, 1)).fun / len(Z)


def of_pair(A, B):
    f1, f2, f3 = 0, 1, 0
    for a, b in zip(A.T, B.T, strict=True):
        if span := np.ptp([*a, *b]):
            low, high = max(min(a), min(b)), min(max(a), max(b))
            spread = sum(np.var(side, ddof=1) for side in (a, b) if len(side) > 1)
            f1 = max(f1, min((a.mean() - b.mean()) ** 2 / spread, 1000) if spread else 1000)
            f2 *= max(0, high - low) / span
            f3 = max(f3, np.mean([value < low or value > high for value in [*a, *b]]))
    return 1 / (1 + f1), f2, f3, primal(np.vstack([A, B]), np.repeat([-1, 1], [len(A), len(B)]))


def of_whole(X, y):
    rows = range(len(y))
    D = np.sqrt(((X[:, None] - X) ** 2).sum(axis=2).round(12))
    tree, border = [0], set()
    while len(tree) < len(y):
        j, i = min(((j, i) for j in rows if j not in tree for i in tree), key=lambda edge: D[edge])
        tree.append(j)
        border |= {i, j} if y[i] != y[j] else set()
    friend = [min((D[i, j] for j in rows if j != i and y[j] == y[i]), default=0) for i in rows]
    enemy = [min(D[i, y != y[i]]) for i in rows]
    unit = 0.55 * min((e for e in enemy if e), default=0)
    order = [np.floor(e / unit) - 1 if e else 0 for e in enemy]
    absorbed = [any(y[i] == y[j] and D[i, j] < (order[i] - order[j]) * unit for i in rows) for j in rows]
    return {
        "N1": len(border) / len(y),
        "N2": sum(friend) / sum(enemy) if sum(enemy) else np.nan,
        "N3": np.mean([y[min((D[i, j], j) for j in rows if j != i)[1]] != y[i] for i in rows]),
        "T1": 1 - np.mean(absorbed),
    }


def n4(X, y, members):
    first, second, share = (part.ravel() for part in blends_of(members, 1000, np.random.default_rng(1)))
    blends = share[:, None] * X[first] + (1 - share[:, None]) * X[second]
    return np.mean(y[((blends[:, None] - X) ** 2).sum(axis=2).round(12).argmin(axis=1)] != y[first])


@settings(max_examples=100)
@given(tables())
def test_the_measures_follow_their_definitions(matrix):
    X, y = prepared(matrix), matrix.y
    members = [np.flatnonzero(y == label) for label in np.unique(y)]
    u, f2, f3, l1 = np.mean([of_pair(X[a], X[b]) for a, b in combinations(members, 2)], axis=0)
    expected = {"F1": 1 / u - 1, "F2": f2, "F3": f3, "L1": l1} | of_whole(X, y)
    values = measure(matrix).values
    assert {name: values[name] for name in expected} == pytest.approx(expected, abs=1e-6, nan_ok=True)
    assert values["N4"] == pytest.approx(n4(X, y, members), abs=0.002)


@given(tables())
def test_distances_are_the_same_kept_or_not(matrix):
    expected = measure(matrix)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(neighbours, "KEPT_DISTANCES", 0)
        np.testing.assert_equal(measure(matrix).values, expected.values)


@given(tables(), st.sampled_from([np.asarray, sparse.csr_array]))
def test_the_hyperplane_reaches_the_primal_and_the_dual_optimum(matrix, form):
    X, signs = prepared(matrix), np.where(matrix.y == matrix.y[0], -1.0, 1.0)
    loss = hinge_loss(signs * best_scores(form(X), signs, StopFlag()))
    assert [primal(X, signs), dual(X, signs)] == pytest.approx([loss, loss], abs=1e-6)


def test_blends_join_two_rows_of_one_class():
    members = [np.array([0, 2, 5]), np.array([1]), np.array([3, 4])]
    first, second, _ = blends_of(members, 100, np.random.default_rng(0))
    for own, ones, others in zip(members, first, second, strict=True):
        assert set(ones) == set(others) == set(own)
        assert (ones != others).all() or len(own) == 1
