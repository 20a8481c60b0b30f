"""The scores of a classifier, with what each means."""

from workbench.evaluation.metric import Metric

METRICS = {
    "accuracy": Metric("Accuracy", "The share of rows classified correctly."),
    "balanced_accuracy": Metric(
        "Balanced accuracy",
        "The mean of the classes' sensitivities. A rare class counts as much as a common one.",
    ),
    "sensitivity": Metric("Sensitivity", "Of those who have the class, the share found. Also called recall."),
    "specificity": Metric("Specificity", "Of those who do not have the class, the share cleared."),
    "ppv": Metric("PPV", "Of those said to have the class, the share who do. Also called precision."),
    "npv": Metric("NPV", "Of those said not to have the class, the share who do not."),
    "f1": Metric("F1", "The harmonic mean of sensitivity and PPV."),
    "kappa": Metric("Kappa", "Agreement with the truth beyond chance: 0 is chance and 1 is perfect."),
    "mcc": Metric("MCC", "Matthews' correlation of prediction and truth: 0 is chance and 1 is perfect."),
    "auc": Metric(
        "AUC",
        "The chance that a patient with the class scores higher than one without: 0.5 is a coin toss. "
        "Pairs of patients are taken within folds.",
    ),
    "brier": Metric(
        "Brier",
        "The mean squared gap between risk and outcome. Lower is better, and 0 is perfect.",
        higher_is_better=False,
        phrase="Brier score",
    ),
    "log_loss": Metric(
        "Log loss",
        "The mean of −ln(the risk given to the true class), which punishes confident mistakes. Lower is better.",
        higher_is_better=False,
    ),
}
