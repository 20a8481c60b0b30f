import io
import json
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from tables import patients, saved, table
from workbench.api import Method, Refusal, Registry, Validation, classify, open_table
from workbench.data.matrix import to_matrix
from workbench.registry import Classifier, Step
from workbench.store import container
from workbench.store.model_file import load_model, save_model

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

REGISTRY = Registry.discover()
SMALL = {"trees": 5, "epochs": 3}
SPECS = [
    *(
        f"{plugin.id}:{','.join(f'{p.name}={SMALL[p.name]}' for p in plugin.parameters if p.name in SMALL)}".strip(
            ":"
        )
        for plugin in REGISTRY.all(Classifier)
        if not plugin.unavailable
    ),
    *(f"logistic:steps=[{plugin.id}]" for plugin in REGISTRY.all(Step)),
    "logistic:steps=[select(k=2,by=extra-trees(trees=5)),pca(k=1)]",
    "knn:tune=grid,calibrate=true",
    "svm:kernel=poly,rule=balanced",
    "svm:kernel=linear,balanced=true",
    "mlp:preset=weka,epochs=3",
    "stack:members=[svm,c45,vote(members=[knn,stac])],folds=2",
]
ELSEWHERE = """
import sys, pathlib, numpy
from workbench.api import Registry
from workbench.store.model_file import load_model
registry, folder = Registry.discover(), pathlib.Path(sys.argv[1])
for path in folder.glob("*.wbmodel"):
    result = load_model(path, registry)[0].predict_file(folder / f"{path.stem[0]}.csv")
    numpy.savez(path.with_suffix(""), *result.scores.prediction)
"""


def fitted(specs, data=None, registry=REGISTRY):
    return classify(
        data or table(patients()), specs, validation=Validation(Method.TRAINING), registry=registry
    )


def model_file(folder, spec, data=None, registry=REGISTRY):
    result = fitted(spec, data, registry)
    save_model(result, result.models[0], folder / "a.wbmodel")
    return folder / "a.wbmodel"


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        parts = {name: change(name, archive.read(name)) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)


@pytest.fixture(scope="module")
def round_trips(tmp_path_factory):
    """For each SPEC, with two classes and with three: what it predicts here, and where the other process put it."""
    folder, trips = tmp_path_factory.mktemp("models"), {spec: [] for spec in SPECS}
    for classes in (2, 3):
        train, new = patients(), patients(30, seed=1)
        for frame in (train, new):
            frame.loc[::7, ["marker", "ward"]] = None
            frame.loc[(frame.age > 65) & (classes == 3), "outcome"] = "frail"
        test = Validation(Method.TEST_FILE, test=str(saved(new, folder / f"{classes}.csv")))
        result = classify(table(train), SPECS, validation=test, registry=REGISTRY)
        for number, model in enumerate(result.models):
            path = folder / f"{classes}-{number}.wbmodel"
            try:
                save_model(result, model, path)
            except Refusal as refusal:
                trips[model.name] = refusal
            else:
                trips[model.name].append((model.scores.prediction, path.with_suffix(".npz")))
    subprocess.run([sys.executable, "-c", ELSEWHERE, folder], check=True)
    return trips


@pytest.mark.parametrize("spec", SPECS)
def test_it_predicts_the_same_in_a_new_process(spec, round_trips):
    assert isinstance(round_trips[spec], list), round_trips[spec]
    for before, path in round_trips[spec]:
        with np.load(path) as after:
            np.testing.assert_array_equal(after["arr_0"], before.classes)
            np.testing.assert_allclose(after["arr_1"], before.probabilities, atol=1e-10, rtol=0)


def test_saving_says_when_rows_are_held(tmp_path):
    result = fitted(["logistic", "knn", "vote:members=[logistic,stack(members=[svm])]"])
    notices = [save_model(result, model, tmp_path / "a.wbmodel") for model in result.models]
    assert [len(own) for own in notices] == [0, 1, 1]
    assert "Support vector machine" in notices[2][0]


def test_the_file_names_no_patient(tmp_path):
    frame = patients().assign(code=[f"secret{n // 2}" for n in range(60)], doctor=["secretA", "secretB"] * 30)
    edits = [
        "rename:column=code,to=patient",
        "retype:column=patient,kind=nominal",
        "role:column=patient,role=group",
        "keep:column=patient,test=is-not,values=[secret3]",
        "drop:columns=[doctor]",
    ]
    data = open_table(saved(frame, tmp_path / "a.csv"), "outcome", edits=edits)
    with zipfile.ZipFile(path := model_file(tmp_path, "knn", data)) as archive:
        assert not [name for name in archive.namelist() if b"secret" in archive.read(name)]
    assert len(load_model(path, REGISTRY)[0].predict_file(tmp_path / "a.csv").labels) == 60


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"version": 2,\n "model"', b'"version": 3,\n "model"', "newer release"),
        (b'"kind": "model"', b'"kind": "project"', "not a model"),
        (b'"id": "naive-bayes"', b'"id": "gone"', "plugin 'gone', which is not installed"),
        (b"workbench_plugins.NaiveBayes", b"this.NaiveBayes", "not an allowed type"),
        (b'"smoothing"', b'"predict_proba"', "replace a method"),
        (b'"prior_"', b'"other_"', "damaged"),
    ],
)
def test_an_altered_file_is_refused(old, new, message, tmp_path):
    rewrite(path := model_file(tmp_path, "naive-bayes"), lambda name, part: part.replace(old, new))
    with pytest.raises(Refusal, match=message):
        load_model(path, REGISTRY)
    assert "this" not in sys.modules


