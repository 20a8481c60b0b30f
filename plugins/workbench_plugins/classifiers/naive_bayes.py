from math import exp, sqrt
from typing import Any

from workbench.registry import Classifier, Context, Number, Settings, TableView, Takes, View
from workbench_plugins.saved import records


def make(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.naive_bayes import NaiveBayes

    return NaiveBayes(settings["smoothing"], context.label_counts)


def views(fitted: Any, context: Context) -> list[View]:
    rows = [("(class share)", "", *fitted.prior_.tolist())]
    moments = zip(fitted.mean_.T.tolist(), fitted.variance_.T.tolist(), strict=True)
    frequencies = iter(fitted.log_frequency_.tolist())
    for feature in context.features:
        rows += [(feature.name, label, *map(exp, next(frequencies))) for label in feature.labels]
        if not feature.labels:
            means, variances = next(moments)
            rows.append((feature.name, "mean", *(mean * feature.scale + feature.centre for mean in means)))
            rows.append((feature.name, "SD", *(sqrt(variance) * feature.scale for variance in variances)))
    names = ["Attribute", "Value", *(f"In {context.classes[label]}" for label in fitted.classes_)]
    columns = dict(zip(names, zip(*rows, strict=True), strict=True))
    return [TableView("Distributions", columns, "What the model expects of each attribute in each class.")]


PLUGINS = [
    Classifier(
        id="naive-bayes",
        title="Naive Bayes",
        help="Weighs each attribute's evidence as if they were independent. It skips gaps and needs few rows.",
        citation="John and Langley (1995), Estimating continuous distributions in Bayesian classifiers, UAI.",
        make=make,
        parameters=(
            Number(
                "smoothing", 1, "Added to the count of every label.", 1e-6, 1000, grid=(0.1, 0.5, 1, 2, 5)
            ),
        ),
        takes=Takes(nominal=True, missing=True, weights=True),
        views=views,
        follows_shares=True,
        saved_types=records.NAIVE_BAYES,
    )
]
