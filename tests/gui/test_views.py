"""Every view of every result reaches the terminal, the JSON, the report and the window.

Each view is made to stamp its id on what it gives, and the stamps are looked for in what the user gets.
"""

import json
import re
import subprocess
import sys
from copy import copy
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from PySide6.QtWidgets import QLabel

from tables import measurements, patients, refusal, saved
from workbench.analyses.analysis import Result
from workbench.api import Validation, classify, open_table, save_model
from workbench.cli.main import main
from workbench.display.view import Purpose
from workbench.document.blocks import Plot
from workbench.gui.predict.window import ModelWindow
from workbench.gui.study_dialog import StudyDialog
from workbench.gui.widgets.panels import Panel

STUDY = {
    "title": "Small",
    "tables": {f"T{n}": {"file": f"t{n}.csv"} for n in range(6)},
    "analyses": [
        {
            "name": "Grid",
            "kind": "compare",
            "sources": [{"path": f"T{n}"} for n in range(6)],
            "models": ["lda", "knn:k=1", "naive-bayes"],
            "validation": {"folds": 2},
            "grade_with": "c45",
        },
        {
            "name": "Groups",
            "kind": "cluster",
            "source": {"path": "T0"},
            "models": ["tlbo-km"],
            "replicate": True,
        },
    ],
    "published": [
        {
            "title": "Accuracy",
            "analysis": "Grid",
            "metric": "accuracy",
            "columns": [{"model": "lda"}],
            "rows": [{"table": "T0", "values": [0.9]}],
        }
    ],
}
COMMANDS = {
    "describe classes": "describe t0.csv --step pca:k=2",
    "describe a number": "describe number.csv --target outcome --step pca:k=2",
    "classify classes": "classify t0.csv -m logistic:tune=grid(C=[1,10]) --folds 2",
    "classify a number": "classify number.csv --target outcome -m linear:tune=grid(penalty=[0,1]) --folds 2",
    "predict classes": "predict classes.wbmodel t1.csv",
    "predict a number": "predict number.wbmodel other.csv",
    "cluster": "cluster t0.csv -m tlbo-km",
    "compare classes": "compare t0.csv t1.csv -m lda -m knn --folds 2",
    "compare a number": "compare number.csv other.csv --target outcome -m linear -m knn --folds 2",
    "compare scores": "compare --scores scores.csv",
    "recommend": "recommend t0.csv",
    "study": "run study.json",
}


def stamped(view):
    stamp = f"<<{view.id}>>"

    def with_stamp(make):
        def made(subject):
            shown = make(subject)
            if shown is None or isinstance(shown, str):
                return shown and f"{shown} {stamp}"
            shown = copy(shown)
            object.__setattr__(shown, "note", f"{shown.note} {stamp}")
            return shown

        return make and made

    def record(subject):
        return {**view.record(subject), stamp: True}

    return replace(
        view, content=with_stamp(view.content), figure=with_stamp(view.figure), record=view.record and record
    )


