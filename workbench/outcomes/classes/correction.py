"""When a model's probabilities have to be corrected before they are risks.

Balancing and row weights change the class shares that a model learns from. How far its probabilities follow
depends on the model: a logistic regression follows all the way, and a deep tree hardly at all. So no formula
serves, and the correction is learned from predictions on inner folds.
"""

from dataclasses import replace

import numpy as np

from workbench.data.matrix import Matrix
from workbench.registry import Classifier, Configured, Plugin

SLIGHT_CHANGE = 0.1
"""Row weights that change no class's share by more than this part of it need no correction."""


def needs_correction(model: Configured, table: Matrix) -> bool:
    """Return whether the risks of a model that learns from `table` would be wrong as they come."""
    if not model.gives_risks:
        return False
    if model.balances:
        return True
    return weights_move_shares(table) and not follows_weights(model.plugin)


def follows_weights(plugin: Plugin) -> bool:
    """Return whether fitting with row weights gives the risks of the weighted population."""
    return isinstance(plugin, Classifier) and plugin.follows_shares and plugin.takes.weights


def weights_move_shares(table: Matrix) -> bool:
    if table.weights is None:
        return False
    return not np.allclose(table.class_shares(), row_shares(table), rtol=SLIGHT_CHANGE, atol=0)


def row_shares(table: Matrix) -> np.ndarray:
    """Return each class's share of the rows, whatever they weigh."""
    return replace(table, weights=None).class_shares()
