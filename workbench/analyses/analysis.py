"""What the analyses of one table share: a frozen request that can be written as JSON and as a command."""

import shlex
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from workbench.data.source import Source
from workbench.errors import Refusal
from workbench.evaluation.validation import SEED
from workbench.registry import Configured, ModelSpec, Registry, Step


@dataclass(frozen=True)
class Analysis:
    source: Source
    models: tuple[ModelSpec, ...]
    steps: tuple[str, ...] = ()
    """SPECs of the steps that go before every model."""
    seed: int = SEED.default

    kind: ClassVar[str]
    """Its command's name."""
    plugin_kind: ClassVar[str]

    def to_json(self) -> dict[str, Any]:
        models = [str(model.spec) for model in self.models]
        return {
            "kind": self.kind,
            "source": self.source.to_json(),
            "models": models,
            "steps": list(self.steps),
            "seed": self.seed,
        }

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        models = tuple(map(ModelSpec.parse, record["models"]))
        return cls(Source.from_json(record["source"]), models, tuple(record["steps"]), record["seed"])

    def command(self) -> str:
        """The command that repeats this analysis."""
        return shlex.join(["workbench", self.kind, *self.arguments()])

    def arguments(self) -> list[str]:
        return [*self.source.arguments(), *model_arguments(self.models, self.steps, self.seed)]

    def configure(self, registry: Registry) -> list[Configured]:
        return configure_models(registry, self.plugin_kind, self.models, self.steps, self.seed)


def model_arguments(models: tuple[ModelSpec, ...], steps: tuple[str, ...], seed: int) -> list[str]:
    words = [word for step in steps for word in ("--step", step)]
    return [*words, *(word for model in models for word in ("-m", str(model.spec))), "--seed", str(seed)]


def configure_models(
    registry: Registry, kind: str, models: tuple[ModelSpec, ...], steps: tuple[str, ...], seed: int
) -> list[Configured]:
    """The models, checked, each behind the shared steps."""
    if not models:
        raise Refusal(f"Choose at least one {kind}.")
    SEED.parse(str(seed))
    shared = [registry.configure(Step.kind, step) for step in steps]
    configured = [registry.configure(kind, model) for model in models]
    return [replace(model, steps=(*shared, *model.steps)) for model in configured]
