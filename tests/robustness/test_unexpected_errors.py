"""A fault shows a message and goes to the log. It costs no work, and the log learns nothing of a patient."""

import json
import subprocess
import sys

from tables import patients, saved

PATIENT = "Ann Example, 1961-04-02"
# The real program, as only it installs the log and the hook for the GUI thread.
PROGRAM = """
import json, logging, sys, warnings
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from workbench.cli.main import main
from workbench.gui import launch
from workbench.gui.jobs import Job

table, patient = sys.argv[1:]

def fault(*arguments, **options):
    warnings.warn(patient)
    logging.getLogger("library").error(patient)
    try:
        {}[patient]
    except KeyError:
        raise ValueError(patient)

def script(window):
    from workbench.analyses.classify.request import Classify
    from workbench.registry import ModelSpec

    space, tab, said = window.workspace, window.workspace.classify, {}
    yield
    space.session.edit("drop:columns=[age]")
    tab.picker.set_models([ModelSpec.parse("naive-bayes")])
    yield
    tab.run_bar.start.click()
    yield
    work, run = space.contents, Classify.run
    Classify.run = fault
    tab.run_bar.start.click()
    yield
    said["worker"], Classify.run = tab.errors.message.text(), run
    QTimer.singleShot(0, fault)
    yield
    said["window"] = window.errors.isVisible() and window.errors.message.text()
    said["kept"] = space.contents == work
    tab.run_bar.start.click()
    yield
    print(json.dumps(said | {"runs": len(tab.history.runs), "edits": space.session.state.data.edits}), flush=True)
    QApplication.exit(0)

class Driven(launch.MainWindow):
    def __init__(self):
        super().__init__()
        steps, timer = script(self), QTimer(self, interval=30)
        timer.timeout.connect(lambda: any(job.running for job in self.findChildren(Job)) or next(steps, None))
        self.ready.connect(timer.start)

launch.MainWindow = Driven
main([table])
"""


def test_in_a_worker_and_on_the_gui_thread(tmp_path, private_home):
    command = [sys.executable, "-c", PROGRAM, saved(patients(), tmp_path / "a.csv"), PATIENT]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
    message = f"Something unexpected went wrong: {PATIENT} (ValueError). Your work is safe; Help › Log has the details."
    assert json.loads(done.stdout) == {
        "worker": message,
        "window": message,
        "kept": True,
        "runs": 2,
        "edits": ["drop:columns=[age]"],
    }
    log = (private_home / "workbench.log").read_text()
    assert log.count("\nValueError, raised at:") == log.count("\nAfter KeyError, raised at:") == 2
    assert all(part in log for part in ("in fault", "UserWarning", "library: ERROR"))
    assert "Example" not in log + done.stderr
