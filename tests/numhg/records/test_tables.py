"""Tables as other programs save them: every row is read, or the file is refused by line."""

import json
import math
import re
import zipfile

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

import numhg
from numhg.records.formats.json_text import to_json
from numhg.records.reading import open_source
from numhg.records.writing import write_rows


def read(path, **options):
    with open_source(path, numhg.ReadOptions(**options)) as source:
        return [record.columns for record in source.records(["news"], ["ans"])]


def workbook(path, rows, formats=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell, number_format in formats:
        book.active[cell].number_format = number_format
    book.save(path)
    return path


def rewritten(path, change):
    with zipfile.ZipFile(path) as old:
        parts = {name: old.read(name) for name in old.namelist()}
    with zipfile.ZipFile(path, "w") as new:
        for name, part in parts.items():
            new.writestr(name, change(part) if name.endswith("sheet1.xml") else part)
    return path


def test_a_workbooks_stale_dimension_loses_no_row(tmp_path):
    path = workbook(
        tmp_path / "a.xlsx", [["id", "x", "news"], *([n, 0, f"{n}."] for n in range(5))]
    )
    rewritten(path, lambda xml: re.sub(rb'dimension ref="[^"]*"', b'dimension ref="A1:B2"', xml))
    assert [row["news"] for row in read(path)] == ["0.", "1.", "2.", "3.", "4."]


def test_a_hidden_sheet_is_passed_over_and_an_escape_is_read(tmp_path):
    book = openpyxl.Workbook()
    for sheet, text in ((book.active, "Old"), (book.create_sheet(), "One_x000D_\nTwo")):
        sheet.append(["news"]), sheet.append([text])
    book.worksheets[0].sheet_state = "hidden"
    book.active = 1
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == [{"news": "One\r\nTwo"}]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (1500, "#,##0", "1,500"),
        (2.5, "0.00", "2.50"),
        (2.5, "0", "3"),
        (9, "00", "09"),
        (0.125, "0.0%", "12.5%"),
        (-1500, '_(* #,##0_);_(* \\(#,##0\\);_(* "-"_);_(@_)', "-1,500"),
        (1500, "[$£-809]#,##0.00", "£1,500.00"),
        (12.5, '0.0"%"', "12.5%"),
        (12.5, "0.0\\%", "12.5%"),
        (0.125, "0.0 %", "12.5 %"),
        (2_500_000, '"$"0.0,,"M"', "$2.5M"),
        (5, '0" p.m."', "5 p.m."),
        (1500, "General", 1500),
        (1500, "0.00E+00", 1500),
    ],
)
def test_a_number_in_a_field_is_what_the_sheet_shows(tmp_path, value, number_format, shown):
    rows, formats = [["news", "ans", "own"], ["A.", value, value]], ["B2", "C2"]
    path = workbook(tmp_path / "a.xlsx", rows, [(cell, number_format) for cell in formats])
    assert read(path) == [{"news": "A.", "ans": shown, "own": value}]


@pytest.mark.parametrize("damage", [lambda xml: xml[:-40], lambda _: b"\0", None])
def test_a_damaged_workbook_gets_a_message(tmp_path, damage):
    path = workbook(tmp_path / "a.xlsx", [["news"], ["A."]])
    rewritten(path, damage) if damage else path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(numhg.InputError, match=r"a\.xlsx: it is damaged"):
        read(path)


@pytest.mark.parametrize(
    "rows",
    [
        'news\tid\nA.\t0\n"We won, he said.\t1\nB.\t2\nIt is over."\t3\n',
        'id\tnews\n0\tA.\n1\t"We won, he said.\n2\tB.\n3\tIt is over."\n',
    ],
)
def test_a_quotation_across_rows_of_a_tsv_is_refused_by_line(tmp_path, rows):
    (tmp_path / "a.tsv").write_text(rows)
    with pytest.raises(numhg.InputError, match="opens on line 3 closes on line 5"):
        read(tmp_path / "a.tsv")


def test_a_tsvs_cell_may_hold_indented_paragraphs(tmp_path):
    (tmp_path / "a.tsv").write_text('id\tnews\n1\t"One.\n\tTwo."\n')
    assert read(tmp_path / "a.tsv") == [{"id": "1", "news": "One.\n\tTwo."}]


def test_parquets_bytes_are_text_and_its_nans_null(tmp_path):
    table = {"news": ["Café.".encode()], "picture": [b"\xff\xd8"], "x": [[math.nan, math.inf, 1]]}
    pyarrow.parquet.write_table(pyarrow.table(table), tmp_path / "a.parquet")
    (row,) = read(tmp_path / "a.parquet")
    assert to_json(row) == '{"news": "Café.", "picture": "/9g=", "x": [null, null, 1.0]}'


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_numbers_beyond_json_come_out_as_json(tmp_path, name):
    (tmp_path / name).write_text(f'{{"news": "A.", "x": [NaN, -Infinity, 1e999, {"9" * 5000}]}}')
    (row,) = read(tmp_path / name)
    assert json.loads(to_json(row))["x"] == [None, None, "1e999", "9" * 5000]


def test_format_names_what_the_ending_does_not(tmp_path):
    (tmp_path / "export.dat").write_text("news\tid\nA, b.\t1\n")
    assert read(tmp_path / "export.dat", format="TSV") == [{"news": "A, b.", "id": "1"}]


PIECES = [*"a7é, ;|\t\n\r\"'=-\u2028", "\r\n", "news", '""', "```"]
cells = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)


