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
from workbench.gui.widgets.grid_dialog import GridDialog
from workbench.notation.spec import Spec
from workbench.registry import ModelSpec, Plugin, Registry, Supervised
from workbench.registry.model_spec import STEPS


@dataclass
class Entry:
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

        self._title, self._help = OneLine(style="heading"), label(style="faint", wrap=True)
        self.problem = label(style="error", wrap=True)
        self.form = Form((), Spec(""))
        self._slot = column(self.form)
        self.duplicate = button(
            "Add a copy", self._duplicate, "quiet", "List it again, to try other settings beside these."
        )
        self.values_to_try = button(
            "Tune…", self._ask_grid, "quiet", "Tune this entry, with the values that you give."
        )
        self.own_steps = button("Steps…", self._ask_steps, "quiet", "Steps for this entry alone.")
        self._more = QWidget()
        row(self.duplicate, self.own_steps, self.values_to_try, STRETCH, on=self._more, gap=0)
        details = scrolling(self._help, self._more, self._slot, self.problem, STRETCH, gap=6)
        column(self.search, (self.list, 5), self._title, (details, 4), on=self, gap=6)
        self.set_models([])

    def models(self) -> list[ModelSpec]:
        """The ticked models. Refuses if one has a wrong value, and shows that one."""
        ticked = [n for n, item in enumerate(self.list.entries()) if item.checkState() == CHECKED]
        for position in ticked:
            if problem := self._entries[position].problem:
                self.list.setCurrentRow(position)
                raise Refusal(problem)
        return list({str(self._entries[n].model): self._entries[n].model for n in ticked}.values())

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
                own = [tick for tick in ticks if tick[0].algorithm.id == plugin.id]
                for model, ticked in own or [(ModelSpec(Spec(plugin.id)), False)]:
                    self._insert(len(self._entries), Entry(plugin, replace(model, typed="")), ticked)
        self._show(-1)
        self.search.clear()
        self.changed.emit()

    def _ask_grid(self) -> None:
        dialog = GridDialog(self, self._registry, self._kind, self._entries[self.list.currentRow()].model)
        dialog.chosen.connect(self._set_model)
        dialog.open()

    def _ask_steps(self) -> None:
        steps = tuple(step.nested for step in self._entries[self.list.currentRow()].model.steps)
        form = Form([STEPS], Spec("own", {STEPS.name: steps}), registry=self._registry)
        dialog = FormDialog(self, "Steps", "Steps for this entry alone, in the order of the list.", form)
        dialog.submitted.connect(self._set_steps)
        dialog.submitted.connect(dialog.accept)
        dialog.open()

    def _set_steps(self, spec: str) -> None:
        self._set_model(
            replace(self._entries[self.list.currentRow()].model, steps=ModelSpec.parse(spec).steps)
        )

    def _set_model(self, model: ModelSpec) -> None:
        self.list.currentItem().setText(self._title_of(model))
        self._entries[self.list.currentRow()].model = model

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
        entry = self._entries[position] if position >= 0 else None
        self._title.setText(entry.plugin.title if entry else "Settings")
        self._help.setText(
            entry.plugin.unavailable or entry.plugin.help
            if entry
            else f"Click a {self._noun} to see its settings."
        )
        self._help.setToolTip(tooltip(entry.plugin.citation if entry else ""))
        self._more.setVisible(bool(entry and not entry.plugin.unavailable))
        self.values_to_try.setVisible(
            bool(entry and entry.plugin.parameters and isinstance(entry.plugin, Supervised))
        )
        old = self.form
        self.form = (
            Form(entry.plugin.parameters, entry.draft or entry.model.algorithm, registry=self._registry)
            if entry
            else Form((), Spec(""))
        )
        self.form.changed.connect(self._edited)
        self._slot.replaceWidget(old, self.form)
        old.hide()
        old.deleteLater()
        QWidget.setTabOrder(self.list, self.duplicate)
        for before, after in pairwise(
            [self.duplicate, *(field.widget for field in self.form.fields.values())]
        ):
            QWidget.setTabOrder(before, after)
        self._show_problem(entry.problem if entry else "")

    def _edited(self) -> None:
        entry = self._entries[self.list.currentRow()]
        try:
            model = replace(entry.model, algorithm=self.form.spec())
            self.list.currentItem().setText(self._title_of(model))
            entry.model, entry.draft, entry.problem = model, None, ""
        except Refusal as refusal:
            entry.draft, entry.problem = Spec(entry.plugin.id, self.form.values()), str(refusal)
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
        for item, entry in zip(self.list.entries(), self._entries, strict=True):
            plugin = entry.plugin
            item.setHidden(
                text.strip().casefold() not in f"{plugin.id} {plugin.title} {plugin.help}".casefold()
            )
