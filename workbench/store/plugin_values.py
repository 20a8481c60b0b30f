"""How a project saves the settings and the views that came from plugins, whatever a plugin put in them."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any, get_args

import numpy as np

from workbench.registry import Configured, PluginView, TreeNode
from workbench.registry.records import State
from workbench.store.objects import whole_state

VIEW_TYPES: tuple[Any, ...] = (*get_args(PluginView), TreeNode)


def make_configured(cls: Any, state: State) -> Configured:
    """Return the model with the default of each parameter that its plugin has gained since."""
    defaults = {parameter.name: parameter.default for parameter in state["plugin"].parameters}
    return cls(**state | {"settings": defaults | state["settings"]})


def take_with_plain_views(model: Any) -> State:
    return whole_state(model) | {"views": plain(model.views)}


def plain(value: Any) -> Any:
    """Return the value as plain containers, numbers and text. A plugin may fill its views with anything."""
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, np.generic):
        return plain(value.item())
    for view_type in VIEW_TYPES:
        if isinstance(value, view_type):
            return view_type(**{field.name: plain(getattr(value, field.name)) for field in fields(view_type)})
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(map(plain, value))
    return str(value)
