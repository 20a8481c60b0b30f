from dataclasses import replace

import numpy as np
import pytest

from tables import answer, patients, saved, table
from workbench.analyses.classify.differences import paired_table
from workbench.analyses.classify.subgroups import subgroup_table
from workbench.analyses.classify.tables import interval_table
from workbench.api import Method, Refusal, Validation, classify
from workbench.outcomes.classes.ranking import precision_recall_chart, roc_chart
from workbench.outcomes.classes.risks import calibration_chart, calibration_table, decision_chart

FRAME = patients(90).assign(ward=lambda frame: frame.ward.mask(frame.index < 9))


@pytest.fixture(scope="module")
def result():
    return classify(table(FRAME), ["lda", "lda", "svm"], validation=Validation(folds=5, repeats=2))


def test_intervals_surround_the_scores(result):
    frame = interval_table(result, result.models[0]).frame
    assert frame.Value.between(frame.Low, frame.High).all() and set(frame.Method) == {"Bootstrap"}


def test_all_pairs_even_of_models_with_one_name(result):
    shown = paired_table(result, "auc")
    assert shown.frame.Second.tolist() == ["lda (2)", "svm", "svm"]
    assert "does not show that the models are equally good" in shown.note


def test_a_single_model_meets_the_baseline():
    result = classify(table(FRAME), "lda", validation=Validation(Method.LEAVE_ONE_OUT))
    note = paired_table(result, "auc").note
    assert "accuracy and not AUC" in note and "10 folds would tell more" in note
    assert (
        "lda scored higher than Majority baseline" in paired_table(classify(table(FRAME), "lda"), "auc").note
    )


@pytest.mark.parametrize("metric", ["brier", "log_loss"])
def test_the_lower_loss_wins(metric, tmp_path, capsys):
    note = paired_table(classify(table(FRAME), "lda"), metric).note
    assert "lda scored better (lower) than Majority baseline" in note
    paths = [saved(patients(seed=seed), tmp_path / f"{seed}.csv") for seed in range(2)]
    found = answer(capsys, "compare", *paths, "-m", "majority", "-m", "lda", "--metric", metric)
    assert found["friedman"]["ranks"] == {"majority": 2, "lda": 1}


def test_a_column_of_0_and_1_gives_subgroups():
    frame = FRAME.assign(diabetic=np.resize([0, 1, 1, 0, 1, np.nan], 90))
    result = classify(table(frame), "lda")
    found = subgroup_table(result, result.models[0].scores, "diabetic").frame
    assert dict(zip(found.diabetic, found.Rows, strict=True)) == {"no": 30, "yes": 45, "(missing)": 15}


def test_a_model_that_gives_only_labels_has_no_curve_and_no_loss(result):
    labels = replace(result.models[0], scores=replace(result.models[0].scores, ranks=False))
    result = replace(result, models=(labels, result.models[1]))
    assert np.isnan([result.metrics(labels)[name] for name in ("auc", "brier", "log_loss")]).all()
    for make in (roc_chart, precision_recall_chart, calibration_chart):
        shown = make(result, 0)
        assert "Left out" in shown.note
        assert shown.encoded("svg").decode().count("Linear discriminant") == 1


def test_subgroups_count_each_row_once_and_keep_gaps(result):
    scores = result.models[0].scores
    frame = subgroup_table(result, scores, "ward").frame.set_index("ward")
    assert frame.Rows.to_dict() == FRAME.ward.fillna("(missing)").value_counts().to_dict()
    assert frame.Events.sum() == 30
    east = (FRAME.ward == "east").to_numpy()[result.tested.rows]
    assert frame.Accuracy["east"] == np.mean((scores.prediction.classes == result.tested.truth)[east])
    with pytest.raises(Refusal, match="no nominal column 'age'"):
        subgroup_table(result, scores, "age")


@pytest.mark.parametrize("make", [calibration_table, calibration_chart, decision_chart])
def test_scores_that_are_no_risks_are_left_out(result, make):
    shown = make(result, 0)
    assert "Recalibrate" in shown.note
    if make is not calibration_table:
        drawn = shown.encoded("svg").decode()
        assert "Linear discriminant" in drawn and result.models[2].configured.title not in drawn
    with pytest.raises(Refusal, match="Recalibrate"):
        make(classify(table(FRAME), "svm"), 0)
