"""The settings that tuning chooses among."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod

from workbench.errors import Refusal
from workbench.notation.parameters import Parameter, settle
from workbench.notation.spec import Spec, Value
from workbench.registry.model_spec import ModelSpec
from workbench.wording import suggestion

MOST_CELLS = 10_000

Grid = Mapping[str, tuple[Value, ...]]


def default_grid(parameters: Sequence[Parameter], algorithm: Spec) -> Grid:
    """The declared values of the parameters that matter, but for those that the user has set."""
    settings, fixed = settle(parameters, algorithm), {key.lower() for key in algorithm.values}
    free = [own for own in parameters if own.grid and own.applies(settings) and own.name.lower() not in fixed]
    return {parameter.name: tuple(map(parameter.write, parameter.grid)) for parameter in free}


def tuning_grid(parameters: Sequence[Parameter], model: ModelSpec) -> Grid:
    if (search := model.options.search) is None:
        return {}
    declared, grid = {parameter.name.lower(): parameter for parameter in parameters}, {}
    for key, values in search.values.items():
        if (parameter := declared.get(key.lower())) is None:
            names = [parameter.name for parameter in parameters]
            raise Refusal(
                f"'{model.algorithm.id}' has no parameter '{key}' to tune. {suggestion(key, names)}"
            )
        listed = [values] if isinstance(values, str) else values
        if not listed:
            raise Refusal(f"Give '{key}' some values to try.")
        grid[parameter.name] = tuple(
            dict.fromkeys(parameter.write(parameter.parse(value)) for value in listed)
        )
    if (cells := prod(map(len, grid.values()))) > MOST_CELLS:
        raise Refusal(f"That grid has {cells:,} combinations; the limit is {MOST_CELLS:,}.")
    return grid or default_grid(parameters, model.algorithm)


def distinct_cells(parameters: Sequence[Parameter], algorithm: Spec, grid: Grid) -> list[dict[str, Value]]:
    """Each combination once. A linear kernel has no use for gamma, so it is not tried with each."""
    cells = {}
    for values in product(*grid.values()) if grid else ():
        cell = dict(zip(grid, values, strict=True))
        settings = settle(parameters, Spec(algorithm.id, {**algorithm.values, **cell}))
        unused = {parameter.name for parameter in parameters if not parameter.applies(settings)}
        cell = {name: value for name, value in cell.items() if name not in unused}
        cells[tuple(cell.items())] = cell
    return list(cells.values())
