"""The two ensembles of forests from the thyroid study of Ji (2024), PLoS ONE 19(1). Their settings are ours."""

from collections.abc import Sequence

from workbench_plugins.estimators.ensembles import Stack, Vote
from workbench_plugins.estimators.trees.forest import RandomForest

FORESTS = (("gini", "sqrt"), ("entropy", "sqrt"), ("gini", "half"), ("entropy", "half"))
"""Each forest's criterion, and how many of the inputs it tries at a split."""


def ssc(
    trees: int = 100, folds: int = 5, label_counts: Sequence[int] | None = None, random_state: int = 1
) -> Stack:
    """Return the self-stacking classifier: four different forests of `trees` trees under a fifth.

    The other parameters are those of `Stack` and `RandomForest`.
    """
    final = RandomForest(trees, random_state=random_state)
    return Stack(_forests(trees, label_counts, random_state), final, folds, random_state)


def svec(
    trees: int = 100, voting: str = "soft", label_counts: Sequence[int] | None = None, random_state: int = 1
) -> Vote:
    """Return the self-voting ensemble classifier: three different forests of `trees` trees.

    The other parameters are those of `Vote` and `RandomForest`.
    """
    return Vote(_forests(trees, label_counts, random_state)[:3], voting)


def _forests(trees: int, label_counts: Sequence[int] | None, seed: int) -> list[RandomForest]:
    return [
        RandomForest(trees, criterion, attributes, label_counts=label_counts, random_state=seed + 1 + number)
        for number, (criterion, attributes) in enumerate(FORESTS)
    ]
