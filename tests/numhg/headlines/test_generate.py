"""The choice and repair of headlines, given hypotheses that a scripted model supplies."""

import pytest

import numhg
from numhg.headlines.candidates.house_style import in_style, style_of
from numhg.headlines.choice import Weights
from numhg.headlines.planner import Planner


def test_a_supported_numeral_beats_a_likelier_invention(write):
    assert write(["X99 barn burns", "fire kills 14 cows"]).headline == "fire kills 14 cows"


@pytest.mark.parametrize(
    ("weights", "chosen"),
    [
        ({"likelihood": 1}, 0),
        ({"words": -1}, 1),
        ({"in_lead": 1}, 2),
        ({"likelihood": 1, "words": -1}, 1),
    ],
)
def test_the_planners_weights_choose_among_sound_beams(write, monkeypatch, weights, chosen):
    monkeypatch.setattr(Planner, "weights_for", lambda *_: Weights({}, weights))
    beams = ["a big blaze has cost the lives of 14", "blaze kills 14", "barn fire killed 14 cows"]
    assert write(beams).headline == beams[chosen]


def test_a_wrong_numeral_is_repaired_and_accents_come_back(write):
    result = write(["fire kills 41 of Ibanez's cows"])
    assert (result.headline, result.warnings) == ("fire kills 14 of Ibáñez's cows", ())
    assert result.numerals[0].formula == "Copy(14)"
    assert write(["fire does $200M damage"]).headline == "fire does $200K damage"


def test_what_cannot_be_repaired_is_marked(write):
    result = write(["X99 barn burns"])
    assert result.headline == "X99 barn burns"
    assert result.warnings == ("X99 is unsupported: X99 does not occur in the article",)


def test_auto_forces_no_numeral_into_an_article_that_has_none(write):
    result = write(["7 cows die"], ["cows die"], article="Cows died when lightning hit.")
    assert result.headline == "cows die"
    assert [search.digits for search in write.searches if not search.figure] == [True, False]


@pytest.mark.parametrize(
    ("searches", "headline"),
    [
        ([["barn burns", "14 cows die; $200K lost", "14 cows die"]], "14 cows die"),
        ([["fourteen cows die"]], "14 cows die"),
    ],
)
def test_one_numeral(write, searches, headline):
    assert write(*searches, numerals="one").headline == headline


def test_alternatives_are_distinct_and_fewer_sooner_than_false(write, reader):
    reader.disbelieves = ["saved"]
    result = write(["14 cows die", "14 Cows Die", "X9 cows die", "14 saved", "barn burns"], n=4)
    assert sorted([result.headline, *result.alternatives]) == ["14 cows die", "barn burns"]
    assert result.warnings == ("only 2 of 4 headlines could be shown to be true",)


def test_a_disbelieved_headline_loses_to_a_less_likely_one(write, reader):
    beams = ["barn fire killed 14 farmers", "a big blaze has cost the lives of 14 cows"]
    assert write(beams).headline == beams[0]
    assert len(reader.asked) == 1  # A headline that is believed ends the reading.
    reader.disbelieves = ["farmers"]
    result = write(beams)
    assert (result.headline, result.warnings) == (beams[1], ())
    assert result.support > 0.9


def test_when_every_beam_is_disbelieved_it_searches_again_and_then_warns(write, reader):
    reader.disbelieves = ["farmers"]
    assert write(["14 farmers die"], ["barn burns"]).headline == "barn burns"
    (warning,) = write(["fire killed 14 cows and farmers"]).warnings
    assert warning.startswith("14 is doubtful: the article gives this figure, but")
    (warning,) = write(["barn fire kills farmers"]).warnings
    assert warning.startswith("the headline is doubtful") and "A barn fire killed" in warning


def test_a_headline_that_only_just_passes_is_replaced_or_warned_of(write, reader):
    reader.doubts = ["prize"]
    assert write(["14 prize cows die"], ["barn burns"]).headline == "barn burns"
    result = write(["14 prize cows die"])
    assert [check.verdict for check in result.numerals] == ["supported"]
    (warning,) = result.warnings
    assert warning.startswith("the headline may not be true; the article says: “A barn fire")
    assert write(["barn burns", "14 prize cows die"], n=2).alternatives == ()


def test_a_doubted_figure_is_not_reworded_until_it_passes(write, reader):
    reader.doubts = ["prize"]
    beams = ["fire killed 14 prize cows", "barn fire killed 14 prize cows", "14 fine cows perish"]
    assert write(beams, ["barn burns"]).headline == "barn burns"
    assert write(beams, numerals="one").headline == beams[2]
    reader.doubts, reader.half_believes = ["prize"], ["fine"]
    assert write(beams[::2], ["barn burns"]).headline == "barn burns"
    assert write(beams[2:], ["barn burns"]).headline == beams[2]


