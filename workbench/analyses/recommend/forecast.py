"""Forecasting each classifier's balanced accuracy from what a table is like."""

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import RidgeCV

from workbench.analyses.recommend.character import LANDMARK

LOGGED = [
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
GRADES = ("Good", "Regular", "Poor")


def forecast(known: pd.DataFrame, scores: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """A row of expected scores for each of the `new` characters.

    The mean score is forecast as an offset from the best landmarker, and apart from that, each classifier's
    deviation from the mean. Both are the average of extra trees and a ridge regression.
    """
    X, X_new = standardised(known, new)
    gaps = scores.sub(best_landmark(known), axis=0)
    gaps = gaps.fillna(
        gaps.mean()
    ).to_numpy()  # a classifier that was not tried on a table counts as it does on average
    level, expected = gaps.mean(axis=1, keepdims=True), best_landmark(new).to_numpy()[:, None]
    for target in (level, gaps - level):
        trees = ExtraTreesRegressor(100, min_samples_leaf=2, max_features=0.5, random_state=0)
        for model in (trees, RidgeCV(np.logspace(0, 4, 13))):
            expected = expected + model.fit(X, target.squeeze()).predict(X_new).reshape(len(new), -1) / 2
    lowest = chance(new).to_numpy()[:, None]
    return pd.DataFrame(expected.clip(lowest, 1), new.index, scores.columns)


def chance(characters: pd.DataFrame) -> pd.Series:
    """Returns the balanced accuracy of guessing on each table. No classifier is expected to fall below it."""
    return 1 / characters["classes"]


def uncertainty(characters: pd.DataFrame) -> pd.Series:
    """What a forecast's error grows with: the sampling error of a balanced accuracy, and a floor."""
    score = best_landmark(characters)
    return 0.012 + np.sqrt((score * (1 - score) + 0.02) / characters["effective rows"])


def best_landmark(characters: pd.DataFrame) -> pd.Series:
    return characters.filter(like=LANDMARK).max(axis=1)


def standardised(
    known: pd.DataFrame, new: pd.DataFrame, clipped: bool = True
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both as inputs on the known tables' scale. Clipping keeps a regression from running off beyond them."""
    ours, theirs = _inputs(known), _inputs(new[known.columns])
    if clipped:
        theirs = theirs.clip(ours.min(), ours.max(), axis=1)
    centre, spread = ours.mean(), ours.std().replace(0, 1)
    return ((ours - centre) / spread).fillna(0), ((theirs - centre) / spread).fillna(0)


def grades(scores: pd.DataFrame, peers: pd.DataFrame | None = None) -> pd.DataFrame:
    """Returns Good, Regular or Poor for each score, by a reconstruction of the study's rule.

    A score is judged beside those of the `peers` on the same table, which by default are all the classifiers.
    """
    peers = scores if peers is None else peers
    z = scores.sub(peers.mean(axis=1), axis=0).div(peers.std(axis=1).replace(0, np.nan), axis=0)
    graded = np.select([z < -1, z < 0.4], [GRADES[2], GRADES[1]], GRADES[0])
    return pd.DataFrame(graded, scores.index, scores.columns).where(scores.notna())


def _inputs(characters: pd.DataFrame) -> pd.DataFrame:
    best, landmarks = best_landmark(characters), characters.filter(like=LANDMARK)
    changed = {"F1": 1 / (1 + characters["F1"]), "N2": characters["N2"].clip(upper=2), "best": best}
    return characters.assign(**changed, **np.log1p(characters[LOGGED]), **landmarks.sub(best, axis=0))
