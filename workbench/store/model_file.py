"""Saving a fitted model with all that new patients need, and opening it again."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.predict.predictor import Predictor
from workbench.data.notices import Notice, doubt, note
from workbench.data.schema import Kind
from workbench.errors import Refusal
from workbench.evaluation.records import ModelResult
from workbench.registry import Plugin, Registry
from workbench.registry.records import State
from workbench.store import records, serialiser
from workbench.store.catalogue import Catalogue
from workbench.store.container import MODEL, damage_refused
from workbench.store.objects import make_checked
from workbench.store.version_1 import model_notices
from workbench.store.versions import library_versions, version_changes
from workbench.wording import quoted

MOST_TYPES_NAMED = 30


def save_model(result: ClassifyResult, model: ModelResult, path: str | Path) -> list[Notice]:
    """Save the model that was fitted on all rows, and return what the user should know about the file."""
    predictor = Predictor.of(result, model)
    plugins = predictor.plugins
    header = {
        "model": model.name,
        "plugins": [{"kind": plugin.kind, "id": plugin.id, "version": plugin.version} for plugin in plugins],
        "libraries": library_versions(),
    }
    MODEL.write(path, header, dump_fitted(model.name, predictor, plugins))
    if holders := [plugin.title for plugin in plugins if plugin.holds_rows]:
        return [
            note(
                f"'{Path(path).name}' holds training patients' values, because {quoted(holders)} predicts from "
                "them. Guard it as you guard the table."
            )
        ]
    return []


def load_model(path: str | Path, registry: Registry) -> tuple[Predictor, list[Notice]]:
    """Return the model, and notices of what has changed since it was saved."""
    header, parts = MODEL.read(path)
    with damage_refused(path):
        plugins = tuple(_needed_plugin(entry, registry, Path(path).name) for entry in header["plugins"])
        predictor = serialiser.load_content(parts, model_catalogue(plugins), records.PREDICTOR.tag)
        _check_parts_agree(predictor)
        changes = _changes_since(header, plugins)
        if not predictor.model.can_give_risks:  # whatever its plugin declared
            predictor = replace(predictor, gives_risks=False)
        notices = model_notices(predictor)
    if changes:
        notices.append(doubt(f"The model was saved with {changes}. Check it on patients that you know."))
    return predictor, notices


def dump_fitted(name: str, content: Any, plugins: Sequence[Plugin]) -> dict[str, bytes]:
    """Return the parts that hold a model or its predictor, or refuse one whose plugin does not list its types."""
    try:
        return serialiser.dump(content, model_catalogue(plugins))
    except serialiser.Unlisted as unlisted:
        names = quoted(unlisted.names, MOST_TYPES_NAMED)
        raise Refusal(f"{name} cannot be saved until its plugin lists {names} in saved_types.") from None


def model_catalogue(plugins: Sequence[Plugin]) -> Catalogue:
    """Return the types that a model of these plugins may hold."""

    def make_predictor(cls: type, state: State) -> Predictor:
        return make_checked(cls, state | {"plugins": tuple(plugins)})

    of_plugins = [saved for plugin in plugins for saved in plugin.saved_types]
    return Catalogue([*of_plugins, *records.IN_MODELS, replace(records.PREDICTOR, make=make_predictor)])


def installed_plugin(registry: Registry, kind: str, plugin_id: str) -> Plugin | None:
    return next((plugin for plugin in registry.of_kind(kind) if plugin.id == plugin_id), None)


def _needed_plugin(entry: dict[str, Any], registry: Registry, file_name: str) -> Plugin:
    plugin = installed_plugin(registry, entry["kind"], entry["id"])
    if plugin is None:
        raise Refusal(
            f"'{file_name}' needs the {entry['kind']} plugin '{entry['id']}', which is not installed."
        )
    if plugin.unavailable:
        raise Refusal(plugin.unavailable)
    return plugin


def _check_parts_agree(predictor: Predictor) -> None:
    """Raise `ValueError` now for parts that do not fit together, and not on the first patient."""
    for column in predictor.trained.inputs:
        is_nominal = column.kind is Kind.NOMINAL
        if column.kind is Kind.STRING or bool(column.labels) != is_nominal:
            raise ValueError("its inputs' kinds and labels do not agree")
    all_unknown = predictor.predict_one({})
    try:
        predictor.outcome.check_prediction(all_unknown.scores.prediction, rows=1)
    except ValueError:
        raise ValueError("its model and its outcome do not agree") from None


def _changes_since(header: dict[str, Any], plugins: Sequence[Plugin]) -> str:
    saved = header["libraries"] | {f"plugin {entry['id']}": entry["version"] for entry in header["plugins"]}
    current = library_versions() | {f"plugin {plugin.id}": plugin.version for plugin in plugins}
    return version_changes(saved, current)
