"""Starting and ending the program."""

import gc
import os
import sys
from functools import partial

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from workbench.engine.signals import on_request_to_end
from workbench.engine.threads import exit_now
from workbench.gui.jobs import message_for
from workbench.gui.window import ROOMY, TITLE, MainWindow
from workbench.system.bundled import resource


def launch(path: str | None) -> int:
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"} & set(os.environ):
        print(
            "There is no screen to open the window on. For the commands, see workbench --help.",
            file=sys.stderr,
        )
        return 2
    app = QApplication(sys.argv[:1])
    app.setApplicationName(TITLE)
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(resource("icons", "app.svg"))))
    Collector(app)
    sys.setswitchinterval(0.001)  # how long the window may wait for a worker to hand over the interpreter

    window = MainWindow()
    window.ready.connect(gc.freeze)  # what the libraries loaded need never be scanned again
    sys.excepthook = lambda kind, error, trace: window.show_error(message_for(error))
    app.commitDataRequest.connect(window.keep_for_recovery)  # a log-out, which may yet be called off
    window.showMaximized() if window.size() != ROOMY else window.show()
    if path:
        window.open_file(path)
    # A signal may come in the middle of a change to the work, so the ending waits for its turn.
    with on_request_to_end(lambda status: QTimer.singleShot(0, window, partial(_end, window, status))):
        return exit_now(app.exec())


def _end(window: MainWindow, status: int) -> None:
    try:
        window.keep_for_recovery()
    finally:
        exit_now(status)


class Collector(QObject):
    """Collects garbage on the GUI thread only. Freeing a Qt object from a worker crashes Qt."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        timer = QTimer(self, interval=100)
        timer.timeout.connect(self._collect)
        timer.start()

    def _collect(self) -> None:
        due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        if due[0]:
            gc.collect(2 if due[2] else int(due[1]))
