"""One view in the window, with a box for each of its options."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QTabBar, QWidget

from workbench.display.chart import Chart
from workbench.display.table import Table
from workbench.display.trees import TreeDrawing
from workbench.display.view import Figure, Option, Subject, View
from workbench.engine import Control
from workbench.gui.jobs import Job
from workbench.gui.widgets.basics import STRETCH, caption, column, combo, fill, row, tooltip
from workbench.gui.widgets.panels import ChartPanel, Panel, TablePanel, TextPanel
from workbench.gui.widgets.tree import TreePanel
from workbench.registry import TextView

# An option's box is as wide as its longest label, within these bounds.
FEWEST_LETTERS = 16
MOST_LETTERS = 30


class ViewWidget(QWidget):
    """Whatever places a view. A tab has one of its own for a view that the user works with, and not only reads."""

    seen = Signal(object, object)
    """The user has seen this view, with these picks."""

    def set_subject(self, subject: Subject[Any]) -> None:
        raise NotImplementedError


class ContentPanel(QWidget):
    """Shows a table, a figure or a message in the panel that suits it. `controls` go in that panel's footer."""

    def __init__(self, *controls: QWidget, note_on_top: bool = False) -> None:
        super().__init__()
        self._note_on_top = note_on_top
        self._controls = QWidget()
        row(*controls, on=self._controls, gap=6)
        self._layout = column(on=self, gap=0)
        self._panels: dict[type[Panel], Panel] = {}
        self.current = self._switch_to(TablePanel)

    def say(self, message: str) -> None:
        self.current.say(message)

    def set_content(self, content: Figure | Table | str) -> None:
        match content:
            case str():
                self.say(content)
            case Table():
                self._switch_to(TablePanel).set_content(content)
            case Chart():
                self._switch_to(ChartPanel).set_content(content)
            case TreeDrawing():
                self._switch_to(TreePanel).set_content(content)
            case TextView():
                self._switch_to(TextPanel).set_content(content)

    def _switch_to(self, kind: Any) -> Panel:
        if kind not in self._panels:
            made = kind()
            self._panels[kind] = made.with_note_on_top() if self._note_on_top else made
            self._layout.addWidget(made, 1)
        self.current = self._panels[kind]
        self.current.adopt(self._controls)
        for panel in self._panels.values():
            if panel is not self.current:
                panel.say("")
            panel.setVisible(panel is self.current)
        return self.current


class OptionControl:
    """The box, or the row of buttons, for one option. It keeps the user's pick for as long as that is on offer."""

    def __init__(self, option: Option[Any]) -> None:
        self.option = option
        self._offered: Mapping[str, Any] = {}
        self._picked: str | None = None
        self.widget: QTabBar | QComboBox
        if option.names_parts:
            self.widget = QTabBar(expanding=False)
            self.widget.setObjectName("pills")
            self.changed = self.widget.currentChanged
        else:
            self.widget = combo(option.title, FEWEST_LETTERS)
            self.widget.setToolTip(tooltip(option.title))
            self.changed = self.widget.activated
        self.changed.connect(self._remember)

    def offer(self, subject: Subject[Any]) -> None:
        self._offered = self.option.offered(subject)
        labels = list(self._offered)
        usual = self.option.usual_values(subject)
        wanted = [self._picked, *(label for label in labels if self._offered[label] in usual)]
        current = next((labels.index(label) for label in wanted if label in labels), 0)
        if isinstance(self.widget, QComboBox):
            fill(self.widget, labels)
            longest = max(map(len, labels), default=0)
            self.widget.setMinimumContentsLength(min(max(longest, FEWEST_LETTERS), MOST_LETTERS))
        with QSignalBlocker(self.widget):
            if isinstance(self.widget, QTabBar):
                while self.widget.count():
                    self.widget.removeTab(0)
                for label in labels:
                    self.widget.addTab(caption(label))
            self.widget.setCurrentIndex(current)
        self.widget.setVisible(len(labels) > 1)

    def picks(self) -> dict[str, Any]:
        """Return the option's id with its value, or nothing if none is on offer."""
        values = list(self._offered.values())
        return {self.option.id: values[self.widget.currentIndex()]} if values else {}

    def _remember(self, position: int) -> None:
        self._picked = list(self._offered)[position]


class ViewPanel(ViewWidget):
    """Places any view. It is made behind the window, and only once it is in sight."""

    def __init__(self, view: View[Any], *further_controls: QWidget) -> None:
        super().__init__()
        self.view = view
        self._subject: Subject[Any] | None = None
        self._is_stale = False
        self.options = {option.id: OptionControl(option) for option in view.options}
        self.numbers = QCheckBox("Numbers")
        self.numbers.setToolTip(tooltip("Show the numbers behind the figure."))
        self.numbers.toggled.connect(self._refresh)

        controls = self.options.values()
        for control in controls:
            control.changed.connect(self._refresh)
        parts = [control.widget for control in controls if control.option.names_parts]
        boxes = [control.widget for control in controls if not control.option.names_parts]
        self.shown = ContentPanel(*boxes, *further_controls, self.numbers, note_on_top=view.leads_with_note)
        self.numbers.hide()
        column(*([row(*parts, STRETCH)] if parts else []), (self.shown, 1), on=self, gap=4)

        self._making = Job(self)
        self._making.finished.connect(self._made)
        self._making.failed.connect(self.shown.say)

    @property
    def panel(self) -> Any:
        """The panel in sight, which holds the `content` or the `message`."""
        return self.shown.current

    def set_subject(self, subject: Subject[Any]) -> None:
        """Show the view of this subject. An option that it has a pick for is the tab's, and gets no box here."""
        self._subject = subject
        for id, control in self.options.items():
            if id in subject.picks:
                control.widget.hide()
            else:
                control.offer(subject)
        self._refresh()

    def say(self, message: str) -> None:
        """Show a message until there is another subject."""
        self._subject = None
        self._is_stale = False
        self._making.stop()
        self.shown.say(message)

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_stale:
            self._refresh()

    def _picks(self) -> dict[str, Any]:
        picks = {id: value for control in self.options.values() for id, value in control.picks().items()}
        return picks | dict(self._subject.picks if self._subject else {})

    def _refresh(self) -> None:
        self._making.stop()
        self._is_stale = not self.isVisible()
        if self._is_stale or self._subject is None:
            self.shown.say("")
            return
        subject = replace(self._subject, picks=self._picks())
        self._making.start(partial(_make, self.view, subject, self.numbers.isChecked()))
        self.panel.wait_for(self._making)

    def _made(self, content: Figure | Table | str) -> None:
        self.shown.set_content(content)
        self.numbers.setVisible(self.numbers.isChecked() or isinstance(content, Chart | TreeDrawing))
        self.seen.emit(self.view, self._picks())


def _make(view: View[Any], subject: Subject[Any], as_numbers: bool, control: Control) -> Figure | Table | str:
    if as_numbers:
        view = replace(view, figure=None)
    return view.shown(replace(subject, control=control))
