import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils.estimator_checks import check_estimator

from tables import noise, oversampled, patients, table
from workbench.api import Registry, classify, open_table
from workbench.evaluation.folds import Split, stratified_folds
from workbench_plugins.estimators.ensembles import Stack, Vote
from workbench_plugins.estimators.thyroid import ssc, svec

MEMBERS = [GaussianNB(), LogisticRegression(), KNeighborsClassifier(3)]
NAMED = [(str(number), member) for number, member in enumerate(MEMBERS)]


def three_classes():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 3, 150)
    return rng.normal(size=(150, 3)) + y[:, None] / 2, y


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning", "ignore::RuntimeWarning")
@pytest.mark.parametrize("estimator", [ssc(10), svec(10), svec(10, "hard"), Vote(MEMBERS[:2])], ids=range(4))
def test_scikit_learns_checks(estimator):
    check_estimator(estimator)


def test_voting_equals_scikit_learns():
    X, y = three_classes()
    soft = VotingClassifier(NAMED, voting="soft").fit(X, y)
    np.testing.assert_allclose(Vote(MEMBERS).fit(X, y).predict_proba(X), soft.predict_proba(X))
    hard = VotingClassifier(NAMED).fit(X, y)
    decided = pd.DataFrame(hard.transform(X)).nunique(axis=1) < 3
    assert (Vote(MEMBERS, "hard").fit(X, y).predict(X) == hard.predict(X))[decided].all()


def test_stacking_equals_scikit_learns_on_the_same_inner_folds():
    X, y = three_classes()
    folds = [
        (Split(test).train(150), test) for test in stratified_folds(y, None, 5, np.random.default_rng(3))
    ]
    theirs = StackingClassifier(NAMED, LogisticRegression(), cv=folds).fit(X, y)
    ours = Stack(MEMBERS, LogisticRegression(), random_state=3).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-6)


@pytest.mark.parametrize("kind", ["copies", "visits"])
def test_the_final_model_learns_nothing_from_rows_that_a_member_has_seen(kind):
    frame, groups = oversampled(noise(200, 5, 0.2)), None
    X = frame.iloc[:, :-1].to_numpy()
    if kind == "visits":
        groups = pd.factorize(X[:, 0] + X[:, 1] * 1e4)[0]
        X = X + np.random.default_rng(0).normal(0, 0.01, X.shape)
    stack = Stack([KNeighborsClassifier(1)], GaussianNB(), random_state=0).fit(X, frame.outcome, groups)
    assert stack.final_.theta_[0, 0] < 0.5  # with a leak, the ill would be recognised almost every time


def test_a_member_is_prepared_as_it_would_be_alone():
    data = table(patients(90).mask(np.random.default_rng(1).random((90, 5)) < [0.1, 0.1, 0.1, 0.1, 0]))
    alone, inside = classify(
        data, ["svm:C=3,steps=[pca(k=2)]", "vote:members=[svm(C=3,steps=[pca(k=2)])]"]
    ).models
    np.testing.assert_allclose(inside.scores.prediction.probabilities, alone.scores.prediction.probabilities)


def test_ssc_on_the_balanced_thyroid_cohort(shared):
    edits = ["keep:column=target,values=[-,F,G,I,K]", "first:n=230"]
    result = classify(open_table(shared / "data/papers/thyroid0387.csv", edits=edits), "ssc")
    assert len(result.data) == 1150
    assert result.metrics(result.models[0])["accuracy"] >= 0.975


@pytest.mark.parametrize(
    ("spec", "gives_risks"),
    [
        ("vote", True),
        ("vote:voting=hard", False),
        ("vote:members=[logistic,svm]", False),
        ("vote:members=[logistic,svm(calibrate=true)]", True),
        ("vote:voting=hard,calibrate=true", True),
        ("svec:voting=hard", False),
    ],
)
def test_only_a_mean_of_risks_is_called_a_risk(spec, gives_risks):
    assert Registry.discover().configure("classifier", spec).gives_risks is gives_risks
