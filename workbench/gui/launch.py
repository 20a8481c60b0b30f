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

COLLECT_MILLISECONDS = 100


def launch(path: str | None) -> int:
    """Open the window, with this file if one is given, and run until the program ends."""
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
    if window.size() == ROOMY:
        window.show()
    else:
        window.showMaximized()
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
        timer = QTimer(self, interval=COLLECT_MILLISECONDS)
        timer.timeout.connect(self._collect)
        timer.start()

    def _collect(self) -> None:
        """Collect the generations that Python itself would collect by now."""
        counts = zip(gc.get_count(), gc.get_threshold(), strict=True)
        young_is_due, middle_is_due, old_is_due = (count > limit for count, limit in counts)
        if not young_is_due:
            return
        if old_is_due:
            gc.collect(2)
        elif middle_is_due:
            gc.collect(1)
        else:
            gc.collect(0)
