"""Runs tasks in parallel, with progress and a way to stop."""

from workbench.engine.control import Control, Engine, StopFlag, Task
from workbench.engine.threads import ThreadEngine

__all__ = ["Control", "Engine", "StopFlag", "Task", "ThreadEngine"]
