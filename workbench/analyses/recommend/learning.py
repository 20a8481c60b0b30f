"""Adding the user's own comparison to the recommender's knowledge."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

import pandas as pd

from workbench.analyses.compare.request import Compare
from workbench.analyses.compare.result import CompareResult
from workbench.analyses.recommend.added_models import is_baseline
from workbench.analyses.recommend.description import MOST_ROWS, describe_table
from workbench.analyses.recommend.families import edition_of, families_of
from workbench.analyses.recommend.knowledge import (
    ADDED,
    METRIC,
    SCORE,
    Knowledge,
    read_additions,
    write_additions,
)
from workbench.data.dataset import Dataset
from workbench.data.sampling import sampled
from workbench.data.source import Source
from workbench.engine import Control
from workbench.errors import Refusal
from workbench.evaluation.validation import Method, Validation
from workbench.notation.spec import Spec
from workbench.outcomes.kinds import cohort_of, require_classes
from workbench.registry import ModelSpec, Registry
from workbench.wording import count


def check_learnable(tables: Iterable[Dataset]) -> None:
    """Refuse tables whose scores the knowledge cannot hold."""
    for data in tables:
        require_classes(data, "Adding to the knowledge")


def add_comparison(result: CompareResult, registry: Registry, control: Control) -> str:
    """Add a run's tables and scores to the user's knowledge, and return what was done."""
    check_learnable(result.datasets)
    validation = result.analysis.validation
    if validation.method is Method.TRAINING:
        raise Refusal("Scores on the training set would mislead the recommender. Cross-validate instead.")
    known = Knowledge.load()
    editions = known.editions
    now = datetime.now().isoformat()
    rows = []
    measured_again = False
    for table, (_, all_scores) in zip(result.tables, result.scores(METRIC).iterrows(), strict=True):
        scores = _by_spec(result, all_scores)
        if table.data is None or scores.empty:
            continue
        if not _is_comparable(validation, table.data, known):
            scores = _measured_as_known(table.data, scores.index, known, registry, control)
            measured_again = True
        edition = _edition(table.name, table.data, editions)
        editions = pd.concat([editions, pd.DataFrame([edition])], ignore_index=True)
        description = describe_table(table.data, known.recipe["landmarkers"], registry, control)
        rows.append({ADDED: now, **edition, **description.values, **scores.add_prefix(SCORE)})
    if not rows:
        raise Refusal(
            "This run has no scores to add. A baseline's are left out, since they are always chance."
        )
    write_additions(pd.concat([read_additions(), pd.DataFrame(rows)], ignore_index=True))

    done = f"The scores on {count(len(rows), 'table')} were added to the knowledge."
    if measured_again:
        done += " They were measured again as the known ones were, so that they compare."
    return f"{done} To undo it, press 'What you added' or run: workbench knowledge --undo"


def _edition(name: str, data: Dataset, editions: pd.DataFrame) -> dict[str, str]:
    """Return what the table is recognised by, with the known family that it belongs to or else a new one."""
    matrix = cohort_of(data).matrix
    edition = edition_of(matrix)
    new_family = f"own: {name} ({edition['likeness'][:4]})"  # unrelated tables may have the same name
    return edition | {"family": min(families_of(matrix, editions), default=new_family), "table": name}


def _by_spec(result: CompareResult, scores: pd.Series) -> pd.Series:
    """Return a table's scores but for the baseline's, each under a SPEC that includes the run's shared steps."""
    shared = tuple(map(Spec.parse, result.analysis.steps))
    by_spec = {
        str(replace(model, steps=(*shared, *model.steps)).spec): score
        for model, configured, score in zip(result.analysis.models, result.models, scores, strict=True)
        if not is_baseline(configured)
    }
    return pd.Series(by_spec, dtype=float).dropna()


def _is_comparable(validation: Validation, data: Dataset, known: Knowledge) -> bool:
    """Return whether every row was tested, by models that had about as many rows as the landmarkers have."""
    has_enough_folds = validation.method is Method.K_FOLD and validation.folds >= known.recipe["folds"]
    return has_enough_folds and len(data) <= MOST_ROWS


def _measured_as_known(
    data: Dataset, specs: pd.Index, known: Knowledge, registry: Registry, control: Control
) -> pd.Series:
    """Return the models' scores by the validation that the shipped scores come from."""
    sample = sampled(data, MOST_ROWS)
    models = tuple(map(ModelSpec.parse, specs))
    analysis = Compare((Source.of(sample),), models, validation=Validation(folds=known.recipe["folds"]))
    scores = analysis.run(registry, [sample], control=control).scores(METRIC).iloc[0]
    return scores.set_axis(specs).dropna()
