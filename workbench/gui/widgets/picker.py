"""Ticking algorithms and setting their parameters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLineEdit, QListWidgetItem, QWidget

from workbench.errors import Refusal
from workbench.gui.style import current_theme
from workbench.gui.widgets.basics import STRETCH, OneLine, button, column, label, row, scrolling, tooltip
from workbench.gui.widgets.checklist import CHECKED, UNCHECKED, Checklist
from workbench.gui.widgets.form import Form, FormDialog
from workbench.gui.widgets.tuning_dialog import TuningDialog
from workbench.notation.spec import Spec
from workbench.registry import ModelSpec, Plugin, Registry, Supervised
from workbench.registry.model_spec import STEPS


@dataclass
class Entry:
    """One line of the list. A plugin has several if the user has added copies."""

    plugin: Plugin
    model: ModelSpec
    draft: Spec | None = None
    """What is typed in its form, while that is not acceptable."""
    problem: str = ""


class Picker(QWidget):
    changed = Signal()

    def __init__(self, registry: Registry, kind: str) -> None:
        super().__init__()
        self._registry = registry
        self._kind = kind
        self._noun = kind
        self._entries: list[Entry] = []
        self._set_aside: list[tuple[ModelSpec, bool]] = []
        """The models that are not of this kind, each with its tick. They come back with their kind."""
        self.search = QLineEdit(placeholderText=f"Search {kind}s", clearButtonEnabled=True)
        self.search.textChanged.connect(self._filter)
        self.list = Checklist(f"{kind.capitalize()}s", click_unticks=False)
        self.list.setMinimumHeight(90)
        self.list.changed.connect(self.changed)
        self.list.currentRowChanged.connect(self._show)

        self._title = OneLine(style="heading")
        self._help = label(style="faint", wrap=True)
        self.problem = label(style="error", wrap=True)
        self.form = Form((), Spec(""))
        self._form_place = column(self.form)
        self.duplicate = button(
            "Add a copy", self._duplicate, "quiet", "List it again, to try other settings beside these."
        )
        self.values_to_try = button(
            "Tune…", self._ask_grid, "quiet", "Tune this entry, with the values that you give."
        )
        self.entry_steps = button("Steps…", self._ask_steps, "quiet", "Steps for this entry alone.")
        self._more = QWidget()
        row(self.duplicate, self.entry_steps, self.values_to_try, STRETCH, on=self._more, gap=0)
        details = scrolling(self._help, self._more, self._form_place, self.problem, STRETCH, gap=6)
        column(self.search, (self.list, 5), self._title, (details, 4), on=self, gap=6)
        self.set_models([])

    def models(self) -> list[ModelSpec]:
        """Return the distinct ticked models. If one has a wrong value, show that one and refuse."""
        models = {}
        for position, item in enumerate(self.list.entries()):
            entry = self._entries[position]
            if item.checkState() != CHECKED:
                continue
            if entry.problem:
                self.list.setCurrentRow(position)
                raise Refusal(entry.problem)
            models[str(entry.model)] = entry.model
        return list(models.values())

    def set_kind(self, kind: str, noun: str) -> None:
        """List the plugins of another kind. A model that both kinds have keeps its tick and its settings."""
        if kind == self._kind:
            return
        listed = self._ticks()
        returning = [tick for tick in self._set_aside if tick not in listed]
        self._kind = kind
        self._noun = noun
        self.search.setPlaceholderText(f"Search {noun}s")
        self.list.setAccessibleName(f"{noun.capitalize()}s")
        self._fill([*returning, *listed])

    def saved(self) -> dict[str, Any]:
        """Return the entries. One with a wrong value keeps its last acceptable one."""
        return {"entries": [[str(model.spec), is_ticked] for model, is_ticked in self._ticks()]}

    def _ticks(self) -> list[tuple[ModelSpec, bool]]:
        """Return each model that is ticked or has settings of its own, with its tick."""
        ticks = [
            (entry.model, item.checkState() == CHECKED)
            for entry, item in zip(self._entries, self.list.entries(), strict=True)
        ]
        return [(model, is_ticked) for model, is_ticked in ticks if is_ticked or model.spec.values]

    def restore(self, saved: Mapping[str, Any]) -> None:
        self._fill([(ModelSpec.parse(spec), ticked) for spec, ticked in saved.get("entries", [])])

    def set_models(self, models: Sequence[ModelSpec]) -> None:
        self._fill([(model, True) for model in models])

    def _fill(self, ticks: Sequence[tuple[ModelSpec, bool]]) -> None:
        self._set_aside = [tick for tick in ticks if not self._registry.accepts(self._kind, tick[0])]
        ticks = [tick for tick in ticks if tick not in self._set_aside]
        with QSignalBlocker(self.list):
            self.list.clear()
            self._entries.clear()
            for plugin in self._registry.of_kind(self._kind):
                listed = [(model, ticked) for model, ticked in ticks if model.algorithm.id == plugin.id]
                for model, ticked in listed or [(ModelSpec(Spec(plugin.id)), False)]:
                    self._insert(len(self._entries), Entry(plugin, replace(model, typed="")), ticked)
        self._show(-1)
        self.search.clear()
        self.changed.emit()

    @property
    def _current(self) -> Entry:
        return self._entries[self.list.currentRow()]

    def _ask_grid(self) -> None:
        dialog = TuningDialog(self, self._registry, self._kind, self._current.model)
        dialog.chosen.connect(self._set_model)
        dialog.open()

    def _ask_steps(self) -> None:
        steps = tuple(step.nested for step in self._current.model.steps)
        form = Form([STEPS], Spec("entry", {STEPS.name: steps}), registry=self._registry)
        dialog = FormDialog(self, "Steps", "Steps for this entry alone, in the order of the list.", form)
        dialog.submitted.connect(self._set_steps)
        dialog.submitted.connect(dialog.accept)
        dialog.open()

    def _set_steps(self, spec: str) -> None:
        self._set_model(replace(self._current.model, steps=ModelSpec.parse(spec).steps))

    def _set_model(self, model: ModelSpec) -> None:
        self.list.currentItem().setText(self._title_of(model))
        self._current.model = model

    def _title_of(self, model: ModelSpec) -> str:
        return self._registry.configure(self._kind, model).title

    def _insert(self, position: int, entry: Entry, ticked: bool) -> None:
        self._entries.insert(position, entry)
        item = QListWidgetItem(self._title_of(entry.model))
        item.setCheckState(CHECKED if ticked else UNCHECKED)
        item.setToolTip(tooltip(entry.plugin.unavailable or entry.plugin.help))
        if entry.plugin.unavailable:
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsUserCheckable)
            item.setForeground(QColor(current_theme().faint))
        self.list.insertItem(position, item)

    def _show(self, position: int) -> None:
        """Show the settings of the entry in this position. A negative one stands for none."""
        if position < 0:
            self._title.setText("Settings")
            self._help.setText(f"Click a {self._noun} to see its settings.")
            self._help.setToolTip("")
            self._more.hide()
            self._replace_form(Form((), Spec("")))
            self._show_problem("")
            return
        entry = self._entries[position]
        plugin = entry.plugin
        self._title.setText(plugin.title)
        self._help.setText(plugin.unavailable or plugin.help)
        self._help.setToolTip(tooltip(plugin.citation))
        self._more.setVisible(not plugin.unavailable)
        self.values_to_try.setVisible(bool(plugin.parameters) and isinstance(plugin, Supervised))
        self._replace_form(
            Form(plugin.parameters, entry.draft or entry.model.algorithm, registry=self._registry)
        )
        self._show_problem(entry.problem)

    def _replace_form(self, form: Form) -> None:
        self._form_place.replaceWidget(self.form, form)
        self.form.hide()
        self.form.deleteLater()
        self.form = form
        form.changed.connect(self._edited)
        fields = [field.widget for field in form.fields.values()]
        for before, after in pairwise([self.list, self.duplicate, *fields]):
            QWidget.setTabOrder(before, after)

    def _edited(self) -> None:
        entry = self._current
        try:
            model = replace(entry.model, algorithm=self.form.spec())
            self.list.currentItem().setText(self._title_of(model))
        except Refusal as refusal:
            entry.draft = Spec(entry.plugin.id, self.form.values())
            entry.problem = str(refusal)
        else:
            entry.model = model
            entry.draft = None
            entry.problem = ""
        self._show_problem(entry.problem)

    def _show_problem(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))

    def _duplicate(self) -> None:
        position = self.list.currentRow() + 1
        self._insert(position, replace(self._entries[position - 1]), ticked=True)
        self.list.setCurrentRow(position)
        self.changed.emit()

    def _filter(self, text: str) -> None:
        sought = text.strip().casefold()
        for item, entry in zip(self.list.entries(), self._entries, strict=True):
            plugin = entry.plugin
            item.setHidden(sought not in f"{plugin.id} {plugin.title} {plugin.help}".casefold())
