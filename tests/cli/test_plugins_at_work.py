"""Commands with a user's plugin that changes, prints, or is interrupted."""

import json
import os
import signal
import subprocess
import sys

import pytest

from tables import answer, patients, saved
from workbench.cli import main as cli

PLUGIN = """
import ctypes, os, runpy, sys
from pathlib import Path
from workbench.registry import Classifier

def make(settings, context):
    from sklearn.neighbors import KNeighborsClassifier
    k = 1
    {line}
    return KNeighborsClassifier(k)

PLUGINS = [Classifier(id="mine", title="Mine", help="", make=make)]
"""


@pytest.fixture
def install(private_home, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (private_home / "plugins").mkdir()
    return lambda line: (private_home / "plugins" / "mine.py").write_text(PLUGIN.format(line=line))


@pytest.fixture
def path(tmp_path):
    return saved(patients(), tmp_path / "table.csv")


def reused(found):
    return next((int(notice.split()[0]) for notice in found["notices"] if "came from earlier" in notice), 0)


@pytest.mark.parametrize(
    ("line", "changed"),
    [
        ("k = 1 * 1", "plugins/mine.py"),
        ("from my_helper import k", "library/my_helper.py"),
        ("from my_package.outer import k", "library/my_package/inner.py"),
        ("from my_relay import k", "library/my_helper.py"),
        ("k = runpy.run_path(str(Path(__file__).with_name('beside.py')))['k']", "plugins/beside.py"),
    ],
)
def test_kept_cells_go_by_the_code(line, changed, install, path, private_home, capsys, monkeypatch):
    install(line)
    helpers = {
        "library/my_helper.py": "k = 1 * 1",
        "library/my_relay.py": "from my_helper import k",
        "library/my_package/__init__.py": "",
        "library/my_package/outer.py": "from .inner import k",
        "library/my_package/inner.py": "k = 1 * 1",
        "plugins/beside.py": "k = 1 * 1\nPLUGINS = []",
    }
    for name, source in helpers.items():
        (private_home / name).parent.mkdir(parents=True, exist_ok=True)
        (private_home / name).write_text(source)
    monkeypatch.syspath_prepend(private_home / "library")

    def compare(*options):
        found = answer(capsys, "compare", path, "-m", "mine", "-m", "lda", "--metric", "auc", *options)
        for name in [name for name in sys.modules if name.startswith("my_")]:
            del sys.modules[name]
        return found

    keep = ("--keep", private_home / "kept")
    before = compare(*keep)
    assert reused(compare(*keep)) == 2
    file = private_home / changed
    file.write_text(file.read_text().replace("1 * 1", "3 * 5"))
    after = compare(*keep)
    assert reused(after) == 1
    assert before["scores"] != after["scores"] == compare()["scores"]


def test_cells_of_code_that_changed_meanwhile_hold_for_one_process(
    install, path, private_home, capsys, monkeypatch
):
    install("pass")
    words = ("compare", path, "-m", "mine", "--keep", private_home / "kept")
    answer(capsys, *words)
    os.utime(private_home / "plugins" / "mine.py", (1, 1))  # as the next process would find it
    assert reused(answer(capsys, *words)) == 0
    monkeypatch.setattr("workbench.analyses.compare.plugin_code._STARTED", 2.0)
    assert reused(answer(capsys, *words)) == 1


@pytest.mark.skipif(os.name != "posix", reason="it calls the C library")
def test_whatever_a_plugin_prints_leaves_the_json_whole(install, path):
    install(
        "print('one'); print('two', file=sys.__stdout__); os.system('echo three'); ctypes.CDLL(None).puts(b'four')"
    )
    command = [sys.executable, "-m", "workbench", "classify", path, "-m", "mine", "--json"]
    ended = subprocess.run(command, capture_output=True, text=True, check=True)
    assert len(json.loads(ended.stdout)["results"]) == 1
    assert all(word in ended.stderr for word in ("one", "two", "three", "four"))


@pytest.fixture
def interrupted(install, monkeypatch, capsys):
    """Runs a command in which the plugin's first fit sends a signal. Returns the status and what was printed."""
    monkeypatch.setattr(cli, "exit_now", sys.exit)
    # The pause lets the cells before it be taken in.
    install(
        "if context.rows < 100 and (number := os.environ.pop('SEND', '')): "
        "import time; time.sleep(0.5); os.kill(os.getpid(), int(number)); time.sleep(5)"
    )

    def interrupted(number, *words):
        monkeypatch.setenv("SEND", str(int(number)))
        with pytest.raises(SystemExit) as ended:
            cli.main([*map(str, words), "--workers", "1", "--json"])
        return ended.value.code, capsys.readouterr()

    return interrupted


@pytest.mark.skipif(os.name != "posix", reason="it sends signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_comparison_goes_on_from_its_cells(number, interrupted, path, private_home, capsys):
    words = ("compare", path, "-m", "lda", "-m", "mine")
    status, printed = interrupted(number, *words)
    assert (status, printed.out) == (128 + number, "")
    assert "cells are kept" in printed.err
    resumed = answer(capsys, *words)
    assert reused(resumed) == 1
    assert not list(private_home.glob("unfinished/*"))
    assert resumed["scores"] == answer(capsys, *words)["scores"]


@pytest.mark.skipif(os.name != "posix", reason="it sends signals")
def test_an_interrupted_study_prints_its_finished_parts(interrupted, path):
    analyses = [
        {"name": model, "kind": "classify", "source": {"path": "Ours"}, "models": [model]}
        for model in ("lda", "mine")
    ]
    study = path.with_name("study.json")
    study.write_text(
        json.dumps({"title": "T", "tables": {"Ours": {"file": path.name}}, "analyses": analyses})
    )
    status, printed = interrupted(signal.SIGTERM, "run", study)
    found = json.loads(printed.out)
    assert (status, len(found["commands"])) == (143, 1)
    assert "stopped after 1 of its 2 parts" in found["notices"][0]
