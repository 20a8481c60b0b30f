"""The settings that tuning chooses among."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod

from workbench.errors import Refusal
from workbench.notation.parameters import Parameter, settle
from workbench.notation.spec import Spec, Value
from workbench.registry.model_spec import ModelSpec
from workbench.wording import suggestion

MOST_COMBINATIONS = 10_000

TuningGrid = Mapping[str, tuple[Value, ...]]
"""The values to try for each parameter, as they are written in a SPEC."""


def default_grid(parameters: Sequence[Parameter], algorithm: Spec) -> TuningGrid:
    """Return the declared values of the parameters that matter and that the user has not set."""
    settings = settle(parameters, algorithm)
    set_by_user = {key.lower() for key in algorithm.values}
    return {
        parameter.name: tuple(map(parameter.write, parameter.grid))
        for parameter in parameters
        if parameter.grid and parameter.applies(settings) and parameter.name.lower() not in set_by_user
    }


def tuning_grid(parameters: Sequence[Parameter], model: ModelSpec) -> TuningGrid:
    """Return the grid that the user gave, or else the default one. It is empty if the model is not tuned."""
    search = model.options.search
    if search is None:
        return {}
    declared = {parameter.name.lower(): parameter for parameter in parameters}
    grid = {}
    for key, values in search.values.items():
        if (parameter := declared.get(key.lower())) is None:
            names = [parameter.name for parameter in parameters]
            raise Refusal(
                f"'{model.algorithm.id}' has no parameter '{key}' to tune. {suggestion(key, names)}"
            )
        listed = [values] if isinstance(values, str) else values
        if not listed:
            raise Refusal(f"Give '{key}' some values to try.")
        # Written anew, `1` and `1.0` are one value.
        rewritten = [parameter.write(parameter.parse(value)) for value in listed]
        grid[parameter.name] = tuple(dict.fromkeys(rewritten))
    size = prod(len(values) for values in grid.values())
    if size > MOST_COMBINATIONS:
        raise Refusal(f"That grid has {size:,} combinations; the limit is {MOST_COMBINATIONS:,}.")
    return grid or default_grid(parameters, model.algorithm)


def distinct_combinations(
    parameters: Sequence[Parameter], algorithm: Spec, grid: TuningGrid
) -> list[dict[str, Value]]:
    """Return the grid's combinations that differ in a parameter that matters.

    A linear kernel has no use for gamma, for example, so it is tried once and not with each gamma.
    """
    if not grid:
        return []
    distinct = {}
    for values in product(*grid.values()):
        combination = dict(zip(grid, values, strict=True))
        settings = settle(parameters, Spec(algorithm.id, {**algorithm.values, **combination}))
        unused = {parameter.name for parameter in parameters if not parameter.applies(settings)}
        used = {name: value for name, value in combination.items() if name not in unused}
        distinct[tuple(used.items())] = used
    return list(distinct.values())
