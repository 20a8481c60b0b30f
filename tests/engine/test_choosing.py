"""Choosing an engine, which connects to nothing."""

import subprocess
import sys

import pytest
from PySide6.QtWidgets import QWidget

from workbench.engine import ThreadEngine, make_engine
from workbench.errors import Refusal
from workbench.gui.workers import WorkersDialog, chosen_engine


def test_only_a_named_scheduler_is_used(monkeypatch):
    monkeypatch.setenv("DASK_SCHEDULER_ADDRESS", "tcp://127.0.0.1:1")
    assert all(
        isinstance(engine, ThreadEngine) for engine in (make_engine(), make_engine(2, ""), chosen_engine())
    )


@pytest.mark.parametrize(
    "text", [" ", "tcp://", ":8786", "host", "host:port", "http://host:1", "tls://host:1/x"]
)
def test_an_incomplete_address_is_refused(text):
    with pytest.raises(Refusal, match="not a scheduler's address"):
        make_engine(scheduler=text)


def test_without_dask_the_install_line_is_given(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(Refusal, match=r'pip install "\.\[cluster\]"'):
        make_engine(scheduler="127.0.0.1:1")


def test_making_an_engine_imports_nothing_heavy():
    code = "import sys, workbench.engine as e; e.make_engine(1, '127.0.0.1:1'); print(*sys.modules)"
    assert not {"numpy", "dask"} & set(
        subprocess.check_output([sys.executable, "-c", code], text=True).split()
    )


def test_the_dialog(qtbot):
    qtbot.addWidget(parent := QWidget())
    dialog = WorkersDialog(parent)
    dialog.open()
    threads, scheduler = (field.widget for field in dialog.form.fields.values())
    assert "stay on this computer" in dialog.destination.text()
    threads.setText("3")
    scheduler.setText("127.0.0.1")
    assert "not encrypted" in dialog.destination.text()
    dialog.submit()
    assert "not a scheduler's address" in dialog.problem.text()
    assert isinstance(chosen_engine(), ThreadEngine)

    scheduler.setText("tls://127.0.0.1:1")
    assert "encrypted with TLS" in dialog.destination.text()
    dialog.submit()
    assert chosen_engine().address == "tls://127.0.0.1:1"

    again = WorkersDialog(parent)
    again.form.fields["scheduler"].widget.clear()
    again.submit()
    assert chosen_engine().workers == 3
