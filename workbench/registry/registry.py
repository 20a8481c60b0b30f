"""The plugins at hand, and the way from a SPEC to one that is ready to fit."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from typing import TypeVar

from workbench.errors import Refusal
from workbench.notation.parameters import Parameter, PluginSpec, Settings, settle
from workbench.notation.spec import Spec
from workbench.registry.configured import Configured
from workbench.registry.discovery import find_plugins
from workbench.registry.grids import distinct_cells, tuning_grid
from workbench.registry.model_spec import ModelSpec
from workbench.registry.plugin import PROBABILITIES, Classifier, Plugin, Step, Supervised
from workbench.system.folders import plugin_folder
from workbench.wording import quoted, suggestion

P = TypeVar("P", bound=Plugin)
DEEPEST = 4
"""Of plugins inside plugins. Each level of a stack multiplies the fits by its folds."""


class Registry:
    def __init__(self) -> None:
        self._plugins: dict[str, dict[str, Plugin]] = defaultdict(dict)
        self.broken: list[tuple[str, str]] = []
        """Modules that could not be loaded, each with the reason."""

    @classmethod
    def discover(cls) -> "Registry":
        registry = cls()
        for source, found in find_plugins(plugin_folder()):
            if problem := found if isinstance(found, str) else registry._problem(found):
                registry.broken.append((source, problem))
            elif isinstance(found, Plugin):
                registry.add(found)
        return registry

    def add(self, plugin: Plugin) -> None:
        if problem := self._problem(plugin):
            raise Refusal(problem)
        self._plugins[plugin.kind][plugin.id] = plugin

    def all(self, kind: type[P]) -> list[P]:
        return [plugin for plugin in self.of_kind(kind.kind) if isinstance(plugin, kind)]

    def of_kind(self, kind: str) -> list[Plugin]:
        return sorted(self._plugins[kind].values(), key=lambda plugin: plugin.title.casefold())

    @property
    def notices(self) -> list[str]:
        return [f"The plugin {source} could not be loaded. {reason}" for source, reason in self.broken]

    def configure(self, kind: str, model: ModelSpec | Spec | str, depth: int = 0) -> Configured:
        """Check a SPEC against its plugin's declaration. `depth` counts the plugins that it lies in."""
        if depth > DEEPEST:
            raise Refusal(f"'{model}' is nested more than {DEEPEST} deep in other models.")
        if not isinstance(model, ModelSpec):
            model = ModelSpec.parse(str(model))
        id, known = model.algorithm.id, self._plugins[kind]
        if id not in known:
            raise Refusal(f"There is no {kind} '{id}'. {suggestion(id, sorted(known))}")
        plugin = known[id]
        steps = tuple(self.configure(Step.kind, step, depth) for step in model.steps)
        taken = {option.name for option in plugin.options}
        if unsuited := [name for name in model.option_values if name not in taken]:
            raise Refusal(f"Only a classifier takes {quoted(unsuited)}.")
        grid = tuning_grid(plugin.parameters, model)
        # The cells of a grid share their members, or nested grids would multiply.
        settings = partial(_settings, plugin, cache(partial(self.configure, depth=depth + 1)))
        cells = tuple(
            Configured(plugin, settings(Spec(id, {**model.algorithm.values, **cell})), Spec(id, cell))
            for cell in distinct_cells(plugin.parameters, model.algorithm, grid)
        )
        configured = Configured(
            plugin,
            settings(model.algorithm),
            model.spec,
            steps=steps,
            options=model.options,
            grid=grid,
            cells=cells,
            learns_correction=True,
        )
        return configured.answering_by(PROBABILITIES) if kind == Classifier.kind else configured

    def accepts(self, kind: str, model: ModelSpec | str) -> bool:
        """A saved SPEC may name a plugin, or a parameter, that is no longer here."""
        try:
            self.configure(kind, model)
        except Refusal:
            return False
        return True

    def baseline(self, kind: type[Supervised]) -> Configured:
        plugin = next((plugin for plugin in self.all(kind) if plugin.baseline), None)
        if plugin is None:
            raise Refusal("The built-in plugins were not found. Install the program again.")
        return self.configure(kind.kind, plugin.id)

    def has(self, kind: str, id: str) -> bool:
        return id in self._plugins[kind]

    def _problem(self, plugin: Plugin) -> str | None:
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


def _settings(plugin: Plugin, configure: Callable[[str, str], Configured], spec: Spec) -> Settings:
    settings = settle(plugin.parameters, spec)
    for parameter in plugin.parameters:
        if isinstance(parameter, PluginSpec):
            texts = settings[parameter.name] if parameter.many else [settings[parameter.name]]
            inner = tuple(configure(parameter.kind, text) for text in texts)
            settings[parameter.name] = inner if parameter.many else inner[0]
    return settings
