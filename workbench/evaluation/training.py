"""Tuning, recalibrating and fixing the decision rule. All three use only folds inside the training rows."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.errors import Refusal, Stopped
from workbench.evaluation.folds import Split, stratified_folds
from workbench.evaluation.model import Model, as_made, fit_model
from workbench.evaluation.preparation import Preparer
from workbench.outcomes.classes.correction import needs_correction
from workbench.outcomes.classes.metrics import METRICS
from workbench.outcomes.classes.policy import Policy, recalibrated
from workbench.outcomes.classes.scores import Scores, Tested
from workbench.registry import Configured


@dataclass(frozen=True, eq=False)
class Search:
    scores: np.ndarray
    """Each cell's score on the inner folds; NaN if it was not drawn, or failed."""
    higher_is_better: bool = True

    @property
    def best(self) -> int:
        """The first of the best."""
        merits = self.scores if self.higher_is_better else -self.scores
        return int(np.where(np.isnan(merits), -np.inf, merits.round(12)).argmax())


class HeldOut(NamedTuple):
    """What a model made of the inner folds."""

    scores: np.ndarray
    """Its out-of-fold scores, for every training row."""
    shares: np.ndarray
    """The class shares that it learned from, as the mean over the folds."""


class Trainer:
    """Trains models on one fold."""

    def __init__(self, fold: Preparer, corrects: bool = True) -> None:
        """Without `corrects`, risks are left for the ensemble that these models are members of to correct."""
        self.fold = fold
        self.table = fold.original.train
        self._corrects = corrects

    def train(self, model: Configured) -> tuple[Model, np.ndarray, Search | None]:
        """The model, the fold's test rows prepared for it, and what its tuning found."""
        model = as_made(self.fold, model)
        inner = InnerFolds(self.fold, model.options.inner_folds)
        search = None
        held_out = None
        if model.cells:
            search, held_out = self._search(model, inner)
            model = replace(model, settings=model.cells[search.best].settings)
        fitted, test = fit_model(self.fold, model)
        corrects = self._corrects and fitted.estimator is not None and needs_correction(model, self.table)
        recalibrates = model.recalibrates or corrects
        scores = np.empty(0)
        if recalibrates or model.options.rule == "sensitivity":
            held_out = held_out or inner.predict([model])[0]
            if isinstance(held_out, Exception):
                raise held_out
            scores = held_out.scores
        policy = self._policy(model, fitted.shares, scores, recalibrates)
        return replace(fitted, policy=policy), test, search

    def _search(self, model: Configured, inner: "InnerFolds") -> tuple[Search, HeldOut | Exception | None]:
        """Each cell's score, and the best cell's predictions."""
        options = model.options
        tried = np.arange(len(model.cells))
        if options.search and options.search.id == "random":
            tried = np.sort(np.random.default_rng(self.fold.seed).permutation(tried)[: options.draws])
        cells = [replace(model, settings=model.cells[position].settings) for position in tried]
        outcomes = dict(zip(tried.tolist(), inner.predict(cells), strict=True))
        cell_scores = np.full(len(model.cells), np.nan)
        for cell, (position, held_out) in zip(cells, outcomes.items(), strict=True):
            if isinstance(held_out, HeldOut):
                recalibrates = cell.recalibrates or needs_correction(cell, self.table)
                policy = self._policy(cell, held_out.shares, held_out.scores, recalibrates)
                scores = Scores(inner.tested, policy.apply(held_out.scores))
                cell_scores[position] = scores.metric(options.tune_by, self.table.positive)
        search = Search(cell_scores, METRICS[options.tune_by].higher_is_better)
        return search, outcomes.get(search.best)

    def _policy(
        self, model: Configured, learned_shares: np.ndarray, scores: np.ndarray, recalibrates: bool
    ) -> Policy:
        """The policy of a model that has these out-of-fold `scores`, which are read only if it needs them."""
        policy = Policy(np.zeros(len(learned_shares)))
        risk_shares = learned_shares
        if recalibrates:
            policy = recalibrated(scores, self.table)
            risk_shares = self.table.class_shares()
        if model.options.rule == "sensitivity":
            return policy.reaching(model.options.sensitivity, scores, self.table)
        if model.options.rule == "balanced":
            return policy.favouring(np.ones(len(risk_shares)), risk_shares)
        if model.balances and recalibrates:
            # Balancing is meant to shift the decisions, which the corrected risks alone would undo.
            return policy.favouring(learned_shares, risk_shares)
        return policy


class InnerFolds:
    """Folds of a fold's training rows. They keep groups together, and refit the steps."""

    def __init__(self, outer: Preparer, folds: int) -> None:
        self._outer = outer
        self._table = outer.original.train
        self._folds = folds

    @cached_property
    def _tests(self) -> list[np.ndarray]:
        rng = np.random.default_rng(self._outer.seed)
        groups = self._table.groups
        if groups is not None and np.ptp(groups) == 0:
            groups = None  # one centre's rows can only be divided among themselves
        tests = stratified_folds(self._table.y, groups, self._folds, rng)
        if len(tests) < 2:
            raise Refusal("Tuning and recalibrating need at least two rows to train on.")
        return tests

    @cached_property
    def tested(self) -> Tested:
        rows = np.arange(len(self._table))
        fold = np.empty_like(rows)
        for number, test in enumerate(self._tests):
            fold[test] = number
        return Tested(rows, fold, np.zeros_like(rows), self._table.y, weights=self._table.weights)

    def predict(self, models: list[Configured]) -> list[HeldOut | Exception]:
        """Each model's predictions, or why it failed."""
        table = self._table
        outer = self._outer
        classes = len(table.classes)
        outcomes: list[HeldOut | Exception] = [
            HeldOut(np.empty((len(table), classes)), np.zeros(classes)) for _ in models
        ]
        for test in self._tests:
            fold = Preparer(table.take(Split(test).train(len(table))), table.X[test], outer.seed, outer.stop)
            for position, (model, held_out) in enumerate(zip(models, outcomes, strict=True)):
                outer.stop.check()
                if isinstance(held_out, Exception):
                    continue
                try:
                    fitted, prepared = fit_model(fold, model)
                    held_out.scores[test] = fitted.scores(prepared)
                    held_out.shares[:] += fitted.shares / len(self._tests)
                except Stopped:
                    raise
                except Exception as error:  # one cell's failure leaves the others to choose from
                    outcomes[position] = error
        return outcomes
