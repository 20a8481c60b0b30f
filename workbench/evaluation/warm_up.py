"""Loading the models' code before the workers start."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from workbench.data.matrix import Feature
from workbench.engine import Control
from workbench.registry import Configured, Context

_ANY_TABLE = Context((Feature("x"),), ("no", "yes"), rows=100, seed=0)


def warm_up(models: Sequence[Configured], control: Control) -> None:
    """Make each estimator once, which imports it. Threads that import one library at once can deadlock."""
    for configured in _with_parts(models):
        control.stop.check()
        if configured.plugin.compiled:
            control.progress(0, 0, f"Compiling {configured.plugin.title}, needed only once…")
        with suppress(Exception):  # the folds will meet the same fault, and report it
            configured.make(_ANY_TABLE)


def _with_parts(models: Sequence[object]) -> Iterator[Configured]:
    for model in models:
        if isinstance(model, Configured):
            yield from _with_parts([*model.steps, *model.settings.values()])
            yield model
        elif isinstance(model, tuple):
            yield from _with_parts(model)
