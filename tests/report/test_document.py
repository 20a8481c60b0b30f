"""The report, read back from its HTML and PDF."""

import base64
import re
import shlex
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

from tables import patients, table
from workbench import api
from workbench.cli.main import main
from workbench.display.table import Table
from workbench.document.blocks import PrintedTable
from workbench.document.pdf_tables import fitted_tables
from workbench.system.bundled import resource

HEART = str(resource("samples", "heart-disease.arff"))
SCORES = str(Path(__file__).parents[1] / "reference" / "stac-vs-standard.csv")
ODD = ["<script>", "$x_1$", "=SUM(A1)", "R&amp;D & <b>"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.pieces, self.figures, self.rows = set(), [], [], []
        self.feed(path.read_text("utf-8"))
        self.text = "".join(self.pieces).replace("\xa0", " ")

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.rows[-1].append("")
        elif tag == "img":
            source = dict(attributes)["src"].removeprefix("data:image/svg+xml;base64,")
            self.figures.append(base64.b64decode(source, validate=True).decode())

    def handle_data(self, data):
        self.pieces.append(data)
        if self.lasttag in ("td", "th") and data.strip():
            self.rows[-1][-1] += data.strip()


def pdf_text(path):
    return "\n".join(page.extract_text() for page in PdfReader(path).pages)


@pytest.fixture
def page(tmp_path):
    def page(results, **options):
        api.write_report(results, tmp_path / "report.html", **options)
        return Page(tmp_path / "report.html")

    return page


@pytest.fixture
def ward(tmp_path):
    """Sixty patients, with all that could name one."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "patient_id": [f"SECRET{n:03}" for n in range(60)],
            "remark": [f"SECRET seen by the night nurse in bed {n}" for n in range(60)],
            "age": np.arange(20.0, 80),
            "dose": [*rng.random(59).round(2), "SECRETdose"],
            "sex": ["f", "m", "m"] * 20,
            "outcome": ["ill", "well"] * 29 + [None] * 2,
        }
    )
    frame.to_csv(tmp_path / "ward.csv", index=False)
    return tmp_path / "ward.csv"


def test_the_flow_and_characteristics_agree_with_pandas(page, ward):
    data = api.open_table(ward, edits=["keep:column=age,test=at-least,values=30"])
    ward.unlink()
    rows = page(api.classify(data, "lda")).rows
    assert rows[1:5] == [
        ["As read", "", "60"],
        ["Keep rows where age at-least 30", "10", "50"],
        ["No value for 'outcome'", "2", "48"],
        ["Analysed", "", "48"],
    ]
    kept = data.frame.dropna(subset="outcome")
    groups = [kept, *(own for _, own in kept.groupby("outcome"))]
    assert ["age, mean (SD)", *(f"{own.age.mean():.1f} ({own.age.std():.1f})" for own in groups)] in rows
    quartiles = ("{:.1f} [{:.1f}, {:.1f}]".format(*own.age.quantile([0.5, 0.25, 0.75])) for own in groups)
    assert ["median [IQR]", *quartiles] in rows
    assert [
        "f",
        *(f"{(own.sex == 'f').sum()} ({100 * (own.sex == 'f').mean():.1f})" for own in groups),
    ] in rows


def test_the_methods_say_what_ran(page):
    data = api.open_table(HEART)
    model = "knn:tune=grid(k=[3,5]),inner_folds=2,rule=sensitivity,sensitivity=0.8"
    result = api.classify(data, model, steps=["smote"], validation=api.Validation(folds=3), seed=7)
    text = page(result).text
    for words in (
        "SMOTE [2]",
        "(k: 3, 5), by 2-fold",
        "sensitivity of 0.8",
        "stratified 3-fold",
        "seed was 7",
    ):
        assert words in text
    assert "missing values were filled" not in text  # the table has none
    assert f"[1] {result.models[0].configured.plugin.citation}" in text
    assert "optimistic" not in page(api.classify(data, "lda")).text
    assert (
        "scores are optimistic"
        in page(api.classify(data, "lda", validation=api.Validation("on-training"))).text
    )


@pytest.mark.parametrize("more", [[], ["retype:column=remark,kind=nominal", "role:column=remark,role=input"]])
def test_no_patient_is_named_unless_asked(page, ward, more):
    edits = ["keep:column=patient_id,test=is-not,values=SECRET007", "retype:column=dose,kind=numeric", *more]
    data = api.open_table(ward, edits=edits)
    assert "SECRET" in " ".join(data.notices)
    results = [
        api.classify(data, "logistic"),
        api.cluster(data, "k-means"),
        api.compare([data], ["lda", "knn"]),
    ]
    private, full = page(results), page(results, rows=True)
    assert "SECRET" not in private.text + "".join(private.figures)
    assert "keep:WITHHELD" in private.text
    assert "SECRET012" in full.text
    assert str(ward.parent) not in private.text + full.text


def test_a_tiny_class_is_not_described(page):
    frame = pd.DataFrame({"x": [*np.arange(40.0), 7777], "outcome": ["a", "b"] * 20 + ["rare"]})
    data = api.open_table(frame, "outcome")
    assert not re.search(
        "7,?777", page([api.classify(data, "naive-bayes"), api.cluster(data, "k-means")]).text
    )


def test_odd_names_stay_text(page, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 4)), columns=ODD)
    data = api.open_table(frame.assign(y=["$x_1$", "<script>"] * 20), "y", positive="$x_1$")
    result = api.classify(data, "logistic")
    web = page(result, title="<script>$title")
    api.write_report(result, tmp_path / "a.pdf", "<script>$title")
    assert "script" not in web.tags
    assert all(name in web.text and name in pdf_text(tmp_path / "a.pdf") for name in ODD)
    assert "Sensitivity for '$x_1$'" in web.figures[0]
    assert "DejaVuSans-Oblique" not in web.figures[0]  # as mathematics would be


def test_many_runs_share_their_table_and_methods(page):
    web = page([api.classify(api.open_table(HEART), "lda") for _ in range(12)], preface=["Read me first."])
    assert web.text.count("Patient characteristics") == web.text.count("The random seed") == 1
    assert web.text.count("workbench classify heart-disease.arff") == 12
    assert web.text.index("Read me first.") < web.text.index("Flow of rows")
    assert re.findall(r"Table (\d+)\.", web.text) == [str(number) for number in range(1, 15)]


def test_a_wide_table_fits_the_page_and_loses_nothing(tmp_path):
    frame = pd.DataFrame({"Name": ["long" * 500, "b"]} | {f"model{n}": [n + 0.125, 0.5] for n in range(30)})
    table = Table("Wide", frame)
    assert all(part.wrap(480, 700)[0] <= 480.01 for part in fitted_tables(PrintedTable.of(table, ""), 480))
    api.write_report([], tmp_path / "a.pdf", preface=[table])
    assert set(pdf_text(tmp_path / "a.pdf").split()) >= {f"{n}.125" for n in range(30)}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["classify", HEART, "-m", "lda", "--test", HEART], "tested on the 297 rows of heart-disease.arff"),
        (["classify", HEART, "-m", "lda", "--split", "70", "--report-rows"], "Predictions: "),
        (["cluster", HEART, "-m", "k-means"], "Cluster profiles"),
        (["compare", HEART, "-m", "lda", "-m", "knn", "--metric", "auc"], "compared on AUC"),
        (["compare", "--scores", SCORES, "--lower-is-better", "--control", "NB"], "Against NB"),
        (["recommend", HEART], "Track record"),
    ],
)
def test_each_command_writes_a_report_whose_command_repeats_it(tmp_path, monkeypatch, words, expected):
    assert main([*words, "--report", str(tmp_path / "a.html")]) == 0
    text = Page(tmp_path / "a.html").text
    assert expected in text
    monkeypatch.chdir(Path(SCORES if SCORES in words else HEART).parent)
    command = re.search("To repeat this run: workbench (.*)", text)[1]
    rows = [word for word in words if word == "--report-rows"]
    assert main([*shlex.split(command), *rows, "--report", str(tmp_path / "b.html")]) == 0
    assert Page(tmp_path / "b.html").text == text


@pytest.mark.parametrize(("name", "reason"), [("a.docx", ".html or .pdf"), ("absent/a.pdf", "no folder")])
def test_a_bad_path_is_refused_before_the_run(tmp_path, capsys, name, reason):
    with pytest.raises(SystemExit, match="2"):
        main(["classify", HEART, "-m", "lda", "--report", str(tmp_path / name)])
    assert reason in capsys.readouterr().err


def test_a_pdf_needs_no_qt(tmp_path):
    script = (
        "import sys; from workbench import api; assert 'reportlab' not in sys.modules; "
        "api.write_report([], sys.argv[1], preface=['Hello']); assert 'PySide6' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "a.pdf"], check=True)
    assert "Hello" in pdf_text(tmp_path / "a.pdf")


def test_a_column_of_0_and_1_is_counted_and_altered_cells_are_told_without_being_quoted(page, tmp_path):
    frame = pd.DataFrame(
        {"diabetes": [1, 0, 0, 0, 0] * 8, "crp": [*range(3, 42), "SECRET"], "outcome": ["a", "b"] * 20}
    )
    frame.to_csv(tmp_path / "labs.csv", index=False)
    report = page([api.classify(api.open_table(tmp_path / "labs.csv"), "naive-bayes")])
    assert ["diabetes, n (%)", "8 (20.0)", "4 (20.0)", "4 (20.0)"] in report.rows
    assert re.search("'crp'.*1 cell|1 cell.*'crp'", report.text)
    assert "SECRET" not in report.text
    assert "Not shown" not in report.text


def test_a_view_that_was_asked_for_but_cannot_be_made_is_explained_and_not_claimed(tmp_path):
    result = api.classify(table(patients()), "lda", validation=api.Validation(folds=2))
    api.write_report(result, tmp_path / "a.html", subgroups=["age", "ward"])
    text = (tmp_path / "a.html").read_text("utf-8")
    assert "Not shown: Subgroups." in text
    assert "within subgroups by &#x27;ward&#x27;," in text
