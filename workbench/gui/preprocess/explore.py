"""Views for getting to know the table."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QMenu, QSpinBox, QWidget, QWidgetAction

from workbench.analyses.profile.charts import numeric_inputs
from workbench.analyses.profile.result import PREVIEW_ROWS, preview_steps, rank_inputs
from workbench.analyses.profile.tables import overview, ranking_table
from workbench.data.dataset import Dataset
from workbench.display.chart import Chart
from workbench.display.table import Table, data_table
from workbench.gui.session import Session, State
from workbench.gui.widgets.basics import button, combo, tooltip, with_properties
from workbench.gui.widgets.checklist import Checklist
from workbench.gui.widgets.panels import ChartPanel, TablePanel
from workbench.notation.parameters import write_spec
from workbench.notation.spec import Spec
from workbench.registry import Ranker, Registry, Step


class ColumnsChart(ChartPanel):
    """A figure of the numeric columns that the user ticks; at first, of the first `most`."""

    def __init__(self, make: Callable[[Dataset, Sequence[str]], Chart], most: int) -> None:
        self._make_chart, self._most = make, most
        self._names: list[str] = []
        self._chosen: list[str] = []
        self.ticks, menu = Checklist("Columns"), QMenu()
        super().__init__(button("Choose columns", menu, "quiet"))
        menu.setParent(self, menu.windowFlags())
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(self.ticks)
        menu.addAction(holder)
        menu.aboutToShow.connect(lambda: self.ticks.set_items(self._names, self._chosen))
        self.ticks.changed.connect(self._ticked)

    def set_data(self, data: Dataset) -> None:
        self._data, names = data, numeric_inputs(data)
        if names != self._names:
            self._names, self._chosen = names, names[: self._most]
        self.present(_noting_the_rest, self._make_chart, data, self._chosen, len(names))

    def _ticked(self) -> None:
        self._chosen = self.ticks.ticked()
        self.set_data(self._data)


class Ranking(TablePanel):
    def __init__(self, session: Session) -> None:
        self._session = session
        self._rankers = session.registry.all(Ranker)[::-1]
        self._selector = next((step for step in session.registry.all(Step) if step.keeps_top), None)
        self.ranker = combo("Rank by", 14)
        self.ranker.addItems([ranker.title for ranker in self._rankers])
        self.ranker.activated.connect(self.refresh)
        self.top = with_properties(
            QSpinBox(minimum=1, maximum=100000, value=10), accessibleName="Attributes to keep"
        )
        self.top.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.top.setToolTip(tooltip("How many attributes to keep."))
        tip = "Adds a step that ranks each training part anew. Dropping columns would flatter the scores."
        self.keep = button("Keep the top", self._keep, tip=tip)
        controls: list[QWidget] = [self.ranker, *([self.keep, self.top] if self._selector else [])]
        super().__init__(*controls)

    def refresh(self) -> None:
        ranker = self._rankers[self.ranker.currentIndex()]
        self.present(_ranking, self._session.state.data, ranker, self._session.registry)

    def _keep(self) -> None:
        if (step := self._selector) and step.keeps_top:
            settings = step.keeps_top(self._rankers[self.ranker.currentIndex()].id, self.top.value())
            others = [spec for spec in self._session.state.steps if Spec.parse(spec).id != step.id]
            self._session.set_steps([*others, str(write_spec(step.id, step.parameters, settings))])


def steps_preview(state: State, registry: Registry) -> Table:
    after = preview_steps(state.data, state.steps, registry)
    source = f"a sample of {PREVIEW_ROWS:,} rows" if len(state.data) > PREVIEW_ROWS else "the whole table"
    note = f"{overview(after)}. A preview from {source}; in a run, each fold learns its own."
    return replace(data_table(after), title="After the steps", note=note, number_format=".4g")


def _ranking(data: Dataset, ranker: Ranker, registry: Registry) -> Table:
    sampled = f" From a sample of {PREVIEW_ROWS:,} rows." if len(data) > PREVIEW_ROWS else ""
    return replace(ranking_table(rank_inputs(data, ranker.id, registry)), note=ranker.help + sampled)


def _noting_the_rest(
    make: Callable[[Dataset, Sequence[str]], Chart], data: Dataset, names: list[str], total: int
) -> Chart:
    chart = make(data, names)
    return (
        replace(chart, note=f"{len(names)} of {total:,} numeric inputs chosen. {chart.note}")
        if len(names) < total
        else chart
    )
