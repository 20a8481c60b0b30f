"""From a file's bytes to its text: compression, encodings, quotes, and formats that are refused."""

import bz2
import gzip
import io
import lzma
import zipfile

import pytest

from workbench.data.reading import limits, read_table, tables_in, text, write_table
from workbench.errors import Refusal

TABLE = b"age,outcome\n" + b"50,ill\n61,well\n" * 20


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


CLUTTER = {
    "__MACOSX/a/._ward.csv": b"\0",
    "a/.DS_Store": b"\0",
    "README.txt": b"Hello",
    "a/form.pdf": b"%PDF-",
}
PACKERS = {
    "ward.csv.gz": gzip.compress,
    "ward.csv.bz2": bz2.compress,
    "ward.csv.xz": lzma.compress,
    "export.zip": lambda content: zipped({**CLUTTER, "a/ward.csv": content}),
}


@pytest.mark.parametrize("packed", PACKERS)
@pytest.mark.parametrize(
    "name", ["tsv_utf16.txt", "keel_ranges.dat", "xlsx_error_cells.xlsx", "clinic/spss_stata.sav"]
)
def test_a_compressed_table_reads_as_the_plain_one(read, inputs, tmp_path, packed, name):
    dataset = read(PACKERS[packed]((inputs / name).read_bytes()), packed)
    assert dataset.frame.equals(read_table(inputs / name).frame)
    assert dataset.name == "ward"
    assert [path.name for path in tmp_path.iterdir()] == [packed]


@pytest.mark.parametrize("packed", PACKERS)
def test_the_unpacked_size_is_limited(read, monkeypatch, packed):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100)
    with pytest.raises(Refusal, match="when unpacked, and the limit is 100"):
        read(PACKERS[packed](TABLE), packed)


def test_a_folder_gives_its_compressed_tables_but_no_other_archives(tmp_path):
    for name in ("a.csv.gz", "b.sav", "backup.zip", "b.sas7bcat"):
        (tmp_path / name).touch()
    assert [path.name for path in tables_in(tmp_path)] == ["a.csv.gz", "b.sav"]


REFUSED = {
    "2 tables: 'a.csv' and 'b.csv'": zipped({"a.csv": TABLE, "b.csv": TABLE}),
    "holds no table": zipped({"a.pdf": b"", "b.png": b""}),
    "another compressed file": gzip.compress(zipped({"a.csv": TABLE})),
    "compressed file that is damaged": gzip.compress(TABLE)[:-12],
    "empty": gzip.compress(b""),
    "web page": b"<!DOCTYPE html>\n<HTML><table><tr><td>1</td></tr></table>",
    "HTML": "<table border=1><tr><td>1</td></tr></table>".encode("utf-16"),
    "Excel 2003 XML": b'<?xml version="1.0"?>\n<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">',
    "PDF": b"%PDF-1.7\n",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_say_what_the_file_is(read, cause):
    with pytest.raises(Refusal, match=cause):
        read(REFUSED[cause], "export.xls")


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", "Возраст Исход выписан умер"),
        ("koi8-r", "Возраст Исход выписан умер"),
        ("cp1250", "Ciśnienie Płeć mężczyzna kobieta"),
        ("cp1250", "Věk Výsledek zdravý zemřel"),
        ("cp1254", "Yaş Sonuç sağlıklı hasta"),
        ("cp1253", "Ηλικία Έκβαση υγιής ασθενής"),
        ("shift_jis", "年齢 転帰 生存 死亡"),
        ("gbk", "年龄 结局 存活 死亡"),
        ("big5", "年齡 結果 存活 死亡"),
        ("euc-kr", "나이 결과 생존 사망"),
        ("cp1252", "Âge Évolution décédé guéri"),
        ("cp1252", "creatinine_µmol/L outcome ill well"),
        ("utf-8", "creatinine_µmol/L outcome ill well"),
        ("utf-32", "Возраст 転帰 décédé well"),
    ],
)
def test_encodings_are_found(read, encoding, words):
    measurement, outcome, *labels = words.split()
    rows = [f"{40 + at};{labels[at % 2]}\r\n" for at in range(30)]
    dataset = read("".join([f"{measurement};{outcome}\r\n", *rows]).encode(encoding))
    assert dataset.schema.names == [measurement, outcome]
    assert dataset.frame[outcome].tolist() == labels * 15


@pytest.mark.parametrize(
    ("written", "cells"),
    [
        ("'no pain',x", ["no pain", "x"]),
        ("'left, upper','a;b'", ["left, upper", "a;b"]),
        (r"'Crohn\'s','50\% \"wet\" a\\b'", ["Crohn's", '50% "wet" a\\b']),
        ("'it''s', 'b c'", ["it's", "b c"]),
        ("O'Brien,5'11\"", ["O'Brien", "5'11\""]),
        ("'t Hart,5'", ["'t Hart", "5'"]),
        ("'90s,'80s", ["'90s", "'80s"]),
        ("\"a, 'b', c\",x", ["a, 'b', c", "x"]),
    ],
)
@pytest.mark.parametrize("rows_above", [0, 150])
def test_single_quotes_go_and_apostrophes_stay(read, monkeypatch, written, cells, rows_above):
    monkeypatch.setattr(text, "BLOCK", 200)
    dataset = read("age,a,b\n" + "40,p,q\n" * rows_above + f"50,{written}\n" * 3)
    assert dataset.frame.iloc[-1].tolist() == [50, *cells]


def test_a_label_with_quotes_of_its_own_is_saved_with_them(read, tmp_path):
    dataset = read("age,outcome\n50,\"'ill'\"\n61,well\n")
    write_table(dataset, tmp_path / "saved.csv")
    assert read_table(tmp_path / "saved.csv").frame["outcome"].tolist() == ["'ill'", "well"]
