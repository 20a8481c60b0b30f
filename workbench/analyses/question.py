"""The question that a table is asked: its outcome and event, its patients, their follow-up, and what came later."""

from typing import Any

from workbench.data.dataset import Dataset
from workbench.data.guessing.event import event_is_plain
from workbench.data.notices import Notice, answered, doubt
from workbench.data.schema import Column, Role
from workbench.wording import quoted

MOST_REASONS = 6


def needs_asking(data: Dataset) -> bool:
    """Return whether some answer rests on a guess that the user should check."""
    has_guesses = any(column.reason and not column.chosen for column in data.schema.columns)
    return has_guesses or data.schema.target is None or event_is_doubtful(data)


def event_is_doubtful(data: Dataset) -> bool:
    """Return whether there are two classes, and neither their labels nor the user said which is the event."""
    target = data.schema.target
    present = {label: rows for label, rows in data.class_counts.items() if rows}
    if target is None or len(present) != 2 or any(edit.startswith("positive") for edit in data.edits):
        return False
    return not event_is_plain(present, target.name)


def known_afterwards(data: Dataset) -> list[Column]:
    """Return the columns that are left out because they seem to be known only once the outcome is."""
    return [column for column in data.schema.columns_with_role(Role.IGNORED) if column.reason]


def answers(data: Dataset) -> dict[str, Any]:
    """Return the answers in force, by the names of the options that change them."""
    schema = data.schema
    return {
        "target": schema.target.name if schema.target else None,
        "positive": data.positive,
        "group": [column.name for column in schema.groups],
        "time": schema.time.name if schema.time else None,
        "left_out": {column.name: column.reason for column in known_afterwards(data)},
        "guessed": needs_asking(data),
    }


def answers_in_words(data: Dataset) -> list[str]:
    """Return each answer in force, behind its title."""
    given = answers(data)
    parts = {
        "Target": given["target"] or "none",
        "Positive class": given["positive"],
        "Patient": " and ".join(given["group"]),
        "Follow-up time": given["time"],
        "Left out": quoted(given["left_out"]),
    }
    return [f"{title}: {answer}" for title, answer in parts.items() if answer]


def by_groups(data: Dataset) -> str:
    """Return " by" and the names of the groups, to follow the name of a validation; or nothing."""
    names = " and ".join(group.name for group in data.schema.groups)
    return names and f" by {names}"


def question_notices(data: Dataset) -> list[Notice]:
    """Return what is an input against the evidence, and then what was left out because of it."""
    notices = []
    if suspects := [column for column in data.schema.inputs if column.reason]:
        notices.append(doubt(f"Scores may be optimistic, since these are inputs: {_with_reasons(suspects)}."))
    if time := data.schema.time:
        what = "is the time of follow-up" if time.chosen else time.reason or "is the time of follow-up"
        notices.append(answered(f"'{time.name}' {what}, so it is no input."))
    if left_out := known_afterwards(data):
        notices.append(answered(f"Left out, as known only afterwards: {_with_reasons(left_out)}."))
    return notices


def _with_reasons(columns: list[Column]) -> str:
    clauses = [f"'{column.name}' {column.reason}" for column in columns[:MOST_REASONS]]
    if more := columns[MOST_REASONS:]:
        clauses.append(f"and {len(more):,} more")
    return "; ".join(clauses)
