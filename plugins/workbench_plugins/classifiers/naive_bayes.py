"""Naive Bayes, and the table of its distributions."""

from math import exp, sqrt
from typing import Any

from workbench.registry import Classifier, Context, Number, PluginView, Settings, TableView, Takes
from workbench_plugins.saved import records


def make(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.naive_bayes import NaiveBayes

    return NaiveBayes(settings["smoothing"], context.label_counts)


def views(fitted: Any, context: Context) -> list[PluginView]:
    rows = [("(class share)", "", *fitted.prior_.tolist())]
    # The model lists its numeric columns, and the labels of its nominal ones, in the order of the features.
    moments = zip(fitted.mean_.T.tolist(), fitted.variance_.T.tolist(), strict=True)
    log_frequencies = iter(fitted.log_frequency_.tolist())
    for feature in context.features:
        if feature.labels:
            for label in feature.labels:
                frequencies = [exp(logarithm) for logarithm in next(log_frequencies)]
                rows.append((feature.name, label, *frequencies))
        else:
            scaled_means, scaled_variances = next(moments)
            means = [mean * feature.scale + feature.centre for mean in scaled_means]
            deviations = [sqrt(variance) * feature.scale for variance in scaled_variances]
            rows.append((feature.name, "mean", *means))
            rows.append((feature.name, "SD", *deviations))
    headings = ["Attribute", "Value", *(f"In {context.classes[label]}" for label in fitted.classes_)]
    columns = dict(zip(headings, zip(*rows, strict=True), strict=True))
    return [TableView("Distributions", columns, "What the model expects of each input in each class.")]


PLUGINS = [
    Classifier(
        id="naive-bayes",
        title="Naive Bayes",
        help="Weighs each input's evidence as if they were independent. It skips gaps and needs few rows.",
        citation="John and Langley (1995), Estimating continuous distributions in Bayesian classifiers, UAI.",
        make=make,
        parameters=(
            Number(
                "smoothing",
                1,
                "Added to the count of every label.",
                low=1e-6,
                high=1000,
                grid=(0.1, 0.5, 1, 2, 5),
            ),
        ),
        takes=Takes(nominal=True, missing=True, weights=True),
        views=views,
        follows_shares=True,
        saved_types=records.NAIVE_BAYES,
    )
]
