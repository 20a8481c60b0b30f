"""Past a limit comes a refusal, before the memory is spent."""

import json
import subprocess
import sys
import zipfile

import pytest

from workbench.data import reading as formats
from workbench.data.reading import limits, read_table
from workbench.errors import Refusal
from workbench.outcomes.kinds import cohort_of
from workbench.registry import Registry
from workbench.store import container

# One process takes all the cases, as loading the libraries costs more than any of them.
CAPPED = """
import json, resource, sys
from pathlib import Path
from workbench.analyses.study.definition import Study
from workbench.api import Refusal, Registry, load_model, open_table
from workbench.store.project_file import load_project

registry = Registry.discover()
READERS = {
    ".wbmodel": lambda path: load_model(path, registry),
    ".wbproject": lambda path: load_project(path, registry),
    ".json": Study.load,
    ".spec": lambda path: registry.configure("classifier", path.read_text()),
}
open_table(sys.argv[1])  # Arrow reserves its address space on first use
used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 500_000_000,) * 2)
for path in map(Path, sys.argv[2:]):
    try:
        READERS.get(path.suffix, open_table)(path)
        said = "accepted"
    except Refusal as refusal:
        said = str(refusal)
    except Exception as error:
        said = type(error).__name__
    print(json.dumps([path.name, said[-300:]]), flush=True)
"""
XML = "http://schemas.openxmlformats.org"


def text(make):
    return lambda path: path.write_text(make())


def hollow(size):
    def write(path):
        with path.open("wb") as stream:
            stream.truncate(size)

    return write


def arff(columns, rows):
    return "@relation r\n" + "".join(f"@attribute c{n} real\n" for n in range(columns)) + "@data\n" + rows


def archive(parts, **unpacked):
    """Parts named in `unpacked` are declared to be that large."""

    def write(path):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed:
            for name, part in (parts | dict.fromkeys(unpacked, "")).items():
                packed.writestr(name, part)
            for name, size in unpacked.items():
                packed.getinfo(name).file_size = size

    return write


def ours(kind, content="{}", **unpacked):
    header = {"program": container.PROGRAM, "kind": kind, "version": 1, "plugins": []}
    return archive({container.HEADER: json.dumps(header), "content.json": content}, **unpacked)


