"""Seeded tables, and short ways to run the workbench on them."""

import json

import numpy as np
import pandas as pd

from workbench.api import open_table
from workbench.cli.main import main


def patients(rows=60, seed=0):
    """Numbers and labels, of which `marker` and `smoker` tell something of the outcome."""
    rng = np.random.default_rng(seed)
    ill = rng.permutation(np.arange(rows) % 3 == 0)
    return pd.DataFrame(
        {
            "marker": rng.normal(3.0 * ill, 1).round(3),
            "age": rng.integers(30, 80, rows).astype(float),
            "ward": rng.choice(["east", "north", "west"], rows),
            "smoker": np.where(rng.random(rows) < 0.25 + 0.5 * ill, "yes", "no"),
            "outcome": np.where(ill, "ill", "well"),
        }
    )


def noise(rows, columns, ill_share=0.5, seed=0):
    """Measurements that tell nothing of the outcome."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, columns)).round(3)).add_prefix("x")
    return frame.assign(outcome=rng.permutation(np.where(np.arange(rows) < ill_share * rows, "ill", "well")))


def oversampled(frame, seed=0):
    """`frame` with ill patients repeated until the classes are even."""
    ill = frame[frame.outcome == "ill"]
    copies = ill.sample(len(frame) - 2 * len(ill), replace=True, random_state=seed)
    return pd.concat([frame, copies]).sample(frac=1, random_state=seed).reset_index(drop=True)


def table(frame, **choices):
    return open_table(frame, "outcome", **choices)


def saved(frame, path):
    frame.to_csv(path, index=False)
    return path


def answer(capsys, *words):
    """The JSON of a command that succeeds."""
    status = main([*map(str, words), "--json"])
    printed = capsys.readouterr()
    assert status == 0, printed.err
    return json.loads(printed.out)


def refusal(capsys, *words):
    """The message of a command that is refused."""
    try:
        status = main(list(map(str, words)))
    except SystemExit as exit:
        status = exit.code
    printed = capsys.readouterr()
    assert (status, printed.out) == (2, ""), printed.err
    assert "Traceback" not in printed.err
    return printed.err


def measurements(rows=120, seed=0):
    """A table whose `outcome` is a number, of which `dose` and `smoker` tell something."""
    rng = np.random.default_rng(seed)
    dose = rng.uniform(0, 10, rows).round(2)
    smoker = rng.random(rows) < 0.4
    return pd.DataFrame(
        {
            "dose": dose,
            "age": rng.integers(30, 80, rows).astype(float),
            "ward": rng.choice(["east", "north", "west"], rows),
            "smoker": np.where(smoker, "yes", "no"),
            "outcome": (40 + 2 * dose + 6 * smoker + rng.normal(0, 4, rows)).round(2),
        }
    )