@pytest.mark.parametrize("ending", [".json", ".jsonl", ".csv", ".tsv", ".xlsx", ".parquet"])
@given(table=st.lists(st.tuples(cells, cells), min_size=1, max_size=4))
def test_any_table_reads_back_the_same(tmp_path_factory, ending, table):
    path = tmp_path_factory.getbasetemp() / f"table{ending}"
    rows = [{"news": a, "id": f"r{n}", "note": b} for n, (a, b) in enumerate(table)]
    if ending == ".parquet":
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path)
    elif ending == ".xlsx":  # As Excel stores them. openpyxl takes a leading = for a formula.
        rows = [{name: text.lstrip("=") or None for name, text in row.items()} for row in rows]
        stored = [[t and t.replace("\r", "_x000D_") for t in row.values()] for row in rows]
        workbook(path, [list(rows[0]), *stored])
    else:
        write_rows(path, lambda: rows)
    assert read(path) == rows


@pytest.mark.parametrize("delimiter", [",", ";", ", "])
@pytest.mark.parametrize(
    "rows",
    [
        'news@id\nA.@0\n"We won he said.@1\nB.@2\nIt is over."@3\n',
        'id@news@ans\n0@A.@1\n1@"We won.@1\n2@B.@1\n3@It is 6"@1\n',
        'id@news@ans\n0@A.@1\n1@"We won.@1\n2@B.@1\n3@It is over.@6"\n',
    ],
)
def test_a_quotation_across_rows_of_a_csv_is_refused_by_line(tmp_path, rows, delimiter):
    (tmp_path / "a.csv").write_text(rows.replace("@", delimiter))
    with pytest.raises(numhg.InputError, match="opens on line 3 closes on line 5"):
        read(tmp_path / "a.csv")


@pytest.mark.parametrize("news", ["Fire, again.\nTwo died.", "It cost $1,500.\nIt was,\nhe said."])
def test_a_csvs_cell_may_hold_paragraphs_with_commas(tmp_path, news):
    (tmp_path / "a.csv").write_text(f'news,id\n"{news}",1\n')
    assert read(tmp_path / "a.csv") == [{"news": news, "id": "1"}]


def test_what_a_workbook_or_a_folder_loses_is_named_once(tmp_path, cli):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("Tuesday")):
        for row in (["news", "headline"], ["It has 3 cats.", "3 Cats"], ["It has 4.", "=A3"]):
            sheet.append(row)
    (tmp_path / "in/archive").mkdir(parents=True)
    book.save(tmp_path / "in/a.xlsx")
    done = cli("verify", "--method", "symbolic", tmp_path / "in")
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [row["verdict"] for row in rows] == ["supported", None]
    assert "cell B3 has no stored value" in rows[1]["error"]
    assert (done.stderr.count("'Tuesday'"), done.stderr.count("archive")) == (1, 1)


def test_a_huge_cell_is_refused_by_its_limit(tmp_path):
    path = workbook(tmp_path / "a.xlsx", [["news"], [12345]])
    rewritten(path, lambda xml: xml.replace(b"12345", b"1" * 6 * 2**20))
    with pytest.raises(numhg.InputError, match="limit of 4 MB"):
        read(path)


def test_a_narrow_float_and_a_dataset_in_torchs_format_are_as_written(tmp_path):
    import datasets

    floats = pyarrow.array([[4.7]], pyarrow.list_(pyarrow.float32()))
    table = pyarrow.table({"news": ["A."], "ans": [5], "x": floats})
    pyarrow.parquet.write_table(table, tmp_path / "a.parquet")
    datasets.Dataset(table).with_format("torch", ["ans"]).save_to_disk(tmp_path / "saved")
    for name in ("a.parquet", "saved"):
        assert to_json(read(tmp_path / name)) == '[{"news": "A.", "ans": 5, "x": [4.7]}]'


@pytest.mark.parametrize("ending", [".jsonl", ".csv"])
def test_a_number_in_json_keeps_its_spelling(tmp_path, cli, ending):
    spellings = "[2.50, 1E5, 0.12345678901234567890]"
    path = tmp_path / "a.jsonl"
    path.write_text(f'{{"news": "It is 2.50.", "headline": "2.50", "ans": 2.50, "x": {spellings}}}')
    cli("verify", "--method", "symbolic", path, "-o", tmp_path / f"out{ending}")
    assert spellings in (tmp_path / f"out{ending}").read_text()
    (tmp_path / "ours.txt").write_text("2.50")
    (scores,) = numhg.score(tmp_path / "ours.txt", path, task="blank")
    assert scores.metrics["accuracy"].value == 100


def test_verify_checks_each_named_headline_and_other_commands_refuse(tmp_path, cli):
    (path := tmp_path / "a.csv").write_text("news,web,print\nIt has 3 cats.,3 Cats,8 Cats\n")
    both = (path, "--column", "headline=web", "--column", "headline=print")
    done = cli("verify", "--method", "symbolic", *both)
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(row["headline column"], row["headline"], row["verdict"]) for row in rows] == [
        ("web", "3 Cats", "supported"),
        ("print", "8 Cats", "unsupported"),
    ]
    for command in (["generate"], ["blank"], ["score", "--gold", path]):
        assert "both named for 'headline'" in cli(*command, *both).stderr
    assert "no column holds" in cli("verify", *both, "--column", "headline=app").stderr
    assert "both named" in cli("verify", path, "--column", "news=a", "--column", "text=b").stderr
