"""Starts the program from a checkout. If it is not installed in this Python, it is set up first."""

import runpy
import sys
from importlib.util import find_spec
from pathlib import Path

if __name__ == "__main__":
    if find_spec("workbench_plugins") is None:
        runpy.run_path(str(Path(__file__).parent / "installer" / "bootstrap.py"), run_name="__main__")
    else:
        from workbench.cli.main import main

        sys.exit(main())
