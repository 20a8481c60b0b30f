"""Running a study on the tables at hand, and finding our figure for each of its own."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd

from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.cluster.published import Replication, replication
from workbench.analyses.cluster.result import ClusterResult
from workbench.analyses.compare.kept import Kept
from workbench.analyses.compare.request import Compare
from workbench.analyses.compare.result import CompareResult
from workbench.analyses.recommend.forecast import grades
from workbench.analyses.recommend.study_trees import StudyTree
from workbench.analyses.study.request import Address, Part, Place, Study
from workbench.complexity import measure
from workbench.data.dataset import Dataset
from workbench.data.source import Source
from workbench.engine import Control, Engine
from workbench.errors import Refusal
from workbench.outcomes.kinds import cohort_of
from workbench.registry import Registry
from workbench.stats.ranks import rank_tests
from workbench.wording import quoted

FEWEST_GRADED = 6
"""A tree needs two tables in each of two leaves, with some to spare for leaving out."""


@dataclass(eq=False)
class StudyResult:
    study: Study
    places: Mapping[str, Place]
    results: list[ClassifyResult | ClusterResult | CompareResult] = field(default_factory=list)
    figures: dict[Address, float] = field(default_factory=dict)
    replications: dict[Address, Replication] = field(default_factory=dict)
    trees: dict[str, StudyTree] = field(default_factory=dict)
    """By the classifier that each grades."""
    notices: list[str] = field(default_factory=list)
    seconds: float = 0.0

    def ours(self, address: Address) -> float:
        return self.figures.get(address, np.nan)


def run_study(
    study: Study,
    folder: Path | None,
    registry: Registry,
    engine: Engine | None = None,
    control: Control | None = None,
    kept: Kept | None = None,
    watch: Callable[[StudyResult], None] = lambda so_far: None,
) -> StudyResult:
    """Returns the study's results on the tables in `folder`, or else on their bundled editions.

    `kept` has the finished cells of its comparisons. `watch` is told whenever a part is finished.
    """
    if folder and not folder.is_dir():
        raise Refusal(f"There is no folder '{folder}'.")
    start, places, control = perf_counter(), study.places(folder), control or Control()
    if not any(place.path for place in places.values()):
        wanted = " ".join(f"{own.file}: {own.origin}" for own in study.tables.values() if not own.unusable)
        raise Refusal(f"None of this study's tables was found. Choose a folder that holds them. {wanted}")
    found = StudyResult(study, places, notices=_table_notices(study, places))
    for number, part in enumerate(study.parts, 1):
        titled = _titled(control, f"{number} of {len(study.parts)}: {part.name}")
        _PartRun(found, part, registry, titled).run(engine, kept)
        if found.results and number < len(study.parts):
            watch(_so_far(found, number, perf_counter() - start))
    if not found.results:
        raise Refusal(" ".join(["Nothing could be run.", *dict.fromkeys(found.notices)]))
    return replace(found, notices=list(dict.fromkeys(found.notices)), seconds=perf_counter() - start)


def _so_far(found: StudyResult, parts_done: int, seconds: float) -> StudyResult:
    """Returns a copy that the later parts leave alone."""
    stopped = f"The study was stopped after {parts_done} of its {len(found.study.parts)} parts."
    return replace(
        found,
        results=list(found.results),
        figures=dict(found.figures),
        replications=dict(found.replications),
        trees=dict(found.trees),
        notices=[stopped, *dict.fromkeys(found.notices)],
        seconds=seconds,
    )


@dataclass(frozen=True)
class _PartRun:
    """Adds one analysis, and the figures that come of it, to what was `found`."""

    found: StudyResult
    part: Part
    registry: Registry
    control: Control

    def run(self, engine: Engine | None, kept: Kept | None) -> None:
        self.control.progress(0, 0, "")
        analysis, tables = self.part.analysis, self._tables()
        reasons = [model.plugin.unavailable for model in analysis.configure(self.registry)]
        self.found.notices += [f"Left out: {reason}" for reason in reasons if reason]
        models = tuple(model for model, reason in zip(analysis.models, reasons, strict=True) if not reason)
        if not tables or not models:
            return
        names, loaded = list(tables), list(tables.values())
        result: ClassifyResult | ClusterResult | CompareResult
        if isinstance(analysis, Compare):
            analysis = replace(analysis, models=models, sources=tuple(map(Source.of, loaded)))
            result = analysis.run(self.registry, loaded, engine, self.control, kept)
            self._compared(result, names)
        else:
            analysis = replace(analysis, models=models, source=Source.of(loaded[0]))
            result = analysis.run(self.registry, loaded[0], engine, self.control)
            if isinstance(result, ClusterResult):
                self._clustered(result, names[0])
            else:
                self._classified(result, names[0])
        self.found.results.append(result)

    def _tables(self) -> dict[str, Dataset]:
        tables = {}
        for source in self.part.sources:
            self.control.stop.check()
            if path := self.found.places[source.path].path:
                try:
                    data = replace(source, path=str(path)).load()
                    if self.part.replicate or self.part.analysis.kind != "cluster":
                        cohort_of(data)  # refuses a table without classes
                    tables[source.path] = data
                except Refusal as refusal:
                    self.found.notices.append(f"'{source.path}' was left out. {refusal}")
        return tables

    def _classified(self, result: ClassifyResult, table: str) -> None:
        for model in [*result.models, result.baseline] if result.baseline.scores else result.models:
            best = {"best cell": model.search.scores[model.search.best]} if model.search else {}
            self._record(table, model.name, result.metrics(model) | best)
            if model.error:
                self.found.notices.append(f"{table}: {model.notices[0]}")

    def _clustered(self, result: ClusterResult, table: str) -> None:
        for model in result.models:
            self._record(table, model.name, {"objective": model.objective, **result.metrics(model)})
            if model.error:
                self.found.notices.append(f"{table}: {model.notices[0]}")
            elif self.part.replicate and getattr(model.configured.plugin, "replicate", None):
                again = replication(result, model, self.registry, self.control)
                self.found.replications[self._address(table, model.name)] = again
                _, *columns = again.figures.columns.items()
                first = {title: float(values[0]) for title, values in columns}
                self._record(table, model.name, {**first, "cross-validated": again.cross_validated})

    def _compared(self, result: CompareResult, tables: list[str]) -> None:
        for position, table in enumerate(tables):
            if classified := result.classified(position):
                self._classified(classified, table)
            else:
                self.found.notices.append(f"'{table}' was left out. {result.tables[position].error}")
        scores = result.scores(self.found.study.metric).set_axis(tables)
        with suppress(Refusal):  # too few tables or models to rank
            tests = rank_tests(scores)
            self._record("", "", {"Friedman p": tests.p})
            for model, rank in tests.ranks.items():
                self._record("", model, {"mean rank": rank})
        if self.part.grade_with:
            self._grade(self._measures(result, tables), scores.dropna())

    def _measures(self, result: CompareResult, tables: list[str]) -> pd.DataFrame:
        measures = {}
        for done, (name, table) in enumerate(zip(tables, result.tables, strict=True)):
            self.control.progress(done, len(tables), "measuring complexity")
            if table.data is not None:
                matrix = cohort_of(table.data).matrix
                measures[name] = measure(matrix, result.analysis.seed, self.control.stop).values
                self._record(name, "", measures[name])
        return pd.DataFrame(measures).T

    def _grade(self, measures: pd.DataFrame, scores: pd.DataFrame) -> None:
        if len(scores) < FEWEST_GRADED:
            self.found.notices.append(f"The grading trees need at least {FEWEST_GRADED} tables.")
            return
        fits = {}
        for model, graded in grades(scores).items():
            label = self._address("", model).model
            if graded.nunique() < 2:
                self.found.notices.append(f"{label} has the same grade on every table, so it gets no tree.")
                continue
            tree = self.found.trees[label] = StudyTree.grow(
                measures.loc[scores.index], graded, self.part.grade_with, self.registry, self.control
            )
            fits[model] = {
                "tree, training": tree.score(tree.training),
                "tree, left out": tree.score(tree.left_out),
            }
        for model, values in (fits | {"": pd.DataFrame(fits).mean(axis=1).to_dict()}).items():
            self._record("", model, values)

    def _record(self, table: str, model: str, values: Mapping[str, float]) -> None:
        address = self._address(table, model)
        self.found.figures |= {address._replace(metric=name): float(own) for name, own in values.items()}

    def _address(self, table: str, model: str) -> Address:
        return Address(self.part.name, table, self.part.labels.get(model, model))


def _titled(control: Control, title: str) -> Control:
    def progress(done: int, total: int, stage: str) -> None:
        control.progress(done, total, f"{title} ({stage})" if stage else title)

    return replace(control, progress=progress)


def _table_notices(study: Study, places: Mapping[str, Place]) -> list[str]:
    notices = [f"'{name}' was left out. {own.unusable}" for name, own in study.tables.items() if own.unusable]
    for status, opening in {
        "Missing": "Left out, as their files were not found",
        "Bundled": "Run on a bundled edition, whose rows and coding may differ from the paper's",
    }.items():
        if names := [name for name, place in places.items() if place.status == status]:
            notices.append(f"{opening}: {quoted(names, len(names))}.")
    return notices
