"""The comparative study's meta-model: a tree for each classifier, from the measures to Good, Regular or Poor."""

from dataclasses import dataclass

import pandas as pd

from workbench.analyses.classify.request import Classify
from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.recommend.forecast import GRADES, grades
from workbench.analyses.recommend.request import Recommendation
from workbench.complexity import MEASURES
from workbench.data.dataset import Dataset
from workbench.data.schema import Column, Kind, Role, Schema
from workbench.data.source import Source
from workbench.engine import Control
from workbench.evaluation.validation import Method, Validation
from workbench.registry import ModelSpec, Registry


@dataclass(frozen=True, eq=False)
class StudyTree:
    training: ClassifyResult
    left_out: ClassifyResult
    """Each table graded by a tree that never saw it."""

    @classmethod
    def grow(
        cls, measures: pd.DataFrame, graded: pd.Series, tree: str, registry: Registry, control: Control
    ) -> "StudyTree":
        columns = (
            *(Column(name, Kind.NUMERIC) for name in measures),
            Column("grade", Kind.NOMINAL, GRADES, Role.TARGET),
        )
        frame = measures.assign(grade=pd.Categorical(graded, GRADES)).reset_index(drop=True)
        data = Dataset("known tables", frame, Schema(columns))
        analyses = (
            Classify(Source(""), (ModelSpec.parse(tree),), validation=Validation(method))
            for method in (Method.TRAINING, Method.LEAVE_ONE_OUT)
        )
        return cls(*(analysis.run(registry, data, control=control, final=False) for analysis in analyses))

    def score(self, result: ClassifyResult) -> float:
        return result.metrics(result.models[0])["balanced_accuracy"]

    def grade(self, measures: pd.Series) -> str:
        model = self.training.models[0].model
        row = measures[[column.name for column in self.training.data.schema.inputs]].to_numpy(float)
        return GRADES[model.predict(row[None].copy()).classes[0]] if model else ""


def models_with_trees(result: Recommendation) -> list[str]:
    """Returns the SPECs of the shipped classifiers. A model of the user's has too few tables for a tree."""
    return [spec for spec in result.ranking.index if spec in result.knowledge.recipe["classifiers"]]


def study_tree(result: Recommendation, spec: str, registry: Registry, control: Control) -> StudyTree:
    known = result.knowledge
    # A grade is a place among all the classifiers, which were not all tried on the user's tables.
    is_shipped = ~known.is_added
    graded = grades(known.scores.loc[is_shipped, models_with_trees(result)])[spec]
    measures = known.characters.loc[is_shipped, list(MEASURES)]
    return StudyTree.grow(measures, graded, known.recipe["tree"], registry, control)


def tree_grade(tree: StudyTree, result: Recommendation) -> str:
    """Returns the tree's grade for the table. It only compares classifiers, so without a signal it is Poor."""
    return tree.grade(result.character) if result.signal else GRADES[-1]
