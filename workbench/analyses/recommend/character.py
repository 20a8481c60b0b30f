"""What a table is like, in numbers that are quick to get: measures, descriptors and landmarkers."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from workbench.analyses.compare.request import Compare
from workbench.analyses.recommend.chance import chance_p_value
from workbench.complexity import measure
from workbench.data.dataset import Dataset
from workbench.data.encoding import Encoder
from workbench.data.matrix import Matrix
from workbench.data.sampling import sampled
from workbench.data.source import Source
from workbench.engine import Control
from workbench.errors import Refusal
from workbench.evaluation.validation import Validation
from workbench.outcomes.kinds import cohort_of
from workbench.registry import ModelSpec, Registry

MOST_ROWS = 4_000
MOST_COLUMNS = 300
"""Descriptors of a wider table come from a sample of its columns."""
LANDMARK = "landmark "
LANDMARK_SEED = 1_000
"""Added to the seed, so that landmarkers never have the folds of the scores that they are to predict."""


@dataclass(frozen=True)
class Character:
    values: Mapping[str, float]
    p_value: float
    """How often inputs that tell nothing of the outcome would let a landmarker do as well."""
    notices: tuple[str, ...] = ()


def character_of(
    data: Dataset, landmarkers: Mapping[str, str], registry: Registry, control: Control, seed: int = 1
) -> Character:
    """A landmarker is a quick classifier, whose score hints at how others of its kind will do."""
    part = sampled(data, MOST_ROWS)
    cohort = cohort_of(part)
    complexity = measure(cohort.matrix, seed, control.stop)
    models, validation = (
        tuple(map(ModelSpec.parse, landmarkers.values())),
        Validation(folds=5, repeats=1 + (len(part) < 600)),
    )
    trial = Compare((Source.of(part),), models, (), seed + LANDMARK_SEED, validation).run(
        registry, [part], control=control
    )
    if error := trial.tables[0].error:
        raise Refusal(error)
    scores = trial.scores("balanced_accuracy").iloc[0]
    landmarks = {
        LANDMARK + name: score for name, score in zip(landmarkers, scores.fillna(scores.min()), strict=True)
    }

    values, notices = (
        {**complexity.values, **descriptors(cohort.matrix), **landmarks},
        [*cohort.notices, *complexity.notices],
    )
    if len(part) < len(data):
        values["T2"] *= len(data) / len(part)
        notices.append(
            f"This is from a random sample of {len(part):,} rows. With all rows, classifiers usually do better."
        )
    p_value = chance_p_value([cell.scores for cell in trial.tables[0].cells if cell and cell.scores])
    return Character(values, p_value, tuple(notices))


def descriptors(matrix: Matrix) -> dict[str, float]:
    sizes = np.bincount(matrix.y)
    sizes, X = sizes[sizes > 0], Encoder(matrix.features, one_hot=True, fill="mean").fit_transform(matrix.X)
    X = X[:, np.ptp(X, axis=0) > 0]
    Z = X[:, np.random.default_rng(0).permutation(X.shape[1])[:MOST_COLUMNS]]
    Z = (Z - Z.mean(axis=0)) / Z.std(axis=0)
    correlations, shares = Z.T @ Z / len(Z), sizes / sizes.sum()
    explained = np.cumsum(np.linalg.eigvalsh(correlations)[::-1]) / Z.shape[1]
    return {
        "rows": len(matrix),
        "columns": X.shape[1],
        "classes": len(sizes),
        "smallest class": int(sizes.min()),
        "imbalance": float(sizes.max() / sizes.min()),
        "effective rows": float(len(sizes) ** 2 / (1 / sizes).sum()),
        "class entropy": float(-(shares @ np.log(shares)) / np.log(len(sizes))),
        "nominal share": float(np.mean([bool(feature.labels) for feature in matrix.features])),
        "missing share": float(np.isnan(matrix.X).mean()),
        "skewness": float(np.abs((Z * Z * Z).mean(axis=0)).mean()),
        "kurtosis": float(np.square(Z * Z).mean()),
        "correlation": float(
            (np.abs(correlations).sum() - len(correlations)) / max(correlations.size - len(correlations), 1)
        ),
        "components share": float((np.searchsorted(explained, 0.95) + 1) / len(explained)),
    }
