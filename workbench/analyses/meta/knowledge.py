"""The known tables: what each is like, and how each classifier scored on it. It holds no patient's row."""

import json
from collections.abc import Mapping, Set
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.bundled import resource
from workbench.data.formats.delimited import defuse
from workbench.errors import Refusal, explain
from workbench.files import atomic_write
from workbench.folders import user_folder

TABLES, EDITIONS, RECIPE, RECORD = "tables.csv", "editions.csv", "recipe.json", "record.json"
METRIC = "balanced_accuracy"
NAMES = ["family", "table"]
SCORE = "score "
"""Before a classifier's SPEC, it heads the column of its balanced accuracies."""


@dataclass(frozen=True, eq=False)
class Knowledge:
    tables: pd.DataFrame
    editions: pd.DataFrame
    """Each known file's family, and what it is recognised by."""
    recipe: Mapping[str, Any]
    record: Mapping[str, Any]
    """How well the recommender did on the shipped tables, each left out in turn."""
    own: int = 0
    """How many of the tables are the user's."""

    @classmethod
    def load(cls) -> "Knowledge":
        tables, editions = (read_frame(resource("knowledge", name)) for name in (TABLES, EDITIONS))
        own = read_frame(own_file()) if own_file().exists() else tables[:0].assign(likeness="", moments="")
        editions = pd.concat([editions, own[editions.columns]], ignore_index=True)
        tables = pd.concat([tables, own.drop(columns=["likeness", "moments"])], ignore_index=True)
        return cls(tables, editions, shipped(RECIPE), shipped(RECORD), len(own))

    @property
    def characters(self) -> pd.DataFrame:
        return self.tables.drop(columns=[*NAMES, *(SCORE + spec for spec in self.scores)])

    @property
    def scores(self) -> pd.DataFrame:
        """A column for each classifier, by its SPEC."""
        columns = [name for name in self.tables if name.startswith(SCORE)]
        return self.tables[columns].rename(columns=lambda name: name.removeprefix(SCORE))

    def without(self, families: Set[str]) -> "Knowledge":
        return replace(self, tables=self.tables[~self.tables["family"].isin(families)].reset_index(drop=True))


def shipped(name: str) -> dict[str, Any]:
    return json.loads(resource("knowledge", name).read_bytes())


def own_file() -> Path:
    return user_folder() / "knowledge.csv"


def read_frame(path: Path) -> pd.DataFrame:
    texts = dict.fromkeys([*NAMES, "likeness", "moments"], "str")
    try:
        frame = pd.read_csv(path, dtype=texts, keep_default_na=False, na_values=[""])
        frame[NAMES] = frame[NAMES].apply(lambda names: names.str.removeprefix("'"))
        return frame.astype({name: float for name in frame if name not in texts})
    except (OSError, ValueError, KeyError) as error:
        raise Refusal(
            f"The knowledge in '{path}' cannot be read: {explain(error)}. Mend or delete it."
        ) from error


def write_frame(frame: pd.DataFrame, path: Path) -> None:
    safe = frame.assign(**{name: frame[name].map(defuse) for name in NAMES})
    with atomic_write(path) as stream:
        stream.write(safe.to_csv(index=False, float_format="%.5g", lineterminator="\n").encode())
