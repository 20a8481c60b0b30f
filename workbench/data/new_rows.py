"""New patients, from a file or from a form, read as the training table was."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.data.assembly import assemble
from workbench.data.dataset import Dataset, Origin
from workbench.data.edits import resolve
from workbench.data.guessing.conforming import conform, loss_notices
from workbench.data.guessing.kinds.columns import read_cells
from workbench.data.guessing.template import Template
from workbench.data.notices import Notice, Severity
from workbench.data.options import ReadOptions
from workbench.data.reading import read_table
from workbench.data.schema import Column, Kind, Role, Schema
from workbench.data.values.spelling import tidied
from workbench.errors import Refusal
from workbench.wording import count, quoted, suggestion

_ONE_PATIENT = "One patient"


@dataclass(frozen=True)
class NewRows:
    """New patients, with what is needed to tell how they differ from the training cohort."""

    data: Dataset
    """The rows with the trained names, kinds, roles and labels."""
    before_edits: tuple[tuple[str, Dataset], ...]
    """Each edit, with the rows as they were when its turn came."""
    new_labels: dict[str, np.ndarray]
    """For each input, the rows that had a label which the training table lacks. It is a gap in `data`."""


@dataclass(frozen=True)
class Recipe:
    """The way from a training file's cells to a model's inputs."""

    options: ReadOptions
    """Its decimal mark and date order give way to what new cells prove."""
    as_read: Schema
    edits: Sequence[str]
    trained: Schema
    units: Mapping[str, str]
    years: Mapping[str, int]

    def read_file(self, path: str | Path, options: ReadOptions) -> NewRows:
        """Return the rows of a file. What `options` says of it overrules all else."""
        said = {name: value for name, value in asdict(options).items() if value is not None}
        inherited = replace(self.options, decimal=None, day_first=None)
        data = read_table(path, replace(inherited, **said), like=self._template)
        return self._as_trained(self._with_first_names(data), self.edits, {})

    def read_form(self, texts: Mapping[str, str]) -> NewRows:
        """Return one patient, whose inputs are read as the cells of a file are. A blank one is a gap.

        A text that a file would turn into a gap for being unreadable is refused.
        """
        typed = {column.name: texts.get(column.name, "").strip() for column in self.trained.inputs}
        rows = self._read_typed(typed, self.edits)
        cells = tidied(pa.array(typed.values(), pa.string())).to_pylist()
        stated = [name for name, cell in zip(typed, cells, strict=True) if cell is not None]
        gaps = [name for name in stated if rows.data.frame[name].isna().all()]
        if gaps:
            # A 999 that an edit makes a gap is no fault.
            other_edits = [text for text in self.edits if resolve(text)[0].id != "missing"]
            unmarked = self._read_typed(typed, other_edits).data.frame
            for name in gaps:
                if unmarked[name].isna().all():
                    raise Refusal(self._unreadable(self.trained[name], typed[name]))
        return rows

    @cached_property
    def _first_names(self) -> dict[str, str]:
        """The name that each renamed column was read with, under its trained name."""
        first_names: dict[str, str] = {}
        for edit, settings in map(resolve, self.edits):
            if edit.id == "rename":
                old = settings["column"]
                renamed = next((name for name in first_names if name.casefold() == old.casefold()), old)
                first_names[settings["to"].strip()] = first_names.pop(renamed, old)
        return {
            name: self.as_read[first].name for name, first in first_names.items() if first in self.as_read
        }

    @cached_property
    def _aliases(self) -> dict[str, str]:
        """The new names that a file may use in place of the first ones."""
        return {name: first for name, first in self._first_names.items() if name not in self.as_read}

    @cached_property
    def _template(self) -> Template:
        columns = list(self.as_read.columns)
        units = dict(self.units)
        years = dict(self.years)
        for alias, first in self._aliases.items():
            columns.append(replace(self.as_read[first], name=alias))
            if first in units:
                units[alias] = units[first]
            if first in years:
                years[alias] = years[first]
        return Template(
            tuple(columns),
            self.as_read.positive,
            decimal=self.options.decimal,
            day_first=self.options.day_first,
            units=units,
            years=years,
        )

    def _with_first_names(self, data: Dataset) -> Dataset:
        """Return the table with any new names undone, so that the edits before a renaming reach their column."""
        for alias, first in self._aliases.items():
            if alias in data.schema and first not in data.schema:
                column = data.schema[alias]
                data = data.with_column(column.name, replace(column, name=first))
        return data

    def _read_typed(self, typed: Mapping[str, str], edits: Sequence[str]) -> NewRows:
        # A form offers the labels as they were trained, so these must not be recoded once more.
        chosen = {
            name: text or None
            for name, text in typed.items()
            if not text or text in self.trained[name].labels
        }
        cells = {
            self._first_names.get(name, name): text for name, text in typed.items() if name not in chosen
        }
        columns = [pa.chunked_array([[text]], pa.string()) for text in cells.values()]
        data, used = read_cells(
            _ONE_PATIENT,
            list(cells),
            columns,
            asked=ReadOptions(),
            like=self._template,
            place=lambda row: "the form",
        )
        data = conform(data, self._template)
        data = replace(data, origin=Origin("", ReadOptions(), used, data.schema))
        return self._as_trained(data, edits, chosen)

    def _as_trained(self, data: Dataset, edits: Sequence[str], chosen: Mapping[str, str | None]) -> NewRows:
        """Return the rows after the column edits. `chosen` holds a form's inputs that need none of them."""
        before_edits = []
        for text in edits:
            before_edits.append((text, data))
            data = _replayed(data, text)
        if chosen:
            values = {name: _one_cell(self.trained[name], label) for name, label in chosen.items()}
            data = assemble(data.name, dict(data.frame.items()) | values, data.notices)
        if absent := [column.name for column in self.trained.inputs if column.name not in data.schema]:
            raise Refusal(f"'{data.name}' lacks {quoted(absent, 20)}, which the model needs.")
        data, new_labels = self._without_new_labels(conform(data, self.trained))
        return NewRows(data, tuple(before_edits), new_labels)

    def _without_new_labels(self, data: Dataset) -> tuple[Dataset, dict[str, np.ndarray]]:
        """Return the table with gaps for the labels that training lacked, and each input's rows that had one."""
        new_labels = {}
        for column in data.schema.columns_with_role(Role.INPUT, Role.TARGET):
            trained = self.trained[column.name]
            if len(column.labels) == len(trained.labels):
                continue
            cells = data.frame[column.name]
            is_new = data.codes(column.name) >= len(trained.labels)
            if trained.role is Role.INPUT:
                new_labels[column.name] = is_new
            if is_new.any():
                data = data.with_notices(_new_label_notice(data.name, trained, cells[is_new]))
            data = data.with_column(column.name, trained, cells.cat.set_categories(list(trained.labels)))
        return data, new_labels

    def _unreadable(self, column: Column, text: str) -> str:
        """Return why a form's text is no value of its column."""
        if column.kind is Kind.NOMINAL:
            return f"'{column.name}' has no label '{text}'. {suggestion(text, column.labels)}"
        if column.kind is Kind.DATE:
            return f"'{column.name}' needs a date such as 2024-01-31, not '{text}'."
        if unit := self.units.get(self._first_names.get(column.name, column.name)):
            return f"'{column.name}' needs a number in {unit}, not '{text}'."
        return f"'{column.name}' needs a number such as 1{self.options.decimal or '.'}5, not '{text}'."


