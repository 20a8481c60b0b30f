"""A weighted table is scored as scikit-learn scores it with `sample_weight`."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import logit
from sklearn import metrics as theirs

from tables import answer, patients, saved, table
from workbench.analyses.classify.subgroups import subgroup_table
from workbench.api import Method, Validation, classify
from workbench.outcomes.classes.calibration import calibration, net_benefit
from workbench.outcomes.classes.curves import precision_recall
from workbench.outcomes.classes.intervals import intervals
from workbench.outcomes.classes.metrics import METRICS
from workbench.outcomes.classes.tables import class_table, confusion_table

WEIGHT = "role:column=w,role=weight"


def weighted(rows=150, seed=0):
    rng = np.random.default_rng(seed)
    frame = patients(rows, seed)
    return frame.assign(marker=frame.marker + rng.normal(0, 2, rows), w=rng.uniform(0.05, 1, rows).round(2))


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    """A run on a test file with weights of its own, one of which is 0."""
    test = weighted(seed=1)
    test.loc[0, "w"] = 0
    path = saved(test, tmp_path_factory.mktemp("weights") / "test.csv")
    validation = Validation(Method.TEST_FILE, test=str(path))
    return classify(table(weighted(), edits=[WEIGHT]), "logistic", validation=validation)


def outcomes(result):
    """Whether each row is ill, whether it is said to be, its risk, and its weight."""
    said, risks = result.models[0].scores.prediction
    weights = result.tested_data.frame.w.to_numpy()[result.tested.rows]
    return result.tested.truth == result.positive, said == result.positive, risks[:, result.positive], weights


def test_every_metric(result):
    ill, said, risks, weights = outcomes(result)
    arguments = {
        "accuracy": (theirs.accuracy_score, ill, said),
        "balanced_accuracy": (theirs.balanced_accuracy_score, ill, said),
        "sensitivity": (theirs.recall_score, ill, said),
        "specificity": (theirs.recall_score, ~ill, ~said),
        "ppv": (theirs.precision_score, ill, said),
        "npv": (theirs.precision_score, ~ill, ~said),
        "f1": (theirs.f1_score, ill, said),
        "kappa": (theirs.cohen_kappa_score, ill, said),
        "mcc": (theirs.matthews_corrcoef, ill, said),
        "auc": (theirs.roc_auc_score, ill, risks),
        "brier": (theirs.brier_score_loss, ill, risks),
        "log_loss": (theirs.log_loss, ill, risks),
    }
    expected = {name: score(*pair, sample_weight=weights) for name, (score, *pair) in arguments.items()}
    assert result.metrics(result.models[0]) == pytest.approx(expected)
    assert result.metrics(result.baseline)["mcc"] == 0
    assert np.isnan(result.metrics(result.baseline)["ppv"])


def test_losses_beyond_two_classes():
    frame = weighted().assign(outcome=lambda frame: frame.pop("ward"))
    result = classify(table(frame, edits=[WEIGHT]), "logistic")
    pair = (result.tested.truth, result.models[0].scores.prediction.probabilities)
    weights = frame.w[result.tested.rows]
    found = result.metrics(result.models[0])
    assert found["brier"] == pytest.approx(theirs.brier_score_loss(*pair, sample_weight=weights) / 2)
    assert found["log_loss"] == pytest.approx(theirs.log_loss(*pair, sample_weight=weights))


def test_curves_and_calibration(result):
    ill, _, risks, weights = (values[1:] for values in outcomes(result))
    scores = result.models[0].scores
    ppv, sensitivity, _ = theirs.precision_recall_curve(ill, risks, sample_weight=weights)
    np.testing.assert_allclose(precision_recall(ill, risks, weights), [sensitivity[-2::-1], ppv[-2::-1]])

    binomial = {"family": sm.families.Binomial(), "var_weights": weights}
    slope = sm.GLM(ill, sm.add_constant(logit(risks)), **binomial).fit().params[1]
    intercept = sm.GLM(ill, np.ones(len(ill)), offset=logit(risks), **binomial).fit().params[0]
    found = calibration(scores, result.positive)
    assert (found.slope, found.intercept) == pytest.approx((slope, intercept))

    benefit = np.average((risks >= 0.2) * np.where(ill, 1, -0.25), weights=weights)
    assert net_benefit(scores, result.positive, np.array([0.2])) == pytest.approx([benefit])


def test_tables_show_summed_weights_but_count_rows(result):
    ill, said, _, weights = outcomes(result)
    scores = result.models[0].scores
    shown = confusion_table(result.classes, scores)
    assert float(shown.text(shown.frame.iloc[0, 1], 1)) == pytest.approx(weights[ill & said].sum(), abs=0.051)
    assert class_table(result.classes, scores).frame.Rows.iloc[-1] == 149
    east = (result.tested_data.frame.ward == "east").to_numpy()
    found = subgroup_table(result, scores, "ward").frame.set_index("ward").Accuracy["east"]
    assert found == pytest.approx(np.average((ill == said)[east], weights=weights[east]))


def test_weights_add_no_patients(result):
    scores = result.models[0].scores

    def widths(weights):
        found = intervals(replace(scores, tested=replace(scores.tested, weights=weights)), result.positive)
        return np.array([np.ptp(found[name]) for name in METRICS])

    np.testing.assert_allclose(widths(1000 * scores.tested.weights), widths(scores.tested.weights))
    assert (widths(np.full(150, 1000.0)) >= 0.95 * widths(None)).all()


def test_classify_and_compare_use_the_weights_as_given(tmp_path, capsys):
    frame = weighted()
    words = (saved(frame, tmp_path / "weighted.csv"), "-m", "logistic", "--edit", WEIGHT)
    (found,) = answer(capsys, "classify", *words)["results"]
    np.testing.assert_allclose(np.sum(found["confusion"], axis=1), frame.groupby("outcome").w.sum())
    (compared,) = answer(capsys, "compare", *words, "--metric", "accuracy")["scores"].values()
    assert compared["logistic"] == pytest.approx(np.trace(found["confusion"]) / frame.w.sum())
