"""What one part of a study comes to: its run, and our figures under their addresses."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from workbench.analyses.analysis import Result
from workbench.analyses.cluster.published import Replication
from workbench.analyses.recommend.study_trees import StudyTree
from workbench.analyses.study.published import Address
from workbench.data.notices import Notice, Severity


@dataclass(eq=False)
class Findings:
    """They are filled in while the part runs, and stay as they are once it is finished."""

    part_name: str
    labels: Mapping[str, str]
    """What the paper calls each model, by its SPEC."""
    run: Result | None = None
    """It is `None` if no table or no model of the part was at hand."""
    figures: dict[Address, float] = field(default_factory=dict)
    replications: dict[Address, Replication] = field(default_factory=dict)
    trees: dict[str, StudyTree] = field(default_factory=dict)
    """Each is under the label of the model that it grades."""
    notices: list[Notice] = field(default_factory=list)

    def label(self, spec: str) -> str:
        return self.labels.get(spec, spec)

    def address(self, *, table: str = "", spec: str = "", metric: str = "") -> Address:
        return Address(self.part_name, table, self.label(spec), metric)

    def record(self, values: Mapping[str, float], *, table: str = "", spec: str = "") -> None:
        """Keep these figures, which are given by their metrics. Without a table or a SPEC, they are of all."""
        for metric, value in values.items():
            self.figures[self.address(table=table, spec=spec, metric=metric)] = float(value)

    def leave_out(self, table: str, reason: str) -> None:
        """Tell that a table was left out. A report withholds the reason, which may quote a cell or a folder."""
        opening = f"'{table}' was left out."
        shareable = f"{opening} It could not be read, or does not suit the analysis."
        self.notices.append(Notice(f"{opening} {reason}", shareable, severity=Severity.FAILURE))
