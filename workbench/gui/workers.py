"""Where the window's runs take place: on this machine's threads, or on a cluster."""

from typing import cast

from PySide6.QtWidgets import QBoxLayout, QWidget

from workbench.engine import Engine, make_engine
from workbench.engine.cluster import full_address
from workbench.engine.threads import WORKERS
from workbench.errors import Refusal
from workbench.gui.preferences import preferences
from workbench.gui.widgets.basics import label
from workbench.gui.widgets.form import Form, FormDialog
from workbench.notation.parameters import AUTO, Parameter
from workbench.notation.spec import Spec

SCHEDULER = Parameter("scheduler", "", "A Dask scheduler's address, such as tls://host:8786.")
HELP = "Runs use threads of this computer, unless you name the scheduler of a Dask cluster."


def chosen_engine() -> Engine:
    """Return the engine that the preferences name. Their address is checked as if it had just been typed."""
    return _engine(_stored())


class WorkersDialog(FormDialog):
    def __init__(self, parent: QWidget) -> None:
        form = Form((WORKERS, SCHEDULER), Spec("workers", _stored()))
        super().__init__(parent, "Workers", HELP, form, "Save")
        self.destination = label(wrap=True)
        cast(QBoxLayout, self.layout()).insertWidget(2, self.destination)
        form.changed.connect(self._say_destination)
        self._say_destination()

    def submit(self) -> None:
        try:
            _engine(self._typed())
        except Refusal as refusal:
            self.refuse(str(refusal))
            return
        for name, text in self._typed().items():
            preferences().setValue(name, text)
        self.accept()

    def _typed(self) -> dict[str, str]:
        return {name: str(value) for name, value in self.form.values().items()}

    def _say_destination(self) -> None:
        self.destination.setText(_destination(self._typed()[SCHEDULER.name]))


def _stored() -> dict[str, str]:
    return {
        parameter.name: str(preferences().value(parameter.name, parameter.write(parameter.default)))
        for parameter in (WORKERS, SCHEDULER)
    }


def _engine(texts: dict[str, str]) -> Engine:
    return make_engine(WORKERS.parse(texts[WORKERS.name] or AUTO), texts[SCHEDULER.name])


def _destination(address: str) -> str:
    if not address:
        return "Your tables stay on this computer."
    try:
        is_encrypted = full_address(address).startswith("tls://")
    except Refusal:
        return (
            "Write tls://host:port for an encrypted link, or tcp://host:port for one that is not encrypted."
        )
    link = "encrypted with TLS" if is_encrypted else "not encrypted; a tls:// address would be"
    return f"Each run sends its tables to this scheduler and its workers. The link is {link}."
