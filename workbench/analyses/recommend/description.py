"""What a table is like, in numbers that are quick to get: measures, descriptors and landmarkers.

A landmarker is a quick classifier, whose score hints at how others of its kind will do.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from workbench.analyses.compare.request import Compare
from workbench.analyses.compare.result import CompareResult
from workbench.analyses.recommend.chance import chance_p_value
from workbench.analyses.recommend.knowledge import LANDMARK, METRIC
from workbench.complexity import measure
from workbench.data.dataset import Dataset
from workbench.data.encoding import Encoder
from workbench.data.matrix import Matrix
from workbench.data.notices import Notice, note
from workbench.data.sampling import sampled
from workbench.data.source import Source
from workbench.engine import Control
from workbench.errors import Refusal
from workbench.evaluation.validation import Validation
from workbench.outcomes.kinds import class_cohort
from workbench.registry import ModelSpec, Registry

PURPOSE = "Meta-learn"
"""What is said to need classes, when a table has none."""
MOST_ROWS = 4_000
MOST_COLUMNS = 300
"""Descriptors of a wider table come from a sample of its columns."""
LANDMARK_FOLDS = 5
LANDMARK_SEED = 1_000
"""It is added to the seed, so that landmarkers never have the folds of the scores that they are to predict."""
FEW_ROWS = 600
"""On fewer rows the landmarkers are cross-validated twice."""
EXPLAINED_VARIANCE = 0.95


@dataclass(frozen=True)
class TableDescription:
    values: Mapping[str, float]
    """The measures, the descriptors and the landmarkers' scores, by name."""
    p_value: float
    """How often inputs that tell nothing of the outcome would let a landmarker do as well."""
    notices: tuple[Notice, ...] = ()


def describe_table(
    data: Dataset, landmarkers: Mapping[str, str], registry: Registry, control: Control, seed: int = 1
) -> TableDescription:
    """Return the description of the table, or of a sample if it is large. `landmarkers` has SPECs by name."""
    sample = sampled(data, MOST_ROWS)
    cohort = class_cohort(sample, PURPOSE)
    complexity = measure(cohort.matrix, seed, control.stop)
    run = _run_landmarkers(sample, landmarkers, registry, control, seed)
    scores = run.scores(METRIC).iloc[0]
    scores = scores.fillna(scores.min())  # one that failed counts as the worst
    landmarks = {LANDMARK + name: score for name, score in zip(landmarkers, scores, strict=True)}

    values = {**complexity.values, **descriptors(cohort.matrix), **landmarks}
    notices = [*cohort.notices, *complexity.notices]
    if len(sample) < len(data):
        values["T2"] *= len(data) / len(sample)  # it is the rows per input
        notices.append(
            note(
                f"This is from a random sample of {len(sample):,} rows. With all rows, classifiers usually do better."
            )
        )
    p_value = chance_p_value([cell.scores for cell in run.tables[0].cells if cell and cell.scores])
    return TableDescription(values, p_value, tuple(notices))


def _run_landmarkers(
    data: Dataset, landmarkers: Mapping[str, str], registry: Registry, control: Control, seed: int
) -> CompareResult:
    analysis = Compare(
        sources=(Source.of(data),),
        models=tuple(map(ModelSpec.parse, landmarkers.values())),
        seed=seed + LANDMARK_SEED,
        validation=Validation(folds=LANDMARK_FOLDS, repeats=2 if len(data) < FEW_ROWS else 1),
    )
    run = analysis.run(registry, [data], control=control)
    if error := run.tables[0].error:
        raise Refusal(error)
    return run


def descriptors(matrix: Matrix) -> dict[str, float]:
    """Return plain facts of the table's shape, its classes and its inputs' distributions."""
    class_sizes = np.bincount(matrix.y)
    class_sizes = class_sizes[class_sizes > 0]
    class_shares = class_sizes / class_sizes.sum()

    X = Encoder(matrix.features, one_hot=True, fill="mean").fit_transform(matrix.X)
    X = X[:, np.ptp(X, axis=0) > 0]
    sample = X[:, np.random.default_rng(0).permutation(X.shape[1])[:MOST_COLUMNS]]
    Z = (sample - sample.mean(axis=0)) / sample.std(axis=0)
    width = Z.shape[1]
    correlations = Z.T @ Z / len(Z)
    off_diagonal_sum = np.abs(correlations).sum() - width
    explained = np.cumsum(np.linalg.eigvalsh(correlations)[::-1]) / width
    components = np.searchsorted(explained, EXPLAINED_VARIANCE) + 1
    return {
        "rows": len(matrix),
        "columns": X.shape[1],
        "classes": len(class_sizes),
        "smallest class": int(class_sizes.min()),
        "imbalance": float(class_sizes.max() / class_sizes.min()),
        # So many rows in even classes would give a balanced accuracy the same sampling error.
        "effective rows": float(len(class_sizes) ** 2 / (1 / class_sizes).sum()),
        "class entropy": float(-(class_shares @ np.log(class_shares)) / np.log(len(class_sizes))),
        "nominal share": float(np.mean([bool(feature.labels) for feature in matrix.features])),
        "missing share": float(np.isnan(matrix.X).mean()),
        "skewness": float(np.abs((Z * Z * Z).mean(axis=0)).mean()),
        "kurtosis": float(np.square(Z * Z).mean()),
        "correlation": float(off_diagonal_sum / max(width * (width - 1), 1)),
        "components share": float(components / width),
    }
