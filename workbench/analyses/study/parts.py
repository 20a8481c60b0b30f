"""The parts of a study. Each is one ordinary analysis, and knows which of our figures come of it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from workbench.analyses.analysis import Result
from workbench.analyses.classify.request import Classify
from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.cluster.published import replication
from workbench.analyses.cluster.request import Cluster
from workbench.analyses.compare.kept import Kept
from workbench.analyses.compare.request import Compare
from workbench.analyses.compare.result import CompareResult
from workbench.analyses.options import METRIC
from workbench.analyses.study.findings import Findings
from workbench.analyses.study.grading import grow_trees, measure_tables
from workbench.data.dataset import Dataset
from workbench.data.notices import failure, note
from workbench.data.source import Source
from workbench.engine import Control, Engine
from workbench.errors import Refusal
from workbench.outcomes.kinds import class_cohort, cohort_of
from workbench.registry import ModelSpec, Registry
from workbench.stats.ranks import rank_tests


@dataclass(frozen=True)
class Means:
    """What the parts of a study are run with."""

    registry: Registry
    engine: Engine | None
    control: Control
    kept: Kept | None
    """The finished cells of its comparisons."""
    metric: str
    """The study's score for ranking and grading, or nothing for the outcome's usual one."""


@dataclass(frozen=True)
class Part(ABC):
    """One analysis, whose sources have the names of the study's tables as their paths."""

    name: str
    analysis: Classify | Cluster | Compare
    labels: Mapping[str, str]
    """What the paper calls each model, by its SPEC."""
    grade_with: str = ""
    """The SPEC of the tree that learns a comparison's grades from its tables' complexity."""
    replicate: bool = False
    """Whether a clusterer's published procedure is run too."""

    blank: ClassVar[Classify | Cluster | Compare]
    """A request with the defaults, which a study's file may leave out."""

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        blank_source = Source("").to_json()
        request = cls.blank.to_json() | record
        request["source"] = blank_source | request.get("source", {})
        request["sources"] = [blank_source | source for source in request.get("sources", [])]
        specs = record["models"]
        return cls(
            name=record["name"],
            analysis=cls.blank.from_json(request),
            labels=dict(zip(specs, record.get("labels", specs), strict=True)),
            grade_with=record.get("grade_with", ""),
            replicate=record.get("replicate", False),
        )

    @property
    @abstractmethod
    def sources(self) -> tuple[Source, ...]: ...

    def check(self, data: Dataset) -> None:
        """Refuse a table that this part cannot use."""
        cohort_of(data)

    @abstractmethod
    def run(
        self, models: tuple[ModelSpec, ...], tables: Mapping[str, Dataset], findings: Findings, means: Means
    ) -> Result:
        """Return the run of those of its models and tables that are at hand, and add its figures to the findings."""


@dataclass(frozen=True)
class ClassifyPart(Part):
    analysis: Classify

    blank = Classify(Source(""), ())

    @property
    def sources(self) -> tuple[Source, ...]:
        return (self.analysis.source,)

    def run(
        self, models: tuple[ModelSpec, ...], tables: Mapping[str, Dataset], findings: Findings, means: Means
    ) -> Result:
        ((name, data),) = tables.items()
        analysis = replace(self.analysis.on(data), models=models)
        result = analysis.run(means.registry, data, means.engine, means.control)
        _record_scores(result, name, findings)
        return result


@dataclass(frozen=True)
class ClusterPart(Part):
    analysis: Cluster

    blank = Cluster(Source(""), ())

    @property
    def sources(self) -> tuple[Source, ...]:
        return (self.analysis.source,)

    def check(self, data: Dataset) -> None:
        if self.replicate:
            class_cohort(data, "The published procedure")

    def run(
        self, models: tuple[ModelSpec, ...], tables: Mapping[str, Dataset], findings: Findings, means: Means
    ) -> Result:
        ((name, data),) = tables.items()
        analysis = replace(self.analysis.on(data), models=models)
        result = analysis.run(means.registry, data, means.engine, means.control)
        for model in result.models:
            findings.record(result.objective_and_metrics(model), table=name, spec=model.name)
            if model.error:
                findings.notices.append(model.notices[0].about(name))
            elif self.replicate and model.plugin.replicate:
                replicated = replication(result, model, means.registry, means.control)
                findings.replications[findings.address(table=name, spec=model.name)] = replicated
                findings.record(replicated.main_figures(), table=name, spec=model.name)
        return result


@dataclass(frozen=True)
class ComparePart(Part):
    analysis: Compare

    blank = Compare((), ())

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.analysis.sources

    def run(
        self, models: tuple[ModelSpec, ...], tables: Mapping[str, Dataset], findings: Findings, means: Means
    ) -> Result:
        loaded = list(tables.values())
        analysis = replace(self.analysis, models=models, sources=tuple(map(Source.of, loaded)))
        result = analysis.run(means.registry, loaded, means.engine, means.control, means.kept)
        for row, name in enumerate(tables):
            if on_one_table := result.classified(row):
                _record_scores(on_one_table, name, findings)
            else:
                findings.leave_out(name, str(result.tables[row].error))
        self._rank_and_grade(result, list(tables), findings, means)
        return result

    def _rank_and_grade(
        self, result: CompareResult, names: list[str], findings: Findings, means: Means
    ) -> None:
        criterion = result.criterion({METRIC.id: means.metric})
        if means.metric and criterion.metric != means.metric:
            lack = f"There is no '{means.metric}' for {result.outcome.noun}"
            findings.notices.append(
                note(f"{lack}, so the models are ranked by '{criterion.metric}'.").about(self.name)
            )
        scores = result.scores(criterion.metric).set_axis(names)
        merits = scores if criterion.higher_is_better else -scores

        with suppress(Refusal):  # too few tables or models to rank
            tests = rank_tests(merits, has_units=criterion.has_units)
            findings.record({"Friedman p": tests.p})
            for spec, rank in tests.ranks.items():
                findings.record({"mean rank": rank}, spec=spec)

        if not self.grade_with:
            return
        try:
            measures = measure_tables(result, names, findings, means.control)
        except Refusal as refusal:
            findings.notices.append(failure(f"The grading trees were left out. {refusal}"))
            return
        grow_trees(
            measures,
            merits.dropna(),
            findings,
            tree_spec=self.grade_with,
            registry=means.registry,
            control=means.control,
        )


def _record_scores(result: ClassifyResult, table: str, findings: Findings) -> None:
    """Record each model's scores on one table, and those of the baseline if it was run."""
    models = list(result.models)
    if result.baseline.scores:
        models.append(result.baseline)
    for model in models:
        findings.record(result.metrics(model), table=table, spec=model.name)
        if model.search:
            findings.record(
                {"best cell": model.search.scores[model.search.best]}, table=table, spec=model.name
            )
        if model.error:
            findings.notices.append(model.notices[0].about(table))


PARTS: Sequence[type[Part]] = (ClassifyPart, ClusterPart, ComparePart)
