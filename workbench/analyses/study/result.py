"""What a run of a study leaves behind: the runs of its parts, and our figure for each of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from workbench.analyses.analysis import Analysis, Result
from workbench.analyses.cluster.published import Replication
from workbench.analyses.recommend.study_trees import StudyTree
from workbench.analyses.study.definition import Study
from workbench.analyses.study.findings import Findings
from workbench.analyses.study.places import Place
from workbench.analyses.study.published import Address
from workbench.data.dataset import Dataset
from workbench.data.notices import Notice

Loaded = dict[tuple[str, ...], Dataset]
"""Tables, each under the words of the command line that read it."""


@dataclass(frozen=True, eq=False)
class StudyResult(Result):
    analysis: Analysis["StudyResult"]
    study: Study
    places: Mapping[str, Place]
    findings: tuple[Findings, ...] = ()
    """Those of each finished part. A study that was stopped has fewer than it has parts."""
    loaded: Loaded = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()
    seconds: float = 0.0

    @property
    def title(self) -> str:
        return self.study.title

    @property
    def runs(self) -> list[Result]:
        """The ordinary runs that it is made of."""
        return [part.run for part in self.findings if part.run]

    @property
    def datasets(self) -> Sequence[Dataset]:
        return [data for run in self.runs for data in run.datasets]

    @property
    def replications(self) -> dict[Address, Replication]:
        return {address: found for part in self.findings for address, found in part.replications.items()}

    @property
    def trees(self) -> dict[str, StudyTree]:
        """The grading trees, each under the label of the model that it grades."""
        return {label: tree for part in self.findings for label, tree in part.trees.items()}

    def ours(self, address: Address) -> float:
        """Return our figure at that address, or NaN if it was not run."""
        return self._ours.get(address, np.nan)

    def figures(self) -> pd.DataFrame:
        return pd.DataFrame({"ours": list(self._ours.values())}, index=list(map(str, self._ours)))

    def json(self, of_run: dict[str, Any], of_models: list[dict[str, Any]]) -> dict[str, Any]:
        figures = [
            {
                **figure.address._asdict(),
                "published": figure.value,
                "ours": self.ours(figure.address),
                "remark": line.remark,
            }
            for grid in self.study.published
            for line in grid.lines
            for figure in line.figures
        ]
        return {
            "title": self.study.title,
            "citation": self.study.citation,
            **of_run,
            "figures": figures,
            "commands": [run.analysis.command() for run in self.runs],
            "seconds": self.seconds,
        }

    @cached_property
    def _ours(self) -> dict[Address, float]:
        return {address: value for part in self.findings for address, value in part.figures.items()}
