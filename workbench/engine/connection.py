"""One run's talk with a Dask scheduler. It has its own thread, so that Stop never waits for the network."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import CancelledError
from functools import cache
from time import monotonic
from uuid import uuid4

from distributed import Client, Future, KilledWorker

from workbench import __version__
from workbench.engine.control import StopFlag, Task
from workbench.engine.inbox import POLL_SECONDS, Inbox
from workbench.engine.parcels import Packer
from workbench.engine.worker import run_task
from workbench.errors import Refusal, explain

CONNECT_SECONDS = 4
SILENT_SECONDS = 15
"""How long a scheduler may take to answer. It is busy while it takes in a large table."""
NO_WORKERS_SECONDS = 8
"""Long enough for Dask to restart a cluster's only worker."""
CHECK_SECONDS = 0.5


@cache
def _redirect_dask_log() -> None:
    """Send Dask's tracebacks to the program's log. Dask would print them to the terminal."""
    logger = logging.getLogger("distributed")
    logger.handlers.clear()
    logger.propagate = True


class Connection:
    """Sends one run's tasks to a scheduler, and puts what comes back in the inbox."""

    def __init__(self, address: str, inbox: Inbox) -> None:
        _redirect_dask_log()
        self._address = address
        self._inbox = inbox
        self.abandoned = StopFlag()

    def serve(self, tasks: Sequence[Task], packer: Packer) -> None:
        """Fill the inbox until `abandoned` is set."""
        try:
            tables = {id(task.table): task.table for task in tasks}
            works_by_table: dict[int, dict[int, bytes]] = defaultdict(dict)
            for index, task in enumerate(tasks):
                works_by_table[id(task.table)][index] = packer.pack(task.work)
            batches = [(packer.pack(tables[key]), works) for key, works in works_by_table.items()]
            asyncio.run(self._serve(batches))
        except BaseException as error:
            self._inbox.fail(error)

    async def _serve(self, batches: list[tuple[bytes, dict[int, bytes]]]) -> None:
        client = await self._connect()
        jobs = [asyncio.create_task(self._watch(client))]
        jobs += [asyncio.create_task(self._run(client, *batch)) for batch in batches]
        for job in jobs:
            job.add_done_callback(self._report_failure)
        while not self.abandoned.is_set():
            await asyncio.sleep(POLL_SECONDS)
        for job in jobs:
            job.cancel()
        await client.close()  # the scheduler then cancels this client's tasks, and drops its tables

    async def _connect(self) -> Client:
        client = None
        try:
            client = Client(
                self._address,
                asynchronous=True,
                timeout=CONNECT_SECONDS,
                set_as_default=False,
                direct_to_workers=False,
            )
            return await asyncio.wait_for(client, 2 * CONNECT_SECONDS)
        except Exception as error:
            if client is not None:
                await client.close()
            raise Refusal(
                f"The scheduler at {self._address} cannot be reached. Check that it is running, and that the "
                f"address and any TLS certificates are right. Dask says: {explain(error.__cause__ or error)}"
            ) from error

    async def _run(self, client: Client, table: bytes, works: dict[int, bytes]) -> None:
        """Send one table and the packed tasks that share it, and wait for their answers."""
        if self.abandoned.is_set():
            return
        name = uuid4().hex
        # Scattered data dies with its worker. As a task, the table stays with the scheduler too.
        sent = client.submit(bytes, table, key=f"table-{name}")
        # Keys with one first part form a group, which Dask spreads over all workers, wherever its table is.
        keys = [(f"work-{name}", index) for index in works]
        futures = client.map(run_task, list(works.values()), key=keys, table=sent, version=__version__)
        await asyncio.gather(*map(self._fetch, works, futures))

    async def _fetch(self, index: int, future: Future) -> None:
        try:
            answer = await future
        except KilledWorker as error:
            raise Refusal("One task ended every worker that tried it. They may lack memory.") from error
        except (CancelledError, OSError) as error:
            raise self._lost() from error
        except Exception as error:
            raise Refusal(
                f"The cluster could not run a task. Its scheduler and workers need version {__version__} of "
                f"this program, and the same Python and libraries. Dask says: {explain(error)}"
            ) from error
        future.release()
        if isinstance(answer, BaseException):
            raise answer
        self._inbox.add(index, answer)

    async def _watch(self, client: Client) -> None:
        """Refuse a scheduler that falls silent or has no workers, on which Dask would wait for ever."""
        last_had_workers = monotonic()
        while monotonic() - last_had_workers < NO_WORKERS_SECONDS:
            try:
                if await asyncio.wait_for(client.nthreads(), SILENT_SECONDS):
                    last_had_workers = monotonic()
            except Exception as error:
                raise self._lost() from error
            await asyncio.sleep(CHECK_SECONDS)
        raise Refusal(
            f"The scheduler at {self._address} has no workers. Start one with: dask worker {self._address}"
        )

    def _report_failure(self, job: asyncio.Task[None]) -> None:
        if not job.cancelled() and (error := job.exception()):
            self._inbox.fail(error)

    def _lost(self) -> Refusal:
        return Refusal(f"The connection to the scheduler at {self._address} was lost.")
