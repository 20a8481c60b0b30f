"""What a score is called, what it means, and which way is better."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Metric:
    title: str
    help: str
    higher_is_better: bool = True
    phrase: str = ""
    """Its name inside a sentence, if that is neither an abbreviation nor the title in small letters."""
    has_units: bool = False
    """Whether it is in the outcome's units, so that its size on one table says nothing of another."""

    @property
    def in_sentence(self) -> str:
        if self.phrase:
            return self.phrase
        return self.title if self.title.isupper() else self.title.lower()


def titled(scores: pd.DataFrame, metrics: Mapping[str, Metric]) -> pd.DataFrame:
    """Return the frame with each metric's column under its title."""
    return scores.rename(columns={name: metric.title for name, metric in metrics.items()})


def help_by_title(metrics: Mapping[str, Metric]) -> dict[str, str]:
    return {metric.title: metric.help for metric in metrics.values()}
