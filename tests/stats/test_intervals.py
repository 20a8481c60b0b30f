import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import binomtest, bootstrap, ttest_1samp
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.proportion import proportion_confint

from workbench.evaluation.tested import TestedRows
from workbench.outcomes.classes.intervals import intervals, proportions, wilson
from workbench.outcomes.classes.metrics import METRICS
from workbench.outcomes.classes.policy import ClassPrediction
from workbench.outcomes.classes.scores import ClassScores

HIGHER_IS_BETTER = [name for name, metric in METRICS.items() if metric.higher_is_better]


def scored(rows, classes=2, signal=1.5, folds=1, visits=1, repeats=1, seed=0):
    """Every visit and repeat of a patient is an exact copy, and so adds nothing."""
    truth = np.arange(rows) % classes
    chances = np.random.default_rng(seed).normal(size=(rows, classes)) + signal * np.eye(classes)[truth]
    chances = softmax(chances, axis=1)
    row = np.tile(np.arange(rows * visits), repeats)
    patient, repeat = row // visits, np.arange(repeats).repeat(rows * visits)
    fold = patient // classes % folds + folds * repeat
    tested = TestedRows(row, fold, repeat, truth[patient], patient if visits > 1 else None)
    return ClassScores(tested, ClassPrediction(chances.argmax(axis=1)[patient], chances[patient]))


@pytest.mark.parametrize("counts", [(0, 7), (10, 10), (81, 263), (1, 29)])
def test_wilson_agrees_with_statsmodels(counts):
    assert wilson(*counts) == pytest.approx(proportion_confint(*counts, method="wilson"))
    assert wilson(*counts, corrected=True) == pytest.approx(
        binomtest(*counts).proportion_ci(method="wilsoncc")
    )


def test_plain_proportions_get_wilson():
    scores = scored(80)
    (cleared, alarms), (missed, hits) = scores.confusion
    found = intervals(scores, 1)
    for name, wrong in {"sensitivity": missed, "ppv": alarms}.items():
        assert found[name] == pytest.approx(proportion_confint(hits, hits + wrong, method="wilson"))
    assert found["npv"] == pytest.approx(proportion_confint(cleared, cleared + missed, method="wilson"))
    assert not proportions(scored(80, repeats=2), 1) and not proportions(scored(80, visits=2), 1)


def test_the_bootstrap_agrees_with_scipy():
    scores = scored(400)
    pair = (scores.tested.truth, scores.prediction.classes)
    theirs = bootstrap(pair, cohen_kappa_score, n_resamples=400, paired=True, method="percentile", rng=0)
    assert intervals(scores, 1)["kappa"] == pytest.approx(tuple(theirs.confidence_interval), abs=0.02)


@pytest.mark.parametrize("folds", [1, 5])
def test_auc_agrees_with_delong(folds):
    scores, variance = scored(3000, folds=folds), 0
    for rows in scores.tested.folds:
        risks, ill = scores.prediction.probabilities[rows, 1], scores.tested.truth[rows] == 1
        wins = risks[ill, None] > risks[~ill]
        variance += sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1)) / folds**2
    expected = scores.metric("auc", 1) + np.array([-1.96, 1.96]) * variance**0.5
    assert intervals(scores, 1)["auc"] == pytest.approx(expected, abs=0.003)


@pytest.mark.parametrize("design", [{}, {"visits": 4}, {"repeats": 10}, {"folds": 5}, {"classes": 5}])
@pytest.mark.parametrize("positive", [None, 1])
def test_ten_of_ten_is_not_certain(design, positive):
    found = intervals(scored(10, signal=50, **design), positive)
    assert list(found) == list(METRICS)
    assert all(low < 0.9 and high == pytest.approx(1) for low, high in map(found.get, HIGHER_IS_BETTER))


def test_no_loss_seen_is_not_certain():
    found = intervals(scored(10, signal=50), 1)
    assert found["brier"] == pytest.approx((0, proportion_confint(0, 10, method="beta")[1]), abs=0.04)
    assert found["log_loss"][1] > 0.5


def test_the_interval_of_a_loss_agrees_with_the_t_interval():
    scores = scored(2000)
    for name in ("brier", "log_loss"):
        expected = ttest_1samp(scores.losses(name, scores.tested.scored), 0).confidence_interval()
        # The imagined patient adds a little at the high end.
        assert intervals(scores, 1)[name] == pytest.approx(tuple(expected), abs=np.ptp(expected) / 4)


def test_ten_of_ten_events_alone_are_not_certain():
    scores = scored(20, signal=50, repeats=3)
    found = intervals(scores.among(scores.tested.truth == 1), 1)
    assert found["sensitivity"][0] < 0.8 and found["ppv"][0] < 0.8
    assert np.isnan([found["specificity"], found["auc"]]).all()


@pytest.mark.parametrize("copies", [{"repeats": 10}, {"visits": 6}])
def test_copies_of_a_patient_do_not_narrow_an_interval(copies):
    once, often = intervals(scored(100, folds=5), 1), intervals(scored(100, folds=5, **copies), 1)
    assert all(0.95 < np.ptp(often[name]) / np.ptp(once[name]) < 1.25 for name in METRICS)


def test_bundles_keep_the_width():
    scores = scored(20_000, repeats=2)
    expected = proportion_confint(scores.confusion.trace() // 2, 20_000, method="wilson")
    assert np.ptp(intervals(scores, 1)["accuracy"]) == pytest.approx(np.ptp(expected), rel=0.12)


def test_many_classes_and_the_same_answer_twice():
    scores = scored(1500, classes=50)
    found = intervals(scores, None)
    assert found == intervals(scores, None)
    assert all(found[name][0] < value < found[name][1] for name, value in scores.overall(None).items())


def test_no_outcomes_give_no_intervals():
    assert np.isnan(list(intervals(scored(10).among(np.zeros(10, bool)), 1).values())).all()
