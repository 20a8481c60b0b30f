"""What the user has asked to see of a result, beyond what is usual."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.errors import Refusal
from workbench.wording import suggestion

EVERY_VIEW = "all"


@dataclass(frozen=True)
class Choices:
    asked: frozenset[str] = frozenset()
    """The ids of further views, or `EVERY_VIEW`."""
    picks: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """The values for each option, by its id. A view is made once for each."""

    def __or__(self, other: "Choices") -> "Choices":
        """Return the views of both, with the other's picks in place of these where both have some."""
        return Choices(self.asked | other.asked, {**self.picks, **other.picks})

    def asks_for(self, id: str) -> bool:
        return id in self.asked or EVERY_VIEW in self.asked

    @property
    def last_picks(self) -> dict[str, Any]:
        return {id: values[-1] for id, values in self.picks.items() if values}

    def check(self, ids: Iterable[str]) -> None:
        """Refuse if a view was asked for that is not among these."""
        known = [*ids, EVERY_VIEW]
        if unknown := sorted(self.asked.difference(known)):
            raise Refusal(f"There is no view '{unknown[0]}'. {suggestion(unknown[0], known)}")
