"""The left side of Cluster, and its runs."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLineEdit

from workbench.analyses.cluster.request import Cluster
from workbench.analyses.cluster.result import ClusterResult
from workbench.data.notices import Notice
from workbench.data.source import Source
from workbench.evaluation.validation import SEED
from workbench.gui.cluster.results import ClusterResultPane
from workbench.gui.session import Session
from workbench.gui.widgets.basics import Item, label, row, tooltip
from workbench.gui.widgets.picker import Picker
from workbench.gui.widgets.run_tab import RunTab, Saveable
from workbench.gui.widgets.runs import Run
from workbench.gui.workers import chosen_engine
from workbench.registry import Clusterer
from workbench.wording import count

INVITATION = (
    "Tick a clusterer on the left and press Start.\nIt sees only the inputs: never the target, ids or groups."
)


class SeedLine(QLineEdit):
    """The box for the random seed, whose text a project keeps."""

    def __init__(self) -> None:
        super().__init__(str(SEED.default))
        self.setAccessibleName(SEED.label)
        self.setToolTip(tooltip(SEED.help))

    def saved(self) -> dict[str, Any]:
        return {"text": self.text()}

    def restore(self, saved: Mapping[str, Any]) -> None:
        self.setText(saved.get("text", str(SEED.default)))


class ClusterTab(RunTab):
    def __init__(self, session: Session) -> None:
        self.picker = Picker(session.registry, Clusterer.kind)
        self.seed = SeedLine()
        self.results = ClusterResultPane(session.registry)
        settings: list[Item] = [(self.picker, 1), row(label(SEED.label, "faint"), self.seed)]
        super().__init__(session, settings, self.results, INVITATION)
        self.picker.changed.connect(self.check_readiness)

    def work(self) -> Callable[..., Any]:
        state = self.session.state
        analysis = Cluster(
            source=Source.of(state.data),
            models=tuple(self.picker.models()),
            steps=state.steps,
            seed=SEED.parse(self.seed.text()),
        )
        return partial(analysis.run, self.session.registry, state.data, chosen_engine())

    def readiness(self) -> tuple[bool, str]:
        ticked = len(self.picker.list.ticked())
        if not ticked:
            return False, "Tick a clusterer to start."
        inputs = self.session.state.data.schema.inputs
        return True, f"{count(ticked, 'clusterer')} on {count(len(inputs), 'input')}."

    def title(self, result: ClusterResult) -> str:
        models = ", ".join(model.configured.title for model in result.models)
        return f"{result.data.name} · {models}"

    def show_run(self, run: Run, *remarks: Notice) -> None:
        self.results.set_result(run.result, *remarks)

    def controls(self) -> dict[str, Saveable]:
        return {"models": self.picker, "seed": self.seed}

    def set_analysis(self, analysis: Cluster) -> None:
        self.picker.set_models(analysis.models)
        self.seed.setText(str(analysis.seed))
