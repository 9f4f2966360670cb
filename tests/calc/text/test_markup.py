"""Evidence is the text that a person sees."""

import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from calc.article import read_article
from calc.errors import InputError
from calc.text.normalizing import normalize

LEAD = "<p>The mill cut jobs on Monday.</p>"


def numerals(text, title=""):
    return [numeral.text for numeral in read_article(text, title=title).numerals]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("It had 214<sup>3</sup> guests.", "It had 214 guests."),
        ('It had 214<sup><a href="#n">[3]</a></sup> guests.', "It had 214 guests."),
        ('It had 214<a href="#fn3" class="footnote-ref">3</a> guests.', "It had 214 guests."),
        ('It had 214<span style="vertical-align: super">3</span>.', "It had 214."),
        (
            "The 21<sup>st</sup> has 40 m<sup>2</sup> of CO<sub>2</sub>.",
            "The 21st has 40 m² of CO2.",
        ),
        ("It cost £5m<sup>2</sup>.", "It cost £5m."),
        ("It is 3<sup>1</sup>/<sub>2</sub> miles.", "It is 3 1/2 miles."),
        ("Jabs: 350<br>280 nurses", "Jabs: 350\n280 nurses"),
        ("<table><tr><td>930<td>140<tr><td>7</table>", "| 930 | 140 |\n\n| 7 | |"),
        ('<span style="display:block">35</span>280', "35\n\n280"),
        ('<b style="position:absolute;left:-9999px">40</b> 6', "6"),
        ("<ul><li>35<li>280</ul>", "35\n\n280"),
        ("Cuts of $<del>90</del><ins>64</ins>m", "Cuts of $64m"),
        ("<p hidden>40 buses<p>6 buses", "6 buses"),
        ('<b style="DISPLAY: none !important">40</b> 6', "6"),
        ('<i style="text-decoration:line-through red">40</i> 6', "6"),
        ("<style>p > .old { display: none }</style><p><b class=old>40</b> 6</p>", "6"),
        ("<style>@media print { b { display: none } }</style><b>40</b> or 6", "40 or 6"),
        ('<b class="sr-only">40</b> <b class="hidden md:block">6</b>', "6"),
        ("<!-- 40 --><script>if (a<40) {}</script><template>4</template>6", "6"),
        ('<img alt="a > 5" width="640">Fined &pound;212m', "Fined £212m"),
        ("The mayor&#8217;s 5&#x25;", "The mayor’s 5%"),
        ("&lt;img width=&quot;640&quot;&gt;Fined &amp;pound;2m", "Fined £2m"),
        ('[caption width="640"]A barn[/caption]', "A barn"),
        ("<![CDATA[<p>6 buses</p>]]>", "6 buses"),
        ("<p>6 buses</p></body></html><p>7 vans</p>", "6 buses\n\n7 vans"),
        ("<p>AT&T and Sears <S> say 3<5 &notes</p>", "AT&T and Sears <S> say 3<5 &notes"),
        ("Sears <S> rose 5%, and p<0.05.", "Sears <S> rose 5%, and p<0.05."),
        ("<div>" * 300 + "6 buses", "6 buses"),
        ("<h1>6 Buses Burn</h1>", "6 Buses Burn"),
    ],
)
def test_markup_as_text(markup, text):
    assert normalize(markup).text.strip() == text


@pytest.mark.parametrize(
    "teaser",
    [
        '<div class="related-content"><p>A school cut 90 jobs.</p></div>',
        "<section><h4>Up next</h4><p>A school cut 90 jobs.</p></section>",
        "<h3>More from Business</h3><ul><li>School cuts 90 jobs</li></ul>",
        '<p><b>Related:</b></p><p><a href="/a">School cuts 90 jobs</a></p>',
        '<p>Read more: <a href="/a">A school cut 90 jobs.</a></p>',
        '<div><h3><a href="/a">School cuts jobs</a></h3><p>It cut 90 in all.</p></div>',
        '<a href="/a"><h3>School cuts 90 jobs</h3></a>',
        '<p><b>READ MORE</b> <a href="/a">School cuts 90 jobs</a></p>',
        '<p>It is angry. <a href="/a">Read more: School cuts 90 jobs</a></p>',
        "\n\nSEE ALSO: School cuts 90 jobs\n\n",
    ],
)
def test_a_teaser_is_no_evidence_and_the_story_goes_on(teaser):
    assert numerals(f"{LEAD}{teaser}<p>It keeps 12 staff.</p>") == ["12"]