def test_a_count_with_one_added_is_not_printed(write):
    result = write(["crash kills 3"], article="Two people died when a van hit a wall.")
    assert result.headline == "crash kills 2"


def test_no_numerals(write):
    result = write(["fourteen cows die", "cows die"], numerals="none")
    assert (result.headline, result.warnings) == ("cows die", ())
    assert not any(search.digits for search in write.searches)
    assert "without a numeral" in write(["fourteen cows die"], numerals="none").warnings[0]
    with pytest.raises(numhg.InputError, match="cannot be built around a number"):
        write(["cows die"], numerals="none", number="14")


@pytest.mark.parametrize(
    ("article", "written", "printed"),
    [
        ("A firm recalls 1,284,000 kettles.", "1,284K kettles recalled", "1.3M kettles recalled"),
        ("The index rose 187 points.", "index surges 187", "index surges 187 points"),
        ("Sales fell 12% in May.", "sales fall 12 in May", "sales fall 12% in May"),
        ("The fare rose by $3.", "fare rises by 3", "fare rises by $3"),
        ("The toll rose by 12.", "toll rises by 12", "toll rises by 12"),
    ],
)
def test_a_garbled_figure_is_mended(write, article, written, printed):
    assert write([written], article=article).headline == printed


def test_max_words(write):
    long = "fire kills 14 in a barn"
    assert write([long, "14 cows die"], max_words=3).headline == "14 cows die"
    result = write([long], max_words=5)
    assert result.headline == "fire kills 14"
    assert "was cut" in result.warnings[0]


def test_a_long_article_gets_no_warning_and_the_calculator_reads_all_of_it(write):
    result = write(
        ["fire kills 63 goats"], article=write.article + " It rained." * 200 + " 63 goats died."
    )
    assert result.numerals[0].verdict == "supported"
    assert result.warnings == ()


@pytest.mark.parametrize(
    ("written", "styled"),
    [
        ("fire does $200,000 damage", "fire does $200K damage"),
        ("a 5,000-acre fire, 3,000.", "a 5K-acre fire, 3K."),
        ("1,000,000 or 2,500 or 1,000th or 2,000.5", "1,000,000 or 2,500 or 1,000th or 2,000.5"),
    ],
)
def test_thousands_follow_the_training_headlines(written, styled):
    assert in_style(written, style_of(["5K flee", "$40K lost", "1,000 hurt"])) == styled
    assert in_style(written, style_of(["5,000 flee"])) == written


def test_max_chars(write):
    assert write(["fire kills 14 cows", "14 cows die"], max_chars=12).headline == "14 cows die"
    result = write(["fire at a farm kills 14 cows"], max_chars=12)
    assert result.headline == "fire" and "had 12 characters or fewer" in result.warnings[0]
    cut = write(["dock costs $4 billion"], article="The dock costs $4 billion.", max_chars=15)
    assert cut.headline == "dock costs"


@pytest.mark.parametrize(
    ("amount", "written", "styled"),
    [
        ("£4.2bn", "£4.2B", "£4.2bn"),
        ("£4.23bn", "£4.2 billion", "£4.2bn"),
        ("US$70 million", "$70M", "US$70 million"),
        ("$640,000", "$640K", "$640,000"),
        ("$640,000", "$640,000", "$640,000"),
        ("$65,400", "$65K", "$65,000"),
    ],
)
def test_sentence_style_keeps_the_articles_amounts_and_names(write, amount, written, styled):
    article = f"A new dock for the Bank of New York will cost {amount}, and NASA will use it."
    result = write(
        [f"new dock for bank of new York Will cost {written}"], article=article, style="sentence"
    )
    assert result.headline == f"New dock for Bank of New York will cost {styled}"
    assert result.warnings == ()


def test_sentence_style_takes_no_capitals_from_a_heading(write):
    article = "A barn fire killed 14 cows, the FBI said. WHAT THE FARMER SAYS ABOUT IT"
    assert write(["fbi says fire killed 14 cows"], article=article, style="sentence").headline == (
        "FBI says fire killed 14 cows"
    )


def test_a_headline_that_ran_out_of_tokens_is_unfinished(write):
    assert write(["cows die"], tokens=32).warnings == ("the headline may be unfinished",)


def test_an_unfinished_headline_loses_or_is_warned_of(write):
    assert write(["barn fire caused $", "cows die"]).headline == "cows die"
    assert "the headline may be unfinished" in write(["barn fire caused $"]).warnings
