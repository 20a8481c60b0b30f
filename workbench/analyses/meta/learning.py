"""Adding the user's own comparison to the recommender's knowledge."""

from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.analyses.compare_result import CompareResult
from workbench.analyses.meta.character import character_of
from workbench.analyses.meta.families import edition_of, families_of
from workbench.analyses.meta.knowledge import (
    METRIC,
    SCORE,
    Knowledge,
    own_file,
    read_frame,
    write_frame,
)
from workbench.engine import Control
from workbench.errors import Refusal
from workbench.evaluation.cohort import cohort_of
from workbench.evaluation.validation import Method
from workbench.registry import Registry
from workbench.spec import Spec
from workbench.wording import count


def add_comparison(result: CompareResult, registry: Registry, control: Control) -> str:
    """Add a run's tables and scores to the user's knowledge. Returns what was done."""
    if result.analysis.validation.method is Method.TRAINING:
        raise Refusal("Scores on the training set would mislead the recommender. Cross-validate instead.")
    known, scores = Knowledge.load(), result.scores(METRIC)
    shared = tuple(map(Spec.parse, result.analysis.steps))
    specs = [
        SCORE + str(replace(model, steps=(*shared, *model.steps)).spec) for model in result.analysis.models
    ]
    rows = (
        {row["likeness"]: row for row in read_frame(own_file()).to_dict("records")}
        if own_file().exists()
        else {}
    )
    scored = [table for table in result.tables if table.data and scores.loc[table.name].notna().any()]
    for table in scored:
        assert table.data
        matrix = cohort_of(table.data).matrix
        edition, character = (
            edition_of(matrix),
            character_of(table.data, known.recipe["landmarkers"], registry, control),
        )
        names = {
            "family": min(families_of(matrix, known.editions), default=f"own: {table.name}"),
            "table": table.name,
        }
        found = {
            spec: score
            for spec, score in zip(specs, scores.loc[table.name], strict=True)
            if not np.isnan(score)
        }
        rows[edition["likeness"]] = {
            **rows.get(edition["likeness"], {}),
            **names,
            **character.values,
            **edition,
            **found,
        }
    if not scored:
        raise Refusal("This run has no scores to add.")
    own_file().parent.mkdir(parents=True, exist_ok=True)
    write_frame(pd.DataFrame(rows.values()), own_file())
    return f"The scores on {count(len(scored), 'table')} were added to {own_file()}."
