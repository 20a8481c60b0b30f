"""Saving a project, and opening it again."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np

from workbench.analyses.classify.request import Classify
from workbench.analyses.cluster.partition import Partition
from workbench.analyses.cluster.request import Cluster, Clusters, Projection
from workbench.analyses.compare.request import Compare
from workbench.analyses.compare.result import TableResult
from workbench.analyses.recommend.knowledge import Knowledge
from workbench.analyses.recommend.request import Recommend
from workbench.data.dataset import Dataset, Origin
from workbench.data.notices import Fix, Notice
from workbench.data.options import ReadOptions
from workbench.data.schema import Column, Kind, Role, Schema
from workbench.data.source import Source
from workbench.evaluation.records import ModelResult, Search, Trial
from workbench.evaluation.tested import TestedRows
from workbench.evaluation.validation import Method, Validation
from workbench.notation.spec import Spec
from workbench.outcomes.classes.policy import ClassPrediction
from workbench.outcomes.classes.scores import ClassScores
from workbench.registry import Configured, ModelSpec, Plugin, Registry
from workbench.registry.model_spec import Options
from workbench.store.container import PROJECT, Size, damage_refused
from workbench.store.model_file import library_versions, version_changes
from workbench.store.plugin_forms import KINDS, VIEWS, PluginForms
from workbench.store.project import Project, Result, repeat
from workbench.store.serialiser import Form, Serialiser, from_state, full_name, take_state
from workbench.store.table_forms import TABLE_FORMS
from workbench.store.version_1 import run_notices
from workbench.system.field_types import check_fields
from workbench.system.files import LastSeen

__all__ = ["Project", "load_project", "repeat", "save_project"]

_FORMS = TABLE_FORMS | {
    Notice: Form(lambda notice: {"text": str(notice), **vars(notice)}, lambda cls, state: Notice(**state)),
    Spec: Form(lambda spec: {"text": str(spec)}, lambda cls, state: Spec.parse(state["text"])),
    ModelSpec: Form(
        lambda model: {"text": str(model.spec), "typed": model.typed},
        lambda cls, state: replace(ModelSpec.parse(state["text"]), typed=state["typed"]),
    ),
}
_TYPES = (
    *(*_FORMS, *KINDS, *VIEWS, *get_args(Result)),
    *(Origin, ReadOptions, Schema, Column, Kind, Role, Source, Fix),
    *(Classify, Cluster, Compare, Recommend, Validation, Method, Configured, Options),
    *(
        ModelResult,
        ClassScores,
        TestedRows,
        ClassPrediction,
        Search,
        Trial,
        TableResult,
        Clusters,
        Partition,
        Projection,
        Knowledge,
    ),
)
"""Their names and fields are the format. A new field needs a default, and any other change a form."""
_SHARED = (np.ndarray, Dataset, Origin, Schema, Column, TestedRows, Configured, Options, Plugin)


def save_project(project: Project, path: str | Path, last_seen: LastSeen | None = None) -> list[str]:
    """Returns notices of the fitted models that could not go into it.

    It refuses to replace a file that differs from `last_seen`.
    """
    plugins = PluginForms(Registry(), {})
    content = take_state(project)
    del content["notices"]
    parts = _serialiser(plugins).dump(content)
    header = {"libraries": library_versions()}
    plugins.make_room(Size.of(PROJECT.with_header(header, parts)))
    PROJECT.write(path, header, parts | plugins.parts, last_seen)
    return list(dict.fromkeys(plugins.notices))


def load_project(path: str | Path, registry: Registry) -> Project:
    header, parts = PROJECT.read(path)
    with damage_refused(path):
        plugins = PluginForms(registry, parts)
        project = Project(**_serialiser(plugins).load(parts))
        if not all(isinstance(result, Result) for result in project.results):
            raise ValueError("one of its runs has no result")
        check_fields(project)
        for result in project.results:
            result.check_positions()
        runs = tuple((title, _as_run(result)) for title, result in project.runs)
        notices = [*run_notices(runs), *dict.fromkeys(plugins.notices)]
        if project.runs and (changes := version_changes(header["libraries"], library_versions())):
            notices.append(f"The project was saved with {changes}. Repeating a run may give other numbers.")
    return replace(project, runs=runs, notices=tuple(notices))


def _as_run(result: Result) -> Result:
    """Return the result with a request that repeats it, whichever defaults have changed since."""
    with suppress(Exception):  # a plugin whose parameters have changed in kind must not cost the project
        return result.as_run()
    return result


def _serialiser(plugins: PluginForms) -> Serialiser:
    def form_of(cls: type) -> Form:
        return plugins.form_of(cls) or _FORMS.get(cls) or Form(take_state, from_state)

    return Serialiser(map(full_name, _TYPES), form_of, _SHARED)
