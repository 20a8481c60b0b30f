"""Small pieces of a report's sentences."""

from collections.abc import Sequence

from workbench.outcomes.classes.metrics import METRICS


class References:
    """Numbers citations in the order that they are first made."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def cite(self, citation: str) -> str:
        return f" [{self.numbers.setdefault(citation, len(self.numbers) + 1)}]" if citation else ""


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def score_name(metric: str) -> str:
    """The score's name as it stands inside a sentence."""
    if metric == "brier":
        return "Brier score"
    title = METRICS[metric].title
    return title if title.isupper() else title.lower()
