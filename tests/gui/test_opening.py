"""Starting the window, and opening tables in it."""

import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QLabel, QPushButton

from workbench.api import open_table
from workbench.display.theme import DARK, LIGHT
from workbench.gui import workspace
from workbench.gui.preferences import recent_files
from workbench.gui.style import current_theme
from workbench.system.bundled import samples


def test_the_window_can_show_before_any_heavy_library_loads():
    code = "import sys, workbench.cli.main, workbench.gui.launch; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "pandas", "sklearn", "matplotlib"} & set(loaded.split())


@pytest.mark.parametrize("sample", samples(), ids=lambda sample: sample.file)
def test_samples_are_as_the_first_screen_describes_them(sample):
    data = open_table(sample.path)
    assert len(data) == sample.rows
    assert bool(data.schema.target.labels) == sample.has_classes


def test_a_csv_opens_with_its_outcome_set(user, inputs, monkeypatch):
    path = str(inputs / "csv_semicolon_decimal_comma.csv")
    monkeypatch.setattr("workbench.gui.window.ask_open_path", lambda *_: path)
    user.click(user.window.welcome.open_button)
    assert (user.workspace.target.currentText(), user.workspace.positive.currentText()) == ("outcome", "ill")
    shown = " ".join(each.text() for each in user.preprocess.recipe.findChildren(QLabel))
    assert "semicolon" in shown
    assert "decimal comma" in shown
    assert recent_files() == [path]


def test_a_dropped_file_opens_and_is_offered_at_the_next_start(start, inputs):
    user = start()
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(inputs / "keel_ranges.dat")])
    none = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    user.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, dropped, *none))
    user.wait()
    assert len(user.data) == 20

    later = start()
    later.click(
        next(b for b in later.window.welcome.findChildren(QPushButton) if b.text() == "keel_ranges.dat")
    )
    assert later.data.name == "keel_ranges"


def test_a_broken_file_is_refused_and_the_open_table_stays(heart, inputs):
    before = heart.data
    heart.open(inputs / "csv_ragged_row.csv")
    assert heart.window.errors.isVisible()
    assert "14" in heart.window.errors.message.text()
    assert heart.data is before


def test_a_guess_about_the_file_can_be_changed(user, tmp_path):
    path = tmp_path / "years.csv"
    path.write_text("2020,2021,1\n" + "".join(f"{n},{n * n % 7},{n % 2}\n" for n in range(30)))
    user.open(path)
    user.click(next(b for b in user.preprocess.findChildren(QPushButton) if b.text() == "Reading options…"))
    for first_row, rows in (("column names", 30), ("data", 31)):
        if not user.dialog:
            user.workspace.preprocess.recipe.ask_reading()
        user.dialog.form.fields["header"].widget.setCurrentText(first_row)
        user.click(user.dialog.submit_button)
        assert user.dialog is None
        assert len(user.data) == rows


@pytest.mark.parametrize("ending", ["csv", "arff"])
def test_the_edited_table_is_saved(heart, tmp_path, monkeypatch, ending):
    heart.session.edit("drop:columns=age")
    heart.wait()
    monkeypatch.setattr(workspace, "ask_save_path", lambda *_: tmp_path / f"out.{ending}")
    heart.workspace.save_table()
    heart.wait()
    saved = open_table(tmp_path / f"out.{ending}")
    assert saved.schema.columns == heart.data.schema.columns
    assert saved.frame.equals(heart.data.frame)


def test_the_appearance_can_be_switched(heart):
    view = next(entry.menu() for entry in heart.window.menuBar().actions() if entry.text() == "&View")
    for name, theme in (("Dark", DARK), ("Light", LIGHT)):
        heart.pick(view, name)
        assert current_theme() is theme
