"""The right side of Compare: the verdict, the box for the score, and the views."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from workbench.analyses.compare.comparison import Comparison
from workbench.analyses.recommend.learning import add_comparison, check_learnable
from workbench.data.notices import Notice
from workbench.display.view import Medium, Subject
from workbench.errors import Refusal
from workbench.gui.compare.scores import ScoresView
from workbench.gui.jobs import Job
from workbench.gui.meta.additions import AdditionsDialog
from workbench.gui.widgets.basics import button, column, label, row, tooltip
from workbench.gui.widgets.notices import Notices
from workbench.gui.widgets.view_pages import ViewPages
from workbench.gui.widgets.view_panel import OptionControl
from workbench.registry import Registry

LEARN_TIP = "Let Meta-learn use these tables' measures and scores."


class CompareResultPane(QWidget):
    seen = Signal(object, object)
    """The user has seen this view, with these picks."""

    def __init__(self, registry: Registry) -> None:
        super().__init__()
        self._registry = registry
        self.result: Any = None
        self.notices = Notices()
        self.verdict = label(style="heading", wrap=True)
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.learn = button("Add to knowledge", self._learn, "quiet")
        self.added = button("What you added…", lambda: AdditionsDialog(self).open(), "quiet")
        self.grid = ScoresView(self.learn, self.added)
        self.views = ViewPages(special={"scores": self.grid})
        self.views.seen.connect(self.seen)
        self._criteria: dict[str, OptionControl] = {}
        """The box for each option that settles a criterion. Only the shown result's is in sight."""
        self._top = row((self.verdict, 1), gap=12)
        column(self.notices, self._top, (self.views, 1), on=self, gap=6)

        self._testing = Job(self)
        self._testing.finished.connect(self._tested)
        self._testing.failed.connect(self.verdict.setText)
        self._learning = Job(self, writes=True)
        self._learning.finished.connect(self.grid.scores.note.setText)
        self._learning.failed.connect(self.grid.scores.note.setText)

    @property
    def criterion(self) -> OptionControl:
        """The box that settles the score for all the views."""
        return self._criteria[self.result.criterion_option.id]

    def set_result(self, result: Comparison) -> None:
        if result is self.result:
            return
        self.result = result
        self._offer_criterion()
        self._offer_learning()
        self._refresh()

    def _subject(self) -> Subject[Comparison]:
        return Subject(self.result, Medium.WINDOW, registry=self._registry)

    def _offer_criterion(self) -> None:
        option = self.result.criterion_option
        if option.id not in self._criteria:
            control = OptionControl(option)
            control.changed.connect(self._refresh)
            self._top.addWidget(control.widget)
            self._criteria[option.id] = control
        for control in self._criteria.values():
            if control is not self.criterion:
                control.widget.hide()
        self.criterion.offer(self._subject())

    def _offer_learning(self) -> None:
        has_tables = bool(self.result.datasets)
        self.learn.setVisible(has_tables)
        self.added.setVisible(has_tables)
        try:
            check_learnable(self.result.datasets)
        except Refusal as refusal:
            self.learn.setEnabled(False)
            self.learn.setToolTip(tooltip(str(refusal)))
        else:
            self.learn.setEnabled(True)
            self.learn.setToolTip(tooltip(LEARN_TIP))

    def _learn(self) -> None:
        self.grid.scores.note.setText("Measuring the tables…")
        self._learning.start(partial(add_comparison, self.result, self._registry))

    def _refresh(self) -> None:
        subject = replace(self._subject(), picks=self.criterion.picks())
        self.views.place(self.result.views, subject)
        self._testing.call(_verdict_and_notices, subject)

    def _tested(self, found: tuple[str, Sequence[Notice]]) -> None:
        verdict, notices = found
        self.verdict.setText(verdict)
        self.notices.set(notices)


def _verdict_and_notices(subject: Subject[Comparison]) -> tuple[str, Sequence[Notice]]:
    return subject.result.headline(subject), subject.result.notices_for(subject)
