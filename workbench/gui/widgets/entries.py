"""A list from which the user removes entries."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QListWidget

from workbench.gui.style import current_theme
from workbench.gui.widgets.basics import button

MOST_LETTERS = 200


class Entries(QListWidget):
    """A list that says what it is for while it is empty."""

    def __init__(self, name: str, hint: str, remove: Callable[[int], None]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setWordWrap(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._hint = hint
        self.remove = button("Remove", lambda: remove(self.currentRow()), "quiet")
        self.remove.hide()
        self.currentRowChanged.connect(lambda position: self.remove.setVisible(position >= 0))
        QShortcut(
            QKeySequence.StandardKey.Delete, self, self._delete, context=Qt.ShortcutContext.WidgetShortcut
        )

    def set_texts(self, texts: Sequence[str]) -> None:
        self.clear()
        self.addItems([text if len(text) < MOST_LETTERS else text[:MOST_LETTERS] + "…" for text in texts])

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.count():
            with QPainter(self.viewport()) as painter:
                painter.setPen(current_theme().faint)
                area = self.viewport().rect().adjusted(12, 0, -12, 0)
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._hint)

    def _delete(self) -> None:
        if self.currentRow() >= 0:
            self.remove.click()
