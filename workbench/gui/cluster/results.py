"""The right side of Cluster."""

from functools import partial

from PySide6.QtWidgets import QSplitter

from workbench.analyses.cluster import charts, tables
from workbench.analyses.cluster.further import replication, sweep
from workbench.analyses.cluster.request import ClusterResult, Clusters
from workbench.display.chart import Chart
from workbench.display.table import Table
from workbench.engine import Control
from workbench.gui.widgets.basics import combo
from workbench.gui.widgets.grid import GridModel
from workbench.gui.widgets.heat import HeatGrid
from workbench.gui.widgets.model_results import ModelResults
from workbench.gui.widgets.model_views import ModelViews
from workbench.gui.widgets.panels import ChartPanel, TablePanel
from workbench.registry import Clusterer, Registry


class Results(ModelResults):
    result: ClusterResult

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self.colouring = combo("Colour by", 14)
        self.colouring.addItems(["Colour by cluster", "Colour by class"])
        self.colouring.activated.connect(self._show_projection)
        self.profiles, self.projection, self.sweep = TablePanel(), ChartPanel(self.colouring), ChartPanel()
        self.matching, self.confusion = TablePanel(), TablePanel(grid=HeatGrid())
        self._classes = QSplitter(childrenCollapsible=False, handleWidth=16)
        self._classes.addWidget(self.matching)
        self._classes.addWidget(self.confusion)
        self.dominating, self.rows, self.model, self.published = (
            TablePanel(),
            TablePanel(),
            ModelViews(),
            TablePanel(),
        )
        views = {
            "Profiles": self.profiles,
            "Projection": self.projection,
            "Classes": self._classes,
            "Attributes": self.dominating,
            "Sweep over k": self.sweep,
            "Rows": self.rows,
            "Model": self.model,
            "Published procedure": self.published.with_note_on_top(),
        }
        super().__init__(GridModel(), views)

    def show_run(self) -> None:
        self.summary.present(tables.summary_table, self.result, True)
        has_classes = self.result.data.schema.target is not None
        self.offer("Classes", has_classes)
        self.colouring.setVisible(has_classes)
        self.colouring.setCurrentIndex(self.colouring.currentIndex() * has_classes)

    def show_model(self) -> str:
        result, model = self.result, self.result.models[self.position]
        plugin = model.configured.plugin
        for panel, make in {
            self.profiles: tables.profile_table,
            self.matching: tables.matching_table,
            self.confusion: tables.matched_confusion_table,
            self.dominating: tables.dominating_table,
            self.rows: tables.assignment_table,
        }.items():
            panel.present(make, result, model)
        self._show_projection()
        self.sweep.present_stoppable(partial(_sweep, result, model, self._registry))
        self.published.present_stoppable(partial(_published, result, model, self._registry))
        self.model.set_views(model.views, result.data.positive, "")
        self.offer("Model", bool(model.views), model.views[0].title if len(model.views) == 1 else "")
        self.offer("Published procedure", isinstance(plugin, Clusterer) and plugin.replicate is not None)
        return model.configured.title

    def _show_projection(self) -> None:
        model, by_class = self.result.models[self.position], self.colouring.currentIndex() == 1
        self.projection.present(charts.projection_chart, self.result, model, by_class)


def _sweep(result: ClusterResult, model: Clusters, registry: Registry, control: Control) -> Chart:
    return charts.sweep_chart(sweep(result, model, registry, control))


def _published(result: ClusterResult, model: Clusters, registry: Registry, control: Control) -> Table:
    return tables.replication_table(replication(result, model, registry, control))
