"""The engine for several machines. Dask is optional and slow to import, so only a run loads it."""

import threading
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from urllib.parse import urlsplit

from workbench.engine.control import Control, T, Task
from workbench.engine.outcomes import Outcomes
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

        packer, outcomes = Packer(), Outcomes()
        connection = Connection(self.address, outcomes)
        thread = threading.Thread(
            target=connection.serve, args=(tasks, packer), name="workbench-cluster", daemon=True
        )
        thread.start()
        try:
            for index, parcel in outcomes.take(len(tasks), control):
                yield index, packer.unpack(parcel)
        finally:
            connection.abandoned.set()
        thread.join(CLOSING_SECONDS)


def full_address(text: str) -> str:
    """With its scheme, host and port spelled out, so that Dask's configuration can supply none of them."""
    address = text.strip().removesuffix("/")
    address = address if "://" in address else f"tcp://{address}"
    try:
        parts = urlsplit(address)
        plain = address == f"{parts.scheme}://{parts.netloc}" and not {"@", " "} & set(address)
        if plain and parts.scheme in ("tcp", "tls") and parts.hostname and parts.port:
            return address
    except ValueError:
        pass
    raise Refusal(f"'{text}' is not a scheduler's address. Write tls://host:port, or tcp://host:port.")
