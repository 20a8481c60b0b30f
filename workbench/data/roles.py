"""A first guess at what each column is for."""

from dataclasses import replace

import pandas as pd

from workbench.data.cells import column_of, convert, is_whole, kind_of
from workbench.data.dataset import Dataset
from workbench.data.identifiers import find_identifiers, ties_rows
from workbench.data.positive import DEATH, EVENTS
from workbench.data.schema import ROW_WEIGHT, Column, Kind, Role
from workbench.data.words import vocabulary, words

_OUTCOMES = vocabulary(
    "class classe klasse clase target outcome label classlabel endpoint cible zielvariable"
)
_FINDINGS = DEATH | vocabulary("diagnosis diagnose diagnostic diagnostico befund survived survival y")
_QUALIFIERS = vocabulary(
    "final overall primary main clinical true patient event variable var value binary is has"
)
_RESULTS = vocabulary("""
    response result resultat resultado ergebnis prognosis decision readmitted readmission relapse recurrence
    recurred readmit complication progression""")
_HINTS = EVENTS | vocabulary("status category group type condition grade severity risk dx")
_DEMOGRAPHICS = vocabulary("sex gender sexe sexo geschlecht race ethnicity age")
_MOST_NUMBERED_CLASSES, _MOST_CLASSES = 10, 100
_UNNAMED, _HINTED, _RESULT, _FINDING, _OUTCOME = range(5)


def guess_roles(dataset: Dataset, *, ordered: bool = False, target: str | None = None) -> Dataset:
    """Give each input a role. In an `ordered` format, such as ARFF, the last column is meant as the class."""
    free = {column.name: dataset.frame[column.name] for column in dataset.schema.inputs}
    roles = {}
    if ROW_WEIGHT in free and kind_of(free[ROW_WEIGHT]) is Kind.NUMERIC:
        roles[ROW_WEIGHT] = Role.WEIGHT
        del free[ROW_WEIGHT]
    # Classes and diagnoses are often coded as patients are (C50, C61…), so their names must settle it.
    categories = {name for name in free if _naming(name, "") >= _HINTED or "icd" in words(name)}
    roles |= find_identifiers({name: values for name, values in free.items() if name != target}, categories)
    unusable = [name for name, values in free.items() if name not in roles and not _is_usable(name, values)]
    roles |= dict.fromkeys(unusable, Role.IGNORED)
    if target is None:
        usable = {name: values for name, values in free.items() if name not in roles}
        target = _find_target(usable, dataset.name, ordered)
    # Only as the target does a string become labels.
    roles |= {
        name: Role.IGNORED
        for name, values in free.items()
        if name not in roles and kind_of(values) is Kind.STRING
    }
    if target is not None:
        roles[target] = Role.TARGET
        unnamed = (
            name for name, values in free.items() if name not in roles and ties_rows(values, free[target])
        )
        if Role.GROUP not in roles.values() and (group := next(unnamed, None)):
            roles[group] = Role.GROUP
    return with_roles(dataset, roles)


def with_roles(dataset: Dataset, roles: dict[str, Role]) -> Dataset:
    """`dataset` with these roles, and its target made nominal."""
    columns = [replace(column, role=roles.get(column.name, column.role)) for column in dataset.schema.columns]
    dataset = replace(dataset, schema=replace(dataset.schema, columns=tuple(columns)))
    target = dataset.schema.target
    if target is None or target.kind is Kind.NOMINAL:
        return dataset
    values = convert(dataset.frame[target.name], Kind.NOMINAL)
    labels = column_of(target.name, values).labels
    column = Column(target.name, Kind.NOMINAL, labels, Role.TARGET, target.kind is Kind.NUMERIC)
    return dataset.with_column(target.name, column, values)


def _is_usable(name: str, values: pd.Series) -> bool:
    if kind_of(values) is Kind.STRING:  # ARFF may declare even the class as a string
        return _naming(name, "") >= _FINDING and _could_be_class(values, named=False)
    is_margin_note = name.startswith("(unnamed") and 2 * values.count() < len(values)
    return kind_of(values) is not Kind.DATE and not is_margin_note


def _find_target(columns: dict[str, pd.Series], table_name: str, ordered: bool) -> str | None:
    if not columns:
        return None
    names = list(columns)
    first, last = names[0], names[-1]
    naming = {name: _naming(name, table_name) for name in names}

    def is_class(name: str) -> bool:
        return _could_be_class(columns[name], named=naming[name] >= _FINDING)

    last_is_class = is_class(last) or (ordered and kind_of(columns[last]) is Kind.NOMINAL)
    if last_is_class and naming[last] >= _FINDING:
        return last

    def displaces_last(name: str) -> bool:
        if not last_is_class:
            return naming[name] >= _FINDING
        # A diagnosis is a common input. It wins only from the front, and over a last column that says nothing.
        if name == first:
            return naming[name] >= (_OUTCOME if naming[last] else _FINDING)
        return not ordered and naming[name] >= (
            _FINDING if _DEMOGRAPHICS.intersection(words(last)) else _OUTCOME
        )

    plainly_named = [name for name in names if displaces_last(name) and is_class(name)]
    if plainly_named:
        return max(reversed(plainly_named), key=naming.__getitem__)
    if last_is_class:
        return last

    def is_candidate(name: str) -> bool:
        if _DEMOGRAPHICS.intersection(words(name)) or not is_class(name):
            return False
        is_labelled = kind_of(columns[name]) is Kind.NOMINAL
        return bool(naming[name]) or is_labelled or name == first or columns[name].nunique() == 2

    def merit(name: str) -> tuple[int, bool, bool]:
        return naming[name], kind_of(columns[name]) is Kind.NOMINAL, name == first

    return max(filter(is_candidate, reversed(names)), key=merit, default=None)


def _naming(name: str, table_name: str) -> int:
    """How plainly a name says that its column is the outcome."""
    said = {word for word in words(name) if not word.isdigit()}
    core = said - _QUALIFIERS
    if core and core <= _OUTCOMES:
        return _OUTCOME
    if (core and core <= _FINDINGS | _OUTCOMES) or (said & {"outcome", "target"} and len(core) == 2):
        return _FINDING
    if said & (_OUTCOMES | _FINDINGS | _RESULTS):
        return _RESULT
    return _HINTED if said & _HINTS or name.casefold() == table_name.casefold() else _UNNAMED


def _could_be_class(values: pd.Series, *, named: bool) -> bool:
    numeric = kind_of(values) is Kind.NUMERIC
    if numeric and not is_whole(values.to_numpy()):
        return named and values.nunique() == 2
    distinct, filled = values.nunique(), values.count()
    if distinct > (_MOST_NUMBERED_CLASSES if numeric and not named else _MOST_CLASSES):
        return False
    if named:
        return distinct > 0 and distinct <= max(_MOST_NUMBERED_CLASSES, filled / 3)
    return 2 <= distinct <= max(2, filled / (3 if numeric else 2)) and 4 * filled >= len(values)
