"""Ranking inputs one at a time, by information gain."""

from typing import Any

from workbench.registry import Context, Ranker, Settings


def make(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.entropy import InformationGain

    return InformationGain(context.label_counts)


PLUGINS = [
    Ranker(
        id="information-gain",
        title="Information gain",
        help="The bits that each input, taken alone, tells about the class.",
        make=make,
    )
]
