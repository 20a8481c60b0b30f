"""The guesses that depend on the outcome. They are made anew whenever the outcome or the follow-up time changes."""

import numpy as np

from workbench.data.dataset import Dataset
from workbench.data.guessing.afterwards import other_outcomes, restatements
from workbench.data.guessing.event import event_is_plain, likeliest_event
from workbench.data.guessing.follow_up import Ending, Time, find_time, known_with_time
from workbench.data.guessing.names import STATUS, SURVIVAL, names_death, names_later_event, said_in
from workbench.data.guessing.restated_number import restatements_of_number
from workbench.data.guessing.sample import SampledRows, sample_size
from workbench.data.positive import DEATH, EVENTS
from workbench.data.schema import Column, Kind, Role

MOST_STATES = 4
"""A status has few values. An outcome with more classes ends no follow-up."""


def guess_what_came_later(data: Dataset) -> Dataset:
    """Return the table with its follow-up time marked, and without the inputs that are known only afterwards.

    A role that the user chose stays as it is.
    """
    data = _without_earlier_guesses(data)
    target = data.schema.target
    if target is None:
        return data
    if target.kind is Kind.NUMERIC:
        sample, rows = _sample_with_outcomes(data, target)
        y = data.frame[target.name].to_numpy()[rows]
        return _with_findings(data, restatements_of_number(sample, y), time=None)
    if sum(map(bool, data.class_counts.values())) < 2:
        return data
    return _guess_for_classes(data, target)


def _guess_for_classes(data: Dataset, target: Column) -> Dataset:
    sample, rows = _sample_with_outcomes(data, target)
    present, y = np.unique(data.codes(target.name)[rows], return_inverse=True)
    classes = {target.labels[code]: y == position for position, code in enumerate(present)}

    if data.schema.time:
        time: Time | None = Time(data.schema.time.name, is_likely=True)
    else:
        time = find_time(sample, _ending(data, target, y, classes))
    likely_time = time.name if time and time.is_likely else None

    if len(classes) == 2 and data.schema.positive is None and not _event_is_plain(data, target):
        event = likeliest_event(classes, target.name, sample[likely_time] if likely_time else None)
        if event != data.positive:
            data = data.with_positive(event)

    is_death = names_death(target.name) or bool(_words_of(target) & DEATH)
    known_afterwards = restatements(sample, y) | other_outcomes(sample, y, is_death)
    if likely_time:
        events = classes.get(data.positive or "", np.zeros(len(y), bool))
        known_afterwards |= known_with_time(sample, likely_time, events)
    return _with_findings(data, known_afterwards, time)


def _sample_with_outcomes(data: Dataset, target: Column) -> tuple[SampledRows, np.ndarray]:
    """Return a sample of the rows that have an outcome, in random order, and their positions in the table."""
    columns = data.schema.columns_with_role(Role.INPUT, Role.TIME)
    known = np.flatnonzero(data.frame[target.name].notna())
    size = min(len(known), sample_size(len(columns)))
    rows = np.random.default_rng(0).choice(known, size, replace=False)
    return SampledRows.of_table(data, columns, rows), rows


def _with_findings(data: Dataset, known_afterwards: dict[str, str], time: Time | None) -> Dataset:
    """Return the table with its time marked and the columns `known_afterwards` ignored, each for its reason."""
    chosen = {column.name for column in data.schema.columns if column.chosen}
    reasons = dict(known_afterwards)
    roles = dict.fromkeys(known_afterwards, Role.IGNORED)
    if time and time.is_likely:
        roles[time.name] = Role.TIME
        reasons[time.name] = "looks like the time of follow-up, which the event cuts short"
    elif time and time.name not in chosen:
        reasons.setdefault(
            time.name, "could be the time of follow-up, as it is lower for those with the event"
        )

    roles = {name: role for name, role in roles.items() if name not in chosen}
    leaves_no_input = len(roles) >= len(data.schema.inputs)
    if leaves_no_input and not (time and time.is_likely):
        return data
    return data.with_roles_changed(roles, reasons)


def _without_earlier_guesses(data: Dataset) -> Dataset:
    guessed = [
        column.name
        for column in data.schema.columns_with_role(Role.INPUT, Role.TIME, Role.IGNORED)
        if column.reason and not column.chosen
    ]
    return data.with_roles_changed(dict.fromkeys(guessed, Role.INPUT), dict.fromkeys(guessed, ""))


def _ending(data: Dataset, target: Column, y: np.ndarray, classes: dict[str, np.ndarray]) -> Ending:
    """Return what the search for the time of follow-up needs to know of the outcome."""
    happenings = EVENTS | STATUS | SURVIVAL | {"outcome"}
    sounds_timed = bool(_words_of(target) & happenings) or names_later_event(target.name)
    if data.positive in classes and (data.schema.positive or _event_is_plain(data, target)):
        return Ending(target.name, y, [classes[data.positive]], sounds_timed)
    if len(classes) > MOST_STATES:
        return Ending(target.name, y, [np.zeros(len(y), bool)], sounds_timed=False)
    return Ending(target.name, y, list(classes.values()), sounds_timed)


def _event_is_plain(data: Dataset, target: Column) -> bool:
    present = {label: rows for label, rows in data.class_counts.items() if rows}
    return len(present) == 2 and event_is_plain(present, target.name)


def _words_of(target: Column) -> frozenset[str]:
    return said_in(" ".join([target.name, *target.labels[:10]]))
