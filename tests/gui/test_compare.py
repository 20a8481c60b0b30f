import threading
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog

from tables import measurements, patients, saved, table
from workbench.gui import projects
from workbench.gui.preferences import preferences
from workbench.registry import Classifier, ModelSpec

SIX = (
    "Naive Bayes",
    "k-nearest neighbours",
    "C4.5 tree",
    "Logistic regression",
    "Linear discriminant",
    "STAC",
)


@pytest.fixture
def tab(user, tmp_path, monkeypatch):
    """Compare, reached from the first screen, with a folder of tables added."""
    for seed in range(5):
        saved(patients(50 + seed, seed), tmp_path / f"site{seed}.csv")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    user.click(user.window.welcome.compare_button)
    user.pick(user.workspace.compare.tables.menu, "A folder…")
    return user.workspace.compare


def opened(user, tab, id):
    """Return the widget of a view, once it is in sight and made."""
    widget = tab.results.views.show_view(id)
    user.wait()
    return widget


def test_six_models_on_a_folder_with_friedman_and_holm(user, tab):
    user.tick(*SIX, picker=tab.picker)
    user.click(tab.run_bar.start)
    assert user.clicks + 2 <= 10  # the menu and its entry are two more
    results = tab.results
    scores = results.grid.scores
    assert scores.content.frame.shape == (6, 7)
    assert "Friedman" in results.verdict.text()

    before = scores.content.frame.iloc[0, 1]
    user.choose(results.criterion.widget, "AUC")
    assert scores.content.frame.iloc[0, 1] != before
    assert len(tab.history.runs) == 1
    user.click_cell(scores.grid, 2, 1)
    assert results.grid.cell_table.content.frame.iloc[:, 1:].to_numpy().sum() == 52
    for id, rows in (("control", 5), ("pairs", 15)):
        assert len(opened(user, tab, id).panel.content.frame) == rows
    diagram = opened(user, tab, "ranks").panel
    user.qtbot.waitUntil(lambda: diagram.canvas.image is not None, timeout=60_000)


def test_a_table_has_its_own_target_and_edits_and_the_other_cells_are_kept(user, tab):
    user.tick(*SIX[:2], picker=tab.picker)
    user.click(tab.run_bar.start)
    tab.tables.list.setCurrentRow(0)
    user.choose(tab.tables.target, "smoker")
    user.click(tab.tables.edit)
    assert user.preprocess.isVisible()
    user.session.edit("first:n=10")
    user.go_to("Compare")
    user.pick(tab.tables.menu, "The open table, with its edits")
    user.click(tab.run_bar.start)

    first = tab.results.result.tables[0].data
    assert (first.schema.target.name, len(first), len(tab.results.result.tables)) == ("smoker", 20, 5)
    assert any(text.startswith("8 cells came from") for text in tab.results.notices.texts)


def test_scores_from_elsewhere_are_tested(user, tab, monkeypatch):
    path = Path(__file__).parents[1] / "reference" / "stac-vs-standard.csv"
    monkeypatch.setattr("workbench.gui.compare.tab.ask_open_path", lambda *_: str(path))
    user.pick(tab.tables.menu, "Scores from elsewhere…")
    ranks = opened(user, tab, "ranks")
    user.click(ranks.numbers)
    assert ranks.panel.grid.cells.text(0, 0) == "STAC"
    user.choose(tab.results.criterion.widget, "Lower is better")
    assert ranks.panel.content.frame["Model"].iloc[-1] == "STAC"
    assert tab.history.current.choices.last_picks == {"higher_is_better": False}
    assert not tab.results.learn.isVisible()


def test_the_report_is_told_the_score_and_the_control(user, tab):
    user.tick(*SIX[:3], picker=tab.picker)
    user.click(tab.run_bar.start)
    user.choose(tab.results.criterion.widget, "AUC")
    against = opened(user, tab, "control")
    user.choose(against.options["control"].widget, "Naive Bayes")
    assert against.panel.content.title == "Against Naive Bayes"
    assert not against.options["metric"].widget.isVisible()
    run = tab.history.current
    assert run.result.analysis.flags(run.result, run.choices) == [
        "--metric",
        "auc",
        "--control",
        "naive-bayes",
    ]


def test_the_tab_follows_tables_whose_outcome_is_a_number(user, tab):
    user.tick("k-nearest neighbours", "Naive Bayes", picker=tab.picker)
    tab.tables.set_tables([table(patients()), *(table(measurements(60, seed)) for seed in range(3))])
    assert [model.algorithm.id for model in tab.picker.models()] == ["knn"]
    assert "1 model on 3 of 4 tables" in tab.run_bar.status.text()
    user.tick("Linear regression", picker=tab.picker)
    user.click(tab.run_bar.start)

    results = tab.results
    box = results.criterion.widget
    assert [box.itemText(position) for position in range(box.count())] == ["R²", "RMSE", "MAE"]
    assert any("Its target holds classes" in text for text in results.notices.texts)
    user.choose(box, "RMSE")
    scores = results.grid.scores
    assert scores.grid.cells.index(0, 1).data() == "left out"
    assert scores.content.frame.iloc[-1]["Linear regression"] == 3
    user.click_cell(scores.grid, 1, 1)
    assert results.grid.cell_chart.content.title == "Predicted against observed"
    assert not results.grid.cell_table.isVisible()
    assert not results.learn.isEnabled()
    assert "needs classes" in results.learn.toolTip()


def add_gated_model(registry, gate):
    """Adds a model that waits at the gate on any table but the first."""
    lda = registry.configure(Classifier.kind, "lda").plugin

    def make(settings, context):
        if 45 < context.rows < 100:
            gate.wait(60)
        return lda.make(settings, context)

    registry.add(replace(lda, id="gated", make=make))


def test_stop_keeps_the_history_and_a_project_keeps_the_finished_cells(
    user, tab, start, tmp_path, monkeypatch
):
    preferences().setValue("workers", "1")
    user.tick("Naive Bayes", picker=tab.picker)
    user.click(tab.run_bar.start)
    earlier = tab.results.result
    gate = threading.Event()
    add_gated_model(user.session.registry, gate)
    models = (ModelSpec.parse("gated"),)
    monkeypatch.setattr(tab.picker, "models", lambda: models)
    user.click(tab.run_bar.start, wait=False)
    user.qtbot.waitUntil(lambda: tab.results.result.waiting == 4, timeout=60_000)
    user.click(tab.run_bar.stop)
    gate.set()
    assert tab.history.isVisible()
    assert tab.history.current is None
    assert "4 cells left" in tab.history.box.placeholderText()
    tab.history.box.setCurrentIndex(0)
    assert tab.results.result is earlier

    monkeypatch.setattr(projects, "ask_save_path", lambda *_: tmp_path / "work.wbproject")
    user.pick(user.window._file_menu, "Save project")
    later = start()
    add_gated_model(later.session.registry, gate)
    later.open(tmp_path / "work.wbproject")
    assert not later.window.projects.unsaved
    resumed = later.workspace.compare
    monkeypatch.setattr(resumed.picker, "models", lambda: models)
    later.click(resumed.run_bar.start)
    assert any(text.startswith("1 cell came from") for text in resumed.results.notices.texts)
    assert not resumed.unfinished_cells
