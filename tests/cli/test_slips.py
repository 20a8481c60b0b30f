"""Ordinary slips and layouts that must not flatter a score or lose a value."""

import numpy as np
import pandas as pd
import pytest

from tables import answer, noise, patients, refusal, saved


def visits(name="patient_id"):
    rng, people = np.random.default_rng(0), noise(80, 5)
    people.insert(0, name, rng.choice(np.arange(10_000, 99_999), 80, replace=False))
    frame = people.loc[people.index.repeat(5)].reset_index(drop=True)
    frame.iloc[:, 1:-1] += rng.normal(0, 0.05, (400, 5)).round(3)
    return frame


def auc(capsys, path, *words):
    return answer(capsys, "classify", path, "-m", "knn", *words)["results"][0]["metrics"]["auc"]["value"]


def test_a_second_group_does_not_release_the_patients(capsys, tmp_path):
    frame = visits()
    frame.insert(1, "week", np.arange(400) // 3 * 0.5)
    assert auc(capsys, saved(frame, tmp_path / "v.csv"), "--group", "week") < 0.7


def test_a_patient_id_chosen_as_the_target_by_mistake_is_the_group_again(capsys, tmp_path):
    edits = ["--edit", "role:column=patient_id,role=target", "--edit", "role:column=outcome,role=target"]
    assert auc(capsys, saved(visits(), tmp_path / "v.csv"), *edits) < 0.7


def test_a_patient_named_on_the_first_row_only(capsys, tmp_path):
    frame = visits()
    frame["patient_id"] = frame["patient_id"].mask(frame["patient_id"].duplicated()).astype("Int64")
    assert auc(capsys, saved(frame, tmp_path / "v.csv")) < 0.7


def test_a_patient_number_under_any_name(capsys, tmp_path):
    assert auc(capsys, saved(visits("folder").sample(frac=1, random_state=0), tmp_path / "v.csv")) < 0.7


@pytest.mark.parametrize("by", ["id", "values"])
def test_a_test_file_that_overlaps_the_training_file(capsys, tmp_path, by):
    frame = noise(100, 5)
    if by == "id":
        frame.insert(0, "patient_id", [f"P{7 * n % 101:03}" for n in range(100)])
    files = saved(frame[:60], tmp_path / "a.csv"), "--test", saved(frame[40:], tmp_path / "b.csv")
    notices = answer(capsys, "classify", *files, "-m", "knn")["notices"]
    assert any("optimistic" in notice and "20 test rows" in notice for notice in notices)


def test_a_dropped_name_can_be_reused_before_a_test_file(capsys, tmp_path):
    path = saved(patients(), tmp_path / "a.csv")
    edits = ["--edit", "drop:columns=age", "--edit", "rename:column=marker,to=age"]
    assert auc(capsys, path, *edits, "--test", path) == auc(capsys, path, *edits, "--on-training")


def test_training_and_test_sheets_of_one_workbook(capsys, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "study.xlsx") as book:
        patients(60).to_excel(book, sheet_name="early", index=False)
        patients(33, seed=1).to_excel(book, sheet_name="late", index=False)
    found = answer(capsys, "classify", path, "-m", "knn", "--test", path, "--test-sheet", "late")
    assert len(found["results"][0]["predictions"]) == 33


def test_values_below_the_limit_of_detection_stay_the_lowest(capsys, tmp_path):
    frame = patients(40).assign(age=["<2"] * 8 + [str(3.5 + n) for n in range(32)])
    age = answer(capsys, "describe", saved(frame, tmp_path / "a.csv"))["attributes"][1]
    assert (age["missing"], age["mean"]) == (0, pytest.approx((16 + 32 * 19) / 40))


@pytest.mark.parametrize(("last", "positive"), [("stroke", "1"), ("readmit_30d", "1"), ("survived", "0")])
def test_a_diagnosis_among_the_inputs_is_not_the_target(capsys, tmp_path, last, positive):
    frame = patients().rename(columns={"ward": "diagnosis"})
    frame[last] = (frame.pop("outcome") == "ill").astype(int)
    found = answer(capsys, "describe", saved(frame, tmp_path / "a.csv"))
    assert (found["target"], found["positive"]) == (last, positive)


@pytest.mark.parametrize(
    "words",
    [
        "describe FILE --save FILE",
        "classify FILE -m lda --save-model FILE",
        "cluster FILE -m kmeans -o FILE",
        "compare FOLDER -m lda -o FILE",
        "complexity FILE -o FILE",
    ],
)
def test_no_command_writes_over_its_table(words, capsys, tmp_path):
    path = saved(patients(60), tmp_path / "a.csv")
    before, places = path.read_bytes(), {"FILE": path, "FOLDER": tmp_path}
    assert "would replace" in refusal(capsys, *(places.get(word, word) for word in words.split()))
    assert path.read_bytes() == before


def test_a_sensitivity_beyond_the_few_events_is_called_so(capsys, tmp_path):
    frame = patients(80).assign(outcome=["ill"] * 8 + ["well"] * 72)
    words = ["classify", saved(frame, tmp_path / "a.csv"), "-m", "lda", "--sensitivity"]
    assert "0.889 at best" in str(answer(capsys, *words, "0.95")["notices"])
    assert "at best" not in str(answer(capsys, *words, "0.8")["notices"])


def test_tuning_goes_by_a_proper_score_whatever_the_decision_rule(capsys, tmp_path):
    models = ["-m", "knn:tune=grid(k=[1,3])", "-m", "knn:tune=grid(k=[1,3]),rule=balanced"]
    found = answer(capsys, "classify", saved(patients(60), tmp_path / "a.csv"), *models, "--folds", "2")
    assert [own["tuning"]["metric"] for own in found["results"]] == ["brier", "brier"]
