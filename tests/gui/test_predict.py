import pytest

from tables import patients, saved, table
from workbench.analyses.predict.predictor import Predictor
from workbench.api import Registry, Validation, classify
from workbench.display.view import Medium, Subject
from workbench.gui.predict import view as module
from workbench.gui.predict.window import ModelWindow
from workbench.store.model_file import save_model


@pytest.fixture(scope="module")
def result():
    return classify(table(patients()), ["c45", "knn"], validation=Validation(folds=2))


@pytest.fixture
def view(user, result):
    view = module.PredictView(Registry.discover())
    user.window.centralWidget().layout().addWidget(view)
    view.set_subject(Subject(result, Medium.WINDOW, result.models[0]))
    view.show()
    user.wait()
    return view


def test_one_patient_is_answered_while_typing(user, view, result):
    form = view.patient
    form.fields["marker"].setText("50")
    user.wait()
    assert form.verdict.text().startswith("Predicted: ill")
    assert "marker is outside" in form.caution.text()
    assert form.why.current.content.title == "Path"

    view.set_subject(Subject(result, Medium.WINDOW, result.models[1]))
    user.wait()
    assert form.fields["marker"].text() == "50"
    assert not form.why.isVisible()
    form.fields["age"].setText("old")
    user.wait()
    assert "'age' needs a number" in form.answer.message.text()
    assert form.verdict.text() == ""


def test_a_file_is_predicted_and_validated(user, view, tmp_path, monkeypatch):
    path = saved(patients(20, seed=1), tmp_path / "new.csv")
    monkeypatch.setattr(module, "ask_open_path", lambda *_: str(path))
    user.click(view.file_button)
    assert len(view.views.widget_of("predictions").panel.content.frame) == 20
    user.go_to("Predicted and actual", view.views)
    assert view.views.widget_of("agreement").panel.content.frame[["ill", "well"]].to_numpy().sum() == 20

    saved(patients().drop(columns="age"), path)
    user.click(view.file_button)
    assert "lacks 'age'" in view.errors.message.text()
    assert view.views.count() == 1
    assert view.patient.isVisible()
    assert not view.report_button.isVisible()


def test_the_validation_is_saved_as_a_report(user, view, tmp_path):
    view.predict_file(saved(patients(20, seed=1), tmp_path / "new.csv"))
    user.wait()
    user.click(view.report_button)
    user.dialog.path = tmp_path / "validation.html"
    user.click(user.dialog.save)
    text = (tmp_path / "validation.html").read_text("utf-8")
    assert "External validation on new" in text
    assert "workbench predict MODEL new.csv" in text
    assert "20 predictions" not in text


def test_saving_warns_of_training_rows(user, view, result, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "ask_save_path", lambda *_: tmp_path / "a.wbmodel")
    view.set_subject(Subject(result, Medium.WINDOW, result.models[1]))
    user.wait()
    user.click(view.save_button)
    assert "training patients' values" in view.notices.texts[1]


def test_a_model_opens_without_a_table(user, result, tmp_path):
    save_model(result, result.models[0], tmp_path / "no-ending")
    (tmp_path / "broken.wbmodel").write_bytes(b"PK")
    user.open(tmp_path / "no-ending")
    user.open(tmp_path / "broken.wbmodel")
    whole, broken = (window.view for window in user.window.findChildren(ModelWindow))
    assert list(whole.patient.fields) == ["marker", "age", "ward", "smoker"]
    assert not whole.save_button.isVisible()
    assert "damaged" in broken.errors.message.text()
    assert not user.session.has_table


def test_a_column_of_0_and_1_is_asked_as_no_or_yes(user, view):
    frame = patients().assign(smoker=lambda frame: (frame.smoker == "yes") * 1)
    result = classify(table(frame), "logistic", validation=Validation(folds=2))
    view.set_subject(Subject(result, Medium.WINDOW, result.models[0]))
    user.wait()
    box = view.patient.fields["smoker"]
    assert [box.itemText(position) for position in range(box.count())] == ["", "no", "yes"]
    box.setCurrentText("yes")
    user.wait()
    _, expected = result.outcome.answer(
        Predictor.of(result, result.models[0]).predict_one({"smoker": "1"}).scores
    )
    assert view.patient.answer.content.frame.equals(expected.frame)
