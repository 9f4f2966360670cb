import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calc.article import read_article

ROWS = [
    ["Line", "2023", "2024"],
    ["Tram", "1,200", "(350)"],
    ["Bus*", "80", "95"],
]


def cells_of(text):
    return {cell.name: cell.value.text for cell in read_article(text).cells.values()}


def barred(*rows):
    return "\n".join(f"| {row} |" for row in rows)


def quoted(cell):
    return f'"{cell}"' if "," in cell else cell


FORMATS = {
    "bars": barred(*(" | ".join(row) for row in ROWS)),
    "markdown": barred("**Line** | 2023 | 2024", "--- | --: | :-:", *map(" | ".join, ROWS[1:])),
    "csv": "\r\n".join(",".join(map(quoted, row)) for row in ROWS),
    "semicolons": "\n".join(map(";".join, ROWS)),
    "tabs": "\n".join(map("\t".join, ROWS)),
    "html": "<table>"
    + "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in ROWS)
    + "</table>",
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_cells_and_true_offsets(name):
    text = f"Fares are in the table (in thousands of dollars).\n\n{FORMATS[name]}"
    assert cells_of(text) == {
        "Tram, 2023": "$1,200 thousand",
        "Tram, 2024": "-$350 thousand",
        "Bus, 2023": "$80 thousand",
        "Bus, 2024": "$95 thousand",
    }
    article = read_article(text)
    spans = [article.source.span(n.start, n.end)[0] for n in article.numerals if n.digits]
    assert spans == ["2023", "1,200", "2024", "(350)", "80", "95"]
    assert [n.value for n in article.numerals if article.cell_of(n)][:2] == [1_200_000, -350_000]


@pytest.mark.parametrize(
    ("header", "row", "value"),
    [
        ("(In thousands) | 2024", "Visitors | 815", "815 thousand"),
        ("Item | $000s", "Rent | 48", "$48 thousand"),
        ("Item | £000", "Rent | 48", "£48 thousand"),
        ("Item | £m", "Sales | 312", "£312 million"),
        ("Item | RMB’Million", "Sales | 312", "RMB 312 million"),
        ("Party | Share (%)", "Greens | 7.4", "7.4%"),
        ("Party | Change (points)", "Greens | -1.9", "-1.9 percentage points"),
        ("Source | Output (GWh)", "Wind | 210", "210 GWh"),
        ("Item | Change", "Clothing | (7.5)%", "-7.5%"),
        ("Item | £m", "Margin (%) | 12", "12%"),
        ("(in millions, except per share) | 2024", "Earnings per share | $0.74", "$0.74"),
        ("(dollars in thousands) | 2024", "Number of stores | 264", "264"),
        ("(in thousands) | 2024", "Shares used in per share figures | 900", "900 thousand"),
        ("Item | 2024", "Sales ($bn) | 1.2", "$1.2 billion"),
        ("Item | 2024", "Cases | 46¹", "46"),
    ],
)
def test_a_cell_takes_its_scale_and_unit_from_its_labels(header, row, value):
    assert list(cells_of(barred(header, row)).values()) == [value]


def test_titles_levels_of_headers_sections_and_totals():
    text = barred(
        "Ward spending ($ millions)",
        " | North | | South | ",
        " | FY23 | FY24 | FY23 | FY24",
        "Roads: | | | | ",
        "Paving (a) | 1 | 2 | 3 | 4",
        " | 5 | 6 | 7 | 8",
        "Parks | 9 | 10 | — | 12",
        "(a) Includes 3 bridges. | | | | ",
    )
    cells = cells_of(text)
    assert cells["Paving (Roads), South fiscal 2023"] == "$3 million"
    assert cells["Total (Roads), North fiscal 2024"] == "$6 million"
    assert cells["Parks, South fiscal 2024"] == "$12 million" and len(cells) == 11
    assert "Includes 3 bridges." in read_article(text).text


def test_a_column_of_years_labels_the_rows():
    text = "County,Year,Cases\nBrill,2023,1987\n,2024,87\n"
    assert cells_of(text) == {"Brill, 2023, Cases": "1987", "Brill, 2024, Cases": "87"}
    assert [n.kind for n in read_article(text).numerals] == ["year", "cardinal"] * 2


@pytest.mark.parametrize(
    "prose",
    [
        "The town spent $1,200 on\nroads and raised $3,400 for\nparks.",
        "Apples, pears, 12\nPlums, figs, 14",
        "Home | News | Sport\nLeeds won 3-1.",
        "\tThe mill had 40 looms.\n\tIt now has 12.",
    ],
)
def test_prose_is_no_table(prose):
    assert not read_article(prose).cells


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(
        st.lists(
            st.sampled_from(["", "Tram", "2024", "(1,2)", "$5", "£m", "%", "—", '"', "Total"])
        ),
        max_size=6,
    ),
    st.sampled_from(["|", " | ", ",", "\t"]),
)
def test_any_grid_is_read_with_offsets_inside_the_text(rows, delimiter):
    text = "Figures follow.\n" + "\n".join(delimiter.join(row[:3]) for row in rows)
    article = read_article(text)
    for numeral in article.numerals:
        written, start, end = article.source.span(numeral.start, numeral.end)
        assert written == text[start:end] and any(map(str.isdigit, written))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["48.200", "12.500,5"], ["48,200", "12,500.5"]),
        (["48 200", "12 500,5"], ["48,200", "12,500.5"]),
        (["48.200", "1.200.000"], ["48,200", "1,200,000"]),
        (["48,200", "0,5"], ["48.200", "0.5"]),
        (["48.200", "12.5"], ["48.200", "12.5"]),
        (["48,200", "12'500.5"], ["48,200", "12,500.5"]),
        (["4.82E+04", "1.5E-02"], ["48,200", "0.015"]),
    ],
)
def test_a_tables_own_cells_tell_its_decimal_mark(cells, values):
    text = barred("Item | Weight", f"Coal | {cells[0]}", f"Salt | {cells[1]}")
    assert list(cells_of(text).values()) == values