def workbook(column, row, ending="><v>1</v></c>", **unpacked):
    """Values in A1 and A2, and one more cell far from them."""
    links = f"{XML}/officeDocument/2006/relationships"
    link = f'<Relationships xmlns="{XML}/package/2006/relationships"><Relationship Id="a" Type="{links}/%s" Target="%s"/></Relationships>'  # noqa: E501
    cells = "".join(f'<row r="{n}"><c r="A{n}"><v>{n}</v></c></row>' for n in (1, 2))
    cells += f'<row r="{row}"><c r="{column}{row}"{ending}</row>'
    stated = f'<dimension ref="A1:{column}{row}"/>'
    parts = {
        "_rels/.rels": link % ("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link % ("worksheet", "worksheets/a.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{links}"><sheets><sheet name="a" r:id="a"/></sheets></workbook>',
        "xl/worksheets/a.xml": f"<worksheet>{stated}<sheetData>{cells}</sheetData></worksheet>",
    }
    return archive(parts, **unpacked)


def stacks(depth, more=""):
    return f"stack({more}members=[knn," * depth + "knn" + "])" * depth


FOLDS = f"tune=grid(folds={list(range(2, 20))}),"
CASES = {
    "huge.csv": (hollow(limits.FILE_BYTES + 1), "bytes, and the limit is 4,000,000,000"),
    "zeros.csv": (hollow(600_000_000), "does not hold text"),
    "line.csv": (text(lambda: "a" * 17_000_000), "on one line, and the limit is 16,000,000"),
    "wide.csv": (text(lambda: ("1," * 1_000_000 + "\n") * 3), "columns, and the limit is 100,000"),
    "ragged.csv": (text(lambda: "a,b\n" * 20_000 + "1," * 90_000), "the limit is 500,000,000"),
    "wide.arff": (text(lambda: arff(100_001, "{}\n")), "columns, and the limit is 100,000"),
    "sparse.arff": (text(lambda: arff(20_000, "{0 1}\n" * 30_000)), "the limit is 500,000,000"),
    "sparse-long.arff": (text(lambda: arff(500, "{0 1}\n" * 1_100_000)), "the limit is 500,000,000"),
    "labels.arff": (
        text(lambda: f"@relation r\n@attribute a {{{','.join(map(str, range(1_000_001)))}}}\n@data\n1\n"),
        "labels in 'a', and the limit is 1,000,000",
    ),
    "unclosed.arff": (
        text(lambda: "@relation r\n@attribute a {x,y\n@data\n" + "x\n" * 300_000),
        "line 2 opens a list of labels with { but does not close it",
    ),
    "unpacks.xlsx": (workbook("B", 3, filler=1_100_000_000), "when unpacked, and the limit is 1,000,000,000"),
    "corner.xlsx": (workbook("XFD", 1_048_576), "in the sheet 'a', and the limit is 50,000,000"),
    "far.xlsx": (workbook("CV", 600_000), "60,000,000 cells or more in the sheet"),
    "formatted.xlsx": (workbook("XFD", 1_048_576, ' s="0"/>'), "accepted"),
    "unpacks.wbproject": (ours("project", filler=2**31), "is too large"),
    "unpacks.wbmodel": (ours("model", filler=2**31), "is too large"),
    "nested.wbproject": (ours("project", "[" * 100_000), "is damaged"),
    "nested.json": (text(lambda: "[" * 100_000), "could not be read as a study"),
    "huge.json": (hollow(3_000_000_000), "bytes, and the limit is 16,000,000"),
    "lists.spec": (text(lambda: "knn:k=" + "[" * 100_000), "nested too deeply"),
    "brackets.spec": (text(lambda: stacks(1_000)), "nested too deeply"),
    "stacks.spec": (text(lambda: stacks(9)), "nested more than 4 deep"),
    "tuned-stacks.spec": (text(lambda: stacks(4, FOLDS)), "accepted"),
}


@pytest.fixture(scope="module")
def answers(tmp_path_factory, inputs):
    if sys.platform != "linux":
        pytest.skip("the cap on memory needs Linux")
    folder = tmp_path_factory.mktemp("limits")
    for name, (write, _) in CASES.items():
        write(folder / name)
    command = [sys.executable, "-c", CAPPED, inputs / "csv_quotes.csv", *(folder / name for name in CASES)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    for name in CASES:
        (folder / name).unlink()
    return dict.fromkeys(CASES, done.stderr) | dict(map(json.loads, done.stdout.splitlines()))


@pytest.mark.parametrize("name", CASES)
def test_under_a_memory_cap(answers, name):
    assert CASES[name][1] in answers[name]


@pytest.mark.parametrize("head", ["a;b\n", arff(2, "")])
def test_too_many_cells_are_counted_before_any_is_parsed(tmp_path, monkeypatch, head):
    (path := tmp_path / "long.txt").write_text(head + ("1;2\n" if ";" in head else "1,2\n") * 2_000)
    monkeypatch.setattr(limits, "CELLS", 4_002)
    assert len(read_table(path).frame) == 2_000
    monkeypatch.setattr(limits, "CELLS", 1_000)
    monkeypatch.delattr(formats, "open_text")
    with pytest.raises(Refusal, match="the limit is 1,000"):
        read_table(path)


def test_comments_are_not_counted_as_sparse_rows(tmp_path, monkeypatch):
    (path := tmp_path / "sparse.arff").write_text(arff(100, "% a note\n\n{1 7}\r\n" * 50))
    monkeypatch.setattr(limits, "CELLS", 5_000)
    assert read_table(path).frame.sum().sum() == 350


def test_a_lack_of_memory_is_not_blamed_on_the_file(inputs, monkeypatch):
    def exhausted(*arguments):
        raise MemoryError

    monkeypatch.setattr(formats, "read_grid", exhausted)
    with pytest.raises(Refusal, match="not enough memory"):
        read_table(inputs / "csv_quotes.csv")
    with pytest.raises(Refusal, match=r"not be opened\. There is not enough"), container.damage_refused("a"):
        exhausted()


@pytest.mark.parametrize("outputs", ["", "@outputs b\n", "ROLES"])
def test_a_file_cannot_name_a_target_of_too_many_classes(tmp_path, outputs):
    labels = [f"c{n}" for n in range(1_001)]
    roles = '% roles: {"columns": {"b": "target"}, "numbered": [], "positive": null}\n'
    head = f"@relation r\n@attribute a real\n@attribute b {{{','.join(labels)}}}\n"
    head = roles + head if outputs == "ROLES" else head + outputs
    (path := tmp_path / "a.dat").write_text(head + "@data\n" + "".join(f"1.5,{own}\n" for own in labels * 5))
    with pytest.raises(Refusal, match=r"has no target|the limit is 1,000 classes"):
        cohort_of(read_table(path))


def test_ensembles_may_nest_up_to_the_limit():
    model = Registry.discover().configure("classifier", stacks(4))
    for _ in range(4):
        model = model.settings["members"][1]
    assert model.plugin.id == "knn"
