"""Saving a project, and opening it again."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np

from workbench.analyses.as_run import with_settings_as_run
from workbench.analyses.classify.request import Classify
from workbench.analyses.classify.result import ClassifyResult, ModelResult
from workbench.analyses.cluster.partition import Partition
from workbench.analyses.cluster.request import Cluster, ClusterResult, Clusters, Projection
from workbench.analyses.compare.request import Compare
from workbench.analyses.compare.result import TableResult
from workbench.analyses.recommend.knowledge import Knowledge
from workbench.analyses.recommend.request import Recommend
from workbench.data.dataset import Dataset, Origin
from workbench.data.notices import Fix, Notice
from workbench.data.options import ReadOptions
from workbench.data.schema import Column, Kind, Role, Schema
from workbench.data.source import Source
from workbench.evaluation.training import Search
from workbench.evaluation.trials import Trial
from workbench.evaluation.validation import Method, Validation
from workbench.notation.spec import Spec
from workbench.outcomes.classes.policy import Prediction
from workbench.outcomes.classes.scores import Scores, Tested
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
        Scores,
        Tested,
        Prediction,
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
_SHARED = (np.ndarray, Dataset, Origin, Schema, Column, Tested, Configured, Options, Plugin)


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
            _check_positions(result)
        runs = tuple((title, _as_run(result)) for title, result in project.runs)
        notices = [*run_notices(runs), *dict.fromkeys(plugins.notices)]
        if project.runs and (changes := version_changes(header["libraries"], library_versions())):
            notices.append(f"The project was saved with {changes}. Repeating a run may give other numbers.")
    return replace(project, runs=runs, notices=tuple(notices))


def _as_run(result: Result) -> Result:
    """Return the result with a request that repeats it, whichever defaults have changed since."""
    with suppress(Exception):  # a plugin whose parameters have changed in kind must not cost the project
        return with_settings_as_run(result)
    return result


def _check_positions(result: Result) -> None:
    """Scores are counted by these numbers, so a wild one would exhaust the memory."""

    def check(positions: np.ndarray, entries: int, places: int) -> None:
        if positions.shape != (entries,) or positions.dtype.kind not in "iu":
            raise ValueError("a run does not fit its table")
        if ((positions < -1) | (positions >= places)).any():
            raise ValueError("a run points outside its table")

    if isinstance(result, ClassifyResult):
        tested, classes = result.tested, len(result.classes)
        entries = len(tested.rows)
        check(tested.rows, entries, len(result.tested_data.frame))
        check(tested.fold, entries, entries)
        check(tested.truth, entries, classes)
        for scores in filter(None, (model.scores for model in (*result.models, result.baseline))):
            check(scores.prediction.classes, entries, classes)
            if scores.prediction.probabilities.shape != (entries, classes):
                raise ValueError("a run does not fit its classes")
    elif isinstance(result, ClusterResult):
        rows = len(result.data.frame)
        for partition in filter(None, (model.partition for model in result.models)):
            check(partition.labels, rows, rows)


def _serialiser(plugins: PluginForms) -> Serialiser:
    def form_of(cls: type) -> Form:
        return plugins.form_of(cls) or _FORMS.get(cls) or Form(take_state, from_state)

    return Serialiser(map(full_name, _TYPES), form_of, _SHARED)
