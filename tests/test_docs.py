"""The examples in the manual run as they are printed."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from workbench.api import Registry, open_table
from workbench.cli.main import main
from workbench.display.plugin_reference import reference_page
from workbench.system.bundled import resource

ROOT = Path(__file__).parents[1]


PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def commands(page):
    """Its `workbench` lines, but for those that need a cluster or the public tables."""
    lines = [shlex.split(line, comments=True) for line in "".join(blocks(page, "sh")).splitlines()]
    return [
        words[1:]
        for words in lines
        if words[:1] == ["workbench"] and len(words) > 1 and not {"--scheduler", "--data"} & set(words)
    ]


@pytest.fixture(autouse=True)
def beside_the_sample(tmp_path, monkeypatch):
    shutil.copy(resource("samples", "heart-disease.arff"), tmp_path)
    monkeypatch.chdir(tmp_path)
    frame = open_table("heart-disease.arff").frame
    frame.to_excel("patients.xlsx", index=False)
    frame[:20].to_csv("new-patients.csv", index=False)
    shutil.copy(next((ROOT / "tests/fixtures").glob("*.wbproject")), "study.wbproject")


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_the_commands(page):
    for words in commands(page):
        assert main(words) == 0, words


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_the_python_examples(page):
    names = {}
    exec("\n".join(blocks(page, "python")), names)
    assert len(names) > 1


def test_the_algorithm_reference_is_current():
    assert (ROOT / "docs/algorithms.md").read_text("utf-8") == reference_page(Registry.discover())


def test_the_plugin_example(private_home, capsys):
    (private_home / "plugins").mkdir()
    (private_home / "plugins" / "cart.py").write_text(blocks(ROOT / "docs/plugins.md", "python")[0])
    assert main(["classify", "heart-disease.arff", "-m", "cart:depth=1", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["results"][0]["details"] == {"leaves": 2}


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