@pytest.mark.parametrize(
    "story",
    [
        '<div class="post has-related"><p>It keeps 12 staff, its owner said.</p></div>',
        f'{LEAD}<div class="read-more"><p>It keeps 12 staff.</p></div>',
        f'{LEAD}<p><a href="/a">It keeps 12 staff.</a></p>',
        f"{LEAD}<h2>More cuts to come</h2><p>More than 12 staff may go, it said: all clerks.</p>",
        f"{LEAD}<h2>Related</h2><p>A school cut jobs.</p><h2>What next</h2><p>It keeps 12.</p>",
    ],
)
def test_the_story_is_no_teaser(story):
    assert numerals(story) == ["12"]


@pytest.mark.parametrize(
    "opening",
    [
        "Fire Kills 41 Cows\n",
        "FIRE KILLS 41 COWS.\r\n\r\n",
        "(Oct 5, 2011  12:11 PM CDT) Fire Kills 41 Cows\n",
        "2011-10-05\nFire kills 41 cows\n\n",
        "Oct 5, 2011 - Fire Kills 41 Cows. ",
        "Home > Farming > Fire Kills 41 Cows\nBy Ann Lee\n",
        "Fire Kills 41 Cows | Courier\n\nFire Kills 41 Cows\n\n",
        "<h1>Blaze Kills 41<br>Cattle</h1><p>Share “Blaze kills 41 cattle”</p>",
    ],
)
def test_a_title_is_no_evidence(opening):
    assert numerals(f"{opening}A fire killed 14 cows.", "Fire Kills 41 Cows") == ["14"]


@pytest.mark.parametrize(
    "text",
    [
        "Sales fell 5%.",
        "Sales fell 5% in May.\nIt is over.",
        "Sales fell 5%\nin May.",
        "Sales fell 5%. So.",
    ],
)
def test_a_sentence_with_the_headlines_words_is_evidence(text):
    assert numerals(text, "Sales fell 5%") == ["5%"]


@pytest.mark.parametrize(
    ("opening", "given"),
    [
        ("Published June 6, 2019, updated May 3, 2024\n", None),
        ("Updated: May 3, 2024 4:10 PM\nPublished: 6 June 2019\n", None),
        ("By Ann Lee. Last modified 2024-05-03 | First published 2019-06-06\n", None),
        ("Updated May 3, 2024\n", datetime.date(2019, 6, 6)),
        ("A report published May 3, 2010, is out. ", datetime.date(2019, 6, 6)),
    ],
)
def test_years_count_from_the_day_of_publication(opening, given):
    article = read_article(f"{opening}The shop opened in 1967.", given)
    assert article.date == datetime.date(2019, 6, 6)
    assert "2024" not in article.text


def test_nesting_has_a_stated_limit():
    with pytest.raises(InputError, match="more than 1,000 deep"):
        normalize("<div>" * 5000 + "6 buses</div>")


PARTS = [
    *"a7<>&\r\n\0é\ufdd0",
    "\r\n",
    "<p>",
    "</p>",
    "<b>",
    "</b>",
    "<br>",
    "<td>",
    "<table>",
    "<li>",
]
PARTS += [
    "<del>",
    "</del>",
    "<!--",
    "-->",
    "<img a='>'>",
    "&amp;",
    "&#55;",
    "&nbsp;",
    "<sup>",
    "</sup>",
]


@given(st.lists(st.sampled_from(PARTS), max_size=14).map("".join))
def test_offsets_point_into_the_markup_as_given(markup):
    read = normalize(markup)
    for at, character in enumerate(read.text):
        if character in "a7é":
            text, start, end = read.span(at, at + 1)
            assert markup[start:end] == text
            assert text in (character, "&#55;")
