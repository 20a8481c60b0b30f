import numpy as np
import pytest

from tables import patients, table
from workbench.analyses.checks import giveaway_notices
from workbench.api import open_table
from workbench.data.matrix import to_matrix

FRAME = patients(300)
ILL, RNG = (FRAME.outcome == "ill").to_numpy(), np.random.default_rng(0)


@pytest.mark.parametrize(
    "values",
    [
        np.where(ILL, "treated", "untreated"),
        np.where(ILL ^ (np.arange(300) < 2), "treated", "untreated"),
        RNG.random(300) + ILL,
        np.where(ILL, RNG.random(300), np.nan),
    ],
    ids=["label", "label with slips", "number", "known only for the ill"],
)
def test_column_that_gives_the_class_away_is_named(values):
    (notice,) = giveaway_notices(to_matrix(table(FRAME.assign(hint=values), inputs=["hint"])))
    assert notice.startswith("'hint'")


def test_sorted_table_with_a_constant_column_gives_nothing_away():
    assert not giveaway_notices(to_matrix(table(FRAME.assign(site=1.0).sort_values("outcome"))))


def test_public_clinical_tables_give_nothing_away(shared):
    paths = sorted((shared / "data" / "papers").glob("*.arff"))
    assert paths and not [path.name for path in paths if giveaway_notices(to_matrix(open_table(path)))]
