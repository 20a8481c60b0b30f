"""What every suite works with: the tables, our program and the peers."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from benchmarks.peers.weka import Weka
from benchmarks.timing import Timing, timed
from workbench.api import Classify, Dataset, Registry, open_table
from workbench.data.source import Source
from workbench.engine import Control, ThreadEngine
from workbench.evaluation.warm_up import warm_up
from workbench.registry import ModelSpec

_SMALL = "breast-cancer breast-w dermatology-full diabetes ecoli heart-c heart-statlog hepatitis spect thoracic-surgery"
SMALL = "ten small"
MEDIUM = "page-blocks"
LARGE = "adult"
SIZES = {
    SMALL: [f"papers/{name}.arff" for name in _SMALL.split()],
    MEDIUM: ["corpus/page-blocks.arff"],
    LARGE: ["large/adult.arff"],
}
THYROID = "thyroid cohort"
KYPHOSIS = "kyphosis"

_opened = cache(open_table)


@dataclass(frozen=True)
class Bench:
    folder: Path
    registry: Registry
    weka: Weka
    slow: bool
    """Whether to time the cells that take minutes."""

    def tables(self, size: str) -> list[Dataset]:
        """Return the tables that go by this name, which is a key of `SIZES`, `THYROID` or `KYPHOSIS`."""
        if size == KYPHOSIS:
            return [_opened(self.folder / "papers/kyphosis.csv")]
        if size == THYROID:
            edits = ("keep:column=target,values=[-,F,G,I,K]", "first:n=230")
            return [_opened(self.folder / "papers/thyroid0387.csv", edits=edits)]
        return [_opened(self.folder / name) for name in SIZES[size]]

    def ours(self, spec: str, data: Dataset) -> Timing:
        """Time our 10-fold cross-validation on one worker, with its checks, baseline and scores."""

        def work() -> float:
            analysis = Classify(Source.of(data), (ModelSpec.parse(spec),))
            result = analysis.run(self.registry, data, ThreadEngine(1), final=False)
            if error := result.models[0].error:
                raise RuntimeError(f"{spec} failed on {data.name}: {error}")
            return result.metrics(result.models[0])["balanced_accuracy"]

        warm_up([self.registry.configure("classifier", spec)], Control())
        return timed(work)
