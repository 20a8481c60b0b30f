"""Ranking inputs by what extremely randomised trees gain from them."""

from typing import Any

from workbench.registry import Context, Integer, Ranker, Settings


def make(settings: Settings, context: Context) -> Any:
    from sklearn.ensemble import ExtraTreesClassifier

    return ExtraTreesClassifier(settings["trees"], random_state=context.seed)


PLUGINS = [
    Ranker(
        id="extra-trees",
        title="Extra trees",
        help="Each input's share of the impurity removed by randomised trees, which see inputs together.",
        make=make,
        parameters=(Integer("trees", 100, "The number of trees.", low=1, high=10_000),),
    )
]
