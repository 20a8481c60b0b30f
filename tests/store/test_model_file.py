import io
import json
import re
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tables import patients, saved, table
from workbench.analyses.predict.predictor import Predictor
from workbench.api import Method, Refusal, Registry, Validation, classify, open_table
from workbench.data.matrix import to_matrix
from workbench.registry import Classifier, Regressor, Step
from workbench.store import container, named_types
from workbench.store.model_file import dump_fitted, load_model, save_model
from workbench.store.objects import class_named

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

REGISTRY = Registry.discover()
SMALL = {"trees": 5, "epochs": 3}


def small_spec(plugin):
    names = [parameter.name for parameter in plugin.parameters if parameter.name in SMALL]
    settings = ",".join(f"{name}={SMALL[name]}" for name in names)
    return f"{plugin.id}:{settings}".strip(":")


NUMBER_SPECS = [
    *map(small_spec, REGISTRY.all(Regressor)),
    "linear:method=lasso,steps=[select(k=2),pca(k=1)]",
]
SPECS = [
    *(small_spec(plugin) for plugin in REGISTRY.all(Classifier) if not plugin.unavailable),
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


def with_number(frame):
    """Return the patients with a number as their outcome."""
    noise = np.random.default_rng(0).normal(size=len(frame))
    return frame.assign(outcome=frame.marker + frame.age / 10 + noise)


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


def library_state(path):
    """Return the file's tags that are not ours, and its fields and keys that start with an underscore."""
    with zipfile.ZipFile(path) as archive:
        content = archive.read("content.json").decode()
    tags = re.findall(r'"type":"(.*?)"', content)
    assert tags
    return [tag for tag in tags if not tag.startswith("workbench")] + re.findall(r'"(_\w+)"', content)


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


@pytest.mark.parametrize("spec", SPECS)
def test_it_holds_no_state_of_a_library(spec, round_trips):
    for _, path in round_trips[spec]:
        assert library_state(path.with_suffix(".wbmodel")) == []


@pytest.mark.parametrize("spec", NUMBER_SPECS)
def test_a_regressor_opens_with_the_same_predictions_and_no_state_of_a_library(spec, tmp_path):
    train = with_number(patients())
    new = with_number(patients(30, seed=1))
    for frame in (train, new):
        frame.loc[::7, ["marker", "ward"]] = None
    result = fitted(spec, table(train))
    save_model(result, result.models[0], path := tmp_path / "a.wbmodel")
    predictor, notices = load_model(path, REGISTRY)
    opened = predictor.predict_file(saved(new, tmp_path / "new.csv")).scores.prediction
    expected = Predictor.of(result, result.models[0]).predict_file(tmp_path / "new.csv").scores.prediction
    assert np.isfinite([expected.values, expected.low, expected.high]).all()
    np.testing.assert_allclose(opened, expected, atol=1e-10, rtol=0)
    assert (notices, library_state(path)) == ([], [])


@pytest.mark.parametrize(
    "name", ["adaboost", "extra-trees", "knn", "logistic", "majority", "step-pca", "vote"]
)
def test_a_version_1_model_opens_without_the_library_and_is_saved_so(name, tmp_path, monkeypatch):
    old = Path(__file__).parents[1] / "fixtures" / "version-1" / "models" / f"{name}.wbmodel"
    assert library_state(old)
    monkeypatch.setattr(named_types, "make", None)
    predictor, _ = load_model(old, REGISTRY)
    container.MODEL.write(tmp_path / "a.wbmodel", {}, dump_fitted(name, predictor, predictor.plugins))
    assert library_state(tmp_path / "a.wbmodel") == []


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
    assert len(load_model(path, REGISTRY)[0].predict_file(tmp_path / "a.csv").predicted) == 60


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"version": 2,\n "model"', b'"version": 3,\n "model"', "newer release"),
        (b'"kind": "model"', b'"kind": "project"', "not a model"),
        (b'"id": "naive-bayes"', b'"id": "gone"', "plugin 'gone', which is not installed"),
        (b"workbench_plugins.NaiveBayes", b"this.NaiveBayes", "not an allowed type"),
        (b'"smoothing"', b'"predict_proba"', "has no field 'predict_proba'"),
        (b'Predictor","version":2', b'Predictor","version":3', "newer release"),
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
            "adaboost:trees=3": ("left_child", "right_child", "feature"),
            "mine": ("left_child", "right_child", "feature"),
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

    registry = registry_with("sklearn.tree.DecisionTreeClassifier")
    rewrite(path := model_file(tmp_path, spec, registry=registry), tamper)
    with pytest.raises(Refusal, match="damaged"):
        load_model(path, registry)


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
    assert predictor.predict_one({"marker": "5"}).predicted == ["ill"]
    rewrite(tmp_path / "a.wbmodel", lambda name, part: part.replace(b'"var_smoothing"', b'"predict_proba"'))
    with pytest.raises(Refusal, match="replace a method"):
        load_model(tmp_path / "a.wbmodel", registry)


def registry_with(class_name, kind=Classifier):
    """Return the registry with a user's plugin `mine`, which lists a class of scikit-learn's by name."""
    plugin = kind(
        id="mine",
        title="Mine",
        help="",
        make=lambda *_: class_named(class_name)(),
        saved_types=(class_name,),
    )
    registry = Registry.discover()
    registry.add(plugin)
    return registry


@pytest.mark.parametrize(
    "class_name",
    [
        "sklearn.tree.DecisionTreeClassifier",
        "sklearn.linear_model.LogisticRegression",
        "sklearn.neighbors.KNeighborsClassifier",
        "sklearn.ensemble.HistGradientBoostingClassifier",
        "sklearn.svm.SVC",
    ],
)
@pytest.mark.parametrize("spec", ["mine", "vote:members=[mine,adaboost(trees=3),logistic,knn]"])
def test_a_class_listed_by_name_is_saved_alone_and_beside_built_in_models(class_name, spec, tmp_path):
    registry = registry_with(class_name)
    result = fitted(spec, registry=registry)
    save_model(result, result.models[0], tmp_path / "a.wbmodel")
    opened = load_model(tmp_path / "a.wbmodel", registry)[0].model
    X = to_matrix(result.data).X
    expected = result.models[0].model.predict(X).probabilities
    np.testing.assert_allclose(opened.predict(X).probabilities, expected, atol=1e-10, rtol=0)


@pytest.mark.parametrize(
    "class_name",
    [
        "sklearn.tree.DecisionTreeRegressor",
        "sklearn.linear_model.Ridge",
        "sklearn.neighbors.KNeighborsRegressor",
        "sklearn.ensemble.HistGradientBoostingRegressor",
        "sklearn.svm.SVR",
    ],
)
def test_a_regressor_listed_by_name_is_saved(class_name, tmp_path):
    registry = registry_with(class_name, Regressor)
    result = fitted("mine", table(with_number(patients())), registry)
    save_model(result, result.models[0], tmp_path / "a.wbmodel")
    opened = load_model(tmp_path / "a.wbmodel", registry)[0].model
    X = to_matrix(result.data).X
    expected = result.models[0].model.predict(X)
    assert np.ptp(expected.values) > 0
    np.testing.assert_allclose(opened.predict(X), expected, atol=1e-10, rtol=0)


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
