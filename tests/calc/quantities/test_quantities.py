import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from calc.article import read_article
from calc.errors import InputError
from calc.text.dates import read_date
from calc.text.normalizing import normalize


def last_quantity(text):
    article = read_article(text)
    return article.quantity([n for n in article.numerals if n.kind != "implied"][-1])


@pytest.mark.parametrize(
    ("text", "role", "direction"),
    [
        ("Sales fell 5%.", "change", "down"),
        ("Sales rose by more than 5%.", "change", "up"),
        ("It saw a 5% pay cut.", "change", "down"),
        ("It saw an increase of about $5.", "change", "up"),
        ("Sales fell $3 to $41.", "level", "down"),
        ("Oil dropped below $50.", "level", "down"),
        ("Sales were 90, up from 70.", "former", None),
        ("The firm raised $5.", None, None),
        ("The firm set up 5 shops.", None, None),
        ("Prices rose, leading to 5 protests.", None, None),
    ],
)
def test_role_and_direction(text, role, direction):
    movement = last_quantity(text).movement
    assert (movement.role, movement.direction) == (role, direction)


@pytest.mark.parametrize(
    ("text", "amount", "unit", "currency", "per"),
    [
        ("It pays C$15 an hour.", 15, "dollar", "CAD", "hour"),
        ("It pays $15/week.", 15, "dollar", None, "week"),
        ("It paid $15 a year ago.", 15, "dollar", None, None),
        ("It paid eight mln Swiss francs.", 8 * 10**6, "franc", "CHF", None),
        ("It paid Rs 5,00,000.", 500_000, "rupee", None, None),
        ("It paid 50p per share.", 50, "penny", None, "share"),
        ("Some 3 million won the draw.", 3 * 10**6, None, None, None),
        ("It passed the 1 million mark.", 10**6, None, None, None),
        ("It is in the TOP 40.", 40, None, None, None),
    ],
)
def test_money_and_rates(text, amount, unit, currency, per):
    read = last_quantity(text)
    assert (read.amount, read.unit, read.numeral.currency, read.per) == (
        amount,
        unit,
        currency,
        per,
    )


@given(
    st.lists(st.sampled_from(["a", "7", " ", "\n", "\r\n", "\t", "&nbsp;", "\xa0"])).map("".join)
)
def test_spacing_keeps_every_other_character_and_its_place(typed):
    plain = normalize(typed)
    kept = [(at, character) for at, character in enumerate(plain.text) if not character.isspace()]
    assert [c for _, c in kept] == [c for c in typed.replace("&nbsp;", "") if c in "a7"]
    assert all(plain.span(at, at + 1)[0] == character for at, character in kept)
    assert "  " not in plain.text


@pytest.mark.parametrize(
    "given",
    [
        "2019-03-25",
        "2019-03-25T23:30:00-05:00",
        "25/03/2019",
        "3/25/2019",
        " March 25, 2019 ",
        "Mon, 25 Mar 2019 08:00:00 GMT",
        20190325,
        datetime.datetime(2019, 3, 25, 9),
    ],
)
def test_a_date_as_it_is_given(given):
    assert read_date(given) == datetime.date(2019, 3, 25)


@pytest.mark.parametrize(
    "given", ["2019", "March 2019", "03/04/2019", "24-03-13", "240313", "soon", 43549, "9" * 50]
)
def test_a_date_that_is_in_doubt_is_refused(given):
    with pytest.raises(InputError, match="YYYY-MM-DD"):
        read_date(given)
