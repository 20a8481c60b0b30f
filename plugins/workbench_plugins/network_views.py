"""What the neural networks show of their training."""

from typing import Any

import numpy as np

from workbench.registry import Context, CurveView


def by_epoch(title: str, measure: str, values: np.ndarray) -> CurveView:
    """Return a curve for each column of `values`: the training rows, and then any validation rows."""
    lines = dict(zip(("Training rows", "Validation rows"), values.T.tolist(), strict=False))
    return CurveView(title, "Epoch", measure, lines, "Training rows are scored as each epoch meets them.")


def size_and_epochs(fitted: Any, context: Context) -> dict[str, int]:
    return {"weights": len(fitted.weights_), "epochs": len(fitted.losses_)}
