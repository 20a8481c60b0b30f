"""The rows between the column names and the first patient: units, descriptions, questions, types and roles."""

import re

from workbench.data.reading.layout.header import filled
from workbench.data.reading.layout.resemblance import UsualRows
from workbench.data.reading.text_grid import Row
from workbench.data.schema import Role

_UNIT_OR_SENTENCE = re.compile(r"[/(\[{%?=°]|\S+ \S+ \S")
_ORANGE_TYPES = {"continuous", "discrete", "string", "time", "c", "d", "s", "t"}
_ORANGE_ROLES = {
    **dict.fromkeys(("class", "c"), Role.TARGET),
    **dict.fromkeys(("meta", "m", "ignore", "i"), Role.IGNORED),
    **dict.fromkeys(("weight", "w"), Role.WEIGHT),
}


def count_descriptions(rows: list[Row], usual: UsualRows) -> int:
    """Return how many of the rows under the column names describe the columns. The last never does."""
    for position, row in enumerate(rows[:-1]):
        if not _describes(row, usual, follows_another=position > 0):
            return position
    return len(rows) - 1


def declared_roles(descriptions: list[Row]) -> dict[int, Role]:
    """Return the roles, by column, that the third row of a header in Orange's style gives."""
    if len(descriptions) != 2 or _ORANGE_TYPES.isdisjoint(filled(descriptions[0])):
        return {}
    roles = {
        position: _ORANGE_ROLES[cell]
        for position, cell in enumerate(descriptions[1])
        if cell in _ORANGE_ROLES
    }
    further_targets = [position for position, role in roles.items() if role is Role.TARGET][1:]
    return roles | dict.fromkeys(further_targets, Role.IGNORED)


def _describes(row: Row, usual: UsualRows, *, follows_another: bool) -> bool:
    """Return whether a row under the names describes the columns. It takes less if it `follows_another`."""
    cells = filled(row)
    if not "".join(cells).strip("-–—:"):
        return True
    resemblance = usual.compare(row)
    misfits = set(resemblance.misfits)
    has_marks = any(_UNIT_OR_SENTENCE.search(cell) for cell in misfits)
    if resemblance.words and sum(cell in _ORANGE_TYPES for cell in cells) > max(len(cells) / 2, 1):
        return True  # though a type such as `d` may be a label too
    if resemblance.fits:
        return resemblance.is_nearly_all_words and (has_marks or not resemblance.figures)
    if not misfits:
        return follows_another and set(cells) <= _ORANGE_ROLES.keys()
    if follows_another or (len(cells) > 1 and _ORANGE_TYPES.issuperset(cells)):
        return True
    if not resemblance.words:
        return usual.size >= 10 and len(resemblance.strange) >= (2 if has_marks else 3)
    if has_marks or (not resemblance.strange and not resemblance.free):
        return True
    # A patient may have one word, such as "refused", beside a name or a rare label.
    return len(set(resemblance.words)) > 1 or (len(misfits) > 1 and len(resemblance.misfits) > 2)
