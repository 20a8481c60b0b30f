from workbench.analyses.profile import Profile
from workbench.gui.preprocess.columns import ColumnsPanel
from workbench.gui.preprocess.explore import ColumnsChart, Ranking, steps_preview
from workbench.gui.preprocess.recipe import Recipe
from workbench.gui.session import Session
from workbench.gui.widgets.basics import card
from workbench.gui.widgets.layout import SplitTab, pages
from workbench.gui.widgets.notices import Notices
from workbench.gui.widgets.panels import ChartPanel, TablePanel
from workbench.report import profile_charts as charts
from workbench.report.profile_tables import data_table


class PreprocessTab(SplitTab):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: Profile | None = None
        self.recipe, self.notices = Recipe(session), Notices()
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
