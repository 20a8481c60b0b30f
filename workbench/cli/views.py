"""Placing a result's views in the terminal and in the JSON."""

from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from workbench.analyses.analysis import Result
from workbench.cli.output import Output, progress_bar
from workbench.data.notices import Notice
from workbench.display.choices import EVERY_VIEW, Choices
from workbench.display.placing import Placed, placed_for_model, placed_for_run
from workbench.display.table import Table
from workbench.display.view import Medium, Subject, View
from workbench.engine import Engine
from workbench.errors import Refusal
from workbench.registry import Registry


def add_show_option(parser: Any) -> None:
    parser.add_argument(
        "--show",
        metavar="VIEW",
        action="append",
        default=[],
        help=f"Also give this view, or '{EVERY_VIEW}'. The output lists the further views.",
    )


def chosen_views(arguments: Namespace, asked: Iterable[str] = (), **picks: Sequence[Any]) -> Choices:
    """Return the views of `--show`, and those that a command's own options have `asked` for."""
    return Choices(
        frozenset([*arguments.show, *asked]), {id: values for id, values in picks.items() if values}
    )


def output_of(
    result: Result,
    choices: Choices,
    notices: Sequence[Notice],
    *,
    lead: Sequence[str] = (),
    prints_rows: bool = True,
    registry: Registry | None = None,
    engine: Engine | None = None,
) -> Output:
    """Return a result's output. The `lead` lines are printed above its views.

    Without `prints_rows`, a view that lists patients is printed only if it is asked for.
    """
    views = result.views
    if not prints_rows:
        views = [replace(view, printed=False) if view.shows_rows else view for view in views]
    choices.check(view.id for view in views)
    subject = Subject(result, Medium.TERMINAL, choices=choices, registry=registry, engine=engine)

    def record() -> dict[str, Any]:
        with progress_bar("Working") as control:
            watched = replace(subject, control=control)
            of_models = [
                _json_keys(placed_for_model(views, watched, model)) for model in result.viewed_models
            ]
            return result.json(_json_keys(placed_for_run(views, watched)), of_models)

    def blocks() -> list[Table | str]:
        with progress_bar("Working") as control:
            return [*lead, *_blocks(views, replace(subject, control=control))]

    return Output(record, blocks, notices)


def _blocks(views: Sequence[View[Any]], subject: Subject[Result]) -> Iterator[Table | str]:
    yield from _printed(placed_for_run(views, subject))
    for model in subject.result.viewed_models:
        for content in _printed(placed_for_model(views, subject, model)):
            if isinstance(content, Table):
                yield replace(content, title=f"{model.name}: {content.title}")
            else:
                yield f"{model.name}: {content}"
    if further := _further_views(views, subject):
        yield f"\nFurther views, for --show: {', '.join(further)}"


def _printed(placed_views: Iterable[Placed]) -> Iterator[Table | str]:
    """Yield the content of those of the views that the terminal prints."""
    for placed in placed_views:
        if placed.subject.is_asked or placed.view.printed:
            with _skipped_if_refused(placed):
                yield placed.view.content(placed.subject)


def _further_views(views: Sequence[View[Any]], subject: Subject[Result]) -> list[str]:
    """Return the ids of the views that apply but were not printed."""
    working = [replace(subject, model=model) for model in subject.result.viewed_models if not model.error]
    further = []
    for view in views:
        subjects = working if view.of_model else [subject]
        is_left = not view.printed and any(map(view.applies, subjects))
        if is_left and not subject.choices.asks_for(view.id):
            further.append(view.id)
    return further


def _json_keys(placed_views: Iterable[Placed]) -> dict[str, Any]:
    """Return the keys that these views add to the JSON."""
    keys: dict[str, Any] = {}
    for placed in placed_views:
        view = placed.view
        with _skipped_if_refused(placed):
            if view.record:
                _merge(keys, view.record(placed.subject))
            elif placed.subject.is_asked:
                content = _content_record(view.content(placed.subject))
                keys.setdefault("views", {}).setdefault(view.id, []).append(content)
    return keys


def _merge(keys: dict[str, Any], more: Mapping[str, Any]) -> None:
    """Add `more` to the keys. Several views may fill one object, as they do `tables`."""
    for key, value in more.items():
        if isinstance(value, dict) and isinstance(keys.get(key), dict):
            keys[key] = keys[key] | value
        else:
            keys[key] = value


def _content_record(content: Table | str) -> dict[str, Any]:
    if isinstance(content, str):
        return {"text": content}
    return {"title": content.title, "rows": content.records(), "note": content.note}


@contextmanager
def _skipped_if_refused(placed: Placed) -> Iterator[None]:
    """Leave out a view that cannot be made, unless the user named it and so is owed the reason."""
    try:
        yield
    except Refusal:
        if placed.is_named:
            raise
