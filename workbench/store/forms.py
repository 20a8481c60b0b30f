"""How fitted estimators are saved. Whatever compiled code would trust is rebuilt, checked or replaced."""

from typing import Any

import numpy as np
import sklearn
from numpy.lib.recfunctions import repack_fields
from sklearn.base import BaseEstimator
from sklearn.tree import BaseDecisionTree
from sklearn.tree._tree import NODE_DTYPE, Tree

from workbench.errors import Refusal
from workbench.store.serialiser import Form, State, from_state, full_name, short_name, take_state
from workbench.store.stand_ins import BoostedTrees, SupportVectors, check_children

BOOSTED_FIELDS = ["is_leaf", "feature_idx", "num_threshold", "missing_go_to_left", "left", "right", "value"]


def form_of(cls: type) -> Form:
    if form := _FORMS.get(short_name(full_name(cls))):
        return form
    if issubclass(cls, BaseDecisionTree):
        return Form(_take_tree, _make_tree)
    return Form(take_state, _make_estimator if issubclass(cls, BaseEstimator) else from_state)


def _make_estimator(cls: type, state: State) -> Any:
    # The file's header tells of another version once, in place of a warning from each estimator.
    if "_sklearn_version" in state:
        state["_sklearn_version"] = sklearn.__version__
    return from_state(cls, state)


def _take_tree(fitted: Any) -> State:
    state = take_state(fitted)
    if "tree_" in state:
        tree = state["tree_"].__getstate__()
        state["tree_"] = {name: tree[name] for name in ("max_depth", "values")}
        state["tree_"]["nodes"] = repack_fields(tree["nodes"])
    return state


def _make_tree(cls: type, state: State) -> Any:
    if "tree_" not in state:  # the unfitted pattern that an ensemble copies
        return _make_estimator(cls, state)
    saved, columns = state["tree_"], int(state["n_features_in_"])
    nodes, values = np.zeros(len(saved["nodes"]), NODE_DTYPE), np.ascontiguousarray(saved["values"], float)
    for name in set(NODE_DTYPE.names) & set(saved["nodes"].dtype.names):  # releases add fields
        nodes[name] = saved["nodes"][name]
    inner = np.flatnonzero(nodes["left_child"] != -1)
    check_children(inner, nodes["left_child"][inner], nodes["right_child"][inner], len(nodes))
    if not ((nodes["feature"][inner] >= 0) & (nodes["feature"][inner] < columns)).all():
        raise ValueError("a tree asks for a column that there is not")
    tree = Tree(columns, np.full(values.shape[1], values.shape[2], np.intp), values.shape[1])
    tree.__setstate__(saved | {"node_count": len(nodes), "nodes": nodes, "values": values})
    return _make_estimator(cls, state | {"tree_": tree, "n_features_in_": columns})


def _take_neighbours(fitted: Any) -> State:
    return {"settings": fitted.get_params(), "X": fitted._fit_X, "y": fitted.classes_[fitted._y]}


def _take_boosting(fitted: Any) -> State:
    if fitted.is_categorical_ is not None:
        raise Refusal("Gradient boosting with categorical features cannot be saved.")
    trees = [repack_fields(tree.nodes[BOOSTED_FIELDS]) for trees in fitted._predictors for tree in trees]
    return take_state(BoostedTrees(fitted.classes_, fitted._baseline_prediction.ravel(), trees))


def _take_svm(fitted: Any) -> State:
    if hasattr(fitted, "predict_proba") or fitted.decision_function_shape != "ovr":
        raise Refusal(
            "An SVC with probabilities of its own, or with one-against-one scores, cannot be saved."
        )
    arrays = (
        fitted.classes_,
        fitted.support_vectors_,
        fitted.n_support_,
        fitted.dual_coef_,
        fitted.intercept_,
    )
    return take_state(SupportVectors(*arrays, fitted.kernel, fitted._gamma, fitted.degree, fitted.coef0))


def _take_member(member: Any) -> State:
    """What it learned. Its recipe holds a plugin's functions, and is not needed to predict."""
    return {name: value for name, value in vars(member).items() if name.endswith("_")}


_FORMS = {
    "sklearn.KNeighborsClassifier": Form(
        _take_neighbours, lambda cls, state: cls(**state["settings"]).fit(state["X"], state["y"])
    ),
    "sklearn.HistGradientBoostingClassifier": Form(_take_boosting, lambda cls, state: BoostedTrees(**state)),
    "sklearn.SVC": Form(_take_svm, lambda cls, state: SupportVectors(**state)),
    "workbench.Member": Form(_take_member, from_state),
}
