"""SPSS, Stata and SAS files."""

import datetime
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from workbench.data.reading import read_table
from workbench.errors import Refusal

# Six made-up patients, written by ReadStat's C library, since pyreadstat writes neither file.
SAS = Path(__file__).with_name("sas_with_catalogue.zip")
FRAME = pd.DataFrame(
    {
        "WEIGHT": [70.125, 999, 81.5, np.nan, 64, 90.25] * 2,
        "PAIN": [0.0, 3, 10, 5, 7, 2] * 2,
        "SEEN": [datetime.date(1945, 2, 14 + at) for at in range(12)],
        "WARD": ["north", "", "east"] * 4,
        "DOSE": [1.0, 2, 3] * 4,
        "OUTCOME": [1.0, 0] * 6,
    }
)
LABELS = {
    "WEIGHT": {999: "would not say"},
    "PAIN": {0: "none", 10: "worst"},
    "DOSE": {1: "10 mg", 2: "20 mg", 3: "30 mg", 4: "never given"},
    "OUTCOME": {0: "well", 1: "ill"},
}
WRITERS = {
    "sav": lambda frame, path: pyreadstat.write_sav(frame, path, variable_value_labels=LABELS),
    "zsav": lambda frame, path: pyreadstat.write_sav(
        frame, path, variable_value_labels=LABELS, compress=True
    ),
    "dta": lambda frame, path: pyreadstat.write_dta(frame, path, variable_value_labels=LABELS),
    "old.dta": lambda frame, path: pyreadstat.write_dta(
        frame, path, variable_value_labels=LABELS, version=10
    ),
    "por": pyreadstat.write_por,
    "xpt": pyreadstat.write_xport,
    "v5.xpt": lambda frame, path: pyreadstat.write_xport(frame, path, file_format_version=5),
}
LABELLED = ["sav", "zsav", "dta", "old.dta"]


@pytest.fixture
def write(tmp_path):
    def write(ending, frame=FRAME):
        path = tmp_path / f"table.{ending}"
        WRITERS[ending](frame, path)
        return path

    return write


@pytest.mark.parametrize("ending", WRITERS)
def test_numbers_dates_and_texts(write, ending):
    frame = read_table(write(ending)).frame
    assert frame["PAIN"].tolist() == FRAME["PAIN"].tolist()
    assert frame["WEIGHT"][0] == pytest.approx(70.125)
    assert frame["SEEN"].dt.date.tolist() == FRAME["SEEN"].tolist()
    assert frame["WARD"].isna().tolist() == [False, True, False] * 4


@pytest.mark.parametrize("ending", LABELLED)
def test_labels_stand_for_codes_but_not_for_measurements(write, ending):
    dataset = read_table(write(ending))
    assert dataset.frame["OUTCOME"].tolist() == ["ill", "well"] * 6
    assert dataset.schema["DOSE"].labels == ("10 mg", "20 mg", "30 mg")
    np.testing.assert_array_equal(dataset.frame["WEIGHT"], FRAME["WEIGHT"].replace(999, np.nan))
    assert any("'WEIGHT', 2 cells" in notice.shareable for notice in dataset.notices)


@pytest.mark.parametrize("ending", LABELLED)
@pytest.mark.parametrize("row", range(3))
def test_one_new_patient_is_read_as_in_training(write, ending, row):
    trained = read_table(write(ending))
    new = read_table(write(ending, FRAME[row : row + 1]), like=trained.schema)
    pd.testing.assert_frame_equal(new.frame, trained.frame[row : row + 1].reset_index(drop=True))


def test_a_model_trained_on_codes_gets_codes(write, read):
    trained = read(FRAME.to_csv(index=False))
    new = read_table(write("sav"), like=trained.schema)
    pd.testing.assert_frame_equal(new.frame[["DOSE", "OUTCOME"]], trained.frame[["DOSE", "OUTCOME"]])


def test_declared_missing_codes_are_gaps(tmp_path):
    frame = pd.DataFrame({"age": [50.0, -1, 61, 120], "ward": ["a", "x", "b", "a"], "died": [1.0, 0, 9, 1]})
    missing = {"age": [{"lo": 110, "hi": 130}, -1], "ward": ["x"], "died": [9]}
    labels = {"died": {0: "no", 1: "yes", 9: "lost"}}
    pyreadstat.write_sav(frame, tmp_path / "a.sav", missing_ranges=missing, variable_value_labels=labels)
    dataset = read_table(tmp_path / "a.sav")
    assert dataset.frame.isna().sum().tolist() == [2, 1, 1]
    assert dataset.schema["died"].labels == ("no", "yes")


def test_stata_as_pandas_writes_it(tmp_path):
    frame = pd.DataFrame({"urea": np.float32([5.4, 7.1, 3.3]), "grade": pd.Categorical(["b", None, "a"])})
    frame["count"] = np.int8([1, 5, 3])
    frame.to_stata(tmp_path / "a.dta", write_index=False)
    dataset = read_table(tmp_path / "a.dta")
    assert dataset.frame["urea"].tolist() == [5.4, 7.1, 3.3]
    assert dataset.frame["grade"].cat.codes.tolist() == [1, -1, 0]


def test_stata_dates_in_any_style_and_lettered_gaps(tmp_path):
    frame = pd.DataFrame({"seen": [0.0, 366, 1], "age": [50, "a", 61]})
    settings = {"variable_format": {"seen": "%tdDD/NN/CCYY"}, "missing_user_values": {"age": ["a"]}}
    pyreadstat.write_dta(frame, tmp_path / "a.dta", variable_value_labels={"age": {"a": "lost"}}, **settings)
    dataset = read_table(tmp_path / "a.dta")
    assert dataset.frame["seen"][1] == pd.Timestamp("1961-01-01")
    assert dataset.frame["age"].isna().tolist() == [False, True, False]


def test_sas_labels_come_from_the_catalogue_beside_the_table(tmp_path):
    shutil.unpack_archive(SAS, tmp_path)
    table = tmp_path / "ward.sas7bdat"
    frame = read_table(table).frame
    assert frame.iloc[0].tolist() == [4.5, pd.Timestamp("1961-01-01"), "male", "well"]
    assert frame["urea"].isna().sum() == 1
    assert read_table(SAS).frame.equals(frame)

    catalogue = (tmp_path / "formats.sas7bcat").rename(tmp_path / "ward.sas7bcat")
    assert read_table(table).frame.equals(frame)
    catalogue.write_bytes(b"damaged")
    unlabelled = read_table(table)
    assert unlabelled.schema["sex"].labels == ("F", "M")
    assert "catalogue" in unlabelled.notices[0]


@pytest.mark.parametrize(("ending", "package"), [("sav", "SPSS"), ("dta", "Stata"), ("xpt", "SAS")])
def test_a_file_cut_short_is_refused_by_its_format(write, read, ending, package):
    with pytest.raises(Refusal, match=f"{package} file is damaged"):
        read(write(ending).read_bytes()[:300])
