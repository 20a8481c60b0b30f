"""The step that keeps only the inputs that rank best."""

from typing import Any

from workbench.registry import Context, Integer, PluginSpec, Settings, Step, Takes
from workbench_plugins.saved import records


def make(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.top_columns import TopColumns

    return TopColumns(ranker=settings["by"].make(context), k=settings["k"])


PLUGINS = [
    Step(
        id="select",
        title="Select inputs",
        help="Keeps the inputs that rank best. The ranking is made anew on each training part.",
        make=make,
        saved_types=records.SELECT,
        parameters=(
            Integer("k", 10, "How many inputs to keep.", title="Keep"),
            PluginSpec("by", "information-gain", "How inputs are ranked.", kind="ranker", title="Rank by"),
        ),
        takes=Takes(nominal=True, missing=True),
        uses_classes=lambda settings: True,
        keeps_top=lambda ranker, k: {"by": ranker, "k": k},
    )
]
