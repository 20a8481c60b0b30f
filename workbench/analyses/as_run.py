"""Repeating a saved run with the settings that it had, though a default has changed since."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.notation.parameters import PluginSpec
from workbench.notation.spec import Spec, Value
from workbench.registry import Configured, ModelSpec


def as_run(models: Sequence[ModelSpec], ran: Sequence[Configured]) -> tuple[ModelSpec, ...]:
    """Return the models under their own names, with each setting spelled out that is no longer the default."""
    return tuple(
        _spelled_out(model, configured, is_version_1=not configured.learns_correction)
        for model, configured in zip(models, ran, strict=True)
    )


def _spelled_out(model: ModelSpec, ran: Configured, *, is_version_1: bool) -> ModelSpec:
    named = {name.lower() for name in (*model.algorithm.values, *ran.grid)}
    changed: dict[str, Value] = {}
    for parameter in ran.plugin.parameters:
        setting = ran.settings[parameter.name]
        if isinstance(parameter, PluginSpec):
            members = setting if parameter.many else (setting,)
            before = tuple(ModelSpec.parse(str(member.spec)) for member in members)
            after = tuple(
                _spelled_out(spec, member, is_version_1=is_version_1)
                for spec, member in zip(before, members, strict=True)
            )
            if after != before:
                texts = tuple(member.spec.nested for member in after)
                changed[parameter.name] = texts if parameter.many else texts[0]
        elif parameter.name.lower() not in named and setting != parameter.default:
            changed[parameter.name] = parameter.write(setting)
    options = dict(model.option_values)
    if ran.combinations and is_version_1:  # version 1 tuned for other scores by default
        options["tune_by"] = ran.options.tune_by
    if not changed and options == model.option_values:
        return model
    algorithm = Spec(model.algorithm.id, {**model.algorithm.values, **changed})
    return replace(model, algorithm=algorithm, option_values=options, typed=str(model))
