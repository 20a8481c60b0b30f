"""Messages that appear in place."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QLayout, QPushButton, QWidget

from workbench.data.notices import Fix, Notice
from workbench.gui.widgets.basics import (
    STRETCH,
    OneLine,
    button,
    caption,
    column,
    label,
    row,
    scrolling,
    with_properties,
)

FOLDED = 2
"""So many notices are shown until the user asks for all."""
MOST_BUTTONS = 100


class Notices(QFrame):
    """The first few notices on a line each, and all of them in full on request.

    With `on_fix`, each fix that a notice offers is a button beside it.
    """

    def __init__(self, *actions: QWidget, on_fix: Callable[[Fix], None] | None = None) -> None:
        super().__init__()
        with_properties(self, objectName="notice", visible=False)
        self.texts: list[Notice] = []
        self.fix_buttons: list[QPushButton] = []
        self._on_fix = on_fix
        self._is_in_full = False
        self._body = column()
        self._content: QWidget | None = None
        self._toggle = button("", self._flip, "quiet")
        row((self._body, 1), self._toggle, *actions, on=self).setContentsMargins(10, 4, 4, 4)

    def set(self, texts: Sequence[Notice]) -> None:
        self.texts = list(dict.fromkeys(texts))
        self.fix_buttons = []
        if self._content:
            self._content.hide()
            self._content.deleteLater()
        self._content = self._in_full() if self._is_in_full else self._folded()
        self._body.addWidget(self._content)
        self._toggle.setText(self._toggle_text())
        self.setVisible(bool(texts))

    def _toggle_text(self) -> str:
        if self._is_in_full:
            return "Less"
        hidden = len(self.texts) - FOLDED
        return f"{hidden} more" if hidden > 0 else "In full"

    def _folded(self) -> QWidget:
        lines = [self._beside_fixes(OneLine(text), text) for text in self.texts[:FOLDED]]
        content = QWidget()
        column(*lines, on=content, gap=2)
        return content

    def _in_full(self) -> QWidget:
        lines = []
        # Notices without buttons share one label, since a wide table may have thousands.
        for has_buttons, group in groupby(self.texts, lambda text: bool(self._on_fix and text.fixes)):
            texts = list(group)
            paragraphs = [[text] for text in texts] if has_buttons else [texts]
            for together in paragraphs:
                paragraph = label("\n".join(f"• {text}" for text in together), wrap=True)
                paragraph.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
                lines.append(self._beside_fixes(paragraph, together[0]))
        content = scrolling(*lines, STRETCH, gap=2)
        content.setFixedHeight(120)
        return content

    def _beside_fixes(self, sentence: QLabel, notice: Notice) -> QLayout:
        buttons = []
        if self._on_fix and len(self.fix_buttons) < MOST_BUTTONS:
            buttons = [
                button(caption(fix.label), partial(self._on_fix, fix), "quiet") for fix in notice.fixes
            ]
        self.fix_buttons += buttons
        return row((sentence, 1), *buttons, gap=2)

    def _flip(self) -> None:
        self._is_in_full = not self._is_in_full
        self.set(self.texts)


class ErrorBar(QFrame):
    """Why the last thing asked for was not done."""

    def __init__(self, *actions: QWidget) -> None:
        super().__init__()
        with_properties(self, objectName="error", visible=False)
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = row((self.message, 1), *actions, button("Dismiss", self.hide, "quiet"), on=self)
        layout.setContentsMargins(10, 5, 4, 5)

    def set(self, text: str) -> None:
        self.message.setText(text[:2000])
        self.setVisible(bool(text))
