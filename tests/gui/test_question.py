"""The panel that asks the question, and the buttons beside notices."""

from types import SimpleNamespace

import pandas as pd

from tables import patients, saved
from workbench.data.schema import Role


def test_a_plain_table_is_not_asked_about(heart):
    assert not heart.preprocess.question.isVisible()
    heart.click(heart.preprocess.recipe.change_question)
    assert heart.preprocess.question.target.currentText() == "heart_disease"


def test_the_likeliest_answers_are_chosen_and_it_asks_once(heart, inputs):
    user = heart
    panel = user.preprocess.question
    user.go_to("Classify")
    user.open(inputs / "leaks" / "follow_up_time.csv")
    assert panel.isVisible()
    shown = [box.currentText() for box in (panel.target, panel.positive, panel.patient, panel.time)]
    assert shown == ["died", "1", "(one row each)", "time"]
    user.click(panel.done)
    assert not panel.isVisible()
    assert not user.data.edits
    user.session.open(user.data.origin.path, user.data.origin.used)
    user.wait()
    assert not panel.isVisible()


def test_each_answer_is_an_edit_that_can_be_undone(user, inputs):
    panel = user.preprocess.question
    user.open(inputs / "leaks" / "visits_by_number.csv")
    assert panel.patient.currentText() == "chart"
    user.choose(panel.time, "pulse")
    user.tick("glucose", picker=SimpleNamespace(list=panel.afterwards))
    user.choose(panel.patient, "(one row each)")
    roles = [user.data.schema[name].role for name in ("chart", "glucose", "pulse")]
    assert roles == [Role.INPUT, Role.IGNORED, Role.TIME]
    assert "may be optimistic" in user.preprocess.notices.texts[0]
    user.session.undo()
    assert panel.patient.currentText() == "chart"
    assert panel.afterwards.ticked() == ["glucose"]


def test_a_button_makes_the_fix_that_a_notice_offers(user, tmp_path):
    frame = patients(40)
    user.open(saved(pd.concat([frame, frame[:3]]), tmp_path / "repeats.csv"))
    (fix,) = user.preprocess.notices.fix_buttons
    user.click(fix)
    assert len(user.data) == 40
    assert not user.preprocess.notices.fix_buttons
    assert (
        "Dropped 3 rows that repeated an earlier one in every column: 41, 42 and 43."
        in user.preprocess.notices.texts
    )
