"""A view is one thing that a result can show. It is declared once, and every front end places it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Generic, TypeAlias, TypeVar

from workbench.display.chart import Chart
from workbench.display.choices import Choices
from workbench.display.table import Table
from workbench.display.trees import TreeDrawing
from workbench.engine import Control, Engine
from workbench.errors import Refusal
from workbench.registry import Registry, TextView

# A view of a general kind of result, such as `Evaluation`, also serves each of its subclasses.
R = TypeVar("R", contravariant=True)
R_co = TypeVar("R_co", covariant=True)
JsonKeys: TypeAlias = Mapping[str, Any]
Figure: TypeAlias = Chart | TreeDrawing | TextView
"""What can stand in place of a view's table: a plot, a tree, or text that keeps its lines."""


class Medium(Enum):
    WINDOW = auto()
    TERMINAL = auto()
    """This is also the medium of the JSON."""
    REPORT = auto()


class Purpose(Enum):
    """What a view is to its result."""

    SUMMARY = auto()
    """The table that sums the result up. Each result has exactly one."""
    HEADLINE = auto()
    """The sentence that answers the question. It stands above the other views, and has no sub-tab."""
    DETAIL = auto()


class Reported(Enum):
    """When a view goes into a report. Asking for it always puts it there."""

    ALWAYS = auto()
    """It is a main result, so even a brief report of many runs has it, and whole unless it lists patients."""
    IN_FULL = auto()
    """A brief report leaves it out."""
    IF_OPENED = auto()
    """Opening it in the window counts as asking for it."""
    IF_ASKED = auto()


@dataclass(frozen=True)
class Subject(Generic[R_co]):
    """What a view is made of, and for which medium."""

    result: R_co
    medium: Medium
    model: Any = None
    """One of the result's models, for a view of one model."""
    picks: Mapping[str, Any] = field(default_factory=dict)
    """The value of each of the view's options, by the option's id."""
    choices: Choices = field(default_factory=Choices)
    """All that the user has asked for, from which the picks are taken in turn."""
    is_private: bool = False
    """Whether nothing may be shown that could tell of a single patient."""
    is_brief: bool = False
    """Whether it is one of so many runs in a report that each gets only its main results."""
    is_asked: bool = False
    """Whether the user asked for this view, which is then not left out as needless."""
    registry: Registry | None = None
    engine: Engine | None = None
    control: Control = field(default_factory=Control)
    """The last three serve the views that have to run something."""

    @property
    def titles(self) -> bool:
        """Whether models go by their titles. In the terminal they go by their SPECs, as they were typed."""
        return self.medium is not Medium.TERMINAL

    @property
    def plugins(self) -> Registry:
        return self.registry or Registry.discover()


@dataclass(frozen=True, kw_only=True)
class Option(Generic[R]):
    """Something that the user picks for a view, such as the column that makes the subgroups."""

    id: str
    title: str
    offered: Callable[[Subject[R]], Mapping[str, Any]]
    """Returns the values to pick from, under their labels."""
    usual: Callable[[Subject[R]], Sequence[Any]] | None = None
    """Returns the values that hold until the user picks. Without it, the first on offer holds."""
    is_cumulative: bool = False
    """Whether a report has every value that was picked in the window, and not only the last."""
    names_parts: bool = False
    """Whether the values are parts of the view, which the window offers as a row of buttons."""

    def usual_values(self, subject: Subject[R]) -> Sequence[Any]:
        if self.usual:
            return self.usual(subject)
        return list(self.offered(subject).values())[:1]


def always(subject: Subject[Any]) -> bool:
    return True


def if_asked(record: Callable[[Subject[R]], JsonKeys]) -> Callable[[Subject[R]], JsonKeys]:
    """Return a view's `record` that adds nothing until the view is asked for, as befits a slow or long one."""
    return lambda subject: record(subject) if subject.is_asked else {}


@dataclass(frozen=True, kw_only=True)
class View(Generic[R]):
    """Its functions raise a `Refusal` if they cannot show the subject, and the window then gives the reason."""

    # What it is

    id: str
    """What `--show` calls it."""
    title: str
    purpose: Purpose = Purpose.DETAIL
    content: Callable[[Subject[R]], Table | str]
    """Returns its table or its sentence. For a figure, these are the numbers that are drawn."""
    figure: Callable[[Subject[R]], Figure | None] | None = None
    """Returns what the window and the report show in place of the content."""
    applies: Callable[[Subject[R]], bool] = always
    """Returns whether it is offered at all. It must be quick."""
    options: tuple[Option[R], ...] = ()
    of_model: bool = False
    """Whether each model has one, and not the run as a whole."""
    shows_rows: bool = False
    """Whether it lists patients, so that nothing private may hold it."""

    # In the window

    page: str = ""
    """Its sub-tab, which several views may share. By default it has one of its own."""
    leads_with_note: bool = False
    """Whether its note is its verdict, and goes on top."""

    # In the terminal and the JSON

    printed: bool = False
    """Whether the terminal prints it without being asked to."""
    record: Callable[[Subject[R]], JsonKeys] | None = None
    """Returns the keys that it adds to the JSON. Without this, its content goes under `views` if it is asked for."""

    # In a report

    reported: Reported = Reported.IN_FULL
    reports_numbers: bool = False
    """Whether its content is given as well as its figure."""

    def after_seeing(self, choices: Choices, picks: Mapping[str, Any]) -> Choices:
        """Return the choices for a report, once the user has looked at this view with these picks."""
        is_asked = self.reported is Reported.IF_OPENED
        changed = {}
        for option in self.options:
            if option.names_parts:
                # The parts of one model's view are not those of the next model's, so all are asked for.
                is_asked = True
            elif option.id in picks:
                earlier = choices.picks.get(option.id, ()) if option.is_cumulative else ()
                changed[option.id] = tuple(dict.fromkeys([*earlier, picks[option.id]]))
        return choices | Choices(frozenset([self.id] if is_asked else []), changed)

    def shown(self, subject: Subject[R]) -> Figure | Table | str:
        """Return the figure if there is one, and otherwise the content."""
        if self.of_model and (error := subject.model.error):
            raise Refusal(f"This model failed. {error}")
        figure = self.figure(subject) if self.figure else None
        return figure or self.content(subject)
