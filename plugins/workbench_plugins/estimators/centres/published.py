"""The procedure of Dubey, Gupta and Jain (2022), as a replication. It needs the labels, and is no model."""

from typing import Any, NamedTuple

import numpy as np

from workbench.data.matrix import Matrix
from workbench.engine import StopFlag
from workbench.outcomes.classes.confusion import confusion_matrix, overall_scores
from workbench.registry import TableView
from workbench_plugins.estimators.centres.optimiser import tlbo
from workbench_plugins.estimators.centres.space import Space

GENERATIONS = 5


class Variant(NamedTuple):
    """One of the ways in which the study runs its procedure."""

    title: str
    optimises: bool = True
    """Whether TLBO moves the rows between the two rounds."""
    maximise: bool = False
    foggy: bool = False
    """Whether the centres start at random points in the data's box, and not at random rows."""
    dominating: bool = False
    """Whether TLBO moves only the half of the columns with the most variance."""


VARIANTS = (
    Variant("TLBO minimising"),
    Variant("TLBO maximising", maximise=True),
    Variant("Foggy centres", foggy=True),
    Variant("Dominating attributes only", dominating=True),
    Variant("Without TLBO", optimises=False),
)


def replicate(table: Matrix, fuzziness: float, seed: int, stop: StopFlag) -> TableView:
    """Return each variant's figures, beside the accuracy that it reaches on shuffled labels."""
    present, y = np.unique(table.y, return_inverse=True)
    positive = None
    if table.positive is not None and table.positive in present:
        positive = int(np.searchsorted(present, table.positive))
    shuffled = np.random.default_rng(seed).permutation(y)
    rows = []
    for variant in VARIANTS:
        first, combined = two_rounds(table.X, y, fuzziness, variant, seed, stop)
        _, control = two_rounds(table.X, shuffled, fuzziness, variant, seed, stop)
        scores = overall_scores(confusion_matrix(y, combined, len(present)), positive)
        rows.append(
            {
                "Variant": variant.title,
                "Accuracy, round one": np.mean(first == y),
                "Combined PPV": float(scores["ppv"]),
                "Combined accuracy": np.mean(combined == y),
                "The same with shuffled labels": np.mean(control == shuffled),
            }
        )
    columns: dict[str, Any] = {heading: tuple(row[heading] for row in rows) for heading in rows[0]}
    return TableView("Published procedure", columns)


def two_rounds(
    X: np.ndarray, y: np.ndarray, fuzziness: float, variant: Variant, seed: int, stop: StopFlag
) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's class after round one, and after the wrong rows have been moved and clustered again."""
    rng = np.random.default_rng(seed)
    classes = y.max() + 1

    def classes_by_clustering(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
        start = rows[np.resize(rng.permutation(len(rows)), classes)]
        if variant.foggy:
            start = rng.uniform(rows.min(axis=0), rows.max(axis=0), start.shape)
        space = Space(rows, fuzziness, stop)
        _, matched = space.classes_of(space.settle(start).centres, labels)
        return matched

    first = classes_by_clustering(X, y)
    combined = first.copy()
    wrong = np.flatnonzero(first != y)
    if len(wrong):
        moved = X[wrong]
        if variant.optimises:
            columns = _columns_to_move(X, variant)
            optimised = tlbo(
                lambda rows: np.square(rows).sum(axis=1),
                population=moved[:, columns],
                bounds=(0, 1),
                generations=GENERATIONS,
                rng=rng,
                maximise=variant.maximise,
                teaching_factor=1,
            )
            moved[:, columns] = optimised.population
        combined[wrong] = classes_by_clustering(moved, y[wrong])
    return first, combined


def _columns_to_move(X: np.ndarray, variant: Variant) -> np.ndarray:
    by_variance = np.argsort(-X.var(axis=0))
    if variant.dominating:
        return by_variance[: (len(by_variance) + 1) // 2]
    return by_variance
