"""A figure of the numeric columns that the user ticks."""

from typing import Any

from PySide6.QtWidgets import QMenu, QWidgetAction

from workbench.analyses.profile.plots import Plot
from workbench.analyses.profile.result import Profile
from workbench.analyses.profile.views import PLOT_VIEWS
from workbench.display.view import Subject
from workbench.gui.widgets.basics import button
from workbench.gui.widgets.checklist import Checklist
from workbench.gui.widgets.view_panel import ViewPanel


class PlotPanel(ViewPanel):
    def __init__(self, plot: Plot) -> None:
        menu = QMenu()
        super().__init__(PLOT_VIEWS[plot], button("Choose columns", menu, "quiet"))
        menu.setParent(self, menu.windowFlags())
        self.plot = plot
        self.picked: tuple[str, ...] | None = None
        """The ticked columns, once the user has ticked any. They hold until other columns are on offer."""
        self._offered: list[str] = []
        self.ticks = Checklist("Columns")
        self.ticks.changed.connect(self._take_ticks)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(self.ticks)
        menu.addAction(holder)
        menu.aboutToShow.connect(self.list_columns)

    def set_subject(self, subject: Subject[Profile]) -> None:
        offered = self.plot.offered(subject.result)
        if offered != self._offered:
            self._offered = offered
            self.picked = None
        super().set_subject(subject)

    def list_columns(self) -> None:
        """Fill the list of ticks. That waits until it is opened, since a table may have thousands of columns."""
        if self._subject:
            self.ticks.set_items(self._offered, self.plot.chosen(self._subject.result, self.picked))

    def _picks(self) -> dict[str, Any]:
        return {self.plot.option_id: self.picked}

    def _take_ticks(self) -> None:
        self.picked = tuple(self.ticks.ticked())
        self._refresh()
