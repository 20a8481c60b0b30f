"""Version 1 stored scikit-learn's own state. These functions read that state without the library."""

from typing import Any

import numpy as np

from workbench.registry.records import State
from workbench_plugins.saved import stand_ins
from workbench_plugins.saved.stand_ins import NODE, DecisionTree


def read_dummy(state: State) -> stand_ins.ClassShares:
    return stand_ins.ClassShares(state["classes_"], state["class_prior_"])


def read_logistic(state: State) -> stand_ins.LogOdds:
    return stand_ins.LogOdds(state["classes_"], state["coef_"], state["intercept_"])


def read_pca(state: State) -> stand_ins.Components:
    return stand_ins.Components(state["mean_"], state["components_"])


def read_neighbours(state: State) -> stand_ins.Neighbours:
    settings = state["settings"]
    return stand_ins.Neighbours(
        state["X"], state["y"], settings["n_neighbors"], settings["weights"], settings["metric"]
    )


def read_tree(state: State) -> DecisionTree | None:
    """Return the tree, or `None` for the unfitted one that an ensemble copied."""
    if "tree_" not in state:
        return None
    stored_nodes = state["tree_"]["nodes"]
    nodes = np.zeros(len(stored_nodes), NODE)
    for name in NODE.names or ():
        nodes[name] = stored_nodes[name]
    return DecisionTree(nodes, state["tree_"]["values"][:, 0])


def read_extra_trees(state: State) -> stand_ins.AveragedTrees | None:
    """Return the forest, or `None` for the unfitted one that ranked the columns of a selection."""
    if "estimators_" not in state:
        return None
    return stand_ins.AveragedTrees(state["classes_"], _plain_trees(state["estimators_"]))


def read_adaboost(state: State) -> stand_ins.VotingTrees:
    trees = _plain_trees(state["estimators_"])
    return stand_ins.VotingTrees(state["classes_"], trees, state["estimator_weights_"][: len(trees)])


def read_ranker(state: State) -> None:
    """Return nothing, since a selection no longer stores its unfitted ranker."""


def without_ranker(selection: State) -> State:
    return {name: value for name, value in selection.items() if name != "ranker"}


def _plain_trees(trees: list[Any]) -> list[DecisionTree]:
    # They open as the library's trees if another plugin of the same model lists that class by name.
    return [tree if isinstance(tree, DecisionTree) else stand_ins.decision_tree_of(tree) for tree in trees]
