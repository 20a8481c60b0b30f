"""The scores of a predicted number, with what each means."""

from workbench.evaluation.metric import Metric

METRICS = {
    "r2": Metric(
        "R²",
        "The share of the outcome's variance that the predictions account for: 1 is perfect, and 0 is no better "
        "than the mean.",
    ),
    "rmse": Metric(
        "RMSE",
        "The root of the mean squared error, in the outcome's units. Large errors count most. Lower is better.",
        higher_is_better=False,
        has_units=True,
    ),
    "mae": Metric(
        "MAE",
        "The mean absolute error: how far off a prediction is on average, in the outcome's units. Lower is better.",
        higher_is_better=False,
        has_units=True,
    ),
}
