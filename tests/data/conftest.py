import pytest

from workbench.data.options import ReadOptions
from workbench.data.reading import read_table


@pytest.fixture
def read(tmp_path):
    """Read a text, or bytes, as a file."""

    def read(content, name="table.csv", like=None, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, ReadOptions(**options), like)

    return read


@pytest.fixture
def read_column(read):
    """Read cells as the column `x` of a small table. Gives its values, with None for a gap, and the table."""

    def read_column(cells, separator=",", **options):
        rows = [f'"{cell}"{separator}{"ill" if at % 2 else "well"}' for at, cell in enumerate(cells)]
        dataset = read("\n".join([f"x{separator}outcome", *rows]), **options)
        values = dataset.frame["x"]
        return values.astype(object).where(values.notna(), None).tolist(), dataset

    return read_column
