"""Tuning a model and finishing it. Both use only folds inside the training rows."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.errors import Refusal, Stopped
from workbench.evaluation.folds import Split, stratified_folds
from workbench.evaluation.model import Model
from workbench.evaluation.outcome import Outcome
from workbench.evaluation.preparation import Preparer
from workbench.evaluation.records import HeldOut, Search
from workbench.evaluation.tested import TestedRows
from workbench.registry import Configured


class Trained(NamedTuple):
    model: Model
    test: np.ndarray
    """The fold's test rows, prepared for the model."""
    search: Search | None


class Trainer:
    """Trains models on one fold."""

    def __init__(self, fold: Preparer, outcome: Outcome, *, is_only_fit: bool = False) -> None:
        """`is_only_fit` tells that the run has no other fold, as with a test file."""
        self._fold = fold
        self._outcome = outcome
        self._table = fold.original.train
        self._is_only_fit = is_only_fit

    def train(self, model: Configured) -> Trained:
        outcome = self._outcome
        model = outcome.adapted_to_estimator(self._fold, model)
        inner = InnerFolds(self._fold, outcome, model.options.inner_folds)
        search = None
        of_best = None
        if model.combinations:
            search, of_best = self._search(model, inner)
            model = replace(model, settings=model.combinations[search.best].settings)

        def held_out() -> HeldOut:
            found = of_best or inner.predict([model])[0]
            if isinstance(found, Exception):
                raise found
            return found

        fitted, test = outcome.fit(self._fold, model)
        finished = outcome.learn_from_inner_folds(
            fitted, model, self._table, held_out, is_only_fit=self._is_only_fit
        )
        return Trained(finished, test, search)

    def _search(self, model: Configured, inner: "InnerFolds") -> tuple[Search, HeldOut | Exception | None]:
        """Return each combination's score, and the best one's answers on the inner folds."""
        outcome = self._outcome
        options = model.options
        tried = np.arange(len(model.combinations))
        if options.search and options.search.id == "random":
            drawn = np.random.default_rng(self._fold.seed).permutation(tried)[: options.draws]
            tried = np.sort(drawn)
        candidates = [replace(model, settings=model.combinations[position].settings) for position in tried]
        answers = dict(zip(tried.tolist(), inner.predict(candidates), strict=True))

        merits = np.full(len(model.combinations), np.nan)
        for candidate, (position, held_out) in zip(candidates, answers.items(), strict=True):
            if isinstance(held_out, HeldOut):
                prediction = outcome.predict_held_out(candidate, held_out, self._table)
                merits[position] = outcome.metric(
                    outcome.scores_of(inner.tested, prediction), options.tune_by
                )
        search = Search(merits, outcome.metrics[options.tune_by].higher_is_better)
        return search, answers.get(search.best)


class InnerFolds:
    """Folds of a fold's training rows. They keep groups together, and refit the steps."""

    def __init__(self, outer: Preparer, outcome: Outcome, folds: int) -> None:
        self._outer = outer
        self._outcome = outcome
        self._table = outer.original.train
        self._folds = folds

    @cached_property
    def _tests(self) -> list[np.ndarray]:
        rng = np.random.default_rng(self._outer.seed)
        groups = self._table.groups
        if groups is not None and np.ptp(groups) == 0:
            groups = None  # one centre's rows can only be divided among themselves
        strata = self._outcome.as_classes(self._table).y
        tests = stratified_folds(strata, groups, self._folds, rng)
        if len(tests) < 2:
            raise Refusal("Tuning and recalibrating need at least two rows to train on.")
        return tests

    @cached_property
    def tested(self) -> TestedRows:
        rows = np.arange(len(self._table))
        fold = np.empty_like(rows)
        for number, test in enumerate(self._tests):
            fold[test] = number
        return TestedRows(rows, fold, np.zeros_like(rows), self._table.y, weights=self._table.weights)

    def predict(self, models: list[Configured]) -> list[HeldOut | Exception]:
        """Return each model's answers for all the rows, or why it failed."""
        table = self._table
        found: dict[int, HeldOut | Exception] = {}
        for test in self._tests:
            fold = self._outer.for_rows(table.take(Split(test).train(len(table))), table.X[test])
            for position, model in enumerate(models):
                self._outer.stop.check()
                so_far = found.get(position)
                if isinstance(so_far, Exception):
                    continue
                try:
                    found[position] = self._with_fold(so_far, fold, model, test)
                except Stopped:
                    raise
                except Exception as error:  # one combination's failure leaves the others to choose from
                    found[position] = error
        return list(found.values())

    def _with_fold(
        self, so_far: HeldOut | None, fold: Preparer, model: Configured, test: np.ndarray
    ) -> HeldOut:
        """Return the answers so far, with those for the rows that this fold tests."""
        fitted, prepared = self._outcome.fit(fold, model)
        width = len(fitted.prior)
        held_out = so_far or HeldOut(np.empty((len(self._table), width)), np.zeros(width))
        held_out.answers[test] = fitted.answers(prepared)
        held_out.prior[:] += fitted.prior / len(self._tests)
        return held_out
