import io

import numpy as np
import pandas as pd
import pytest

from workbench.analyses.new_patients import prediction_table
from workbench.analyses.profile.plots import BOX_PLOTS, CORRELATIONS, SCATTER_MATRIX
from workbench.analyses.profile.preview import preview_steps
from workbench.analyses.profile.ranking import rank_inputs
from workbench.analyses.profile.request import profile
from workbench.analyses.profile.tables import columns_table
from workbench.api import Registry, classify, open_table
from workbench.display.table import data_table
from workbench.outcomes.classes import ranking as classify_charts
from workbench.outcomes.classes import tables as classify_tables
from workbench.system.bundled import resource

ODD = ["$x_1$ $\\bad{$", "=SUM(A1)", "<script>", "_hidden", "Row"]


@pytest.fixture(scope="module")
def odd():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(60, len(ODD))), columns=ODD).assign(
        outcome=["=1+1", "$\\oops$"] * 30
    )
    return open_table(frame)


def test_column_statistics_agree_with_pandas():
    data = open_table(resource("samples", "hepatitis.arff"))
    for own in profile(data).columns:
        cells = data.frame[own.column.name]
        assert (own.missing, own.distinct) == (cells.isna().sum(), cells.nunique())
        assert own.histogram.sum(axis=0)[:2].tolist() == cells.groupby(data.frame["outcome"]).count().tolist()
        if own.quartiles:
            expected = cells.describe().iloc[1:].tolist()
            assert [own.mean, own.deviation, *own.quartiles] == pytest.approx(expected)


def test_notices_name_what_is_wrong_with_a_table():
    rng = np.random.default_rng(1)
    outcome = ["ill"] * 30 + ["well"] * 66 + ["moved"] * 4
    frame = pd.DataFrame(
        {"patient_id": range(100), "site": "A", "x": rng.normal(size=100), "outcome": outcome}
    )
    frame.insert(1, "bill", frame["outcome"].map({"ill": 900, "well": 10, "moved": 300}) + rng.random(100))
    frame.iloc[1, 1:] = frame.iloc[0, 1:]
    assert "1 duplicate row" in " ".join(profile(open_table(frame.drop(columns="patient_id"))).notices)
    notices = " ".join(profile(open_table(frame)).notices)
    assert "duplicate" not in notices
    for expected in (
        "from: 'site'",
        "input: 'patient_id'",
        "rows: 'moved'",
        "'bill' alone",
    ):
        assert expected in notices


@pytest.mark.parametrize("ranker", ["information-gain", "extra-trees"])
def test_the_ranking_puts_the_telling_column_first(ranker):
    rng = np.random.default_rng(2)
    frame = pd.DataFrame(rng.normal(size=(200, 5)), columns=list("abcde"))
    data = open_table(
        frame.assign(outcome=np.where(frame["d"] + rng.normal(size=200) / 2 > 0, "ill", "well"))
    )
    assert rank_inputs(data, ranker, Registry.discover()).index[0] == "d"


def test_steps_that_need_no_class_preview_without_a_target(odd):
    data = open_table(odd.frame[ODD])
    assert data.schema.target is None
    assert preview_steps(
        data, ["pca:k=2", "discretize:bins=3"], Registry.discover()
    ).frame.nunique().tolist() == [3, 3]


def test_users_text_stays_text_in_figures(odd):
    result = classify(odd, "naive-bayes")
    described = profile(odd)
    charts = [
        described.outcome.distribution_chart(odd),
        BOX_PLOTS.chart(described),
        SCATTER_MATRIX.chart(described, ODD[:2]),
        classify_charts.roc_chart(result, result.classes.index("$\\oops$")),
        classify_charts.precision_recall_chart(result, result.classes.index("$\\oops$")),
    ]
    for chart in charts:
        assert "$\\oops$" in chart.encoded("svg").decode()
    assert CORRELATIONS.chart(described).encoded("pdf").startswith(b"%PDF")


def test_users_text_stays_text_in_exported_tables(odd):
    result = classify(odd, "naive-bayes")
    scores = result.models[0].scores
    tables = [
        columns_table(profile(odd)),
        data_table(odd),
        classify_tables.confusion_table(result.classes, scores),
    ]
    for table in [*tables, prediction_table(result.outcome, odd, scores)]:
        cells = pd.read_csv(io.StringIO(table.delimited()), header=None, dtype=str).stack()
        assert cells.str.startswith("'=").any()
        assert not cells.str.startswith("=").any()
