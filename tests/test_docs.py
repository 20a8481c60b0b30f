"""The examples in the manual run as they are printed."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from workbench.bundled import resource
from workbench.cli.main import main

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)
    assert found
    return found


@pytest.fixture(autouse=True)
def beside_the_sample(tmp_path, monkeypatch):
    shutil.copy(resource("samples", "heart-disease.arff"), tmp_path)
    monkeypatch.chdir(tmp_path)


def test_the_commands():
    for line in "".join(blocks("commands.md", "sh")).splitlines():
        assert main(shlex.split(line)[1:]) == 0, line


def test_the_python_example(capsys):
    exec("\n".join(blocks("commands.md", "python")), {})
    assert "workbench classify" in capsys.readouterr().out


def test_the_plugin_example(private_home, capsys):
    (private_home / "plugins").mkdir()
    (private_home / "plugins" / "cart.py").write_text(blocks("plugins.md", "python")[0])
    assert main(["classify", "heart-disease.arff", "-m", "cart:depth=1", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["results"][0]["details"] == {"leaves": 2}


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
