"""The multilayer perceptron for a number."""

from dataclasses import replace
from typing import Any

from workbench.registry import Context, PluginView, Settings
from workbench_plugins.classifiers.mlp import EPOCHS, L2, LAYERS_AND_STEPS, MLP, STOPPING
from workbench_plugins.counterparts import regressor_like
from workbench_plugins.network_views import by_epoch
from workbench_plugins.saved import records


def make(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.mlp import NumberPerceptron

    return NumberPerceptron(**settings, random_state=context.seed)


def views(fitted: Any, context: Context) -> list[PluginView]:
    return [by_epoch("Loss", "Squared error, as a share of the variance", fitted.losses_)]


PLUGINS = [
    regressor_like(
        MLP,
        help="A neural network of fully connected layers. It can learn curves and interactions.",
        make=make,
        parameters=(*LAYERS_AND_STEPS, replace(L2, default=10, grid=(1, 10, 30)), *STOPPING, EPOCHS),
        views=views,
        saved_types=records.NUMBER_PERCEPTRON,
    )
]
