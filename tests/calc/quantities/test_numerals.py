import datetime
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from calc.errors import InputError
from calc.quantities.scanning import MAX_CHARACTERS, find_numerals
from calc.text.dates import find_dateline
from calc.text.sentences import sentence_spans


@pytest.mark.parametrize(
    ("text", "span", "value", "kind", "unit"),
    [
        ("it cost $9.7 million in all", "$9.7 million", 9_700_000, "cardinal", "dollar"),
        ("a £2bn deal", "£2bn", 2 * 10**9, "cardinal", "sterling"),
        ("US$5m was paid", "US$5m", 5 * 10**6, "cardinal", "dollar"),
        ("EUR 40 each", "EUR 40", 40, "cardinal", "euro"),
        ("some 5m people", "5m", 5 * 10**6, "cardinal", None),
        ("the 100m dash", "100m", 100, "cardinal", "meter"),
        ("212K Out of Work", "212K", 212_000, "cardinal", None),
        ("about 1,250,000.50 of them", "1,250,000.50", "1250000.5", "cardinal", None),
        ("1 500 homes", "1 500", 1500, "cardinal", None),
        ("1\u202f500\xa0000 homes", "1 500 000", 1_500_000, "cardinal", None),
        ("up 5 per cent", "5", 5, "cardinal", "percent"),
        ("up 5\xa0%", "5", 5, "cardinal", "percent"),
        ("up 2 percentage points", "2", 2, "cardinal", "percentage point"),
        ("it fell to −5 degrees", "−5", -5, "cardinal", "degree"),
        ("it was 12 below zero", "12", -12, "cardinal", None),
        ("a level of .08", ".08", "0.08", "cardinal", None),
        ("½ of them", "½", "1/2", "fraction", None),
        ("for 2½ hours", "2½", "5/2", "fraction", "hour"),
        ("for 2 1/2 years", "2 1/2", "5/2", "fraction", "year"),
        ("a 45-year-old man", "45", 45, "cardinal", "year"),
        ("a 30-second ad", "30", 30, "cardinal", "second"),
        ("her 23rd title", "23rd", 23, "ordinal", None),
        ("Seventy-two people", "Seventy-two", 72, "cardinal", None),
        ("the twenty-first try", "twenty-first", 21, "ordinal", None),
        ("three million two thousand", "three million two thousand", 3_002_000, "cardinal", None),
        ("two hundred and six bones", "two hundred and six", 206, "cardinal", None),
        ("two point five tons", "two point five", "2.5", "cardinal", "ton"),
        ("four and a half years", "four and a half", "4.5", "cardinal", "year"),
        ("half a million fans", "half a million", 500_000, "cardinal", None),
        ("two dozen eggs", "two dozen", 24, "cardinal", None),
        ("two-thirds of voters", "two-thirds", "2/3", "fraction", None),
        ("a third of voters", "a third", "1/3", "fraction", None),
        ("a third man", "third", 3, "ordinal", None),
        ("for a decade", "a", 1, "implied", "decade"),
        ("back in 1987", "1987", 1987, "year", None),
        ("since '09", "'09", 9, "year", None),
        ("on Sept. 11", "Sept. 11", 11, "day", None),
        ("on 4 March", "4 March", 4, "day", None),
        ("at 4pm", "4pm", 4, "clock", None),
        ("COVID-19 wards", "COVID-19", 19, "name", None),
        ("the band U2", "U2", 2, "name", None),
        ("after 9/11", "9/11", "9/11", "name", None),
        ("in mid-2015", "2015", 2015, "year", None),
    ],
)
def test_one_numeral(text, span, value, kind, unit):
    (numeral,) = find_numerals(text)
    assert text[numeral.start : numeral.end].split() == span.split()
    assert numeral.text == span
    assert (numeral.value, numeral.kind, numeral.unit) == (Fraction(value), kind, unit)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10–14 inches", [(10, "inch"), (14, "inch")]),
        ("between $5 and 7 million", [(5_000_000, "dollar"), (7_000_000, "dollar")]),
        ("500 to 2 million fans", [(500, None), (2_000_000, None)]),
        ("3 men and 4 tons", [(3, None), (4, "ton")]),
        ("On May 5 500 people came", [(5, None), (500, None)]),
        ("two three-year terms", [(2, None), (3, "year")]),
        ("someone often tends the ninety", [(90, None)]),
    ],
)
def test_neighbouring_numerals(text, expected):
    assert [(n.value, n.unit) for n in find_numerals(text)] == expected


@pytest.mark.parametrize(
    ("text", "hedge"),
    [
        ("nearly $5", "nearly"),
        ("More Than 5", "over"),
        ("5+ cats", "at least"),
        ("more\xa0than\xa05", "over"),
        ("~5", "about"),
        ("up to 5 jobs", "up to"),
        ("it ticked up to 8.2%", None),
        ("it is up to 8.2% from 8.1%", None),
    ],
)
def test_hedges(text, hedge):
    assert find_numerals(text)[0].hedge == hedge


@pytest.mark.parametrize(
    "dateline",
    [
        "(Oct 5, 2011  12:11 PM CDT) ",
        "(Oct 5, 2011 12:11 PM) ",
        "[5 October 2011] ",
        "October 5, 2011 — ",
        "2011-10-05\n",
        "LONDON, Oct 5, 2011 (Wire) - ",
        "Published: Wednesday, October 5, 2011 at 9:30 a.m.\n",
    ],
)
def test_a_dateline_gives_its_year_and_nothing_else(dateline):
    article = dateline + "Police found 3 cats."
    assert find_dateline(article).date == datetime.date(2011, 10, 5)
    assert [(n.text, n.kind) for n in find_numerals(article)] == [
        ("2011", "dateline"),
        ("3", "cardinal"),
    ]


@pytest.mark.parametrize("text", ["October 5, 2011 was a Wednesday.", "(Feb 31, 2011) No."])
def test_what_is_no_dateline(text):
    assert find_dateline(text) is None


def test_abbreviations_end_no_sentence():
    text = "Dr. Lee met J. Smith on Sept. 11. It rained. “Why?” Nobody knew."
    assert [text[a:b].strip() for a, b in sentence_spans(text)] == [
        "Dr. Lee met J. Smith on Sept. 11.",
        "It rained.",
        "“Why?”",
        "Nobody knew.",
    ]


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(InputError, match="limit is 1,000,000"):
        find_numerals("x" * (MAX_CHARACTERS + 1))


@given(st.integers(0, 10**15), st.sampled_from(["{}", "{:,}"]))
def test_any_integer_is_read_exactly(number, form):
    assert [n.value for n in find_numerals(f"some {form.format(number)} of them")] == [number]
