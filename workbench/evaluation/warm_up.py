"""Loading the models' code before the workers start."""

from collections.abc import Iterator, Sequence

from workbench.engine import Control
from workbench.registry import Configured


def warm_up(models: Sequence[Configured], control: Control) -> None:
    """Make each estimator once, which imports it. Threads that import one library at once can deadlock."""
    for configured in with_parts(models):
        control.stop.check()
        if configured.plugin.compiled:
            control.progress(0, 0, f"Compiling {configured.plugin.title}, just once…")
        configured.load_code()


def with_parts(models: Sequence[object]) -> Iterator[Configured]:
    """Yield each model after its steps and the models among its settings, however deep they lie."""
    for model in models:
        if isinstance(model, Configured):
            yield from with_parts([*model.steps, *model.settings.values()])
            yield model
        elif isinstance(model, tuple):
            yield from with_parts(model)
