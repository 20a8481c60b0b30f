"""Small pieces of English that messages share."""

import sys
from collections.abc import Iterable, Sequence
from difflib import get_close_matches


def count(number: int, noun: str, plural: str | None = None) -> str:
    """`1 row`, `1,200 rows`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def quoted(names: Iterable[object], most: int = 6) -> str:
    """`'a', 'b' and 'c'`, cut short after `most` names."""
    items = [f"'{name}'" for name in names]
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return listed(items)


def listed(items: Sequence[str]) -> str:
    """Return the items as `a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def suggestion(wrong: str, names: Iterable[str]) -> str:
    """A sentence that offers the nearest of `names`, or else lists them."""
    by_folded = {name.casefold(): name for name in names}
    if close := get_close_matches(wrong.casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[close[0]]}'?"
    return f"Choose from {quoted(by_folded.values(), 30)}." if by_folded else "There are none to choose from."


def how_to_install(command: str) -> str:
    """For an optional package. The frozen program has no pip, so nothing can be added to it."""
    if getattr(sys, "frozen", False):
        return f"Only the Python edition can add it. With Python, in the workbench's source folder, run: {command}"
    return f"Install it with: {command}"


def number_text(value: float) -> str:
    """The shortest text that reads back as `value`, with no `.0` on whole numbers."""
    return repr(float(value) + 0.0).removesuffix(".0")


def distinct_names(names: Iterable[object]) -> list[str]:
    """`heart`, `heart (2)`. A name that occurs once stays as it is."""
    given = list(map(str, names))
    taken, apart = set(given), dict[str, None]()
    for name in given:
        own, number = name, 1
        while own in apart or (number > 1 and own in taken):
            number += 1
            own = f"{name} ({number})"
        apart[own] = None
    return list(apart)
