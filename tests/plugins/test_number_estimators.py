"""The trees, the support vectors and the network for a number, against scikit-learn and literal versions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_friedman1
from sklearn.ensemble import ExtraTreesRegressor, HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

from workbench_plugins.estimators.mlp import NumberPerceptron
from workbench_plugins.estimators.support_vectors import SupportVectorRegression
from workbench_plugins.estimators.trees.boosting import NumberBoosting
from workbench_plugins.estimators.trees.flat import LEAF
from workbench_plugins.estimators.trees.number_forest import NumberForest

SEEDS = st.integers(0, 10_000)
CUTS = st.sampled_from(["best", "random"])


@given(SEEDS, st.integers(1, 3), st.sampled_from([80, 700]), st.sampled_from([0, 0.15]))
def test_a_tree_cuts_as_scikit_learns_does(seed, depth, rows, gaps):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 4)).round(1)
    y = X[:, 0] + rng.normal(size=rows)
    weights = rng.uniform(0.5, 3, rows)
    X[rng.random(X.shape) < gaps] = np.nan
    ours = NumberForest(1, attributes="all", depth=depth, bootstrap=False).fit(X, y, weights)
    theirs = DecisionTreeRegressor(max_depth=depth).fit(X, y, weights)
    np.testing.assert_allclose(ours.predict(X), theirs.predict(X), atol=1e-5)
    if depth == 1:
        np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_)


@given(SEEDS)
def test_a_nominal_cut_takes_the_label_that_removes_most_error(seed):
    rng = np.random.default_rng(seed)
    labels = rng.integers(0, 6, 100)
    y = rng.normal(size=100)
    fits = [
        np.where(labels == label, y[labels == label].mean(), y[labels != label].mean())
        for label in set(labels)
    ]
    best = min(fits, key=lambda fit: np.square(y - fit).sum())
    stump = NumberForest(1, depth=1, bootstrap=False, label_counts=[6]).fit(labels[:, None], y)
    np.testing.assert_allclose(stump.predict(labels[:, None]), best, atol=1e-6)


@given(SEEDS, CUTS)
def test_an_unlimited_tree_learns_every_distinct_row(seed, cuts):
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.integers(0, 6, 90), rng.normal(size=90), rng.integers(0, 3, 90)]).astype(float)
    X[rng.random(X.shape) < [0.2, 0, 0.2]] = np.nan
    y = rng.normal(size=90)
    forest = NumberForest(2, cuts, bootstrap=False, label_counts=[6, 0, 0], random_state=seed).fit(X, y)
    np.testing.assert_allclose(forest.predict(X), y, atol=1e-6)


@given(SEEDS, CUTS)
def test_training_rows_reach_the_leaves_that_they_made(seed, cuts):
    """With more values than bins, a threshold inside a bin would send some of its rows the other way."""
    rng = np.random.default_rng(seed)
    X = rng.lognormal(size=(1500, 2))
    X[rng.random(X.shape) < 0.1] = np.nan
    y = rng.normal(size=1500)
    tree = NumberForest(1, cuts, depth=4, leaf=7, bootstrap=False, random_state=seed).fit(X, y)
    answers = tree.predict(X)
    leaves = tree.trees_.nodes[tree.trees_.nodes["test"] == LEAF]
    assert sorted(np.unique(answers, return_counts=True)[1]) == sorted(leaves["weight"])
    assert leaves["weight"].min() >= 7
    for answer in np.unique(answers):
        assert y[answers == answer].mean() == pytest.approx(answer, abs=1e-6)


def test_random_thresholds_are_uniform_over_the_range():
    X = np.array([[0.0], [1.0], [10.0]])
    trees = NumberForest(2000, "random", depth=1, bootstrap=False, random_state=0).fit(X, [1, 2, 4]).trees_
    quartiles = np.quantile(trees.nodes["value"][trees.roots], [0.25, 0.5, 0.75])
    assert quartiles == pytest.approx([2.5, 5, 7.5], abs=0.3)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (NumberForest(50, random_state=0), RandomForestRegressor(50, max_features=0.5, random_state=0)),
        (
            NumberForest(50, "random", bootstrap=False, random_state=0),
            ExtraTreesRegressor(50, max_features=0.5, random_state=0),
        ),
    ],
    ids=["random forest", "extra trees"],
)
def test_a_forest_scores_and_ranks_as_scikit_learns(ours, theirs):
    X, y = make_friedman1(3000, noise=1, random_state=0)
    ours.fit(X[:1000], y[:1000])
    theirs.fit(X[:1000], y[:1000])
    assert ours.score(X[1000:], y[1000:]) == pytest.approx(theirs.score(X[1000:], y[1000:]), abs=0.01)
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=0.03)


def test_the_order_of_the_rows_has_no_bearing_on_a_forest():
    X, y = make_friedman1(200, noise=1, random_state=0)
    forward = NumberForest(5, random_state=0).fit(X, y)
    backward = NumberForest(5, random_state=0).fit(X[::-1], y[::-1])
    np.testing.assert_allclose(forward.predict(X / 2), backward.predict(X / 2))


@pytest.mark.parametrize("weights", [None, np.arange(400) % 3 + 0.5], ids=["plain", "weighted"])
def test_boosted_trees_answer_as_scikit_learns(weights):
    X, y = make_friedman1(400, noise=1, random_state=0)
    X[:, :2][np.random.default_rng(0).random((400, 2)) < 0.2] = np.nan
    new = X[::-1] * 0.9
    new[::5, 3] = np.nan  # which training never lacked
    theirs = HistGradientBoostingRegressor(max_iter=20, max_leaf_nodes=8).fit(X, y, weights)
    np.testing.assert_allclose(
        NumberBoosting(20).fit(X, y, weights).predict(new), theirs.predict(new), atol=1e-4
    )


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
def test_support_vectors_answer_as_scikit_learns(kernel):
    X, y = make_friedman1(1300, noise=1, random_state=0)
    centre = y[:100].mean()
    scale = y[:100].std()
    theirs = SVR(kernel=kernel, coef0=1).fit(X[:100], (y[:100] - centre) / scale)
    ours = SupportVectorRegression(kernel).fit(X[:100], y[:100])
    np.testing.assert_allclose(ours.predict(X), centre + scale * theirs.predict(X), atol=0.02)


def test_a_step_of_the_network_follows_the_slope_of_its_loss():
    X, y = make_friedman1(30, 5, random_state=0)
    settings = {
        "hidden": (3,),
        "activation": "sigmoid",
        "optimizer": "sgd",
        "batch": 30,
        "epochs": 1,
        "l2": 2,
    }
    start = NumberPerceptron(rate=0, random_state=0, **settings).fit(X, y)
    moved = NumberPerceptron(rate=0.5, random_state=0, **settings).fit(X, y)
    initial = start.weights_.astype(float)
    assert start.losses_[0, 0] == pytest.approx(1 - start.score(X, y), rel=1e-5)

    def loss(weights):
        start.weights_ = weights
        penalty = sum(np.square(layer[:, :-1]).sum() for layer in start.layers())
        return (np.square((start.predict(X) - y) / y.std()).sum() + penalty) / len(y)

    slope = [(loss(initial + nudge) - loss(initial - nudge)) / 2e-5 for nudge in 1e-5 * np.eye(len(initial))]
    np.testing.assert_allclose((initial - moved.weights_) / 0.5, slope, atol=1e-5)
