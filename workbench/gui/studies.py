"""The Studies menu. It loads nothing heavy until a study is chosen."""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from workbench.gui.widgets.basics import action
from workbench.system.bundled import studies

if TYPE_CHECKING:
    from workbench.gui.window import MainWindow


def add_studies_menu(window: "MainWindow") -> None:
    menu = window.menuBar().addMenu("&Studies")
    for path in studies().values():
        record = json.loads(path.read_bytes())
        action(menu, f"{record['title']}…", partial(_open, window, path), record["about"])


def _open(window: "MainWindow", path: Path) -> None:
    if window.workspace is None:
        window.ready.connect(partial(_open, window, path), Qt.ConnectionType.SingleShotConnection)
        return
    from workbench.gui.study_dialog import StudyDialog

    StudyDialog(window, window.workspace, path).show()
