import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import logit
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss

from benchmarks.learners import logistic
from benchmarks.simulated import Population, scores_of, validated
from workbench.api import Method, Validation
from workbench.evaluation.tested import TestedRows
from workbench.outcomes.classes.calibration import calibration, net_benefit, treat_all_benefit
from workbench.outcomes.classes.policy import ClassPrediction
from workbench.outcomes.classes.scores import ClassScores

METHODS = (Method.LEAVE_ONE_OUT, Method.K_FOLD)


def scored(truth, risks):
    zeros, risks = np.zeros(len(truth), int), np.array(risks)
    tested = TestedRows(np.arange(len(truth)), zeros, zeros, np.array(truth, int))
    return ClassScores(tested, ClassPrediction(zeros, np.column_stack([1 - risks, risks])))


def test_calibration_agrees_with_statsmodels_and_scikit_learn():
    rng = np.random.default_rng(0)
    risks = rng.beta(1, 2, 500)
    truth = (rng.random(500) < 0.2 + risks / 2).astype(int)
    found = calibration(scored(truth, risks), 1)
    shifted = sm.GLM(truth, np.ones(500), sm.families.Binomial(), offset=logit(risks)).fit()
    assert found.slope == pytest.approx(sm.Logit(truth, sm.add_constant(logit(risks))).fit(disp=0).params[1])
    assert found.intercept == pytest.approx(shifted.params[0])
    assert found.brier == pytest.approx(brier_score_loss(truth, risks))
    expected = calibration_curve(truth, risks, n_bins=10, strategy="quantile")
    np.testing.assert_allclose((found.observed, found.predicted), expected)


@pytest.mark.parametrize("risks", [[0.3] * 4, [0, 0, 1, 1], [0.1, 0.2, 0.7, 0.8]])
def test_constant_or_separating_risks_have_no_slope(risks):
    found = calibration(scored([0, 0, 1, 1], risks), 1)
    assert np.isnan(found.slope) and np.isfinite(found.intercept)


def test_net_benefit_on_a_worked_example():
    scores, thresholds = scored([1, 1, 0, 0, 0], [0.9, 0.2, 0.6, 0.2, 0.1]), np.array([0.2, 0.5, 0.95])
    np.testing.assert_allclose(net_benefit(scores, 1, thresholds), [2 / 5 - 2 / 5 / 4, 0, 0])
    np.testing.assert_allclose(treat_all_benefit(0.4, thresholds), [0.25, -0.2, -11])


@pytest.mark.parametrize("sizes", [[1] * 12, [6, 4, 2]])
def test_a_model_that_only_knows_its_training_share_has_no_slope(sizes):
    truth = np.array([1, 1, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0])
    fold = np.repeat(np.arange(len(sizes)), sizes)
    risks = np.array([truth[fold != number].mean() for number in fold])
    tested = TestedRows(np.arange(12), fold, fold * 0, truth)
    assert np.isnan(calibration(scores_of(tested, risks), 1).slope)


def test_leaving_one_out_gives_the_slope_that_stratified_folds_give():
    rng = np.random.default_rng(0)
    slopes = []
    for _ in range(100):
        cohort = Population(60, signal=0.6, columns=3).sample(1, rng)
        runs = [validated(cohort, logistic, 1, Validation(method), rng)[0] for method in METHODS]
        slopes.append([calibration(scores, 1).slope for scores in runs])
    one_out, ten_folds = np.median(slopes, axis=0)
    assert one_out == pytest.approx(ten_folds, abs=0.06)
