"""Whatever a run of any tab gives."""

from typing import TypeAlias

from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.cluster.request import ClusterResult
from workbench.analyses.compare.result import CompareResult, ImportedScores
from workbench.analyses.recommend.request import Recommendation

Result: TypeAlias = ClassifyResult | ClusterResult | CompareResult | ImportedScores | Recommendation
