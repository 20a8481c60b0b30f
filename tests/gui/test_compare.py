import threading
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog

from tables import patients, saved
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
