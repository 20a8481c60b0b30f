"""Edits: changes to a table that learn nothing from it, and so apply once, before any fold is drawn."""

from dataclasses import replace
from typing import Any

from workbench.data.dataset import Dataset
from workbench.data.edits import columns, rows
from workbench.data.edits.edit import Edit
from workbench.data.guessing.later import guess_what_came_later
from workbench.errors import Refusal
from workbench.notation.parameters import Settings, settle, write_spec
from workbench.notation.spec import Spec
from workbench.wording import suggestion

EDITS: dict[str, Edit] = {edit.id: edit for edit in (*columns.EDITS, *rows.EDITS)}


def edit_spec(id: str, **settings: Any) -> str:
    """Return the SPEC of an edit with these settings."""
    return str(write_spec(id, EDITS[id].parameters, settings))


def resolve(text: str) -> tuple[Edit, Settings]:
    """Return the edit that a SPEC names, and its settings."""
    spec = Spec.parse(text)
    if spec.id not in EDITS:
        raise Refusal(f"There is no edit '{spec.id}'. {suggestion(spec.id, EDITS)}")
    return EDITS[spec.id], settle(EDITS[spec.id].parameters, spec)


def apply_edits(data: Dataset, *texts: str) -> Dataset:
    """Return the table after these edits, without the notices that they settle."""
    for text in texts:
        edit, settings = resolve(text)
        edited = edit.apply(data, **settings)
        if not len(edited):
            raise Refusal(f"The edit '{describe_edit(text)}' would leave no rows.")
        if _question_changed(data, edited):
            edited = guess_what_came_later(edited)
        unsettled = tuple(
            notice for notice in edited.notices if all(fix.edit != text for fix in notice.fixes)
        )
        data = replace(edited, notices=unsettled, edits=(*data.edits, text), unedited=data.as_read)
    return data


def _question_changed(before: Dataset, after: Dataset) -> bool:
    """Return whether there is another outcome, or another time of follow-up. Losing the time changes nothing."""
    has_new_time = after.schema.time not in (None, before.schema.time)
    return has_new_time or after.schema.target != before.schema.target


def describe_edit(text: str) -> str:
    """Return an edit's SPEC in words."""
    edit, settings = resolve(text)
    words = {key: ", ".join(value) if isinstance(value, tuple) else value for key, value in settings.items()}
    summary = edit.summary(settings) if callable(edit.summary) else edit.summary
    return summary.format(**words).strip()
