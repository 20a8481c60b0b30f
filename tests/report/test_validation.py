"""The report of a saved model on new patients."""

import html

import pandas as pd
import pytest
from sklearn.metrics import accuracy_score

from tables import patients, saved, table
from workbench import api
from workbench.cli.main import main


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("private-folder") / "ward.wbmodel"
    result = api.classify(
        table(patients(80)), "logistic", steps=["smote"], validation=api.Validation(folds=2)
    )
    api.save_model(result, result.models[0], path)
    return path


def report_of(model, frame, folder, *words):
    path = folder / "report.html"
    assert (
        main(["predict", str(model), str(saved(frame, folder / "new.csv")), "--report", str(path), *words])
        == 0
    )
    return html.unescape(path.read_text("utf-8"))


def test_an_external_validation_is_reported_without_patients_or_folders(model, tmp_path):
    frame = patients(40, seed=1)
    frame["ward"] = ["Smith's room", *frame["ward"][1:]]
    text = report_of(model, frame, tmp_path, "-o", str(tmp_path / "out.csv"))
    accuracy = accuracy_score(frame["outcome"], pd.read_csv(tmp_path / "out.csv")["Predicted"])
    assert f'<td>Accuracy</td><td class="number">{accuracy:.3f}</td>' in text
    for words in (
        "as fitted on 80 rows",
        "SMOTE",
        "rest on 40 rows",
        "workbench predict ward.wbmodel new.csv",
    ):
        assert words in text
    for words in ("Smith", "private-folder", str(tmp_path), "40 predictions"):
        assert words not in text


def test_patients_without_outcomes_are_listed_and_not_scored(model, tmp_path):
    text = report_of(model, patients(40, seed=1).drop(columns="outcome"), tmp_path, "--report-rows")
    assert "40 predictions" in text
    assert "No row could be scored." in text
    assert "External validation" not in text


def test_predictions_are_summed_up_and_repeated_without_their_file(model, tmp_path):
    registry = api.Registry.discover()
    path = saved(patients(40, seed=1), tmp_path / "new.csv")
    result = api.load_model(model, registry)[0].predict_file(path)
    (tmp_path / "new.csv").unlink()
    again = result.analysis.repeat(result, registry, None, None)
    assert len(result.figures()) == 40
    pd.testing.assert_frame_equal(again.figures(), result.figures())
    assert "AUC" in api.summary(result).index


def test_the_scores_of_a_few_patients_are_private(model, tmp_path):
    frame = patients(40, seed=1)
    frame["outcome"] = frame["outcome"].where(frame.index < 3)
    assert "<td>Accuracy</td>" not in report_of(model, frame, tmp_path)
    assert "<td>Accuracy</td>" in report_of(model, frame, tmp_path, "--report-rows")
