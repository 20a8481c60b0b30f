"""The Classify tab's scores."""

from PySide6.QtCore import Qt

from tables import patients, saved


def test_every_score_is_in_sight_and_the_lowest_loss_is_bold(heart):
    heart.window.resize(1366, 768)
    heart.run("Naive Bayes", "Logistic regression", "Support vector machine")
    summary = heart.classify.results.summary
    assert summary.grid.horizontalScrollBar().maximum() == 0
    heart.window.resize(1330, 768)
    heart.classify.results.show_summary()
    heart.wait()
    assert summary.grid.horizontalScrollBar().maximum() == 0

    frame = summary.content.frame
    cells = summary.grid.model()
    place = frame.columns.get_loc("Brier")
    bold = [cells.index(row, place).data(Qt.ItemDataRole.FontRole).bold() for row in range(3)]
    assert bold == (frame["Brier"][:3] == frame["Brier"].min()).tolist()


def test_a_column_of_0_and_1_is_offered_for_subgroups(user, tmp_path):
    frame = patients(90)
    frame.insert(0, "diabetic", frame.index % 4 // 3)
    user.open(saved(frame, tmp_path / "clinic.csv"))
    user.run("Naive Bayes")
    view = user.look_at("subgroups")
    user.choose(view.options["subgroups"].widget, "diabetic")
    assert view.panel.content.frame["diabetic"].tolist() == ["no", "yes"]
