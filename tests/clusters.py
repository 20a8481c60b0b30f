"""A real Dask cluster on loopback, and work for it. Its processes import this module too."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class LocalCluster:
    def __init__(self, folder, settings=(), protocol="tcp"):
        self.folder, self.protocol, self.processes = folder, protocol, []
        self.environment = {
            **os.environ,
            **dict(settings),
            "PYTHONPATH": str(Path(__file__).parent),
            "WORKBENCH_HOME": str(folder),
            "DASK_TEMPORARY_DIRECTORY": str(folder),
        }

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.processes:
            process.kill()
            process.wait(10)

    def start(self, workers):
        note = self.folder / "scheduler.json"
        self.scheduler = self._spawn("scheduler", "--port", "0", "--scheduler-file", str(note))
        until(lambda: note.exists() and note.read_text().rstrip().endswith("}"))
        self.address = json.loads(note.read_text())["address"]
        self.staff(workers)
        return self

    def staff(self, workers):
        """Start workers until there are so many."""
        for _ in range(workers - sum(process.poll() is None for process in self.processes[1:])):
            self._spawn("worker", self.address, "--no-nanny", "--nthreads", "2")
        with self.client() as client:
            until(lambda: len(client.nthreads()) == workers)

    def client(self):
        from distributed import Client

        return Client(self.address, set_as_default=False, timeout=20)

    def _spawn(self, role, *words):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *words, *LOOPBACK]
        with (self.folder / f"{role}-{len(self.processes)}.log").open("w") as log:
            self.processes.append(
                subprocess.Popen(
                    [*command, "--protocol", self.protocol], env=self.environment, stdout=log, stderr=log
                )
            )
        return self.processes[-1]


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


def tls_settings(folder):
    """Dask's environment variables for a new certificate, which is its own authority."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=test")
    now, day = datetime.now(UTC), timedelta(days=1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    pem, path = serialization.Encoding.PEM, folder / "test.pem"
    path.write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        + certificate.sign(key, hashes.SHA256()).public_bytes(pem)
    )
    names = ("CA_FILE", "SCHEDULER__CERT", "WORKER__CERT", "CLIENT__CERT")
    return {f"DASK_DISTRIBUTED__COMM__TLS__{name}": str(path) for name in names}


def process_id(table, stop):
    time.sleep(0.03)
    return os.getpid()


def die_once(marker, table, stop):
    with suppress(FileExistsError):
        marker.touch(exist_ok=False)
        os._exit(1)
    return table


def wait_for_stop(folder, stop):
    (folder / "started").touch()
    until(stop.is_set)
    (folder / "stopped").touch()
    stop.check()


def thread_limits(table, stop):
    from threadpoolctl import threadpool_info

    return {pool["num_threads"] for pool in threadpool_info()}
