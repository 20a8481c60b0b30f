"""Numbers with a limit, a unit or a flag round them, and the labels and codes that look like such numbers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import constants

from workbench.data.edits import apply_edits
from workbench.data.reading import read_table
from workbench.data.schema import Kind
from workbench.data.values.units import factor

NUMBERS = np.random.default_rng(0).normal(70, 12, 40).round(1).tolist()
FORMS = [
    *("<{}", "> {}", "<={}", "≥{}", "{}+", "less than {}", "{} or more"),
    *("{} H", "{}L", "{} (H)", "{}[L]", "{}*", "{} **", "{} ↑", "{}↓", "{} HH", "{} high", "{} H*", "{} !"),
    *("{} (60-80)", "{} g/L [60.5 - 80.5]", "{} H (60-80)"),
    *("H {}", "(L) {}", "↑{}", "*{}", "L <{}"),
    *("{} kg", "{}kg", "{} mmol/L", "{} µmol/l", "{} U/L", "{} mmHg", "{} kg/m²", "{} years", "{} °C", "{}%"),
    *("{} mL/min/1.73m2", "{} mL/min/1.73 m²", "{} x10^9/L", "{} 10*9/L", "{} ×10⁹/L", "{} bpm", "{}/min"),
    *("{} mg/dL H", "<{} ng/mL", "{} g/L (L)", "{}+ years", "{} Jahre", "{} mm Hg", "{} Mio/µl"),
    *(
        "{} *H",
        "{}^",
        "{} g%",
        "{} y.o.",
        "{} pack-years",
        "{} per min",
        "{}岁",
        "{} ‰",
        "{}℃",
        "{} C",
        "{}F",
    ),
]


@pytest.mark.parametrize("form", FORMS)
def test_the_number_stands_whatever_is_round_it(read_column, form):
    for separator, mark in ((",", "."), (";", ",")):
        plain = [str(number).replace(".", mark) for number in NUMBERS]
        cells = [form.format(text) if row % 3 else text for row, text in enumerate(plain)]
        values, dataset = read_column(cells, separator)
        assert values == NUMBERS
        assert dataset.origin.used.decimal == mark
        for notice in dataset.notices:
            assert "'x', 26 cells" in notice.shareable
            assert plain[1] not in notice.shareable


@pytest.mark.parametrize("form", ["{} kg", "{} L", "{} h", "{} mmol/L", "{} Jahre", "{}cm", "{} %"])
def test_every_cell_may_have_the_unit(read_column, form):
    assert read_column([form.format(number) for number in NUMBERS])[0] == NUMBERS


@given(st.lists(st.tuples(st.integers(200, 99_999), st.sampled_from(["", "", "<", ">"])), min_size=1))
def test_limits_in_any_share_keep_their_numbers(tmp_path_factory, cells):
    cells = [(number / 10, limit) for number, limit in cells] + [(21.5, ""), (33.5, ""), (47.5, "")]
    path = tmp_path_factory.mktemp("limits") / "table.csv"
    path.write_text("x,y\n" + "".join(f"{limit}{number},1\n" for number, limit in cells))
    dataset = read_table(path)
    assert dataset.frame["x"].astype(float).tolist() == [number for number, _ in cells]


@pytest.mark.parametrize(
    "labels",
    [
        ["1", "2", "3a", "3b", "4"],
        ["1", "2", "3", "4", "5", "6", "7", "8a", "8b", "9a", "9b"],
        ["<20", "20-50", ">50"],
        ["<65", ">=65"],
        ["0", "1-5", "6-10", ">10"],
        ["18-29", "30-39", "40-49", "50-59", "60-69", "70-79", "80+"],
        ["0", "1+", "2+", "3+"],
        ["neg", "trace", "1+", "2+"],
        ["0", "1", "2", "3", "4+"],
        ["10 mg", "20 mg", "40 mg"],
        ["1st", "2nd", "3rd"],
        ["L1", "L2", "L3", "L4", "L5"],
        ["H40.1", "L20.9", "H25.0", "L40.0", "H35.3", "L03.1", "H10.9", "L89.2"],
        ["10C", "11C", "12C", "14C", "15C", "16C", "17C", "18C"],
        ["1 (0-5)", "2 (6-10)", "3 (11-20)"],
        ["3+3", "3+4", "4+3", "4+5"],
        ["120/80", "135/85", "110/70"],
        ["038", "250", "401", "410", "428", "486", "584", "599"],
        [f"{site:03}" for site in range(1, 13)],
    ],
    ids=" ".join,
)
def test_stages_bands_grades_and_codes_stay_labels(read_column, labels):
    assert read_column(labels * 6)[0] == labels * 6


@pytest.mark.parametrize(
    "numbers",
    [range(1, 60), range(51, 120), range(3, 990, 17), range(123, 9000, 131)],
    ids=str,
)
@pytest.mark.parametrize("width", [4, 6])
def test_padded_patient_numbers_stay_text(read_column, numbers, width):
    cells = [f"{number:0{width}}" for number in numbers]
    assert read_column(cells)[0] == cells


@pytest.mark.parametrize("rows", [40, 400])
@pytest.mark.parametrize(("mean", "spread", "width"), [(125, 22, 3), (60, 14, 3), (250, 70, 4), (80, 12, 3)])
def test_a_padded_measurement_is_a_number(read_column, mean, spread, width, rows):
    numbers = np.random.default_rng(rows).normal(mean, spread, rows).round().clip(1).astype(int).tolist()
    assert read_column([f"{number:0{width}}" for number in numbers])[0] == numbers


@pytest.mark.parametrize(
    ("remarks", "every"),
    [(["haemolysed", "QNS", "see note"], 1.5), (["hämolytisch", "folgt"], 3), (["not done"], 1.2)],
)
def test_remarks_are_gaps(read_column, remarks, every):
    has_remark = [row % every < 1 for row in range(40)]
    cells = [remarks[row % len(remarks)] if has_remark[row] else NUMBERS[row] for row in range(40)]
    values, dataset = read_column(cells)
    assert values == [None if gap else number for gap, number in zip(has_remark, NUMBERS, strict=True)]
    assert dataset.notices[0].shareable == f"In 'x', {sum(has_remark)} cells with no number became missing."


def test_numbers_among_much_else_offer_to_be_read_as_numbers(read_column):
    _, dataset = read_column([*NUMBERS[:20], *["10-20", "20-30"] * 10])
    (notice,) = dataset.notices
    assert "'10-20'" in notice
    assert apply_edits(dataset, notice.fixes[0].edit).frame["x"].dropna().tolist() == NUMBERS[:20]


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("lbs", "KG", constants.pound),
        ("in", "cm", 100 * constants.inch),
        ("mmHg", "kPa", constants.mmHg / 1000),
        ("weeks", "d", 7),
        ("g/dL", "g/L", 10),
        ("mcg/L", "ng/mL", 1),
        ("10^3/µL", "x10^9/L", 1),
        ("bpm", "beats/min", 1),
    ],
)
def test_factors(source, target, expected):
    assert factor(source, target) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    ("usual", "other", "size"),
    [("kg", "lb", constants.pound), ("mm", "cm", 10), ("L", "mL", 1e-3), ("h", "min", 1 / 60)],
)
def test_other_units_are_converted(read_column, usual, other, size):
    cells = [f"{x} {usual}" if row % 4 else f"{x / size:.5f} {other}" for row, x in enumerate(NUMBERS)]
    values, dataset = read_column(cells)
    assert values == pytest.approx(NUMBERS)
    assert (
        f"10 cells such as '{cells[0]}' had other units and were converted to '{usual}'" in dataset.notices[0]
    )


@pytest.mark.parametrize(
    ("usual", "other", "size"), [(" mmol/L", " mg/dL", 18), ("%", " mmol/mol", 8), ("", " lb", 2.2)]
)
def test_units_that_cannot_be_converted_are_not_mixed(read_column, usual, other, size):
    cells = [f"{x}{usual}" if row % 4 else f"{x * size:.0f}{other}" for row, x in enumerate(NUMBERS)]
    values, dataset = read_column(cells)
    assert values == [number if row % 4 else None for row, number in enumerate(NUMBERS)]
    assert f"10 cells such as '{cells[0]}' became missing, for being in other units" in dataset.notices[0]


@pytest.mark.parametrize("unit", ["fL", "mL"])
def test_a_flag_for_low_is_not_taken_for_litres(read_column, unit):
    assert read_column([f"{number} {'L' if number < 60 else unit}" for number in NUMBERS])[0] == NUMBERS


@pytest.mark.parametrize("name", ["weight (kg)", "weight_kg", "Weight [kg]"])
def test_the_heading_gives_the_unit_of_bare_numbers(read, name):
    dataset = read(f"{name},outcome\n" + "".join(f"{number},ill\n" for number in NUMBERS) + "200 lb,well\n")
    assert dataset.frame[name].tolist() == pytest.approx([*NUMBERS, 200 * constants.pound])


@pytest.mark.parametrize("codes", [[999], [-99], [9999], [-9], [888, 999], [999.9], [-1, -1]], ids=str)
def test_a_code_for_not_known_is_named_and_can_be_made_a_gap(read_column, codes):
    _, dataset = read_column([*NUMBERS, *codes])
    for code, notice in zip(dict.fromkeys(codes), dataset.notices, strict=True):
        assert f"In 'x', {code} " in notice
        dataset = apply_edits(dataset, notice.fixes[0].edit)
    assert dataset.frame["x"].dropna().tolist() == NUMBERS


def test_a_padded_measurement_may_begin_near_zero(read_column):
    numbers = np.random.default_rng(0).integers(5, 120, 50).tolist()
    assert read_column([f"{number:03}" for number in numbers])[0] == numbers


def test_an_arff_file_is_told_of_its_codes_unless_it_holds_new_patients(read):
    header = "@relation r\n@attribute x numeric\n@attribute outcome {ill,well}\n@data\n"
    content = header + "".join(f"{number},ill\n" for number in NUMBERS) + "999,well\n"
    dataset = read(content, "table.arff")
    (notice,) = dataset.notices
    assert apply_edits(dataset, notice.fixes[0].edit).frame["x"].dropna().tolist() == NUMBERS
    assert read(content, "table.arff", like=dataset.schema).notices == ()


def test_fractions_beside_percentages_are_put_on_their_scale(read_column):
    shares = list(range(25, 70))
    values, dataset = read_column([f"{share}%" if share % 3 else share / 100 for share in shares])
    assert values == shares
    assert "15 cells had other units and were converted" in dataset.notices[0].shareable


@pytest.mark.parametrize(
    "numbers",
    [[*range(40, 990, 23), 999], [*range(18, 92), 99], [95, 96, 97, 98, 99, 99, 99], [*range(-8, 8), -9]],
)
def test_a_real_run_of_nines_is_no_code(read_column, numbers):
    values, dataset = read_column(numbers)
    assert (values, dataset.notices) == (numbers, ())
    assert dataset.schema["x"].kind is Kind.NUMERIC
