import json
import os
import re
import shlex
import subprocess
import sys
import textwrap

import pytest
from PySide6.QtCore import QRect
from PySide6.QtWidgets import QApplication, QPushButton

from workbench.cli.main import main

THREE = ("Naive Bayes", "Logistic regression", "Support vector machine")
PLUGIN = """
import pathlib
import threading
from sklearn.dummy import DummyClassifier
from workbench.registry import Classifier

class Stuck(DummyClassifier):
    def fit(self, X, y):
        pathlib.Path(__file__).with_name("began").touch()
        threading.Event().wait(600)

def fail(settings, context):
    raise RuntimeError("out of <b>order</b>")

PLUGINS = [
    Classifier(id="stuck", title="Stuck", help="Never ends.", make=lambda settings, context: Stuck()),
    Classifier(id="faulty", title="Faulty", help="Always fails.", make=fail),
]
"""


@pytest.fixture
def awkward_plugins(private_home):
    (private_home / "plugins").mkdir()
    (private_home / "plugins" / "awkward.py").write_text(PLUGIN)


def press(user, text):
    user.click(next(b for b in user.classify.findChildren(QPushButton) if b.text() == text and b.isVisible()))


def test_a_sample_is_cross_validated_with_three_models_in_five_clicks(user):
    user.click(user.window.welcome.tiles[0])
    assert user.data.schema.target.name == "heart_disease"
    user.clicks = 0
    user.run(*THREE)
    assert user.clicks == 5

    results = user.classify.results
    scores = results.summary.content.frame.set_index("Model")
    assert set(scores.index) == {*THREE, "Majority baseline"}
    assert (scores.loc[list(THREE), "AUC"] > 0.85).all()
    assert scores.loc["Majority baseline", "AUC"] == 0.5
    assert results.confusion.matrix.content.frame.iloc[:, 1:].sum(axis=1).tolist() == [160, 137]


def test_a_cell_of_the_confusion_matrix_lists_its_rows(heart):
    heart.run("Naive Bayes")
    view = heart.classify.results.confusion
    heart.click_cell(view.matrix.grid, 1, 1)  # present, taken for absent
    listed = view.rows.content.frame
    assert len(listed) == view.matrix.content.frame.iloc[1, 1] > 0
    assert set(listed["Predicted"]) == {"absent"}
    assert set(heart.data.frame.loc[listed["Row"] - 1, "heart_disease"]) == {"present"}

    view.shares.setChecked(True)
    assert view.matrix.grid.cells.text(1, 1) == f"{len(listed) / 137:.1%}"


def test_every_view_of_a_result_has_content(heart):
    heart.run("Logistic regression")
    results = heart.classify.results
    heart.go_to("Scores", results.views)
    pills = results.views.currentWidget().bar
    for place, id in enumerate(
        ["intervals", "by-class", "by-fold", "subgroups", "differences", "predictions"]
    ):
        heart.click(pills, pills.tabRect(place))
        assert len(results.views.widget_of(id).panel.content.frame)
    heart.go_to("Model", results.views)
    assert len(results.views.widget_of("model").panel.content.frame) >= 13
    for id in ("roc", "precision-recall", "calibration", "decision-curve"):
        canvas = heart.look_at(id).panel.canvas
        heart.qtbot.waitUntil(lambda canvas=canvas: canvas.image is not None, timeout=60_000)
    assert "major_vessels" in heart.look_at("importance").panel.content.encoded("svg").decode()


def test_a_figure_gives_its_numbers(heart):
    heart.run("Logistic regression")
    view = heart.look_at("importance")
    view.numbers.setChecked(True)
    heart.wait()
    assert "major_vessels" in view.panel.content.frame["Attribute"].tolist()


def test_another_positive_class_needs_no_new_run(heart):
    heart.run("Naive Bayes")
    before = heart.classify.results.summary.content.frame.iloc[0]
    heart.choose(heart.workspace.positive, "absent")
    after = heart.classify.results.summary.content.frame.iloc[0]
    assert (after["Sensitivity"], after["Specificity"]) == (before["Specificity"], before["Sensitivity"])
    assert len(heart.classify.history.runs) == 1


