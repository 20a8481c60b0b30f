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

TABLES = "tables.csv"
EDITIONS = "editions.csv"
RECIPE = "recipe.json"
RECORD = "record.json"
METRIC = "balanced_accuracy"
NAMES = ["family", "table"]
MARKS = ["likeness", "moments"]
"""The columns by which an edition of a table is recognised."""
LANDMARK = "landmark "
"""Before a landmarker's name, it heads the column of its balanced accuracies."""
SCORE = "score "
"""Before a classifier's SPEC, it heads the column of its balanced accuracies."""
ADDED = "added"
"""It heads the column that tells when a row of the user's was added. The rows of one addition share that time."""
TEXT_COLUMNS = [*NAMES, *MARKS, ADDED]


@dataclass(frozen=True, eq=False)
class Knowledge:
    tables: pd.DataFrame
    """A row for each known table, with its names, its description and its scores."""
    editions: pd.DataFrame
    """Each known file's family, and what it is recognised by."""
    recipe: Mapping[str, Any]
    """How the shipped scores were measured: the classifiers, landmarkers, folds and seeds."""
    record: Mapping[str, Any]
    """How well the recommender did on the shipped tables, each left out in turn."""
    added_count: int = 0
    """How many of the tables are the user's. They come last."""

    @classmethod
    def load(cls) -> "Knowledge":
        """Return the shipped knowledge, together with what the user has added."""
        tables = read_frame(resource("knowledge", TABLES))
        editions = read_frame(resource("knowledge", EDITIONS))
        # A table may have been added several times. Of each of its values, the latest counts.
        added = read_additions().groupby("likeness", sort=False, as_index=False).last()
        if len(added):
            editions = pd.concat([editions, added[editions.columns]], ignore_index=True)
            tables = pd.concat([tables, added.drop(columns=[*MARKS, ADDED])], ignore_index=True)
        return cls(tables, editions, shipped(RECIPE), shipped(RECORD), len(added))

    @property
    def is_added(self) -> np.ndarray:
        """Whether each table is one of the user's."""
        return np.arange(len(self.tables)) >= len(self.tables) - self.added_count

    @property
    def descriptions(self) -> pd.DataFrame:
        """The values of each table's `TableDescription`."""
        return self.tables.drop(columns=[*NAMES, *(SCORE + spec for spec in self.scores)])

    @property
    def scores(self) -> pd.DataFrame:
        """A column for each classifier, by its SPEC."""
        columns = [name for name in self.tables if name.startswith(SCORE)]
        return self.tables[columns].rename(columns=lambda name: name.removeprefix(SCORE))

    def without(self, families: Set[str]) -> "Knowledge":
        """Return the knowledge without the tables of these families."""
        is_kept = ~self.tables["family"].isin(families)
        tables = self.tables[is_kept].reset_index(drop=True)
        return replace(self, tables=tables, added_count=int(is_kept[self.is_added].sum()))


def shipped(name: str) -> dict[str, Any]:
    """Return the shipped `RECIPE` or `RECORD`."""
    return json.loads(resource("knowledge", name).read_bytes())


def additions_file() -> Path:
    return user_folder() / "knowledge.csv"


def read_additions() -> pd.DataFrame:
    """Return what the user added, with a row for each table of each addition, the oldest first."""
    if not additions_file().exists():
        return pd.DataFrame(columns=TEXT_COLUMNS, dtype="str")
    additions = read_frame(additions_file())
    # An older file does not tell when its rows were added.
    additions[ADDED] = additions[ADDED].fillna("") if ADDED in additions else ""
    return additions


def write_additions(additions: pd.DataFrame) -> None:
    """Write the rows and the models that have a score. With none left, the file goes."""
    scores = additions.filter(regex=f"^{SCORE}")
    kept = additions[scores.notna().any(axis=1)].drop(columns=scores.columns[scores.isna().all()])
    if kept.empty:
        additions_file().unlink(missing_ok=True)
        return
    additions_file().parent.mkdir(parents=True, exist_ok=True)
    write_frame(kept, additions_file())


def read_frame(path: Path) -> pd.DataFrame:
    texts = dict.fromkeys(TEXT_COLUMNS, "str")
    try:
        frame = pd.read_csv(path, dtype=texts, keep_default_na=False, na_values=[""])
        # A name that a spreadsheet would take for a formula was written behind an apostrophe.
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
