"""Views that several models offer."""

from typing import Any

import numpy as np

from workbench.registry import Context, PluginView, TableView


def importances(fitted: Any, context: Context) -> list[PluginView]:
    """Return the columns of a model of trees, the most important first."""
    scores = fitted.feature_importances_
    order = np.argsort(-scores, kind="stable")
    columns = {
        "Attribute": [context.features[column].name for column in order],
        "Importance": scores[order].tolist(),
    }
    return [TableView("Importances", columns, "Each input's share of the impurity that the trees removed.")]


def coefficients(fitted: Any, context: Context) -> list[PluginView]:
    """Return a linear classifier's weights, for inputs in their own units."""
    weights, intercepts = in_own_units(fitted.coef_, fitted.intercept_, context)
    # With two classes there is one row of weights, and it speaks for the second.
    labels = [context.classes[label] for label in fitted.classes_[-len(weights) :]]
    columns: dict[str, Any] = {"Attribute": ["(intercept)", *context.names]}
    for label, intercept, class_weights in zip(labels, intercepts, weights, strict=True):
        columns[f"Towards {label}"] = [float(intercept), *class_weights.tolist()]
    return [TableView("Coefficients", columns, "The change in log-odds for one unit of each input.")]


def in_own_units(weights: np.ndarray, intercept: Any, context: Context) -> tuple[np.ndarray, Any]:
    """Return the weights and the intercept that give the same sums from columns as they were before scaling."""
    centres = np.array([feature.centre for feature in context.features])
    unscaled = weights / [feature.scale for feature in context.features]
    return unscaled, intercept - unscaled @ centres
