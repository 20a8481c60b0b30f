"""One table, saved in the many ways that people and programs save it."""

import csv
import io
import unicodedata
from datetime import date

import openpyxl
import pandas as pd
import pytest

from workbench.data.reading import from_frame, text
from workbench.errors import Refusal

NAMES = ["patient_id", "seen", "glucose", "platelets", "ward", "outcome"]
ROWS = [
    [
        f"P{at:03}",
        date(2024, 1 + at % 12, 1 + at),
        at * 7 % 11 - 2.25,
        950 + at * 7919 % 30_000,
        ["Café east", "north"][at % 2],
        ["ill", "well", "well"][at % 3],
    ]
    for at in range(24)
]
TABLE = [NAMES, *ROWS]


def saved(rows, separator=",", **dialect):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return stream.getvalue()


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def respelled(**spellings):
    spell = [spellings.get(name, lambda cell: cell) for name in NAMES]
    return [NAMES, *([write(cell) for write, cell in zip(spell, row, strict=True)] for row in ROWS)]


def with_ward(spelling):
    return [NAMES, ROWS[0], [*ROWS[1][:4], spelling, ROWS[1][5]], *ROWS[2:]]


def comma(number):
    return str(number).replace(".", ",")


LAYOUTS = {
    "plain": TABLE,
    "title": [["Clinic audit, 2024"], [], *TABLE],
    "export details": [["Exported:", "2024-05-01"], ["Rows:", 24], [], *TABLE],
    "group names": [["Visit", None, "Blood", None, "Care", None], *TABLE],
    "units": [NAMES, [None, None, "mmol/L", "10^9/L", None, None], *ROWS],
    "dashes for units": [NAMES, [None, None, "-", "-", None, None], *ROWS],
    "totals": [*TABLE, ["Total", None, 66.0, 300_000, None, None]],
    "footnote": [*TABLE, [], ["* fasting, in the morning"]],
    "empty rows": [*TABLE[:5], [], [None] * 6, *TABLE[5:], [None] * 6],
    "margins": [[], *([None, *row, None] for row in TABLE)],
    "header repeated": [*TABLE[:9], NAMES, *TABLE[9:]],
    "padded": [[f" {cell}\xa0" for cell in row] for row in TABLE],
    "decimal comma": respelled(glucose=comma),
    "thousands commas": respelled(platelets="{:,}".format),
    "thousands points": respelled(glucose=comma, platelets=lambda n: f"{n:,}".replace(",", ".")),
    "thousands spaces": respelled(platelets=lambda n: f"{n:,}".replace(",", "\xa0")),
    "exponents": respelled(glucose="{:e}".format),
    "typographic minus": respelled(glucose=lambda n: str(n).replace("-", "−")),
    "accountant's minus": respelled(glucose=lambda n: f"({-n})" if n < 0 else n),
    "full-width digits": respelled(platelets=lambda n: "".join(chr(ord(c) + 0xFEE0) for c in str(n))),
    "day first": respelled(seen="{:%d/%m/%Y}".format),
    "month first": respelled(seen=lambda day: f"{day.month}/{day.day}/{day:%y}"),
    "dotted dates": respelled(seen="{:%d.%m.%Y}".format),
    "month names": respelled(seen="{:%d %b %Y}".format),
    "day numbers": respelled(seen=lambda day: (day - date(1899, 12, 30)).days),
    "separate accents": respelled(ward=lambda ward: unicodedata.normalize("NFD", ward)),
    "a label in capitals": with_ward("NORTH"),
    "a label with a full stop": with_ward("north."),
}
PLAIN = saved(TABLE)
FILES = {
    **{f"csv, {name}": saved(rows) for name, rows in LAYOUTS.items()},
    **{f"semicolons, {name}": saved(rows, ";") for name, rows in LAYOUTS.items()},
    **{f"xlsx, {name}": workbook(data=rows) for name, rows in LAYOUTS.items()},
    **{encoding: PLAIN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")},
    "tabs": saved(TABLE, "\t"),
    "bars": saved(TABLE, "|"),
    "runs of spaces": saved(TABLE, " ").replace(" P", "P").replace(" 2024", "   2024"),
    "Windows line ends": saved(TABLE, lineterminator="\r\n"),
    "old Mac line ends": saved(TABLE, lineterminator="\r"),
    "all quoted": saved(TABLE, quoting=csv.QUOTE_ALL),
    "quoted after a space": saved(TABLE, quoting=csv.QUOTE_ALL).replace(",", ", "),
    "sep= line": "sep=;\n" + saved(TABLE, ";"),
    "code fence": f"```csv\n{PLAIN}```\n",
    "notes sheet first": workbook(notes=[["Read me"], ["Glucose is fasting."]], data=TABLE),
}


@pytest.mark.parametrize("content", FILES.values(), ids=FILES)
def test_gives_the_same_result(read, content):
    expected = from_frame(pd.DataFrame(ROWS, columns=NAMES), "table")
    dataset = read(content)
    assert dataset.schema == expected.schema
    pd.testing.assert_frame_equal(dataset.frame, expected.frame)


@pytest.mark.parametrize(
    ("layout", "place"),
    [("title", 3), ("units", 2), ("totals", 26), ("footnote", 27), ("header repeated", 10)],
)
def test_what_is_left_out_is_reported_with_its_place(read, layout, place):
    rows = LAYOUTS[layout]
    assert f"line {place}" in " ".join(read(saved(rows)).notices).lower()
    assert f"row {place}" in " ".join(read(workbook(data=rows)).notices).lower()


def test_sheet_rows_are_numbered_as_on_screen(read):
    rows = [[], [], NAMES, *ROWS[:3], [*ROWS[3][:2], "about 5", *ROWS[3][3:]], *ROWS[4:]]
    assert "'about 5' on row 7" in " ".join(read(workbook(data=rows)).notices)


@pytest.mark.parametrize(
    "name", ["csv, title", "semicolons, decimal comma", "xlsx, month first", "sep= line"]
)
def test_the_guesses_given_as_options_read_the_same(read, name):
    first = read(FILES[name])
    again = read(FILES[name], **vars(first.origin.used))
    assert again.frame.equals(first.frame)


def test_a_sheet_can_be_chosen(read):
    content = workbook(first=TABLE, second=TABLE[:13])
    dataset = read(content, sheet="second")
    assert (len(dataset), dataset.origin.sheets) == (12, ("first", "second"))
    with pytest.raises(Refusal, match="Did you mean 'second'"):
        read(content, sheet="secnd")


@pytest.mark.parametrize("block", [7, 50, 300])
def test_blocks_may_end_anywhere(read, monkeypatch, block):
    rows = [[at * 7 % 13, ["a\nb, c", "d", 'e"\n\nf'][at % 3], at % 2] for at in range(300)]
    content = saved([["dose", "note", "class"], *rows])
    monkeypatch.setattr(text, "BLOCK", block)
    assert read(content).frame["note"].tolist() == [row[1] for row in rows]
    with pytest.raises(Refusal, match=f"Line {content.count(chr(10)) + 1} "):
        read(content + "1,d\n2,d,1\n")
