"""The format is what the tables of records declare, and not what the classes happen to be called."""

import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path

import pytest

import workbench
from workbench.api import Refusal, Registry
from workbench.registry import Record, Retired
from workbench.registry.plugin import KINDS
from workbench.registry.records import full_name
from workbench.store import records, serialiser
from workbench.store.catalogue import Catalogue
from workbench.store.model_file import load_model
from workbench.store.objects import class_named

PINNED = Path(__file__).with_name("format.txt")
FIXTURES = Path(__file__).parents[1] / "fixtures"
REGISTRY = Registry.discover()
OF_PLUGINS = [saved for kind in KINDS for plugin in REGISTRY.all(kind) for saved in plugin.saved_types]
DECLARED = [*records.IN_MODELS, *records.IN_PROJECTS, *OF_PLUGINS]
RECORDS = {saved.tag: saved for saved in DECLARED if isinstance(saved, Record)}


def format_lines():
    """Return a line for each tag that can be read: its version and its fields, or that it is only read."""
    lines = {f"{saved.tag} retired" for saved in DECLARED if isinstance(saved, Retired)}
    for record in RECORDS.values():
        lines.add(f"{record.tag} {record.version}: {' '.join(sorted(record.attributes))}")
        lines.update(f"{tag} is read as {record.tag}" for tag in record.earlier_tags)
    return sorted(lines)


def pinned_versions():
    """Yield the tag, the version and the fields of every version of a record that there has been."""
    for line in PINNED.read_text().splitlines():
        head, colon, names = line.partition(":")
        if colon:
            tag, version = head.split()
            yield tag, int(version), set(names.split())


def test_the_format_is_pinned():
    """Add a line for a new record or version, and a word for a new field. Never take one away."""
    assert sorted(set(format_lines()) - set(PINNED.read_text().splitlines())) == []


def test_no_pinned_tag_or_field_goes_without_a_migration():
    readable = {line.split()[0] for line in format_lines()}
    assert {line.split()[0] for line in PINNED.read_text().splitlines()} <= readable
    for tag, version, names in pinned_versions():
        if record := RECORDS.get(tag):
            assert record.version > version or (
                record.version == version and names <= set(record.attributes)
            ), tag


def test_a_tag_has_one_record():
    for saved in DECLARED:
        if isinstance(saved, Record):
            assert saved == RECORDS[saved.tag]


def test_no_built_in_class_is_listed_by_name():
    assert {saved for saved in OF_PLUGINS if isinstance(saved, str)} == set()


@pytest.mark.parametrize("tag", RECORDS)
def test_a_record_fits_its_class(tag):
    record = RECORDS[tag]
    if tag == "workbench_plugins.SequenceNetwork":
        pytest.importorskip("torch")
    cls = class_named(record.class_name)
    assert set(record.renamed) <= set(record.attributes)
    assert not any(name.startswith("_") for name in record.attributes)
    if is_dataclass(cls) and record.take is None and record not in records.PLUGINS:
        assert {field.name for field in fields(cls)} == {
            *record.attributes.values(),
            *record.unstored.split(),
        }


RENAMED_RUN = """
import sys
from workbench.api import Registry
from workbench.outcomes.classes import deciding_rule
from workbench.store.model_file import load_model

model = load_model(sys.argv[1], Registry.discover())[0]
assert type(model.model.policy) is deciding_rule.DecidingRule
assert not hasattr(model.model.policy, "offsets") and model.model.policy.log_shifts.any()
print(model.predict_file(sys.argv[2]).scores.prediction.probabilities.tolist())
"""


def test_an_old_file_opens_after_a_module_a_class_and_a_field_are_renamed(tmp_path):
    copy = tmp_path / "workbench"
    shutil.copytree(
        Path(workbench.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__", "gui")
    )
    (copy / "outcomes/classes/policy.py").rename(copy / "outcomes/classes/deciding_rule.py")
    table = copy / "store/records.py"
    for path in copy.rglob("*.py"):
        code = path.read_text("utf-8").replace("classes.policy", "classes.deciding_rule")
        code = re.sub(r"(?<!workbench\.)\bPolicy\b", "DecidingRule", code)  # all but the tag
        if path == table:
            code = re.sub(r'"offsets [\w ]*"', r'\g<0>, renamed={"offsets": "log_shifts"}', code)
        else:
            code = re.sub(r"\boffsets\b", "log_shifts", code)
        path.write_text(code, "utf-8")

    model = FIXTURES / "version-1/models/balanced-logistic.wbmodel"
    patients = FIXTURES / "version-1/new-patients.csv"
    command = [sys.executable, "-c", RENAMED_RUN, model, patients]
    printed = subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True).stdout
    expected = load_model(model, REGISTRY)[0].predict_file(patients).scores.prediction.probabilities
    assert printed.strip() == str(expected.tolist())


@dataclass
class Dose:
    grams: float
    note: str = ""


@dataclass
class Prescription:
    milligrams: float
    times_a_day: int = 1


def in_milligrams(dose):
    return {"amount": dose["grams"] * 1000, "note": dose["note"]}


def without_note(dose):
    return {"amount": dose["amount"]}


FIRST = Catalogue([Record("dose", full_name(Dose), "grams note")])
THIRD = Catalogue(
    [
        Record(
            "dose",
            full_name(Prescription),
            "amount times_a_day",
            renamed={"amount": "milligrams"},
            migrations=(in_milligrams, without_note),
        )
    ]
)


def test_migrations_run_in_turn_and_only_once():
    migrated = serialiser.load(serialiser.dump(Dose(0.5, "with food"), FIRST), THIRD)
    assert migrated == Prescription(milligrams=500, times_a_day=1)
    assert serialiser.load(serialiser.dump(migrated, THIRD), THIRD) == migrated


def test_a_newer_record_is_refused_as_newer():
    with pytest.raises(Refusal, match="newer release"):
        serialiser.load(serialiser.dump(Prescription(500), THIRD), FIRST)


def test_a_field_that_the_table_lacks_is_not_lost_in_silence():
    with pytest.raises(TypeError, match=r"does not list the fields \['note'\]"):
        serialiser.dump(Dose(0.5), Catalogue([Record("dose", full_name(Dose), "grams")]))
