"""Measuring the shipped knowledge from public data, and the recommender's record on it."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench.analyses.compare.kept import Kept
from workbench.analyses.compare.request import Compare
from workbench.analyses.recommend import knowledge
from workbench.analyses.recommend.character import character_of
from workbench.analyses.recommend.families import edition_of
from workbench.analyses.recommend.forecast import forecast, uncertainty
from workbench.analyses.recommend.knowledge import METRIC, NAMES, SCORE, shipped, write_frame
from workbench.data.dataset import Dataset
from workbench.data.opening import open_table
from workbench.data.sampling import sampled
from workbench.data.source import Source
from workbench.engine import Control, Engine
from workbench.errors import Refusal, explain
from workbench.evaluation.validation import Validation
from workbench.outcomes.kinds import cohort_of
from workbench.registry import ModelSpec, Registry
from workbench.system.files import atomic_write

CLAIMED_COVERAGE = 0.9


def rebuild(
    public: Path, into: Path, registry: Registry, engine: Engine, control: Control, kept: Kept | None
) -> Mapping[str, Any]:
    """Measure the shipped knowledge anew from the tables in `public`'s manifest. Returns the record."""
    recipe, (largest, editions) = shipped(knowledge.RECIPE), _public_tables(public)
    tables = [sampled(data, recipe["rows"]) for data in largest.values()]
    models, sources = tuple(map(ModelSpec.parse, recipe["classifiers"])), tuple(map(Source.of, tables))
    runs = [
        Compare(sources, models, (), seed, Validation(folds=recipe["folds"])).run(
            registry, tables, engine, control, kept
        )
        for seed in recipe["seeds"]
    ]
    scores = [run.scores(METRIC).reset_index(drop=True) for run in runs]
    characters = pd.DataFrame(
        [character_of(data, recipe["landmarkers"], registry, control).values for data in tables]
    )
    record = leave_one_out(characters, scores)

    names = pd.DataFrame(zip(largest, (data.name for data in tables), strict=True), columns=NAMES)
    write_frame(
        pd.concat([names, characters, _mean(scores).round(4).add_prefix(SCORE)], axis=1),
        into / knowledge.TABLES,
    )
    write_frame(editions, into / knowledge.EDITIONS)
    with atomic_write(into / knowledge.RECORD) as stream:
        stream.write(json.dumps(record, indent=2).encode() + b"\n")
    return record


def leave_one_out(characters: pd.DataFrame, runs: Sequence[pd.DataFrame]) -> dict[str, Any]:
    """Each table is forecast from the others, and judged on single runs, as a user would see them."""
    scores, others = _mean(runs), [characters.index != row for row in characters.index]
    ours = pd.concat([forecast(characters[rest], scores[rest], characters[~rest]) for rest in others])
    average = pd.DataFrame([scores[rest].mean() for rest in others])
    errors = np.hstack([(ours - run).abs().div(uncertainty(characters), axis=0) for run in runs])
    covered = [np.mean(errors[~rest] <= np.nanquantile(errors[rest], CLAIMED_COVERAGE)) for rest in others]
    return {
        "tables": len(characters),
        "classifiers": scores.shape[1],
        "recommender": _judged([(ours, run) for run in runs]),
        "best on average": _judged([(average, run) for run in runs]),
        "noise floor": _judged(list(zip(runs, [*runs[1:], runs[0]], strict=True))),
        "claimed coverage": CLAIMED_COVERAGE,
        "coverage": round(float(np.mean(covered)), 3),
        "interval factor": round(float(np.nanquantile(errors, CLAIMED_COVERAGE)), 3),
    }


def _judged(pairs: Sequence[tuple[pd.DataFrame, pd.DataFrame]]) -> dict[str, float]:
    """Regret is the best score less that of the first pick, or of the best of the first three."""
    expected, actual = (np.vstack(frames) for frames in zip(*pairs, strict=True))
    picked = np.take_along_axis(np.nan_to_num(actual), np.argsort(-np.nan_to_num(expected), axis=1), axis=1)
    figures = {
        "regret": picked.max(axis=1) - picked[:, 0],
        "top-3 regret": picked.max(axis=1) - picked[:, :3].max(axis=1),
        "mean absolute error": np.abs(expected - actual),
    }
    return {name: round(float(np.nanmean(values)), 4) for name, values in figures.items()}


def _mean(runs: Sequence[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(runs).groupby(level=0).mean()


def _public_tables(public: Path) -> tuple[dict[str, Dataset], pd.DataFrame]:
    """Each family's largest table among the papers' and the corpus, and the editions of all."""
    largest: dict[str, Dataset] = {}
    editions = []
    for file, family, target in _manifest(public / "MANIFEST.csv").itertuples(index=False):
        try:
            data = open_table(public / file, target)
            editions.append({"family": family, "table": data.name, **edition_of(cohort_of(data).matrix)})
        except Refusal:  # such as a table of sequences
            continue
        if Path(file).parent.name in ("papers", "corpus") and len(data) > len(largest.get(family, ())):
            largest[family] = data
    return largest, pd.DataFrame(editions)


def _manifest(path: Path) -> pd.DataFrame:
    """Returns its cells as they are written. Opened as a table, `Class` and `class` would become one label."""
    try:
        return pd.read_csv(path, dtype=str, keep_default_na=False)[["file", "family", "class_column"]]
    except (OSError, ValueError, KeyError) as error:
        raise Refusal(f"'{path}' cannot be read: {explain(error)}.") from error
