import numpy as np
import pytest
from scipy import stats
from statsmodels.stats import contingency_tables, multitest

from tables import patients, table
from workbench.api import Method, Refusal, Validation, classify
from workbench.stats.holm import holm
from workbench.stats.paired import corrected_t, five_by_two, mcnemar, paired_tests


def compared(validation, metric="auc", data=None):
    result = classify(data or table(patients()), ["naive-bayes"], validation=validation)
    models = {"bayes": result.models[0].scores, "guess": result.baseline.scores}
    return paired_tests(models, validation, metric, result.positive), *models.values()


def test_holm_agrees_with_statsmodels():
    p = [0.04, 0.001, 0.03, 0.6, 0.03, 0.9]
    expected = multitest.multipletests(p, method="holm")[1]
    np.testing.assert_allclose(holm([np.nan, *p]), [np.nan, *expected])
    assert len(holm([])) == 0


@pytest.mark.parametrize(
    ("validation", "ratio"),
    [(Validation(folds=5, repeats=2), 1 / 4), (Validation(Method.SPLIT, repeats=10, percent=70), 3 / 7)],
)
def test_the_corrected_t_is_the_paired_t_with_a_wider_variance(validation, ratio):
    tests, *models = compared(validation, "accuracy")
    plain = stats.ttest_rel(*(model.by_fold(0)["accuracy"] for model in models))
    t = plain.statistic / np.sqrt(1 + 10 * ratio)
    assert (tests.pairs[0].statistic, tests.pairs[0].p) == pytest.approx((t, 2 * stats.t.sf(abs(t), 9)))


def test_five_by_two_on_a_worked_example():
    # The squares add up to 76, and the five variances to 2 + 0.5 + 2 + 0 + 0.5.
    outcome = five_by_two(np.array([1, 3, 2, 3, 4, 2, 2, 2, 4, 3]) / 100)
    f = 76 / (2 * 5)
    assert outcome == pytest.approx((0.026, f, stats.f.sf(f, 10, 5)))
    assert "5×2" in compared(Validation(Method.FIVE_BY_TWO))[0].test


@pytest.mark.parametrize(
    "validation", [Validation(Method.SPLIT, percent=50), Validation(Method.LEAVE_ONE_OUT)]
)
def test_mcnemar_agrees_with_statsmodels(validation):
    tests, *models = compared(validation)
    first, second = (model.prediction.classes == model.tested.truth for model in models)
    cells = np.bincount(2 * first + second, minlength=4).reshape(2, 2)
    assert tests.metric == "accuracy"
    assert tests.pairs[0].p == pytest.approx(contingency_tables.mcnemar(cells).pvalue)


def test_visits_are_not_more_evidence():
    leads = np.repeat([1.0, -1.0, 0.0], [12, 5, 20])
    expected = contingency_tables.mcnemar([[20, 12], [5, 0]], exact=False, correction=False).pvalue
    assert mcnemar(leads.repeat(5), np.arange(37).repeat(5)).p == pytest.approx(expected)
    grouped = table(patients().assign(patient=np.arange(60) // 3), group="patient")
    assert "grouped" in compared(Validation(Method.SPLIT), data=grouped)[0].test


def test_no_spread_is_not_certainty():
    assert corrected_t(np.zeros(10), 1 / 9).p == five_by_two(np.zeros(10)).p == mcnemar(np.zeros(9)).p == 1
    assert corrected_t(np.full(3, 0.1), 1 / 2).p == pytest.approx(0.25)


def test_refusals():
    with pytest.raises(Refusal, match="training set"):
        compared(Validation(Method.TRAINING))
    with pytest.raises(Refusal, match="PPV is undefined"):
        compared(Validation(), "ppv")
