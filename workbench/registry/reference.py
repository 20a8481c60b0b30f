"""How a plugin is named to another machine, which runs its own copy."""

import platform
from dataclasses import dataclass
from functools import cache

from workbench.errors import Refusal
from workbench.registry.plugin import Plugin
from workbench.registry.registry import Registry

_own_registry = cache(Registry.discover)


@dataclass(frozen=True)
class Reference:
    kind: str
    id: str
    version: int

    def __call__(self) -> Plugin:
        """The worker's own copy."""
        worker, name = f"The worker on {platform.node()}", f"{self.kind} '{self.id}'"
        plugin = next((own for own in _own_registry().of_kind(self.kind) if own.id == self.id), None)
        if plugin is None:
            raise Refusal(f"{worker} has no {name}. Install the plugin there, and restart the worker.")
        if plugin.version != self.version:
            raise Refusal(
                f"{worker} has version {plugin.version} of the {name}, and this machine has {self.version}. "
                "Install the same on both, and restart the worker."
            )
        return plugin