def test_the_copied_command_gives_the_same_numbers(heart, capsys):
    heart.session.edit("drop:columns=[age,sex]")
    heart.session.set_steps(["select:k=5"])
    heart.go_to("Classify")
    heart.tick("Support vector machine")
    heart.classify.picker.form.fields["C"].widget.setText("10")
    result = heart.run()
    press(heart, "Copy command")

    assert main([*shlex.split(QApplication.clipboard().text())[1:], "--json"]) == 0
    (repeated,) = json.loads(capsys.readouterr().out)["results"]
    assert repeated["model"] == "svm:C=10"
    assert repeated["metrics"]["auc"]["value"] == result.metrics(result.models[0])["auc"]


def test_a_wrong_setting_is_named_and_nothing_runs(heart):
    heart.go_to("Classify")
    heart.tick("k-nearest neighbours")
    heart.classify.picker.form.fields["k"].widget.setText("many")
    assert heart.run("Naive Bayes") is None
    assert "'k' must be a whole number" in heart.classify.errors.message.text()


def test_history_brings_back_a_runs_table_and_settings(heart, inputs):
    first = heart.run("Naive Bayes")
    heart.open(inputs / "keel_ranges.dat")
    assert "another table" in heart.classify.results.notices.texts[0]
    heart.classify.validation.method.setCurrentText("Leave one out")
    heart.run("Linear discriminant")

    heart.classify.history.box.setCurrentIndex(1)
    press(heart, "Use its settings")
    assert heart.classify.results.result is first
    assert heart.data is first.data
    assert heart.classify.picker.list.ticked() == ["Naive Bayes"]
    assert heart.classify.validation.validation() == first.analysis.validation


def test_the_list_can_be_searched(heart):
    heart.go_to("Classify")
    picker = heart.classify.picker
    heart.qtbot.keyClicks(picker.search, "KNN")
    assert [item.text() for item in picker.list.entries() if not item.isHidden()] == ["k-nearest neighbours"]


def test_a_test_file_without_outcomes_shows_predictions(user, inputs):
    user.open(inputs / "no_target.train.arff")
    user.classify.validation.method.setCurrentText("Test file")
    user.classify.validation.set_test(str(inputs / "no_target.test.csv"))
    user.run("Logistic regression")
    expected = json.loads((inputs / "pairs.json").read_text())["no_target"]["predictions"]
    assert (
        user.classify.results.views.widget_of("predictions").panel.content.frame["Predicted"].tolist()
        == expected
    )


def test_a_failing_plugin_gives_a_notice_and_the_rest_runs(awkward_plugins, heart):
    result = heart.run("Faulty", "Naive Bayes")
    assert [bool(model.error) for model in result.models] == [True, False]
    assert any("out of <b>order</b>" in text for text in heart.classify.results.notices.texts)


def test_stop_frees_the_window_from_a_fit_that_never_ends(awkward_plugins, heart, private_home):
    heart.go_to("Classify")
    heart.tick("Stuck")
    bar = heart.classify.run_bar
    heart.click(bar.start, wait=False)
    heart.qtbot.waitUntil((private_home / "plugins" / "began").exists, timeout=60_000)
    heart.click(bar.stop, wait=False)
    assert bar.start.isEnabled()

    heart.classify.picker.set_models([])
    assert [model.name for model in heart.run("Naive Bayes").models] == ["naive-bayes"]


def test_closing_in_mid_run_exits_cleanly(awkward_plugins):
    script = """
        from PySide6.QtCore import QTimer
        from workbench.system.bundled import samples
        from workbench.gui import launch
        from workbench.registry import ModelSpec

        class Window(launch.MainWindow):
            def __init__(self):
                super().__init__()
                self.ready.connect(lambda: self.workspace.session.opened.connect(self.run))

            def run(self):
                tab = self.workspace.classify
                tab.picker.set_models([ModelSpec.parse("stuck")])
                tab.run_bar.job.progressed.connect(lambda: (print("running"), QTimer.singleShot(50, self.close)))
                tab.run_bar.start.click()

        launch.MainWindow = Window
        launch.launch(str(samples()[0].path))
    """
    command = [sys.executable, "-c", textwrap.dedent(script)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, env=os.environ)
    assert (done.returncode, done.stdout.split()[:1]) == (0, ["running"])
    assert "Traceback" not in done.stderr


