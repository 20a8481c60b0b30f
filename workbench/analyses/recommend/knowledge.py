"""The known tables: what each is like, and how each classifier scored on it. It holds no patient's row."""

import json
from collections.abc import Mapping, Set
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench.data.values.spelling import defuse
from workbench.errors import Refusal, explain
from workbench.system.bundled import resource
from workbench.system.files import atomic_write
from workbench.system.folders import user_folder

TABLES, EDITIONS, RECIPE, RECORD = "tables.csv", "editions.csv", "recipe.json", "record.json"
METRIC = "balanced_accuracy"
NAMES = ["family", "table"]
SCORE = "score "
"""Before a classifier's SPEC, it heads the column of its balanced accuracies."""
ADDED = "added"
"""Heads the column that tells when a row of the user's was added. The rows of one addition share that time."""


@dataclass(frozen=True, eq=False)
class Knowledge:
    tables: pd.DataFrame
    editions: pd.DataFrame
    """Each known file's family, and what it is recognised by."""
    recipe: Mapping[str, Any]
    record: Mapping[str, Any]
    """How well the recommender did on the shipped tables, each left out in turn."""
    own: int = 0
    """How many of the tables are the user's. They come last."""

    @classmethod
    def load(cls) -> "Knowledge":
        tables, editions = (read_frame(resource("knowledge", name)) for name in (TABLES, EDITIONS))
        # A table may have been added several times. Of each of its values, the latest counts.
        added = read_additions().groupby("likeness", sort=False, as_index=False).last()
        if len(added):
            editions = pd.concat([editions, added[editions.columns]], ignore_index=True)
            tables = pd.concat(
                [tables, added.drop(columns=["likeness", "moments", ADDED])], ignore_index=True
            )
        return cls(tables, editions, shipped(RECIPE), shipped(RECORD), len(added))

    @property
    def is_added(self) -> np.ndarray:
        """Whether each table is one of the user's."""
        return np.arange(len(self.tables)) >= len(self.tables) - self.own

    @property
    def characters(self) -> pd.DataFrame:
        return self.tables.drop(columns=[*NAMES, *(SCORE + spec for spec in self.scores)])

    @property
    def scores(self) -> pd.DataFrame:
        """A column for each classifier, by its SPEC."""
        columns = [name for name in self.tables if name.startswith(SCORE)]
        return self.tables[columns].rename(columns=lambda name: name.removeprefix(SCORE))

    def without(self, families: Set[str]) -> "Knowledge":
        kept = ~self.tables["family"].isin(families)
        return replace(
            self, tables=self.tables[kept].reset_index(drop=True), own=int(kept[self.is_added].sum())
        )


def shipped(name: str) -> dict[str, Any]:
    return json.loads(resource("knowledge", name).read_bytes())


def own_file() -> Path:
    return user_folder() / "knowledge.csv"


def read_additions() -> pd.DataFrame:
    """Returns what the user added, with a row for each table of each addition, the oldest first."""
    if not own_file().exists():
        return pd.DataFrame(columns=[*NAMES, "likeness", "moments", ADDED], dtype="str")
    additions = read_frame(own_file())
    return additions.assign(**{ADDED: additions[ADDED].fillna("") if ADDED in additions else ""})


def write_additions(additions: pd.DataFrame) -> None:
    """Keeps the rows and the models that have a score. With none left, the file goes."""
    scores = additions.filter(regex=f"^{SCORE}")
    kept = additions[scores.notna().any(axis=1)].drop(columns=scores.columns[scores.isna().all()])
    if kept.empty:
        own_file().unlink(missing_ok=True)
        return
    own_file().parent.mkdir(parents=True, exist_ok=True)
    write_frame(kept, own_file())


def read_frame(path: Path) -> pd.DataFrame:
    texts = dict.fromkeys([*NAMES, "likeness", "moments", ADDED], "str")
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
