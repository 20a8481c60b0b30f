"""The C4.5 decision tree."""

from typing import Any

from workbench.registry import Classifier, Context, Flag, Number, PluginView, Settings, Takes
from workbench_plugins.saved import records

WHEN_PRUNING = ("pruning", (True,))


def make(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.trees.c45 import C45

    return C45(**settings, label_counts=context.label_counts, declared_classes=len(context.classes))


def views(fitted: Any, context: Context) -> list[PluginView]:
    from workbench_plugins.estimators.trees.reading import rules_view, tree_view

    return [tree_view(fitted, context), rules_view(fitted, context)]


def explain(fitted: Any, context: Context, row: Any) -> PluginView:
    from workbench_plugins.estimators.trees.reading import path_view

    return path_view(fitted, context, row)


PLUGINS = [
    Classifier(
        id="c45",
        title="C4.5 tree",
        help="One pruned decision tree that can be read as rules. Weka calls it J48.",
        citation="Quinlan (1993), C4.5: Programs for Machine Learning, Morgan Kaufmann.",
        make=make,
        parameters=(
            Number(
                "least",
                2,
                "The fewest rows in two branches.",
                low=1,
                title="Rows in a branch",
                grid=(2, 5, 15),
            ),
            Flag("pruning", True, "Cut back the branches that are unlikely to hold for new patients."),
            Number(
                "confidence",
                0.25,
                "Lower values prune more.",
                low=1e-6,
                high=0.5,
                grid=(0.05, 0.25, 0.5),
                when=WHEN_PRUNING,
            ),
            Flag(
                "raising",
                True,
                "Let a branch take its parent's place.",
                title="Subtree raising",
                when=WHEN_PRUNING,
            ),
        ),
        takes=Takes(nominal=True, missing=True, weights=True, stop=True),
        views=views,
        explain=explain,
        saved_types=records.C45,
        details=lambda fitted, context: {"leaves": fitted.leaves_, "size": fitted.size_},
        compiled=True,
    )
]
