"""How a class is saved that a plugin lists by name alone: with whatever attributes it has.

Where scikit-learn's compiled code would trust those, they are checked or rebuilt.
"""

from typing import Any

import numpy as np
from numpy.lib.recfunctions import repack_fields

from workbench.registry.records import State, full_name
from workbench.store.objects import make_object, whole_state
from workbench.store.stand_ins import check_children, check_columns

NEIGHBOURS = ("sklearn.KNeighborsClassifier", "sklearn.KNeighborsRegressor")
NEVER_WHOLE = (
    "sklearn.SVC",
    "sklearn.SVR",
    "sklearn.HistGradientBoostingClassifier",
    "sklearn.HistGradientBoostingRegressor",
)
"""The core's table has a stand-in for each of these, which serves even a plugin that lists the class by name."""
NO_CHILD = -1


def tag_of(class_name: str) -> str:
    """Return the package and the class, without the modules between, so that the class may move."""
    package = class_name.partition(".")[0]
    name = class_name.rpartition(".")[2]
    return f"{package}.{name}"


def take(fitted: Any) -> State:
    """Return the values that are stored for an object."""
    if tag_of(full_name(type(fitted))) in NEIGHBOURS:
        y = fitted.classes_[fitted._y] if hasattr(fitted, "classes_") else fitted._y
        return {"settings": fitted.get_params(), "X": fitted._fit_X, "y": y}
    state = whole_state(fitted)
    if _holds_tree(type(fitted), state):
        tree = state["tree_"].__getstate__()
        nodes = repack_fields(tree["nodes"])
        state["tree_"] = {"max_depth": tree["max_depth"], "values": tree["values"], "nodes": nodes}
    return state


def make(cls: Any, state: State) -> Any:
    """Return the object that `take` gave these values for."""
    if tag_of(full_name(cls)) in NEIGHBOURS:
        return cls(**state["settings"]).fit(state["X"], state["y"])
    if _holds_tree(cls, state):
        columns = int(state["n_features_in_"])
        state = state | {"tree_": _checked_tree(state["tree_"], columns), "n_features_in_": columns}
    if "_sklearn_version" in state:
        import sklearn

        # The file's header tells of another version once, in place of a warning from each estimator.
        state = state | {"_sklearn_version": sklearn.__version__}
    return make_object(cls, state)


def _holds_tree(cls: type, state: State) -> bool:
    """Return whether it is a fitted tree of scikit-learn's. An ensemble also keeps an unfitted one to copy."""
    if "tree_" not in state:
        return False
    from sklearn.tree import BaseDecisionTree

    return issubclass(cls, BaseDecisionTree)


def _checked_tree(stored: State, columns: int) -> Any:
    from sklearn.tree._tree import NODE_DTYPE, Tree

    nodes = np.zeros(len(stored["nodes"]), NODE_DTYPE)
    for name in set(NODE_DTYPE.names) & set(stored["nodes"].dtype.names):  # releases add fields
        nodes[name] = stored["nodes"][name]
    splits = np.flatnonzero(nodes["left_child"] != NO_CHILD)
    check_children(splits, nodes["left_child"][splits], nodes["right_child"][splits], len(nodes))
    check_columns(nodes["feature"][splits], columns)

    values = np.ascontiguousarray(stored["values"], float)
    _, outputs, classes = values.shape
    tree = Tree(columns, np.full(outputs, classes, np.intp), outputs)
    tree.__setstate__(stored | {"node_count": len(nodes), "nodes": nodes, "values": values})
    return tree
