import threading

import pytest
from PySide6.QtWidgets import QFileDialog, QMenu

from studies import thinned
from workbench.analyses.study import request as study_request
from workbench.gui import study_dialog
from workbench.gui.study_dialog import StudyDialog
from workbench.system.bundled import studies


def open_study(user, start):
    (menu,) = (own for own in user.window.findChildren(QMenu) if own.title() == "&Studies")
    assert len(menu.actions()) == len(studies())
    user.pick(menu, next(entry.text() for entry in menu.actions() if entry.text().startswith(start)))
    return user.dialog


def statuses(dialog):
    return set(dialog.views.widget_of("sources").panel.content.frame["Status"])


@pytest.fixture
def choose_papers(user, shared, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(shared / "data/papers"))
    return lambda dialog: user.click(dialog.choose)


@pytest.mark.parametrize("name", studies())
def test_each_study_runs_in_the_window(user, choose_papers, tmp_path, name):
    dialog = StudyDialog(user.window, user.workspace, thinned(name, tmp_path))
    dialog.show()
    choose_papers(dialog)
    assert statuses(dialog) <= {"Found", "Left out"}
    user.click(dialog.run_bar.start)
    assert not dialog.errors.isVisible()
    published = dialog.views.widget_of("published")
    assert published.isVisible()
    assert published.panel.content.title == dialog.study.published[0].title
    grids = published.options["grid"].widget
    user.click(grids, grids.tabRect(1))
    assert published.panel.content.title == dialog.study.published[1].title
    for id, study_with_it, title in [
        ("replications", "tlbo", "Published"),
        ("trees", "comparative", "The tree"),
    ]:
        if name == study_with_it:
            widget = dialog.views.show_view(id)
            user.wait()
            assert widget.panel.content.title.startswith(title)
    tabs = (user.classify, user.workspace.cluster, user.workspace.compare)
    assert sum(len(tab.history.runs) for tab in tabs) == len(dialog.study.parts)


def test_the_folder_is_remembered(user, choose_papers):
    dialog = open_study(user, "Kyphosis")
    assert statuses(dialog) == {"Missing"}
    assert not dialog.run_bar.start.isEnabled()
    choose_papers(dialog)
    assert dialog.run_bar.start.isEnabled()
    dialog.reject()
    assert statuses(open_study(user, "TLBO")) == {"Found"}


def test_stop_then_a_run_on_the_bundled_tables_and_its_report(user, tmp_path, monkeypatch):
    dialog = open_study(user, "TLBO")
    assert statuses(dialog) == {"Bundled", "Missing"}
    user.click(dialog.run_bar.start, wait=False)
    user.click(dialog.run_bar.stop)
    assert dialog.found is None
    assert not dialog.save.isEnabled()

    user.click(dialog.run_bar.start)
    assert any("Diabetes" in text for text in dialog.notices.texts)
    monkeypatch.setattr(study_dialog, "ask_save_path", lambda *_: tmp_path / "study.html")
    user.click(dialog.save)
    assert "0.994" in (tmp_path / "study.html").read_text()
    assert dialog.run_bar.status.text() == "The report is saved."


def test_stop_keeps_the_finished_parts(user, monkeypatch):
    waiting, gate = threading.Event(), threading.Event()
    run_part = study_request.run_part
    finished = []

    def run_first_part_only(*arguments):
        if finished:
            waiting.set()
            gate.wait(60)
        finished.append(run_part(*arguments))
        return finished[-1]

    monkeypatch.setattr(study_request, "run_part", run_first_part_only)
    dialog = open_study(user, "TLBO")
    user.click(dialog.run_bar.start, wait=False)
    user.qtbot.waitUntil(waiting.is_set, timeout=120_000)
    user.click(dialog.run_bar.stop)
    gate.set()
    assert dialog.notices.texts[0].startswith("The study was stopped after")
    dialog.reject()
    user.wait()
    assert len(user.workspace.all_runs()) == 1
