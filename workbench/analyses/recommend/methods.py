"""The methods of a recommendation in words."""

from collections.abc import Iterator

from workbench.analyses.recommend.chance import LEVEL
from workbench.analyses.recommend.result import Recommendation
from workbench.wording import count


def methods(result: Recommendation) -> Iterator[str]:
    yield (
        f"The balanced accuracy of {count(len(result.ranking), 'classifier')} was forecast from the table's "
        "complexity measures, its shape and the scores of a few quick models, set against those of "
        f"{count(len(result.knowledge.scores), 'known table')}. The forecast is no validation on these patients."
    )
    yield f"Whether any of the quick models beat chance was judged by a permutation test at {LEVEL:.0%}."
    yield (
        "The forecast assumes the settings that each had on those tables, which for most includes a balanced "
        "decision rule."
    )
    yield f"The random seed was {result.analysis.seed}."
