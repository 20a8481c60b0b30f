"""The multilayer perceptron for classes."""

from dataclasses import replace
from typing import Any

from workbench.registry import Choice, Classifier, Context, Flag, Integer, Number, PluginView, Settings, Takes
from workbench_plugins.network_views import by_epoch, size_and_epochs
from workbench_plugins.saved import records

LAYERS_AND_STEPS = (
    Integer(
        "hidden",
        (64,),
        "The units in each hidden layer.",
        high=4096,
        many=True,
        title="Hidden layers",
        grid=((16,), (64,), (64, 32)),
    ),
    Choice("activation", "relu", "What a hidden unit does to its sum.", ("relu", "sigmoid")),
    Choice("optimizer", "adam", "How the weights follow the slope.", ("adam", "rmsprop", "sgd")),
    Number("rate", 0.003, "The size of a step.", 1e-6, 10, title="Learning rate"),
    Number(
        "momentum", 0.9, "The share of a step carried into the next.", 0, 0.999, when=("optimizer", ("sgd",))
    ),
    Integer("batch", None, "Rows for each step; auto is an eighth of them, from 32 to 256.", high=10_000),
)
L2 = Number("l2", 1, "Higher values keep the weights smaller.", 0, 1e6, title="L2 penalty", grid=(0.1, 1, 10))
STOPPING = (
    Flag("early_stopping", False, "Hold some rows out, and keep the epoch that predicts them best."),
    Number("validation", 0.15, "The share of rows held out.", 0.01, 0.5, when=("early_stopping", (True,))),
    Integer("patience", 10, "Epochs without progress that end early stopping or auto epochs.", high=1000),
)
EPOCHS_HELP = "Passes through the rows; auto goes on until the loss levels off, up to 200"
EPOCHS = Integer("epochs", None, f"{EPOCHS_HELP}.", high=100_000)
WITHOUT_PRESET = ("preset", ("none",))


def make(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.mlp import MultilayerPerceptron

    return MultilayerPerceptron(**settings, random_state=context.seed)


def views(fitted: Any, context: Context) -> list[PluginView]:
    measure = "Mean squared error" if fitted.preset == "weka" else "Cross-entropy"
    return [by_epoch("Loss", measure, fitted.losses_)]


MLP = Classifier(
    id="mlp",
    title="Multilayer perceptron",
    help="A neural network of fully connected layers. It can learn curved boundaries and interactions.",
    citation="Rumelhart, Hinton and Williams (1986), Learning representations by back-propagating errors, "
    "Nature 323.",
    make=make,
    parameters=(
        Choice("preset", "none", "Weka's default network, or the settings below.", ("none", "weka")),
        *(
            replace(parameter, when=parameter.when or WITHOUT_PRESET)
            for parameter in (*LAYERS_AND_STEPS, L2, *STOPPING)
        ),
        replace(EPOCHS, help=f"{EPOCHS_HELP}, or is Weka's 500."),
    ),
    takes=Takes(scaling="standard", groups=True, stop=True),
    views=views,
    details=size_and_epochs,
    saved_types=records.PERCEPTRON,
    compiled=True,
)

PLUGINS = [MLP]
