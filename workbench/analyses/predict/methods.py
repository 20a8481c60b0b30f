"""The methods of predicting new patients in words."""

from collections.abc import Iterator, Sequence

from workbench.analyses.predict.result import Predictions
from workbench.display.references import References
from workbench.display.view import Subject
from workbench.evaluation.patients import Patients
from workbench.registry import Plugin
from workbench.wording import count, listed


def model_sentences(
    title: str, plugins: Sequence[Plugin], references: References, *, table: str, rows: int
) -> Iterator[str]:
    """Yield what the model is, and what it learned from. Its own plugin is the first."""
    main, *parts = plugins
    yield f"The model was {title}{references.cite(main.citation)}, as fitted on {count(rows, 'row')} of {table}."
    if parts:
        yield f"It also used {listed([part.title + references.cite(part.citation) for part in parts])}."


def validation_sentences(subject: Subject[Predictions]) -> Iterator[str]:
    """Yield whom the model predicted, and how it was scored on them."""
    result = subject.result
    tested = result.tested
    data = result.tested_data
    yield f"It was applied to the {count(len(data), 'row')} of {data.name}, with nothing fitted anew."
    if unlike := sum(map(bool, result.reasons)):
        yield f"That includes {count(unlike, 'row')} outside the training cohort."
    if not result.is_scored:
        yield "No row could be scored."
        return
    groups = "" if tested.units is None else f", in {count(Patients.of(tested).count, 'group')}"
    yield f"The scores rest on {count(len(tested.scored), 'row')} with a known outcome{groups}."
    if tested.weights is not None:
        yield "Each row counted in the scores by its weight."
    # The full text also explains statistics that only a run of Classify shows.
    yield from result.outcome.score_sentences([result.scores], is_brief=True)
    yield "Whether any of these patients was also in the training table was not checked."
