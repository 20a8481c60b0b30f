"""The Preprocess tab: the changes to the open table on the left, and its views on the right."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Signal

from workbench.analyses.profile.plots import PLOTS
from workbench.analyses.profile.preview import AFTER_THE_STEPS
from workbench.analyses.profile.ranking import RANKING
from workbench.analyses.profile.result import Profile
from workbench.analyses.profile.views import COLUMNS
from workbench.analyses.question import needs_asking
from workbench.display.choices import Choices
from workbench.display.view import Medium, Subject, View
from workbench.gui.preprocess.columns import ColumnsView
from workbench.gui.preprocess.plots import PlotPanel
from workbench.gui.preprocess.ranking import RankingPanel
from workbench.gui.preprocess.recipe import RecipeCard
from workbench.gui.session import Session
from workbench.gui.widgets.basics import card
from workbench.gui.widgets.layout import SplitTab
from workbench.gui.widgets.notices import Notices
from workbench.gui.widgets.runs import Run
from workbench.gui.widgets.view_pages import ViewPages


class PreprocessTab(SplitTab):
    asking = Signal()
    """A table has opened whose question needs checking."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: Profile | None = None
        self._asked_about: tuple[str, list[str]] | None = None
        """The path and the column names of the table that was opened last."""
        self._choices = Choices()
        self.recipe = RecipeCard(session)
        self.question = self.recipe.question
        self.notices = Notices(on_fix=session.apply_fix)
        columns_view = ColumnsView()
        self.columns = columns_view.panel
        self.ranking = RankingPanel(session)
        self._plots = {plot.id: PlotPanel(plot) for plot in PLOTS}
        self.views = ViewPages({COLUMNS.id: columns_view, RANKING.id: self.ranking, **self._plots})
        self.set_sides(self.recipe, card(self.notices, (self.views, 1), margin=10, gap=4))

        self.columns.edit_chosen.connect(session.edit)
        self.columns.edit_asked.connect(self.recipe.edits.ask)
        self.views.seen.connect(self._note_seen)
        session.changed.connect(self._refresh)
        session.refused.connect(self._refresh)  # a box goes back to the answer in force
        session.opened.connect(self._ask_if_in_doubt)

    def description(self) -> Run | None:
        """Return the open table's description for a report, with the views and the columns that were chosen."""
        if not self._session.has_table:
            return None
        state = self._session.state
        ticked = Choices(picks={panel.plot.option_id: [panel.picked] for panel in self._plots.values()})
        profile = state.profile.with_steps(state.steps)
        return Run(profile, state, f"The open table · {state.data.name}", self._choices | ticked)

    def _note_seen(self, view: View[Profile], picks: Mapping[str, Any]) -> None:
        self._choices = view.after_seeing(self._choices, picks)

    def _ask_if_in_doubt(self, path: str) -> None:
        """Ask once for each table, and not again when it is only read with other options."""
        data = self._session.state.data
        opened = (path, data.as_read.schema.names)
        was_asked = opened == self._asked_about
        self._asked_about = opened
        if not needs_asking(data):
            self.recipe.close_question()
        elif not was_asked:
            self.recipe.ask_question()
            self.asking.emit()

    def _refresh(self) -> None:
        if not self._session.has_table:
            return
        state = self._session.state
        self.recipe.refresh()
        if state.profile is not self._shown:
            self._show_profile(state.profile)
        # Only the preview depends on the steps, so the other views are not made anew for them.
        with_steps = self._subject(state.profile.with_steps(state.steps))
        self.views.widget_of(AFTER_THE_STEPS.id).set_subject(with_steps)

    def _show_profile(self, profile: Profile) -> None:
        if self._shown and self._shown.data.as_read is not profile.data.as_read:
            self._choices = Choices()
        self._shown = profile
        self.notices.set([*profile.notices, *self._session.registry.notices])
        self.views.place(profile.views, self._subject(profile))

    def _subject(self, profile: Profile) -> Subject[Profile]:
        return Subject(profile, Medium.WINDOW, registry=self._session.registry)
