"""Which of these classifiers does best over these tables?"""

import shlex
from collections.abc import Callable, MutableMapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from hashlib import blake2b
from pathlib import Path
from time import perf_counter
from typing import Any

from workbench.analyses.checks import leak_notices
from workbench.analyses.compare.plugin_code import plugin_digest
from workbench.analyses.compare.result import CompareResult, TableResult
from workbench.analyses.models import Validating
from workbench.data.dataset import Dataset
from workbench.data.fingerprints import digest, likeness
from workbench.data.source import Source
from workbench.engine import Control, Engine, Task, ThreadEngine
from workbench.errors import Refusal
from workbench.evaluation.gathering import gather
from workbench.evaluation.plan import Plan
from workbench.evaluation.records import ModelResult, Trial
from workbench.evaluation.trials import FoldWork
from workbench.evaluation.validation import SEED, Validation
from workbench.evaluation.warm_up import warm_up, with_parts
from workbench.outcomes.kinds import cohort_of
from workbench.registry import Configured, ModelSpec, Registry
from workbench.wording import count, distinct_names, quoted

Kept = MutableMapping[str, list[Trial]]
"""Finished cells, each under a digest of all that its numbers depend on."""


@dataclass(frozen=True)
class Compare(Validating):
    sources: tuple[Source, ...]
    models: tuple[ModelSpec, ...]
    steps: tuple[str, ...] = ()
    seed: int = SEED.default
    validation: Validation = field(default_factory=Validation)

    kind = "compare"

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "sources": [source.to_json() for source in self.sources],
            "models": [str(model.spec) for model in self.models],
            "steps": list(self.steps),
            "seed": self.seed,
            "validation": asdict(self.validation),
        }

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Compare":
        sources, models = (
            tuple(map(Source.from_json, record["sources"])),
            tuple(map(ModelSpec.parse, record["models"])),
        )
        return cls(
            sources, models, tuple(record["steps"]), record["seed"], Validation(**record["validation"])
        )

    views = methods = repeat = shareable = NotImplemented

    def arguments(self) -> list[str]:
        tables = [source.path for source in self.sources]
        if any(len(source.arguments()) > 1 for source in self.sources):
            tables = [word for source in self.sources for word in ("--table", shlex.join(source.arguments()))]
        return [*tables, *self.model_arguments(), *self.validation.arguments()]

    def run(
        self,
        registry: Registry,
        tables: Sequence[Dataset | Refusal | None] = (),
        engine: Engine | None = None,
        control: Control | None = None,
        kept: Kept | None = None,
        watch: Callable[[CompareResult], None] = lambda so_far: None,
    ) -> CompareResult:
        """`tables` are the sources that are already loaded. `watch` is told whenever a cell is finished."""
        models, control, kept = self.configure(registry), control or Control(), {} if kept is None else kept
        if not self.sources:
            raise Refusal("Add at least one table.")
        warm_up(models, control)
        loaded = [
            _loaded(source, data, control)
            for source, data in zip(self.sources, tables or [None] * len(self.sources), strict=True)
        ]

        start, names = perf_counter(), distinct_names([str(model) for model in self.models])
        recipes = [_recipe(model) for model in models]
        rows = [
            _Row(self, name, data, models, names, recipes)
            for name, data in zip(_table_names(self.sources, loaded), loaded, strict=True)
        ]
        plan = [(row, place) for row in rows for place in range(len(models)) if not row.recall(place, kept)]
        notices = [
            *_same_data_notices(rows),
            *_reuse_notices(sum(not row.table.error for row in rows) * len(models) - len(plan)),
        ]

        def so_far() -> CompareResult:
            done = tuple(row.result() for row in rows)
            return CompareResult(
                self, tuple(names), tuple(models), done, tuple(notices), perf_counter() - start
            )

        watch(so_far())
        folds = [(row, place, fold) for row, place in plan for fold in range(len(row.splits))]
        tasks = [
            Task(
                FoldWork(row.cohort.outcome, row.splits[fold], [models[place]], self.seed), row.cohort.matrix
            )
            for row, place, fold in folds
        ]
        for index, (trial,) in (engine or ThreadEngine()).run(tasks, control):
            row, place, fold = folds[index]
            if row.add(place, fold, trial, kept):
                watch(so_far())
        return so_far()


