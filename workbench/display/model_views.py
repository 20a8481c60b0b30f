"""What a fitted plugin shows of itself, as a view of any result whose models have `views`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from workbench.data.privacy import inputs_with_rare_labels
from workbench.display.model_charts import curve_chart, dendrogram_chart
from workbench.display.rare_labels import speaks_of, without_lines_on
from workbench.display.table import Table
from workbench.display.trees import TreeDrawing
from workbench.display.view import Figure, Medium, Option, Subject, View, if_asked
from workbench.errors import Refusal
from workbench.registry import CurveView, DendrogramView, PluginView, TableView, TextView, TreeView

TELLING = "What the model learned could tell of single patients."


def table_of(view: PluginView) -> Table:
    """Return the numbers of a plugin's view."""
    match view:
        case TableView():
            return Table.of(view)
        case CurveView():
            lines = pd.DataFrame({name: pd.Series(values) for name, values in view.lines.items()})
            lines.insert(0, view.x_label, np.arange(1, len(lines) + 1), allow_duplicates=True)
            frame = lines
        case TreeView():
            rows = [(node.parent, node.condition, node.weight, *node.shares) for node in view.nodes]
            frame = pd.DataFrame(rows, columns=["Parent", "Condition", "Rows", *view.classes])
            frame.insert(0, "Node", range(len(frame)), allow_duplicates=True)
        case DendrogramView():
            frame = pd.DataFrame(list(view.merges), columns=["First", "Second", "Distance", "Rows"])
        case TextView():
            frame = pd.DataFrame({view.title: view.text.splitlines()})
    return Table(view.title, frame, view.note, number_format=".5g")


def figure_of(view: PluginView, positive: str | None) -> Figure | None:
    """Return the figure of a plugin's view, unless it is a plain table."""
    match view:
        case CurveView():
            return curve_chart(view)
        case DendrogramView():
            return dendrogram_chart(view)
        case TreeView():
            return TreeDrawing(view, positive)
        case TextView():
            return view
    return None


def _parts(subject: Subject[Any]) -> dict[str, int]:
    return {view.title: position for position, view in enumerate(subject.model.views)}


def _usual_parts(subject: Subject[Any]) -> Sequence[int]:
    views = subject.model.views
    if subject.medium is Medium.WINDOW:
        return range(len(views))[:1]
    # A model's tables restate one another, and the one with intervals, if any, is the last.
    return [position for position, view in enumerate(views) if isinstance(view, TableView)][-1:]


PART: Option[Any] = Option(id="part", title="Part", offered=_parts, usual=_usual_parts, names_parts=True)


def _part(subject: Subject[Any]) -> PluginView:
    model = subject.model
    if PART.id not in subject.picks:
        raise Refusal(f"{model.configured.plugin.title} has no inner workings to show.")
    view = model.views[subject.picks[PART.id]]
    return _shareable(view, subject) if subject.is_private else view


def _shareable(view: PluginView, subject: Subject[Any]) -> PluginView:
    """Return as much of the view as tells of no single patient, or refuse it."""
    # What a model learned names the inputs' labels, and may describe each class.
    if subject.model.configured.plugin.holds_rows or subject.result.data_is_telling:
        raise Refusal(TELLING)
    inputs = inputs_with_rare_labels(subject.result.data)
    if not inputs:
        return view
    if isinstance(view, TableView):
        view = without_lines_on(view, inputs)
    if speaks_of(table_of(view), inputs):
        raise Refusal(TELLING)
    return view


def _content(subject: Subject[Any]) -> Table:
    table = table_of(_part(subject))
    if subject.medium is Medium.REPORT:
        return replace(table, title=f"{table.title}, fitted on all rows", number_format=".3g")
    return table


MODEL_VIEW: View[Any] = View(
    id="model",
    title="Model",
    content=_content,
    figure=lambda subject: figure_of(_part(subject), subject.result.data.positive),
    record=if_asked(lambda subject: _content(subject).under_tables()),
    options=(PART,),
    of_model=True,
)
