"""Which rows belong together."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components


def group_numbers(values: pd.Series) -> np.ndarray:
    """Return a number for each row's group.

    A gap counts as the value above it, since spreadsheets often name a patient on the first row only.
    """
    if values.dtype == "str":  # names are typed by hand, and the reader merges spellings only among labels
        values = values.str.strip().str.lower().str.replace(r"\s+", " ", regex=True)
    return pd.factorize(values.ffill())[0] + 1


def joined(first: np.ndarray | None, second: np.ndarray | None) -> np.ndarray | None:
    """Return the smallest groups that split neither of two groupings."""
    if first is None:
        return second
    if second is None:
        return first
    # Each group is a node of a graph, and each row links its two groups.
    second_nodes = second + first.max() + 1
    nodes = second_nodes.max() + 1
    links = coo_array((np.ones(len(first), bool), (first, second_nodes)), shape=(nodes, nodes))
    _, components = connected_components(links, directed=False)
    return components[first]
