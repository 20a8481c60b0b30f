"""Going through a result's views for the terminal, the JSON or a report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from workbench.display.view import Option, Purpose, Subject, View


class Placed(NamedTuple):
    view: View[Any]
    subject: Subject[Any]
    is_named: bool
    """Whether it was asked for by its own id, so that the user expects either the view or the reason."""


def placed_for_run(views: Sequence[View[Any]], subject: Subject[Any]) -> Iterator[Placed]:
    """Yield the views of the run as a whole that apply, the headline first."""
    for view in sorted(views, key=lambda view: view.purpose is not Purpose.HEADLINE):
        if not view.of_model:
            yield from _with_picks(view, subject)


def placed_for_model(views: Sequence[View[Any]], subject: Subject[Any], model: Any) -> Iterator[Placed]:
    """Yield the views of one model that apply. A model that failed has none."""
    for view in views:
        if view.of_model and not model.error:
            yield from _with_picks(view, replace(subject, model=model))


def _with_picks(view: View[Any], subject: Subject[Any]) -> Iterator[Placed]:
    """Yield the view once for each combination of its options' values."""
    if not view.applies(subject):
        return
    is_asked = subject.choices.asks_for(view.id)
    ids = [option.id for option in view.options]
    values = [_values(option, subject, is_asked) for option in view.options]
    for combination in product(*values):
        picks = dict(zip(ids, combination, strict=True))
        yield Placed(view, replace(subject, picks=picks, is_asked=is_asked), view.id in subject.choices.asked)


def _values(option: Option[Any], subject: Subject[Any], is_asked: bool) -> Sequence[Any]:
    if picked := subject.choices.picks.get(option.id):
        return picked
    usual = option.usual_values(subject)
    if is_asked and (option.names_parts or not usual):
        return list(option.offered(subject).values())
    return usual
