"""The outcome, put together from its parts."""

from workbench.evaluation.outcome import Outcome
from workbench.outcomes.classes.learning import ClassLearning
from workbench.outcomes.classes.scoring import ClassScoring
from workbench.outcomes.classes.showing import ClassShowing


class Classes(ClassLearning, ClassScoring, ClassShowing, Outcome):
    """One of a few labels."""
