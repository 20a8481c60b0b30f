"""The outcome, put together from its parts."""

from workbench.evaluation.outcome import Outcome
from workbench.outcomes.number.learning import NumberLearning
from workbench.outcomes.number.scoring import NumberScoring
from workbench.outcomes.number.showing import NumberShowing


class Measurement(NumberLearning, NumberScoring, NumberShowing, Outcome):
    """A number."""
