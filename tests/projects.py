"""What the tests of projects share."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass

import numpy as np
import pandas as pd

from workbench.data.notices import Notice
from workbench.evaluation.model import Model
from workbench.registry import Plugin


def assert_same(ours, theirs, but=(), where="it"):
    """Compares every field, however deep, except those named in `but`."""
    if isinstance(ours, Plugin):
        assert ours.id == theirs.id, where
    elif isinstance(ours, Model):
        assert type(ours) is type(theirs), where
        # Its steps and its estimator may open as stand-ins, so tests compare what they predict.
        for name in {field.name for field in fields(ours)} - {"stages", "estimator"}:
            assert_same(getattr(ours, name), getattr(theirs, name), but, f"{where}.{name}")
    elif isinstance(ours, pd.DataFrame):
        pd.testing.assert_frame_equal(ours, theirs, check_exact=True, obj=where)
    elif isinstance(ours, pd.Series):
        pd.testing.assert_series_equal(ours, theirs, check_exact=True, obj=where)
    elif is_dataclass(ours):
        assert type(ours) is type(theirs), where
        for name in {field.name for field in fields(ours)} - set(but):
            assert_same(getattr(ours, name), getattr(theirs, name), but, f"{where}.{name}")
    elif isinstance(ours, Mapping):
        assert_same(list(ours.items()), list(theirs.items()), but, where)
    elif isinstance(ours, list | tuple):
        for place, pair in enumerate(zip(ours, theirs, strict=True)):
            assert_same(*pair, but, f"{where}[{place}]")
    elif isinstance(ours, Notice):
        assert (ours, vars(ours)) == (theirs, vars(theirs)), where
    else:
        np.testing.assert_equal(ours, theirs, where)
