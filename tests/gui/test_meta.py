from tables import measurements, noise, patients, saved, table
from workbench.analyses.recommend.forgetting import added_scores
from workbench.analyses.recommend.knowledge import Knowledge
from workbench.analyses.recommend.learning import add_comparison
from workbench.api import compare
from workbench.engine import Control


def test_a_recommendation_and_one_click_to_cross_validate_it(heart):
    tab = heart.workspace.meta
    heart.go_to("Meta-learn")
    heart.click(tab.run_bar.start)
    results = tab.results
    assert len(results.ranking.content.frame) == 17
    assert any("cleveland-heart" in text for text in results.notices.texts)
    for id, rows in (("complexity", 12), ("similar", 8), ("record", 3)):
        widget = results.views.show_view(id)
        heart.wait()
        assert len(widget.panel.content.frame) == rows
    trees = results.views.show_view("trees")
    heart.wait()
    assert "left out" in trees.panel.note.text()
    heart.qtbot.waitUntil(lambda: trees.panel.canvas.image is not None, timeout=60_000)
    assert tab.history.current.choices.picks["graded"] == (results.result.shortlist[0],)

    heart.click(results.try_them)
    assert heart.classify.isVisible()
    assert {model.name for model in heart.classify.results.result.models} == set(results.result.shortlist)


def test_a_selected_row_runs_with_the_settings_that_it_shows(heart):
    tab = heart.workspace.meta
    heart.go_to("Meta-learn")
    heart.click(tab.run_bar.start)
    grid = tab.results.ranking.grid
    assert not tab.results.try_selected.isEnabled()
    grid.sort_by(0)
    heart.wait()
    row = [grid.cells.text(row, 0) for row in range(17)].index("Naive Bayes")
    assert grid.cells.text(row, 1) == "balanced cut-off"
    heart.click_cell(grid, row, 0)
    heart.click(tab.results.try_selected)
    (model,) = heart.classify.results.result.models
    assert (model.configured.plugin.id, model.configured.options.rule) == ("naive-bayes", "balanced")


def test_noise_gets_no_recommendation(user, tmp_path):
    user.open(saved(noise(80, 10, 0.3), tmp_path / "noise.csv"))
    tab = user.workspace.meta
    user.go_to("Meta-learn")
    user.click(tab.run_bar.start)
    assert tab.results.advice.text().startswith("Nothing beats chance")
    assert set(tab.results.ranking.content.frame["Grade"]) == {"Poor"}
    assert not tab.results.try_them.isVisible()


def test_a_number_as_the_outcome_is_explained_before_start(user):
    user.session.open_table(table(measurements()))
    user.wait()
    user.go_to("Meta-learn")
    tab = user.workspace.meta
    assert not tab.run_bar.start.isEnabled()
    assert tab.unsuited.text().startswith("Meta-learn needs classes, and 'outcome' is a number.")
    user.session.edit("role:column=smoker,role=target")
    user.wait()
    assert tab.run_bar.start.isEnabled()
    assert not tab.unsuited.text()


def test_what_was_added_can_be_seen_removed_and_undone(heart):
    for seed, models in enumerate([["lda", "naive-bayes"], ["knn"]]):
        add_comparison(compare([table(patients(60, seed))], models), heart.session.registry, Control())
    heart.go_to("Meta-learn")
    heart.click(heart.workspace.meta.added)
    dialog = heart.dialog
    assert dialog.panel.content.frame["Model"].tolist() == ["knn", "lda", "naive-bayes"]
    heart.click_cell(dialog.panel.grid, 1, 0)
    heart.click(dialog.remove)
    assert dialog.panel.content.frame["Model"].tolist() == ["knn", "naive-bayes"]
    heart.click(dialog.undo)
    assert added_scores()["model"].tolist() == ["naive-bayes"]
    heart.click(dialog.undo)
    assert not dialog.undo.isEnabled()
    assert Knowledge.load().added_count == 0
