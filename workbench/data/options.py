"""The choices involved in reading a file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    """`None` leaves a choice to the reader. In `Origin.used` it means that the format has no such choice."""

    separator: str | None = None
    """One character; a space stands for any run of spaces."""
    decimal: str | None = None
    """`.` or `,`"""
    header: bool | None = None
    skip: int | None = None
    """Lines or sheet rows above the table."""
    sheet: str | None = None
    encoding: str | None = None
    day_first: bool | None = None
    """Whether 01/02/2024 is the first of February."""
    percent: str | None = None
    """`shown` reads a workbook's 40% as 40, which is the default, and `fraction` as 0.4."""
    hidden: str | None = None
    """`read`, the default, or `skip`: what to do with a sheet's hidden rows and columns."""


PERCENT_CHOICES = ("shown", "fraction")
HIDDEN_CHOICES = ("read", "skip")
