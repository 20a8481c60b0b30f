"""Placing a result's views in a report."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from workbench.data.notices import reason_of
from workbench.data.privacy import FEWEST_ROWS
from workbench.display.chart import Chart
from workbench.display.placing import Placed, placed_for_model, placed_for_run
from workbench.display.table import Table
from workbench.display.trees import TreeDrawing
from workbench.display.view import Reported, Subject
from workbench.document.blocks import Part, Text, capped
from workbench.errors import Refusal

MOST_LINES = 45
MOST_PATIENTS = 2_000
MOST_DETAILED = 6
"""With more models in a run than this, each gets only the views that were asked for."""
TOO_FEW_ROWS = (
    f"The results are not shown: some rest on under {FEWEST_ROWS} rows, and so could tell of single patients."
)


def findings(subject: Subject[Any]) -> Iterator[Part]:
    """Yield the tables, figures and sentences of one run."""
    if subject.is_private and subject.result.rests_on_few_rows:
        yield Text(TOO_FEW_ROWS, "notice")
        return
    views = subject.result.views
    yield from _parts(placed_for_run(views, subject), is_brief=subject.is_brief)
    models = [model for model in subject.result.viewed_models if not model.error]
    is_brief = subject.is_brief or len(models) > MOST_DETAILED
    for model in models:
        for part in _parts(placed_for_model(views, subject, model), is_brief=is_brief):
            if isinstance(part, Table | Chart):
                yield replace(part, title=f"{part.title}: {model.configured.title}")
            else:
                yield part


def _parts(placed_views: Iterable[Placed], *, is_brief: bool) -> Iterator[Part]:
    for placed in placed_views:
        if _is_reported(placed, is_brief=is_brief):
            try:
                yield from list(_view_parts(placed))
            except Refusal as refusal:
                # A view that cannot be made is left out. If the user named it, the report says why.
                if placed.is_named:
                    notice = reason_of(refusal).after(f"Not shown: {placed.view.title}.")
                    yield Text(notice.shareable if placed.subject.is_private else str(notice), "notice")


def _is_reported(placed: Placed, *, is_brief: bool) -> bool:
    view = placed.view
    if view.shows_rows and placed.subject.is_private:
        return False
    if placed.subject.is_asked or view.reported is Reported.ALWAYS:
        return True
    return view.reported is Reported.IN_FULL and not is_brief


def _view_parts(placed: Placed) -> Iterator[Part]:
    view = placed.view
    subject = placed.subject
    figure = view.figure(subject) if view.figure else None
    chart = figure.chart() if isinstance(figure, TreeDrawing) else figure
    if not isinstance(chart, Chart) or view.reports_numbers:
        content = view.content(subject)
        is_main_result = view.reported is Reported.ALWAYS and not view.shows_rows
        if isinstance(content, str) or is_main_result:
            yield content
        else:
            yield capped(content, MOST_PATIENTS if view.shows_rows else MOST_LINES)
    if isinstance(chart, Chart):
        yield chart