class _Row:
    """One table's cells while they are being filled."""

    def __init__(
        self,
        analysis: Compare,
        name: str,
        data: Dataset | Refusal,
        models: list[Configured],
        names: list[str],
        recipes: list[str],
    ) -> None:
        self._models = models
        self._names = names
        self._recipes = recipes
        self._cells: list[ModelResult | None] = [None] * len(models)
        self._trials: list[dict[int, Trial]] = [{} for _ in models]
        try:
            if isinstance(data, Refusal):
                raise data
            self.cohort = cohort_of(data)
            plan = Plan.of(self.cohort, analysis.validation, analysis.seed)
            self.splits, notices = plan.splits, plan.notices
        except Refusal as refusal:
            self.table, self.digest = TableResult(name, (), error=str(refusal)), ""
            return
        self._tested = plan.tested()
        notices = [*leak_notices(data, self.cohort.matrix), *self.cohort.notices, *notices, *data.notices]
        self.table, self.digest = (
            TableResult(name, (), data, self._tested, tuple(notices)),
            digest(self.cohort.matrix),
        )
        input_names = [feature.name for feature in self.cohort.matrix.features]  # a plugin may go by them
        self._settings = (analysis.validation, analysis.seed, input_names)

    def recall(self, place: int, kept: Kept) -> bool:
        """Whether the cell needs no run."""
        if not self.table.error and (trials := kept.get(self._key(place))):
            self._finish(place, trials)
        return bool(self.table.error or self._cells[place])

    def add(self, place: int, fold: int, trial: Trial, kept: Kept) -> bool:
        """Whether that finished the cell."""
        self._trials[place][fold] = trial
        if len(self._trials[place]) < len(self.splits):
            return False
        trials = [self._trials[place].pop(fold) for fold in range(len(self.splits))]
        if not any(
            trial.error for trial in trials
        ):  # a failure may be the moment's, such as a lack of memory
            kept[self._key(place)] = trials
        self._finish(place, trials)
        return True

    def result(self) -> TableResult:
        return replace(self.table, cells=tuple(self._cells))

    def _finish(self, place: int, trials: list[Trial]) -> None:
        self._cells[place] = gather(
            self._names[place],
            self._models[place],
            folds=trials,
            final=Trial(),
            tested=self._tested,
            cohort=self.cohort,
        )

    def _key(self, place: int) -> str:
        model = self._models[place]
        positive = self.cohort.matrix.positive if model.options.depend_on_positive else None
        facts = (self.digest, self._settings, self._recipes[place], positive)
        return blake2b(repr(facts).encode(), digest_size=20).hexdigest()


def _recipe(model: Configured) -> str:
    """Returns all about a model that its numbers depend on: its parts, their settings and their code."""
    parts = list(with_parts([model, *model.cells]))
    plugins = {(part.plugin.kind, part.plugin.id): part.plugin for part in parts}
    specs = [(part.plugin.kind, str(part.spec), part.plugin.version) for part in parts]
    code = [plugin_digest(plugin) for plugin in plugins.values()]
    return repr((specs, _values(model), code))


def _values(model: Configured) -> list[object]:
    """The settings in force, which a plugin's changed default would alter though no SPEC shows it."""
    return [
        [value for value in part.settings.values() if not list(with_parts([value]))]
        for part in with_parts([model])
    ]


def _loaded(source: Source, data: Dataset | Refusal | None, control: Control) -> Dataset | Refusal:
    control.stop.check()
    try:
        return source.load() if data is None else data
    except Refusal as refusal:
        return refusal


def _table_names(sources: Sequence[Source], loaded: Sequence[Dataset | Refusal]) -> list[str]:
    """Without their endings, unless those tell them apart."""
    paths = [Path(source.path) for source in sources]
    stems = [
        data.name if isinstance(data, Dataset) else path.stem
        for path, data in zip(paths, loaded, strict=True)
    ]
    return distinct_names(
        [
            path.name or stem if stems.count(stem) > 1 else stem
            for path, stem in zip(paths, stems, strict=True)
        ]
    )


def _reuse_notices(cells: int) -> list[str]:
    return (
        [f"{count(cells, 'cell')} came from earlier runs with the same data and settings."] if cells else []
    )


def _same_data_notices(rows: list[_Row]) -> list[str]:
    alike: dict[str, list[str]] = {}
    for row in rows:
        if not row.table.error:
            alike.setdefault(likeness(row.cohort.matrix), []).append(row.table.name)
    return [
        f"{quoted(names)} seem to be the same data. The tests count them as separate evidence, so keep just one."
        for names in alike.values()
        if len(names) > 1
    ]
