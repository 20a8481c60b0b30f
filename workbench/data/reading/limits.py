"""The sizes past which a file is refused before it can exhaust the memory."""

from workbench.errors import Refusal

FILE_BYTES = 4_000_000_000
UNPACKED_BYTES = 1_000_000_000
LINE_CHARACTERS = 16_000_000
COLUMNS = 100_000
CELLS = 500_000_000
SHEET_CELLS = 50_000_000
LABELS = 1_000_000


def check(amount: int, limit: int, what: str) -> None:
    """Refuse a file whose `amount` of `what` is past the limit."""
    if amount > limit:
        raise Refusal(f"It has {amount:,} {what}, and the limit is {limit:,}.")


def check_shape(rows: int, columns: int) -> None:
    check(columns, COLUMNS, "columns")
    check(rows * columns, CELLS, "cells or more")
