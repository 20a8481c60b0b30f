"""Which of two classes is the event."""

from collections.abc import Mapping


def guess_positive(counts: Mapping[str, int]) -> str:
    """The label that means the event, else the rarer class."""
    return min(counts, key=lambda label: (counts[label], label.casefold()))
