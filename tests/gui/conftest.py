import gc
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from workbench.gui import projects
from workbench.gui.jobs import Job
from workbench.gui.window import MainWindow


class User:
    """Works the window with the mouse, and counts the clicks."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.clicks = qtbot, window, 0
        self.workspace = window.workspace
        self.session = self.workspace.session
        self.preprocess, self.classify = self.workspace.preprocess, self.workspace.classify

    @property
    def data(self):
        return self.session.state.data

    @property
    def dialog(self):
        return next((each for each in self.window.findChildren(QDialog) if each.isVisible()), None)

    def wait(self):
        """Until no work is left, including work that finished work has started."""
        for _ in range(2):
            self.qtbot.waitUntil(
                lambda: not any(j.running for j in self.window.findChildren(Job)), timeout=120_000
            )
            self.qtbot.wait(5)

    def click(self, widget, rect=None, wait=True):
        assert widget.isVisible()
        assert widget.isEnabled()
        self.clicks += 1
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=(rect or widget.rect()).center())
        if wait:
            self.wait()

    def click_cell(self, grid, row, column):
        self.click(grid.viewport(), grid.visualRect(grid.model().index(row, column)))

    def open(self, path):
        self.window.open_file(str(path))
        self.wait()

    def go_to(self, title, tabs=None):
        bar = tabs.tabBar() if tabs else self.workspace.tabs
        self.click(bar, bar.tabRect([bar.tabText(n) for n in range(bar.count())].index(title)))

    def look_at(self, id, results=None):
        """Brings a view into sight, and returns its widget."""
        widget = (results or self.classify.results).views.show_view(id)
        self.wait()
        return widget

    def tick(self, *titles, picker=None):
        ticks = (picker or self.classify.picker).list
        for title in titles:
            (item,) = ticks.findItems(title, Qt.MatchFlag.MatchExactly)
            ticks.scrollToItem(item)
            self.click(ticks.viewport(), ticks.visualItemRect(item))

    def choose(self, box, text):
        box.setCurrentText(text)
        assert box.currentText() == text
        box.activated.emit(box.currentIndex())
        self.wait()

    def pick(self, menu, text):
        next(entry for entry in menu.actions() if entry.text() == text).trigger()
        menu.hide()
        self.wait()

    def run(self, *titles):
        self.go_to("Classify")
        self.tick(*titles)
        self.click(self.classify.run_bar.start)
        return self.classify.results.result


@pytest.fixture(autouse=True)
def question(monkeypatch):
    """Stands in for the question about unsaved work. It gives its `answers` in turn, and then discards."""
    question = SimpleNamespace(answers=[], asked=0)

    def answer(parent):
        question.asked += 1
        return projects.Answer[question.answers.pop(0) if question.answers else "Discard"]

    monkeypatch.setattr(projects, "ask_to_save", answer)
    return question


@pytest.fixture
def start(qtbot):
    """Opens the window. As in the program, garbage is collected on the GUI thread only."""

    def start():
        window = MainWindow()
        qtbot.addWidget(window)
        window.resize(1280, 720)
        with qtbot.waitSignal(window.ready, timeout=120_000):
            window.show()
        return User(qtbot, window)

    gc.disable()
    yield start
    gc.enable()


@pytest.fixture
def user(start):
    return start()


@pytest.fixture
def heart(user):
    user.click(user.window.welcome.tiles[0])
    return user
