"""What is kept of the way a training file was written, so that new rows are read alike."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from workbench.data.dataset import Dataset
from workbench.data.schema import Role, Schema

ID_ROLES = (Role.ID, Role.GROUP)


@dataclass(frozen=True)
class Template(Schema):
    """The columns of a training file, with the way its cells were written. It settles what new cells leave open."""

    decimal: str | None = None
    day_first: bool | None = None
    units: Mapping[str, str] = field(default_factory=dict)
    """The unit of each column whose cells had one."""
    years: Mapping[str, int] = field(default_factory=dict)
    """The year in the middle of each column of dates."""


def keep_units(dataset: Dataset, units: Mapping[str, str]) -> None:
    """Note on a table that has just been read which unit each column's cells had."""
    if units:
        # pandas copies `attrs` deeply at every look-up of a column, which costs nothing for one string.
        dataset.frame.attrs["units"] = json.dumps(units)


def units_of(dataset: Dataset) -> dict[str, str]:
    """Return the unit of each column whose cells had one, under the name that it was read with."""
    return json.loads(dataset.as_read.frame.attrs.get("units", "{}"))
