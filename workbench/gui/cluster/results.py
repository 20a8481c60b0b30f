"""The right side of Cluster."""

from workbench.analyses.cluster.result import ClusterResult
from workbench.analyses.cluster.views import CONFUSION
from workbench.display.view import Subject
from workbench.gui.widgets.basics import column
from workbench.gui.widgets.heat import HeatGrid
from workbench.gui.widgets.model_results import ModelResultsPane
from workbench.gui.widgets.panels import TablePanel
from workbench.gui.widgets.view_panel import ViewWidget
from workbench.registry import Registry


class ClusterResultPane(ModelResultsPane):
    def __init__(self, registry: Registry) -> None:
        super().__init__(registry, special={CONFUSION.id: TintedConfusion()})


class TintedConfusion(ViewWidget):
    """The confusion matrix, tinted as in Classify."""

    def __init__(self) -> None:
        super().__init__()
        self.panel = TablePanel(grid=HeatGrid())
        column(self.panel, on=self)

    def set_subject(self, subject: Subject[ClusterResult]) -> None:
        self.panel.present(CONFUSION.shown, subject)
