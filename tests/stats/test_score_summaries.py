"""Rows and columns that sum up a grid of scores are told by their values, and real tables stay."""

import numpy as np
import pandas as pd
import pytest

from tables import answer
from workbench.data.scores.reading import read_scores
from workbench.data.scores.summaries import summary_rows

SUMMARIES = {
    "wins": lambda grid: grid.eq(grid.max(axis=1), axis=0).sum(),
    "wins of errors": lambda grid: grid.idxmin(axis=1).value_counts().reindex(grid.columns, fill_value=0),
    "total": lambda grid: grid.sum().round(2),
    "mean": lambda grid: grid.mean().round(3),
    "median": lambda grid: grid.median(),
    "sd": lambda grid: grid.std().round(3),
    "mean rank": lambda grid: grid.rank(axis=1, ascending=False).mean().round(2),
    "place": lambda grid: grid.mean().rank(ascending=False),
}


def grid_of(tables=12, models=4, decimals=3, seed=0, scale=1):
    rng = np.random.default_rng(seed)
    values = rng.uniform(0.6, 1, (tables, 1)) + rng.normal(0, 0.03, (tables, models))
    frame = pd.DataFrame((values.clip(0, 1) * scale).round(decimals))
    return frame.add_prefix("model ").add_prefix("set ", axis=0)


def read(frame, folder):
    frame.to_csv(folder / "scores.csv", index_label="table")
    return read_scores(folder / "scores.csv")


@pytest.mark.parametrize("kind", SUMMARIES)
@pytest.mark.parametrize(("place", "name", "scale"), [(0, "Итого", 1), (5, "", 100), (12, "x", 1)])
def test_a_summary_under_any_name_in_any_place(tmp_path, kind, place, name, scale):
    grid = grid_of(scale=scale)
    row = SUMMARIES[kind](grid).to_frame(name).T
    scores = read(pd.concat([grid[:place], row, grid[place:]]), tmp_path)
    pd.testing.assert_frame_equal(scores, grid)
    assert "summing up the other rows" in scores.attrs["notices"][-1]


def test_several_rows_and_columns_at_once(tmp_path):
    grid = grid_of()
    rows = pd.DataFrame([SUMMARIES[kind](grid) for kind in ("mean", "sd", "wins", "mean rank")], list("abcd"))
    wide = grid.assign(p=grid.mean(axis=1).round(3), q=grid.max(axis=1))
    pd.testing.assert_frame_equal(read(pd.concat([wide, rows]), tmp_path), grid)


@pytest.mark.parametrize("name", ["wins", "total", "mean-shift", "SD"])
def test_a_real_table_with_the_name_of_a_summary_stays(name):
    assert summary_rows(grid_of().rename(index={"set 11": name})) == []


@pytest.mark.parametrize("row", [[1, 1, 1, 1], [85, 84, 90, 71], [0.05, 0.02, 0.1, 0.07]])
def test_an_unusual_table_stays(row):
    grid = grid_of()
    grid.loc["odd"] = row
    assert summary_rows(grid) == []


def test_no_row_or_column_of_real_grids_is_dropped():
    rng = np.random.default_rng(0)
    for seed in range(20):
        grid = grid_of(rng.integers(2, 25), rng.integers(2, 6), rng.integers(2, 4), seed)
        assert summary_rows(grid) == summary_rows(grid.T) == []


def test_a_row_of_wins_does_not_change_the_conclusion(tmp_path, capsys):
    grid = grid_of(8, 3)
    grid.to_csv(tmp_path / "plain.csv", index_label="table")
    grid.loc["Total wins"] = SUMMARIES["wins"](grid)
    grid.to_csv(tmp_path / "wins.csv", index_label="table")
    plain, wins = (
        answer(capsys, "compare", "--scores", tmp_path / name) for name in ("plain.csv", "wins.csv")
    )
    assert wins["friedman"] == plain["friedman"]
