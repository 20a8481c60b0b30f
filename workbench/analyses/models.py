"""What the analyses that run models share: their SPECs, and checking those against the plugins and the outcome."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

from workbench.analyses.analysis import Analysis, R
from workbench.analyses.as_run import as_run
from workbench.errors import Refusal
from workbench.evaluation.outcome import Outcome
from workbench.evaluation.validation import SEED, Validation
from workbench.evaluation.warm_up import with_parts
from workbench.outcomes.kinds import OUTCOMES
from workbench.registry import Configured, ModelSpec, Registry, Step, Supervised
from workbench.wording import quoted, suggestion


class ModelAnalysis(Analysis[R]):
    """A request that is a dataclass with these three fields."""

    models: tuple[ModelSpec, ...]
    steps: tuple[str, ...]
    """The SPECs of the steps that go before every model."""
    seed: int

    @property
    def shared_steps(self) -> Sequence[str]:
        return self.steps

    def models_json(self) -> dict[str, Any]:
        models = [str(model.spec) for model in self.models]
        return {"models": models, "steps": list(self.steps), "seed": self.seed}

    @staticmethod
    def models_from_json(record: dict[str, Any]) -> dict[str, Any]:
        """Return the three fields from what `models_json` gave."""
        models = tuple(map(ModelSpec.parse, record["models"]))
        return {"models": models, "steps": tuple(record["steps"]), "seed": record["seed"]}

    def model_arguments(self) -> list[str]:
        steps = [word for step in self.steps for word in ("--step", step)]
        models = [word for model in self.models for word in ("-m", str(model.spec))]
        return [*steps, *models, "--seed", str(self.seed)]

    def with_settings_of(self, ran: Sequence[Configured]) -> Self:
        """Return this request with each setting of these models spelled out that is no longer the default."""
        return replace(self, models=as_run(self.models, ran))  # type: ignore[type-var]

    def configure_as(self, kind: str, registry: Registry) -> list[Configured]:
        """Return the models as plugins of that kind, checked, and each behind the shared steps."""
        if not self.models:
            raise Refusal(f"Choose at least one {kind}.")
        SEED.parse(str(self.seed))
        shared = [registry.configure(Step.kind, step) for step in self.steps]
        configured = [registry.configure(kind, model) for model in self.models]
        return [replace(model, steps=(*shared, *model.steps)) for model in configured]


class ValidationAnalysis(ModelAnalysis[R]):
    """A request to test models that predict an outcome."""

    validation: Validation

    def configure(self, registry: Registry, outcome: Outcome | None = None) -> list[Configured]:
        """Return the models, checked against the outcome. Before the table is read, any outcome will do."""
        if outcome is None:
            return self._configure_for_any_outcome(registry)
        for model in self.models:
            _check_kind(model.algorithm.id, outcome, registry)
        models = [
            outcome.with_defaults(model) for model in self.configure_as(outcome.model_kind.kind, registry)
        ]
        for part in with_parts(models):
            score = part.options.tune_by
            if isinstance(part.plugin, Supervised) and score not in outcome.metrics:
                raise Refusal(
                    f"'tune_by' cannot be '{score}' for {outcome.noun}. {suggestion(score, outcome.metrics)}"
                )
        return models

    def _configure_for_any_outcome(self, registry: Registry) -> list[Configured]:
        """Return the models as the first kind that takes them, or refuse as the likeliest kind does."""

        def models_known(kind: str) -> int:
            return sum(registry.has(kind, model.algorithm.id) for model in self.models)

        refusals = []
        for kind in sorted((outcome.model_kind.kind for outcome in OUTCOMES), key=models_known, reverse=True):
            try:
                return self.configure_as(kind, registry)
            except Refusal as refusal:
                refusals.append(refusal)
        raise refusals[0]


def _check_kind(id: str, outcome: Outcome, registry: Registry) -> None:
    """Refuse a model that predicts only another kind of outcome."""
    kind = outcome.model_kind
    served = [other.noun for other in OUTCOMES if registry.has(other.model_kind.kind, id)]
    if served and not registry.has(kind.kind, id):
        suitable = quoted(sorted(plugin.id for plugin in registry.all(kind)), 30)
        raise Refusal(
            f"'{id}' predicts {served[0]}, and the target holds {outcome.noun}. Choose from {suitable}; "
            "or choose another target, or change its kind."
        )
