"""Choosing several of a list."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

CHECKED = Qt.CheckState.Checked
UNCHECKED = Qt.CheckState.Unchecked


class Checklist(QListWidget):
    """A click anywhere on a row ticks it."""

    changed = Signal()

    def __init__(self, name: str, click_unticks: bool = True) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._click_unticks = click_unticks
        self.itemChanged.connect(self.changed)

    def set_items(self, texts: Sequence[str], ticked: Collection[str] = ()) -> None:
        with QSignalBlocker(self):
            self.clear()
            for text in texts:
                QListWidgetItem(text, self).setCheckState(CHECKED if text in ticked else UNCHECKED)

    def entries(self) -> list[QListWidgetItem]:
        return [self.item(row) for row in range(self.count())]

    def ticked(self) -> list[str]:
        return [item.text() for item in self.entries() if item.checkState() == CHECKED]

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        item = self.itemAt(event.position().toPoint())
        before = item.checkState() if item else None
        super().mouseReleaseEvent(event)
        if item is None or event.button() != Qt.MouseButton.LeftButton:
            return
        was_on_the_box = item.checkState() != before  # Qt has then dealt with it
        if not was_on_the_box and item.flags() & Qt.ItemFlag.ItemIsUserCheckable:
            unticks = before == CHECKED and self._click_unticks
            item.setCheckState(UNCHECKED if unticks else CHECKED)
