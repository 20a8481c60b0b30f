"""How a project saves what came from plugins. None of it may cost the project, whatever a plugin does."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, ClassVar, NoReturn, get_args

import numpy as np

from workbench.analyses.cluster.request import Clusters
from workbench.errors import Refusal, explain
from workbench.evaluation.model import Model
from workbench.evaluation.records import ModelResult
from workbench.evaluation.warm_up import with_parts
from workbench.registry import Classifier, Clusterer, Configured, Plugin, Ranker, Registry, Step, View
from workbench.registry.views import TreeNode
from workbench.store.container import Size
from workbench.store.model_file import dump_fitted, fitted_serialiser
from workbench.store.serialiser import Form, State, from_state, take_state

KINDS: tuple[type[Plugin], ...] = (Classifier, Clusterer, Step, Ranker)
VIEWS: tuple[type, ...] = (*get_args(View), TreeNode)
PREDICTIONS_KEPT = "Its results are kept. Run it again to predict new patients."


@dataclass(frozen=True, eq=False)
class UnopenedResult(ModelResult):
    """A result whose fitted model cannot be made here. Saving writes the model back as it was read."""

    unopened: Mapping[str, bytes] = field(default_factory=dict, repr=False)

    stored_as: ClassVar[type] = ModelResult


class PluginForms:
    """Serves one saving or one opening. Each fitted model has a folder of its own among `parts`."""

    def __init__(self, registry: Registry, parts: Mapping[str, bytes]) -> None:
        self._registry = registry
        self._folders: dict[str, dict[str, bytes]] = {}
        self._model_names: dict[str, str] = {}
        """Whose fitted model each folder holds, when saving."""
        self.notices: list[str] = []
        for path, part in parts.items():
            folder, _, name = path.partition("/")
            self._folders.setdefault(folder, {})[name] = part

    @property
    def parts(self) -> dict[str, bytes]:
        return {
            f"{folder}/{name}": part for folder, own in self._folders.items() for name, part in own.items()
        }

    def make_room(self, taken: Size) -> None:
        """Leaves out fitted models, the largest first, until the rest fit beside what is `taken`."""
        sizes = {folder: Size.of(parts) for folder, parts in self._folders.items() if parts}
        for measure, limit in enumerate(Size.limit()):
            amounts = {folder: size[measure] for folder, size in sizes.items()}
            excess = taken[measure] + sum(amounts.values()) - limit
            for folder in sorted(amounts, key=amounts.__getitem__, reverse=True):
                if excess <= 0:
                    break
                excess -= amounts[folder]
                del sizes[folder]
                self._leave_out(folder, "the project would be too large with it")

    def form_of(self, cls: type) -> Form | None:
        if issubclass(cls, Plugin):
            return Form(_take_plugin, self._make_plugin)
        forms: dict[type, Form] = {
            Configured: Form(take_state, _make_configured),
            ModelResult: Form(self._take_result, self._make_result),
            Clusters: Form(lambda found: take_state(found) | {"views": _plain(found.views)}, from_state),
        }
        return forms.get(cls)

    def _take_result(self, result: ModelResult) -> State:
        state = take_state(result)
        state.pop("unopened", None)
        return state | {
            "model": self._fill_folder(result),
            "details": _plain(result.details),
            "views": _plain(result.views),
        }

    def _fill_folder(self, result: ModelResult) -> str | None:
        """Returns the name of the folder for the result's fitted model, if it has one."""
        if result.model is None and not isinstance(result, UnopenedResult):
            return None
        folder = f"model-{len(self._folders)}"
        self._model_names[folder] = result.name
        try:
            if isinstance(result, UnopenedResult):
                self._folders[folder] = dict(result.unopened)
            else:
                self._folders[folder] = dump_fitted(result.name, result.model, _plugins(result.configured))
        except Exception as error:
            self._leave_out(folder, _reason(error))
        return folder

    def _leave_out(self, folder: str, reason: str) -> None:
        self._folders[folder] = {}
        name = self._model_names[folder]
        self.notices.append(f"The fitted {name} was left out: {reason}. {PREDICTIONS_KEPT}")

    def _make_result(self, cls: type, state: State) -> ModelResult:
        result = from_state(cls, state | {"model": None})
        if not state["model"]:
            return result
        absent = f"The fitted {result.name} is not at hand"
        parts = self._folders.pop(state["model"], None)
        if parts is None:
            self.notices.append(f"{absent}: it could not be saved. {PREDICTIONS_KEPT}")
            return result
        try:
            return from_state(cls, state | {"model": self._fitted(parts, result.configured)})
        except Exception as error:
            self.notices.append(
                f"{absent}: {_reason(error)}. It stays in the project, and so do its results."
            )
            return UnopenedResult(**take_state(result), unopened=parts)

    def _fitted(self, parts: Mapping[str, bytes], configured: Configured) -> Model:
        plugins = _plugins(configured)
        if not all(self._installed(plugin.kind, plugin.id) and not plugin.unavailable for plugin in plugins):
            raise Refusal("a plugin of it is not installed")
        return fitted_serialiser(plugins).load(parts)

    def _make_plugin(self, cls: Any, state: State) -> Plugin:
        id, version = state["id"], state["version"]
        if (plugin := self._installed(cls.kind, id)) is None:
            lack = f"The {cls.kind} plugin '{id}' is not installed"
            self.notices.append(f"{lack}. Its runs can be viewed, but not repeated.")
            return cls(**state, help="", make=partial(_refuse, f"{lack}."))
        if plugin.version == version:
            return plugin
        self.notices.append(
            f"Some runs used version {version} of the plugin '{id}' (now {plugin.version}). "
            "Repeating them may give other numbers."
        )
        return replace(plugin, version=version)

    def _installed(self, kind: str, id: str) -> Plugin | None:
        return next((plugin for plugin in self._registry.of_kind(kind) if plugin.id == id), None)


def _take_plugin(plugin: Plugin) -> State:
    """Enough to describe its runs where it is not installed."""
    names = ("id", "version", "title", "citation", "gives_risks")
    return {name: getattr(plugin, name) for name in names if hasattr(plugin, name)}


def _make_configured(cls: type, state: State) -> Configured:
    defaults = {parameter.name: parameter.default for parameter in state["plugin"].parameters}
    return Configured(**state | {"settings": defaults | state["settings"]})  # a plugin may gain parameters


def _plugins(configured: Configured) -> list[Plugin]:
    return [part.plugin for part in with_parts([configured, *configured.cells])]


def _plain(value: Any) -> Any:
    """A plugin may fill its views with any kind of sequence or value."""
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, np.generic):
        return _plain(value.item())
    if view := next((view for view in VIEWS if isinstance(value, view)), None):
        return view(**{name: _plain(getattr(value, name)) for name in view.__annotations__})
    if isinstance(value, Mapping):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return (tuple if isinstance(value, tuple) else list)(map(_plain, value))
    return str(value)


def _reason(error: Exception) -> str:
    return (str(error) if isinstance(error, Refusal) else explain(error)).rstrip(".")


def _refuse(reason: str, *ignored: Any) -> NoReturn:
    raise Refusal(reason)
