"""Ligatures and words that are broken across lines are read whole."""

import pytest

from calc.article import read_article
from calc.text.normalizing import normalize, visible_text


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("Twenty-ﬁve staﬀ", "Twenty-five staff"),
        ("four-\nteen", "fourteen"),
        ("ﬁf- \r\n  teen", "fifteen"),
        ("four\xadteen mil\xad\nlion", "fourteen million"),
        ("2 BIL-\n\nLION", "2 BILLION"),
        ("twenty-\nfive", "twenty-five"),
        ("two-\nthirds", "two-thirds"),
        ("a ten-\nyear plan for ten-\nants", "a ten-year plan for tenants"),
        ("of-\nten in-\njured", "often injured"),
        ("a 5-year-\nold", "a 5-year-old"),
        ("a sit-in or a sit-\nin", "a sit-in or a sit-in"),
        ("two-\nand three-bed", "two- and three-bed"),
        ("10-\n12 cows", "10- 12 cows"),
    ],
)
def test_a_word_is_mended(typed, text):
    assert normalize(typed).text == text


def test_offsets_point_into_the_text_as_given():
    article = read_article("The ﬁre killed twenty-ﬁve cows, four-\nteen pigs and <b>ﬁve</b> hens.")
    assert [(n.value, article.source.span(n.start, n.end)[0]) for n in article.numerals] == [
        (25, "twenty-ﬁve"),
        (14, "four-\nteen"),
        (5, "ﬁve"),
    ]


def test_a_tab_is_seen_and_parts_two_numbers():
    assert visible_text("Brill\t14\t120\n").text == "Brill\t14\t120\n"
    assert normalize("Brill\t14\t120").text == "Brill 14\n120"
