from PySide6.QtCore import Signal

from workbench.analyses.profile import charts
from workbench.analyses.profile.result import Profile
from workbench.analyses.question import needs_asking
from workbench.display.table import data_table
from workbench.gui.preprocess.columns import ColumnsPanel
from workbench.gui.preprocess.explore import ColumnsChart, Ranking, steps_preview
from workbench.gui.preprocess.recipe import Recipe
from workbench.gui.session import Session
from workbench.gui.widgets.basics import card
from workbench.gui.widgets.layout import SplitTab, pages
from workbench.gui.widgets.notices import Notices
from workbench.gui.widgets.panels import ChartPanel, TablePanel


class PreprocessTab(SplitTab):
    asking = Signal()
    """A table has opened whose question needs checking."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: Profile | None = None
        self._asked_about: tuple[str, list[str]] | None = None
        self.recipe = Recipe(session)
        self.question = self.recipe.question
        self.notices = Notices(on_fix=session.apply_fix)
        self.columns, self.rows, self.classes = ColumnsPanel(), TablePanel(), ChartPanel()
        self.charts = {
            "Box plots": ColumnsChart(charts.box_chart, charts.MOST_BOXES),
            "Scatter matrix": ColumnsChart(charts.scatter_chart, 4),
            "Correlations": ColumnsChart(charts.correlation_chart, charts.MOST_CORRELATED),
        }
        self.ranking, self.preview = Ranking(session), TablePanel()
        first = {"Columns": self.columns, "Data": self.rows, "Classes": self.classes}
        self.views = pages({**first, **self.charts, "Ranking": self.ranking, "After the steps": self.preview})
        self.set_sides(self.recipe, card(self.notices, (self.views, 1), margin=10, gap=4))

        self.columns.edit_chosen.connect(session.edit)
        self.columns.edit_asked.connect(self.recipe.ask_edit)
        session.changed.connect(self._refresh)
        session.refused.connect(self._refresh)  # a box goes back to the answer in force
        session.opened.connect(self._ask_if_in_doubt)

    def _ask_if_in_doubt(self, path: str) -> None:
        """Ask once for each table, and not again when it is only read with other options."""
        data = self._session.state.data
        asked_before = self._asked_about == (path, data.as_read.schema.names)
        self._asked_about = (path, data.as_read.schema.names)
        if not needs_asking(data):
            self.recipe.close_question()
        elif not asked_before:
            self.recipe.ask_question()
            self.asking.emit()

    def _refresh(self) -> None:
        if not self._session.has_table:
            return
        state, registry = self._session.state, self._session.registry
        self.recipe.refresh()
        if state.steps:
            self.preview.present(steps_preview, state, registry)
        else:
            self.preview.say("Add a step on the left to see what it makes of the table.")
        if state.profile is self._shown:
            return
        self._shown = state.profile
        self.notices.set([*state.profile.notices, *registry.notices])
        self.columns.set_profile(state.profile)
        self.rows.present(data_table, state.data)
        self.classes.present(charts.classes_chart, state.profile)
        for chart in self.charts.values():
            chart.set_data(state.data)
        self.ranking.refresh()
