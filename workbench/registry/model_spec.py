"""All there is to say about one model, in a form that round-trips through text."""

from dataclasses import dataclass, field

from workbench.parameters import PluginSpec
from workbench.spec import Spec

_STEPS = PluginSpec("steps", (), "Steps for this model alone.", "step", many=True)


@dataclass(frozen=True)
class ModelSpec:
    algorithm: Spec
    steps: tuple[Spec, ...] = ()
    typed: str = field(default="", compare=False)
    """The SPEC as the user typed it, which results go by."""

    @classmethod
    def parse(cls, text: str) -> "ModelSpec":
        spec = Spec.parse(text)
        values = dict(spec.values)
        steps = _STEPS.parse(values.pop(_STEPS.name, ()))
        return cls(Spec(spec.id, values), tuple(map(Spec.parse, steps)), text)

    @property
    def spec(self) -> Spec:
        steps = {_STEPS.name: tuple(step.nested for step in self.steps)} if self.steps else {}
        return Spec(self.algorithm.id, {**self.algorithm.values, **steps})

    def __str__(self) -> str:
        return self.typed or str(self.spec)
