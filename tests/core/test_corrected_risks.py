"""Risks and decisions after balancing, under row weights and under tuning."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tables import table
from workbench.analyses.classify.tuning import grid_table
from workbench.api import Method, Validation, classify, open_table
from workbench.data.matrix import Matrix, to_matrix
from workbench.engine import StopFlag
from workbench.evaluation.folds import Split, stratified_folds
from workbench.evaluation.preparation import Preparer
from workbench.outcomes.classes.policy import Policy, recalibrated
from workbench.registry import Registry

ON_TRAINING = Validation(Method.TRAINING)
FOREST = "random-forest(trees=30,balanced=true)"


def population(rows, seed):
    """Patients of whom 9% are ill."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 4)), columns=list("abcd"))
    ill = rng.random(rows) < expit(1.5 * frame.a + frame.b / 2 - 3.2)
    return frame.assign(outcome=np.where(ill, "ill", "well"))


def case_control():
    """All the ill of a population, and a tenth of the well, who weigh ten each."""
    frame = population(3000, seed=1)
    frame = frame[(frame.outcome == "ill") | (frame.index % 10 == 0)]
    frame.insert(0, "weight", np.where(frame.outcome == "ill", 1.0, 10.0))
    return table(frame, edits=["role:column=weight,role=weight"])


COHORT = table(population(1200, seed=1))
NEW = population(4000, seed=2)
IS_ILL = (NEW.outcome == "ill").to_numpy()


def on_new_patients(data, spec):
    """The risks of new patients from the population, and who of them is called ill."""
    result = classify(data, spec, validation=ON_TRAINING)
    assert result.models[0].error is None
    ill = result.classes.index("ill")
    prediction = result.models[0].model.predict(NEW[list("abcd")].to_numpy())
    return prediction.probabilities[:, ill], prediction.classes == ill


def assert_calibrated(risks, data):
    """The mean is set against the true model's, fitted by scikit-learn, which shares the luck of the sample."""
    matrix = to_matrix(data)
    is_ill = matrix.y == matrix.classes.index("ill")
    reference = LogisticRegression().fit(matrix.X, is_ill, sample_weight=matrix.weights)
    expected = reference.predict_proba(NEW[list("abcd")].to_numpy())[:, 1]
    assert risks.mean() == pytest.approx(expected.mean(), rel=0.15)
    slope = LogisticRegression(C=1e9).fit(logit(risks)[:, None], IS_ILL).coef_.item()
    assert 0.6 < slope < 1 / 0.6


@pytest.mark.parametrize(
    ("balanced", "plain"),
    [
        ("random-forest:trees=30,balanced=true", "random-forest:trees=30"),
        ("random-forest:trees=30,steps=[downsample]", "random-forest:trees=30"),
        ("random-forest:trees=30,balanced=true,calibrate=true", "random-forest:trees=30"),
        ("c45:steps=[oversample]", "c45"),
        ("knn:steps=[smote]", "knn"),
        ("knn:steps=[oversample],tune=grid(k=[3,25])", "knn:k=25"),
        ("gradient-boosting:trees=15,steps=[oversample]", "gradient-boosting:trees=15"),
        (f"vote:members=[{FOREST},lda]", "vote:members=[random-forest(trees=30),lda]"),
        ("vote:members=[c45,lda],steps=[smote]", "vote:members=[c45,lda]"),
        (f"stack:folds=2,members=[{FOREST},lda]", "stack:folds=2,members=[random-forest(trees=30),lda]"),
        (
            "stack:folds=2,members=[lda],final=c45(steps=[downsample])",
            "stack:folds=2,members=[lda],final=c45",
        ),
    ],
)
def test_balancing_finds_more_events_and_keeps_the_risks(balanced, plain):
    risks, called = on_new_patients(COHORT, balanced)
    assert_calibrated(risks, COHORT)
    _, called_plainly = on_new_patients(COHORT, plain)
    assert called[IS_ILL].mean() > called_plainly[IS_ILL].mean() + 0.05


def test_a_balanced_forest_on_a_real_cohort(shared):
    data = open_table(shared / "data/papers/thoracic-surgery.arff")
    specs = ["random-forest:trees=30,balanced=true", "random-forest:trees=30"]
    result = classify(data, specs, validation=Validation(folds=3))
    balanced, plain = result.models
    risks = balanced.scores.prediction.probabilities[:, result.positive]
    assert risks.mean() == pytest.approx(70 / 470, rel=0.15)
    assert result.metrics(balanced)["sensitivity"] > result.metrics(plain)["sensitivity"] + 0.3


@pytest.mark.parametrize("step", ["oversample", "downsample", "smote"])
def test_many_classes_and_tiny_ones_keep_their_shares(step):
    sizes = [150, 60, 30, 10, 3, 2, 1]
    labels = np.repeat(np.arange(len(sizes)), sizes)
    values = np.random.default_rng(0).normal(labels[:, None], 1.5, (len(labels), 2))
    frame = pd.DataFrame(values, columns=["a", "b"]).assign(outcome=[f"class {label}" for label in labels])
    result = classify(table(frame), f"random-forest:trees=20,steps=[{step}]", validation=Validation(folds=3))
    risks = result.models[0].scores.prediction.probabilities
    shares = np.array(list(result.data.class_counts.values())) / len(labels)
    np.testing.assert_allclose(risks.mean(axis=0), shares, rtol=0.2, atol=0.01)


