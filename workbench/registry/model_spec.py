"""All there is to say about one model, in a form that round-trips through text."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from workbench.errors import Refusal
from workbench.notation.parameters import Choice, Flag, Integer, Number, Parameter, PluginSpec, settle
from workbench.notation.spec import Spec, Value

STEPS = PluginSpec("steps", (), "Steps for this model alone.", "step", many=True)
TUNE = Parameter("tune", "", "grid or random, with any values to try: grid(C=[1,10]).")
TUNE_BY = Parameter(
    "tune_by",
    "auto",
    "The score that tuning goes by. 'auto' is Brier, or balanced accuracy for a model that gives no risks, "
    "or RMSE for a number.",
    title="Tune for",
)
DRAWS = Integer("draws", 20, "The combinations that a random search tries.", low=1, high=10_000)
TUNING = (TUNE_BY, DRAWS)

RULE = Choice(
    "rule",
    "probable",
    "Predict the most probable class; or balance for the classes' shares; or reach a sensitivity.",
    ("probable", "balanced", "sensitivity"),
    title="Decision rule",
)
SENSITIVITY = Number(
    "sensitivity", 0.9, "The sensitivity to aim for.", low=0.01, high=1, when=("rule", ("sensitivity",))
)
CALIBRATE = Flag(
    "calibrate",
    False,
    "Refit the probabilities to match the outcomes, inside each fold.",
    title="Recalibrate",
)
DECIDING = (RULE, SENSITIVITY, CALIBRATE)
INNER_FOLDS = Integer(
    "inner_folds", 5, "The folds inside each training part, for tuning and recalibrating.", low=2, high=100
)
OPTIONS = (TUNE, *TUNING, *DECIDING, INNER_FOLDS)


@dataclass(frozen=True)
class Options:
    """What any classifier or regressor can be asked for, beside its own parameters. `OPTIONS` declares them."""

    tune: str = TUNE.default
    tune_by: str = "brier"
    draws: int = DRAWS.default
    rule: str = RULE.default
    sensitivity: float = SENSITIVITY.default
    calibrate: bool = CALIBRATE.default
    inner_folds: int = INNER_FOLDS.default
    picks_score: bool = False
    """Whether `tune_by` was left to the program, which suits it to what the model gives."""

    @property
    def search(self) -> Spec | None:
        """The search, `grid` or `random`, with the values that the user gave; `None` if it is not tuned."""
        if self.tune.lower() in ("", "false", "no"):
            return None
        spec = Spec.parse("grid" if self.tune.lower() in ("true", "yes") else self.tune)
        if spec.id not in ("grid", "random"):
            raise Refusal(f"'tune' must be grid or random, not '{spec.id}'.")
        return spec


@dataclass(frozen=True)
class ModelSpec:
    """A model's SPEC, split into its algorithm, the steps before it, and the options of its kind."""

    algorithm: Spec
    steps: tuple[Spec, ...] = ()
    option_values: Mapping[str, Value] = field(default_factory=dict)
    typed: str = field(default="", compare=False)
    """The SPEC as the user typed it, which results go by."""

    @classmethod
    def parse(cls, text: str) -> "ModelSpec":
        spec = Spec.parse(text)
        values = dict(spec.values)
        steps = STEPS.parse(values.pop(STEPS.name, ()))
        options = {option.name: values.pop(option.name) for option in OPTIONS if option.name in values}
        return cls(Spec(spec.id, values), tuple(map(Spec.parse, steps)), options, text)

    @property
    def options(self) -> Options:
        values = dict(settle(OPTIONS, Spec(self.algorithm.id, self.option_values)))
        values["tune_by"] = values["tune_by"].lower()
        picks_score = values["tune_by"] == "auto"
        if picks_score:
            del values["tune_by"]
        return Options(**values, picks_score=picks_score)

    def with_options(self, values: Mapping[str, Value]) -> "ModelSpec":
        """Return this model with those of the options that it does not set itself. It keeps its name."""
        return replace(self, option_values={**values, **self.option_values})

    @property
    def spec(self) -> Spec:
        steps = {STEPS.name: tuple(step.nested for step in self.steps)} if self.steps else {}
        return Spec(self.algorithm.id, {**self.algorithm.values, **steps, **self.option_values})

    def __str__(self) -> str:
        return self.typed or str(self.spec)
