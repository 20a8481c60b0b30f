def test_a_recommendation_and_one_click_to_cross_validate_it(heart):
    tab = heart.workspace.meta
    heart.go_to("Meta-learn")
    heart.click(tab.run_bar.start)
    results = tab.results
    assert len(results.ranking.content.frame) == 17
    assert any("cleveland-heart" in text for text in results.notices.texts)
    for title, panel, rows in (
        ("Complexity", results.measures, 12),
        ("Similar tables", results.similar, 8),
        ("Track record", results.record, 3),
    ):
        heart.go_to(title, results.views)
        assert len(panel.content.frame) == rows
    heart.go_to("The study's trees", results.views)
    assert "left out" in results.trees.verdict.text()
    heart.qtbot.waitUntil(lambda: results.trees.drawing.canvas.image is not None, timeout=60_000)

    heart.click(results.try_them)
    assert heart.classify.isVisible()
    assert {model.name for model in heart.classify.results.result.models} == set(results.result.shortlist)
