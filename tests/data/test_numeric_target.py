"""A measurement as the target."""

import numpy as np
import pandas as pd
import pytest

from workbench.analyses.new_patients import read_test_file
from workbench.analyses.overlap import copies_of_training_rows
from workbench.data.anonymous import anonymous
from workbench.data.copies import copied_rows
from workbench.data.edits import apply_edits
from workbench.data.fingerprints import digest, likeness
from workbench.data.new_rows import Recipe, options_for_new_file
from workbench.data.notices import Severity
from workbench.data.opening import open_table
from workbench.data.reading import read_table, write_table
from workbench.data.schema import Kind, Role
from workbench.errors import Refusal
from workbench.outcomes.kinds import cohort_of
from workbench.store.old_edits import keeping_classes

ROWS = 400
RNG = np.random.default_rng(0)
EXACT = RNG.normal(6.5, 1, ROWS)
HBA1C = EXACT.round(1)
NOISE = RNG.normal(size=ROWS)
GRADE = RNG.integers(0, 5, ROWS)
BASE = pd.DataFrame({"bmi": RNG.normal(27, 4, ROWS).round(1), "sex": RNG.choice(["f", "m"], ROWS)})
AS_NUMBER = "retype:column=x,kind=numeric"
AS_CLASSES = "retype:column=x,kind=nominal"
AS_TARGET = "role:column=x,role=target"


def table(*edits, target=None, **columns):
    return open_table(BASE.assign(**columns), target, edits=edits)


def input_names(data):
    return [column.name for column in data.schema.inputs]


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("hba1c", HBA1C, Kind.NUMERIC),
        ("age", RNG.integers(40, 60, ROWS), Kind.NUMERIC),
        ("y", RNG.integers(40, 90, ROWS), Kind.NUMERIC),
        ("visits", RNG.poisson(6, ROWS), Kind.NUMERIC),
        ("survival_months", RNG.integers(1, 60, ROWS), Kind.NUMERIC),
        ("dose", GRADE / 2, Kind.NUMERIC),
        ("grade", GRADE, Kind.NOMINAL),
        ("dose", GRADE % 2 + 0.5, Kind.NOMINAL),
        ("species", np.arange(ROWS) * 7 % 20 + 1, Kind.NOMINAL),
        ("class", RNG.geometric(0.2, ROWS), Kind.NOMINAL),
        ("endpoint", RNG.geometric(0.2, ROWS), Kind.NOMINAL),
    ],
)
def test_values_tell_a_measurement_from_classes(name, values, kind):
    data = table(target=name, **{name: values})
    assert (data.schema.target.name, data.schema.target.kind) == (name, kind)
    again = apply_edits(data, "role:column=sex,role=target", f"role:column={name},role=target")
    assert again.schema.target == data.schema.target


@pytest.mark.parametrize(
    ("values", "edit", "kind"), [(GRADE, AS_NUMBER, Kind.NUMERIC), (HBA1C, AS_CLASSES, Kind.NOMINAL)]
)
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("last", [{}, {"outcome": GRADE > 2}])
def test_retype_overrules_before_or_after_the_role(values, edit, kind, order, last):
    target = table(*[edit, AS_TARGET][::order], x=values, **last).schema.target
    assert (target.name, target.kind) == ("x", kind)


@pytest.mark.parametrize(
    ("edit", "message"), [("positive:label=6", "no positive class"), ("first:n=5", "counts rows by class")]
)
def test_what_needs_classes_says_so(edit, message):
    with pytest.raises(Refusal, match=message):
        table(edit, target="x", x=HBA1C)


def test_gaps_in_the_target():
    data = table("missing:columns=[x],value=999", "drop-incomplete", target="x", x=[999, *HBA1C[1:]])
    assert data.frame["x"].tolist() == HBA1C[1:].tolist()


