import numpy as np
import pytest

from tables import noise, oversampled, table
from workbench.api import open_table
from workbench.data.copies import copied_rows
from workbench.data.matrix import to_matrix


def drawn(draw):
    frame = noise(400, draw.shape[1], ill_share=0.15)
    frame.iloc[:, :-1] = draw.astype(float)
    return frame


RNG = np.random.default_rng(0)
TABLES = {
    "measurements": noise(400, 5, ill_share=0.15),
    "three whole numbers": drawn(RNG.normal([55, 130, 75], 12, (400, 3)).round()),
    "three scores to ten": drawn(RNG.integers(10, size=(400, 3))),
    "twenty findings": drawn(RNG.random((400, 20)) < 0.5),
    "twenty rare findings": drawn(RNG.random((400, 20)) < 0.15),
}


@pytest.mark.parametrize("frame", TABLES.values(), ids=TABLES)
def test_copies_are_found_only_after_oversampling(frame):
    assert copied_rows(to_matrix(table(frame))) is None
    frame = oversampled(frame)
    numbers = copied_rows(to_matrix(table(frame)))
    assert not (frame.assign(number=numbers).duplicated() ^ frame.duplicated()).any()
    assert len(set(numbers)) == len(frame.drop_duplicates())


def test_rows_that_cannot_help_being_alike_are_not_copies():
    frame = noise(40, 1)
    assert copied_rows(to_matrix(table(frame.assign(x0=frame.outcome == "ill")))) is None


@pytest.mark.parametrize(
    "name",
    [
        *(f"corpus/{name}.arff" for name in ("titanic", "vote", "solar-flare", "wilms-tumor", "zoo")),
        *(f"papers/{name}.arff" for name in ("spect", "breast-w", "breast-cancer", "primary-tumor")),
        *(f"papers/{name}.dat" for name in ("haberman", "mammographic")),
    ],
)
def test_people_who_look_alike_in_a_coarse_table_are_not_copies(shared, name):
    assert copied_rows(to_matrix(open_table(shared / "data" / name))) is None
