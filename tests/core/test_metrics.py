"""Scores and curves equal scikit-learn's on the same predictions."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import metrics as theirs

from tables import patients, table
from workbench.api import classify
from workbench.outcomes.classes.confusion import class_scores, confusion_matrix, overall_scores
from workbench.outcomes.classes.curves import ROC_GRID, auc, mean_roc, precision_recall
from workbench.outcomes.kinds import outcome_of

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

predictions = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=40)
rankings = st.lists(st.tuples(st.booleans(), st.integers(0, 8)), min_size=2, max_size=40)


@given(predictions)
def test_overall_scores(pairs):
    truth, said = np.array(pairs).T
    assume(len(set(truth)) > 1)
    confusion = confusion_matrix(truth, said, 4)
    np.testing.assert_array_equal(confusion, theirs.confusion_matrix(truth, said, labels=range(4)))
    ppv, sensitivity, f1, _ = theirs.precision_recall_fscore_support(
        truth, said, labels=np.unique(truth), average="macro", zero_division=0
    )
    expected = {
        "accuracy": theirs.accuracy_score(truth, said),
        "balanced_accuracy": theirs.balanced_accuracy_score(truth, said),
        "kappa": theirs.cohen_kappa_score(truth, said),
        "mcc": theirs.matthews_corrcoef(truth, said),
        "ppv": ppv,
        "sensitivity": sensitivity,
        "f1": f1,
    }
    ours = overall_scores(confusion, None)
    assert {name: float(ours[name]) for name in expected} == pytest.approx(expected)


@given(predictions, st.integers(0, 3))
def test_one_class_against_the_rest(pairs, label):
    truth, said = np.array(pairs).T
    ppv, recall, f1, _ = theirs.precision_recall_fscore_support(
        truth == label, said == label, labels=[True, False], zero_division=np.nan
    )
    expected = {"sensitivity": recall[0], "specificity": recall[1], "ppv": ppv[0], "npv": ppv[1], "f1": f1[0]}
    confusion = confusion_matrix(truth, said, 4)
    for name, value in expected.items():
        np.testing.assert_allclose(
            [class_scores(confusion)[name][label], overall_scores(confusion, label)[name]], value
        )


@given(rankings)
def test_auc_and_precision_recall_with_ties(pairs):
    event, scores = (np.array(column) for column in zip(*pairs, strict=True))
    if event.all() or not event.any():
        assert np.isnan(auc(event, scores))
        return
    assert auc(event, scores) == pytest.approx(theirs.roc_auc_score(event, scores))
    ppv, sensitivity, _ = theirs.precision_recall_curve(event, scores)
    np.testing.assert_allclose(precision_recall(event, scores), [sensitivity[-2::-1], ppv[-2::-1]])


def test_auc_and_roc_are_averaged_within_folds():
    result = classify(table(patients(120)), "knn:k=9")
    tested, scores = result.tested, result.models[0].scores
    event, risk = tested.truth == result.positive, scores.prediction.probabilities[:, result.positive]
    areas = [theirs.roc_auc_score(event[rows], risk[rows]) for rows in tested.folds]
    np.testing.assert_allclose(scores.by_fold(result.positive)["auc"], areas)
    assert result.metrics(result.models[0])["auc"] == pytest.approx(np.mean(areas))
    curves = [np.interp(ROC_GRID, *theirs.roc_curve(event[rows], risk[rows])[:2]) for rows in tested.folds]
    np.testing.assert_allclose(mean_roc(event, risk, tested.folds), np.mean(curves, axis=0))


def test_another_positive_class_swaps_sensitivity_and_specificity():
    result = classify(table(patients()), "logistic")
    before, after = (
        each.metrics(result.models[0])
        for each in (result, result.scored_for(outcome_of(result.data.with_positive("well"))))
    )
    assert before["sensitivity"] == after["specificity"] != after["sensitivity"]
