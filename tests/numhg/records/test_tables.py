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
from numhg.records.reading import open_source
from numhg.records.writing import json_line, write_rows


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
    assert json_line(row) == '{"news": "Café.", "picture": "/9g=", "x": [null, null, 1.0]}'


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_numbers_beyond_json_come_out_as_json(tmp_path, name):
    (tmp_path / name).write_text(f'{{"news": "A.", "x": [NaN, -Infinity, 1e999, {"9" * 5000}]}}')
    (row,) = read(tmp_path / name)
    assert json.loads(json_line(row))["x"] == [None, None, "1e999", "9" * 5000]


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
