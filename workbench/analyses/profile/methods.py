"""How a table was described, in words."""

from collections.abc import Iterator

from workbench.analyses.profile.plots import CORRELATIONS
from workbench.analyses.profile.preview import AFTER_THE_STEPS
from workbench.analyses.profile.ranking import RANKING, chosen_ranker
from workbench.analyses.profile.result import Profile
from workbench.display.references import References
from workbench.display.view import Subject
from workbench.registry import Step
from workbench.wording import count, listed


def methods(subject: Subject[Profile], references: References) -> Iterator[str]:
    profile = subject.result
    data = profile.data
    yield f"The table's {count(len(data), 'row')} and {count(len(profile.columns), 'column')} were described."
    if profile.outcome:
        yield profile.outcome.question_sentence()
    if _has_correlations(subject):
        yield "Correlations are Pearson's, each from the rows that have both values."
    if profile.outcome and subject.choices.asks_for(RANKING.id):
        ranker = chosen_ranker(subject)
        yield (
            f"The inputs were ranked by {ranker.title.lower()}{references.cite(ranker.citation)}. "
            "No rows were held out, so the ranking describes the table and validates nothing."
        )
        if note := profile.outcome.as_classes_note():
            yield note
    if profile.steps and subject.choices.asks_for(AFTER_THE_STEPS.id) and not subject.is_private:
        titles = [subject.plugins.configure(Step.kind, step).title for step in profile.steps]
        yield f"For a preview only, these steps were fitted with no rows held out: {listed(titles)}."


def _has_correlations(subject: Subject[Profile]) -> bool:
    if subject.is_brief and not subject.choices.asks_for(CORRELATIONS.id):
        return False
    columns = CORRELATIONS.chosen(subject.result, subject.picks.get(CORRELATIONS.option_id))
    return len(columns) >= CORRELATIONS.fewest_columns
