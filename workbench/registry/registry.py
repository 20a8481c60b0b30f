"""The plugins at hand, and the way from a SPEC to one that is ready to fit."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from typing import TypeVar

from workbench.data.notices import Notice, Severity
from workbench.errors import Refusal
from workbench.notation.parameters import Parameter, PluginSpec, Settings, settle
from workbench.notation.spec import Spec
from workbench.registry.configured import Configured
from workbench.registry.discovery import find_plugins
from workbench.registry.grids import distinct_combinations, tuning_grid
from workbench.registry.model_spec import ModelSpec
from workbench.registry.plugin import PROBABILITIES, Classifier, Plugin, Step, Supervised
from workbench.system.folders import plugin_folder
from workbench.wording import quoted, suggestion

P = TypeVar("P", bound=Plugin)
DEEPEST = 4
"""How deep plugins may lie inside plugins. Each level of a stack multiplies the fits by its folds."""


class Registry:
    """Holds the plugins by kind and id. `Registry.discover()` returns one with all that are installed."""

    def __init__(self) -> None:
        self._plugins: dict[str, dict[str, Plugin]] = defaultdict(dict)
        self.broken: list[tuple[str, str]] = []
        """Modules that could not be loaded, each with the reason."""

    @classmethod
    def discover(cls) -> "Registry":
        registry = cls()
        for source, found in find_plugins(plugin_folder(), Plugin):
            if isinstance(found, str):
                registry.broken.append((source, found))
            elif problem := registry._problem_with(found):
                registry.broken.append((source, problem))
            else:
                registry.add(found)
        return registry

    def add(self, plugin: Plugin) -> None:
        if problem := self._problem_with(plugin):
            raise Refusal(problem)
        self._plugins[plugin.kind][plugin.id] = plugin

    def all(self, kind: type[P]) -> list[P]:
        return [plugin for plugin in self.of_kind(kind.kind) if isinstance(plugin, kind)]

    def of_kind(self, kind: str) -> list[Plugin]:
        return sorted(self._plugins[kind].values(), key=lambda plugin: plugin.title.casefold())

    @property
    def notices(self) -> list[Notice]:
        shareable = "A plugin could not be loaded."  # its source and the reason may name a folder
        return [
            Notice(f"The plugin {source} could not be loaded. {reason}", shareable, severity=Severity.FAILURE)
            for source, reason in self.broken
        ]

    def configure(self, kind: str, model: ModelSpec | Spec | str, depth: int = 0) -> Configured:
        """Check a SPEC against its plugin's declaration. `depth` counts the plugins that it lies in."""
        if depth > DEEPEST:
            raise Refusal(f"'{model}' is nested more than {DEEPEST} deep in other models.")
        if not isinstance(model, ModelSpec):
            model = ModelSpec.parse(str(model))
        plugin = self._find(kind, model.algorithm.id)
        steps = tuple(self.configure(Step.kind, step, depth) for step in model.steps)
        taken = {option.name for option in plugin.options}
        if unsuited := [name for name in model.option_values if name not in taken]:
            raise Refusal(f"Only a classifier takes {quoted(unsuited)}.")
        grid = tuning_grid(plugin.parameters, model)
        # The combinations of a grid share their members, or nested grids would multiply.
        configure_member = cache(partial(self.configure, depth=depth + 1))
        combinations = []
        for combination in distinct_combinations(plugin.parameters, model.algorithm, grid):
            whole_spec = Spec(plugin.id, {**model.algorithm.values, **combination})
            settings = _configured_settings(plugin, configure_member, whole_spec)
            combinations.append(Configured(plugin, settings, Spec(plugin.id, combination)))
        configured = Configured(
            plugin,
            _configured_settings(plugin, configure_member, model.algorithm),
            model.spec,
            steps=steps,
            options=model.options,
            grid=grid,
            combinations=tuple(combinations),
            learns_correction=True,
        )
        if kind == Classifier.kind:
            return configured.answering_by(PROBABILITIES)
        return configured

    def accepts(self, kind: str, model: ModelSpec | str) -> bool:
        """Return whether a SPEC is valid here. A saved one may name a plugin or parameter that is gone."""
        try:
            self.configure(kind, model)
        except Refusal:
            return False
        return True

    def baseline(self, kind: type[Supervised]) -> Configured:
        """Return the model that every result of this kind is shown beside."""
        plugin = next((plugin for plugin in self.all(kind) if plugin.baseline), None)
        if plugin is None:
            raise Refusal("The built-in plugins were not found. Install the program again.")
        return self.configure(kind.kind, plugin.id)

    def has(self, kind: str, id: str) -> bool:
        return id in self._plugins[kind]

    def _find(self, kind: str, id: str) -> Plugin:
        known = self._plugins[kind]
        if id not in known:
            raise Refusal(f"There is no {kind} '{id}'. {suggestion(id, sorted(known))}")
        return known[id]

    def _problem_with(self, plugin: Plugin) -> str | None:
        """Return the reason that the plugin cannot be added, or `None` if it can."""
        if not hasattr(plugin, "kind"):
            return f"'{plugin.id}' must be declared as a Classifier, Regressor, Clusterer, Step or Ranker."
        if not re.fullmatch(r"[a-z0-9][a-z0-9._-]*", str(plugin.id)):
            return f"The id '{plugin.id}' may hold only small letters, digits, dots and dashes."
        if plugin.id in self._plugins[plugin.kind]:
            return f"There is already a {plugin.kind} '{plugin.id}'."
        if not (isinstance(plugin.title, str) and isinstance(plugin.help, str)):
            return f"The title and the help of '{plugin.id}' must be text."
        parameters = plugin.parameters
        if not isinstance(parameters, tuple | list) or not all(isinstance(p, Parameter) for p in parameters):
            return f"The parameters of '{plugin.id}' must be a tuple of declarations such as Integer(…)."
        return None


def _configured_settings(plugin: Plugin, configure: Callable[[str, str], Configured], spec: Spec) -> Settings:
    """Return the SPEC's settings, with a `Configured` in place of each SPEC of another plugin."""
    settings = settle(plugin.parameters, spec)
    for parameter in plugin.parameters:
        if not isinstance(parameter, PluginSpec):
            continue
        written = settings[parameter.name]
        if parameter.many:
            settings[parameter.name] = tuple(configure(parameter.kind, text) for text in written)
        else:
            settings[parameter.name] = configure(parameter.kind, written)
    return settings
