"""A damaged file gives a usable result or a refusal. `WORKBENCH_THOROUGH=1` tries ten times as many."""

import json
import os
import random
import re
import traceback
import zipfile
from contextlib import suppress

import pytest

from tables import patients, table
from workbench import api
from workbench.analyses.profile.tables import overview
from workbench.analyses.study.definition import Study
from workbench.data.edits import apply_edits
from workbench.errors import Refusal
from workbench.gui.restoring import restore_file
from workbench.notation.spec import Spec
from workbench.outcomes.kinds import cohort_of
from workbench.registry import ModelSpec, Registry
from workbench.store.project_file import Project, save_project
from workbench.system.bundled import studies

TIMES = 10 if os.environ.get("WORKBENCH_THOROUGH") else 1
WORDS = [
    *(bytes([mark]) for mark in b"\0\1\t\n\r \"'%(),-.:;=?@[\\]{|}\xff"),
    *b"1e999 -1 0 nan inf 1e308 99999999999999999999999 \\ud800 \\u0000 '' {} [] <null> 0000-00-00".split(),
    *b"@data @attribute @inputs @outputs date string real sep= 9999-12-31 yyyy %% auto".split(),
    *(text.encode() for text in ("é", "²", "٣", "\ufeff", "\u2028", "\x85", "(row weight)", "% roles: ")),
    b"9" * 5_000,
    b"[" * 3_000,
]
VALUES = [None, True, -1, 0, 2**70, 0.5, float("inf"), "", "x", [], [[]], [None], {}, {"x": 1}]
SPECS = [
    "knn:k=5,steps=[scale,select(k=10,by=extra-trees)],rule=sensitivity,sensitivity=0.8",
    "svm:tune=grid(C=[1,10],gamma=[0.1,auto]),inner_folds=3,calibrate=true",
    "stack:members=[c45(confidence=0.1),mlp(hidden=[4,2])],final='logistic:C=2',tune=random,draws=4",
]
EDITS = [
    "keep:column=age,test=at-least,values=[40]",
    "keep:column=ward,values=[east,west]",
    "retype:column=age,kind=nominal",
    "role:column=ward,role=group",
    "drop:columns=[age,ward]",
    "first:n=10",
    "positive:label=well",
]


def mutated(content, rng):
    for _ in range(rng.choice([1, 1, 2, 4])):
        pieces = re.findall(rb"\w+|\W", content) if rng.random() < 0.7 else content.splitlines(keepends=True)
        if not pieces:
            break
        at, word = int(len(pieces) * rng.random() ** 2), rng.choice(WORDS)  # headers matter most
        piece, other = pieces[at], rng.choice(pieces)
        pieces[at] = rng.choice([b"", word, word, word + piece, piece + word, other, piece * 2])
        content = b"".join(pieces[: at + 1] if rng.random() < 0.03 else pieces)
    return content


def mutated_json(content, rng):
    """Still JSON, with one value gone or replaced."""

    def places(value):
        keys = (
            list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
        )
        return [place for key in keys for place in [(value, key), *places(value[key])]]

    found = places(record := json.loads(content))
    (parent, key), (donor, own) = rng.choice(found), rng.choice(found)
    if rng.random() < 0.2:
        del parent[key]
    else:
        parent[key] = json.loads(json.dumps(rng.choice([*VALUES, *[donor[own]] * 4])))
    return json.dumps(record).encode()


def fuzz(rounds, attempt):
    """Fails with one example of each place that raised."""
    faults, accepted = {}, 0
    for seed in range(rounds * TIMES):
        try:
            attempt(random.Random(seed))
            accepted += 1
        except Refusal as refusal:
            str(refusal).encode()  # it can be printed
        except Exception as error:
            frames = [own for own in traceback.extract_tb(error.__traceback__) if "workbench" in own.filename]
            place = [f"{own.filename.rpartition('/')[2]}:{own.lineno}" for own in frames[-3:]]
            faults.setdefault(str(place), f"seed {seed}: {error!r:.200}")
    assert not faults, "\n".join(f"{place} {fault}" for place, fault in faults.items())
    assert accepted


def use(data):
    overview(data)
    api.profile(data)
    with suppress(Refusal):
        cohort_of(data)


@pytest.fixture(scope="module")
def registry():
    return Registry.discover()


