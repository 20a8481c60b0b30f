"""Each sentence of the methods text is set against what the run did."""

from pathlib import Path

import numpy as np
import pytest

from tables import patients, saved, table
from workbench.api import Registry, Validation, classify, cluster, compare
from workbench.display.references import References
from workbench.display.view import Medium, Subject
from workbench.store.project_file import load_project

THREE_FOLDS = Validation(folds=3)
OLD_PROJECT = Path(__file__).parents[1] / "fixtures" / "version-1" / "every-run.wbproject"
MOST_PROBABLE = "most probable class"


def text_of(result, metric="balanced_accuracy"):
    subject = Subject(result, Medium.REPORT, picks={"metric": metric}, choices=result.analysis.usual_choices)
    return " ".join(result.analysis.methods(subject, References()))


def weighted_patients():
    frame = patients()
    frame["weight"] = np.where(frame.outcome == "ill", 1.0, 5.0)
    return table(frame, edits=["role:column=weight,role=weight"])


@pytest.fixture(scope="module")
def old_runs():
    return dict(load_project(OLD_PROJECT, Registry.discover()).runs)


@pytest.mark.parametrize(
    "spec",
    [
        "logistic",
        "logistic:balanced=true",
        "logistic:balanced=true,calibrate=true",
        "logistic:calibrate=true",
        "logistic:rule=balanced",
        "logistic:rule=sensitivity,sensitivity=0.99",
        "knn:steps=[smote]",
        "vote:members=[lda,logistic(balanced=true)]",
        "svm",
        "svm:balanced=true",
        "svm:rule=balanced",
        "lernmatrix:rule=balanced",
    ],
)
def test_the_decision_and_the_correction_are_those_that_were_made(spec):
    frame = patients(150).assign(
        marker=lambda frame: frame.marker + np.random.default_rng(0).normal(0, 3, 150)
    )
    result = classify(table(frame), spec, validation=THREE_FOLDS)
    text = text_of(result)
    (model,) = result.models
    classes, probabilities = model.scores.prediction
    takes_the_likeliest = (classes == probabilities.argmax(axis=1)).all()
    assert (MOST_PROBABLE in text) == (takes_the_likeliest and model.scores.are_risks)
    assert ("Platt's scaling" in text) == model.model.policy.is_recalibrated
    assert ("not risks" in text or "no risks" in text) == (not model.scores.are_risks)
    assert "Bayes' rule" not in text


@pytest.mark.parametrize("spec", ["logistic", "knn", "c45"])
def test_row_weights(spec):
    result = classify(weighted_patients(), spec, validation=THREE_FOLDS)
    text = text_of(result)
    assert ("recalibrated with the weights" in text) == result.models[0].model.policy.is_recalibrated
    assert ("could not be used in fitting" in text) == (spec == "knn")
    assert "counted in the scores by its weight" in text


def test_tuning_names_its_score_in_members_too():
    specs = ["vote:members=[lda,knn(tune=grid(k=[3,5]))]", "svm:tune=grid(C=[1,10])"]
    text = text_of(classify(table(patients()), specs, validation=Validation(folds=2)))
    assert "k-nearest neighbours was tuned for Brier score over 2 combinations" in text
    assert "Support vector machine was tuned for balanced accuracy" in text


def test_a_member_is_encoded_as_it_would_be_alone():
    frame = patients()
    frame.loc[3, "age"] = np.nan
    text = text_of(classify(table(frame), "vote:members=[lda,c45]", validation=THREE_FOLDS))
    assert "missing values were filled" in text
    assert "missing values" not in text_of(classify(table(frame), "naive-bayes", validation=THREE_FOLDS))


@pytest.mark.parametrize(
    ("validation", "said", "unsaid"),
    [
        (THREE_FOLDS, ["60 tested rows", "Wilson's, with a continuity", "number of pairs"], ["group"]),
        (Validation(folds=3, repeats=2), ["60 tested rows", "Bayesian bootstrap"], ["Wilson"]),
        (Validation("five-by-two"), ["5×2", "60 tested rows"], ["Wilson"]),
        (Validation("split"), ["12 tested rows", "Wilson's."], ["pooled", "calibration slope"]),
        (Validation("leave-one-out"), ["no AUC", "calibration slope"], ["number of pairs"]),
        (Validation("on-training"), ["optimistic"], ["compared"]),
        (Validation(folds=100), ["as few as 60 folds"], []),
    ],
)
def test_each_validation(validation, said, unsaid):
    text = text_of(classify(table(patients()), "lda", validation=validation))
    assert [words for words in said if words not in text] == []
    assert [words for words in unsaid if words in text] == []


def test_visits_are_not_counted_as_patients():
    frame = patients().assign(patient=np.arange(60) // 3)
    data = table(frame, edits=["role:column=patient,role=group"])
    text = text_of(classify(data, "lda", validation=THREE_FOLDS))
    assert "60 tested rows, in 20 groups" in text
    assert "random weights for the tested groups" in text
    assert "Wilson" not in text


def test_rows_without_an_outcome_are_not_counted_as_tested(tmp_path):
    new = patients(30, seed=1)
    new.loc[:9, "outcome"] = None
    validation = Validation("test", test=str(saved(new, tmp_path / "new.csv")))
    text = text_of(classify(table(patients()), ["lda", "knn"], validation=validation))
    assert "tested on the 20 rows of new.csv" in text
    assert "rest on 20 tested rows" in text
    assert "10 further rows with no known outcome were not scored" in text
    assert "on accuracy by McNemar's exact test" in text


def test_a_comparison_names_the_test_that_was_made():
    tables = [table(patients(seed=seed)) for seed in range(3)]

    def compared(tables, models):
        return text_of(compare(tables, models, validation=THREE_FOLDS))

    assert "over 3 tables were tested by Friedman's test" in compared(tables, ["lda", "knn", "naive-bayes"])
    assert "sign test" in compared(tables, ["lda", "knn"])
    on_one_table = compared(tables[:1], ["lda", "knn"])
    assert "t-test" in on_one_table
    assert "Friedman" not in on_one_table


def test_clustering_says_that_it_ignores_weights():
    assert "whatever its weight" in text_of(cluster(weighted_patients(), "hierarchical"))


def test_old_runs_are_described_as_they_were_made(old_runs):
    balanced = text_of(old_runs["k-fold"])
    assert "by Bayes' rule" in balanced
    assert "highest probability before that correction" in balanced
    assert "Platt" not in balanced
    assert text_of(old_runs["tuned"]).count("tuned for accuracy") == 2
    weighted = text_of(old_runs["groups-and-weights"])
    assert "Every row counted the same in the scores" in weighted
    assert "recalibrated" not in weighted
    assert "failed, and gave no results" in text_of(old_runs["failed-model"])
