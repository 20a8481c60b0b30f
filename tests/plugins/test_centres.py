"""Fuzzy c-means and TLBO."""

import numpy as np
import pandas as pd
import pytest
import skfuzzy
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.utils.estimator_checks import check_estimator

from tables import answer, noise, table
from workbench.analyses.cluster.sweep import sweep
from workbench.analyses.cluster.tables import summary_table
from workbench.api import Registry, classify, cluster, open_table
from workbench.data.encoding import Encoder
from workbench.data.matrix import to_matrix
from workbench.engine import Control
from workbench_plugins.estimators.centres.classifier import TlboClassifier
from workbench_plugins.estimators.centres.clusterers import FuzzyCMeans, TlboClusterer
from workbench_plugins.estimators.centres.optimiser import tlbo
from workbench_plugins.estimators.centres.space import Space
from workbench_plugins.estimators.dbscan import Dbscan

# Accuracy and balanced accuracy that a trial of TLBO-KM reached. TLBO-FCM is held to them at the study's m = 2.
TABLES = {
    "breast-w.arff": (0.964, 0.960),
    "diabetes.arff": (0.728, 0.724),
    "heart-statlog.arff": (0.833, 0.829),
    "hepatitis.arff": (0.781, 0.792),
    "cleveland.dat": (0.465, 0.354),
}
FUNCTIONS = {
    "sphere": (lambda x: np.square(x - 1.5).sum(axis=1), 10, 1.5),
    "rosenbrock": (
        lambda x: (100 * (x[:, 1:] - x[:, :-1] ** 2) ** 2 + (1 - x[:, :-1]) ** 2).sum(axis=1),
        2,
        1,
    ),
    "rastrigin": (lambda x: (np.square(x - 1) + 10 - 10 * np.cos(2 * np.pi * (x - 1))).sum(axis=1), 3, 1),
}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize(
    "estimator",
    [
        FuzzyCMeans(),
        TlboClusterer(learners=3, generations=2),
        TlboClusterer(2, 2.0, 3, 2),
        TlboClassifier(),
        TlboClassifier("auto"),
        Dbscan(),
    ],
    ids=str,
)
def test_scikit_learns_checks(estimator):
    check_estimator(estimator)


@given(st.integers(0, 10_000), st.integers(2, 5), st.sampled_from([1.3, 2.0, 3.5]))
def test_fcm_agrees_with_scikit_fuzzy_from_the_same_start(seed, k, m):
    rng = np.random.default_rng(seed)
    X, memberships = rng.random((300, 3)) + rng.integers(0, 3, (300, 1)), rng.dirichlet(np.ones(k), 300).T
    start = memberships**m @ X / (memberships**m).sum(axis=1, keepdims=True)
    centres, theirs, _, distances, *_ = skfuzzy.cmeans(X.T, k, m, 0, 26, init=memberships)
    ours = Space(X, m).settle(start, tolerance=-1, most=25, leaps=False)
    np.testing.assert_allclose(ours.centres, centres, atol=1e-7)
    np.testing.assert_allclose(Space(X, m).memberships(ours.centres), theirs.T, atol=1e-7)
    assert ours.objective == pytest.approx((theirs**m * distances**2).sum())


@pytest.mark.parametrize("k", [2, 3, 5])
def test_leaps_reach_the_optimum_of_overlapping_clusters_in_fewer_steps(k):
    rng = np.random.default_rng(k)
    X = rng.normal(size=(600, 3)) + rng.normal(0, 0.7, (k, 3))[np.arange(600) % k]
    plain, leaping = (Space(X, 2).settle(X[:k], 1e-9, 20_000, leaps) for leaps in (False, True))
    np.testing.assert_allclose(leaping.centres, plain.centres, atol=1e-5)
    assert 2 * leaping.iterations < plain.iterations  # an iteration that leaps takes two steps


@pytest.mark.parametrize("id", ["fcm", "tlbo-fcm"])
def test_centres_that_coincide_are_pointed_out(id):
    data = open_table(pd.DataFrame(np.random.default_rng(0).random((200, 12))).add_prefix("x"))
    usual, lower = cluster(data, [f"{id}:m=2", f"{id}:m=1.2"]).models
    assert "coincide" in usual.notices[0] and not lower.notices
    np.testing.assert_allclose(usual.partition.memberships, 0.5, atol=0.01)


@given(st.integers(0, 10_000), st.integers(2, 5), st.sampled_from([2, 8, 30, 150]))
def test_the_automatic_fuzziness_parts_the_centres_about_as_k_means_does(seed, k, columns):
    X = np.random.default_rng(seed).random((120, columns))
    fuzzy = FuzzyCMeans(k, starts=3, random_state=seed).fit(X)
    hard = KMeans(k, n_init=3, random_state=seed).fit(X)
    assert pdist(fuzzy.cluster_centers_).min() > 0.2 * pdist(hard.cluster_centers_).min()


@pytest.mark.parametrize("id", ["fcm", "tlbo-fcm"])
def test_the_fuzziness_that_was_chosen_is_named_and_can_be_asked_for(id):
    data = table(noise(150, 12))
    result = cluster(data, id)
    (automatic,) = result.models
    m = automatic.chosen["m"]
    assert m < 2
    assert f"fuzziness of {m}" in result.notices[0]
    assert f"used fuzziness {m}" in summary_table(result).note
    (asked,) = cluster(data, f"{id}:m={m}").models
    np.testing.assert_array_equal(asked.partition.memberships, automatic.partition.memberships)


