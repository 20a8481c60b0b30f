"""The Preprocess tab: edits, steps, and the views of the open table."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tables import saved
from workbench.data.schema import Kind, Role
from workbench.gui.preprocess.columns import KIND, ROLE
from workbench.gui.widgets import panels


def test_kind_and_role_change_in_the_columns_table_and_undo_in_turn(heart):
    columns = heart.preprocess.columns
    recipe = heart.preprocess.recipe
    heart.click_cell(columns.grid, 0, ROLE)
    heart.pick(columns.menu, "ignored")
    heart.click_cell(columns.grid, 0, KIND)
    heart.pick(columns.menu, "nominal")

    def age():
        return heart.data.schema["age"].kind, heart.data.schema["age"].role

    assert age() == (Kind.NOMINAL, Role.IGNORED)
    assert recipe.edits.entries.count() == 2
    heart.click(recipe.undo)
    assert age() == (Kind.NUMERIC, Role.IGNORED)
    heart.click(recipe.undo)
    assert age() == (Kind.NUMERIC, Role.INPUT)
    assert not recipe.undo.isEnabled()
    heart.click(recipe.redo)
    assert columns.grid.cells.text(0, ROLE) == "ignored"


def test_an_edit_that_is_refused_keeps_its_dialog_open(heart):
    heart.pick(heart.preprocess.recipe.edits.menu, "Select rows by condition…")
    fields = heart.dialog.form.fields
    fields["test"].widget.setCurrentText("at-least")
    fields["values"].widget.setText("old")
    heart.click(heart.dialog.submit_button)
    assert "needs a number" in heart.dialog.problem.text()

    ages = heart.data.frame["age"]
    fields["values"].widget.setText("60")
    heart.click(heart.dialog.submit_button)
    assert heart.dialog is None
    assert len(heart.data) == (ages >= 60).sum()


def test_labels_are_merged_by_ticking_them(heart):
    heart.pick(heart.preprocess.recipe.edits.menu, "Recode or merge labels…")
    form = heart.dialog.form
    form.fields["column"].widget.setCurrentText("thallium_scan")
    for item in form.fields["labels"].widget.entries():
        if item.text() != "normal":
            item.setCheckState(Qt.CheckState.Checked)
    form.fields["to"].widget.setText("defect, any")
    heart.click(heart.dialog.submit_button)
    assert heart.data.frame["thallium_scan"].value_counts().to_dict() == {"normal": 164, "defect, any": 133}


def test_an_earlier_edit_can_be_removed(heart):
    for spec in ("drop:columns=age", "first:n=10"):
        heart.session.edit(spec)
    heart.wait()
    heart.preprocess.recipe.edits.entries.setCurrentRow(0)
    heart.click(heart.preprocess.recipe.edits.entries.remove)
    assert "age" in heart.data.schema
    assert len(heart.data) == 20


def test_target_and_positive_class_are_chosen_above_the_tabs(heart):
    heart.choose(heart.workspace.target, "sex")
    heart.choose(heart.workspace.positive, "male")
    assert (heart.data.schema.target.name, heart.data.positive) == ("sex", "male")
    assert heart.data.schema["heart_disease"].role is Role.INPUT


def test_the_data_sorts_by_a_column(heart):
    grid = heart.look_at("data", heart.preprocess).panel.grid
    ages = heart.data.frame["age"]
    for expected in (ages.min(), ages.max(), ages.iloc[0]):
        grid.horizontalHeader().sectionClicked.emit(1)
        heart.wait()
        assert float(grid.cells.text(0, 1)) == expected


@pytest.mark.parametrize("view", ["box-plots", "scatter-matrix", "correlations"])
def test_a_figure_is_drawn_and_saved(heart, view, tmp_path, monkeypatch):
    panel = heart.look_at(view, heart.preprocess).panel
    heart.qtbot.waitUntil(lambda: panel.canvas.image is not None, timeout=60_000)
    monkeypatch.setattr(panels, "ask_save_path", lambda *_: tmp_path / "figure.svg")
    panel.save()
    heart.wait()
    assert "cholesterol" in (tmp_path / "figure.svg").read_text()


def test_a_table_is_copied_for_a_spreadsheet(heart):
    heart.preprocess.columns.copy()
    heart.wait()
    assert QApplication.clipboard().text().splitlines()[1].startswith("age\tnumeric\tinput\t0\t41")


def test_a_step_is_previewed_but_leaves_the_table_alone(heart):
    heart.pick(heart.preprocess.recipe.steps.menu, "Oversample")
    assert heart.look_at("after-steps", heart.preprocess).panel.grid.cells.rowCount() == 2 * 160
    assert len(heart.data) == 297


def test_keeping_the_top_of_the_ranking_finds_nothing_in_noise(user, tmp_path):
    rng = np.random.default_rng(5)
    noise = pd.DataFrame(rng.normal(size=(120, 600))).add_prefix("x").assign(outcome=["ill", "well"] * 60)
    noise.to_csv(tmp_path / "noise.csv", index=False)
    user.open(tmp_path / "noise.csv")
    user.go_to("Ranking", user.preprocess.views)
    user.preprocess.ranking.top.setValue(20)
    user.click(user.preprocess.ranking.keep)
    assert user.session.state.steps == ("select:k=20",)
    assert len(user.data.schema.inputs) == 600

    result = user.run("Naive Bayes")
    assert result.metrics(result.models[0])["auc"] == pytest.approx(0.5, abs=0.15)


@pytest.fixture
def measured(user, tmp_path):
    """Return a user with a table whose outcome is a number."""
    rng = np.random.default_rng(3)
    frame = pd.DataFrame(rng.normal(size=(100, 3)), columns=["age", "weight", "glucose"])
    frame["hba1c"] = (7 + frame["glucose"] + rng.normal(size=100) / 2).round(1)
    frame["stage"] = rng.integers(1, 5, 100)
    user.open(saved(frame, tmp_path / "clinic.csv"))
    user.choose(user.workspace.target, "hba1c")
    return user


def test_a_numeric_outcome_has_bands_and_no_positive_class(measured):
    assert measured.workspace.kind.currentText() == "as a number"
    assert not measured.workspace.positive.isVisible()
    assert len(measured.preprocess.columns.legend.names) == 5
    assert measured.look_at("outcome", measured.preprocess).panel.content.title == "Distribution of hba1c"
    assert measured.look_at("ranking", measured.preprocess).panel.grid.cells.text(0, 1) == "glucose"
    assert measured.preprocess.views.count() <= 7


def test_a_target_of_numbers_is_taken_as_classes_or_as_a_number_at_will(measured):
    workspace = measured.workspace
    question = measured.preprocess.question
    measured.preprocess.recipe.ask_question()
    measured.choose(workspace.target, "stage")
    assert (question.kind.currentText(), question.positive.isVisible()) == ("as classes", True)
    measured.choose(question.kind, "as a number")
    assert measured.data.schema.target.kind is Kind.NUMERIC
    assert (workspace.kind.currentText(), question.positive.isVisible()) == ("as a number", False)
    measured.choose(workspace.kind, "as classes")
    assert list(measured.data.class_counts) == ["1", "2", "3", "4"]
    assert workspace.positive.isVisible()


def test_a_target_of_words_offers_no_choice_of_kind(heart):
    assert not heart.workspace.kind.isVisible()


def test_resampling_says_that_it_needs_classes(measured):
    measured.pick(measured.preprocess.recipe.steps.menu, "Oversample")
    assert "needs classes" in measured.window.errors.message.text()
    assert not measured.session.state.steps

    measured.choose(measured.workspace.target, "stage")
    measured.pick(measured.preprocess.recipe.steps.menu, "Oversample")
    measured.choose(measured.workspace.target, "hba1c")
    assert "needs classes" in measured.look_at("after-steps", measured.preprocess).panel.message.text()


def test_the_open_table_is_reported_with_what_was_chosen_in_its_views(measured, tmp_path):
    measured.choose(measured.look_at("ranking", measured.preprocess).options["ranker"].widget, "Extra trees")
    correlations = measured.look_at("correlations", measured.preprocess)
    correlations.list_columns()
    correlations.ticks.item(1).setCheckState(Qt.CheckState.Unchecked)
    measured.click(measured.workspace.report_button)
    dialog = measured.dialog
    measured.click(dialog.runs.viewport(), dialog.runs.visualItemRect(dialog.runs.item(0)))
    measured.click(dialog.save)
    text = (tmp_path / "report.html").read_text("utf-8")
    assert "Description of clinic" in text
    assert "ranked by extra trees" in text
    assert "--rank-by extra-trees --correlations hba1c --correlations weight" in text
