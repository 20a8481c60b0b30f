"""Labels in several spellings, and the spellings of a gap."""

import pytest

from workbench.data.edits import apply_edits


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        (["Yes", "No"], ["Y", "N"]),
        (["Y", "N"], ["yes", "NO"]),
        (["yes", "no"], ["1", "0"]),
        (["yes", "no"], ["TRUE", "FALSE"]),
        (["1", "0"], ["Yes", "No"]),
        (["Yes", "No", "Maybe"], ["y", "n", "maybe"]),
        (["Male", "Female"], ["M", "f"]),
        (["Positive", "Negative"], ["pos", "neg"]),
        (["Positive", "Negative"], ["+", "-"]),
        (["Dead", "Alive"], ["D", "A"]),
        (["MALIGNANT", "BENIGN"], ["M", "B"]),
        (["Да", "Нет"], ["д", "н"]),
        (["Evet", "Hayır"], ["EVET", "HAYIR"]),
        (["non-smoker", "ex smoker"], ["Nonsmoker", "ex-smoker"]),
    ],
    ids=" ".join,
)
def test_spellings_merge_into_the_commonest(read_column, usual, other):
    values, dataset = read_column(usual * 5 + other)
    assert values == usual * 6
    (notice,) = dataset.notices
    assert (
        f"'x', another spelling of a label was merged into the commonest in {len(other)}" in notice.shareable
    )


def test_both_answers_get_one_style(read_column):
    assert set(read_column(["no"] * 9 + ["0", "1", "1", "yes"])[0]) == {"no", "yes"}


@pytest.mark.parametrize(
    "labels",
    [
        ["A", "B", "AB", "O"],
        ["A+", "A-", "B+", "B-"],
        ["I", "II", "III", "IV"],
        ["stage II", "stage III", "stage I"],
        ["no", "0", "1", "2"],
        ["T", "F", "N"],
        ["C", "Case", "Control"],
        ["B", "C", "Both"],
        ["male", "female", "other"],
        ["normal", "abnormal", "none"],
        ["hypertension", "hypotension", "neither"],
        ["type 1", "type 2", "none"],
        ["Na", "K", "Cl"],
    ],
    ids=" ".join,
)
def test_labels_that_differ_stay_apart_without_a_word(read_column, labels):
    cells = labels[:1] * 10 + labels
    values, dataset = read_column(cells)
    assert (values, dataset.notices) == (cells, ())


@pytest.mark.parametrize(
    "gap", [".", "n/a", "N.A.", "n.a", "na", "#N/A", "Null", ".a", "(blank)", "N/a", "??", "..", "<missing>"]
)
def test_a_gap_in_the_outcome_is_no_class(read, gap):
    dataset = read("age,outcome\n" + "50,ill\n61,well\n" * 5 + f"70,{gap}\n")
    assert dataset.class_counts == {"ill": 5, "well": 5}


@pytest.mark.parametrize(
    ("odd", "meant"), [("femal", "female"), ("fmeale", "female"), ("fem", "female"), ("-", None)]
)
def test_a_likely_slip_is_left_with_its_fix(read_column, odd, meant):
    values, dataset = read_column(["female", "male"] * 6 + [odd])
    (notice,) = dataset.notices
    assert values[-1] == odd
    assert f"'{odd}'" in notice and f"'{odd}'" not in notice.shareable
    fixed = apply_edits(dataset, notice.fixes[0].edit)
    assert fixed.schema["x"].labels == ("female", "male")
    assert fixed.frame["x"].iloc[-1:].dropna().tolist() == ([meant] if meant else [])
