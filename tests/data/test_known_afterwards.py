"""The time of follow-up, second outcomes and restatements of the outcome are no inputs."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tables import answer
from workbench import api
from workbench.analyses.question import answers, needs_asking
from workbench.data.schema import Role
from workbench.system.bundled import samples


def followed(rows=300, seed=0, unit=1.0):
    """Patients who enter over four years of a study that closes after five."""
    rng = np.random.default_rng(seed)
    death = rng.exponential(1500, rows)
    closing = rng.uniform(365, 1825, rows)
    return pd.DataFrame(
        {
            "age": rng.integers(30, 90, rows),
            "albumin": rng.normal(38, 4, rows).round(1),
            "x": (np.ceil(np.minimum(death, closing)) / unit).round(2),
            "died": (death < closing).astype(int),
        }
    )


FRAME = followed().drop(columns="x")
DIED = FRAME.died.to_numpy() == 1
CHANCE = np.random.default_rng(1).random(len(FRAME))


def with_column(name, values):
    frame = FRAME.copy()
    frame.insert(2, name, values)
    return frame


@given(st.integers(300, 2000), st.integers(0, 99), st.sampled_from([1, 30.4, 365.25]))
def test_follow_up_is_found_by_its_shape(rows, seed, unit):
    assert api.open_table(followed(rows, seed, unit)).schema["x"].role is Role.TIME


@pytest.mark.parametrize(
    "name",
    [
        "time",
        "Months",
        "futime",
        "follow-up (days)",
        "OS_MONTHS",
        "days_to_death",
        "survival",
        "Suivi (mois)",
        "durée de suivi",
        "time (d)",
    ],
)
def test_in_a_small_table_the_name_helps(name):
    assert api.open_table(followed(50).rename(columns={"x": name})).schema[name].role is Role.TIME


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("ejection fraction", np.where(DIED, 20, 35) + (CHANCE * 35).round()),
        ("receptor", (-np.log(CHANCE) * np.where(DIED, 40, 150)).round()),
        ("prothrombin time", np.where(DIED, 12, 11) + (CHANCE * 4).round(1)),
        ("days of symptoms", (CHANCE * np.where(DIED, 30, 15)).round()),
        ("years", np.where(DIED, 50, 45) + (CHANCE * 40).round()),
        ("year", 2000 + (CHANCE * 10).round()),
        ("shock", DIED ^ (CHANCE < 0.15)),
        ("lactate", np.where(np.where(DIED, 0.8, 0.4) > CHANCE, CHANCE, np.nan)),
        ("duration", np.where(CHANCE < 0.01, 20, 60 + CHANCE * 120 + 5 * DIED).round()),
        ("dead space", np.where(DIED, 150, 120) + (CHANCE * 80).round()),
        ("father died", DIED ^ (CHANCE < 0.3)),
        ("previous relapse", DIED ^ (CHANCE < 0.3)),
    ],
)
def test_a_real_input_stays(name, values):
    data = api.open_table(with_column(name, values))
    assert data.schema[name].role is Role.INPUT
    assert not needs_asking(data)


@pytest.mark.parametrize(
    "values",
    [
        np.where(DIED, "mortuary", np.where(CHANCE < 0.5, "home", "rehabilitation")),
        (DIED ^ (CHANCE < 0.03)).astype(int),
        CHANCE + DIED,
        np.where(DIED & (CHANCE < 0.4), "cardiac", None),
        np.where(DIED | (CHANCE < 0.1), np.nan, CHANCE),
        np.where(DIED & (CHANCE < 0.7), CHANCE, 0),
    ],
    ids=[
        "label",
        "copy with slips",
        "number",
        "for some of the dead",
        "for most of the living",
        "zero if alive",
    ],
)
def test_a_restatement_is_left_out_until_it_is_put_back(values):
    frame = with_column("x", values)
    assert list(answers(api.open_table(frame))["left_out"]) == ["x"]
    put_back = api.open_table(frame, "died", inputs=["x"], edits=["rename:column=died,to=dead"])
    assert put_back.schema["x"].role is Role.INPUT
    assert "may be optimistic" in api.profile(put_back).notices[0]


@pytest.mark.parametrize(
    "name", ["died_30d", "Relapse", "readmitted within 30 days", "pfs_status", "length of stay"]
)
def test_a_second_outcome_is_left_out(name):
    data = api.open_table(with_column(name, (np.where(DIED, 0.4, 0.1) > CHANCE).astype(int)))
    assert (data.schema.target.name, list(answers(data)["left_out"])) == ("died", [name])


def test_measurements_that_fall_towards_zero_in_the_ill_are_seldom_taken_for_time():
    taken = 0
    for rng in map(np.random.default_rng, range(40)):
        frame = with_column("platelets", np.maximum(rng.normal(np.where(DIED, 130, 240), 80), 3).round())
        frame.insert(0, "cd4", rng.gamma(np.where(DIED, 1.3, 3), np.where(DIED, 110, 140)).round())
        taken += api.open_table(frame).schema.time is not None
    assert taken <= 4


def test_a_doubtful_time_is_asked_about(inputs):
    frame = pd.read_csv(inputs / "leaks" / "follow_up_time.csv")
    assert api.open_table(frame.rename(columns={"time": "V3"})).schema["V3"].role is Role.TIME
    named = api.open_table(frame.rename(columns={"time": "lymphocytes"}))
    assert (named.schema["lymphocytes"].role, needs_asking(named)) == (Role.INPUT, True)
    assert "'lymphocytes' could be the time of follow-up" in api.profile(named).notices[0]


def dying_early(name, outcome):
    """Times that a measurement could have too: they are shorter with the event, and no study's end cuts them off."""
    times = np.ceil(-np.log(CHANCE) * np.where(DIED, 150, 600))
    return api.open_table(with_column(name, times).rename(columns={"died": outcome}))


