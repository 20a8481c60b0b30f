"""The comparative study's last step: trees that grade each model from the complexity of the tables."""

import pandas as pd

from workbench.analyses.compare.result import CompareResult
from workbench.analyses.recommend.forecast import grades
from workbench.analyses.recommend.study_trees import StudyTree
from workbench.analyses.study.findings import Findings
from workbench.complexity import measure
from workbench.data.notices import failure, note
from workbench.engine import Control
from workbench.outcomes.kinds import class_cohort
from workbench.registry import Registry

FEWEST_GRADED = 6
"""A tree needs two tables in each of two leaves, with some to spare for leaving out."""


def measure_tables(
    result: CompareResult, names: list[str], findings: Findings, control: Control
) -> pd.DataFrame:
    """Record and return the complexity measures, with a row for each table that was run, under its name."""
    measures = {}
    for done, (name, table) in enumerate(zip(names, result.tables, strict=True)):
        control.progress(done, len(names), "measuring complexity")
        if table.data is not None:
            matrix = class_cohort(table.data, "Measuring complexity").matrix
            measures[name] = measure(matrix, result.analysis.seed, control.stop).values
            findings.record(measures[name], table=name)
    return pd.DataFrame(measures).T


def grow_trees(
    measures: pd.DataFrame,
    merits: pd.DataFrame,
    findings: Findings,
    *,
    tree_spec: str,
    registry: Registry,
    control: Control,
) -> None:
    """Record a tree for each model, and how well it grades. `merits` has the models' scores, higher being better."""
    if len(merits) < FEWEST_GRADED:
        findings.notices.append(failure(f"The grading trees need at least {FEWEST_GRADED} tables."))
        return
    fits = {}
    for spec, graded in grades(merits).items():
        label = findings.label(spec)
        if graded.nunique() < 2:
            findings.notices.append(note(f"{label} has the same grade on every table, so it gets no tree."))
            continue
        tree = StudyTree.grow(measures.loc[merits.index], graded, tree_spec, registry, control)
        findings.trees[label] = tree
        fits[spec] = {
            "tree, training": tree.score(tree.training),
            "tree, left out": tree.score(tree.left_out),
        }
        findings.record(fits[spec], spec=spec)
    findings.record(pd.DataFrame(fits).mean(axis=1).to_dict())
