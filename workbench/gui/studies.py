"""The Studies menu. It loads nothing heavy until a study is chosen."""

import json
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from PySide6.QtCore import Qt, SignalInstance
from PySide6.QtWidgets import QMenuBar

from workbench.gui.widgets.basics import action
from workbench.system.bundled import studies


class Host(Protocol):
    """What the menu needs of the main window."""

    workspace: Any
    """It is `None` until the window is `ready`."""

    @property
    def ready(self) -> SignalInstance: ...

    def menuBar(self) -> QMenuBar: ...


def add_studies_menu(host: Host) -> None:
    menu = host.menuBar().addMenu("&Studies")
    for path in studies().values():
        record = json.loads(path.read_bytes())
        action(menu, f"{record['title']}…", partial(_open, host, path), record["about"])


def _open(host: Host, path: Path) -> None:
    if host.workspace is None:
        host.ready.connect(partial(_open, host, path), Qt.ConnectionType.SingleShotConnection)
        return
    from workbench.gui.study_dialog import StudyDialog

    StudyDialog(host.menuBar().window(), host.workspace, path).show()
