"""A form for one patient, with the model's answer beside it."""

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from workbench.analyses.outside import range_text
from workbench.analyses.predict.predictor import Predictor
from workbench.analyses.predict.result import Predictions
from workbench.data import yes_no
from workbench.data.schema import Column, Kind
from workbench.display.model_views import figure_of, table_of
from workbench.gui.jobs import Job
from workbench.gui.widgets.basics import (
    STRETCH,
    OneLine,
    button,
    column,
    combo,
    label,
    row,
    scrolling,
    with_properties,
)
from workbench.gui.widgets.panels import TablePanel
from workbench.gui.widgets.view_panel import ContentPanel

MOST_FIELDS = 300


class PatientForm(QWidget):
    """It answers as the fields are filled in."""

    def __init__(self) -> None:
        super().__init__()
        self._predictor: Predictor | None = None
        self.fields: dict[str, QLineEdit | QComboBox] = {}
        self._form = QFormLayout(verticalSpacing=4, horizontalSpacing=10)
        self._form.setContentsMargins(0, 0, 6, 0)
        self.verdict = OneLine(style="heading")
        self.caution = label(style="error", wrap=True)
        self.answer = TablePanel()
        self.why = ContentPanel()
        footer = row((OneLine("A blank field is a gap.", "faint"), 1), button("Clear", self.clear, "quiet"))
        form = column((scrolling(self._form, STRETCH), 1), footer, gap=4)
        answer = column(self.verdict, self.caution, row((self.answer, 2), (self.why, 5), gap=12), gap=4)
        answer.setStretch(2, 1)
        row((form, 1), (answer, 2), on=self, gap=14)
        self._job = Job(self)
        self._job.finished.connect(self._answered)
        self._job.failed.connect(self._say)
        self._say("")

    def set_predictor(self, predictor: Predictor | None) -> None:
        """Show this model's fields. What is typed stays, so that several models can be asked about one patient."""
        typed = self._typed()
        self._predictor = predictor
        self.fields = {}
        while self._form.rowCount():
            self._form.removeRow(0)
        if predictor and len(predictor.trained.inputs) <= MOST_FIELDS:
            for variable, (low, high) in zip(predictor.trained.inputs, predictor.ranges, strict=True):
                field = self.fields[variable.name] = self._field(
                    variable, typed.get(variable.name, ""), low, high
                )
                self._form.addRow(with_properties(label(variable.name, wrap=True), maximumWidth=150), field)
        self._ask()

    def clear(self) -> None:
        self.fields = {}
        self.set_predictor(self._predictor)

    def _field(self, variable: Column, text: str, low: float, high: float) -> QLineEdit | QComboBox:
        if variable.kind is Kind.NOMINAL or variable.yes_no:
            box = combo(variable.name, 6)
            values = ("0", "1") if variable.yes_no else variable.labels
            for shown, value in zip(["", *(variable.labels or yes_no.LABELS)], ["", *values], strict=True):
                box.addItem(shown, value)
            box.setCurrentIndex(max(box.findData(text), 0))
            box.currentIndexChanged.connect(self._ask)
            return box
        line = with_properties(
            QLineEdit(text, placeholderText=range_text(variable, low, high)), accessibleName=variable.name
        )
        line.textChanged.connect(self._ask)
        return line

    def _typed(self) -> dict[str, str]:
        return {
            name: field.text() if isinstance(field, QLineEdit) else field.currentData()
            for name, field in self.fields.items()
        }

    def _ask(self) -> None:
        self._job.stop()
        if self._predictor and any(map(str.strip, self._typed().values())):
            self._job.call(self._predictor.predict_one, self._typed())
        elif self._predictor and not self.fields:
            self._say("This model has too many inputs for a form. Predict a file instead.")
        else:
            self._say("Fill in what is known of the patient." if self._predictor else "")

    def _answered(self, result: Predictions) -> None:
        gaps = int(result.tested_data.frame.isna().to_numpy().sum())
        unknown = f"  ({gaps} of {len(self.fields)} inputs unknown)" if gaps else ""
        verdict, table = result.outcome.answer(result.scores)
        self.verdict.setText(f"Predicted: {verdict}{unknown}")
        unlike = [f"Unlike the training cohort: {result.reasons[0]}."] if result.outside else []
        of_gaps = [result.outcome.gaps_note()] if gaps else []
        self.caution.setText(" ".join([*unlike, *result.notices, *of_gaps]).strip())
        self.caution.setVisible(bool(self.caution.text()))
        self.answer.set_content(table)
        self.why.setVisible(result.explanation is not None)
        if result.explanation and self._predictor:
            figure = figure_of(result.explanation, self._predictor.trained.positive)
            self.why.set_content(figure or table_of(result.explanation))

    def _say(self, message: str) -> None:
        self.verdict.setText("")
        self.answer.say(message)
        self.caution.hide()
        self.why.hide()
