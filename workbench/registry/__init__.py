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
from workbench.registry.views import CurveView, DendrogramView, TableView, TextView, TreeNode, TreeView, View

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