@pytest.mark.parametrize("seed", range(20))
def test_recalibrated_risks_average_to_the_weighted_shares(seed):
    rng = np.random.default_rng(seed)
    classes = rng.integers(2, 6)
    y = rng.choice(classes, rng.integers(20, 200), p=rng.dirichlet(np.full(classes, 2)))
    scores = rng.dirichlet(np.ones(classes), len(y)) + rng.choice([0, 1, 100]) * np.eye(classes)[y]
    scores /= scores.sum(axis=1, keepdims=True)
    weights = rng.uniform(1, 10, classes)[y]
    policy = recalibrated(scores, Matrix(scores, (), y, tuple("abcde"[:classes]), weights))
    mean_risks = np.average(policy.apply(scores).probabilities, axis=0, weights=weights)
    np.testing.assert_allclose(mean_risks, np.bincount(y, weights, classes) / weights.sum(), atol=1e-4)


@pytest.mark.parametrize(
    "spec",
    [
        "knn:k=15",
        "lda",
        "logistic",
        "naive-bayes",
        "random-forest:trees=50",
        "extra-trees:trees=20",
        "svm:kernel=linear,balanced=true",
        "vote:members=[lda,knn]",
        "lda:steps=[smote]",
    ],
)
def test_row_weights_give_the_risks_and_the_balance_of_the_population(spec):
    risks, called = on_new_patients(case_control(), f"{spec}{',' if ':' in spec else ':'}rule=balanced")
    assert_calibrated(risks, case_control())
    assert called[IS_ILL].mean() > 0.6
    assert called[~IS_ILL].mean() < 0.4


def test_a_target_sensitivity_goes_by_the_events_weights():
    risks = np.linspace(0.001, 0.999, 999)
    scores = np.column_stack([1 - risks, risks])
    weights = np.where(risks < 0.5, 9.0, 1.0)
    events = Matrix(scores, (), np.ones(999, int), ("no", "yes"), weights, positive=1)
    threshold = Policy(np.zeros(2)).reaching(0.8, scores, events).threshold
    assert np.average(risks >= threshold, weights=weights) == pytest.approx(0.8, abs=0.005)


def test_rows_made_by_smote_weigh_as_their_class_does():
    matrix = to_matrix(case_control())
    matrix = matrix.take(np.flatnonzero((matrix.weights == 10) | (np.arange(len(matrix)) % 3 == 0)))
    smote = Registry.discover().configure("step", "smote")
    resampled = Preparer(matrix, matrix.X[:0], 1, StopFlag()).after([smote]).train
    assert set(resampled.weights[len(matrix) :]) == {1.0}


def test_tuning_goes_by_the_weighted_brier_score_and_takes_the_lowest():
    frame = population(200, seed=3).assign(weight=np.random.default_rng(0).uniform(1, 2, 200))
    data = table(frame, edits=["role:column=weight,role=weight"])
    result = classify(data, "knn:tune=grid(k=[1,25,3])", validation=ON_TRAINING)
    (model,) = result.models
    matrix = to_matrix(data)
    tests = stratified_folds(matrix.y, None, 5, np.random.default_rng(1))
    folds = [(Split(test).train(200), test) for test in tests]
    expected = []
    for k in (1, 25, 3):
        pipeline = make_pipeline(StandardScaler(), KNeighborsClassifier(k))
        risks = cross_val_predict(pipeline, matrix.X, matrix.y, cv=folds, method="predict_proba")[:, 1]
        expected.append(brier_score_loss(matrix.y, risks, sample_weight=matrix.weights))
    np.testing.assert_allclose(model.search.scores, expected)
    assert model.search.best == np.argmin(expected) == 1
    assert grid_table(result, model).frame["k"].tolist() == ["25", "3", "1"]


@pytest.mark.parametrize(
    ("spec", "score", "gives_risks"),
    [
        ("logistic:tune=grid", "brier", True),
        ("logistic:tune=grid,rule=balanced", "brier", True),
        ("logistic:tune=grid,tune_by=accuracy", "accuracy", True),
        ("svm:tune=grid", "balanced_accuracy", False),
        ("svm:tune=grid,calibrate=true", "brier", True),
        ("svm:tune=grid,tune_by=log_loss", "log_loss", True),
    ],
)
def test_the_tuning_score_suits_what_the_model_gives(spec, score, gives_risks):
    model = Registry.discover().configure("classifier", spec)
    assert (model.options.tune_by, model.gives_risks) == (score, gives_risks)


def test_a_tuned_svm_finds_events_where_tuning_by_accuracy_finds_none(shared):
    data = open_table(shared / "data/corpus/ercp-pancreatitis.arff")
    spec = "svm:tune=grid(C=[0.1,100],gamma=[0.01]),inner_folds=3"
    result = classify(data, [spec, f"{spec},tune_by=accuracy"], validation=Validation(folds=3))
    by_default, by_accuracy = map(result.metrics, result.models)
    assert by_accuracy["sensitivity"] == 0
    assert by_default["sensitivity"] > 0


def test_training_on_one_centre_is_still_corrected():
    frame = population(1200, seed=1).assign(centre=np.arange(1200) % 2)
    data = table(frame, edits=["role:column=centre,role=group"])
    result = classify(data, "c45:steps=[oversample]", validation=Validation(folds=2))
    risks = result.models[0].scores.prediction.probabilities[:, result.classes.index("ill")]
    assert risks.mean() == pytest.approx((frame.outcome == "ill").mean(), rel=0.15)


def test_a_tuned_model_that_finds_nobody_says_what_would():
    specs = ["logistic:tune=grid(C=[0.001])", "logistic:tune=grid(C=[0.001]),rule=balanced"]
    timid, balanced = classify(COHORT, specs, validation=Validation(folds=2)).models
    assert "never predicted 'ill'" in timid.notices[0]
    assert balanced.notices == ()