@pytest.mark.parametrize("name", ["Beobachtungsdauer", "overlevingsduur", "随访时间", "pyears", "FU", "week"])
def test_a_joined_or_shortened_unit_hints_at_a_time(name):
    assert dying_early(name, "died").schema[name].role is Role.TIME


def test_the_time_to_the_outcome_is_follow_up_whatever_the_outcome():
    assert dying_early("days to MI", "MI").schema["days to MI"].role is Role.TIME


def test_a_short_time_beside_an_unfamiliar_outcome_is_asked_about():
    column = dying_early("elapsed days", "MI").schema["elapsed days"]
    assert column.role is Role.INPUT
    assert "could be the time of follow-up" in column.reason


def test_follow_up_is_noticed_where_the_risk_rises_with_time():
    rng = np.random.default_rng(0)
    death = rng.weibull(1.6, 1000) * 1800
    closing = rng.uniform(900, 1500, 1000)
    frame = followed(1000).assign(x=np.ceil(np.minimum(death, closing)), died=(death < closing).astype(int))
    assert api.open_table(frame).schema["x"].role is Role.TIME


def test_classes_that_lie_far_apart_keep_their_measurements():
    frame = FRAME.assign(age=CHANCE + 3 * DIED, albumin=CHANCE[::-1] - 3 * DIED)
    assert len(api.open_table(frame).schema.inputs) == 2


def test_the_guesses_follow_the_outcome_under_any_headings(shared):
    frame = pd.read_csv(shared / "data/survival/rotterdam.csv")
    frame = frame.rename(columns={"year": "a", "rtime": "b", "recur": "c", "dtime": "d"})
    death = answers(api.open_table(frame))
    assert (death["time"], set(death["left_out"])) == ("d", {"a", "b", "c"})
    recurrence = answers(api.open_table(frame, "c"))
    assert (recurrence["time"], set(recurrence["left_out"])) == ("b", {"a", "d", "death"})
    back = api.open_table(frame, "c", edits=["role:column=death,role=target"])
    assert answers(back) == death


def test_rotterdam_scores_honestly(shared, capsys):
    found = answer(capsys, "classify", shared / "data/survival/rotterdam.csv", "-m", "logistic")
    assert found["results"][0]["metrics"]["auc"]["value"] == pytest.approx(0.73, abs=0.01)


def test_the_public_cohorts_open_with_their_published_question(shared):
    folder = shared / "data" / "survival"
    for cohort in pd.read_csv(folder / "MANIFEST.csv").itertuples():
        found = answers(api.open_table(folder / cohort.file))
        assert (found["target"], found["time"], found["positive"]) == (
            cohort.event,
            cohort.time,
            str(cohort.event_label),
        )


def test_noise_with_a_time_scores_as_chance_and_the_command_takes_other_answers(inputs, capsys):
    path = inputs / "leaks" / "follow_up_time.csv"
    guessed = answer(capsys, "classify", path, "-m", "logistic")
    assert guessed["results"][0]["metrics"]["auc"]["value"] == pytest.approx(0.5, abs=0.1)
    told = answer(capsys, "describe", path, "--time", "age", "--input", "time")
    assert [column["role"] for column in told["attributes"]] == ["time", "input", "input", "target"]


@pytest.mark.parametrize(
    ("name", "event"), [("survival", "0"), ("5-year survival", "0"), ("survival_status", "1")]
)
def test_under_survival_death_is_the_event(name, event):
    assert api.open_table(FRAME.rename(columns={"died": name})).positive == event


@pytest.mark.parametrize(
    ("name", "dead", "alive"), [("survival", 1, 0), ("survival", 0, 1), ("status", 1, 2), ("status", 2, 1)]
)
def test_the_shorter_follow_up_tells_the_event(name, dead, alive):
    frame = followed().rename(columns={"x": "time"})
    frame[name] = np.where(frame.pop("died"), dead, alive)
    assert api.open_table(frame).positive == str(dead)


@pytest.mark.parametrize("suffix", [".csv", ".arff"])
def test_a_saved_table_keeps_what_was_put_back(suffix, tmp_path):
    api.write_table(api.open_table(followed(), inputs=["x"]), tmp_path / f"saved{suffix}")
    assert api.open_table(tmp_path / f"saved{suffix}").schema["x"].role is Role.INPUT


def test_no_sample_needs_asking():
    assert not [sample.title for sample in samples() if needs_asking(api.open_table(sample.path))]
