"""The right side of Meta-learn: the advice, the buttons that act on it, and the views."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.analyses.recommend.result import Recommendation
from workbench.data.notices import Notice, note
from workbench.display.view import Medium, Subject
from workbench.gui.widgets.basics import button, column, label, row
from workbench.gui.widgets.grid import ProseGrid, TableGrid
from workbench.gui.widgets.notices import Notices
from workbench.gui.widgets.panels import TablePanel
from workbench.gui.widgets.view_pages import ViewPages
from workbench.gui.widgets.view_panel import ViewWidget
from workbench.registry import Registry

WITHOUT_STEPS = note(
    "The forecast is without your Preprocess steps. Classify applies them, so its scores may differ."
)


class RecommendationPane(QWidget):
    seen = Signal(object, object)
    """The user has seen this view, with these picks."""

    def __init__(self, registry: Registry, cross_validate: Callable[[Sequence[str]], None]) -> None:
        """`cross_validate` runs the classifiers with these SPECs in Classify."""
        super().__init__()
        self._registry = registry
        self.result: Any = None
        self.notices = Notices()
        self.advice = label(style="heading", wrap=True)
        self.try_them = button(
            "Cross-validate these three",
            lambda: cross_validate(self.result.shortlist),
            "primary",
            tip="Runs them in Classify, with the settings that their forecasts are for.",
        )
        self.try_selected = button(
            "Cross-validate selected",
            lambda: cross_validate(self._selected_specs()),
            tip="Runs the selected rows in Classify, with the settings that their forecasts are for.",
        )
        ranking = TableInGrid("ranking", TableGrid())
        self.ranking = ranking.panel
        self.ranking.grid.setSelectionMode(TableGrid.SelectionMode.ExtendedSelection)
        self.ranking.grid.doubleClicked.connect(self.try_selected.click)
        self.ranking.grid.selectionModel().selectionChanged.connect(self._offer_selected)
        self.ranking.presented.connect(self._offer_selected)
        self.views = ViewPages(
            special={"ranking": ranking, "complexity": TableInGrid("complexity", ProseGrid())}
        )
        self.views.seen.connect(self.seen)
        top = row((self.advice, 1), self.try_selected, self.try_them)
        column(self.notices, top, (self.views, 1), on=self, gap=6)

    def set_result(self, result: Recommendation, *remarks: Notice, has_steps: bool = False) -> None:
        """Show a result. `remarks` tell why it is not of the table as it is now."""
        on_steps = [WITHOUT_STEPS] if has_steps else []
        self.notices.set([*remarks, *on_steps, *result.notices])
        self.try_them.setEnabled(not remarks)
        self.try_them.setVisible(result.signal)
        self._offer_selected()
        if result is self.result:
            return
        self.result = result
        subject = Subject(result, Medium.WINDOW, registry=self._registry)
        self.advice.setText(result.headline(subject))
        self.views.place(result.views, subject)

    def _offer_selected(self) -> None:
        has_selection = self.ranking.grid.selectionModel().hasSelection()
        self.try_selected.setEnabled(self.try_them.isEnabled() and has_selection)

    def _selected_specs(self) -> list[str]:
        grid = self.ranking.grid
        positions = [grid.cells.position(index.row()) for index in grid.selectionModel().selectedRows()]
        return self.result.ranking.index[positions].tolist()


class TableInGrid(ViewWidget):
    """Places a view's table in a grid of the tab's own, such as one whose rows can be selected."""

    def __init__(self, view_id: str, grid: TableGrid) -> None:
        super().__init__()
        self._view_id = view_id
        self.panel = TablePanel(grid=grid)
        column(self.panel, on=self)

    def set_subject(self, subject: Subject[Recommendation]) -> None:
        view = next(view for view in subject.result.views if view.id == self._view_id)
        self.panel.present(view.content, subject)
