"""The workbench for scripts and notebooks. It builds the same analyses as the window and the commands."""

from collections.abc import Sequence

import pandas as pd

from workbench.analyses.analysis import Result
from workbench.analyses.classify.request import Classify
from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.cluster.request import Cluster
from workbench.analyses.cluster.result import ClusterResult
from workbench.analyses.compare.request import Compare
from workbench.analyses.compare.result import CompareResult
from workbench.analyses.profile.request import profile
from workbench.analyses.profile.result import Profile
from workbench.analyses.recommend.request import Recommend
from workbench.analyses.recommend.result import Recommendation
from workbench.data.dataset import Dataset
from workbench.data.opening import open_table
from workbench.data.options import ReadOptions
from workbench.data.reading import write_table
from workbench.data.source import Source
from workbench.document import write_report
from workbench.engine import ThreadEngine, make_engine
from workbench.errors import Refusal
from workbench.evaluation.validation import Method, Validation
from workbench.registry import ModelSpec, Registry
from workbench.stats.ranks import rank_tests
from workbench.store.model_file import load_model, save_model

__all__ = [
    "Classify",
    "ClassifyResult",
    "Dataset",
    "Method",
    "Profile",
    "ReadOptions",
    "Refusal",
    "Registry",
    "Validation",
    "classify",
    "cluster",
    "compare",
    "load_model",
    "open_table",
    "profile",
    "rank_tests",
    "recommend",
    "save_model",
    "summary",
    "write_report",
    "write_table",
]


def classify(
    data: Dataset,
    models: str | Sequence[str],
    *,
    steps: Sequence[str] = (),
    validation: Validation | None = None,
    seed: int = 1,
    workers: int | None = None,
    registry: Registry | None = None,
) -> ClassifyResult:
    """Validate models, given as SPECs. The default is stratified 10-fold cross-validation."""
    analysis = Classify(Source.of(data), _specs(models), tuple(steps), seed, validation or Validation())
    return analysis.run(registry or Registry.discover(), data, ThreadEngine(workers))


def cluster(
    data: Dataset,
    models: str | Sequence[str],
    *,
    steps: Sequence[str] = (),
    seed: int = 1,
    workers: int | None = None,
    registry: Registry | None = None,
) -> ClusterResult:
    """Cluster the rows by their inputs."""
    analysis = Cluster(Source.of(data), _specs(models), tuple(steps), seed)
    return analysis.run(registry or Registry.discover(), data, ThreadEngine(workers))


def compare(
    tables: Sequence[Dataset],
    models: Sequence[str],
    *,
    steps: Sequence[str] = (),
    validation: Validation | None = None,
    seed: int = 1,
    workers: int | None = None,
    scheduler: str | None = None,
    registry: Registry | None = None,
) -> CompareResult:
    """Validate every model on every table. `rank_tests(result.scores("auc"))` then tests the grid."""
    analysis = Compare(
        tuple(map(Source.of, tables)), _specs(models), tuple(steps), seed, validation or Validation()
    )
    return analysis.run(registry or Registry.discover(), tables, make_engine(workers, scheduler))


def recommend(data: Dataset, seed: int = 1, registry: Registry | None = None) -> Recommendation:
    """Measure how hard the table is, and rank the classifiers by their expected balanced accuracy."""
    return Recommend(Source.of(data), seed).run(registry or Registry.discover(), data)


def summary(result: Result) -> pd.DataFrame:
    """Return the table that sums a run up. For `classify` and `cluster` it has a row of scores for each model."""
    frame = result.summary().frame
    return frame.set_index(frame.columns[0])


def _specs(models: str | Sequence[str]) -> tuple[ModelSpec, ...]:
    return tuple(map(ModelSpec.parse, [models] if isinstance(models, str) else models))
