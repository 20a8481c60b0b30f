"""AdaBoost and gradient boosting for classes."""

from dataclasses import replace
from math import ceil, log2
from typing import Any

from workbench.registry import Classifier, Context, Integer, Number, Settings, Takes
from workbench_plugins.saved import records
from workbench_plugins.shared_parameters import TREES
from workbench_plugins.views import importances

USUAL_LEAF_ROWS = 20

ROUNDS = replace(TREES, help="The number of rounds.")
RATE = Number(
    "rate", 0.1, "How much each tree counts.", 1e-4, 1, title="Learning rate", grid=(0.03, 0.1, 0.3)
)
LEAVES = Integer("leaves", 31, "The most leaves in a tree.", 2, 1000, grid=(4, 12, 31))
LEAF_ROWS = Integer(
    "leaf",
    None,
    f"The fewest rows in a leaf; auto is {USUAL_LEAF_ROWS}, or less on a small table.",
    title="Rows in a leaf",
)


def make_adaboost(settings: Settings, context: Context) -> Any:
    from sklearn.ensemble import AdaBoostClassifier
    from sklearn.tree import DecisionTreeClassifier

    # A tree needs a leaf for each class before boosting can tell them all apart.
    depth = settings["depth"] or ceil(log2(max(len(context.classes), 2)))
    return AdaBoostClassifier(
        DecisionTreeClassifier(max_depth=depth),
        n_estimators=settings["trees"],
        learning_rate=settings["rate"],
        random_state=context.seed,
    )


def leaf_rows(settings: Settings, context: Context) -> int:
    """Return the fewest rows in a leaf. Unless it is set, a small table still has room for about ten leaves."""
    return settings["leaf"] or min(USUAL_LEAF_ROWS, context.rows // 10 + 1)


def make_gradient_boosting(settings: Settings, context: Context) -> Any:
    from sklearn.ensemble import HistGradientBoostingClassifier

    return HistGradientBoostingClassifier(
        max_iter=settings["trees"],
        learning_rate=settings["rate"],
        max_leaf_nodes=settings["leaves"],
        min_samples_leaf=leaf_rows(settings, context),
        l2_regularization=1.0,  # without it, a rare class makes the fit diverge
        early_stopping=False,  # its own hold-out would ignore groups, and fails on a class of one row
        random_state=context.seed,
    )


ADABOOST = Classifier(
    id="adaboost",
    title="AdaBoost",
    help="Adds small trees one by one, each attending to the rows that the earlier ones got wrong.",
    citation="Zhu, Zou, Rosset and Hastie (2009), Multi-class AdaBoost, Statistics and Its Interface 2.",
    make=make_adaboost,
    saved_types=records.ADABOOST,
    parameters=(
        replace(TREES, default=50, grid=(25, 50, 100)),
        Integer("depth", None, "Each tree's depth; auto gives it a leaf for each class.", 1, 100),
        replace(RATE, default=1, high=10, grid=(0.1, 0.5, 1)),
    ),
    takes=Takes(weights=True),
    views=importances,
    gives_risks=False,
)

GRADIENT_BOOSTING = Classifier(
    id="gradient-boosting",
    title="Gradient boosting",
    help="Adds trees one by one, each correcting what is left of the error. Often the best on large tables.",
    citation="Friedman (2001), Greedy function approximation, Annals of Statistics 29(5).",
    make=make_gradient_boosting,
    parameters=(ROUNDS, RATE, LEAVES, LEAF_ROWS),
    takes=Takes(missing=True, weights=True),
)

PLUGINS = [ADABOOST, GRADIENT_BOOSTING]
