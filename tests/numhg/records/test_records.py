import csv
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from numhg import InputError, ReadOptions
from numhg.records.formats.delimited import from_cell, to_cell
from numhg.records.reading import open_source
from numhg.records.writing import write_lines, write_rows

ROWS = [{"news": 'Zoë, 9, said "hi";\nthen left.', "ans": "9"}, {"news": "It has 3.", "ans": "3"}]
EXPECTED = [(row["news"], row["ans"]) for row in ROWS]
BODY = '"Zoë, 9, said ""hi"";\nthen left."{0}9\nIt has 3.{0}3\n'


def read(path, **options):
    with open_source(path, ReadOptions(**options)) as source:
        return [(r.get("news"), r.get("ans")) for r in source.records(["news"], ["ans"])]


def saved(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps(ROWS)),
        ("a.JSON", "\ufeff" + json.dumps([{**ROWS[0], "ans": 9}, {**ROWS[1], "ans": 3.0}])),
        ("a.jsonl", "\r\n\r\n".join(map(json.dumps, ROWS))),
        ("a.csv", "news,ans\n" + BODY.format(",")),
        ("a.csv", "\ufeffText ; Cloze GT\r\n" + BODY.format(";")),
        ("a.csv", "Export of May, 2020\n\n,\nARTICLE,Answer\n,\n" + BODY.format(",") + ",\n\n"),
        ("a.csv", "sep=;\nnews;ans;\n" + BODY.format(";")),
        ("a.csv", "id, news, ans\n1, " + BODY.format(", ").replace("\nIt", "\n2, It")),
        ("a.csv", "```csv\nnews,ans\n" + BODY.format(",") + "```\n"),
        ("a.tsv", "news\tans\n" + BODY.format("\t")),
    ],
)
def test_files_as_people_save_them(tmp_path, name, content):
    assert read(saved(tmp_path, name, content)) == EXPECTED


def test_excel_parquet_and_datasets(tmp_path):
    import datasets
    import openpyxl

    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (["Export"], [], ["News", "Ans"], *([news, int(ans)] for news, ans in EXPECTED)):
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    datasets.Dataset.from_list(ROWS).to_parquet(tmp_path / "a.parquet")
    datasets.Dataset.from_list(ROWS).save_to_disk(tmp_path / "saved")
    assert [read(tmp_path / name) for name in ("a.xlsx", "a.parquet", "saved")] == [EXPECTED] * 3


def test_text_is_one_article_or_one_a_line_and_a_folder_is_many(tmp_path):
    path = saved(tmp_path, "b.txt", "One.\r\n\r\nThree\u2028still.\r\n")
    saved(tmp_path, "a.txt", "First.")
    assert read(path) == [("One.\n\nThree\u2028still.", "")]
    assert [news for news, _ in read(path, lines=True)] == ["One.", "", "Three\u2028still."]
    assert [news[:3] for news, _ in read(tmp_path)] == ["Fir", "One"]


def test_a_named_column_outranks_an_alias(tmp_path):
    path = saved(tmp_path, "a.csv", "text,Full Copy\nteaser,whole\n")
    assert read(path, columns={"news": "full copy"}) == [("whole", "")]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_refused_until_it_is_named(tmp_path, encoding):
    path = saved(tmp_path, "a.csv", ("news,ans\n" + BODY.format(",")).encode(encoding))
    with pytest.raises(InputError, match="--encoding"):
        read(path)
    assert read(path, encoding=encoding) == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "news,text\na,b\n", "'news' and 'text' both hold"),
        ("a.csv", "news,news\na,b\n", "two columns named"),
        ("a.csv", "id,blurb\n1,b\n", "its columns are 'id', 'blurb'"),
        ("a.csv", 'news,ans\n"open,1\nnext,2\n', "unclosed quotation mark"),
        ("a.csv", "", "no rows"),
        ("a.json", "[{", "not valid JSON"),
        ("a.json", "{}\n{}", "name it .jsonl"),
        ("a.jsonl", "[{}]", "belongs in a .json file"),
        ("a.xlsx", "text", "not an Excel workbook"),
        ("a.parquet", "text", "not a Parquet file"),
        ("a.doc", "text", "format is not known"),
    ],
)
def test_a_bad_file_gets_its_name_and_the_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(saved(tmp_path, name, content))


def test_the_fold_csv(shared):
    with open_source(shared / "numhg/fold-sample.csv") as source:
        records = list(
            source.records(["news", "headline", "masked headline", "calculation", "ans"])
        )
    assert len(records) == 40
    for row in records:
        assert row.get("masked headline").replace("____", row.get("ans")) == row.get("headline")


@pytest.mark.parametrize("suffix", [".json", ".jsonl", ".csv", ".tsv"])
def test_what_is_written_reads_back_unchanged(tmp_path, suffix):
    rows = [*ROWS, {"news": "=HYPERLINK(1)", "ans": "-5"}, {"news": "'@x\u2028", "ans": "2.50"}]
    write_rows(tmp_path / f"a{suffix}", lambda: rows)
    assert read(tmp_path / f"a{suffix}") == [(row["news"], row["ans"]) for row in rows]


def test_a_cell_cannot_become_a_formula(tmp_path):
    write_rows(tmp_path / "a.csv", lambda: [{"=a": "-2+3", "b": "-5", "c": " @x"}])
    with (tmp_path / "a.csv").open(newline="") as file:
        assert list(csv.reader(file)) == [["'=a", "b", "c"], ["'-2+3", "-5", "' @x"]]


@given(st.text("'=+-@\t 1a", max_size=6))
def test_the_guard_on_a_cell_comes_off_again(text):
    assert from_cell(to_cell(text)) == text


def test_line_breaks_in_a_result_shift_no_lines(tmp_path):
    write_lines(tmp_path / "a.txt", ["a\nb", "", "c\u2028d\x0c"])
    assert (tmp_path / "a.txt").read_text().splitlines() == ["a b", "", "c d"]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def lines():
        yield "new"
        raise OSError("No space left on device")

    path = saved(tmp_path, "a.txt", "old")
    with pytest.raises(OSError):
        write_lines(path, lines())
    assert [p.read_text() for p in tmp_path.iterdir()] == ["old"]
