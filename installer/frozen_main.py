"""Where the frozen program starts."""

import multiprocessing
import os
import sys

from workbench.cli.main import main


def prepare_process() -> None:
    # The frozen program is its own Python, so a plugin's worker processes start here too.
    multiprocessing.freeze_support()
    # joblib's cannot, so an estimator's `n_jobs` has to do without them.
    os.environ["JOBLIB_MULTIPROCESSING"] = "0"

    # A browser or a file manager that we open must load the system's libraries, not ours.
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original


if __name__ == "__main__":
    prepare_process()
    sys.exit(main())
