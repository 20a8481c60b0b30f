"""The procedure of Dubey, Gupta and Jain (2022), as a replication. It needs the labels, and is no model."""

from typing import NamedTuple

import numpy as np

from workbench.data.matrix import Matrix
from workbench.engine import StopFlag
from workbench.outcomes.classes.confusion import confusion_matrix, overall_scores
from workbench.registry import TableView
from workbench_plugins.estimators.centres.optimiser import tlbo
from workbench_plugins.estimators.centres.space import Space

GENERATIONS = 5


class Variant(NamedTuple):
    title: str
    maximise: bool | None = False
    """`None` leaves TLBO out."""
    foggy: bool = False
    """Start from random points in the data's box, not from random rows."""
    dominating: bool = False
    """Move only the half of the columns with the most variance."""


VARIANTS = (
    Variant("TLBO minimising"),
    Variant("TLBO maximising", maximise=True),
    Variant("Foggy centres", foggy=True),
    Variant("Dominating attributes only", dominating=True),
    Variant("Without TLBO", maximise=None),
)


def replicate(table: Matrix, fuzziness: float, seed: int, stop: StopFlag) -> TableView:
    """Each variant's figures, beside those that it gives for shuffled labels."""
    present, y = np.unique(table.y, return_inverse=True)
    positive = None if table.positive not in present else int(np.searchsorted(present, table.positive or 0))
    shuffled, rows = np.random.default_rng(seed).permutation(y), []
    for variant in VARIANTS:
        first, combined = two_rounds(table.X, y, fuzziness, variant, seed, stop)
        control = two_rounds(table.X, shuffled, fuzziness, variant, seed, stop)[1]
        ppv = float(overall_scores(confusion_matrix(y, combined, len(present)), positive)["ppv"])
        rows.append(
            (variant.title, np.mean(first == y), ppv, np.mean(combined == y), np.mean(control == shuffled))
        )
    titles = (
        "Variant",
        "Accuracy, round one",
        "Combined PPV",
        "Combined accuracy",
        "The same with shuffled labels",
    )
    return TableView("Published procedure", dict(zip(titles, zip(*rows, strict=True), strict=True)))


def two_rounds(
    X: np.ndarray, y: np.ndarray, fuzziness: float, variant: Variant, seed: int, stop: StopFlag
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's class after round one, and after the rows that were wrong have been moved and clustered again."""
    rng, classes = np.random.default_rng(seed), y.max() + 1

    def matched(X: np.ndarray, y: np.ndarray) -> np.ndarray:
        start = X[np.resize(rng.permutation(len(X)), classes)]
        if variant.foggy:
            start = rng.uniform(X.min(axis=0), X.max(axis=0), start.shape)
        space = Space(X, fuzziness, stop)
        return space.classes_of(space.settle(start).centres, y)[1]

    first = matched(X, y)
    combined, wrong = first.copy(), np.flatnonzero(first != y)
    if len(wrong):
        moved, columns = X[wrong], np.argsort(-X.var(axis=0))[: (X.shape[1] + 1) // (1 + variant.dominating)]
        if variant.maximise is not None:
            moved[:, columns] = tlbo(
                lambda rows: np.square(rows).sum(axis=1),
                moved[:, columns],
                (0, 1),
                GENERATIONS,
                rng,
                maximise=variant.maximise,
                teaching_factor=1,
            ).population
        combined[wrong] = matched(moved, y[wrong])
    return first, combined
