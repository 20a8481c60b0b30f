"""A dialog whose form changes the open table."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from workbench.gui.session import Session
from workbench.gui.widgets.form import Form, FormDialog


class ChangeDialog(FormDialog):
    """It closes once the change is made. If that is refused, it says why and keeps what was typed."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        *,
        title: str,
        help: str,
        form: Form,
        change: Callable[[str], None],
    ) -> None:
        super().__init__(parent, title, help, form)
        self.submitted.connect(change)
        session.changed.connect(self._close_if_submitted)
        session.refused.connect(self.refuse)

    def _close_if_submitted(self) -> None:
        if not self.submit_button.isEnabled():
            self.accept()
