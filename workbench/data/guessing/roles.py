"""A first guess at what each column is for. The modules beside this one weigh the evidence."""

from dataclasses import replace

import pandas as pd

from workbench.data.dataset import Dataset
from workbench.data.guessing import patients
from workbench.data.guessing.classes import numbers_are_classes
from workbench.data.guessing.identifiers import Clue, find_identifiers, name_clue
from workbench.data.guessing.later import guess_what_came_later
from workbench.data.guessing.names import OutcomeName, outcome_name, said_in, time_name
from workbench.data.guessing.target import could_be_class, find_target
from workbench.data.schema import ROW_WEIGHT, Kind, Role
from workbench.data.values.conversion import column_of, convert, kind_of
from workbench.data.values.words import vocabulary, words

_REMARKS = vocabulary("comment comments remark remarks note notes bemerkung bemerkungen commentaire remarque")
_FORM_STATES = ({0, 1, 2}, {"Incomplete", "Unverified", "Complete"})
"""REDCap ends each form with the state of its data entry, in codes or in words."""


def guess_roles(dataset: Dataset, *, ordered: bool = False, target: str | None = None) -> Dataset:
    """Give each input a role. In an `ordered` format, such as ARFF, the last column is meant as the target."""
    columns = {column.name: dataset.frame[column.name] for column in dataset.schema.inputs}
    roles = {}
    reasons = {}
    if ROW_WEIGHT in columns and kind_of(columns[ROW_WEIGHT]) is Kind.NUMERIC:
        roles[ROW_WEIGHT] = Role.WEIGHT
        del columns[ROW_WEIGHT]
    # Classes and diagnoses are often coded as patients are (C50, C61…), so their names must settle it.
    categories = {name for name in columns if outcome_name(name) or "icd" in words(name)}
    roles |= _identifiers_and_unusable(columns, categories, target)

    if target is None:
        usable = {name: values for name, values in columns.items() if name not in roles}
        if found := find_target(usable, dataset.name, ordered):
            target = found.name
            reasons[target] = found.doubt
    for name, values in columns.items():
        if kind_of(values) is Kind.STRING:  # only as the target does a string become labels
            roles.setdefault(name, Role.IGNORED)
    if target is not None:
        roles[target] = Role.TARGET

    named_group = next((name for name, role in roles.items() if role is Role.GROUP), None)
    if named_group is None:
        group = _group_by_values(columns, roles, categories, target)
    else:
        group = _patients_beside(named_group, columns, roles, categories)
    if group is not None:
        if named_group is not None:
            del roles[named_group]
        roles[group] = Role.GROUP
        reasons[group] = "seems to name the patients: rows that share a value are much alike"
    roles |= dict.fromkeys(_further_ids(columns, roles), Role.ID)

    dataset = with_roles(dataset, roles)
    return guess_what_came_later(dataset.with_roles_changed({}, reasons))


def with_roles(dataset: Dataset, roles: dict[str, Role]) -> Dataset:
    """Return the table with these roles. A new target becomes nominal, unless it is a measurement."""
    dataset = dataset.with_roles_changed(roles, {})
    target = dataset.schema.target
    if target is None or target.kind is Kind.NOMINAL:
        return dataset
    is_new = target.name in roles
    values = dataset.frame[target.name]
    if target.kind is Kind.NUMERIC and not (is_new and numbers_are_classes(target.name, values)):
        return dataset
    values = convert(values, Kind.NOMINAL)
    labels = column_of(target.name, values).labels
    column = replace(target, kind=Kind.NOMINAL, labels=labels, was_numeric=target.kind is Kind.NUMERIC)
    return dataset.with_column(target.name, column, values)


def _identifiers_and_unusable(
    columns: dict[str, pd.Series], categories: set[str], target: str | None
) -> dict[str, Role]:
    """Return the roles of the columns that can be neither an input nor the outcome."""
    others = {name: values for name, values in columns.items() if name != target}
    roles = find_identifiers(others, categories)
    could_identify = patients.near_an_edge(list(columns)) - categories
    for name, values in others.items():
        if name in roles:
            continue
        if name in could_identify and patients.never_repeats(values):
            roles[name] = Role.ID
        elif not _is_usable(name, values):
            roles[name] = Role.IGNORED
    return roles


def _is_usable(name: str, values: pd.Series) -> bool:
    if kind_of(values) is Kind.STRING:  # ARFF may declare even the class as a string
        return outcome_name(name) >= OutcomeName.FINDING and could_be_class(values, named=False)
    if kind_of(values) is Kind.DATE or _is_state_of_a_form(name, values):
        return False
    said = said_in(name)
    is_a_margin = name.startswith("(unnamed") or (said and said <= _REMARKS)
    return not (is_a_margin and values.count() < len(values) / 2)


def _is_state_of_a_form(name: str, values: pd.Series) -> bool:
    if not (name.endswith("_complete") or "Complete?" in name) or "complete" not in said_in(name):
        return False
    states = set(values.dropna().unique())
    return states != {0, 1} and any(states <= allowed for allowed in _FORM_STATES)


def _group_by_values(
    columns: dict[str, pd.Series], roles: dict[str, Role], categories: set[str], target: str | None
) -> str | None:
    """Return the column that names the patients, though its heading does not say so."""
    compared = {name: values for name, values in columns.items() if roles.get(name) is not Role.ID}
    if found := patients.find_patients(compared, _could_name_patients(compared, roles, categories)):
        return found
    if target is None:
        return None
    near_edge = patients.near_an_edge(list(columns))
    inputs = (name for name in columns if name in near_edge and name not in roles)
    return next((name for name in inputs if patients.keeps_its_outcome(columns[name], columns[target])), None)


def _patients_beside(
    named: str, columns: dict[str, pd.Series], roles: dict[str, Role], categories: set[str]
) -> str | None:
    """Return the column that names the patients, if the `named` group is only something like a ward or a doctor."""
    if name_clue(named) >= Clue.BARE_ID:
        return None
    compared = {
        name: values
        for name, values in columns.items()
        if roles.get(name) is not Role.ID or not values.is_unique
    }
    if patients.find_patients(compared, {named}):
        return None
    near_edge = patients.near_an_edge(list(compared))
    group_count = columns[named].nunique()
    finer = {
        name: values
        for name, values in compared.items()
        if name in near_edge and values.nunique() > group_count
    }
    return patients.find_patients(compared, _could_name_patients(finer, roles, categories))


def _could_name_patients(
    columns: dict[str, pd.Series], roles: dict[str, Role], categories: set[str]
) -> set[str]:
    """Return the columns that are free to be the group. One named as a category or a time needs many labels."""
    found = set()
    for name, values in columns.items():
        if roles.get(name) in (Role.TARGET, Role.WEIGHT):
            continue
        is_named_otherwise = name in categories or time_name(name)
        if not is_named_otherwise or patients.has_a_label_for_every_few_rows(values):
            found.add(name)
    return found


def _further_ids(columns: dict[str, pd.Series], roles: dict[str, Role]) -> list[str]:
    """Return the inputs that name the same people as the group does."""
    groups = [columns[name] for name, role in roles.items() if role is Role.GROUP]
    inputs = patients.near_an_edge(list(columns)) - roles.keys()
    return [
        name
        for name, values in columns.items()
        if name in inputs and any(patients.names_the_same_people(values, group) for group in groups)
    ]
