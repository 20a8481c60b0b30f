"""The window's start beside Weka's Explorer, and its longest stall on a million rows. It needs a screen."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter, sleep

import numpy as np
import pandas as pd

from benchmarks.bench import Bench
from benchmarks.markdown import table, verdict
from benchmarks.peers.weka import java_command, java_environment

LONGEST_STALL = 0.1


def run(bench: Bench) -> str:
    if "DISPLAY" not in os.environ or not shutil.which("xdotool"):
        return "This suite needs an X display and xdotool."
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, "WORKBENCH_HOME": folder}
        ours = min(
            _until_visible([sys.executable, "-m", "workbench"], "Clinical ML", environment) for _ in range(3)
        )
        rows = [{"What": "Until the window shows", "Time": f"{ours:.2f} s"}]
        if bench.weka.enabled:
            explorer = [*java_command(), "weka.gui.explorer.Explorer"]
            theirs = min(_until_visible(explorer, "Weka Explorer", java_environment()) for _ in range(3))
            rows[0]["Target"] = f"half of Weka's {theirs:.2f} s: {verdict(ours <= theirs / 2)}"

        rng = np.random.default_rng(0)
        frame = pd.DataFrame(rng.normal(size=(1_000_000, 19)).round(3)).add_prefix("x")
        frame["outcome"] = np.where(frame["x0"] + rng.normal(size=len(frame)) > 1, "ill", "well")
        path = Path(folder, "million.csv")
        frame.to_csv(path, index=False)
        driver = [sys.executable, "-m", "benchmarks.window_driver", str(path)]
        for line in subprocess.check_output(driver, text=True, env=environment).splitlines():
            what, seconds, stall = line.split("\t")
            met = verdict(float(stall) <= LONGEST_STALL)
            rows.append(
                {
                    "What": what,
                    "Time": f"{float(seconds):.2f} s",
                    "Target": f"longest stall {float(stall) * 1000:.0f} ms: {met}",
                }
            )
    return table(rows)


def _until_visible(command: list[str], title: str, environment: dict[str, str]) -> float:
    """Start a program, and return the seconds until its window with this title shows."""
    start = perf_counter()
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as program:
        search = ["xdotool", "search", "--all", "--onlyvisible", "--pid", str(program.pid), "--name", title]
        while subprocess.run(search, capture_output=True).returncode and perf_counter() - start < 30:
            sleep(0.02)
        seconds = perf_counter() - start
        program.kill()
    return seconds
