"""A table in a field of HTML is given as rows, with offsets into the field."""

import re

import pytest

from calc.errors import InputError
from calc.text.normalizing import normalize

PROSE = (
    "The mill cut 90 jobs on Monday, and its owner said that more of them would go in the spring."
)


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        ("<caption>In £m</caption><tr><th>A<th>B<tr><td><td>7", ["In £m", "| A | B |", "| | 7 |"]),
        ("<tr><td rowspan=2>A<td>1<tr><td>2", ["| A | 1 |", "| A | 2 |"]),
        ("<tr><td>A<td rowspan=0>1<tr><td>B", ["| A | 1 |", "| B | 1 |"]),
        ("<tr><td>A<td colspan=2>B<tr><td colspan=3>C", ["| A | B | B |", "| C | | |"]),
        ("<tr><td><p>A</p><p>B|C</p><td>12<br>345", ["| A B¦C | 12;345 |"]),
        ('<tr><td>A<td style="text-decoration:line-through">9<td>7', ["| A | | 7 |"]),
        ("<tr><td>A<td hidden>9<td>7<tr><td> <td>", ["| A | 7 |"]),
        (f"<tr><td>Menu<td><p>{PROSE}</p><p>Six fled.</p>", ["Menu", PROSE, "Six fled."]),
        ("<tr><td>Six fled.<tr><td><table><tr><td>A<td>7</table>", ["Six fled.", "| A | 7 |"]),
    ],
)
def test_a_table_as_text(rows, lines):
    field = f"<table>{rows}</table>"
    read = normalize(field)
    assert read.text.strip().split("\n\n") == lines
    for word in re.finditer(r"\w+", read.text):
        text, start, end = read.span(*word.span())
        assert text == field[start:end] == word[0]


def test_a_rows_span_is_its_own_cells():
    read = normalize("<table><tr><td>A<td rowspan=2>1<td>2<tr><td>B<td>3&amp;</table>")
    assert read.span(read.text.index("| B"), len(read.text))[0] == "B<td>3&amp;"


def test_merged_cells_have_a_stated_limit():
    with pytest.raises(InputError, match="1,000,000 cells"):
        normalize("<table><tr>" + "<td colspan=1000 rowspan=0>1" * 9 + "<tr><td>2" * 200)
