"""The contract of a kind of outcome, in four parts. A new kind is one folder in `workbench.outcomes`."""

from typing import Any

from workbench.evaluation.outcome.learning import Learning
from workbench.evaluation.outcome.question import Question
from workbench.evaluation.outcome.scoring import Interval, Scoring
from workbench.evaluation.outcome.showing import Showing

__all__ = ["Interval", "Learning", "Outcome", "Question", "Scoring", "Showing"]


class Outcome(Question, Learning[Any], Scoring[Any, Any], Showing[Any]):
    """What is predicted, and all that follows from its kind.

    Each kind has a `Model` and a `Scores` of its own, which the code that serves all kinds only hands on.
    """
