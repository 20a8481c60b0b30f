"""Saving, opening and recovering the window's work."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from projects import assert_same
from workbench.api import Validation, classify, open_table
from workbench.gui import projects, recovery
from workbench.gui.preferences import recent_files
from workbench.registry import ModelSpec, Registry
from workbench.store import container
from workbench.store.project_file import Project, load_project, save_project
from workbench.system.bundled import resource

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "version-1.wbproject"
HEART = resource("samples", "heart-disease.arff")
CRASH = """
import os, shutil, sys
from workbench.gui.recovery import Slot
slot = Slot.new()
shutil.copyfile(sys.argv[1], slot.file)
os._exit(9)
"""
ENDED_AT_ONCE = """
import os, signal, sys
from workbench.gui import launch, recovery

recovery.DELAY_MILLISECONDS = 10**8
signal.signal(signal.SIGHUP, signal.SIG_DFL)

class Window(launch.MainWindow):
    def __init__(self):
        super().__init__()
        self.ready.connect(self.run)

    def run(self):
        from workbench.api import classify, open_table

        self.workspace.adopted.connect(lambda: os.kill(os.getpid(), int(sys.argv[2])))
        self.workspace.adopt([classify(open_table(sys.argv[1]), ["lda"])], "Mine")

launch.MainWindow = Window
launch.launch(None)
"""


@pytest.fixture
def path(tmp_path, monkeypatch):
    """Return where the user chooses to save."""
    monkeypatch.setattr(projects, "ask_save_path", lambda *_: tmp_path / "work.wbproject")
    return tmp_path / "work.wbproject"


@pytest.fixture
def copies(private_home, monkeypatch):
    monkeypatch.setattr(recovery, "DELAY_MILLISECONDS", 0)
    monkeypatch.setattr(recovery, "REST", 0)
    return lambda: [file for file in private_home.glob("recovery/*/*.wbproject") if file.stat().st_size]


def edit(user, spec="first:n=60"):
    user.session.edit(spec)
    user.wait()


def save(user):
    user.pick(user.window._file_menu, "Save project")


def test_results_in_all_tabs_reopen_equal(start, path, tmp_path):
    user = start()
    table = Path(shutil.copy(HEART, tmp_path))
    space = user.workspace
    user.open(table)
    edit(user)
    user.session.set_steps(["scale"])
    space.compare.tables.set_tables([user.data, open_table(HEART)])
    space.cluster.seed.setText("4")
    for tab, specs in (
        (space.classify, ["c45", "knn:k=3"]),
        (space.cluster, ["fcm"]),
        (space.compare, ["lda"]),
    ):
        tab.picker.set_models(list(map(ModelSpec.parse, specs)))
    space.classify.validation.set(Validation(folds=3), 9)
    user.wait()
    for title, tab in (
        ("Classify", space.classify),
        ("Cluster", space.cluster),
        ("Compare", space.compare),
        ("Meta-learn", space.meta),
    ):
        user.go_to(title)
        user.click(tab.run_bar.start)
    space.classify.options.restore({"tune": True, "values": "options:rule=balanced"})
    assert user.window.windowTitle().startswith("heart-disease* ")
    save(user)
    assert user.window.windowTitle().startswith("work.wbproject ")
    table.unlink()

    later = start()
    later.open(path)
    assert len(later.workspace.all_runs()) == 4
    assert_same(space.project(), later.workspace.project())
    assert later.workspace.meta.isVisible()
    assert not later.window.projects.unsaved
    assert recent_files()[0] == str(path)
    assert later.classify.results.notices.texts == space.classify.results.notices.texts
    later.session.set_edits([])
    later.wait()
    assert len(later.data) == 297
    assert later.window.windowTitle().startswith("work.wbproject* ")


def test_version_1_opens_in_the_window(user):
    user.open(VERSION_1)
    assert user.classify.isVisible()
    assert user.window.height() == 720
    assert user.classify.options.tune.isChecked()
    assert [str(model) for model in user.classify.picker.models()] == ["logistic"]
    assert user.workspace.cluster.seed.text() == "7"
    for title in ("Preprocess", "Cluster", "Compare", "Meta-learn"):
        user.go_to(title)


def test_a_project_without_an_open_table_replaces_one_with(user, path):
    save_project(Project(compared=(open_table(HEART),)), path)
    user.open(VERSION_1)
    user.open(path)
    assert user.workspace.compare.isVisible()
    assert not user.session.has_table
    assert not user.workspace.all_runs()
    assert not user.classify.options.tune.isChecked()


def test_steps_and_models_that_are_not_installed_are_left_out(user, path):
    settings = {"classify": {"models": {"entries": [["lda:steps=[gone]", True], ["c45", True]]}}}
    save_project(Project(data=open_table(HEART), steps=("gone", "scale"), settings=settings), path)
    user.open(path)
    assert user.session.state.steps == ("scale",)
    assert [str(model) for model in user.classify.picker.models()] == ["c45"]
    assert "'gone'" in user.window.projects.notices.texts[0]


def test_a_merely_opened_table_closes_unasked(heart, question):
    assert heart.window.close()
    assert not question.asked


def test_cancel_keeps_the_work(heart, question):
    edit(heart)
    question.answers = ["Cancel", "Cancel"]
    assert not heart.window.close()
    heart.open(VERSION_1)
    assert (question.asked, len(heart.data)) == (2, 120)


def test_save_then_close(heart, question, path):
    edit(heart)
    question.answers = ["Save"]
    assert not heart.window.close()
    heart.wait()
    assert not heart.window.isVisible()
    assert len(load_project(path, heart.session.registry).data) == 120


def test_a_failed_save_keeps_the_window(heart, question, path):
    edit(heart)
    path.mkdir()
    question.answers = ["Save"]
    heart.window.close()
    heart.wait()
    assert heart.window.isVisible()
    assert heart.window.projects.unsaved
    assert "could not be saved" in heart.window.errors.message.text()


def test_a_damaged_project_leaves_the_open_work(heart, path):
    edit(heart)
    path.write_bytes(VERSION_1.read_bytes()[:5000])
    heart.open(path)
    assert "is damaged" in heart.window.errors.message.text()
    assert len(heart.data) == 120
    assert heart.window.projects.unsaved


def test_adopted_results_are_shown(user):
    result = classify(open_table(HEART), ["lda"])
    user.workspace.adopt([result], "A study")
    user.wait()
    assert user.classify.isVisible()
    assert user.classify.results.result is result
    assert "A study" in user.workspace.all_runs()[0][0]


def test_each_window_keeps_a_private_copy_until_it_is_saved_or_closed(heart, start, copies, path, qtbot):
    edit(heart)
    qtbot.waitUntil(lambda: len(copies()) == 1)
    if os.name == "posix":
        assert [kept.stat().st_mode & 0o077 for kept in (copies()[0], copies()[0].parent)] == [0, 0]
    other = start()
    assert not other.window.projects.offer.isVisible()
    other.open(HEART)
    edit(other, "first:n=10")
    qtbot.waitUntil(lambda: len(copies()) == 2)
    other.window.close()
    assert len(load_project(*copies(), heart.session.registry).data) == 120
    save(heart)
    qtbot.waitUntil(lambda: not copies())


def test_work_is_offered_after_a_crash(start, copies):
    subprocess.run([sys.executable, "-c", CRASH, VERSION_1], check=False)
    unanswered = start()
    second = start()
    assert unanswered.window.projects.offer.isVisible()
    assert not second.window.projects.offer.isVisible()
    unanswered.window.close()

    user = start()
    user.wait()
    user.click(user.window.projects.recover)
    assert len(user.workspace.all_runs()) == 5
    assert user.window.projects.unsaved
    assert not user.window.projects.offer.isVisible()
    assert len(copies()) == 1
    user.window.close()
    assert not copies()


def test_the_copy_can_be_deleted(start, copies):
    subprocess.run([sys.executable, "-c", CRASH, VERSION_1], check=False)
    user = start()
    user.wait()
    user.click(user.window.projects.forget)
    assert not copies()
    assert not user.window.projects.offer.isVisible()


@pytest.mark.skipif(os.name != "posix", reason="Windows ends a program without a signal")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_run_that_has_just_finished_survives_a_signal(name, copies):
    number = int(getattr(signal, name))
    command = [sys.executable, "-c", ENDED_AT_ONCE, HEART, str(number)]
    assert subprocess.run(command, check=False, timeout=120).returncode == 128 + number
    (result,) = load_project(*copies(), Registry.discover()).results
    assert result.models[0].name == "lda"


def test_work_that_the_user_discarded_is_not_kept_at_a_log_out(heart, copies):
    edit(heart)
    heart.window.keep_for_recovery()
    assert len(copies()) == 1
    heart.window.close()
    heart.window.keep_for_recovery()
    assert not copies()


@pytest.fixture
def late(heart, start, path):
    """Return a window with an edit, whose project has since gained a run in another window."""
    save(heart)
    late = start()
    late.open(path)
    heart.run("Linear discriminant")
    save(heart)
    edit(late)
    return late


def runs_in(path):
    return len(load_project(path, Registry.discover()).runs)


def test_a_second_window_saves_beside_the_firsts_runs(late, path, question, monkeypatch):
    question.answers = ["Save"]
    late.window.close()
    late.wait()
    assert late.window.isVisible()
    late.click(late.window.projects.keep_both)  # and gives the same name
    assert late.window.projects.unsaved
    assert runs_in(path) == 1

    other = path.with_name("other.wbproject")
    monkeypatch.setattr(projects, "ask_save_path", lambda *_: other)
    late.click(late.window.projects.keep_both)
    assert (runs_in(path), runs_in(other)) == (1, 0)
    assert not late.window.projects.conflict.isVisible()


def test_the_user_may_replace_them_and_then_the_first_window_is_asked(late, heart, path):
    save(late)
    late.click(late.window.projects.overwrite)
    assert runs_in(path) == 0
    edit(late, "first:n=50")
    save(late)
    assert not late.window.projects.unsaved
    save(heart)
    assert heart.window.projects.conflict.isVisible()
    assert runs_in(path) == 0


def test_the_window_stays_to_say_that_a_model_did_not_fit(heart, question, path, monkeypatch):
    heart.run("Linear discriminant")
    save_project(heart.workspace.project(), path)
    monkeypatch.setattr(container, "MOST_PARTS", len(container.PROJECT.read(path)[1]))
    question.answers = ["Save"]
    heart.window.close()
    heart.wait()
    assert heart.window.projects.notices.isVisible()
    assert runs_in(path) == 1
    assert heart.window.close()
    assert question.asked == 1


def test_removed_runs_come_back_in_their_places(heart):
    history = heart.classify.history
    heart.run("Linear discriminant")
    for _ in range(2):
        heart.click(heart.classify.run_bar.start)
    runs = list(history.runs)
    assert not history.undo.isVisible()
    history.box.setCurrentIndex(1)
    for _ in runs:
        heart.click(history.remove)
    assert not heart.workspace.all_runs()
    assert heart.classify.removal_is_next_to_undo

    heart.click(heart.classify.run_bar.start)
    (newest,) = history.runs
    for _ in runs:
        heart.click(history.undo)
    assert history.runs == [newest, *runs]
    assert heart.classify.results.result is runs[1].result
    assert not history.undo.isVisible()


def test_undo_takes_back_a_removal_and_then_the_edit_before_it(heart):
    edit(heart)
    heart.run("Linear discriminant")
    heart.click(heart.classify.history.remove)
    heart.pick(heart.window._edit_menu, "Undo")
    assert (len(heart.workspace.all_runs()), len(heart.data)) == (1, 120)
    heart.pick(heart.window._edit_menu, "Undo")
    assert (len(heart.workspace.all_runs()), len(heart.data)) == (1, 297)