@pytest.mark.parametrize("name", ["outcome", "progression", "y"])
def test_a_measurement_that_is_named_as_the_outcome_is_guessed_with_a_reason(name):
    target = table(**{name: HBA1C}).schema.target
    assert (target.name, target.kind) == (name, Kind.NUMERIC)
    assert target.reason


def test_other_measurements_are_not_guessed():
    assert open_table(pd.DataFrame({"bmi": BASE.bmi, "hba1c": HBA1C})).schema.target is None
    assert table(lab_result=HBA1C, chd=GRADE % 2).schema.target.name == "chd"
    assert table(status=GRADE % 2, survival_months=HBA1C).schema.target.name == "status"


def test_the_last_attribute_of_an_arff_file_may_be_a_number(read):
    header = "@relation r\n@attribute smoker {no,yes}\n@attribute chol numeric\n@data\n"
    rows = [f"{'yes' if grade else 'no'},{value}" for grade, value in zip(GRADE, HBA1C, strict=True)]
    target = read(header + "\n".join(rows), "table.arff").schema.target
    assert (target.name, target.kind) == ("chol", Kind.NUMERIC)
    assert target.reason


@pytest.mark.parametrize(
    "values",
    [
        (10.929 * (HBA1C - 2.15)).round(),
        (10.929 * (EXACT - 2.15)).round(),
        HBA1C.round(),
        1 / EXACT,
        np.where(np.arange(ROWS) % 60, np.log(HBA1C), 0),
        np.where(GRADE, HBA1C, np.nan),
        pd.cut(HBA1C, [0, 5.7, 6.5, 20], labels=["normal", "at risk", "diabetes"]).astype(str),
        (HBA1C >= 8).astype(int),
    ],
)
def test_an_input_that_restates_the_number_is_left_out_and_can_be_put_back(values):
    data = table(target="hba1c", x=values, hba1c=HBA1C)
    assert input_names(data) == ["bmi", "sex"]
    assert data.schema["x"].role is Role.IGNORED
    assert "restates" in data.schema["x"].reason
    assert "x" in input_names(apply_edits(data, "role:column=x,role=input"))


@pytest.mark.parametrize(
    ("values", "outcome"),
    [
        (EXACT + 0.1 * NOISE, HBA1C),
        ((EXACT + 0.3 * NOISE > 6.5).astype(int), HBA1C),
        (GRADE % 2, HBA1C + 10 * (GRADE % 2)),
    ],
)
def test_a_strong_predictor_stays(values, outcome):
    assert "x" in input_names(table(target="hba1c", x=values, hba1c=outcome))


def test_patients_are_found():
    person = RNG.permutation(100).repeat(4)
    visits = table(
        target="hba1c", chart=person + 5000, height=150 + 30 * RNG.random(100)[person], hba1c=HBA1C
    )
    assert [group.name for group in visits.schema.groups] == ["chart"]


def test_public_tables_keep_all_their_inputs(shared):
    folder = shared / "data" / "numeric"
    for entry in pd.read_csv(folder / "MANIFEST.csv").itertuples():
        data = open_table(folder / entry.file, entry.target)
        assert data.schema.target.kind is Kind.NUMERIC
        assert input_names(data) == [name for name in data.schema.names if name != entry.target]


@pytest.mark.parametrize("suffix", [".arff", ".csv"])
@pytest.mark.parametrize("name", ["x", "outcome"])
@pytest.mark.parametrize("values", [HBA1C, GRADE])
def test_it_is_saved_and_read_back_as_a_number(tmp_path, suffix, name, values):
    data = table(f"retype:column={name},kind=numeric", target=name, **{name: values})
    write_table(data, tmp_path / f"saved{suffix}")
    again = read_table(tmp_path / f"saved{suffix}")
    assert again.schema == data.schema
    assert again.frame.equals(data.frame)


