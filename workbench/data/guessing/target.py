"""Which column is the outcome."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from workbench.data.guessing.names import (
    STATUS,
    OutcomeName,
    TimeName,
    names_baseline_fact,
    names_diagnosis,
    names_later_event,
    outcome_name,
    said_in,
    time_name,
)
from workbench.data.schema import Kind
from workbench.data.values.conversion import is_whole, kind_of

MOST_NUMBERED_CLASSES = 10
MOST_CLASSES = 100


class Target(NamedTuple):
    name: str
    doubt: str
    """Why it was taken, if another column could as well be meant."""


def find_target(columns: dict[str, pd.Series], table_name: str, ordered: bool) -> Target | None:
    """Return the likeliest outcome. In an `ordered` format, such as ARFF, the last column is meant as the class."""
    if not columns:
        return None
    naming = {name: outcome_name(name, table_name) for name in columns}
    last = next(reversed(columns))
    if ordered and kind_of(columns[last]) is Kind.NOMINAL and naming[last] >= OutcomeName.FINDING:
        return Target(last, "")

    def is_class(name: str) -> bool:
        return could_be_class(columns[name], named=naming[name] >= OutcomeName.FINDING)

    named = [name for name in columns if naming[name] and is_class(name)]
    if is_class(last) or (ordered and kind_of(columns[last]) is Kind.NOMINAL):
        rivals = [name for name in named if _displaces_last(name, columns, naming, ordered)]
        chosen = max(reversed(rivals), key=naming.__getitem__, default=last)
    else:
        first = next(iter(columns))
        candidates = [name for name in columns if _is_candidate(name, columns, naming) and is_class(name)]
        if not candidates:
            return None
        chosen = max(
            reversed(candidates),
            key=lambda name: (naming[name], kind_of(columns[name]) is Kind.NOMINAL, name == first),
        )

    if ordered and chosen == last:
        return Target(chosen, "")
    if not naming[chosen]:
        return Target(chosen, "could hold classes, and no column is named as an outcome")
    as_plain = min(max(naming[chosen], OutcomeName.RESULT), OutcomeName.FINDING)
    if any(naming[name] >= as_plain and not names_diagnosis(name) for name in named if name != chosen):
        return Target(chosen, "is one of several columns that are named as outcomes")
    if naming[chosen] is OutcomeName.HINT and chosen != last and chosen.casefold() != table_name.casefold():
        return Target(chosen, "could be an outcome by its name, but is not the last column")
    return Target(chosen, "")


def could_be_class(values: pd.Series, *, named: bool) -> bool:
    """Return whether the values are few enough to be classes. A column that is `named` as one gets more room."""
    numeric = kind_of(values) is Kind.NUMERIC
    if numeric and not is_whole(values.to_numpy()):
        return named and values.nunique() == 2
    distinct = values.nunique()
    filled = values.count()
    if distinct > (MOST_NUMBERED_CLASSES if numeric and not named else MOST_CLASSES):
        return False
    if named:
        return 0 < distinct <= max(MOST_NUMBERED_CLASSES, filled / 3)
    return 2 <= distinct <= max(2, filled / (3 if numeric else 2)) and 4 * filled >= len(values)


def _displaces_last(
    name: str, columns: dict[str, pd.Series], naming: Mapping[str, OutcomeName], ordered: bool
) -> bool:
    """Return whether a column with a telling name is likelier to be the outcome than the last one."""
    last = next(reversed(columns))
    if name == last or naming[last] >= OutcomeName.FINDING:
        return False
    if name == next(iter(columns)) and naming[name] >= OutcomeName.FINDING:
        return naming[name] is OutcomeName.OUTCOME or not naming[last] or not names_diagnosis(name)
    if ordered:
        return False
    if naming[name] is OutcomeName.OUTCOME or names_baseline_fact(last):
        return True
    if naming[name] is OutcomeName.FINDING and not names_diagnosis(name):
        return naming[last] < OutcomeName.RESULT
    if naming[last]:
        return False
    has_many_gaps = 2 * columns[last].count() < columns[name].count()
    return has_many_gaps or names_later_event(name) or _is_status_of_a_time(name, columns)


def _is_status_of_a_time(name: str, columns: dict[str, pd.Series]) -> bool:
    return said_in(name) <= STATUS | {"os", "pfs", "dfs", "fu"} and any(
        time_name(other) >= TimeName.BARE_TIME for other in columns
    )


def _is_candidate(name: str, columns: dict[str, pd.Series], naming: Mapping[str, OutcomeName]) -> bool:
    """Return whether a column may be the outcome when the last one is a measurement."""
    if names_baseline_fact(name):
        return False
    values = columns[name]
    is_first = name == next(iter(columns))
    if naming[name] or is_first or kind_of(values) is Kind.NOMINAL:
        return True
    return is_whole(values.to_numpy()) and values.nunique() == 2
