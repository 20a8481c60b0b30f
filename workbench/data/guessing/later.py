"""The guesses that depend on the outcome. They are made anew whenever the outcome or the follow-up time changes."""

from dataclasses import replace

import numpy as np

from workbench.data.dataset import Dataset
from workbench.data.guessing.afterwards import other_outcomes, restatements
from workbench.data.guessing.event import event_is_plain, likeliest_event
from workbench.data.guessing.follow_up import Ending, Time, find_time, known_with_time
from workbench.data.guessing.names import STATUS, SURVIVAL, names_death, names_later_event, said_in
from workbench.data.guessing.sample import Sample, sample_size
from workbench.data.positive import DEATH, EVENTS
from workbench.data.schema import Column, Role


def guess_what_came_later(data: Dataset) -> Dataset:
    """Return the table with its follow-up time marked, and without the inputs that are known only afterwards.

    A role that the user chose stays as it is.
    """
    data = _without_earlier_guesses(data)
    target = data.schema.target
    if target is None or sum(map(bool, data.class_counts.values())) < 2:
        return data
    columns = data.schema.columns_with_role(Role.INPUT, Role.TIME)
    codes = data.codes(target.name)
    known = np.flatnonzero(codes >= 0)
    rows = np.random.default_rng(0).choice(known, min(len(known), sample_size(len(columns))), replace=False)
    sample = Sample.of_table(data, columns, rows)
    present, y = np.unique(codes[rows], return_inverse=True)
    classes = {target.labels[code]: y == position for position, code in enumerate(present)}

    chosen = {column.name for column in columns if column.chosen}
    if data.schema.time:
        found: Time | None = Time(data.schema.time.name, is_likely=True)
    else:
        found = find_time(sample, _ending(data, target, y, classes))
    time = found.name if found and found.is_likely else None
    if len(classes) == 2 and data.schema.positive is None and not _event_is_plain(data, target):
        event = likeliest_event(classes, target.name, sample[time] if time else None)
        if event != data.positive:
            data = replace(data, schema=replace(data.schema, positive=event))

    is_death = names_death(target.name) or bool(_words_of(target) & DEATH)
    reasons = restatements(sample, y) | other_outcomes(sample, y, is_death)
    roles = dict.fromkeys(reasons, Role.IGNORED)
    if time:
        events = classes.get(data.positive or "", np.zeros(len(y), bool))
        reasons |= known_with_time(sample, time, events)
        roles = dict.fromkeys(reasons, Role.IGNORED) | {time: Role.TIME}
        reasons[time] = "looks like the time of follow-up, which the event cuts short"
    elif found and found.name not in chosen:
        reasons.setdefault(
            found.name, "could be the time of follow-up, as it is lower for those with the event"
        )
    roles = {name: role for name, role in roles.items() if name not in chosen}
    if len(roles) >= len(data.schema.inputs) and not time:
        return data  # nothing would be left to learn from
    return data.with_roles_changed(roles, reasons)


def _without_earlier_guesses(data: Dataset) -> Dataset:
    guessed = [
        column.name
        for column in data.schema.columns_with_role(Role.INPUT, Role.TIME, Role.IGNORED)
        if column.reason and not column.chosen
    ]
    return data.with_roles_changed(dict.fromkeys(guessed, Role.INPUT), dict.fromkeys(guessed, ""))


def _ending(data: Dataset, target: Column, y: np.ndarray, classes: dict[str, np.ndarray]) -> Ending:
    happenings = EVENTS | STATUS | SURVIVAL | {"outcome"}
    sounds_timed = bool(_words_of(target) & happenings) or names_later_event(target.name)
    if data.positive in classes and (data.schema.positive or _event_is_plain(data, target)):
        return Ending(target.name, y, [classes[data.positive]], sounds_timed)
    if len(classes) > 4:  # a status has few values
        return Ending(target.name, y, [np.zeros(len(y), bool)], False)
    return Ending(target.name, y, list(classes.values()), sounds_timed)


def _event_is_plain(data: Dataset, target: Column) -> bool:
    present = {label: rows for label, rows in data.class_counts.items() if rows}
    return len(present) == 2 and event_is_plain(present, target.name)


def _words_of(target: Column) -> frozenset[str]:
    return said_in(" ".join([target.name, *target.labels[:10]]))
