"""Runs tasks in parallel, with progress and a way to stop."""

from workbench.engine.cluster import DaskEngine
from workbench.engine.control import Control, Engine, StopFlag, Task
from workbench.engine.threads import ThreadEngine

__all__ = ["Control", "DaskEngine", "Engine", "StopFlag", "Task", "ThreadEngine", "make_engine"]


def make_engine(workers: int | None = None, scheduler: str | None = None) -> Engine:
    """Return an engine for the Dask cluster at `scheduler`, or else for `workers` threads of this machine."""
    return DaskEngine(scheduler) if scheduler else ThreadEngine(workers)