def options_for_new_file(data: Dataset) -> ReadOptions:
    """Return the training file's options and marks, without those that say where its table lies."""
    if data.origin is None:
        return ReadOptions()
    used = data.origin.used
    return replace(
        data.origin.asked,
        sheet=None,
        skip=None,
        separator=None,
        decimal=used.decimal,
        day_first=used.day_first,
    )


def middle_years(data: Dataset) -> dict[str, int]:
    """Return the year halfway through each column of dates, under the name that it was read with."""
    table = data.as_read
    years = {}
    for column in table.schema.columns:
        if column.kind is Kind.DATE and (dates := table.frame[column.name]).notna().any():
            years[column.name] = (dates.min().year + dates.max().year) // 2
    return years


def _replayed(data: Dataset, text: str) -> Dataset:
    """Return new patients after an edit of the training table, if it is one that applies to them."""
    edit, settings = resolve(text)
    if edit.replay is None:
        return data
    edited = edit.replay(data, **settings)
    if edit.id == "retype" and (column := edited.schema.find(settings["column"])):
        return edited.with_notices(*loss_notices(column, data.frame[column.name], edited.frame[column.name]))
    return edited


def _one_cell(column: Column, label: str | None) -> pd.Series:
    if column.kind is Kind.NOMINAL:
        return pd.Series([label], dtype=pd.CategoricalDtype(list(column.labels)))
    return pd.Series([None], dtype=float if column.kind is Kind.NUMERIC else "datetime64[us]")


def _new_label_notice(table: str, column: Column, cells: pd.Series) -> Notice:
    fate = "predicted but not scored" if column.role is Role.TARGET else "treated as a gap"
    rows = count(len(cells), "row")
    finding = f"'{column.name}' has a label that the training data lacks"
    return Notice(
        f"In {rows} of '{table}', {finding}: {quoted(cells.unique())}. That is {fate}.",
        f"In {rows} of the new patients, {finding}. That is {fate}.",
        severity=Severity.DOUBT,
    )
