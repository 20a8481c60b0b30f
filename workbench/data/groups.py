"""Which rows belong together."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components


def group_numbers(values: pd.Series) -> np.ndarray:
    """A gap counts as the value above it, since spreadsheets often name a patient on the first row only."""
    if values.dtype == "str":  # names are typed by hand, and the reader merges spellings only among labels
        values = values.str.strip().str.lower().str.replace(r"\s+", " ", regex=True)
    return pd.factorize(values.ffill())[0] + 1


def joined(first: np.ndarray | None, second: np.ndarray | None) -> np.ndarray | None:
    """The smallest groups that split neither of two groupings."""
    if first is None or second is None:
        return second if first is None else first
    size = first.max() + second.max() + 2
    links = coo_array((np.ones(len(first), bool), (first, first.max() + 1 + second)), shape=(size, size))
    return connected_components(links, directed=False)[1][first]
