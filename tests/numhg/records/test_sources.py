"""Any file as a draft's sources, and any draft in full."""

import datetime

import docx
import openpyxl
import pytest

from numhg import InputError
from numhg.records.fields import ReadOptions
from numhg.records.sources import read_source
from numhg.running.drafts import read_draft

CASES = "| Town | Cases |\n\n| Brill | 1,200 |\n\n| Ashby | |"


def written(path, text):
    path.write_text(text, encoding="utf-8", newline="")
    return path


def saved(book, path):
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'Town,Cases\nBrill,"1,200"\nAshby,\n'),
        ("a.csv", 'Town, Cases\nBrill, "1,200"\n\nAshby\n'),
        ("a.csv", "\ufeffTown;Cases\r\nBrill;1,200\r\nAshby;\r\n;\r\n"),
        ("a.csv", "sep=;\nTown;Cases\nBrill;1,200\nAshby;\n"),
        ("a.tsv", "Town\tCases\nBrill\t1,200\nAshby\t\n"),
        ("a.md", "Town | Cases\n--- | ---\nBrill | 1,200\nAshby |\n"),
        ("a.html", "<table><tr><th>Town<th>Cases<tr><td>Brill<td>1,200<tr><td>Ashby</table>"),
    ],
)
def test_a_table_of_data_is_one_source(tmp_path, name, text):
    expected = {"name": name, "news": CASES, "date": None, "warnings": ()}
    assert read_source(written(tmp_path / name, text)) == [expected]


@pytest.mark.parametrize(
    ("text", "news"),
    [
        ("Body,Staff\nPolice,40\n", "| Body | Staff |\n\n| Police | 40 |"),
        ("Desk,Staff\nNews,40\nSport,9\n", "| Desk | Staff |\n\n| News | 40 |\n\n| Sport | 9 |"),
        ("Town,%,%\nBrill,4,5\n", "| Town | % | % |\n\n| Brill | 4 | 5 |"),
        ('In £m\nA,"b\nc|d"\nE,f\n', "| In £m | |\n\n| A | b c¦d |\n\n| E | f |"),
    ],
)
def test_data_is_not_taken_for_articles(tmp_path, text, news):
    (source,) = read_source(written(tmp_path / "a.csv", text))
    assert (source["news"], source["warnings"]) == (news, ())


def test_a_row_with_too_many_cells_is_warned_of(tmp_path):
    (source,) = read_source(written(tmp_path / "a.csv", "Town,Cases\nBrill,1,200\nAshby,4\n"))
    assert "'Brill' has more cells" in source["warnings"][0]


def test_a_table_of_articles_is_a_source_for_each_row(tmp_path):
    path = written(tmp_path / "a.csv", "title,body,date\nA,Six died.,2019-06-06\nB,Two fled.,\n")
    assert [(s["name"], s["news"], s["date"]) for s in read_source(path)] == [
        ("a.csv, row 1", "Six died.", "2019-06-06"),
        ("a.csv, row 2", "Two fled.", ""),
    ]
    assert read_source(path, ReadOptions(columns={"news": "title"}))[0]["news"] == "A"


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.125, "0.0%", "12.5%"),
        (-1200, "#,##0;(#,##0)", "(1,200)"),
        (-1200, "#,##0;[Red]#,##0", "-1,200"),
        (-1200, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"??_)', "$(1,200)"),
        (4.2371, '"$"0.0', "$4.2"),
        (4200, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "4.2K"),
        (0.1 + 0.2, "General", "0.3"),
        (0.00001, "General", "0.00001"),
        (datetime.date(2024, 3, 1), "mm/dd/yy", "1 March 2024"),
        (datetime.date(2024, 3, 1), "mmm-yy", "March 2024"),
    ],
)
def test_a_sheets_numbers_are_as_shown(tmp_path, value, number_format, shown):
    book = openpyxl.Workbook()
    book.active.append(["Change", value])
    book.active["B1"].number_format = number_format
    (source,) = read_source(saved(book, tmp_path / "a.xlsx"))
    assert source["news"] == f"Sheet\n\n| Change | {shown} |"


def test_each_visible_sheet_is_a_table(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Cases"
    rows = [["In all"], ["Town", 2024], [None, "May", "June", 9], ["Brill", 4, "=1+1"], ["Old", 9]]
    for row in [[], *rows]:
        sheet.append([None, *row])
    for merged in ("B2:D2", "B3:B4", "C3:D3"):
        sheet.merge_cells(merged)
    sheet.row_dimensions[6].hidden = sheet.column_dimensions["E"].hidden = True
    book.create_sheet("Empty")
    book.create_sheet("Staff").append(["Nurses", 12])
    book.create_sheet("Secret").sheet_state = "hidden"
    cases, staff = read_source(saved(book, tmp_path / "a.xlsx"))
    assert (cases["name"], staff["name"]) == ("a.xlsx, Cases", "a.xlsx, Staff")
    assert cases["news"].split("\n\n") == [
        "Cases",
        "| In all | | |",
        "| Town | 2024 | 2024 |",
        "| Town | May | June |",
        "| Brill | 4 | |",
    ]
    for part, warning in zip(("'Secret'", "hidden rows", "D5"), cases["warnings"], strict=True):
        assert part in warning


def test_a_folder_may_mix_all_kinds(tmp_path):
    written(tmp_path / "a.csv", "Town,Cases\nBrill,4\n")
    written(tmp_path / "b.md", "# Fire Kills 14 Cows\n\nIt began at dawn.\n")
    written(tmp_path / "c.jsonl", '{"news": "Six died."}\n')
    written(tmp_path / "d.txt", "Two fled.")
    assert [source["news"] for source in read_source(tmp_path)] == [
        "| Town | Cases |\n\n| Brill | 4 |",
        "Fire Kills 14 Cows\n\nIt began at dawn.",
        "Six died.",
        "Two fled.",
    ]


@pytest.mark.parametrize(
    ("name", "text", "error"),
    [
        ("a.csv", "", "a.csv: it has no rows"),
        ("a.csv", 'Town,Cases\n"Brill,4\n', "a.csv: line 2 has a stray or unclosed quotation"),
        ("a.csv", "T\0o\0w\0n\0", "a.csv is not utf-8 text"),
        ("a.xlsx", "Town", "a.xlsx: it is damaged"),
    ],
)
def test_a_bad_table_is_refused_by_name(tmp_path, name, text, error):
    with pytest.raises(InputError, match=error):
        read_source(written(tmp_path / name, text))


@pytest.mark.parametrize("ending", ["md", "html", "docx"])
def test_no_part_of_a_draft_is_skipped(tmp_path, ending):
    parts = [
        (1, "Fire Kills 14 Cows"),
        (0, "A fire killed 14 cows."),
        (2, "In other news"),
        (0, "A mill cut 90 jobs."),
        (1, "Budget Rises 5%"),
        (2, "More on the budget"),
        (0, "Read more: it is $2 million."),
    ]
    path = tmp_path / f"draft.{ending}"
    if ending == "docx":
        document = docx.Document()
        for level, text in parts:
            document.add_heading(text, level) if level else document.add_paragraph(text)
        document.save(path)
    elif ending == "md":
        written(path, "\n\n".join(f"{'#' * level} {text}" for level, text in parts))
    else:
        tags = [(f"h{level}" if level else "p", text) for level, text in parts]
        written(path, "<nav>Page 2</nav>" + "".join(f"<{t}>{text}</{t}>" for t, text in tags))
    assert read_draft(str(path), ReadOptions()).text.split("\n\n") == [text for _, text in parts]
