"""What `generate` will not print, though `verify` would pass it from an editor."""

import pytest

import numhg
from numhg.headlines.candidates.loose_ends import is_broken_off, without_stray_quotes

JOBLESS = "The jobless rate fell to 6.9% in May."
LEAVE = "The panel recommends up to six months of leave for parents."
THEFT = "A clerk allegedly stole $96,000 from a bank in Tarn."
CUTS = "Velden may cut 450 jobs at its plant in Tarn."


@pytest.mark.parametrize(
    ("article", "written", "printed"),
    [
        (JOBLESS, "jobless rate falls to 7%", "jobless rate falls to 6.9%"),
        (JOBLESS, "jobless rate falls to nearly 7%", "jobless rate falls to nearly 7%"),
        ("Prices rose 2.5% in May.", "prices rise 2%", "prices rise 2.5%"),
        ("Thefts fell from 443 to 310.", "thefts fall 30%", "thefts fall about 30%"),
        (LEAVE, "panel recommends 6 months", "panel recommends up to 6 months"),
        ("The dam cost $528 million.", "dam cost $528 million dollars", "dam cost $528 million"),
        (JOBLESS, "jobless rate 'falls to 6.9%", "jobless rate falls to 6.9%"),
    ],
)
def test_a_headline_is_mended_before_it_is_printed(write, article, written, printed):
    result = write([written], article=article)
    assert (result.headline, result.warnings) == (printed, ())


def test_a_rounded_percentage_that_was_asked_for_is_hedged(write):
    result = write(["jobless rate falls to 7%"], article=JOBLESS, number="7%")
    assert result.headline == "jobless rate falls to about 7%"


@pytest.mark.parametrize(
    ("article", "bare", "hedged", "word"),
    [
        (THEFT, "clerk steals $96,000", "clerk accused of stealing $96,000", "allegedly"),
        (CUTS, "Velden to cut 450 jobs", "Velden may cut 450 jobs", "may"),
        (CUTS, "Velden cuts jobs", "Velden could cut jobs", "may"),
        (LEAVE, "panel recommends 6-month leave", "panel recommends leave", "up to"),
    ],
)
def test_a_headline_that_keeps_the_hedge_wins(write, article, bare, hedged, word):
    assert write([bare, hedged], article=article).headline == hedged
    assert f"“{word}”" in write([bare], article=article).warnings[0]


def test_a_hedge_is_not_needed_where_the_article_also_states_the_fact(write):
    article = f"{CUTS} On Friday it confirmed that it will cut the 450 jobs."
    assert write(["Velden to cut 450 jobs"], article=article).warnings == ()


@pytest.mark.parametrize(
    ("headline", "is_broken"),
    [
        ("Father of 9-Year-Old Killed in Alley Shoots", True),
        ("Fire Kills 14 Cows and", True),
        ("Mayor:", True),
        ("Fire costs $", True),
        ("Fire costs $ million", True),
        ("A$AP Rocky pays $ 5 and $.50", False),
        ("Fire Kills 14, Mayor Says", False),
        ("Council Picks Plan A", False),
        ("Velden Cashes In", False),
    ],
)
def test_a_headline_that_breaks_off(headline, is_broken):
    assert is_broken_off(headline) == is_broken


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("Mayor: 'We Lost 14 Cows", "Mayor: We Lost 14 Cows"),
        ("Mayor Is 'Sorry' for Fire'", "Mayor Is 'Sorry' for Fire"),
        ('Mayor Calls Fire "Tragic', "Mayor Calls Fire Tragic"),
        ("Farmers' '90s Barn 'Isn't Safe'", None),
        ("6'9\" Farmer Keeps Truckin'", None),
    ],
)
def test_a_stray_quotation_mark_is_removed(written, printed):
    assert without_stray_quotes(written) == (printed or written)


def test_roundings_and_synonyms_are_not_alternatives(write):
    article = "The town will spend $9.74 million on a bridge over the river, the mayor said."
    written = [
        "town to spend $9.74M on bridge",
        "town to spend $9.7M on bridge",
        "town to spend $10 million on bridge",
        "town to pay $9.7M for bridge",
        "mayor: river crossing costs $9.7M",
    ]
    result = write(written, article=article, n=4)
    assert len(result.alternatives) == 1 and written[-1] in (result.headline, *result.alternatives)


TWELVES = "A storm killed 12 sheep on Monday. The mayor of Tarn will plant 12 oaks in the square."


@pytest.mark.parametrize("printed", ["storm kills 12 sheep", "mayor to plant 12 oaks"])
def test_an_offset_names_one_mention(write, printed):
    number = f"12@{TWELVES.index(printed[printed.index('12') :])}"
    written = ["storm kills 12 sheep", "mayor to plant 12 oaks"]
    assert write(written, article=TWELVES, number=number).headline == printed


def test_a_wrong_offset_is_refused_with_the_right_ones(write):
    with pytest.raises(numhg.InputError, match="no 12 at the offset 3: it is at 15, 64"):
        write(["storm kills 12 sheep"], article=TWELVES, number="12@3")
