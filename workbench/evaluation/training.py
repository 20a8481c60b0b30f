"""Tuning, recalibrating and fixing the decision rule. All three use only folds inside the training rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.errors import Refusal, Stopped
from workbench.evaluation.folds import Split, stratified_folds
from workbench.evaluation.model import Model, fit_model
from workbench.evaluation.policy import Policy, recalibrated
from workbench.evaluation.preparation import Preparer
from workbench.evaluation.scores import Scores, Tested
from workbench.registry import Configured


@dataclass(frozen=True, eq=False)
class Search:
    scores: np.ndarray
    """Each cell's score on the inner folds; NaN if it was not drawn, or failed."""

    @property
    def best(self) -> int:
        """The first of the best."""
        return int(np.nan_to_num(self.scores, nan=-np.inf).round(12).argmax())


class Trainer:
    """Trains models on one fold."""

    def __init__(self, fold: Preparer) -> None:
        self.fold, self.table = fold, fold.original.train

    def train(self, model: Configured) -> tuple[Model, np.ndarray, Search | None]:
        """The model, the fold's test rows prepared for it, and what its tuning found."""
        inner, search = InnerFolds(self.fold, model.options.inner_folds), None
        if model.cells:
            search = self._search(model, inner)
            model = replace(model, settings=model.cells[search.best].settings)
        fitted, test = fit_model(self.fold, model)
        needs_scores = model.recalibrates or model.options.rule == "sensitivity"
        scores = inner.scores([model])[0] if needs_scores else np.empty(0)
        if isinstance(scores, Exception):
            raise scores
        return replace(fitted, policy=self._policy(model, fitted.policy, scores)), test, search

    def _search(self, model: Configured, inner: "InnerFolds") -> Search:
        options, tried = model.options, np.arange(len(model.cells))
        if options.search and options.search.id == "random":
            tried = np.sort(np.random.default_rng(self.fold.seed).permutation(tried)[: options.draws])
        cells = [replace(model, settings=model.cells[cell].settings) for cell in tried]
        outcomes, found = inner.scores(cells), np.full(len(model.cells), np.nan)
        for position, cell, scores in zip(tried, cells, outcomes, strict=True):
            if not isinstance(scores, Exception):
                prediction = self._policy(cell, inner.policies[cell], scores).apply(scores)
                found[position] = Scores(inner.tested, prediction).metric(
                    options.tune_by, self.table.positive
                )
        return Search(found)

    def _policy(self, model: Configured, plain: Policy, scores: np.ndarray) -> Policy:
        policy = recalibrated(scores, self.table) if model.recalibrates else plain
        if model.options.rule == "balanced":
            return policy.balanced(self.table.class_shares())
        if model.options.rule == "sensitivity":
            return policy.reaching(model.options.sensitivity, scores, self.table)
        return policy


class InnerFolds:
    """Folds of a fold's training rows. They keep groups together, and refit the steps."""

    def __init__(self, outer: Preparer, folds: int) -> None:
        self._outer, self._table, self._folds = outer, outer.original.train, folds
        self.policies: dict[Configured, Policy] = {}
        """Each scored model's plain policy."""

    @cached_property
    def _tests(self) -> list[np.ndarray]:
        rng = np.random.default_rng(self._outer.seed)
        tests = stratified_folds(self._table.y, self._table.groups, self._folds, rng)
        if len(tests) < 2:
            raise Refusal("Tuning and recalibrating need at least two rows, or groups, to train on.")
        return tests

    @cached_property
    def tested(self) -> Tested:
        rows = np.arange(len(self._table))
        fold = np.empty_like(rows)
        for number, test in enumerate(self._tests):
            fold[test] = number
        return Tested(rows, fold, np.zeros_like(rows), self._table.y)

    def scores(self, models: list[Configured]) -> list[np.ndarray | Exception]:
        """Each model's out-of-fold scores for every training row, or why it failed."""
        table, outer = self._table, self._outer
        found: list[np.ndarray | Exception] = [np.empty((len(table), len(table.classes))) for _ in models]
        for test in self._tests:
            fold = Preparer(table.take(Split(test).train(len(table))), table.X[test], outer.seed, outer.stop)
            for position, (model, scores) in enumerate(zip(models, found, strict=True)):
                outer.stop.check()
                try:
                    if not isinstance(scores, Exception):
                        fitted, prepared = fit_model(fold, model)
                        scores[test], self.policies[model] = fitted.scores(prepared), fitted.policy
                except Stopped:
                    raise
                except Exception as error:  # one cell's failure leaves the others to choose from
                    found[position] = error
        return found