def test_broken_foreign_and_huge_files_are_refused(tmp_path, monkeypatch):
    whole = (path := model_file(tmp_path, "logistic")).read_bytes()
    flipped = whole[:900] + bytes([whole[900] ^ 255]) + whole[901:]
    for content, message in [
        (whole[:-99], "damaged"),
        (flipped, "damaged"),
        (b"", "not a"),
        (b"a,b", "not a"),
    ]:
        path.write_bytes(content)
        with pytest.raises(Refusal, match=message):
            load_model(path, REGISTRY)
    path.write_bytes(whole)
    monkeypatch.setattr(container, "MOST_BYTES", 1000)
    with pytest.raises(Refusal, match="too large"):
        load_model(path, REGISTRY)


@pytest.mark.parametrize(
    ("spec", "field", "value"),
    [
        (spec, field, value)
        for spec, fields in {
            "c45": ("child", "column", "branches"),
            "random-forest:trees=3": ("child", "column"),
            "extra-trees:trees=3": ("left_child", "right_child", "feature"),
            "gradient-boosting:trees=3": ("left", "feature_idx"),
        }.items()
        for field in fields
        for value in ([10**6, -(10**6)] if field in ("column", "feature", "feature_idx") else [10**6, 0])
    ],
)
def test_a_tampered_index_is_refused(spec, field, value, tmp_path):
    def tamper(name, part):
        if not name.endswith(".npy") or field not in ((nodes := np.load(io.BytesIO(part))).dtype.names or ()):
            return part
        nodes[field][0] = value
        np.save(stream := io.BytesIO(), nodes)
        return stream.getvalue()

    rewrite(path := model_file(tmp_path, spec), tamper)
    with pytest.raises(Refusal, match="damaged"):
        load_model(path, REGISTRY)


def test_other_library_versions_give_a_notice(tmp_path):
    path = model_file(tmp_path, "logistic")
    assert load_model(path, REGISTRY)[1] == []

    def age(name, part):
        return (
            json.dumps(json.loads(part) | {"libraries": {"numpy": "1.0"}}) if name == "header.json" else part
        )

    rewrite(path, age)
    assert "numpy 1.0" in load_model(path, REGISTRY)[1][0]


def test_a_plugin_must_declare_its_types(tmp_path):
    from sklearn.naive_bayes import GaussianNB

    plugin = Classifier(id="gauss", title="Gauss", help="", make=lambda settings, context: GaussianNB())
    registry = Registry.discover()
    registry.add(plugin)
    registry.add(replace(plugin, id="declared", saved_types=("sklearn.naive_bayes.GaussianNB",)))
    with pytest.raises(Refusal, match=r"'sklearn\.naive_bayes\.GaussianNB' in saved_types"):
        model_file(tmp_path, "gauss", registry=registry)
    assert not list(tmp_path.iterdir())
    predictor, _ = load_model(model_file(tmp_path, "declared", registry=registry), registry)
    assert predictor.predict_one({"marker": "5"}).labels == ["ill"]


def test_one_patient_is_explained(tmp_path):
    data = table(patients(), edits=["missing:columns=[marker],value=999"])
    texts = {name: str(value) for name, value in data.frame.iloc[0].items()}
    tree, _ = load_model(model_file(tmp_path, "c45", data), REGISTRY)
    answer = tree.predict_one(texts)
    expected = tree.model.predict(to_matrix(data).X[:1]).probabilities
    np.testing.assert_array_equal(answer.scores.prediction.probabilities, expected)
    assert answer.explanation.columns["Share ill"][-1] == pytest.approx(expected[0, 0], abs=1e-3)
    assert "'marker' is unknown" in tree.predict_one({"marker": "999"}).explanation.note
    with pytest.raises(Refusal, match="needs a number"):
        tree.predict_one({"marker": "inf"})

    patterns = load_model(model_file(tmp_path, "stac"), REGISTRY)[0].predict_one(texts).explanation.columns
    assert [patterns[name][0] for name in ("Distance", "Class", "ward")] == [
        0,
        texts["outcome"],
        texts["ward"],
    ]
