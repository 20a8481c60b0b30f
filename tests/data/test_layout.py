"""Where the table lies in a file, and when a file is refused."""

import pytest

from workbench.data.reading import limits, read_table
from workbench.errors import Refusal

ARFF = "@relation r\n@attribute a numeric\n@attribute b {x,y}\n@data\n"


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        ("1,2.5,a\n2,3.5,b\n3,1.5,a\n4,0.5,b\n", ["V1", "V2", "V3"], 4),
        ("?,?,a\n2,3.5,b\n3,1.5,a\n4,0.5,b\n", ["V1", "V2", "V3"], 4),
        (",,a\n2,3.5,b\n3,1.5,a\n4,0.5,b\n", ["V1", "V2", "V3"], 4),
        ("y,n,a\nn,n,b\ny,y,a\nn,y,b\n", ["V1", "V2", "V3"], 4),
        ("1 2.5  7\n 2 3.5 8\n", ["V1", "V2", "V3"], 2),
        ("smoker,class\nsmoker,a\nnever,b\nsmoker,a\nnever,b\n", ["smoker", "class"], 4),
        ("2019,2020,class\n1,2,a\n2,3,b\n3,1,a\n4,0,b\n", ["2019", "2020", "class"], 4),
        ("0,1,2\n1.5,2,7\n2.5,3,8\n", ["0", "1", "2"], 2),
        ("NA,K,class\n140,4.1,a\n135,3.9,b\n", ["NA", "K", "class"], 2),
        ("dose\n1\n2\n", ["dose"], 2),
        ("colour,size\nred,big\n", ["colour", "size"], 1),
        (",a,b\n0,5,x\n1,7,y\n", ["(unnamed 1)", "a", "b"], 2),
        ('"a","b"\n"1",5,"x"\n"2",7,"y"\n"3",7,"y"\n', ["(unnamed 1)", "a", "b"], 3),
        ("resection,age\ntotal,50\npartial,60\ntotal,70\n", ["resection", "age"], 3),
        ("id,a,b\nP1,1,x\nP2,2,y\nP3,3,x\nP4,,\n", ["id", "a", "b"], 4),
        ("id,a,b\nP1,,\nP2,2,y\nP3,3,x\nP4,4,y\n", ["id", "a", "b"], 4),
        ("id,a,b\nP1,refused,\nP2,2,y\nP3,3,x\nP4,4,y\n", ["id", "a", "b"], 4),
        ("a,b,c\n?,?,?\n1,2,x\n3,4,y\n", ["a", "b", "c"], 3),
        ("a,b\n<0.1,x\n2.5,y\n3.5,y\n4.5,y\n", ["a", "b"], 4),
    ],
)
def test_names_and_rows(read, content, names, rows):
    dataset = read(content)
    assert (dataset.schema.names, len(dataset)) == (names, rows)


def test_a_row_that_may_have_slipped_is_reported(read):
    assert "Line 3 has more separators" in read("a,b,c\n1,2,x\n3,4,5,\n5,6,y\n7,8,x\n").notices[0]


def test_options_overrule_the_guesses(read):
    assert len(read("a,b\n1,2\n3,4\n", header=False)) == 3
    assert read("5,9\n1,2\n3,4\n", header=True).schema.names == ["5", "9"]
    assert read("a,b\nc,d\n1,2\n", skip=1).schema.names == ["c", "d"]
    assert read("a:b\n1:2\n", separator=":").schema.names == ["a", "b"]
    assert read("вес,b\n1,2\n".encode("cp1251"), encoding="cp1251").schema.names == ["вес", "b"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("\n \n", "empty"),
        ("a,b,c\n", "no data rows"),
        ("a,b,c\n1,2,x\n3,4\n5,6,y\n", "Line 3 has 2 values"),
        ("a,b,c\n1,2,x\n3,4,y\n5", "Line 4 has 1 value"),
        ("a,b,c,\n1,2,x,\n3,4,5,y,\n5,6,y,\n", "Line 3 has 5 values"),
        ("a,b,c\n1,2,x,\n3,4,5,y,\n5,6,y,\n", "Line 3 has 5 values"),
        ('a,b\n1,x\n2,"y\n3,x\n4,y\n', "Line 3 opens a double quote"),
        ('a,b\n1,x\n2,"y\n3,x\n4,"y\n5,x\n', "Line 3 opens a double quote"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1\0", "text"),
        (b"PK\3\4 cut short", "damaged"),
        (ARFF, "no data rows"),
        (ARFF.replace("@data\n", ""), "no @data"),
        (ARFF + "1,x\nten,y\n", "Line 6 has 'ten' in 'a'"),
        (ARFF + "1,x,{-1}\n", "Line 5 has the weight '-1'"),
        (ARFF + "{2 x}\n", "Line 5 has '2 x'"),
        (ARFF.replace("numeric", "date") + "never,x\n", "Line 5 has 'never' in 'a'"),
    ],
)
def test_refusals_name_the_cause(read, content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content)


@pytest.mark.parametrize(
    "options", [{"encoding": "klingon"}, {"separator": "ab"}, {"decimal": ";"}, {"skip": 9}]
)
def test_unusable_options_are_refused(read, options):
    with pytest.raises(Refusal):
        read("a,b\n1,2\n", **options)


def test_an_absent_file_and_a_folder_are_refused(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(Refusal, match=path.name):
            read_table(path)


@pytest.mark.parametrize(
    ("limit", "name"),
    [
        ("FILE_BYTES", "csv_quotes.csv"),
        ("LINE_CHARACTERS", "csv_quotes.csv"),
        ("COLUMNS", "csv_quotes.csv"),
        ("CELLS", "arff_sparse.arff"),
        ("UNPACKED_BYTES", "xlsx_error_cells.xlsx"),
        ("SHEET_CELLS", "xlsx_error_cells.xlsx"),
    ],
)
def test_limits(inputs, monkeypatch, limit, name):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(Refusal, match="the limit is 3"):
        read_table(inputs / name)


def test_arff_oddities(read):
    header = "@relation r\n@attribute note string\n@attribute b {very ill,\n well}\n@data\n"
    dataset = read(header + "% who,well\nit's,very ill % why\n'a\\tb' , well\n{0 x}, {2}\n")
    assert dataset.frame.to_numpy().tolist() == [
        ["it's", "very ill", 1],
        ["a\tb", "well", 1],
        ["x", "very ill", 2],
    ]
