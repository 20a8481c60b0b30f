"""The request of the Compare tab: which of these models does best over these tables?"""

import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from time import perf_counter
from typing import Any, Self

from workbench.analyses.compare.comparison import control_flags
from workbench.analyses.compare.kept import Kept, model_facts
from workbench.analyses.compare.methods import methods
from workbench.analyses.compare.result import CompareResult, TableResult
from workbench.analyses.compare.running import Entrant, Row, fill, run_notices
from workbench.analyses.compare.views import views_with
from workbench.analyses.models import ValidationAnalysis
from workbench.analyses.options import METRIC, metric_flags
from workbench.data.dataset import Dataset
from workbench.data.notices import Notice, failure
from workbench.data.privacy import shareable_source
from workbench.data.source import Source
from workbench.display.choices import Choices
from workbench.display.references import References
from workbench.display.view import Subject, View
from workbench.engine import Control, Engine, ThreadEngine
from workbench.errors import Refusal
from workbench.evaluation.outcome import Outcome
from workbench.evaluation.plan import Plan
from workbench.evaluation.validation import SEED, Validation
from workbench.evaluation.warm_up import warm_up
from workbench.outcomes.kinds import cohort_of, outcome_in
from workbench.registry import ModelSpec, Registry
from workbench.wording import distinct_names

VIEWS = views_with(METRIC)


@dataclass(frozen=True)
class Compare(ValidationAnalysis[CompareResult]):
    sources: tuple[Source, ...]
    models: tuple[ModelSpec, ...]
    steps: tuple[str, ...] = ()
    seed: int = SEED.default
    validation: Validation = field(default_factory=Validation)

    kind = "compare"

    def run(
        self,
        registry: Registry,
        tables: Sequence[Dataset | Refusal | None] = (),
        engine: Engine | None = None,
        control: Control | None = None,
        kept: Kept | None = None,
        watch: Callable[[CompareResult], None] = lambda so_far: None,
    ) -> CompareResult:
        """Test every model on every table.

        `tables` has the sources that are already loaded, or why they could not be. The cells in `kept` are not run
        again, and new ones are added to it. `watch` is given the grid at the start, and after each finished cell.
        """
        control = control or Control()
        if not tables:
            self.configure(registry)  # a slip in a SPEC should not wait for large files
            tables = [None] * len(self.sources)
        if not self.sources:
            raise Refusal("Add at least one table.")
        loaded = [_loaded(source, data, control) for source, data in zip(self.sources, tables, strict=True)]
        outcome = commonest_outcome(data for data in loaded if isinstance(data, Dataset))
        models = tuple(self.configure(registry, outcome))
        warm_up(models, control)

        start = perf_counter()
        names = tuple(distinct_names(self.models))
        entrants = [
            Entrant(name, model, model_facts(model)) for name, model in zip(names, models, strict=True)
        ]
        all_rows = list(self._rows(loaded, outcome, entrants, {} if kept is None else kept))
        rows_to_fill = [row for row in all_rows if isinstance(row, Row)]
        remarks = tuple(run_notices(rows_to_fill))

        def so_far() -> CompareResult:
            return CompareResult(
                analysis=self,
                names=names,
                models=models,
                tables=tuple(row.result() if isinstance(row, Row) else row for row in all_rows),
                remarks=remarks,
                seconds=perf_counter() - start,
            )

        watch(so_far())
        for _ in fill(rows_to_fill, engine or ThreadEngine(), control):
            watch(so_far())
        return so_far()

    def _rows(
        self,
        loaded: Sequence[Dataset | Refusal],
        outcome: Outcome | None,
        entrants: Sequence[Entrant],
        kept: Kept,
    ) -> Iterator[Row | TableResult]:
        """Yield a row to fill for each table, or its final result if it is left out."""
        no_cells = (None,) * len(entrants)
        for name, data in zip(_table_names(self.sources, loaded), loaded, strict=True):
            if isinstance(data, Refusal):
                yield TableResult(name, no_cells, error=Notice(str(data)))
            elif reason := other_outcome_reason(data, outcome):
                yield TableResult(name, no_cells, error=failure(reason))
            else:
                try:
                    plan = Plan.of(cohort_of(data), self.validation, self.seed)
                except Refusal as refusal:
                    yield TableResult(name, no_cells, error=Notice(str(refusal)))
                else:
                    yield Row(name, data, plan, entrants=entrants, seed=self.seed, kept=kept)

    def repeat(
        self, result: CompareResult, registry: Registry, engine: Engine | None, control: Control | None
    ) -> CompareResult:
        tables = [Refusal(table.error) if table.data is None else table.data for table in result.tables]
        return self.run(registry, tables, engine, control)

    def views(self, result: CompareResult) -> Sequence[View[CompareResult]]:
        return VIEWS

    def methods(self, subject: Subject[CompareResult], references: References) -> Iterator[str]:
        return methods(subject, references)

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "sources": [source.to_json() for source in self.sources],
            **self.models_json(),
            "validation": asdict(self.validation),
        }

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        return cls(
            sources=tuple(map(Source.from_json, record["sources"])),
            validation=Validation(**record["validation"]),
            **cls.models_from_json(record),
        )

    def arguments(self) -> list[str]:
        has_data_options = any(len(source.arguments()) > 1 for source in self.sources)
        if has_data_options:
            tables = [word for source in self.sources for word in ("--table", shlex.join(source.arguments()))]
        else:
            tables = [source.path for source in self.sources]
        return [*tables, *self.model_arguments(), *self.validation.arguments()]

    def flags(self, result: CompareResult, choices: Choices) -> list[str]:
        return metric_flags(result, choices) + control_flags(result, choices)

    def shareable(self, result: CompareResult, *, is_private: bool) -> Self:
        sources = [
            shareable_source(source, table.data, is_private=is_private)
            for source, table in zip(self.sources, result.tables, strict=True)
        ]
        return replace(self, sources=tuple(sources))


def commonest_outcome(tables: Iterable[Dataset]) -> Outcome | None:
    """Return the first outcome of the kind that most of the tables have, or `None` if none has a target.

    Of kinds that are equally common, the one that comes first is taken.
    """
    outcomes = list(filter(None, (outcome_in(data.schema) for data in tables)))
    kinds = [outcome.name for outcome in outcomes]
    return max(outcomes, key=lambda outcome: kinds.count(outcome.name), default=None)


def other_outcome_reason(data: Dataset, compared: Outcome | None) -> str:
    """Return why the table cannot take part if its outcome is of another kind, and otherwise no text."""
    outcome = outcome_in(data.schema)
    if outcome is None or compared is None or outcome.name == compared.name:
        return ""
    return f"Its target holds {outcome.noun}, and this comparison predicts {compared.noun}."


def _loaded(source: Source, data: Dataset | Refusal | None, control: Control) -> Dataset | Refusal:
    control.stop.check()
    try:
        return source.load() if data is None else data
    except Refusal as refusal:
        return refusal


def _table_names(sources: Sequence[Source], loaded: Sequence[Dataset | Refusal]) -> list[str]:
    """Return a distinct name for each table. It has the file's ending only if that tells it from another."""
    paths = [Path(source.path) for source in sources]
    stems = [
        data.name if isinstance(data, Dataset) else path.stem
        for path, data in zip(paths, loaded, strict=True)
    ]
    names = []
    for path, stem in zip(paths, stems, strict=True):
        is_ambiguous = stems.count(stem) > 1
        names.append(path.name if is_ambiguous and path.name else stem)
    return distinct_names(names)