@pytest.fixture
def training(tmp_path):
    weights = [f"{value} kg".replace(".", ",") for value in HBA1C]
    BASE.assign(weight=weights).to_csv(tmp_path / "train.csv", sep=";", decimal=",", index=False)
    return open_table(tmp_path / "train.csv", "weight")


def new_patients(training, folder, text):
    (folder / "new.csv").write_text(text)
    return read_test_file(training, folder / "new.csv", None)


def test_new_outcomes_are_read_in_the_training_units(training, tmp_path):
    new = new_patients(training, tmp_path, "bmi;sex;weight\n25;f;6500 g\n26;m;7,25\n27;f;\n")
    np.testing.assert_allclose(new.frame["weight"], [6.5, 7.25, np.nan])
    assert new.schema.target == training.schema.target


def test_new_outcomes_in_other_units_are_doubted(training, tmp_path):
    new = new_patients(training, tmp_path, "bmi;sex;weight\n25;f;6500\n26;m;7250\n27;f;5100\n")
    assert [notice.severity for notice in new.notices if "scores wrong" in notice] == [Severity.DOUBT]
    assert not any("7250" in notice.shareable for notice in new.notices)


def test_new_patients_need_no_outcome(training, tmp_path):
    assert new_patients(training, tmp_path, "bmi;sex\n25;f\n26;m\n").schema.target is None
    as_read, edits, trained = anonymous(training)
    recipe = Recipe(options_for_new_file(training), as_read, edits, trained, {}, {})
    assert recipe.read_form({"bmi": "25,5", "sex": "f"}).data.frame["bmi"].tolist() == [25.5]


def test_copies_and_fingerprints_heed_the_number():
    data = table(target="x", noise=NOISE, x=HBA1C)
    other = table(target="x", noise=NOISE, x=EXACT)
    assert copies_of_training_rows(data, data) == ROWS
    assert copies_of_training_rows(data, other) == 0
    matrix = cohort_of(data).matrix
    assert copied_rows(matrix.take(np.arange(2 * ROWS) % ROWS)).max() == ROWS - 1
    assert digest(matrix) != digest(cohort_of(other).matrix)
    assert likeness(matrix) != likeness(cohort_of(other).matrix)


def test_a_target_that_was_made_classes_is_a_measurement_again_as_an_input():
    data = table(AS_TARGET, AS_CLASSES, "role:column=sex,role=target", x=HBA1C)
    assert data.schema["x"].kind is Kind.NUMERIC


def test_edits_of_version_1_keep_their_classes():
    as_read = table(dose=GRADE / 2, grade=GRADE)
    edits = ("rename:column=dose,to=x", AS_TARGET, "positive:label=1.5")
    assert apply_edits(as_read, *keeping_classes(as_read, edits)).positive == "1.5"
    of_classes = ("role:column=sex,role=target", "role:column=grade,role=target")
    assert keeping_classes(as_read, of_classes) == of_classes


def test_notices_of_reading_are_shareable_and_say_how_grave_they_are(read):
    rows = [f"{999 if row < 3 else 50 + row},{'<1' if row < 2 else row},{row % 2}" for row in range(30)]
    notices = read("\n".join(["weight,crp,outcome", *rows])).notices
    assert [notice.severity for notice in notices] == [Severity.DOUBT, Severity.NOTE]
    assert all(notice.shareable and "999" not in notice.shareable for notice in notices)


@pytest.mark.parametrize(("name", "is_asked"), [("progression", False), ("glucose", True)])
def test_an_arff_files_last_number_is_asked_about_unless_it_is_named_as_an_outcome(tmp_path, name, is_asked):
    rows = "\n".join(f"{row % 7 + 0.5},{row * 37 % 50 + 0.25}" for row in range(50))
    path = tmp_path / "cohort.arff"
    path.write_text(f"@relation cohort\n@attribute dose numeric\n@attribute {name} numeric\n@data\n{rows}\n")
    target = open_table(path).schema.target
    assert target.name == name
    assert bool(target.reason) == is_asked
