"""Saving a fitted model with all that new patients need, and opening it again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from workbench import __version__
from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.predict.predictor import Predictor
from workbench.data.encoding import Encoder
from workbench.data.matrix import Feature
from workbench.data.options import ReadOptions
from workbench.data.schema import Column, Kind, Role, Schema
from workbench.errors import Refusal
from workbench.evaluation.model import Model
from workbench.evaluation.records import ModelResult
from workbench.outcomes.classes.member import Member
from workbench.outcomes.classes.policy import Policy
from workbench.registry import Context, Plugin, Registry
from workbench.registry.plugin import PROBABILITIES
from workbench.store.container import MODEL, damage_refused
from workbench.store.forms import form_of
from workbench.store.serialiser import Serialiser, Unlisted, full_name, take_state
from workbench.store.stand_ins import BoostedTrees, SupportVectors
from workbench.store.version_1 import model_notices
from workbench.system.field_types import check_fields
from workbench.wording import quoted

CORE_TYPES = (
    *map(
        full_name, (Schema, Column, Kind, Role, ReadOptions, Feature, Context, Encoder, Model, Policy, Member)
    ),
    *map(full_name, (BoostedTrees, SupportVectors)),
)
LIBRARIES = ("numpy", "scipy", "scikit-learn")


def save_model(result: ClassifyResult, model: ModelResult, path: str | Path) -> list[str]:
    """Save the model that was fitted on all rows. Returns what the user should know about the file."""
    predictor = Predictor.of(result, model)
    content = take_state(predictor)
    plugins = content.pop("plugins")
    parts = dump_fitted(model.name, content, plugins)
    used = [{"kind": plugin.kind, "id": plugin.id, "version": plugin.version} for plugin in plugins]
    MODEL.write(path, {"model": model.name, "plugins": used, "libraries": library_versions()}, parts)
    if holders := [plugin.title for plugin in plugins if plugin.holds_rows]:
        return [
            f"'{Path(path).name}' holds training patients' values, because {quoted(holders)} predicts from "
            "them. Guard it as you guard the table."
        ]
    return []


def load_model(path: str | Path, registry: Registry) -> tuple[Predictor, list[str]]:
    """The model, and notices of what has changed since it was saved."""
    header, parts = MODEL.read(path)
    with damage_refused(path):
        plugins = tuple(_plugin(entry, registry, Path(path).name) for entry in header["plugins"])
        predictor = Predictor(**fitted_serialiser(plugins).load(parts), plugins=plugins)
        check_fields(predictor)
        # Parts that do not fit together show now, and not on the first patient.
        if np.shape(predictor.predict_one({}).scores.prediction.probabilities) != (1, len(predictor.classes)):
            raise ValueError("its model and its classes do not agree")
        if any(
            own.kind is Kind.STRING or bool(own.labels) != (own.kind is Kind.NOMINAL)
            for own in predictor.trained.inputs
        ):
            raise ValueError("its inputs' kinds and labels do not agree")
        then = header["libraries"] | {
            f"plugin {entry['id']}": entry["version"] for entry in header["plugins"]
        }
    now = library_versions() | {f"plugin {plugin.id}": plugin.version for plugin in plugins}
    model = predictor.model
    if model.answers_by != PROBABILITIES and not model.policy.is_recalibrated:
        predictor = replace(predictor, gives_risks=False)  # whatever its plugin declared
    if header["version"] == 1:  # it learned a workbook's 40% as 0.4
        predictor = replace(predictor, options=replace(predictor.options, percent="fraction"))
    notices = model_notices(predictor)
    if changes := version_changes(then, now):
        notices.append(f"The model was saved with {changes}. Check it on patients that you know.")
    return predictor, notices


def dump_fitted(name: str, content: Any, plugins: Sequence[Plugin]) -> dict[str, bytes]:
    try:
        return fitted_serialiser(plugins).dump(content)
    except Unlisted as unlisted:
        raise Refusal(
            f"{name} cannot be saved until its plugin lists {quoted(unlisted.names, 30)} in saved_types."
        ) from None


def fitted_serialiser(plugins: Sequence[Plugin]) -> Serialiser:
    return Serialiser([*(name for plugin in plugins for name in plugin.saved_types), *CORE_TYPES], form_of)


def _plugin(entry: dict[str, Any], registry: Registry, name: str) -> Plugin:
    plugin = next((plugin for plugin in registry.of_kind(entry["kind"]) if plugin.id == entry["id"]), None)
    if plugin is None:
        raise Refusal(f"'{name}' needs the {entry['kind']} plugin '{entry['id']}', which is not installed.")
    if plugin.unavailable:
        raise Refusal(plugin.unavailable)
    return plugin


def version_changes(then: Mapping[str, object], now: Mapping[str, object]) -> str:
    changed = [name for name in now if then.get(name, now[name]) != now[name]]
    return ", ".join(f"{name} {then[name]} (now {now[name]})" for name in changed)


def library_versions() -> dict[str, str]:
    return {"workbench": __version__} | {name: version(name) for name in LIBRARIES}
