"""How a project saves its plugins and their fitted models. None of them may cost the project."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NoReturn

from workbench.data.notices import Notice, Severity, failure, note
from workbench.errors import Refusal, explain
from workbench.evaluation.model import Model
from workbench.evaluation.records import ModelResult
from workbench.evaluation.warm_up import with_parts
from workbench.registry import Configured, Plugin, Registry
from workbench.registry.records import Record, State, full_name
from workbench.store import records, serialiser
from workbench.store.container import Size
from workbench.store.model_file import dump_fitted, installed_plugin, model_catalogue
from workbench.store.objects import make_checked, whole_state
from workbench.store.plugin_values import plain

PREDICTIONS_KEPT = "Its results are kept. Run it again to predict new patients."


@dataclass(frozen=True, eq=False)
class UnopenedResult(ModelResult):
    """A result whose fitted model cannot be made here. Saving writes the model back as it was read."""

    unopened: Mapping[str, bytes] = field(default_factory=dict, repr=False)


class PluginForms:
    """It serves one saving or one opening. Each fitted model has a folder of its own among the file's parts."""

    def __init__(self, registry: Registry, parts: Mapping[str, bytes]) -> None:
        self.notices: list[Notice] = []
        self._registry = registry
        self._folders: dict[str, dict[str, bytes]] = {}
        self._model_names: dict[str, str] = {}
        """Whose fitted model each folder holds, when saving."""
        for path, part in parts.items():
            folder, _, name = path.partition("/")
            self._folders.setdefault(folder, {})[name] = part

    @property
    def parts(self) -> dict[str, bytes]:
        """The parts of all the folders, under their paths."""
        return {
            f"{folder}/{name}": part
            for folder, folder_parts in self._folders.items()
            for name, part in folder_parts.items()
        }

    def bound_records(self) -> list[Record]:
        """Return the records of plugins and of models' results, which work with this registry and these folders."""
        plugins = [
            replace(record, take=partial(_listed_fields, record), make=self._make_plugin)
            for record in records.PLUGINS
        ]
        result = replace(records.MODEL_RESULT, take=self._take_result, make=self._make_result)
        unopened = replace(result, class_name=full_name(UnopenedResult), unstored="unopened")
        return [*plugins, unopened, result]  # a tag opens as the last record that has it

    def make_room(self, taken: Size) -> None:
        """Leave out fitted models, the largest first, until the rest fit beside what is `taken`."""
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

    def _take_result(self, result: ModelResult) -> State:
        return whole_state(result) | {
            "model": self._fill_folder(result),
            "details": plain(result.details),
            "views": plain(result.views),
        }

    def _fill_folder(self, result: ModelResult) -> str | None:
        """Return the name of a new folder that holds the result's fitted model, if it has one."""
        if result.model is None and not isinstance(result, UnopenedResult):
            return None
        folder = f"model-{len(self._folders)}"
        self._model_names[folder] = result.name
        try:
            if isinstance(result, UnopenedResult):
                self._folders[folder] = dict(result.unopened)
            else:
                self._folders[folder] = dump_fitted(result.name, result.model, _plugins_of(result.configured))
        except Exception as error:
            self._leave_out(folder, _reason(error))
        return folder

    def _leave_out(self, folder: str, reason: str) -> None:
        self._folders[folder] = {}
        name = self._model_names[folder]
        self.notices.append(
            Notice(f"The fitted {name} was left out: {reason}. {PREDICTIONS_KEPT}", severity=Severity.FAILURE)
        )

    def _make_result(self, cls: type, state: State) -> ModelResult:
        result = make_checked(cls, state | {"model": None})
        folder = state["model"]
        if not folder:
            return result
        absent = f"The fitted {result.name} is not at hand"
        parts = self._folders.pop(folder, None)
        if parts is None:
            self.notices.append(failure(f"{absent}: it could not be saved. {PREDICTIONS_KEPT}"))
            return result
        try:
            return make_checked(cls, state | {"model": self._open_fitted(parts, result.configured)})
        except Exception as error:
            self.notices.append(
                Notice(
                    f"{absent}: {_reason(error)}. It stays in the project, and so do its results.",
                    severity=Severity.FAILURE,
                )
            )
            return UnopenedResult(**whole_state(result), unopened=parts)

    def _open_fitted(self, parts: Mapping[str, bytes], configured: Configured) -> Model:
        plugins = _plugins_of(configured)
        for plugin in plugins:
            if plugin.unavailable or not installed_plugin(self._registry, plugin.kind, plugin.id):
                raise Refusal("a plugin of it is not installed")
        return serialiser.load(parts, model_catalogue(plugins))

    def _make_plugin(self, cls: Any, state: State) -> Plugin:
        """Return the installed plugin under the saved version, or else one that only describes its runs."""
        plugin_id = state["id"]
        saved_version = state["version"]
        plugin = installed_plugin(self._registry, cls.kind, plugin_id)
        if plugin is None:
            lack = f"The {cls.kind} plugin '{plugin_id}' is not installed"
            self.notices.append(failure(f"{lack}. Its runs can be viewed, but not repeated."))
            return cls(**state, help="", make=partial(_refuse, f"{lack}."))
        if plugin.version == saved_version:
            return plugin
        self.notices.append(
            note(
                f"Some runs used version {saved_version} of the plugin '{plugin_id}' (now {plugin.version}). "
                "Repeating them may give other numbers."
            )
        )
        return replace(plugin, version=saved_version)


def _listed_fields(record: Record, plugin: Plugin) -> State:
    return {attribute: getattr(plugin, attribute) for attribute in record.attributes.values()}


def _plugins_of(configured: Configured) -> list[Plugin]:
    return [part.plugin for part in with_parts([configured, *configured.combinations])]


def _reason(error: Exception) -> str:
    sentence = str(error) if isinstance(error, Refusal) else explain(error)
    return sentence.rstrip(".")


def _refuse(reason: str, *ignored: Any) -> NoReturn:
    raise Refusal(reason)
