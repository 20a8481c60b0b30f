"""Choosing an engine, which connects to nothing."""

import socket
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QWidget

from tables import patients, refusal, saved, table
from workbench.api import compare
from workbench.engine import ThreadEngine, make_engine
from workbench.errors import Refusal
from workbench.gui.preferences import preferences
from workbench.gui.workers import WorkersDialog, chosen_engine


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    def forbidden(*arguments, **options):
        pytest.fail("the network was used")

    monkeypatch.setattr("workbench.engine.cluster.DaskEngine.run", forbidden)
    monkeypatch.setattr(socket.socket, "connect", forbidden)
    monkeypatch.setattr(socket, "getaddrinfo", forbidden)
    monkeypatch.setattr(socket, "gethostbyname", forbidden)


@pytest.mark.parametrize(
    "host", ["cluster.invalid", "192.0.2.1", "[2001:db8::1]", "127.0.0.1.invalid", "localhost.invalid"]
)
def test_another_machine_needs_its_scheme(host):
    with pytest.raises(Refusal, match="whether to encrypt"):
        make_engine(scheduler=f"{host}:8786")
    for address in (f"tcp://{host}:8786", f"tls://{host}:8786"):
        assert make_engine(scheduler=address).address == address


@pytest.mark.parametrize("host", ["localhost", "LocalHost", "127.0.0.1", "127.8.0.2", "[::1]"])
def test_this_machine_needs_none(host):
    assert make_engine(scheduler=f"{host}:8786").address == f"tcp://{host}:8786"


def test_every_way_in_asks_for_the_scheme(capsys, tmp_path):
    address = "cluster.invalid:8786"
    path = saved(patients(), tmp_path / "table.csv")
    for command in ("classify", "compare"):
        assert f"tls://{address}" in refusal(capsys, command, path, "-m", "lda", "--scheduler", address)
    with pytest.raises(Refusal, match="whether to encrypt"):
        compare([table(patients())], ["lda"], scheduler=address)
    preferences().setValue("scheduler", address)
    with pytest.raises(Refusal, match="whether to encrypt"):
        chosen_engine()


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
