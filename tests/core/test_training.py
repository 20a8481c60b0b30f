"""Tuning, recalibration, decision rules and importance."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from tables import answer, noise, patients, refusal, saved, table
from workbench.api import Method, Registry, Validation, classify, open_table
from workbench.data.matrix import Matrix, to_matrix
from workbench.evaluation.folds import Split, stratified_folds
from workbench.outcomes.classes.policy import recalibrated


def rare_events(rows=3000, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 4)), columns=list("abcd"))
    return table(
        frame.assign(
            outcome=np.where(rng.random(rows) < expit(1.5 * frame.a + frame.b / 2 - 3), "ill", "well")
        )
    )


def risks_and_events(result, position=0):
    return result.models[position].scores.prediction.probabilities[
        :, result.positive
    ], result.tested.truth == result.positive


def test_the_search_equals_scikit_learns_on_the_same_inner_folds():
    data = table(patients(100)[["marker", "age", "outcome"]])
    matrix, grid = to_matrix(data), {"svc__C": [0.1, 1, 10], "svc__gamma": [0.01, 1]}
    folds = [
        (Split(test).train(100), test)
        for test in stratified_folds(matrix.y, None, 5, np.random.default_rng(1))
    ]
    theirs = GridSearchCV(make_pipeline(StandardScaler(), SVC()), grid, cv=folds).fit(matrix.X, matrix.y)
    (ours,) = classify(
        data,
        "svm:tune=grid(C=[0.1,1,10],gamma=[0.01,1]),tune_by=accuracy",
        validation=Validation(Method.TRAINING),
    ).models
    np.testing.assert_allclose(ours.search.scores, theirs.cv_results_["mean_test_score"])
    assert (ours.scores.prediction.classes == theirs.predict(matrix.X)).all()


def test_kyphosis_has_a_best_cell_that_the_nested_score_does_not_bear_out(shared):
    data = open_table(shared / "data/papers/kyphosis.csv")
    results = [classify(data, "svm:tune=grid,tune_by=accuracy", seed=seed) for seed in (1, 2, 3, 4)]
    assert np.mean([own.models[0].search.scores.max() for own in results]) == pytest.approx(0.84, abs=0.02)
    assert np.mean([own.metrics(own.models[0])["accuracy"] for own in results]) == pytest.approx(
        0.78, abs=0.02
    )


def test_tuning_finds_nothing_in_noise():
    results = [
        classify(
            table(noise(60, 40, seed=seed)),
            "knn:tune=grid,tune_by=accuracy,steps=[select(k=3,by=information-gain)]",
            validation=Validation(folds=4),
        )
        for seed in range(5)
    ]
    assert np.mean([own.metrics(own.models[0])["auc"] for own in results]) == pytest.approx(0.5, abs=0.08)
    assert (
        np.mean([own.models[0].search.scores.max() for own in results]) < 0.65
    )  # the step is refitted inside too


@pytest.mark.parametrize("route", ["visits", "oversample"])
def test_inner_folds_do_not_leak_either(route):
    frame, steps = noise(150, 5, 0.25), ["oversample"]
    if route == "visits":
        frame, steps = frame.reset_index(names="patient_id").loc[frame.index.repeat(4)], []
        frame.iloc[:, 1:-1] += np.random.default_rng(0).normal(0, 0.02, (600, 5))
    result = classify(
        table(frame),
        "knn:tune=grid(k=[1,3]),tune_by=balanced_accuracy",
        steps=steps,
        validation=Validation(folds=2),
    )
    assert result.models[0].search.scores.max() < 0.62


def test_grids():
    def cells(spec):
        return [str(cell.spec) for cell in Registry.discover().configure("classifier", spec).combinations]

    assert len(cells("svm:tune=grid")) == 16
    assert cells("svm:C=3,tune=true") == [f"svm:gamma={gamma}" for gamma in (0.001, 0.01, 0.1, 1)]
    assert cells("svm:tune=grid(kernel=[linear,rbf],gamma=[1,2])") == [
        "svm:kernel=linear",
        "svm:kernel=rbf,gamma=1",
        "svm:kernel=rbf,gamma=2",
    ]
    (model,) = classify(table(patients()), "svm:tune=random,draws=3", validation=Validation(folds=2)).models
    assert np.isfinite(model.search.scores).sum() == 3


def test_the_command_tunes_and_names_the_model_as_typed(capsys, tmp_path):
    path = saved(patients(), tmp_path / "a.csv")
    (found,) = answer(capsys, "classify", path, "-m", "knn", "--tune", "--tune-by", "auc", "--folds", 3)[
        "results"
    ]
    assert found["model"] == "knn"
    assert found["tuning"]["nested_score"] == found["metrics"]["auc"]["value"]
    assert found["tuning"]["best_cell_score"] == max(cell["score"] for cell in found["tuning"]["cells"])
    assert len(found["tuning"]["chosen_by_fold"]) == 3
    assert "no parameter 'C' to tune" in refusal(capsys, "classify", path, "-m", "knn:tune=grid(C=[1])")


@pytest.mark.parametrize(
    "spec",
    [
        "logistic:steps=[oversample]",
        "logistic:steps=[smote]",
        "logistic:steps=[downsample]",
        "logistic:balanced=true",
    ],
)
def test_evening_the_classes_shifts_decisions_but_not_risks(spec):
    result = classify(rare_events(), [spec, "logistic"], validation=Validation(folds=3))
    risks, events = risks_and_events(result)
    assert risks.mean() == pytest.approx(events.mean(), rel=0.15)
    assert (
        result.metrics(result.models[0])["sensitivity"]
        > result.metrics(result.models[1])["sensitivity"] + 0.3
    )


@pytest.mark.parametrize(
    "spec",
    ["svm:kernel=linear,balanced=true", "naive-bayes:steps=[discretize(bins=60)]", "adaboost:trees=10"],
)
def test_recalibration_gives_risks(spec):
    result = classify(rare_events(1500), [f"{spec},calibrate=true", spec], validation=Validation(folds=3))
    (risks, events), (before, _) = risks_and_events(result), risks_and_events(result, 1)
    assert risks.mean() == pytest.approx(events.mean(), rel=0.12)
    assert brier_score_loss(events, risks) < brier_score_loss(events, before)


def test_recalibration_is_a_logistic_regression_on_the_log_odds():
    rng = np.random.default_rng(0)
    scores = rng.uniform(0.05, 0.95, 20_000)
    y, both = (rng.random(20_000) < scores**2).astype(int), np.column_stack([1 - scores, scores])
    policy = recalibrated(both, Matrix(both, (), y, ("no", "yes")))
    odds = np.diff(np.log(both + policy.floor))
    expected = LogisticRegression(C=1e9).fit(odds, y).predict_proba(odds)
    np.testing.assert_allclose(policy.apply(both).probabilities, expected, atol=2e-3)


def test_decision_rules():
    specs = [
        "logistic",
        "logistic:rule=balanced",
        "logistic:rule=sensitivity,sensitivity=0.95",
        "svm:rule=balanced",
        "svm",
    ]
    result = classify(rare_events(), specs, validation=Validation(folds=3))
    plain, balanced, sensitive, margins, plain_svm = map(result.metrics, result.models)
    risks, events = risks_and_events(result, 1)
    assert (
        (result.models[1].scores.prediction.classes == result.positive) == (risks > events.mean())
    ).mean() > 0.99
    assert balanced["balanced_accuracy"] > plain["balanced_accuracy"] + 0.1
    assert margins["balanced_accuracy"] > plain_svm["balanced_accuracy"] + 0.1
    assert sensitive["sensitivity"] == pytest.approx(0.95, abs=0.025)


def test_importance_agrees_with_scikit_learns(capsys, tmp_path):
    train, test = rare_events(1500).frame, rare_events(1500, seed=1).frame
    files = saved(train, tmp_path / "a.csv"), "--test", saved(test, tmp_path / "b.csv")
    (found,) = answer(capsys, "classify", *files, "-m", "logistic", "--importance")["results"]
    ours = {row["Attribute"]: row["Drop in AUC"] for row in found["tables"]["Importance"]}
    model = LogisticRegression().fit(train.iloc[:, :4], train.outcome)
    theirs = permutation_importance(
        model, test.iloc[:, :4], test.outcome, scoring="roc_auc", n_repeats=20, random_state=0
    )
    assert [ours[name] for name in "abcd"] == pytest.approx(theirs.importances_mean, abs=0.02)
