"""Forecasting each classifier's balanced accuracy from what a table is like.

Throughout, a frame of descriptions has a row for each table, with the values of its `TableDescription`.
"""

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import RidgeCV

from workbench.analyses.recommend.knowledge import LANDMARK

SKEWED = [
    "T2",
    "rows",
    "columns",
    "classes",
    "smallest class",
    "imbalance",
    "effective rows",
    "skewness",
    "kurtosis",
]
"""These values span orders of magnitude, so the forecast takes their logarithms."""
HIGHEST_N2 = 2
GOOD = "Good"
REGULAR = "Regular"
POOR = "Poor"
GRADES = (GOOD, REGULAR, POOR)
GOOD_FROM_Z = 0.4
POOR_BELOW_Z = -1
LEAST_ERROR = 0.012
LEAST_VARIANCE = 0.02


def forecast(known: pd.DataFrame, scores: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """Return a row of expected scores for each of the `new` descriptions, from the `known` ones and their `scores`.

    The mean score is forecast as an offset from the best landmarker, and apart from that, each classifier's
    deviation from the mean. Both are the average of extra trees and a ridge regression.
    """
    X, X_new = standardised(known, new)
    offsets = scores.sub(best_landmark(known), axis=0)
    # A classifier that was not tried on a table counts there as it does on average.
    offsets = offsets.fillna(offsets.mean()).to_numpy()
    mean_offset = offsets.mean(axis=1, keepdims=True)

    expected = best_landmark(new).to_numpy()[:, None]
    for target in (mean_offset, offsets - mean_offset):
        trees = ExtraTreesRegressor(n_estimators=100, min_samples_leaf=2, max_features=0.5, random_state=0)
        ridge = RidgeCV(alphas=np.logspace(0, 4, 13))
        for model in (trees, ridge):
            predicted = model.fit(X, target.squeeze()).predict(X_new)
            expected = expected + predicted.reshape(len(new), -1) / 2
    lowest = chance(new).to_numpy()[:, None]
    return pd.DataFrame(expected.clip(lowest, 1), index=new.index, columns=scores.columns)


def chance(descriptions: pd.DataFrame) -> pd.Series:
    """Return the balanced accuracy of guessing on each table. No classifier is expected to fall below it."""
    return 1 / descriptions["classes"]


def uncertainty(descriptions: pd.DataFrame) -> pd.Series:
    """Return what a forecast's error grows with: the sampling error √(s(1 − s) / n) of the best landmarker's score.

    Two floors keep it above 0 for a large table and for a perfect score.
    """
    score = best_landmark(descriptions)
    variance = score * (1 - score) + LEAST_VARIANCE
    return LEAST_ERROR + np.sqrt(variance / descriptions["effective rows"])


def best_landmark(descriptions: pd.DataFrame) -> pd.Series:
    return descriptions.filter(like=LANDMARK).max(axis=1)


def standardised(
    known: pd.DataFrame, new: pd.DataFrame, clipped: bool = True
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return both as inputs on the known tables' scale. Clipping keeps a regression from running off beyond them."""
    known_inputs = _inputs(known)
    new_inputs = _inputs(new[known.columns])
    if clipped:
        new_inputs = new_inputs.clip(known_inputs.min(), known_inputs.max(), axis=1)
    centre = known_inputs.mean()
    spread = known_inputs.std().replace(0, 1)
    return ((known_inputs - centre) / spread).fillna(0), ((new_inputs - centre) / spread).fillna(0)


def grades(scores: pd.DataFrame, peers: pd.DataFrame | None = None) -> pd.DataFrame:
    """Return Good, Regular or Poor for each score, by a reconstruction of the study's rule.

    The grade follows the score's z among those of the `peers` on the same table, which by default are all the
    classifiers.
    """
    peers = scores if peers is None else peers
    spread = peers.std(axis=1).replace(0, np.nan)
    z = scores.sub(peers.mean(axis=1), axis=0).div(spread, axis=0)
    graded = np.select([z < POOR_BELOW_Z, z < GOOD_FROM_Z], [POOR, REGULAR], default=GOOD)
    return pd.DataFrame(graded, index=scores.index, columns=scores.columns).where(scores.notna())


def _inputs(descriptions: pd.DataFrame) -> pd.DataFrame:
    """Return the descriptions with their long tails drawn in, and each landmarker as its gap to the best."""
    best = best_landmark(descriptions)
    return descriptions.assign(
        F1=1 / (1 + descriptions["F1"]),
        N2=descriptions["N2"].clip(upper=HIGHEST_N2),
        best=best,
        **np.log1p(descriptions[SKEWED]),
        **descriptions.filter(like=LANDMARK).sub(best, axis=0),
    )
