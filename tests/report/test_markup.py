"""Tables saved for a manuscript."""

import numpy as np
import pandas as pd
import pytest

from workbench.display.markup import latex, markdown
from workbench.display.table import Table

SCORES = Table(
    "Scores",
    pd.DataFrame({"Table": ["heart", "liver"], "knn": [0.81234, np.nan], "Rows": [1200, 30]}),
    "A note.",
    bold=np.array([[False, True, False], [False, False, False]]),
)


def test_markdown():
    assert markdown(SCORES) == (
        "**Scores**\n\n| Table | knn | Rows |\n| :--- | ---: | ---: |\n"
        "| heart | **0.812** | 1,200 |\n| liver | – | 30 |\n\nA note.\n"
    )


def test_latex():
    assert (
        "\\begin{tabular}{lrr}\n\\toprule\nTable & knn & Rows \\\\\n\\midrule\n"
        "heart & \\textbf{0.812} & 1,200 \\\\\nliver & -- & 30 \\\\\n\\bottomrule\n"
    ) in latex(SCORES)


@pytest.mark.parametrize(
    ("text", "in_markdown", "in_latex"),
    [
        ("<script>", "&lt;script&gt;", r"\textless{}script\textgreater{}"),
        ("$x_1$", r"\$x\_1\$", r"\$x\_1\$"),
        ("a|b", r"a\|b", r"a\textbar{}b"),
        ("50% & up", "50% &amp; up", r"50\% \& up"),
        (r"\input{x}", r"\\input{x}", r"\textbackslash{}input\{x\}"),
        ("[a](b)", r"\[a\](b)", "{[}a{]}(b)"),
        ("one\n\ntwo--three", "one two--three", "one two-{}-three"),
    ],
)
def test_text_stays_text_in_title_header_cell_and_note(text, in_markdown, in_latex):
    table = Table(text, pd.DataFrame({text: [text]}), text)
    assert markdown(table).count(in_markdown) == latex(table).count(in_latex) == 4


def test_the_ending_chooses_the_format(tmp_path):
    expected = {"a.md": markdown(SCORES), "a.TEX": latex(SCORES), "a.csv": "\ufeff" + SCORES.delimited()}
    for name, text in expected.items():
        SCORES.save(tmp_path / name)
        assert (tmp_path / name).read_text("utf-8") == text