def test_clear_clusters_keep_the_usual_fuzziness():
    X = make_blobs(200, 12, centers=3, random_state=0)[0]
    assert FuzzyCMeans(3).fit(X).fuzziness_ == 2


def test_the_classifier_chooses_its_fuzziness_too():
    automatic, asked = classify(table(noise(80, 20)), ["tlbo-fcm", "tlbo-fcm:m=2"]).models
    assert automatic.details["m"] < asked.details["m"] == 2
    assert "chose a fuzziness" in automatic.notices[0]


def test_a_sweep_has_one_fuzziness_so_that_its_objectives_compare():
    data = table(noise(120, 5))
    result = cluster(data, "fcm")
    swept = sweep(result, result.models[0], Registry.discover(), Control(), 6)
    m = cluster(data, "fcm:k=6").models[0].chosen["m"]
    assert swept.chosen == f"fuzziness {m:g}"
    assert swept.scores["objective"][2] == cluster(data, f"fcm:m={m}").models[0].objective


def test_a_row_on_a_centre_belongs_to_it_wholly():
    X = np.array([[0.0, 0], [1, 1], [0.4, 0.5]])
    assert Space(X, 2).memberships(X[:2])[:2].round(15).tolist() == [[1, 0], [0, 1]]


def test_the_hard_form_is_k_means():
    X = np.random.default_rng(0).random((700, 4))
    ours, theirs = Space(X, 1).settle(X[:5]), KMeans(5, init=X[:5], tol=0).fit(X)
    np.testing.assert_allclose(ours.centres, theirs.cluster_centers_)
    assert ours.objective == pytest.approx(theirs.inertia_)


@pytest.mark.parametrize("maximise", [False, True])
@pytest.mark.parametrize("name", FUNCTIONS)
def test_tlbo_finds_the_optimum(name, maximise):
    (function, dimensions, optimum), rng, sign = (
        FUNCTIONS[name],
        np.random.default_rng(0),
        -1 if maximise else 1,
    )
    found = tlbo(
        lambda x: sign * function(x),
        rng.uniform(-5, 5, (50, dimensions)),
        (-5, 5),
        400,
        rng,
        maximise=maximise,
    )
    np.testing.assert_allclose(found.best, optimum, atol=1e-3)
    assert (np.diff(sign * found.history) <= 0).all()


@pytest.mark.parametrize("name", TABLES)
def test_tlbo_clusters_are_no_worse_than_the_best_of_ten_starts(shared, name):
    data = open_table(shared / "data/papers" / name)
    matrix = to_matrix(data)
    X = Encoder(matrix.features, True, "mean", "range").fit_transform(matrix.X)
    for seed in (1, 2, 3):
        hard, fuzzy = cluster(data, ["tlbo-km:k=8", "tlbo-fcm:k=8,m=2"], seed=seed).models
        assert hard.objective <= KMeans(8, n_init=10, random_state=seed).fit(X).inertia_ * (1 + 1e-9)
        runs = [skfuzzy.cmeans(X.T, 8, 2, 1e-4, 100, seed=10 * seed + start)[4][-1] for start in range(10)]
        assert fuzzy.objective <= min(runs) * (1 + 1e-9)


@pytest.mark.parametrize("name", TABLES)
def test_the_classifiers_reach_the_trials_figures(shared, name):
    data = open_table(shared / "data/papers" / name)
    results = [classify(data, ["tlbo-km", "tlbo-fcm:m=2"], seed=seed) for seed in range(1, 13)]
    for position in (0, 1):
        scores = [
            [own.metrics(own.models[position])[m] for m in ("accuracy", "balanced_accuracy")]
            for own in results
        ]
        assert (np.mean(scores, axis=0) >= np.array(TABLES[name]) - 0.02).all(), (
            position,
            np.mean(scores, axis=0),
        )


def test_with_shuffled_labels_the_classifiers_score_at_chance(shared):
    frame = open_table(shared / "data/papers/breast-w.arff").frame
    shuffled = [
        frame.assign(Class=np.random.default_rng(seed).permutation(frame["Class"])) for seed in range(3)
    ]
    results = [classify(open_table(own), ["tlbo-km", "tlbo-fcm"]) for own in shuffled]
    scores = [[own.metrics(model)["balanced_accuracy"] for model in own.models] for own in results]
    assert np.mean(scores, axis=0) == pytest.approx([0.5, 0.5], abs=0.035)


def test_the_published_procedure_comes_with_its_control(shared, capsys):
    found = answer(capsys, "cluster", shared / "data/papers/breast-w.arff", "-m", "tlbo-km", "--replicate")
    published = found["tables"]["Published procedure"]
    first = published["rows"][0]
    assert first["Accuracy, round one"] == pytest.approx(0.957, abs=0.005)
    assert first["Combined accuracy"] > 0.975
    assert first["The same with shuffled labels"] > 0.75
    assert "classifier's accuracy is 0.9" in published["note"]
