"""The request of the Cluster tab."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any, Self

from workbench.analyses.analysis import SingleTableAnalysis
from workbench.analyses.cluster.methods import methods
from workbench.analyses.cluster.published import PUBLISHED_VIEW
from workbench.analyses.cluster.result import ClusterResult
from workbench.analyses.cluster.running import matrix_to_cluster, run_clusterers
from workbench.analyses.cluster.sweep import LARGEST_K, SWEEP_VIEW, USUAL_LARGEST_K
from workbench.analyses.cluster.views import VIEWS
from workbench.analyses.models import ModelAnalysis
from workbench.analyses.question import question_notices
from workbench.data.dataset import Dataset
from workbench.data.notices import Notice, gravest_first, note
from workbench.data.source import Source
from workbench.display.choices import Choices
from workbench.display.references import References
from workbench.display.view import Subject, View
from workbench.engine import Control, Engine
from workbench.evaluation.validation import SEED
from workbench.evaluation.warm_up import warm_up
from workbench.registry import Clusterer, Configured, ModelSpec, Registry
from workbench.wording import quoted


@dataclass(frozen=True)
class Cluster(SingleTableAnalysis[ClusterResult], ModelAnalysis[ClusterResult]):
    source: Source
    models: tuple[ModelSpec, ...]
    steps: tuple[str, ...] = ()
    seed: int = SEED.default

    kind = "cluster"

    def configure(self, registry: Registry) -> list[Configured]:
        return self.configure_as(Clusterer.kind, registry)

    def run(
        self,
        registry: Registry,
        data: Dataset | None = None,
        engine: Engine | None = None,
        control: Control | None = None,
    ) -> ClusterResult:
        """Cluster the rows by their inputs. `data` is the table, if it is already loaded."""
        control = control or Control()
        models, step_notices = _without_supervised_steps(self.configure(registry))
        warm_up(models, control)
        if data is None:
            data = self.source.load()

        start = perf_counter()
        matrix, notices = matrix_to_cluster(data)
        named_models = list(zip(map(str, self.models), models, strict=True))
        results = run_clusterers(matrix, named_models, self.seed, engine, control)

        notices += step_notices
        notices += [notice for result in results for notice in result.notices]
        notices += [*question_notices(data), *data.notices]
        return ClusterResult(
            analysis=self,
            data=data,
            models=results,
            notices=gravest_first(notices),
            seconds=perf_counter() - start,
        )

    def repeat(
        self, result: ClusterResult, registry: Registry, engine: Engine | None, control: Control | None
    ) -> ClusterResult:
        return self.run(registry, result.data, engine, control)

    def views(self, result: ClusterResult) -> Sequence[View[ClusterResult]]:
        return VIEWS

    def methods(self, subject: Subject[ClusterResult], references: References) -> Iterator[str]:
        return methods(subject, references)

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "source": self.source.to_json(), **self.models_json()}

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        return cls(source=Source.from_json(record["source"]), **cls.models_from_json(record))

    def arguments(self) -> list[str]:
        return [*self.source.arguments(), *self.model_arguments()]

    def flags(self, result: ClusterResult, choices: Choices) -> list[str]:
        # The command refuses either flag unless it suits every model.
        words = []
        if choices.asks_for(SWEEP_VIEW.id) and all(model.plugin.count for model in result.models):
            words += ["--sweep", str(choices.last_picks.get(LARGEST_K.id, USUAL_LARGEST_K))]
        can_replicate = result.has_classes and all(model.plugin.replicate for model in result.models)
        if choices.asks_for(PUBLISHED_VIEW.id) and can_replicate:
            words.append("--replicate")
        return words


def _without_supervised_steps(models: Sequence[Configured]) -> tuple[list[Configured], list[Notice]]:
    """Return the models without the steps that need the class, and a notice that names those."""
    left_out = {str(step.spec) for model in models for step in model.steps if step.uses_classes}
    blind_models = [
        replace(model, steps=tuple(step for step in model.steps if not step.uses_classes)) for model in models
    ]
    if not left_out:
        return blind_models, []
    notice = note(
        f"Clustering never sees the class, so these steps were left out: {quoted(sorted(left_out))}."
    )
    return blind_models, [notice]
