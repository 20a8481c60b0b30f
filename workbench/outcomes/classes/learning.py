"""How a model learns classes."""

from collections.abc import Callable, Hashable
from dataclasses import replace

import numpy as np

from workbench.data.matrix import Matrix
from workbench.evaluation.outcome import Learning
from workbench.evaluation.preparation import Preparer
from workbench.evaluation.records import HeldOut
from workbench.outcomes.classes.correction import needs_correction
from workbench.outcomes.classes.deciding import chosen_policy
from workbench.outcomes.classes.model import ClassModel, answering_method, fit_classifier
from workbench.outcomes.classes.policy import ClassPrediction
from workbench.outcomes.classes.question import ClassQuestion
from workbench.registry import Classifier, Configured

OF_ONE_CLASS = ("sensitivity", "specificity", "ppv", "npv", "f1", "auc")
"""The scores that change with the positive class."""


class ClassLearning(ClassQuestion, Learning[ClassModel]):
    model_kind = Classifier

    def with_defaults(self, model: Configured) -> Configured:
        return model

    def adapted_to_estimator(self, fold: Preparer, model: Configured) -> Configured:
        estimator = model.make(fold.context(fold.for_model(model).train))
        method = answering_method(estimator)
        return model if method == model.answers_by else model.answering_by(method)

    def fit(self, fold: Preparer, model: Configured) -> tuple[ClassModel, np.ndarray]:
        return fit_classifier(fold, model)

    def predict_held_out(self, model: Configured, held_out: HeldOut, table: Matrix) -> ClassPrediction:
        policy = chosen_policy(
            model,
            table,
            learned_shares=held_out.prior,
            held_out=lambda: held_out,
            recalibrates=model.recalibrates or needs_correction(model, table),
        )
        return policy.apply(held_out.answers)

    def learn_from_inner_folds(
        self,
        fitted: ClassModel,
        model: Configured,
        table: Matrix,
        held_out: Callable[[], HeldOut],
        *,
        is_only_fit: bool,
    ) -> ClassModel:
        corrects = self.corrects_risks and fitted.estimator is not None and needs_correction(model, table)
        policy = chosen_policy(
            model,
            table,
            learned_shares=fitted.prior,
            held_out=held_out,
            recalibrates=model.recalibrates or corrects,
        )
        return replace(fitted, policy=policy)

    def fitted_for(self, model: Configured) -> Hashable:
        options = model.options
        is_one_sided = options.rule == "sensitivity" or (
            bool(options.tune) and options.tune_by in OF_ONE_CLASS
        )
        return self.positive if is_one_sided else None
