"""The kinds of outcome, and which of them a table asks about."""

from dataclasses import replace

from workbench.data.dataset import Dataset
from workbench.data.schema import Schema
from workbench.errors import Refusal
from workbench.evaluation.cohort import Cohort
from workbench.evaluation.outcome import Outcome
from workbench.outcomes.classes.outcome import Classes
from workbench.outcomes.number.outcome import Measurement

OUTCOMES: tuple[type[Outcome], ...] = (Classes, Measurement)
"""A table gets the first that suits it. Until it has a target, the window offers the models of the first."""
ALL_METRICS = {name: metric for kind in OUTCOMES for name, metric in kind.metrics.items()}
"""The scores that a user can name before the table is known. Kinds that share a name must share its direction."""


def outcome_in(schema: Schema) -> Outcome | None:
    """Return the outcome of a schema whose `positive` is the one in force, or `None` if it has no target."""
    return next(filter(None, (kind.of(schema) for kind in OUTCOMES)), None)


def outcome_of(data: Dataset) -> Outcome:
    outcome = outcome_in(replace(data.schema, positive=data.positive))
    if outcome is None:
        raise Refusal(f"'{data.name}' has no target. Choose the column that holds the outcome.")
    return outcome


def kind_of_outcome(data: Dataset | None) -> type[Outcome]:
    """Return the kind of the table's outcome, or the usual kind if there is no table or no target."""
    outcome = outcome_in(data.schema) if data is not None else None
    return type(outcome) if outcome else OUTCOMES[0]


def cohort_of(data: Dataset) -> Cohort:
    return Cohort.of(data, outcome_of(data))


def require_classes(data: Dataset, purpose: str) -> None:
    """Refuse a table whose outcome is not classes, for a `purpose` that only they serve, such as "Meta-learn"."""
    outcome = outcome_of(data)
    if not isinstance(outcome, Classes):
        assert data.schema.target is not None
        raise Refusal(
            f"{purpose} needs classes, and '{data.schema.target.name}' is {outcome.noun}. "
            "Choose a target that holds labels."
        )


def class_cohort(data: Dataset, purpose: str) -> Cohort:
    """Return the cohort for a `purpose` that only classes can serve."""
    require_classes(data, purpose)
    return cohort_of(data)
