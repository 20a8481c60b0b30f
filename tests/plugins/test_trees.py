import csv
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

from tables import patients, table
from workbench.analyses.question import answers
from workbench.api import Method, Validation, classify, open_table
from workbench.engine import StopFlag
from workbench.errors import Stopped
from workbench.system.bundled import resource
from workbench_plugins.estimators.trees.bins import GAP, binned
from workbench_plugins.estimators.trees.c45 import C45
from workbench_plugins.estimators.trees.forest import RandomForest

ON_TRAINING = Validation(Method.TRAINING)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize(
    "estimator", [C45(), RandomForest(10), RandomForest(10, "entropy", bootstrap=False)], ids=str
)
def test_scikit_learns_checks(estimator):
    check_estimator(estimator)


def test_c45_grows_wekas_trees(shared):
    differing = []
    with (shared / "reference/weka-j48-trees.csv").open() as stream:
        expected = {name: tuple(map(int, figures)) for name, *figures in list(csv.reader(stream))[1:]}
    for name, figures in expected.items():
        data = open_table(
            next(path for path in (shared / "data").glob(f"*/{name}") if "samples" not in path.parts)
        )
        data = open_table(data.origin.path, target=data.schema.names[-1])  # as Weka takes it
        data = open_table(data.origin.path, data.schema.names[-1], inputs=answers(data)["left_out"])
        (model,) = classify(data, "c45", validation=ON_TRAINING, workers=1).models
        if (model.details["leaves"], model.details["size"], model.scores.confusion.trace()) != figures:
            differing.append(name)
    assert (len(expected), differing) == (111, [])


def test_c45_sends_a_gap_down_every_branch():
    X = np.repeat([[0.0], [1.0], [2.0]], [10, 20, 10], axis=0)
    tree = C45(label_counts=[4]).fit(X, np.repeat([0, 1, 0], [10, 20, 10]))
    assert (tree.leaves_, tree.size_) == (4, 5)
    # The fourth label had no rows, so it answers as its parent; so do a gap and a label beyond the declared.
    assert tree.predict_proba([[1], [3], [np.nan], [9]])[:, 1].tolist() == [1, 0.5, 0.5, 0.5]


def test_the_rules_say_what_the_tree_does_in_the_datas_own_units():
    data = open_table(resource("samples", "new-thyroid.arff"))
    (model,) = classify(data, "c45", steps=["scale"], validation=ON_TRAINING).models
    rules = pd.DataFrame(model.views[1].columns)
    predicted = np.array(list(data.class_counts))[model.scores.prediction.classes]
    assert rules["Rows"].sum() == len(data)
    for rule in rules.itertuples():
        covered = data.frame.eval(rule.If.replace("≤", "<="))
        assert covered.sum() == rule.Rows
        assert set(predicted[covered]) == {rule.Predict}


@given(st.integers(0, 10_000), st.sampled_from(["gini", "entropy"]), st.integers(2, 5))
def test_a_forests_first_cut_is_as_pure_as_scikit_learns(seed, criterion, classes):
    rng = np.random.default_rng(seed)
    X, y, weights = rng.normal(size=(80, 4)).round(1), rng.integers(0, classes, 80), rng.uniform(0.5, 3, 80)
    X[rng.random(X.shape) < 0.15 * (seed % 2)] = np.nan
    ours = RandomForest(1, criterion, "all", depth=1, bootstrap=False).fit(X, y, weights)
    theirs = DecisionTreeClassifier(criterion=criterion, max_depth=1).fit(X, y, weights)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-6)


@given(st.integers(0, 10_000))
def test_an_unlimited_tree_learns_every_distinct_row(seed):
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.integers(0, 6, 90), rng.normal(size=90), rng.integers(0, 3, 90)]).astype(float)
    X[rng.random(X.shape) < [0.2, 0, 0.2]] = np.nan
    y = rng.integers(0, 4, 90)
    forest = RandomForest(2, bootstrap=False, label_counts=[6, 0, 3], random_state=seed).fit(X, y)
    assert (forest.predict_proba(X)[np.arange(90), np.searchsorted(forest.classes_, y)] == 1).all()


@given(st.integers(0, 10_000), st.sampled_from([5, 255, 256, 3000]))
def test_bins_keep_the_order_of_the_values(seed, levels):
    values = np.random.default_rng(seed).integers(0, levels, 4000) / 7
    values[::50] = np.nan
    (bins,), (lowest,), (highest,) = binned(values[:, None], np.array([0]))
    known = bins != GAP
    assert (known == ~np.isnan(values)).all()
    assert ((lowest[bins] <= values) & (values <= highest[bins]))[known].all()
    assert (highest[: bins[known].max()] < lowest[1 : bins[known].max() + 1]).all()


def test_a_forest_picks_out_the_common_labels_among_thousands():
    rng = np.random.default_rng(0)
    codes = np.where(rng.random(6000) < 0.5, rng.integers(1990, 2000, 6000), rng.integers(0, 1990, 6000))
    y = (codes >= 1990) & (codes % 2 == 0)
    forest = RandomForest(5, label_counts=[2000], random_state=0).fit(codes[:, None], y)
    assert (forest.predict(codes[:, None]) == y).all()


def test_a_forests_settings_do_what_they_say():
    data = table(patients(300))
    specs = [
        "random-forest",
        "random-forest:depth=1,trees=7",
        "random-forest:leaf=20",
        "random-forest:depth=1,balanced=true",
    ]
    plain, stumps, leafy, balanced = classify(data, specs, validation=ON_TRAINING).models
    assert plain.views[0].columns["Attribute"][0] == "marker"
    assert sum(plain.views[0].columns["Importance"]) == pytest.approx(1)
    assert len(stumps.model.estimator.trees_.nodes) == 7 * 3
    assert leafy.model.estimator.trees_.nodes["weight"].min() >= 20
    roots = balanced.model.estimator.trees_
    assert roots.class_shares[roots.roots].mean(axis=0) == pytest.approx([0.5, 0.5], abs=0.02)


@pytest.mark.parametrize("estimator", [C45(), RandomForest()], ids=str)
def test_kernels_notice_stop(estimator):
    stop, X = StopFlag(), np.random.default_rng(0).normal(size=(200, 3))
    pickle.dumps(estimator.fit(X, X[:, 0] > 0, stop=stop))
    stop.set()
    with pytest.raises(Stopped):
        estimator.fit(X, X[:, 0] > 0, stop=stop)
