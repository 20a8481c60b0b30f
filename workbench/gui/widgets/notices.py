"""Messages that appear in place."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from workbench.gui.widgets.basics import STRETCH, OneLine, button, column, having, label, row, scrolling

FOLDED = 2


class Notices(QFrame):
    """The first few notices on a line each, and all of them in full on request."""

    def __init__(self, *actions: QWidget) -> None:
        super().__init__()
        having(self, objectName="notice", visible=False)
        self.texts: list[str] = []
        self._open = False
        self._lines = [OneLine() for _ in range(FOLDED)]
        self._full = label(wrap=True)
        self._full.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._scroll = scrolling(self._full, STRETCH)
        self._scroll.setFixedHeight(120)
        self._scroll.hide()  # or a tab that is filled before it is first seen asks for its room
        self._toggle = button("", self._flip, "quiet")
        lines = column(*self._lines, self._scroll, gap=2)
        row((lines, 1), self._toggle, *actions, on=self).setContentsMargins(10, 4, 4, 4)

    def set(self, texts: Sequence[str]) -> None:
        self.texts = list(dict.fromkeys(texts))
        self.setVisible(bool(texts))
        for position, line in enumerate(self._lines):
            line.setText(self.texts[position] if position < len(self.texts) else "")
            line.setVisible(bool(line.text()) and not self._open)
        self._full.setText("\n".join(f"• {text}" for text in self.texts))
        self._scroll.setVisible(self._open)
        hidden = len(self.texts) - FOLDED
        self._toggle.setText("Less" if self._open else f"{hidden} more" if hidden > 0 else "In full")

    def _flip(self) -> None:
        self._open = not self._open
        self.set(self.texts)


class ErrorBar(QFrame):
    """Why the last thing asked for was not done."""

    def __init__(self, *actions: QWidget) -> None:
        super().__init__()
        having(self, objectName="error", visible=False)
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        row((self.message, 1), *actions, button("Dismiss", self.hide, "quiet"), on=self).setContentsMargins(
            10, 5, 4, 5
        )

    def set(self, text: str) -> None:
        self.message.setText(text[:2000])
        self.setVisible(bool(text))
