"""The left side of Meta-learn, and its runs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QFileDialog

from workbench.analyses.recommend.description import PURPOSE
from workbench.analyses.recommend.measuring import measure_files
from workbench.analyses.recommend.request import Recommend
from workbench.analyses.recommend.result import Recommendation
from workbench.analyses.recommend.tables import several_measures_table
from workbench.data.notices import Notice
from workbench.data.opening import open_table
from workbench.data.source import Source
from workbench.display.table import Table
from workbench.engine import Control
from workbench.errors import Refusal
from workbench.evaluation.validation import SEED
from workbench.gui.meta.additions import AdditionsDialog
from workbench.gui.meta.results import RecommendationPane
from workbench.gui.preferences import working_folder
from workbench.gui.session import Session
from workbench.gui.widgets.basics import STRETCH, TABLE_FILES, Item, button, column, label
from workbench.gui.widgets.panels import TablePanel
from workbench.gui.widgets.run_tab import RunTab
from workbench.gui.widgets.runs import Run
from workbench.outcomes.kinds import require_classes

INVITATION = (
    "For a target with classes, press Start to see how hard the table is,\n"
    "and which classifiers are likely to suit it."
)
ABOUT = (
    "It measures how the classes overlap, tries a few quick classifiers, and sets the results beside those of "
    "over a hundred public tables.\n\nThe answer is a forecast. Cross-validate its shortlist before you rely on it."
    "\n\nIt can learn from your own tables and plugins too: after a run in Compare, press Add to knowledge."
)


class MetaLearnTab(RunTab):
    shortlisted = Signal(list)
    """The user wants the classifiers with these SPECs cross-validated."""

    def __init__(self, session: Session) -> None:
        self.results = RecommendationPane(session.registry, self._shortlist)
        self.several = button("Measure several tables…", self._measure_several)
        self.added = button("What you added…", lambda: AdditionsDialog(self).open())
        self.unsuited = label(style="heading", wrap=True)
        """It says why the table cannot be used, since the line below Start is too short for that."""
        settings: list[Item] = [
            label("Which classifier should I use?", "heading"),
            label(ABOUT, "faint", wrap=True),
            self.several,
            self.added,
            STRETCH,
            self.unsuited,
        ]
        super().__init__(session, settings, self.results, INVITATION)

    def work(self) -> Callable[..., Any]:
        data = self.session.state.data
        return partial(Recommend(Source.of(data)).run, self.session.registry, data)

    def readiness(self) -> tuple[bool, str]:
        data = self.session.state.data
        self.unsuited.clear()
        if data.schema.target is None:
            return False, "Choose the target above."
        try:
            require_classes(data, PURPOSE)
        except Refusal as refusal:
            self.unsuited.setText(str(refusal))
            return False, "Choose another target above."
        return True, ""

    def title(self, result: Recommendation) -> str:
        return result.data.name

    def show_run(self, run: Run, *remarks: Notice) -> None:
        self.results.set_result(run.result, *remarks, has_steps=bool(self.session.state.steps))

    def set_analysis(self, analysis: Recommend) -> None:
        """Do nothing, since a recommendation has no settings but the table."""

    def _shortlist(self, specs: Sequence[str]) -> None:
        self.shortlisted.emit(list(specs))

    def _measure_several(self) -> None:
        paths, _ = QFileDialog.getOpenFileNames(self, "Choose tables", str(working_folder()), TABLE_FILES)
        if not paths:
            return
        panel = TablePanel()
        dialog = QDialog(self)
        dialog.setWindowTitle("Complexity")
        dialog.resize(960, 480)
        dialog.finished.connect(lambda: panel.say(""))  # which stops the measuring
        dialog.finished.connect(dialog.deleteLater)
        column(panel, on=dialog, margin=12)
        panel.present_stoppable(partial(_measured, paths))
        dialog.show()


def _measured(paths: Sequence[str], control: Control) -> Table:
    measured = measure_files(list(map(Path, paths)), open_table, SEED.default, control)
    return replace(several_measures_table(measured.tables), note=" ".join(measured.notices))
