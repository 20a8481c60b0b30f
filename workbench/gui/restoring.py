"""Making finished results ready for the tabs. It is done behind the window, since tables must be profiled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from workbench.analyses.analysis import Result
from workbench.analyses.profile.request import profile
from workbench.data.dataset import Dataset
from workbench.data.notices import failure, note
from workbench.gui.session import State
from workbench.gui.widgets.runs import Run
from workbench.registry import Registry, Step
from workbench.store.project import Project
from workbench.store.project_file import load_project
from workbench.wording import count


@dataclass(frozen=True, eq=False)
class Restored:
    project: Project
    state: State | None
    """The table to open, with its steps."""
    runs: list[Run]


def restore(project: Project, registry: Registry) -> Restored:
    """Return the project with its tables profiled, and with notices of what it could not bring back."""
    profile_once = cache(profile)

    def state_of(data: Dataset, steps: Sequence[str]) -> State:
        installed = tuple(step for step in steps if registry.accepts(Step.kind, step))
        return State(data.as_read, profile_once(data), installed)

    def run_of(title: str, result: Result) -> Run:
        data = result.table_to_open
        if data is None:
            return Run(result, None, title)
        steps = result.analysis.shared_steps
        return Run(result, state_of(data, project.steps if steps is None else steps), title)

    runs = [run_of(title, result) for title, result in project.runs]
    notices = list(project.notices)
    if project.cells:
        cells = count(len(project.cells), "finished cell")
        notices.append(note(f"A comparison was left unfinished. Start in Compare goes on from its {cells}."))
    if project.data is None:
        state = next((run.state for run in reversed(runs) if run.state), None)
    else:
        state = state_of(project.data, project.steps)
        lost = [step for step in project.steps if step not in state.steps]
        notices += [failure(f"The step '{step}' is not installed, so it was left out.") for step in lost]
    return Restored(replace(project, notices=tuple(notices)), state, runs)


def restore_file(path: str, registry: Registry) -> Restored:
    return restore(load_project(path, registry), registry)
