"""The plugin contract and discovery. A plugin needs to import nothing but this package."""

from workbench.data.matrix import Feature
from workbench.errors import Refusal
from workbench.notation.parameters import Choice, Flag, Integer, Number, Parameter, PluginSpec, Settings
from workbench.registry.configured import Configured
from workbench.registry.model_spec import ModelSpec
from workbench.registry.plugin import (
    Classifier,
    Clusterer,
    Context,
    Plugin,
    Ranker,
    Regressor,
    Step,
    Supervised,
    Takes,
)
from workbench.registry.records import Record, Retired, Substitute
from workbench.registry.registry import Registry
from workbench.registry.views import (
    CurveView,
    DendrogramView,
    PluginView,
    TableView,
    TextView,
    TreeNode,
    TreeView,
)

View = PluginView
"""A plugin may use this short name. Within the program, `View` is the class in `workbench.display.view`."""

__all__ = [
    "Choice",
    "Classifier",
    "Clusterer",
    "Configured",
    "Context",
    "CurveView",
    "DendrogramView",
    "Feature",
    "Flag",
    "Integer",
    "ModelSpec",
    "Number",
    "Parameter",
    "Plugin",
    "PluginSpec",
    "PluginView",
    "Ranker",
    "Record",
    "Refusal",
    "Registry",
    "Regressor",
    "Retired",
    "Settings",
    "Step",
    "Substitute",
    "Supervised",
    "TableView",
    "Takes",
    "TextView",
    "TreeNode",
    "TreeView",
    "View",
]
