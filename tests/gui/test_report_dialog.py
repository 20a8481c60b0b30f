"""The report from the window, and users' text in the window."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QMenu, QTableView, QTabWidget, QWidget

from tables import patients, saved
from workbench.display.view import Option
from workbench.gui.widgets.view_panel import OptionControl

ODD = "<b>R&D $x_1$"


@pytest.fixture
def ran(user, tmp_path):
    user.open(saved(patients(60), tmp_path / "ward.csv"))
    user.run("Linear discriminant")
    return user


def test_two_clicks_give_a_report_and_replace_no_file(ran, tmp_path):
    (tmp_path / "report.html").write_text("mine")
    ran.click(ran.workspace.report_button)
    ran.click(ran.dialog.save)
    assert (tmp_path / "report.html").read_text() == "mine"
    text = (tmp_path / "report (2).html").read_text("utf-8")
    assert "Classification of ward" in text
    assert "Predictions: " not in text
    assert ran.dialog.view.isVisible()


def test_runs_format_and_rows_can_be_chosen(ran, tmp_path):
    ran.click(ran.classify.run_bar.start)
    ran.click(ran.workspace.report_button)
    dialog = ran.dialog
    ran.click(dialog.runs.viewport(), dialog.runs.visualItemRect(dialog.runs.item(0)))
    dialog.rows.setChecked(True)
    ran.click(dialog.save)
    text = (tmp_path / "report.html").read_text("utf-8")
    assert "A report of 1 run." in text
    assert "Predictions: " in text
    ran.choose(dialog.format, "PDF")
    ran.click(dialog.save)
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")


def test_a_failure_is_shown_even_after_closing(ran, tmp_path):
    ran.click(ran.workspace.report_button)
    dialog = ran.dialog
    dialog.path = tmp_path / "absent" / "a.html"
    ran.click(dialog.save, wait=False)
    dialog.reject()
    ran.wait()
    assert "could not be saved" in ran.dialog.status.text()


def test_with_no_runs_it_says_what_to_do(heart):
    heart.click(heart.workspace.report_button)
    assert not heart.dialog.save.isEnabled()
    assert "Start a run" in heart.dialog.status.text()


def test_odd_names_are_never_markup_in_the_window(user, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 2)), columns=[ODD * 2, "=SUM(A1)"])
    frame[f"{ODD} class"] = [ODD, "<script>"] * 20
    user.open(saved(frame, tmp_path / "R&D.csv"))
    user.run("Logistic regression")
    for tabs in user.classify.findChildren(QTabWidget):
        for position in range(tabs.count()):
            tabs.setCurrentIndex(position)
            user.wait()

    labels = [own for own in user.window.findChildren(QLabel) if ODD in own.text()]
    assert {own.textFormat() for own in labels} == {Qt.TextFormat.PlainText}
    tips, role = [own.toolTip() for own in user.window.findChildren(QWidget)], Qt.ItemDataRole.ToolTipRole
    for model in filter(None, (grid.model() for grid in user.window.findChildren(QTableView))):
        for column in range(model.columnCount()):
            tips.append(model.headerData(column, Qt.Orientation.Horizontal, role))
            tips += [model.index(row, column).data(role) for row in range(model.rowCount())]
    assert any("&lt;b&gt;R&amp;D" in tip for tip in tips if tip)
    assert not any("<b>R" in tip or "<script>" in tip for tip in tips if tip)
    for menu in user.window.findChildren(QMenu):
        menu.aboutToShow.emit()
    entries = [entry.text() for menu in user.window.findChildren(QMenu) for entry in menu.actions()]
    assert any("R&&D" in text for text in entries)
    assert not any("R&D" in text for text in entries)


def test_an_ampersand_in_a_tab_is_no_shortcut(qtbot):
    control = OptionControl(
        Option(id="part", title="Part", offered=lambda subject: {"R&D": 0}, names_parts=True)
    )
    qtbot.addWidget(control.widget)
    control.offer(None)
    assert control.widget.tabText(0) == "R&&D"


def test_importance_and_subgroups_reach_the_report_once_they_were_opened(ran, tmp_path):
    ran.click(ran.workspace.report_button)
    ran.click(ran.dialog.save)
    ran.dialog.reject()
    ran.look_at("importance")
    subgroups = ran.look_at("subgroups").options["subgroups"].widget
    ran.choose(subgroups, "smoker")
    ran.click(ran.workspace.report_button)
    ran.click(ran.dialog.save)
    before, after = ((tmp_path / name).read_text("utf-8") for name in ("report.html", "report (2).html"))
    for words in (
        "Importance: Linear",
        "Subgroups by ward",
        "Subgroups by smoker",
        "--subgroups smoker --importance",
    ):
        assert words in after
        assert words not in before
