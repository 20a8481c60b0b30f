"""Short ways to make the ordinary widgets. Users' text stays plain text in all of them."""

import html
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFileDialog,
    QFrame,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QWidget,
)

from workbench.data.endings import SUFFIXES
from workbench.gui.preferences import working_folder

W = TypeVar("W", bound=QWidget)
TABLE_FILES = f"Tables (*{' *'.join(SUFFIXES)});;All files (*)"
STRETCH = None
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""What a row or a column holds: a part, a part with its share of the spare room, or `STRETCH` for empty room."""


def with_properties(widget: W, **properties: Any) -> W:
    """Set these Qt properties on the widget, and return it."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget


def label(text: str = "", style: str = "", wrap: bool = False) -> QLabel:
    made = with_properties(QLabel(text, wordWrap=wrap), objectName=style)
    made.setTextFormat(Qt.TextFormat.PlainText)
    return made


class OneLine(QLabel):
    """A label that ends in … where it does not fit, and then tells the rest in a tooltip."""

    def __init__(self, text: str = "", style: str = "") -> None:
        super().__init__()
        with_properties(self, objectName=style)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.split()))
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


def tooltip(text: str) -> str:
    """Return the text as a tooltip that wraps, and in which no character is markup."""
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def caption(text: str) -> str:
    """Return the text as it must be given to a tab, button or menu entry, where a lone & would mark a shortcut."""
    return text.replace("&", "&&")


def button(text: str, clicked: Callable[[], Any] | QMenu, style: str = "", tip: str = "") -> QPushButton:
    made = with_properties(QPushButton(text, autoDefault=False), objectName=style, toolTip=tooltip(tip))
    if isinstance(clicked, QMenu):
        made.setMenu(clicked)
        made.setProperty("menu", True)
    else:
        made.clicked.connect(lambda: clicked())
    return made


def action(menu: QMenu, text: str, triggered: Callable[[], Any], tip: str = "") -> QAction:
    made = menu.addAction(caption(text))
    made.triggered.connect(lambda: triggered())
    made.setToolTip(tooltip(tip))
    menu.setToolTipsVisible(True)
    return made


class _WheelProofBox(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a box must not change the study


def combo(name: str, letters: int = 10) -> QComboBox:
    """Return a drop-down box with room for so many letters. Screen readers call it by its `name`."""
    made = with_properties(
        _WheelProofBox(minimumContentsLength=letters, maxVisibleItems=20), accessibleName=name
    )
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return made


def fill(box: QComboBox, texts: Iterable[str], current: str | None = None) -> None:
    """Replace a box's items without signalling a choice."""
    texts = list(texts)
    with QSignalBlocker(box):
        box.clear()
        box.addItems(texts)
        box.setCurrentIndex(texts.index(current) if current in texts else 0)


def row(*items: Item, on: QWidget | None = None, margin: int = 0, gap: int = 8) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, on=on, margin=margin, gap=gap)


def column(*items: Item, on: QWidget | None = None, margin: int = 0, gap: int = 8) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, on=on, margin=margin, gap=gap)


def card(*items: Item, margin: int = 12, gap: int = 8) -> QFrame:
    made = with_properties(QFrame(), objectName="card")
    column(*items, on=made, margin=margin, gap=gap)
    return made


def scrolling(*items: Item, gap: int = 8) -> QScrollArea:
    content = with_properties(QWidget(), objectName="plain")
    column(*items, on=content, gap=gap)
    area = QScrollArea(widgetResizable=True)
    area.setWidget(content)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def ask_open_path(parent: QWidget, title: str, kinds: str = TABLE_FILES) -> str:
    return QFileDialog.getOpenFileName(parent, title, str(working_folder()), kinds)[0]


def ask_save_path(parent: QWidget, name: str, kinds: dict[str, str]) -> Path | None:
    """Return the file that the user chose, or `None`. `kinds` maps each file ending to its description."""
    filters = {f"{description} (*.{ending})": ending for ending, description in kinds.items()}
    dialog = QFileDialog(parent, "Save", str(working_folder()), ";;".join(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The dialog adds the ending itself, so that it asks before replacing the file that will be written.
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    dialog.selectFile("".join(char if char.isalnum() or char in " -_" else "-" for char in name))
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return path


def _box(
    direction: QBoxLayout.Direction, items: Iterable[Item], *, on: QWidget | None, margin: int, gap: int
) -> QBoxLayout:
    layout = QBoxLayout(direction, on)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)
    return layout
