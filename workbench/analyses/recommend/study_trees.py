"""The comparative study's meta-model: a tree for each classifier, from the measures to Good, Regular or Poor."""

from dataclasses import dataclass
from typing import Self

import pandas as pd

from workbench.analyses.classify.request import Classify
from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.recommend.forecast import GRADES, POOR, grades
from workbench.analyses.recommend.knowledge import METRIC
from workbench.analyses.recommend.result import Recommendation
from workbench.complexity import MEASURES
from workbench.data.dataset import Dataset
from workbench.data.schema import Column, Kind, Role, Schema
from workbench.data.source import Source
from workbench.engine import Control
from workbench.evaluation.validation import Method, Validation
from workbench.registry import ModelSpec, Registry, TreeView


@dataclass(frozen=True, eq=False)
class StudyTree:
    training: ClassifyResult
    """The tree of all the tables, tested on those same tables."""
    left_out: ClassifyResult
    """Each table graded by a tree that never saw it."""

    @classmethod
    def grow(
        cls, measures: pd.DataFrame, graded: pd.Series, tree: str, registry: Registry, control: Control
    ) -> Self:
        """Return the tree that learns each table's grade from its measures. `tree` is the learner's SPEC."""
        inputs = [Column(name, Kind.NUMERIC) for name in measures]
        target = Column("grade", Kind.NOMINAL, GRADES, Role.TARGET)
        frame = measures.assign(grade=pd.Categorical(graded, GRADES)).reset_index(drop=True)
        data = Dataset("known tables", frame, Schema((*inputs, target)))

        def tested_by(method: Method) -> ClassifyResult:
            analysis = Classify(Source(""), (ModelSpec.parse(tree),), validation=Validation(method))
            return analysis.run(registry, data, control=control, final=False)

        return cls(training=tested_by(Method.TRAINING), left_out=tested_by(Method.LEAVE_ONE_OUT))

    @property
    def view(self) -> TreeView:
        """The nodes of the tree of all the tables."""
        return next(view for view in self.training.models[0].views if isinstance(view, TreeView))

    def score(self, result: ClassifyResult) -> float:
        """Return the balanced accuracy of one of its two runs."""
        return result.metrics(result.models[0])[METRIC]

    def grade(self, measures: pd.Series) -> str:
        """Return the grade for a table with these measures, or no text if the tree could not be grown."""
        model = self.training.models[0].model
        if model is None:
            return ""
        names = [column.name for column in self.training.data.schema.inputs]
        one_row = measures[names].to_numpy(float, copy=True)[None]
        return GRADES[model.predict(one_row).classes[0]]


def models_with_trees(result: Recommendation) -> list[str]:
    """Return the SPECs of the shipped classifiers. A model of the user's has too few tables for a tree."""
    return [spec for spec in result.ranking.index if spec in result.knowledge.recipe["classifiers"]]


def study_tree(result: Recommendation, spec: str, registry: Registry, control: Control) -> StudyTree:
    """Return the tree that grades one classifier, grown on the shipped tables."""
    known = result.knowledge
    # A grade is a place among all the classifiers, which were not all tried on the user's tables.
    is_shipped = ~known.is_added
    graded = grades(known.scores.loc[is_shipped, models_with_trees(result)])[spec]
    measures = known.descriptions.loc[is_shipped, list(MEASURES)]
    return StudyTree.grow(measures, graded, known.recipe["tree"], registry, control)


def tree_grade(tree: StudyTree, result: Recommendation) -> str:
    """Return the tree's grade for the table. It only compares classifiers, so without a signal it is Poor."""
    return tree.grade(result.character) if result.signal else POOR
