"""Runs the named suites and prints their tables as Markdown."""

import argparse
import os
import platform
import sys
import warnings
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.bench import Bench
from benchmarks.peers.weka import Weka
from benchmarks.suites import SUITES
from workbench.registry import Registry


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument(
        "suites", nargs="*", metavar="SUITE", help=f"Any of {', '.join(SUITES)}. Default: all."
    )
    parser.add_argument("--slow", action="store_true", help="Also time the cells that take minutes.")
    parser.add_argument("--no-weka", action="store_true", help="Leave out Weka, which needs a JDK.")
    data = Path(__file__).resolve().parents[2] / "shared" / "data"
    parser.add_argument("--data", type=Path, default=data, help="The folder of public tables.")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"there is no suite {', '.join(sorted(unknown))}")

    warnings.simplefilter("ignore")  # the peers warn of small classes on every fold
    libraries = ", ".join(f"{name} {version(name)}" for name in ("scikit-learn", "numpy", "pandas"))
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {sys.version.split()[0]}, {libraries}\n")
    with Weka(enabled=not arguments.no_weka) as weka, threadpool_limits(1):
        bench = Bench(arguments.data, Registry.discover(), weka, arguments.slow)
        for name in arguments.suites or SUITES:
            suite = import_module(f"benchmarks.suites.{name}")
            print(f"## {name}\n\n{suite.run(bench)}\n", flush=True)


if __name__ == "__main__":
    main()
