"""The request to repeat a study on the tables in a folder."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from time import perf_counter
from typing import Any, Self

from workbench.analyses.analysis import Analysis
from workbench.analyses.compare.kept import Kept
from workbench.analyses.study.definition import Study
from workbench.analyses.study.findings import Findings
from workbench.analyses.study.methods import methods
from workbench.analyses.study.parts import Means
from workbench.analyses.study.places import Place, Status
from workbench.analyses.study.result import Loaded, StudyResult
from workbench.analyses.study.running import run_part
from workbench.analyses.study.views import views_of
from workbench.data.notices import Notice, failure, gravest_first, note
from workbench.display.references import References
from workbench.display.view import Subject, View
from workbench.engine import Control, Engine
from workbench.errors import Refusal
from workbench.registry import Registry
from workbench.system.bundled import studies
from workbench.wording import quoted

Watcher = Callable[[StudyResult], None]


@dataclass(frozen=True)
class RunStudy(Analysis[StudyResult]):
    study: Study
    folder: Path | None = None
    """Where its tables are. For those that are not there, bundled editions stand in."""

    kind = "run"

    def before_running(self) -> StudyResult:
        """Return a result without runs, which tells only where the tables are."""
        return StudyResult(self, self.study, self.study.places(self.folder))

    def run(
        self,
        registry: Registry,
        engine: Engine | None = None,
        control: Control | None = None,
        kept: Kept | None = None,
        watch: Watcher | None = None,
    ) -> StudyResult:
        """Run the parts in turn.

        `kept` has the finished cells of its comparisons. After each part but the last, `watch` is given the
        result that the study would have if it were stopped there.
        """
        if self.folder and not self.folder.is_dir():
            raise Refusal(f"There is no folder '{self.folder}'.")
        places = self.study.places(self.folder)
        if not any(place.path for place in places.values()):
            usable = [table for table in self.study.tables.values() if not table.unusable]
            wanted = " ".join(f"{table.file}: {table.origin}" for table in usable)
            raise Refusal(f"None of this study's tables was found. Choose a folder that holds them. {wanted}")
        means = Means(registry, engine, control or Control(), kept=kept, metric=self.study.metric)
        return self._run_parts(places, {}, means, watch)

    def repeat(
        self, result: StudyResult, registry: Registry, engine: Engine | None, control: Control | None
    ) -> StudyResult:
        means = Means(registry, engine, control or Control(), kept=None, metric=self.study.metric)
        return self._run_parts(result.places, dict(result.loaded), means, watch=None)

    def views(self, result: StudyResult) -> Sequence[View[StudyResult]]:
        return views_of(result)

    def methods(self, subject: Subject[StudyResult], references: References) -> Iterator[str]:
        return methods(subject.result)

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "study": self._name, "folder": self.folder and str(self.folder)}

    def arguments(self) -> list[str]:
        if self.folder is None:
            return [self._name]
        return [self._name, "--data", str(self.folder)]

    def shareable(self, result: StudyResult, *, is_private: bool) -> Self:
        study = self.study
        if study.path not in studies().values():
            study = replace(study, path=Path(study.path.name))
        return replace(self, study=study, folder=self.folder and Path())

    @property
    def _name(self) -> str:
        """What the command calls the study: a bundled one's name, or else the path of its file."""
        bundled_names = {path: name for name, path in studies().items()}
        return bundled_names.get(self.study.path, str(self.study.path))

    def _run_parts(
        self, places: Mapping[str, Place], loaded: Loaded, means: Means, watch: Watcher | None
    ) -> StudyResult:
        start = perf_counter()
        parts = self.study.parts
        finished: list[Findings] = []

        def so_far() -> StudyResult:
            return StudyResult(
                analysis=self,
                study=self.study,
                places=places,
                findings=tuple(finished),
                loaded=dict(loaded),
                notices=_notices(self.study, places, finished),
                seconds=perf_counter() - start,
            )

        for number, part in enumerate(parts, 1):
            control = _titled(means.control, f"{number} of {len(parts)}: {part.name}")
            finished.append(run_part(part, places, loaded, replace(means, control=control)))
            if watch and number < len(parts) and any(findings.run for findings in finished):
                watch(so_far())
        result = so_far()
        if not result.runs:
            raise Refusal(" ".join(["Nothing could be run.", *result.notices]))
        return result


def _titled(control: Control, title: str) -> Control:
    """Return the control with this title in front of each stage that it reports."""

    def progress(done: int, total: int, stage: str) -> None:
        control.progress(done, total, f"{title} ({stage})" if stage else title)

    return replace(control, progress=progress)


def _notices(study: Study, places: Mapping[str, Place], finished: Sequence[Findings]) -> tuple[Notice, ...]:
    notices = []
    if len(finished) < len(study.parts):
        notices.append(
            failure(f"The study was stopped after {len(finished)} of its {len(study.parts)} parts.")
        )
    notices += _table_notices(study, places)
    notices += [notice for findings in finished for notice in findings.notices]
    return gravest_first(dict.fromkeys(notices))


def _table_notices(study: Study, places: Mapping[str, Place]) -> Iterator[Notice]:
    for name, table in study.tables.items():
        if table.unusable:
            yield failure(f"'{name}' was left out. {table.unusable}")
    if missing := [name for name, place in places.items() if place.status is Status.MISSING]:
        yield failure(f"Left out, as their files were not found: {quoted(missing, len(missing))}.")
    if bundled := [name for name, place in places.items() if place.status is Status.BUNDLED]:
        yield note(
            "Run on a bundled edition, whose rows and coding may differ from the paper's: "
            f"{quoted(bundled, len(bundled))}."
        )
