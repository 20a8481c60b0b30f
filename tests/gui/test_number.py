"""Predicting a number in the window, from the choice of the target to the project and the report."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QApplication, QPushButton
from sklearn.metrics import mean_absolute_error, r2_score

from projects import assert_same
from workbench.cli.main import main
from workbench.gui import projects
from workbench.gui.predict import view as predict_view
from workbench.gui.predict.window import ModelWindow

LINEAR = "Linear regression"
LOGISTIC = "Logistic regression"


@pytest.fixture
def clinic(tmp_path):
    """Return a file in which HbA1c has its unit in each cell, one limit and one gap."""
    random = np.random.default_rng(0)
    glucose = random.normal(130, 25, 80).round()
    hba1c = 3 + 0.03 * glucose + random.normal(0, 0.3, 80)
    frame = pd.DataFrame(
        {
            "glucose": glucose,
            "age": random.integers(30, 85, 80),
            "hba1c": [f"{value:.1f} %" for value in hba1c],
            "admitted": random.choice(["no", "yes"], 80),
        }
    )
    frame.loc[hba1c.argmax(), "hba1c"] = ">9 %"
    frame.loc[hba1c.argmin(), "hba1c"] = ""
    frame.to_csv(tmp_path / "clinic.csv", index=False)
    return tmp_path / "clinic.csv"


@pytest.fixture
def researcher(user, clinic):
    user.open(clinic)
    choose_target(user, "hba1c")
    return user


def choose_target(user, name):
    user.choose(user.workspace.target, name)


def press(user, text):
    buttons = user.classify.findChildren(QPushButton)
    user.click(next(button for button in buttons if button.text() == text and button.isVisible()))


def offered_models(user):
    return {item.text() for item in user.classify.picker.list.entries()}


def score_titles(user):
    return list(user.classify.results.summary.content.frame.columns[1:])


def show_run(user, position):
    box = user.classify.history.box
    user.choose(box, box.itemText(position))


def fill_in(user, form, **texts):
    for name, text in texts.items():
        form.fields[name].setText(text)
    user.wait()


def test_the_scores_are_those_of_the_listed_predictions(researcher):
    researcher.run(LINEAR)
    assert LOGISTIC not in offered_models(researcher)
    assert not researcher.workspace.positive.isVisible()
    assert score_titles(researcher) == ["R²", "RMSE", "MAE"]

    scores = researcher.classify.results.summary.content.frame.set_index("Model")
    listed = researcher.look_at("predictions").panel.content.frame
    assert list(scores.index) == [LINEAR, "Mean baseline"]
    assert len(listed) == 79
    assert scores.loc[LINEAR, "R²"] == pytest.approx(r2_score(listed.Observed, listed.Predicted))
    assert scores.loc[LINEAR, "MAE"] == pytest.approx(mean_absolute_error(listed.Observed, listed.Predicted))

    for id in ("observed", "residuals", "bland-altman", "importance"):
        canvas = researcher.look_at(id).panel.canvas
        researcher.qtbot.waitUntil(lambda canvas=canvas: canvas.image is not None, timeout=60_000)


def test_the_copied_command_gives_the_same_numbers(researcher, capsys):
    result = researcher.run(LINEAR)
    press(researcher, "Copy command")
    assert main([*shlex.split(QApplication.clipboard().text())[1:], "--json"]) == 0
    (repeated,) = json.loads(capsys.readouterr().out)["results"]
    assert repeated["metrics"]["rmse"]["value"] == result.metrics(result.models[0])["rmse"]


def test_a_saved_model_answers_as_the_form_did(researcher, tmp_path, monkeypatch):
    monkeypatch.setattr(predict_view, "ask_save_path", lambda *_: tmp_path / "hba1c.wbmodel")
    researcher.run(LINEAR)
    view = researcher.classify.results.predict
    researcher.go_to("Predict", researcher.classify.results.views)
    fill_in(researcher, view.patient, glucose="150", age="60")
    answer = view.patient.answer.content.frame
    value, low, high = answer.iloc[0]
    assert value == pytest.approx(3 + 0.03 * 150, abs=0.2)
    assert low < value < high

    researcher.click(view.save_button)
    researcher.open(tmp_path / "hba1c.wbmodel")
    form = researcher.window.findChild(ModelWindow).view.patient
    fill_in(researcher, form, glucose="150", age="60")
    pd.testing.assert_frame_equal(form.answer.content.frame, answer)


def test_the_form_warns_that_the_interval_ignores_unknown_inputs(researcher):
    researcher.run(LINEAR)
    form = researcher.classify.results.predict.patient
    researcher.go_to("Predict", researcher.classify.results.views)
    form.fields["admitted"].setCurrentText("no")
    fill_in(researcher, form, age="60")
    assert "may be too narrow" in form.caution.text()
    fill_in(researcher, form, glucose="150")
    assert "may be too narrow" not in form.caution.text()


def test_runs_of_both_outcomes_share_a_history_and_a_project(
    researcher, start, tmp_path, monkeypatch, capsys
):
    path = tmp_path / "both.wbproject"
    monkeypatch.setattr(projects, "ask_save_path", lambda *_: path)
    researcher.run(LINEAR)
    choose_target(researcher, "admitted")
    assert score_titles(researcher) == ["R²", "RMSE", "MAE"]
    researcher.run(LOGISTIC)
    assert "AUC" in score_titles(researcher)
    researcher.pick(researcher.window._file_menu, "Save project")

    later = start()
    later.open(path)
    assert_same(researcher.workspace.project(), later.workspace.project())
    for position, target, model, score in [(1, "hba1c", "linear", "R²"), (0, "admitted", "logistic", "AUC")]:
        show_run(later, position)
        assert score in score_titles(later)
        press(later, "Use its settings")
        assert later.data.schema.target.name == target
        assert [str(ticked) for ticked in later.classify.picker.models()] == [model]

    report = tmp_path / "both.html"
    assert main(["run", str(path), "--report", str(report), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["equal"]
    assert "Regression of clinic" in report.read_text("utf-8")
