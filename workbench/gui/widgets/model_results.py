"""A run's models in a table, above the views of the one that is chosen."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from workbench.data.notices import Notice
from workbench.display.view import Medium, Purpose, Subject
from workbench.gui.widgets.basics import OneLine, column
from workbench.gui.widgets.grid import GridModel, TableGrid
from workbench.gui.widgets.notices import Notices
from workbench.gui.widgets.panels import TablePanel
from workbench.gui.widgets.view_pages import ViewPages
from workbench.gui.widgets.view_panel import ViewWidget
from workbench.registry import Registry

MOST_VISIBLE_MODELS = 6
NARROWEST_NAMES = 150
SCROLL_BAR_WIDTH = 12


class ModelResultsPane(QWidget):
    """Places any result whose summary has a line for each model."""

    seen = Signal(object, object)
    """The user has seen this view, with these picks."""

    def __init__(
        self,
        registry: Registry,
        *,
        cells: GridModel | None = None,
        controls: Sequence[QWidget] = (),
        special: Mapping[str, ViewWidget] | None = None,
        tools: Mapping[str, ViewWidget] | None = None,
    ) -> None:
        """`cells` and `controls` are those of the table of models. `special` and `tools` go to `ViewPages`."""
        super().__init__()
        self._registry = registry
        self.result: Any = None
        self.position = 0
        """The line of the chosen model."""
        self.notices = Notices()
        self.summary = TablePanel(*controls, grid=TableGrid(cells or GridModel()))
        self.summary.presented.connect(self._summary_shown)
        self.summary.grid.selectionModel().selectionChanged.connect(self._selected)
        self.views = ViewPages(special, tools)
        self.views.seen.connect(self.seen)
        self._chosen = OneLine(style="heading")
        self._chosen.setMaximumWidth(260)
        self.views.setCornerWidget(self._chosen)
        self._split = QSplitter(Qt.Orientation.Vertical, handleWidth=4)
        self._split.addWidget(self.summary)
        self._split.addWidget(self.views)
        self._split.setStretchFactor(1, 1)
        column(self.notices, (self._split, 1), on=self, gap=4)

    def set_result(self, result: Any, *remarks: Notice) -> None:
        """Show a result. `remarks` tell why it is not of the table as it is now."""
        self.notices.set([*remarks, *result.notices])
        if result is self.result:
            return
        if self.result is None or self.result.models is not result.models:
            self.position = 0
        self.result = result
        self.show_summary()
        self._show_model()

    def listed_models(self) -> Sequence[Any]:
        """Return the model of each line of the summary."""
        return self.result.viewed_models

    def summary_picks(self) -> dict[str, Any]:
        return {}

    def show_summary(self) -> None:
        subject = replace(self._subject(), picks=self.summary_picks())
        self.summary.present(self.result.summary_view.content, subject)

    def _subject(self) -> Subject[Any]:
        return Subject(self.result, Medium.WINDOW, registry=self._registry)

    def _show_model(self) -> None:
        model = self.listed_models()[self.position]
        self._chosen.setText(model.configured.title)
        below = [view for view in self.result.views if view.purpose is not Purpose.SUMMARY]
        self.views.place(below, replace(self._subject(), model=model))

    def _summary_shown(self) -> None:
        grid = self.summary.grid
        self._fit_names()
        lines = min(grid.cells.rowCount(), MOST_VISIBLE_MODELS + 0.5)
        body = int(lines * grid.verticalHeader().defaultSectionSize())
        footer = max(self.summary.note.heightForWidth(self.width() - 260), 24) + 18
        height = body + grid.horizontalHeader().sizeHint().height() + footer
        self._split.setSizes([height, max(self._split.height() - height, 1)])
        grid.selectRow(self.position)

    def _fit_names(self) -> None:
        """Cut long names short, if that brings the last score into sight."""
        grid = self.summary.grid
        scores = sum(grid.columnWidth(place) for place in range(1, grid.cells.columnCount()))
        room = grid.width() - scores - SCROLL_BAR_WIDTH
        widest = room if room >= NARROWEST_NAMES else 230
        grid.setColumnWidth(0, min(grid.columnWidth(0) + 20, widest))

    def _selected(self) -> None:
        if not self.summary.content:
            return
        grid = self.summary.grid
        for index in grid.selectionModel().selectedRows():
            position = grid.cells.position(index.row())
            if position != self.position:
                self.position = position
                self._show_model()
