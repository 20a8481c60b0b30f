"""Whatever a run of any tab gives."""

from typing import TypeAlias

from workbench.analyses.classify_result import ClassifyResult
from workbench.analyses.cluster import ClusterResult
from workbench.analyses.compare_result import CompareResult, ImportedScores
from workbench.analyses.meta.recommend import Recommendation

Result: TypeAlias = ClassifyResult | ClusterResult | CompareResult | ImportedScores | Recommendation
