"""The networks that need PyTorch: a CNN, an LSTM, and one after the other."""

from typing import Any

from workbench.registry import Classifier, Context, Integer, Number, PluginView, Settings, Takes
from workbench_plugins.network_views import by_epoch, size_and_epochs
from workbench_plugins.saved import records

WIDTH = Integer("width", 3, "Neighbouring inputs that a filter sees at once.", high=25)
PARAMETERS = (
    Integer("units", 16, "The filters of a convolution, or the cells of an LSTM.", high=512, grid=(8, 32)),
    Number("rate", 0.01, "The size of a step.", low=1e-6, high=1, title="Learning rate"),
    Integer("batch", None, "Rows for each step; auto is an eighth of them, from 32 to 256.", high=10_000),
    Integer("epochs", 20, "Passes through the rows.", high=10_000, grid=(10, 40)),
    Number("validation", 0.1, "The share of rows held out for the validation curves.", low=0, high=0.5),
)
LECUN = "LeCun, Bottou, Bengio and Haffner (1998), Gradient-based learning applied to document recognition."
HOCHREITER = "Hochreiter and Schmidhuber (1997), Long short-term memory, Neural Computation 9(8)."


def views(fitted: Any, context: Context) -> list[PluginView]:
    return [
        by_epoch("Loss", "Cross-entropy", fitted.losses_),
        by_epoch("Accuracy", "Accuracy", fitted.accuracies_),
    ]


def network(id: str, help: str, citation: str) -> Classifier:
    """Return the declaration of the network whose architecture is `id`."""

    def make(settings: Settings, context: Context) -> Any:
        from workbench_plugins.estimators.deep import SequenceNetwork

        return SequenceNetwork(id, **settings, random_state=context.seed)

    return Classifier(
        id=id,
        title=id.upper(),
        help=f"{help} The order of the columns matters.",
        citation=citation,
        make=make,
        parameters=(*PARAMETERS, WIDTH) if "cnn" in id else PARAMETERS,
        takes=Takes(scaling="standard", groups=True, stop=True),
        views=views,
        details=size_and_epochs,
        saved_types=records.SEQUENCE_NETWORK,
        needs=("torch", 'pip install ".[deep]"'),
    )


PLUGINS = [
    network("cnn", "A neural network that slides filters along a row's inputs.", LECUN),
    network("lstm", "A neural network that reads a row's inputs in turn, with a memory.", HOCHREITER),
    network("cnn-lstm", "A neural network whose filters feed an LSTM.", f"{LECUN} {HOCHREITER}"),
]