def stamps(text):
    return set(re.findall(r"(?:<<|&lt;&lt;)([\w-]+)(?:>>|&gt;&gt;)", text))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The files that the commands read."""
    folder = tmp_path_factory.mktemp("views")
    for number in range(6):
        frame = patients(60, seed=number)
        marker = (frame.marker + number * (frame.age - 55) / 20).round(2)
        saved(frame.assign(marker=marker), folder / f"t{number}.csv")
    saved(measurements(60), folder / "number.csv")
    saved(measurements(60, seed=1), folder / "other.csv")
    scores = pd.DataFrame({"table": list("abcd"), "x": [0.7, 0.8, 0.6, 0.9], "y": [0.6, 0.7, 0.65, 0.8]})
    scores.to_csv(folder / "scores.csv", index=False)
    (folder / "study.json").write_text(json.dumps(STUDY))
    for name, data, spec in [
        ("classes", open_table(folder / "t0.csv"), "lda"),
        ("number", open_table(folder / "number.csv", target="outcome"), "linear"),
    ]:
        result = classify(data, spec, validation=Validation(folds=2))
        save_model(result, result.models[0], folder / f"{name}.wbmodel")
    return folder


@pytest.fixture
def tables(folder, monkeypatch):
    monkeypatch.chdir(folder)


@pytest.fixture
def results(monkeypatch):
    """The results whose views were asked for, in turn. Those views now stamp what they give."""
    results = []

    def views(result):
        results.append(result)
        return [stamped(view) for view in result.analysis.views(result)]

    monkeypatch.setattr(Result, "views", property(views))
    return results


@pytest.mark.parametrize("name", COMMANDS)
def test_every_view_reaches_every_medium(name, tables, results, capsys, monkeypatch, tmp_path, user):
    words = [*COMMANDS[name].split(), "--show", "all"]
    with_rows = tmp_path / "with-rows.html"
    private = tmp_path / "private.html"
    assert main(words) == 0
    terminal = capsys.readouterr().out
    result = results[-1]
    # The further commands get the same result, which remembers its slow views.
    with monkeypatch.context() as patch:
        patch.setattr(type(result.analysis), "run", lambda *arguments, **keywords: result)
        assert main([*words, "--json", "--report", str(with_rows), "--report-rows"]) == 0
        record = capsys.readouterr().out
        # The figures were all drawn just now, and their stamps are in their captions.
        patch.setattr(Plot, "encoded", lambda plot, ending: b"")
        assert main([*words, "--json", "--report", str(private)]) == 0

    declared = {view.id for view in result.views}
    of_rows = {view.id for view in result.views if view.shows_rows}
    assert len(declared) == len(result.views) >= 3
    assert [view.purpose for view in result.views].count(Purpose.SUMMARY) == 1
    assert stamps(terminal) == declared
    assert stamps(record) == declared
    assert stamps(with_rows.read_text("utf-8")) >= declared
    in_private = stamps(private.read_text("utf-8"))
    assert result.summary_view.id in in_private
    assert not in_private & of_rows
    # The window has a slider under the confusion matrix in place of the view at a threshold.
    assert seen_in_window(user, result) == declared - {"threshold"}


def seen_in_window(user, result):
    """The ids of the views that show something in the tab or the dialog where a user would find the result."""
    kind = result.analysis.kind
    if kind == "run":
        place = StudyDialog(user.window, user.workspace, Path("study.json").resolve())
        place.show()
        place._show_result(result)
    elif kind == "predict":
        user.open(result.analysis.model_file)
        place = user.window.findChild(ModelWindow).view
        place.predict_file(result.analysis.source.path)
    elif kind == "describe":
        user.session.open_table(result.data)
        user.wait()
        user.session.set_steps(result.analysis.steps)
        place = user.preprocess
    else:
        user.session.open_table(result.datasets[0] if result.datasets else open_table("t0.csv"))
        user.wait()
        user.workspace.adopt([result], "")
        user.wait()
        user.go_to({"recommend": "Meta-learn"}.get(kind, kind.capitalize()))
        tabs = (user.classify, user.workspace.cluster, user.workspace.compare, user.workspace.meta)
        (place,) = (tab.results for tab in tabs if tab.isVisible())
    user.wait()
    assert place.views.count() <= 7

    # The summary and the headline stand above the sub-tabs.
    seen = stamps(" ".join(label.text() for label in place.findChildren(QLabel) if label.isVisible()))
    for id in place.views.ids:
        widget = place.views.show_view(id)
        user.wait()
        if any(panel.content and panel.isVisible() for panel in widget.findChildren(Panel)):
            seen.add(id)
    return seen


def test_an_unknown_view_is_refused_with_the_known_ones(tables, capsys):
    assert "Did you mean 'roc'?" in refusal(capsys, "classify", "t0.csv", "-m", "lda", "--show", "rocs")


def test_commands_that_draw_nothing_do_not_load_matplotlib(tables):
    names = [
        "describe classes",
        "classify classes",
        "classify a number",
        "predict a number",
        "compare classes",
    ]
    lines = [f"assert main({COMMANDS[name].split()}) == 0" for name in names]
    script = "; ".join(["import sys", "from workbench.cli.main import main", *lines, "print(*sys.modules)"])
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    loaded = done.stdout.split()
    assert "workbench.display.chart" in loaded
    assert "matplotlib" not in loaded
