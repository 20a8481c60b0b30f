"""Saving a project, and opening it again."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.analyses.analysis import Result
from workbench.data.dataset import Dataset, Origin
from workbench.data.notices import Notice, note
from workbench.data.schema import Column, Schema
from workbench.evaluation.tested import TestedRows
from workbench.registry import Configured, Plugin, Registry
from workbench.registry.model_spec import Options
from workbench.store import records, serialiser
from workbench.store.catalogue import Catalogue
from workbench.store.container import PROJECT, Size, damage_refused
from workbench.store.plugin_forms import PluginForms
from workbench.store.project import Project, repeat
from workbench.store.version_1 import run_notices
from workbench.store.versions import library_versions, version_changes
from workbench.system.files import LastSeen

__all__ = ["Project", "load_project", "repeat", "save_project"]

_STORED_ONCE = (np.ndarray, Dataset, Origin, Schema, Column, TestedRows, Configured, Options, Plugin)


def save_project(project: Project, path: str | Path, last_seen: LastSeen | None = None) -> list[Notice]:
    """Save the project, and return notices of the fitted models that could not go into it.

    It refuses to replace a file that differs from `last_seen`.
    """
    plugins = PluginForms(Registry(), {})
    parts = serialiser.dump(project, _catalogue(plugins), _STORED_ONCE)
    header = {"libraries": library_versions()}
    plugins.make_room(Size.of(PROJECT.with_header(header, parts)))
    PROJECT.write(path, header, parts | plugins.parts, last_seen)
    return list(dict.fromkeys(plugins.notices))


def load_project(path: str | Path, registry: Registry) -> Project:
    """Return the project. Its notices say what could not be brought back, or has changed since."""
    header, parts = PROJECT.read(path)
    with damage_refused(path):
        plugins = PluginForms(registry, parts)
        project = serialiser.load_content(parts, _catalogue(plugins), records.PROJECT.tag)
        for result in project.results:
            if not isinstance(result, Result):
                raise ValueError("one of its runs has no result")
            result.check_positions()
        runs = tuple((title, _as_run(result)) for title, result in project.runs)
        notices = [*run_notices(runs), *dict.fromkeys(plugins.notices)]
        if runs and (changes := version_changes(header["libraries"], library_versions())):
            notices.append(
                note(f"The project was saved with {changes}. Repeating a run may give other numbers.")
            )
    return replace(project, runs=runs, notices=tuple(notices))


def _as_run(result: Result) -> Result:
    """Return the result with a request that repeats it, whichever defaults have changed since."""
    with suppress(Exception):  # a plugin whose parameters have changed in kind must not cost the project
        return result.as_run()
    return result


def _catalogue(plugins: PluginForms) -> Catalogue:
    return Catalogue([*records.IN_PROJECTS, *plugins.bound_records()])
