"""The engine for several machines. Dask is optional and slow to import, so only a run loads it."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec
from ipaddress import ip_address
from urllib.parse import urlsplit

from workbench.engine.control import Control, T, Task
from workbench.engine.inbox import Inbox
from workbench.engine.parcels import Packer
from workbench.errors import Refusal
from workbench.wording import how_to_install

CLOSING_SECONDS = 2


class DaskEngine:
    """Runs tasks on the workers of one scheduler. Each run has a connection of its own."""

    workers = 64
    """A guess, as the cluster's size is unknown before a run. It only decides how finely work is split."""

    def __init__(self, scheduler: str) -> None:
        self.address = full_address(scheduler)
        if find_spec("distributed") is None:
            raise Refusal("Running on a cluster needs Dask. " + how_to_install('pip install ".[cluster]"'))

    def run(self, tasks: Sequence[Task[T]], control: Control) -> Iterator[tuple[int, T]]:
        if not tasks:
            return
        control.progress(0, len(tasks), f"Running on {self.address}…")
        from workbench.engine.connection import Connection

        packer = Packer()
        inbox = Inbox()
        connection = Connection(self.address, inbox)
        thread = threading.Thread(
            target=connection.serve, args=(tasks, packer), name="workbench-cluster", daemon=True
        )
        thread.start()
        try:
            for index, parcel in inbox.take(len(tasks), control):
                yield index, packer.unpack(parcel)
        finally:
            connection.abandoned.set()
        thread.join(CLOSING_SECONDS)


def full_address(text: str) -> str:
    """Return the address with its scheme, host and port, so that Dask's configuration can supply none.

    Only an address on this machine may leave out its scheme, as `tcp://` does not encrypt.
    """
    typed = text.strip().removesuffix("/")
    address = typed if "://" in typed else f"tcp://{typed}"
    host = _host(address)
    if host is None:
        raise Refusal(f"'{text}' is not a scheduler's address. Write tls://host:port, or tcp://host:port.")
    if address != typed and not _is_this_machine(host):
        raise Refusal(
            f"'{typed}' does not say whether to encrypt the patients' data, so nothing was sent. "
            f"Write tls://{typed} to encrypt it, or tcp://{typed} to send it unencrypted."
        )
    return address


def _host(address: str) -> str | None:
    """Return the host, if the address is a known scheme, a host and a port, and nothing else."""
    if "@" in address or " " in address:
        return None
    with suppress(ValueError):
        parts = urlsplit(address)
        has_nothing_else = address == f"{parts.scheme}://{parts.netloc}"
        if has_nothing_else and parts.scheme in ("tcp", "tls") and parts.hostname and parts.port:
            return parts.hostname
    return None


def _is_this_machine(host: str) -> bool:
    """Return whether the host is the loopback. No name is looked up, as it could lead elsewhere later."""
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"
