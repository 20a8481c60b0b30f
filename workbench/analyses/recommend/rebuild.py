"""Measuring the shipped knowledge from public data, and the recommender's record on it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench.analyses.compare.kept import Kept
from workbench.analyses.compare.request import Compare
from workbench.analyses.recommend import knowledge
from workbench.analyses.recommend.description import describe_table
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
from workbench.outcomes.kinds import class_cohort
from workbench.registry import ModelSpec, Registry
from workbench.system.files import atomic_write

CLAIMED_COVERAGE = 0.9


def rebuild(
    public: Path, into: Path, registry: Registry, engine: Engine, control: Control, kept: Kept | None
) -> Mapping[str, Any]:
    """Measure the shipped knowledge anew from the tables in `public`'s manifest, and return the record."""
    recipe = shipped(knowledge.RECIPE)
    largest, editions = _public_tables(public)
    tables = [sampled(data, recipe["rows"]) for data in largest.values()]
    analysis = Compare(
        sources=tuple(map(Source.of, tables)),
        models=tuple(map(ModelSpec.parse, recipe["classifiers"])),
        validation=Validation(folds=recipe["folds"]),
    )
    runs = [
        replace(analysis, seed=seed).run(registry, tables, engine, control, kept) for seed in recipe["seeds"]
    ]
    scores = [run.scores(METRIC).reset_index(drop=True) for run in runs]
    descriptions = pd.DataFrame(
        [describe_table(data, recipe["landmarkers"], registry, control).values for data in tables]
    )
    record = leave_one_out(descriptions, scores)

    names = pd.DataFrame(zip(largest, (data.name for data in tables), strict=True), columns=NAMES)
    mean_scores = _mean(scores).round(4).add_prefix(SCORE)
    write_frame(pd.concat([names, descriptions, mean_scores], axis=1), into / knowledge.TABLES)
    write_frame(editions, into / knowledge.EDITIONS)
    with atomic_write(into / knowledge.RECORD) as stream:
        stream.write(json.dumps(record, indent=2).encode() + b"\n")
    return record


def leave_one_out(descriptions: pd.DataFrame, runs: Sequence[pd.DataFrame]) -> dict[str, Any]:
    """Return the recommender's record. Each table is forecast from the others, and judged on single runs.

    Each of the `runs` has the scores of one seed, as a user would see them.
    """
    scores = _mean(runs)
    masks_of_others = [descriptions.index != row for row in descriptions.index]
    forecasts = pd.concat(
        [forecast(descriptions[others], scores[others], descriptions[~others]) for others in masks_of_others]
    )
    averages = pd.DataFrame([scores[others].mean() for others in masks_of_others])
    errors = np.hstack([(forecasts - run).abs().div(uncertainty(descriptions), axis=0) for run in runs])
    # A table's interval is as wide as the errors on the other tables ask for.
    covered = [
        np.mean(errors[~others] <= np.nanquantile(errors[others], CLAIMED_COVERAGE))
        for others in masks_of_others
    ]
    next_runs = [*runs[1:], runs[0]]
    return {
        "tables": len(descriptions),
        "classifiers": scores.shape[1],
        "recommender": _judged([(forecasts, run) for run in runs]),
        "best on average": _judged([(averages, run) for run in runs]),
        "noise floor": _judged(list(zip(runs, next_runs, strict=True))),
        "claimed coverage": CLAIMED_COVERAGE,
        "coverage": round(float(np.mean(covered)), 3),
        "interval factor": round(float(np.nanquantile(errors, CLAIMED_COVERAGE)), 3),
    }


def _judged(pairs: Sequence[tuple[pd.DataFrame, pd.DataFrame]]) -> dict[str, float]:
    """Return the mean errors over these pairs of expected and actual scores.

    Regret is the best score less that of the first pick, or of the best of the first three.
    """
    expected, actual = (np.vstack(frames) for frames in zip(*pairs, strict=True))
    best_expected_first = np.argsort(-np.nan_to_num(expected), axis=1)
    picked = np.take_along_axis(np.nan_to_num(actual), best_expected_first, axis=1)
    figures = {
        "regret": picked.max(axis=1) - picked[:, 0],
        "top-3 regret": picked.max(axis=1) - picked[:, :3].max(axis=1),
        "mean absolute error": np.abs(expected - actual),
    }
    return {name: round(float(np.nanmean(values)), 4) for name, values in figures.items()}


def _mean(runs: Sequence[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(runs).groupby(level=0).mean()


def _public_tables(public: Path) -> tuple[dict[str, Dataset], pd.DataFrame]:
    """Return each family's largest table among the papers' and the corpus, and the editions of all."""
    largest: dict[str, Dataset] = {}
    editions = []
    for file, family, target in _manifest(public / "MANIFEST.csv").itertuples(index=False):
        try:
            data = open_table(public / file, target)
            editions.append(
                {
                    "family": family,
                    "table": data.name,
                    **edition_of(class_cohort(data, "The knowledge").matrix),
                }
            )
        except Refusal:  # such as a table of sequences, or one whose outcome is a number
            continue
        if Path(file).parent.name in ("papers", "corpus") and len(data) > len(largest.get(family, ())):
            largest[family] = data
    return largest, pd.DataFrame(editions)


def _manifest(path: Path) -> pd.DataFrame:
    """Return its text as it is written. Opened as a table, `Class` and `class` would become one label."""
    try:
        return pd.read_csv(path, dtype=str, keep_default_na=False)[["file", "family", "class_column"]]
    except (OSError, ValueError, KeyError) as error:
        raise Refusal(f"'{path}' cannot be read: {explain(error)}.") from error
