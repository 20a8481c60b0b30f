"""Many models on many tables: published figures, other libraries, gaps, wording and imported scores."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scikit_posthocs
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests

from workbench.analyses.compare import rank_tables
from workbench.analyses.compare.rank_charts import critical_difference_chart, groups
from workbench.data.scores.reading import read_scores
from workbench.display.table import Table, labelled
from workbench.display.theme import DARK
from workbench.errors import Refusal
from workbench.stats.ranks import rank_tests

STUDY = "comparative-study-balanced-accuracy"


def reference(name):
    return read_scores(Path(__file__).parents[1] / "reference" / f"{name}.csv")


def adjusted(tests):
    return {own.model: own.adjusted_p for own in tests.against_control}


def rejected(tests):
    return [own.model for own in tests.against_control if own.rejected]


def drawn(seed, tables, models, spread=1000):
    """Whole numbers, so that other libraries see the same ties."""
    scores = np.random.default_rng(seed).integers(spread, size=(tables, models)) + np.arange(models) * (
        spread // 6
    )
    return pd.DataFrame(scores * 1.0, columns=[f"m{at}" for at in range(models)])


@pytest.mark.parametrize(
    ("name", "ranks", "statistic", "p", "corrected"),
    [
        (STUDY, [4.5652, 3.2826, 4.9130, 4.7174, 3.2609, 3.6957, 3.5652], 14.8370, 0.021563, 0.020997),
        ("stac-vs-standard", [2.75, 5, 3.0417, 4.1667, 4, 2.0417], 20.0357, 0.001231, 0.001181),
        ("stac-vs-associative", [4, 2.5833, 2.1667, 1.25], 28.3, 3.14e-6, 3.14e-6),
    ],
)
def test_friedman_on_the_papers(name, ranks, statistic, p, corrected):
    tests = rank_tests(reference(name))
    assert [*tests.ranks.values(), tests.statistic] == approx([*ranks, statistic], abs=1e-4)
    assert (tests.p, tests.p_tie_corrected) == approx((p, corrected), rel=2e-3)


def test_holm_against_stac():
    tests = rank_tests(reference("stac-vs-standard"))
    expected = {"3-NN": 0.000537, "SVM": 0.021592, "C4.5": 0.031037, "MLP": 0.380861, "NB": 0.380861}
    assert adjusted(tests) == approx(expected, abs=1e-6)
    assert (tests.control, rejected(tests)) == ("STAC", ["3-NN", "SVM", "C4.5"])
    tests = rank_tests(reference("stac-vs-associative"))
    assert list(adjusted(tests).values()) == approx([5.4e-7, 0.022824, 0.081990], rel=1e-2)
    assert rejected(tests) == ["Correlograph", "Lernmatrix"]


def test_the_study_with_its_ties_broken():
    scores = reference(STUDY)
    scores.loc[["mammographic", "wisconsin"], "DL"] += 1e-4
    scores.loc[["heart", "dermatology"], "NB"] += 1e-4
    scores.loc["saheart", "3-NN"] += 1e-4
    tests = rank_tests(scores)
    assert (tests.p, tests.against_control[0].p) == approx((0.017580, 0.008596), abs=1e-6)
    assert (tests.control, rejected(tests)) == ("NB", [])


def test_a_lead_that_only_a_picked_control_shows_is_no_verdict():
    scores = reference(STUDY).replace(0.082, 0.82)
    tests = rank_tests(scores)
    assert (tests.p, tests.p_tie_corrected) == approx((0.009889, 0.009586), abs=1e-6)
    assert (tests.control, rejected(tests)) == ("Logistic", ["3-NN"])
    assert list(adjusted(tests).values())[:3] == approx([0.0249, 0.0524, 0.0812], abs=1e-4)
    assert tests.pairs[0].adjusted_p == approx(0.0871, abs=1e-4)
    assert adjusted(rank_tests(scores.drop("diabetes")))["3-NN"] == approx(0.0589, abs=1e-4)
    assert "cannot say which" in rank_tables.verdict(tests)
    assert "flatters" in rank_tables.control_table(tests).note


@pytest.mark.parametrize("spread", [6, 100_000])
@pytest.mark.parametrize(("tables", "models"), [(5, 3), (8, 4), (14, 7), (50, 5), (51, 3)])
def test_other_libraries_agree(tables, models, spread):
    scores = drawn(tables, tables, models, spread)
    tests = rank_tests(scores / 7 / spread)
    friedman = stats.friedmanchisquare(*scores.to_numpy().T)
    assert (tests.statistic_tie_corrected, tests.p_tie_corrected) == approx(tuple(friedman))
    f = (tables - 1) * tests.statistic / (tables * (models - 1) - tests.statistic)
    assert tests.p_iman_davenport == approx(stats.f.sf(f, models - 1, (models - 1) * (tables - 1)))

    on_ranks = scikit_posthocs.posthoc_siegel_friedman(scores, p_adjust="holm")
    nemenyi = scikit_posthocs.posthoc_nemenyi_friedman(scores)
    signed = [stats.wilcoxon(scores[pair.first], scores[pair.second]).pvalue for pair in tests.pairs]
    assert [pair.wilcoxon_p for pair in tests.pairs] == approx(signed)
    assert [pair.wilcoxon_adjusted_p for pair in tests.pairs] == approx(
        multipletests(signed, method="holm")[1]
    )
    for pair in tests.pairs:
        gap, lead = (
            tests.ranks[pair.second] - tests.ranks[pair.first],
            scores[pair.first] - scores[pair.second],
        )
        assert pair.adjusted_p == approx(on_ranks.loc[pair.first, pair.second])
        assert (gap > tests.critical_difference) == (nemenyi.loc[pair.first, pair.second] < 0.05)
        assert (gap >= tests.holm_difference) == pair.rejected
        assert (pair.wins, pair.ties, pair.losses) == ((lead > 0).sum(), (lead == 0).sum(), (lead < 0).sum())


@pytest.mark.parametrize("tables", [4, 8, 16, 21])
def test_two_models_get_the_exact_sign_test(tables):
    false_alarms = 0
    for wins in range(tables + 1):
        tests = rank_tests(pd.DataFrame({"a": np.arange(tables) + 0.5 - wins, "b": 0.0}))
        (pair,) = tests.pairs
        assert tests.p == pair.p == approx(stats.binomtest(wins, tables).pvalue)
        assert (np.ptp(list(tests.ranks.values())) >= tests.holm_difference) == pair.rejected
        false_alarms += pair.rejected * stats.binom.pmf(wins, tables, 0.5)
    assert false_alarms <= 0.05


def test_lower_can_be_better():
    scores = drawn(1, 12, 4)
    assert rank_tests(-scores, "m1", higher_is_better=False) == rank_tests(scores, "m1")


def test_float_noise_ties_and_nothing_is_claimed():
    tests = rank_tests(pd.DataFrame({"a": [0.1 + 0.2, 0.0], "b": [0.3, 1e-17]}))
    assert (tests.ranks, tests.p, tests.pairs[0].ties) == ({"a": 1.5, "b": 1.5}, 1, 2)
    assert np.isnan(tests.p_tie_corrected)
    assert "does not show that they are equally good" in rank_tables.verdict(tests)


def test_tables_that_all_agree():
    tests = rank_tests(pd.DataFrame({"a": np.arange(12) + 1, "b": np.arange(12)}))
    assert np.isnan(tests.iman_davenport)
    assert "'a' ranks ahead of 'b'" in rank_tables.verdict(tests)


def test_what_was_left_out_is_said():
    scores = drawn(1, 5, 3).set_axis(list("abcde")).assign(broken=np.nan)
    scores.loc["b", "m1"], scores.loc["e"] = np.nan, scores.loc["a"]
    tests = rank_tests(scores, "broken")
    assert (tests.tables, list(tests.ranks)) == (4, ["m0", "m1", "m2"])
    said = [
        "table: 'broken'",
        "from 'm1': 'b'",
        "the control is",
        "only 4 tables",
        "'a' and 'e' have identical",
    ]
    assert all(words in notice for words, notice in zip(said, tests.notices, strict=True))


@pytest.mark.parametrize(
    "scores", [{}, {"a": [1, 2]}, {"a": [1, 2], "b": [1, None]}, {"a": [None], "b": [None]}]
)
def test_too_little_is_refused(scores):
    with pytest.raises(Refusal, match="need two"):
        rank_tests(pd.DataFrame(scores))


@pytest.mark.parametrize("models", [2, 7, 25])
def test_bars_join_exactly_the_pairs_that_holm_keeps(models):
    tests = rank_tests(drawn(models, 20, models))
    joined = {pair for group in groups(tests) for pair in combinations(group, 2)}
    assert joined == {(pair.first, pair.second) for pair in tests.pairs if not pair.rejected}
    assert critical_difference_chart(tests).pixels((9.5, 3.4), 40, DARK).std()
    for make in (
        rank_tables.rank_table,
        rank_tables.friedman_table,
        rank_tables.control_table,
        rank_tables.pairs_table,
    ):
        table = make(tests)
        assert table.note and list(table.help) == list(table.frame)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Results\n\nset;id;class\nx;0,5;1\nx;?;0\nx (2);0,25;1\n", ["x", "x (3)", "x (2)"]),
        ("set,id,class\n007,0.5,1\n31,,0\n1590,0.25,1\nMean rank,1.5,1.5\n", ["007", "31", "1590"]),
        ("dataset,id,class\n37,0.5,1\n31,,0\n1590,0.25,1\n", ["37", "31", "1590"]),
        (",name,id,class\n0,x,0.5,1\n1,y,,0\n2,z,0.25,1\n", ["x", "y", "z"]),
        ("a,b,set,remark\n0.5,1,x,checked\n?,0,y,\n0.25,1,z,redo\n", ["x", "y", "z"]),
        ("id.5,class\n0.5,1\n?,0\n0.25,1\n", ["Table 1", "Table 2", "Table 3"]),
    ],
)
def test_scores_as_people_write_them(tmp_path, text, names):
    (path := tmp_path / "scores.csv").write_text(text)
    scores = read_scores(path)
    assert list(scores.index) == names
    np.testing.assert_array_equal(scores, [[0.5, 1], [np.nan, 0], [0.25, 1]])


def test_scores_that_are_no_numbers_are_refused(tmp_path):
    (path := tmp_path / "scores.csv").write_text(
        "table,a,b\nx,0.5,0.5 (0.1)\ny,0.6,0.7 (0.2)\nz,0.7,0.6 (0.1)\n"
    )
    with pytest.raises(Refusal, match="'b' must hold numbers"):
        read_scores(path)


@pytest.mark.parametrize("names", [["=1+1", "a, b; c", "Größe", "12"], ["1.5", "2", "03", "4"]])
def test_an_exported_grid_reads_back(tmp_path, names):
    columns = {"failed": np.nan, "svm:kernel=rbf,C=10": [1 / 3, np.nan, -0.1, 1e-9], "-x": 1.0, "date": 0.5}
    scores = pd.DataFrame(columns, index=names)
    Table("Scores", labelled("Table", names, scores)).save(tmp_path / "scores.csv")
    pd.testing.assert_frame_equal(read_scores(tmp_path / "scores.csv"), scores, check_exact=True)
