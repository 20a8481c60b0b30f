"""Reading a million rows, beside `pandas.read_csv` and Weka."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.bench import Bench
from benchmarks.markdown import table, verdict
from workbench.api import open_table, write_table

ROWS = 1_000_000
NUMERIC = 15
NOMINAL = 5
MOST = 2
# Each reading has a process of its own, as peak memory can only be told for a whole process. It gets
# one core, which is all that the peers use.
PROBE = """
import os, sys, time
os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
from {module} import {function} as read
start = time.perf_counter()
read(sys.argv[1])
seconds = time.perf_counter() - start
print(seconds, next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def run(bench: Bench) -> str:
    if sys.platform != "linux":
        return "This suite reads peak memory from Linux's /proc."
    with TemporaryDirectory() as folder:
        paths = _write(Path(folder))
        their_seconds, their_peak = _probe("pandas", "read_csv", paths[0])
        rows = []
        for path in paths:
            seconds, peak = _probe("workbench.data.reading", "read_table", path)
            ratios = seconds / their_seconds, peak / their_peak
            row = {
                "Format": path.suffix[1:].upper(),
                "Ours": f"{seconds:.2f} s, {peak:.0f} MB",
                "`read_csv`": f"{their_seconds:.2f} s, {their_peak:.0f} MB",
                "Weka": f"{bench.weka.read(path).seconds:.1f} s" if bench.weka.enabled else "–",
                "Time and memory ratios": f"{ratios[0]:.2f}, {ratios[1]:.2f}",
                "Target": f"{MOST}: {verdict(max(ratios) <= MOST)}",
            }
            rows.append(row)
    return table(rows)


def _write(folder: Path) -> list[Path]:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(100, 15, (ROWS, NUMERIC)).round(2)).add_prefix("x")
    for name in [*(f"n{number}" for number in range(1, NOMINAL)), "outcome"]:
        frame[name] = pd.Categorical.from_codes(rng.integers(3, size=ROWS), ["high", "low", "mid"])
    data = open_table(frame)
    paths = [folder / "table.csv", folder / "table.arff"]
    for path in paths:
        write_table(data, path)
    return paths


def _probe(module: str, function: str, path: Path) -> tuple[float, float]:
    """Return the seconds, and the process's peak megabytes, in the faster of two readings."""
    command = [sys.executable, "-c", PROBE.format(module=module, function=function), str(path)]
    outputs = [subprocess.check_output(command) for _ in range(2)]
    seconds, kilobytes = min(tuple(map(float, output.split())) for output in outputs)
    return seconds, kilobytes / 1024
