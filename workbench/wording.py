"""Small pieces of English that messages share."""

import sys
from collections.abc import Iterable, Sequence
from difflib import get_close_matches


def count(number: int, noun: str, plural: str | None = None) -> str:
    """Return a number with its noun, as in `1 row` or `1,200 rows`."""
    if number != 1:
        noun = plural or f"{noun}s"
    return f"{number:,} {noun}"


def quoted(names: Iterable[object], most: int = 6) -> str:
    """Return the names as `'a', 'b' and 'c'`, cut short after `most` of them."""
    items = [f"'{name}'" for name in names]
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return listed(items)


def listed(items: Sequence[str]) -> str:
    """Return the items as `a, b and c`."""
    if not items:
        return ""
    leading = ", ".join(items[:-1])
    last = items[-1]
    if leading and last:
        return f"{leading} and {last}"
    return leading or last


def suggestion(wrong: str, names: Iterable[str]) -> str:
    """Return a sentence that offers the nearest of `names`, or else lists them."""
    by_folded = {name.casefold(): name for name in names}
    if close := get_close_matches(wrong.casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[close[0]]}'?"
    if not by_folded:
        return "There are none to choose from."
    return f"Choose from {quoted(by_folded.values(), most=30)}."


def how_to_install(command: str) -> str:
    """Return a sentence on adding an optional package. The frozen program has no pip to do it."""
    if getattr(sys, "frozen", False):
        return f"Only the Python edition can add it. With Python, in the workbench's source folder, run: {command}"
    return f"Install it with: {command}"


def number_text(value: float) -> str:
    """Return the shortest text that reads back as `value`, with no `.0` on whole numbers."""
    number = float(value) + 0.0  # the sum turns -0.0 into 0.0
    return repr(number).removesuffix(".0")


def distinct_names(names: Iterable[object]) -> list[str]:
    """Return the names with repeats numbered, as in `heart` and `heart (2)`. Others stay as they are."""
    given = [str(name) for name in names]
    taken = set(given)
    seen = set()
    distinct = []
    for name in given:
        if name in seen:
            number = 2
            while f"{name} ({number})" in taken:
                number += 1
            name = f"{name} ({number})"
            taken.add(name)
        seen.add(name)
        distinct.append(name)
    return distinct
