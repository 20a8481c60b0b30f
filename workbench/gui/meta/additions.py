"""What the user added to the knowledge, with the buttons that take it out again."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QWidget

from workbench.analyses.recommend.forgetting import added_scores, forget, undo_addition
from workbench.analyses.recommend.tables import additions_table
from workbench.errors import Refusal
from workbench.gui.widgets.basics import STRETCH, button, column, row
from workbench.gui.widgets.grid import TableGrid
from workbench.gui.widgets.notices import ErrorBar
from workbench.gui.widgets.panels import TablePanel


class AdditionsDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("What you added to the knowledge")
        self.resize(760, 440)
        self.finished.connect(self.deleteLater)
        self.errors = ErrorBar()
        self.panel = TablePanel(grid=TableGrid(sortable=False))
        self.panel.grid.setSelectionMode(TableGrid.SelectionMode.ExtendedSelection)
        self.undo = button("Undo the latest addition", lambda: self._show_after(undo_addition))
        self.remove = button("Remove selected", lambda: self._show_after(self._forget_selected))
        buttons = row(self.undo, self.remove, STRETCH, button("Close", self.accept))
        column(self.errors, (self.panel, 1), buttons, on=self, margin=12)
        self.panel.grid.selectionModel().selectionChanged.connect(self._enable_buttons)
        self._show_after(lambda: "")

    def _show_after(self, change: Callable[[], str]) -> None:
        """Make a change, which returns what it did, and then list the scores that are left."""
        try:
            done = change()
            self._scores = added_scores()
        except Refusal as refusal:
            self.errors.set(str(refusal))
        else:
            self.panel.set_content(additions_table(self._scores))
            if done:
                self.panel.note.setText(f"{done} Run Meta-learn again for a forecast without them.")
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        self.undo.setEnabled(self.panel.content is not None and not self._scores.empty)
        self.remove.setEnabled(self.panel.grid.selectionModel().hasSelection())

    def _forget_selected(self) -> str:
        selected = [index.row() for index in self.panel.grid.selectionModel().selectedRows()]
        return forget(self._scores.iloc[selected])
