"""The open table's name, size and target, above the tabs that share them."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QWidget

from workbench.analyses.profile.tables import overview
from workbench.gui.session import Session
from workbench.gui.target import TargetBoxes
from workbench.gui.widgets.basics import OneLine, column, label, row

SAVED_MILLISECONDS = 2500


class TableBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._name = OneLine(style="heading")
        self._size = OneLine(style="faint")
        for line in (self._name, self._size):
            line.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.boxes = TargetBoxes(session)
        self.boxes.target.setMinimumContentsLength(11)
        self.boxes.positive.setMinimumContentsLength(9)
        self._positive = QWidget()
        row(label("Positive class", "faint"), self.boxes.positive, on=self._positive, gap=10)
        row(
            column(self._name, self._size, gap=0),
            label("Target", "faint"),
            row(self.boxes.target, self.boxes.kind, gap=4),
            self._positive,
            on=self,
            gap=10,
        )
        session.changed.connect(self._refresh)
        session.refused.connect(self._refresh)  # a box goes back to the choice in force

    def say_saved(self) -> None:
        self._size.setText("Saved.")
        QTimer.singleShot(SAVED_MILLISECONDS, self, self._refresh)

    def _refresh(self) -> None:
        if self._session.has_table:
            data = self._session.state.data
            self._name.setText(data.name)
            self._size.setText(overview(data))
            self.boxes.refresh()
            if len(data.class_counts) == 2:  # two codes seldom measure anything, and the bar is short of room
                self.boxes.kind.hide()
            self._positive.setVisible(self.boxes.has_positive_class)
