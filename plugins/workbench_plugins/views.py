"""Views that several classifiers offer."""

from typing import Any

import numpy as np

from workbench.registry import Context, TableView, View


def importances(fitted: Any, context: Context) -> list[View]:
    scores = fitted.feature_importances_
    order = np.argsort(-scores, kind="stable")
    columns = {
        "Attribute": [context.features[column].name for column in order],
        "Importance": scores[order].tolist(),
    }
    return [
        TableView("Importances", columns, "Each attribute's share of the impurity that the trees removed.")
    ]


def coefficients(fitted: Any, context: Context) -> list[View]:
    """A linear model's weights, for attributes in their own units."""
    centres, scales = np.array([(feature.centre, feature.scale) for feature in context.features]).T
    weights = fitted.coef_ / scales
    intercepts = fitted.intercept_ - weights @ centres
    # With two classes there is one row of weights, and it speaks for the second.
    labels = [context.classes[label] for label in fitted.classes_[-len(weights) :]]
    columns: dict[str, Any] = {"Attribute": ["(intercept)", *context.names]}
    for label, intercept, own in zip(labels, intercepts, weights, strict=True):
        columns[f"Towards {label}"] = [float(intercept), *own.tolist()]
    return [TableView("Coefficients", columns, "The change in log-odds for one unit of each attribute.")]
