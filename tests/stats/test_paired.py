import numpy as np
import pytest
from scipy import stats
from scipy.special import expit
from statsmodels.stats import contingency_tables, multitest

from benchmarks.learners import logistic, tree
from benchmarks.simulated import Population, scores_of
from benchmarks.suites import verdicts
from tables import noise, patients, table
from workbench.api import Method, Refusal, Validation, classify
from workbench.evaluation.paired import paired_tests
from workbench.evaluation.tested import TestedRows
from workbench.outcomes.classes.influence import influence
from workbench.outcomes.classes.metrics import METRICS
from workbench.outcomes.classes.outcome import Classes
from workbench.outcomes.classes.patients import ClassPatients
from workbench.outcomes.classes.policy import ClassPrediction
from workbench.outcomes.classes.scores import ClassScores
from workbench.stats.holm import holm

CLASSES = Classes("outcome", ("well", "ill"), positive=1)
TEST_FILE = Validation(Method.TEST_FILE, test="new.csv")


def compared(validation, metric="auc", data=None):
    result = classify(data or table(patients()), ["naive-bayes"], validation=validation)
    models = {"bayes": result.models[0].scores, "guess": result.baseline.scores}
    return paired_tests(models, validation, metric, result.outcome), *models.values()


def test_holm_agrees_with_statsmodels():
    p = [0.04, 0.001, 0.03, 0.6, 0.03, 0.9]
    expected = multitest.multipletests(p, method="holm")[1]
    np.testing.assert_allclose(holm([np.nan, *p]), [np.nan, *expected])
    assert len(holm([])) == 0


def on_test_file(truth, *risks, **more):
    zeros = np.zeros(len(truth), int)
    tested = TestedRows(np.arange(len(truth)), zeros, zeros, truth, **more)
    return {str(number): scores_of(tested, each) for number, each in enumerate(risks)}


def two_models(rows=300):
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=rows)
    return truth, *(expit(signal * (2 * truth - 1) + rng.normal(size=rows)) for signal in (0.7, 0.5))


@pytest.mark.parametrize("metric", [name for name in METRICS if name != "auc"])
@pytest.mark.parametrize("positive", [None, 1])
def test_influence_is_the_slope_of_the_score_in_each_weight(metric, positive):
    rng = np.random.default_rng(0)
    truth = np.arange(30) % 3
    risks = rng.dirichlet([1, 1, 1], 30)

    def scores(weights):
        tested = TestedRows(np.arange(30), truth * 0, truth * 0, truth, weights=weights)
        return ClassScores(tested, ClassPrediction(risks.argmax(axis=1), risks))

    weights = rng.uniform(0.5, 3, 30)
    found = influence(scores(weights), metric, positive, ClassPatients.of(scores(weights).tested))
    nudged = [scores(weights * (1 + 1e-6 * row)).metric(metric, positive) for row in np.eye(30)]
    np.testing.assert_allclose(found.parts, (np.array(nudged) - found.value) / 1e-6, atol=1e-5)


def test_a_loss_on_a_test_file_gets_the_paired_t_test():
    truth, *risks = two_models()
    (pair,) = paired_tests(on_test_file(truth, *risks), TEST_FILE, "brier", CLASSES).pairs
    expected = stats.ttest_rel(*(np.square(each - truth) for each in risks))
    assert (pair.statistic, pair.p) == pytest.approx((expected.statistic, expected.pvalue))


def test_auc_on_a_test_file_agrees_with_delong():
    truth, *risks = two_models()
    first, second = (each[truth == 1, None] > each[truth == 0] for each in risks)
    leads = first * 1.0 - second
    variance = sum(leads.mean(axis).var(ddof=1) / leads.shape[1 - axis] for axis in (0, 1))
    (pair,) = paired_tests(on_test_file(truth, *risks), TEST_FILE, "auc", CLASSES).pairs
    assert pair.statistic == pytest.approx(leads.mean() / variance**0.5, rel=0.01)


def test_cross_validation_widens_the_paired_t_test():
    tests, *models = compared(Validation(), "brier", table(noise(100, 2)))
    plain = stats.ttest_rel(*(model.losses("brier", model.tested.scored) for model in models))
    assert tests.pairs[0].statistic == pytest.approx(plain.statistic / 1.5)


@pytest.mark.parametrize("metric", ["balanced_accuracy", "auc", "brier"])
def test_the_difference_is_that_of_the_scores_shown(metric):
    data = table(patients(90).assign(site=np.repeat(list("abcd"), [55, 25, 6, 4])), group="site")
    tests, first, second = compared(Validation(), metric, data)
    assert tests.pairs[0].difference == pytest.approx(first.metric(metric, 0) - second.metric(metric, 0))


def test_mcnemar_agrees_with_statsmodels():
    truth, *risks = two_models()
    tests = paired_tests(on_test_file(truth, *risks), TEST_FILE, "balanced_accuracy", CLASSES)
    first, second = ((each > 0.5) == truth for each in risks)
    cells = np.bincount(2 * first + second, minlength=4).reshape(2, 2)
    assert tests.metric == "accuracy"
    assert tests.pairs[0].p == pytest.approx(contingency_tables.mcnemar(cells).pvalue)

    expected = contingency_tables.mcnemar(cells, exact=False, correction=False).pvalue
    visits = on_test_file(*(each.repeat(5) for each in (truth, *risks)), units=np.arange(300).repeat(5))
    heavy = on_test_file(truth, *risks, weights=np.full(300, 5.0))
    for models in (visits, heavy):
        assert paired_tests(models, TEST_FILE, "accuracy", CLASSES).pairs[0].p == pytest.approx(expected)


def test_no_spread_is_not_certainty():
    truth = np.array([0, 0, 1, 1])
    models = on_test_file(truth, truth * 0.8 + 0.1, np.full(4, 0.4), np.full(4, 0.4))
    perfect, _, alike = paired_tests(models, TEST_FILE, "auc", CLASSES).pairs
    assert perfect.p > 0.05
    assert alike.p == 1


@pytest.mark.parametrize("learner", [logistic, tree])
@pytest.mark.parametrize("name", ["5×2", "10 folds", "70:30 split"])
def test_equally_good_learners_are_seldom_told_apart(learner, name):
    rates = verdicts.false_alarms(
        learner, Population(60), verdicts.VALIDATIONS[name], 15, ("sensitivity", "auc")
    )
    assert rates.max() < 0.07


@pytest.mark.parametrize("name", ["5×2", "10 folds"])
def test_a_better_learner_is_found(name):
    assert verdicts.power(verdicts.VALIDATIONS[name], 30, "auc") > 0.5


def test_refusals():
    with pytest.raises(Refusal, match="training set"):
        compared(Validation(Method.TRAINING))
    with pytest.raises(Refusal, match="PPV is undefined"):
        compared(Validation(), "ppv")
