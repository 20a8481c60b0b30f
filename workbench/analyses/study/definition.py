"""A published study as data: its tables, the ordinary analyses that repeat it, and the figures that it printed."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from workbench.analyses.study.parts import PARTS, Part
from workbench.analyses.study.places import Place, StudyTable
from workbench.analyses.study.published import Published
from workbench.data.reading import limits
from workbench.errors import Refusal, explain
from workbench.outcomes.kinds import ALL_METRICS
from workbench.system.field_types import check_fields
from workbench.wording import suggestion

MOST_BYTES = 16_000_000


@dataclass(frozen=True)
class Study:
    path: Path
    """The file that it was read from."""
    title: str
    citation: str
    about: str
    metric: str
    """The score that its models are ranked, graded and tested by, or nothing for the outcome's usual one."""
    tables: Mapping[str, StudyTable]
    parts: tuple[Part, ...]
    published: tuple[Published, ...]

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            limits.check(path.stat().st_size, MOST_BYTES, "bytes")
            study = cls._from_json(json.loads(path.read_bytes()), path)
            study._check()
        except Exception as error:  # whatever goes wrong in making sense of a file is the file's fault
            reason = f"It lacks {error}." if isinstance(error, KeyError) else explain(error)
            raise Refusal(f"'{path.name}' could not be read as a study. {reason}") from None
        return study

    def places(self, folder: Path | None) -> dict[str, Place]:
        """Return where each table is, by its name."""
        return {name: table.place(folder) for name, table in self.tables.items()}

    @property
    def introduction(self) -> list[str]:
        """Its citation and what it is about, as far as it has them."""
        return list(filter(None, [self.citation, self.about]))

    @classmethod
    def _from_json(cls, record: dict[str, Any], path: Path) -> Self:
        return cls(
            path=path,
            title=record["title"],
            citation=record.get("citation", ""),
            about=record.get("about", ""),
            metric=record.get("metric", ""),
            tables={name: StudyTable(**table) for name, table in record["tables"].items()},
            parts=tuple(map(_part, record["analyses"])),
            published=tuple(map(Published.from_json, record.get("published", []))),
        )

    def _check(self) -> None:
        check_fields(self, deep=True)
        if self.metric:
            _check_among(self.metric, ALL_METRICS)
        for part in self.parts:
            for source in part.sources:
                _check_among(source.path, self.tables)


def _part(record: dict[str, Any]) -> Part:
    by_kind = {part.blank.kind: part for part in PARTS}
    _check_among(record["kind"], by_kind)
    return by_kind[record["kind"]].from_json(record)


def _check_among(name: str, known: Collection[str]) -> None:
    if name not in known:
        raise Refusal(f"There is no '{name}'. {suggestion(name, known)}")
