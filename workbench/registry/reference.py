"""How a plugin is named to another machine, which runs its own copy."""

import platform
from dataclasses import dataclass
from functools import cache
from typing import Any

from workbench.errors import Refusal
from workbench.registry.discovery import find_plugins
from workbench.system.folders import plugin_folder


@dataclass(frozen=True)
class Reference:
    """What travels in place of a plugin."""

    base: type
    """The class of which every plugin is an instance."""
    kind: str
    id: str
    version: int

    def __call__(self) -> Any:
        """Return the copy of the plugin that is installed on this machine."""
        worker = f"The worker on {platform.node()}"
        name = f"{self.kind} '{self.id}'"
        plugin = next(filter(self._refers_to, _installed(self.base)), None)
        if plugin is None:
            raise Refusal(f"{worker} has no {name}. Install the plugin there, and restart the worker.")
        if plugin.version != self.version:
            raise Refusal(
                f"{worker} has version {plugin.version} of the {name}, and this machine has {self.version}. "
                "Install the same on both, and restart the worker."
            )
        return plugin

    def _refers_to(self, plugin: Any) -> bool:
        return getattr(plugin, "kind", None) == self.kind and plugin.id == self.id


@cache
def _installed(base: type) -> list[Any]:
    """Return this machine's plugins in the order in which the registry meets them."""
    return [found for _, found in find_plugins(plugin_folder(), base) if isinstance(found, base)]
