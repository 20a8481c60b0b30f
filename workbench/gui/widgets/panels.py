"""A table or a figure with its Copy and Save buttons. It is made behind the window, and only once in sight."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Self

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QImage, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QStackedWidget, QWidget

from workbench.display.chart import Chart
from workbench.display.table import Table
from workbench.engine import Control
from workbench.gui.jobs import Job, without_control
from workbench.gui.widgets.basics import ask_save_path, button, column, label, row
from workbench.gui.widgets.canvas import Canvas
from workbench.gui.widgets.grid import TableGrid
from workbench.registry import TextView
from workbench.system.files import atomic_write

MOST_COPIED_CELLS = 1_000_000
PATIENCE_MILLISECONDS = 150
"""Work that ends sooner replaces the old content with no flicker in between."""
CONFIRMATION_MILLISECONDS = 2000


class Panel(QWidget):
    """`controls` go in the footer, between the note and the buttons."""

    presented = Signal()
    kinds: ClassVar[dict[str, str]]
    """The endings that it can be saved with, each with its description."""

    def __init__(self, view: QWidget, *controls: QWidget) -> None:
        super().__init__()
        self.content: Any = None
        self._make: Callable[[Control], Any] | None = None
        """The work that waits for the panel to come into sight."""
        self.message = label(style="faint", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.note = label(style="faint", wrap=True)
        self._view = view
        self._stack = QStackedWidget()
        self._stack.addWidget(self.message)
        self._stack.addWidget(view)
        self._buttons = [button("Copy", self.copy, "quiet"), button("Save…", self.save, "quiet")]
        self._footer = row((self.note, 1), *controls, *self._buttons, gap=6)
        self._layout = column((self._stack, 1), self._footer, on=self, gap=4)
        QShortcut(
            QKeySequence.StandardKey.Copy,
            self,
            self.copy,
            context=Qt.ShortcutContext.WidgetWithChildrenShortcut,
        )

        self._making = Job(self)
        self._making.finished.connect(self.set_content)
        self._making.failed.connect(self.say)
        self._exporting = Job(self, writes=True)
        self._exporting.finished.connect(self._exported)
        self._exporting.failed.connect(self.note.setText)
        self._awaited = self._making
        self._slow = QTimer(self, singleShot=True, interval=PATIENCE_MILLISECONDS)
        self._slow.timeout.connect(self._say_working)
        self.say("")

    def with_note_on_top(self) -> Self:
        """Move the note above the content, whose verdict it is, and return this panel."""
        self._footer.removeWidget(self.note)
        self._footer.insertStretch(0, 1)
        self.note.setObjectName("")
        self._layout.insertWidget(0, self.note)
        return self

    def adopt(self, controls: QWidget) -> None:
        """Put further controls in the footer, before the buttons."""
        self._footer.removeWidget(controls)
        self._footer.insertWidget(self._footer.indexOf(self._buttons[0]), controls)

    def wait_for(self, job: Job) -> None:
        """Say that work is going on, if the job does not end at once."""
        self.content = None
        self._awaited = job
        self._slow.start()

    def present(self, make: Callable[..., Any], *arguments: Any) -> None:
        """Show `make(*arguments)`, or why that was refused."""
        self.present_stoppable(partial(without_control, make, arguments))

    def present_stoppable(self, make: Callable[[Control], Any]) -> None:
        """Show what long work gives. It is stopped if something else is presented first."""
        self._making.stop()
        self.content = None
        self._make = make
        if self.isVisible():
            self._begin()
        else:
            self._show_message("")

    def say(self, message: str) -> None:
        self._making.stop()
        self.content = None
        self._make = None
        self._show_message(message)

    def set_content(self, content: Any) -> None:
        self._making.stop()
        self.content = content
        self._make = None
        self._display(content)
        self.note.setText(self._note_of(content))
        self._stack.setCurrentWidget(self._view)
        for each in self._buttons:
            each.setEnabled(True)
        self.presented.emit()

    def copy(self) -> None:
        raise NotImplementedError

    def save(self) -> None:
        content = self.content
        if content and (path := ask_save_path(self, content.title, self.kinds)):
            self._exporting.call(self._writer(content), path)

    def showEvent(self, event: QShowEvent) -> None:
        if self._make:
            self._begin()

    def _display(self, content: Any) -> None:
        raise NotImplementedError

    def _note_of(self, content: Any) -> str:
        return content.note

    def _writer(self, content: Any) -> Callable[[Path], None]:
        """Return a function that saves the content. It runs behind the window, so it holds no widget."""
        return content.save

    def _begin(self) -> None:
        if make := self._make:
            self._make = None
            self._making.start(make)
            self.wait_for(self._making)

    def _say_working(self) -> None:
        if self._awaited.running:
            self._show_message("Working…")

    def _show_message(self, message: str) -> None:
        self.message.setText(message)
        self.note.setText("")
        self._stack.setCurrentWidget(self.message)
        for each in self._buttons:
            each.setEnabled(False)

    def _exported(self, copied: str | bytes | None) -> None:
        """Put text or a picture on the clipboard, and confirm it. `None` means that a file was saved."""
        if isinstance(copied, str):
            QApplication.clipboard().setText(copied)
        elif copied:
            QApplication.clipboard().setImage(QImage.fromData(copied))
        self.note.setText("Saved." if copied is None else "Copied.")
        QTimer.singleShot(CONFIRMATION_MILLISECONDS, self, self._restore_note)

    def _restore_note(self) -> None:
        self.note.setText(self._note_of(self.content) if self.content else "")


class TablePanel(Panel):
    kinds: ClassVar = {"csv": "Comma-separated values"}

    def __init__(self, *controls: QWidget, grid: TableGrid | None = None) -> None:
        self.grid = grid or TableGrid()
        super().__init__(self.grid, *controls)

    def copy(self) -> None:
        if self.content is None:
            return
        if self.content.frame.size > MOST_COPIED_CELLS:
            self.note.setText("This table is too large for the clipboard. Save it instead.")
        else:
            self._exporting.call(self.content.delimited, "\t")

    def _display(self, content: Table) -> None:
        self.grid.set_table(content)


class ChartPanel(Panel):
    kinds: ClassVar = {"png": "Picture", "svg": "Vector drawing", "pdf": "PDF"}

    def __init__(self, *controls: QWidget) -> None:
        self.canvas = Canvas()
        super().__init__(self.canvas, *controls)
        self.canvas.drawing.failed.connect(self.say)

    def copy(self) -> None:
        if self.content:
            self._exporting.call(self.content.encoded, "png", self.canvas.inches)

    def say(self, message: str) -> None:
        super().say(message)
        self.canvas.clear()

    def _display(self, content: Chart) -> None:
        self.canvas.set_chart(content)

    def _writer(self, content: Chart) -> Callable[[Path], None]:
        return partial(content.save, inches=self.canvas.inches)


class TextPanel(Panel):
    kinds: ClassVar = {"txt": "Text"}

    def __init__(self) -> None:
        self.editor = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        super().__init__(self.editor)

    def copy(self) -> None:
        if self.content:
            self._exported(self.content.text)

    def _display(self, content: TextView) -> None:
        self.editor.setPlainText(content.text)

    def _writer(self, content: TextView) -> Callable[[Path], None]:
        return partial(_write_text, content.text)


def _write_text(text: str, path: Path) -> None:
    with atomic_write(path) as stream:
        stream.write(text.encode())
