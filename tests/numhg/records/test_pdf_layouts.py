"""Columns and tables, as Chromium prints them, are read in the order that a person reads them."""

import pytest

from numhg.records.articles import article_in

PROSE = (
    "The authority spent £4.2 million<sup>2</sup> on twenty-five flood barriers in the financial "
    "year, and 240 homes were protected from the river, officials said. It hired 46<sup>1</sup> "
    "staff, who cleared 1,300 drains over the winter and answered calls from across the district."
)
SEEN = PROSE.replace("<sup>2</sup>", "").replace("<sup>1</sup>", "")
RIGHT = "td, th {padding: 3px 18px; text-align: right}"
ACCOUNTS = RIGHT + "td:first-child {text-align: left}"
RULED = "td, th {border: 1px solid; padding: 3px 8px}"
TABLES = {
    "a long label": (
        "<tr><th><th>2023<th>2024<tr><td>Roads and bridges maintenance<td>14<td>12"
        "<tr><td>Parks<td>1,200<td>(350)",
        ["| 2023 | 2024", "Roads and bridges maintenance | 14 | 12", "Parks | 1,200 | (350)"],
    ),
    "two levels of header": (
        "<tr><th><th colspan=2>Three months<th colspan=2>Six months"
        "<tr><th>(in millions)<th>2025<th>2024<th>2025<th>2024<tr><td>Revenue:<td><td><td><td>"
        "<tr><td>Advertising and other<td>$21.6<td>$27.0<td><td>$52.3",
        [
            "| Three months | Three months | Six months | Six months",
            "(in millions) | 2025 | 2024 | 2025 | 2024",
            "Revenue: | | | |",
            "Advertising and other | $21.6 | $27.0 | | $52.3",
        ],
    ),
    "headers that wrap": (
        "<tr style='vertical-align: bottom'><th><th>FY25<br>budget<th>Staff<th>Q2 2025"
        "<tr><td>Police<td><td>310<td>7.5%<tr><td>Fire<td>$4.2<td>188<td>(3)",
        ["| FY25 budget | Staff | Q2 2025", "Police | | 310 | 7.5%", "Fire | $4.2 | 188 | (3)"],
    ),
    "a label that wraps": (
        "<tr><th>Item<th>2023<th>2024<tr><td>Research costs, net of<br>all grants<td>1,400<td>1,250"
        "<tr><td>Sales<td>900<td>950",
        [
            "Item | 2023 | 2024",
            "Research costs, net of all grants | 1,400 | 1,250",
            "Sales | 900 | 950",
        ],
    ),
}


@pytest.fixture
def printed(browser):
    def paragraphs(style, html):
        page = browser.new_page()
        page.set_content(f"<style>table {{border-collapse: collapse}} {style}</style>{html}")
        pdf = page.pdf(margin=dict.fromkeys(("top", "left", "right", "bottom"), "2cm"))
        return article_in(pdf, ".pdf").columns["news"].split("\n\n")

    return paragraphs


@pytest.mark.parametrize(
    "style",
    [
        "columns: 2",
        "columns: 3; font-size: 10pt",
        "columns: 2; text-align: justify",
        "width: 200px; text-align: justify",
    ],
)
def test_columns_are_read_one_after_another(printed, style):
    paragraphs = printed(f"body {{{style}}}", f"<p>{PROSE} {PROSE}<p>{PROSE} {PROSE}")
    assert " ".join(paragraphs) == " ".join([SEEN] * 4)


@pytest.mark.parametrize("style", [RIGHT, ACCOUNTS, RULED], ids=["right", "accounts", "ruled"])
@pytest.mark.parametrize("name", TABLES)
def test_a_table_between_paragraphs_keeps_its_rows_and_columns(printed, style, name):
    html, rows = TABLES[name]
    paragraphs = printed(style, f"<p>{PROSE}</p><table>{html}</table><p>{PROSE}")
    assert paragraphs == [SEEN, *(f"| {row} |" for row in rows), SEEN]


def test_a_cell_that_is_merged_down_labels_each_of_its_rows(printed):
    html = "<tr><th>Region<th>Town<th>Cases<tr><td rowspan=2>South<td>Dene<td>88<tr><td>Eyam<td>61"
    rows = printed(RULED, f"<table>{html}</table>")
    assert rows[1:] == ["| South | Dene | 88 |", "| South | Eyam | 61 |"]


def test_leading_dots_and_a_column_of_currency_signs_are_no_cells(printed):
    html = (
        "<tr><td><td><td>2024<td><td>2023<tr><td>Net sales . . . . .<td>$<td>1,284.6"
        "<td>$<td>1,147.0<tr><td>Costs ..........<td><td>(902.1)<td><td>(811.4)"
    )
    rows = printed(ACCOUNTS, f"<table>{html}</table>")
    assert rows[1:] == ["| Net sales | $ 1,284.6 | $ 1,147.0 |", "| Costs | (902.1) | (811.4) |"]
