"""Edits of version 1, in which every target held classes, even a measurement."""

from workbench.data.dataset import Dataset
from workbench.data.edits import apply_edits, edit_spec, resolve
from workbench.data.schema import Kind, Role
from workbench.errors import Refusal


def keeping_classes(as_read: Dataset, edits: tuple[str, ...]) -> tuple[str, ...]:
    """Return the edits with a `retype` after each that would now make the outcome a number."""
    updated: list[str] = []
    data = as_read
    try:
        for text in edits:
            updated.append(text)
            if not _chooses_target(text):
                continue
            data = apply_edits(data, *updated[len(data.edits) :])
            target = data.schema.target
            if target is not None and target.kind is Kind.NUMERIC:
                updated.append(edit_spec("retype", column=target.name, kind=Kind.NOMINAL))
    except Refusal:
        return edits  # the stored table is still good, though its edits cannot be made again
    return tuple(updated)


def _chooses_target(text: str) -> bool:
    edit, settings = resolve(text)
    return edit.id == "role" and settings["role"] == Role.TARGET