@pytest.mark.parametrize("pattern", ["arff_*", "keel_*", "[ct]sv_*"])
def test_tables(inputs, tmp_path, pattern):
    originals, path = [path.read_bytes() for path in sorted(inputs.glob(pattern))], tmp_path / "table.txt"

    def attempt(rng):
        path.write_bytes(mutated(rng.choice(originals), rng))
        use(api.open_table(path))

    fuzz(100, attempt)


def test_saved_roles(tmp_path):
    data = table(patients(20), group="ward", positive="well")
    api.write_table(data, csv := tmp_path / "a.csv")
    api.write_table(data, arff := tmp_path / "a.arff")
    schema = (sidecar := tmp_path / "a.csv.schema.json").read_bytes()
    roles, rest = arff.read_bytes().removeprefix(b"% roles: ").split(b"\n", 1)

    def attempt(rng):
        mutate = rng.choice([mutated, mutated_json])
        sidecar.write_bytes(mutate(schema, rng))
        arff.write_bytes(b"% roles: " + mutate(roles, rng) + b"\n" + rest)
        use(api.open_table(csv))
        use(api.open_table(arff))

    fuzz(40, attempt)


def test_specs(registry):
    data = table(patients(20))

    def attempt(rng):
        original = rng.choice(rng.choice([SPECS, EDITS]))
        text = mutated(original.encode(), rng).decode(errors="replace")
        assert Spec.parse(str(spec := Spec.parse(text))) == spec
        if original in EDITS:
            use(apply_edits(data, text))
        else:
            registry.configure("classifier", ModelSpec.parse(text))

    fuzz(600, attempt)


def test_studies(registry, tmp_path):
    originals, path = [path.read_bytes() for path in studies().values()], tmp_path / "study.json"

    def attempt(rng):
        path.write_bytes(rng.choice([mutated, mutated_json, mutated_json])(rng.choice(originals), rng))
        study = Study.load(path)
        places = study.places(tmp_path)
        " ".join([study.title, study.citation, study.about, *(own.origin for own in study.tables.values())])
        for grid in study.published:
            " ".join([grid.title, grid.note, *grid.columns, *(own.title + own.remark for own in grid.lines)])
        for part in study.parts:
            " ".join([part.name, part.grade_with, *part.labels.values(), part.analysis.command()])
            assert all(source.path in places for source in part.sources)

    fuzz(200, attempt)


def damage(original, path, rng):
    """Mostly inside a sound zip, since its checksums stop all else."""
    if rng.random() < 0.1:
        path.write_bytes(mutated(original.read_bytes(), rng))
        return
    with zipfile.ZipFile(original) as source, zipfile.ZipFile(path, "w") as copy:
        names = source.namelist()
        chosen = rng.choice([*rng.choices(names, k=3), "content.json", "content.json"])
        for name in names:
            part = source.read(name)
            if name == chosen:
                part = mutated_json(part, rng) if name.endswith(".json") else mutated_array(part, rng)
            copy.writestr(name, part)


def mutated_array(part, rng):
    at = rng.randrange(len(part))
    return part[:at] + rng.randbytes(1) + part[at + 1 :]


@pytest.fixture(scope="module")
def result(registry):
    models = ["c45", "random-forest:trees=2", "knn", "svm", "mlp:epochs=2", "stac", "naive-bayes", "logistic"]
    models += ["gradient-boosting:trees=2", "extra-trees:trees=2"]
    return api.classify(table(patients(40)), models, validation=api.Validation(folds=2), registry=registry)


def test_models(result, registry, tmp_path):
    originals, path = [tmp_path / f"{n}.wbmodel" for n in range(len(result.models))], tmp_path / "a.wbmodel"
    for model, original in zip(result.models, originals, strict=True):
        api.save_model(result, model, original)

    def attempt(rng):
        damage(rng.choice(originals), path, rng)
        api.load_model(path, registry)[0].predict_one({"marker": "2", "ward": "east"})

    fuzz(200, attempt)


def test_projects(registry, tmp_path):
    data = table(patients(20), edits=["drop:columns=[age]"])
    classified = api.classify(data, "c45", validation=api.Validation(folds=2), registry=registry)
    runs = ("a", classified), ("b", api.cluster(data, "k-means", registry=registry))
    save_project(Project(runs, data, ("scale",)), original := tmp_path / "sound.wbproject")

    def attempt(rng):
        damage(original, path := tmp_path / "a.wbproject", rng)
        restored = restore_file(str(path), registry)
        for run in restored.runs:
            api.summary(run.result)
            overview(run.result.data)

    fuzz(60, attempt)