def test_a_tree_is_drawn_and_zooms(heart):
    heart.run("C4.5 tree")
    heart.go_to("Model", heart.classify.results.views)
    view = heart.classify.results.views.widget_of("model")
    canvas = view.panel.canvas
    heart.qtbot.waitUntil(lambda: canvas.image is not None, timeout=60_000)
    before, picture = canvas.viewport.zoom, canvas.image
    press(heart, "Zoom in")
    heart.qtbot.waitUntil(lambda: canvas.image != picture, timeout=60_000)
    assert canvas.viewport.zoom > before
    tree = view.panel.content
    assert "thallium_scan = normal" in tree.chart().encoded("svg", tree.full_inches).decode()

    parts = view.options["part"].widget
    heart.click(parts, parts.tabRect(1))
    assert view.panel.content.frame["Rows"].sum() == 297


def test_a_models_grid_can_be_edited(heart):
    heart.go_to("Classify")
    heart.tick("Support vector machine")
    tab = heart.classify
    heart.click(tab.picker.values_to_try)
    lines = heart.dialog.form.fields
    assert lines["C"].widget.text() == "0.1, 1, 10, 100"
    lines["C"].widget.setText("1, much")
    heart.click(heart.dialog.submit_button)
    assert "must be a number" in heart.dialog.problem.text()
    lines["C"].widget.setText("1, 10")
    lines["gamma"].widget.setText("0.01, 0.1")
    heart.click(heart.dialog.submit_button)

    result = heart.run()
    assert "svm:tune=grid(C=[1,10],gamma=[0.01,0.1])" in result.analysis.command()
    heart.go_to("Tuning", tab.results.views)
    assert "optimistic" in tab.results.views.widget_of("tuning").panel.note.text()
    assert len(heart.look_at("chosen-settings").panel.content.frame) == 11


def test_a_decision_rule_is_set_under_options(heart):
    heart.go_to("Classify")
    heart.click(heart.classify.options.more)
    heart.dialog.form.fields["rule"].widget.setCurrentText("sensitivity")
    heart.dialog.form.fields["sensitivity"].widget.setText("0.95")
    heart.click(heart.dialog.submit_button)
    result = heart.run("Naive Bayes")
    assert result.metrics(result.models[0])["sensitivity"] == pytest.approx(0.95, abs=0.03)


def test_the_threshold_slider_needs_no_new_run(heart):
    result = heart.run("Logistic regression")
    view = heart.classify.results.confusion
    before, risks = view.matrix.content.frame, result.models[0].scores.prediction.probabilities[:, 1]
    view.threshold.slider.setValue(20)
    assert view.matrix.content.frame["present"].sum() == (risks >= 0.2).sum()
    press(heart, "Reset")
    assert view.matrix.content.frame.equals(before)


def test_the_scores_can_be_shown_with_their_intervals(heart):
    heart.run("Naive Bayes")
    heart.classify.results.intervals.setChecked(True)
    heart.wait()
    assert re.fullmatch(
        r"0\.8\d\d \(0\.7\d to 0\.8\d\)", heart.classify.results.summary.grid.cells.text(0, 1)
    )


def test_tuning_takes_one_more_click_and_comes_back_with_the_run(heart):
    heart.go_to("Classify")
    tab = heart.classify
    heart.click(tab.options.tune, QRect(0, 0, 20, tab.options.tune.height()))
    result = heart.run("k-nearest neighbours")
    assert len(result.models[0].search.scores) == 6
    tab.options.tune.setChecked(False)
    press(heart, "Use its settings")
    assert tab.options.applied(tab.picker.models()) == result.analysis.models
