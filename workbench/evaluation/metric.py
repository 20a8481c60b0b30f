"""What a score is called, what it means, and which way is better."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd
from numpy.typing import ArrayLike

from workbench.display.table import WITH_EXPONENT, score_format


@dataclass(frozen=True)
class Metric:
    title: str
    help: str
    higher_is_better: bool = True
    phrase: str = ""
    """Its name inside a sentence, if that is neither an abbreviation nor the title in small letters."""
    has_units: bool = False
    """Whether it is in the outcome's units, so that its size on one table says nothing of another."""

    def format_for(self, values: ArrayLike) -> str:
        """Return the number format that suits these values of it."""
        return score_format(values) if self.has_units else ".3f"

    @property
    def in_sentence(self) -> str:
        if self.phrase:
            return self.phrase
        return self.title if self.title.isupper() else self.title.lower()


def titled(scores: pd.DataFrame, metrics: Mapping[str, Metric]) -> pd.DataFrame:
    """Return the frame with each metric's column under its title."""
    return scores.rename(columns={name: metric.title for name, metric in metrics.items()})


def column_formats(frame: pd.DataFrame, metrics: Mapping[str, Metric]) -> dict[int, str]:
    """Return a format, by position, for each column of the frame that has a metric's title."""
    by_title = {metric.title: metric for metric in metrics.values()}
    return {
        position: by_title[title].format_for(values)
        for position, (title, values) in enumerate(frame.items())
        if position and title in by_title  # the first column holds labels, whatever it is called
    }


def line_format(values: Mapping[str, float], metrics: Mapping[str, Metric]) -> str:
    """Return one format for a column that holds all these scores, with decimals enough for each."""
    formats = [".3f", *(metrics[name].format_for([value]) for name, value in values.items())]
    if WITH_EXPONENT in formats:
        return ".4g"
    return max(formats, key=lambda number_format: int(number_format.strip(".f")))


def help_by_title(metrics: Mapping[str, Metric]) -> dict[str, str]:
    return {metric.title: metric.help for metric in metrics.values()}
