"""The baseline for classes."""

from typing import Any

from workbench.registry import Classifier, Context, Settings, Takes
from workbench_plugins.saved import records


def make(settings: Settings, context: Context) -> Any:
    from sklearn.dummy import DummyClassifier

    return DummyClassifier(strategy="prior")


PLUGINS = [
    Classifier(
        id="majority",
        title="Majority class",
        help="Always answers with the commonest class. A useful model has to beat it.",
        make=make,
        saved_types=records.MAJORITY,
        takes=Takes(nominal=True, missing=True, weights=True),
        baseline=True,
        follows_shares=True,
    )
]
