"""Which column is the outcome."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from workbench.data.guessing.classes import FEW_CODES, MOST_CODES, numbers_are_classes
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

Naming = Mapping[str, OutcomeName]
"""How plainly each column is named as the outcome."""
_NAMED_NUMBER = "is named as an outcome, and holds a measurement"


class Target(NamedTuple):
    name: str
    doubt: str
    """Why it was taken, if another column could as well be meant."""


def find_target(columns: dict[str, pd.Series], table_name: str, ordered: bool) -> Target | None:
    """Return the likeliest outcome. In an `ordered` format, such as ARFF, the last column is meant as the target."""
    if not columns:
        return None
    naming = {name: outcome_name(name, table_name) for name in columns}
    with_classes = _find_classes(columns, naming, table_name, ordered)
    if with_classes and _is_measurement(with_classes.name, columns):
        return Target(with_classes.name, _NAMED_NUMBER)
    with_number = _find_number(columns, naming, ordered)
    if with_classes is None or with_number is None:
        return with_classes or with_number
    if _number_displaces(with_number.name, with_classes.name, columns, naming, ordered):
        return with_number
    return with_classes


def _find_number(columns: dict[str, pd.Series], naming: Naming, ordered: bool) -> Target | None:
    """Return the measurement that its name, or its place in an `ordered` format, marks as the outcome."""
    if len(columns) < 2:
        return None
    last = next(reversed(columns))
    if ordered and _is_measurement(last, columns):
        if naming[last] >= OutcomeName.RESULT and not time_name(last):
            return Target(last, "")  # its place and its name agree
        return Target(last, "is the last attribute, and holds a measurement")
    named = [
        name for name in columns if naming[name] >= OutcomeName.RESULT and _is_measurement(name, columns)
    ]
    if not named:
        return None
    return Target(max(reversed(named), key=naming.__getitem__), _NAMED_NUMBER)


def _is_measurement(name: str, columns: dict[str, pd.Series]) -> bool:
    return kind_of(columns[name]) is Kind.NUMERIC and not numbers_are_classes(name, columns[name])


def _number_displaces(
    number: str, classes: str, columns: dict[str, pd.Series], naming: Naming, ordered: bool
) -> bool:
    """Return whether the column `number` is likelier to be the outcome than the column `classes`."""
    if naming[number] is OutcomeName.OUTCOME:
        return naming[classes] < OutcomeName.FINDING
    if time_name(number) and (naming[classes] or not ordered):
        return False  # the classes may be the event that ends this time
    return number == next(reversed(columns)) and naming[classes] < OutcomeName.RESULT


def _find_classes(
    columns: dict[str, pd.Series], naming: Naming, table_name: str, ordered: bool
) -> Target | None:
    """Return the likeliest outcome among the columns that could hold classes."""
    first = next(iter(columns))
    last = next(reversed(columns))
    is_declared_last = ordered and kind_of(columns[last]) is Kind.NOMINAL
    if is_declared_last and naming[last] >= OutcomeName.FINDING:
        return Target(last, "")

    def is_class(name: str) -> bool:
        return could_be_class(columns[name], named=naming[name] >= OutcomeName.FINDING)

    def merit(name: str) -> tuple[OutcomeName, bool, bool]:
        return naming[name], kind_of(columns[name]) is Kind.NOMINAL, name == first

    named = [name for name in columns if naming[name] and is_class(name)]
    if is_declared_last or is_class(last):
        rivals = [name for name in named if _displaces_last(name, columns, naming, ordered)]
        chosen = max(reversed(rivals), key=naming.__getitem__, default=last)
    else:
        candidates = [name for name in columns if _is_candidate(name, columns, naming) and is_class(name)]
        if not candidates:
            return None
        chosen = max(reversed(candidates), key=merit)

    if ordered and chosen == last:
        return Target(chosen, "")
    is_expected = chosen == last or chosen.casefold() == table_name.casefold()
    return Target(chosen, _doubt(chosen, named, naming, is_expected=is_expected))


def _doubt(chosen: str, named: list[str], naming: Naming, *, is_expected: bool) -> str:
    """Return why the user should check the choice, if so. It `is_expected` if last, or named after the table."""
    if not naming[chosen]:
        return "could hold classes, and no column is named as an outcome"
    as_plain = min(max(naming[chosen], OutcomeName.RESULT), OutcomeName.FINDING)
    if any(naming[name] >= as_plain and not names_diagnosis(name) for name in named if name != chosen):
        return "is one of several columns that are named as outcomes"
    if naming[chosen] is OutcomeName.HINT and not is_expected:
        return "could be an outcome by its name, but is not the last column"
    return ""


def could_be_class(values: pd.Series, *, named: bool) -> bool:
    """Return whether the values are few enough to be classes. A column that is `named` as one gets more room."""
    is_numeric = kind_of(values) is Kind.NUMERIC
    if is_numeric and not is_whole(values.to_numpy()):
        return named and values.nunique() == 2
    distinct = values.nunique()
    filled = values.count()
    most_classes = FEW_CODES if is_numeric and not named else MOST_CODES
    if distinct > most_classes:
        return False
    if named:
        return 0 < distinct <= max(FEW_CODES, filled / 3)
    fewest_rows_per_class = 3 if is_numeric else 2
    is_filled_enough = filled >= len(values) / 4
    return 2 <= distinct <= max(2, filled / fewest_rows_per_class) and is_filled_enough


def _displaces_last(name: str, columns: dict[str, pd.Series], naming: Naming, ordered: bool) -> bool:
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


def _is_candidate(name: str, columns: dict[str, pd.Series], naming: Naming) -> bool:
    """Return whether a column may be the outcome when the last one is a measurement."""
    if names_baseline_fact(name):
        return False
    values = columns[name]
    is_first = name == next(iter(columns))
    if naming[name] or is_first or kind_of(values) is Kind.NOMINAL:
        return True
    return is_whole(values.to_numpy()) and values.nunique() == 2
