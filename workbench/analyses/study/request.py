"""A published study as data: its tables, the ordinary analyses that repeat it, and the figures that it printed."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from workbench.analyses.classify.request import Classify
from workbench.analyses.cluster.request import Cluster
from workbench.analyses.compare.request import Compare
from workbench.data.reading import limits
from workbench.data.source import Source
from workbench.errors import Refusal, explain
from workbench.outcomes.classes.metrics import METRICS
from workbench.outcomes.classes.outcome import Classes
from workbench.system.bundled import resource
from workbench.system.field_types import check_fields
from workbench.wording import suggestion

MOST_BYTES = 16_000_000
Runnable = Classify | Cluster | Compare
BLANKS: dict[str, Runnable] = {
    blank.kind: blank for blank in (Classify(Source(""), ()), Cluster(Source(""), ()), Compare((), ()))
}


@dataclass(frozen=True)
class StudyTable:
    file: str
    origin: str = ""
    """Its creators, and where the public can get it."""
    sample: str = ""
    """A bundled edition of the same table."""
    unusable: str = ""
    """Why it is never run."""

    def place(self, folder: Path | None) -> "Place":
        if self.unusable:
            return Place("Left out")
        if folder and (folder / self.file).is_file():
            return Place("Found", (folder / self.file).absolute())
        return Place("Bundled", resource("samples", self.sample)) if self.sample else Place("Missing")


class Place(NamedTuple):
    status: str
    path: Path | None = None


@dataclass(frozen=True)
class Part:
    """One analysis, whose sources name the study's tables."""

    name: str
    analysis: Runnable
    labels: Mapping[str, str]
    """What the paper calls each model, by its SPEC."""
    grade_with: str = ""
    """The tree that learns a comparison's grades from its tables' complexity."""
    replicate: bool = False
    """Whether a clusterer's published procedure is run too."""

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.analysis.sources if isinstance(self.analysis, Compare) else (self.analysis.source,)

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Part":
        blank, source = _chosen(BLANKS, record["kind"]), Source("").to_json()
        whole = blank.to_json() | record
        whole["source"] = source | whole.get("source", {})
        whole["sources"] = [source | own for own in whole.get("sources", [])]
        labels = dict(zip(record["models"], record.get("labels", record["models"]), strict=True))
        extras = {key: record[key] for key in ("grade_with", "replicate") if key in record}
        return cls(record["name"], blank.from_json(whole), labels, **extras)


class Address(NamedTuple):
    """Names one number of a run. A figure of all tables, or of all models, leaves that field empty."""

    analysis: str = ""
    table: str = ""
    model: str = ""
    metric: str = ""


@dataclass(frozen=True)
class Figure:
    address: Address
    value: float | None
    """`None` where the paper has none, and ours stands alone."""


@dataclass(frozen=True)
class Line:
    title: str
    figures: tuple[Figure, ...]
    remark: str


@dataclass(frozen=True)
class Published:
    """A grid of figures. Each takes its address from the grid, its row and its column together."""

    title: str
    note: str
    heading: str
    """Of the rows' titles."""
    columns: tuple[str, ...]
    lines: tuple[Line, ...]
    decimals: int

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Published":
        columns = record["columns"]

        def line(row: dict[str, Any]) -> Line:
            values = zip(columns, row.get("values", [None] * len(columns)), strict=True)
            figures = tuple(
                Figure(_address(record | row | column), None if value is None else float(value))
                for column, value in values
            )
            return Line(_title(row), figures, row.get("remark", ""))

        return cls(
            record["title"],
            record.get("note", ""),
            next(filter(record["rows"][0].__contains__, Address._fields), "").capitalize(),
            tuple(map(_title, columns)),
            tuple(map(line, record["rows"])),
            int(record.get("decimals", 3)),
        )


@dataclass(frozen=True)
class Study:
    title: str
    citation: str
    about: str
    metric: str
    """That its models are ranked, graded and tested by."""
    tables: Mapping[str, StudyTable]
    parts: tuple[Part, ...]
    published: tuple[Published, ...]

    @classmethod
    def load(cls, path: Path) -> "Study":
        try:
            limits.check(path.stat().st_size, MOST_BYTES, "bytes")
            record = json.loads(path.read_bytes())
            study = cls(
                record["title"],
                record.get("citation", ""),
                record.get("about", ""),
                record.get("metric", Classes.default_metric),
                {name: StudyTable(**table) for name, table in record["tables"].items()},
                tuple(map(Part.from_json, record["analyses"])),
                tuple(map(Published.from_json, record.get("published", []))),
            )
            check_fields(study, deep=True)
            _chosen(METRICS, study.metric)
            for part in study.parts:
                for source in part.sources:
                    _chosen(study.tables, source.path)
        except Exception as error:  # whatever goes wrong in making sense of a file is the file's fault
            reason = f"It lacks {error}." if isinstance(error, KeyError) else explain(error)
            raise Refusal(f"'{path.name}' could not be read as a study. {reason}") from None
        return study

    def places(self, folder: Path | None) -> dict[str, Place]:
        return {name: table.place(folder) for name, table in self.tables.items()}


def _chosen(choices: Mapping[str, Any], name: str) -> Any:
    if name not in choices:
        raise Refusal(f"There is no '{name}'. {suggestion(name, choices)}")
    return choices[name]


def _address(record: dict[str, Any]) -> Address:
    return Address(*(str(record.get(field, "")) for field in Address._fields))


def _title(record: dict[str, Any]) -> str:
    return record.get("title") or ", ".join(filter(None, _address(record)))
