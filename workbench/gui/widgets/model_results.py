"""A run's models in a table, above the views of the one that is chosen."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from workbench.gui.widgets.basics import OneLine, caption, column
from workbench.gui.widgets.grid import Grid, GridModel
from workbench.gui.widgets.layout import pages
from workbench.gui.widgets.notices import Notices
from workbench.gui.widgets.panels import TablePanel

MOST_VISIBLE_MODELS = 6


class ModelResults(QWidget):
    def __init__(self, cells: GridModel, views: Mapping[str, QWidget], *controls: QWidget) -> None:
        super().__init__()
        self.result: Any = None
        self.position = 0
        self.notices, self.summary = Notices(), TablePanel(*controls, grid=Grid(cells))
        self.summary.presented.connect(self._summary_shown)
        self.summary.grid.selectionModel().selectionChanged.connect(self._selected)
        self._titles, self.views = list(views), pages(views)
        self._chosen = OneLine(style="heading")
        self._chosen.setMaximumWidth(260)
        self.views.setCornerWidget(self._chosen)
        self._split = QSplitter(Qt.Orientation.Vertical, handleWidth=4)
        self._split.addWidget(self.summary)
        self._split.addWidget(self.views)
        self._split.setStretchFactor(1, 1)
        column(self.notices, (self._split, 1), on=self, gap=4)

    def show_run(self) -> None:
        """Fill the summary, and the views that concern all models."""
        raise NotImplementedError

    def show_model(self) -> str:
        """Fill the views of the model at `position`, and return its name."""
        raise NotImplementedError

    def set_result(self, result: Any, *remarks: str) -> None:
        self.notices.set([*remarks, *result.notices])
        if result is not self.result:
            same_models = self.result is not None and self.result.models is result.models
            self.result, self.position = result, self.position if same_models else 0
            self.show_run()
            self._chosen.setText(self.show_model())

    def offer(self, title: str, offered: bool, renamed: str = "") -> None:
        """Show or hide a view's tab."""
        self.views.setTabVisible(self._titles.index(title), offered)
        self.views.setTabText(self._titles.index(title), caption(renamed or title))

    def _summary_shown(self) -> None:
        grid = self.summary.grid
        others = sum(grid.columnWidth(place) for place in range(1, grid.cells.columnCount()))
        grid.setColumnWidth(0, min(grid.columnWidth(0) + 20, max(230, grid.width() - others - 12)))
        rows = (
            min(grid.cells.rowCount(), MOST_VISIBLE_MODELS + 0.5) * grid.verticalHeader().defaultSectionSize()
        )
        footer = max(self.summary.note.heightForWidth(self.width() - 260), 24) + 18
        height = int(rows) + grid.horizontalHeader().sizeHint().height() + footer
        self._split.setSizes([height, max(self._split.height() - height, 1)])
        grid.selectRow(self.position)

    def _selected(self) -> None:
        for index in self.summary.grid.selectionModel().selectedRows() if self.summary.content else ():
            if (position := self.summary.grid.cells.position(index.row())) != self.position:
                self.position = position
                self._chosen.setText(self.show_model())
