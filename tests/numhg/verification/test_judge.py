"""How the reader's score joins the calculator's findings, with a scripted reader."""

import csv
import json
from dataclasses import replace

import pytest

import numhg
from numhg.reader.reader import Reader

RIOT = "Police arrested 71 people at a riot in Tarn. The mayor called for calm."
FIRE = "A fire at a hotel killed four guests and injured nine on Monday."


@pytest.fixture
def verifier(tiny_t5):
    return numhg.Verifier(numhg.VerifyOptions(models=[tiny_t5]))


def test_a_disbelieved_headline_is_doubtful_and_the_sentence_is_quoted(verifier, reader):
    reader.disbelieves = ["freed"]
    true, false = (verifier.verify(RIOT, f"71 {verb} in Tarn") for verb in ("Held", "Freed"))
    assert (true.verdict, false.verdict) == ("supported", "doubtful")
    assert false.support < verifier.options.threshold < true.support
    assert all("“Police arrested 71 people at a riot in Tarn.”" in r.reason for r in (true, false))


@pytest.mark.parametrize(
    ("disbelieves", "headline", "words", "verdicts"),
    [
        (["freed"], "71  Freed in <b>Tarn</b>", ["Freed"], ["supported"]),
        (["71"], "71 Freed in Tarn", ["71"], ["doubtful"]),
        (["freed", "riot"], "71 Freed in Tarn Riot", [], ["doubtful"]),  # Neither alone is enough.
        (["war"], "Mayor Calls for War", ["War"], []),
        ([], "71 Held in Tarn", [], ["supported"]),
    ],
)
def test_the_words_in_doubt_are_marked(verifier, reader, disbelieves, headline, words, verdicts):
    reader.disbelieves = disbelieves
    result = verifier.verify(RIOT, headline)
    assert [headline[span.start : span.end] for span in result.doubted_words] == words
    assert [check.verdict for check in result.numerals] == verdicts
    assert result.flagged == bool(disbelieves)
    assert all(f"“{word}”" in result.reason for word in words)


def test_rows_have_the_words_in_doubt_until_they_are_mended(verifier, reader, tmp_path):
    def checked(row):
        (tmp_path / "in.json").write_text(json.dumps([row]))
        numhg.run_file(verifier, tmp_path / "in.json", tmp_path / "out.json")
        return json.loads((tmp_path / "out.json").read_bytes())[0]

    reader.disbelieves = ["freed"]
    row = checked({"news": RIOT, "headline": "71 Freed"})
    assert row["doubted_words"] == [{"text": "Freed", "start": 3, "end": 8}]
    assert "doubted_words" not in checked(row | {"headline": "71 Held"})


@pytest.mark.parametrize(
    "headline", ["Fire Costs $5M and Kills 9 Guests", "It cost $5 million. It killed 9 guests."]
)
def test_one_wrong_numeral_does_not_let_another_pass(verifier, reader, headline):
    article = "A hotel fire cost $640,000 to put out. The police interviewed nine guests."
    verdicts = []
    for reader.disbelieves in (["9"], []):
        result = numhg.Verifier(verifier.options).verify(article, headline)
        verdicts.append([check.verdict for check in result.numerals])
    assert verdicts == [["unsupported", "doubtful"], ["unsupported", "supported"]]


def test_a_reason_quotes_only_a_sentence_that_bears_on_the_claim(verifier, reader):
    reader.disbelieves = ["march"]
    article = "Police arrested 71 people on Monday. Crowds filled the streets of the capital."
    result = verifier.verify(article, "150,000 March")
    assert (result.reason, result.numerals[0].evidence) == ("the article gives no 150,000", ())
    assert "“Crowds filled" in verifier.verify(article, "150,000 Fill Capital's Streets").reason


def test_two_wrong_scales_are_both_corrected(verifier):
    article = "The city will spend $9.7 million on a bridge, and $2 billion on a railway."
    checks = verifier.verify(article, "City to Spend $9.7B on Bridge, $2M on Railway").numerals
    assert [check.suggestion for check in checks] == ["$9.7M", "$2B"]
    assert {check.corrected_headline for check in checks} == {
        "City to Spend $9.7M on Bridge, $2B on Railway"
    }


@pytest.mark.parametrize(
    ("article", "headline"),
    [
        ("Results (in millions). Sales were $170.5 last year.", "Sales Reach $170.5M"),
        ("All figures in $000s. Sales were $4,200 last year.", "Sales Reach $4.2M"),
        ("The bridge will cost $4.2\n\n12\n\nbillion to build.", "Bridge to Cost $4.2B"),
        ("The bridge will cost €4.2 milliard to build.", "Bridge to Cost €4.2M"),
        ("The city will spend $9.7 million on a bridge.", "City to Spend $9.7B on 40 Bridges"),
    ],
)
def test_no_correction_rests_on_an_unread_scale_or_leaves_an_error(verifier, article, headline):
    result = verifier.verify(article, headline)
    assert result.flagged and not any(check.suggestion for check in result.numerals)


def test_the_default_threshold_follows_the_method():
    default = numhg.VerifyOptions()
    assert (default.threshold, replace(default, method="symbolic").threshold) == (0.5, 0.08)
    assert numhg.VerifyOptions(method="symbolic", threshold=0.5).threshold == 0.5


def test_a_headline_model_is_used_only_if_it_is_named(verifier):
    assert set(numhg.Verifier().folders) == {"ranker", "reader"}
    assert set(verifier.folders) == {"headline", "ranker", "reader"}


def test_the_reader_settles_what_the_rules_only_doubt(verifier):
    pair = "The fire destroyed six houses and three cottages.", "Fire Destroys 9 Houses"
    symbolic = numhg.Verifier(numhg.VerifyOptions(method="symbolic")).verify(*pair)
    assert (symbolic.verdict, symbolic.support) == ("doubtful", None)
    (check,) = verifier.verify(*pair).numerals
    assert (check.verdict, check.reason, check.suggestion) == ("supported", None, None)


@pytest.mark.parametrize("headline", ["Dam Costs $5B", "Dam Costs £5M", "Dam Is 9 Feet High"])
def test_the_reader_never_overrules_the_calculator(verifier, headline):
    result = verifier.verify("The dam cost $5 million, and is 9 metres high.", headline)
    assert (result.verdict, result.support) == ("unsupported", 0)


def test_a_headline_with_no_numeral_is_flagged_only_if_it_is_disbelieved(verifier, reader):
    reader.disbelieves = ["war"]
    verdicts = [verifier.verify(RIOT, f"Mayor Calls for {x}").verdict for x in ("Calm", "War")]
    assert verdicts == ["no-numerals", "doubtful"]


@pytest.mark.parametrize(
    ("headline", "verdict"),
    [
        ("Police Arrest 71 at Riot", "supported"),
        ("Police Hold 71", "supported"),
        ("Floods Drown 71 Spanish Sheep", "doubtful"),
        ("Mayor of Tàrn Is Calm", "no-numerals"),
        ("Senate Passes Farm Bill", "doubtful"),
    ],
)
def test_a_headline_with_few_of_the_articles_words_needs_a_surer_reader(
    verifier, reader, headline, verdict
):
    reader.doubts = [""]
    assert verifier.verify(RIOT, headline).verdict == verdict
    reader.doubts = []
    assert not numhg.Verifier(verifier.options).verify(RIOT, headline).flagged


def test_a_longer_passage_is_read_where_the_short_one_leaves_it_open(verifier, reader):
    reader.doubts = ["freed"]
    verifier.verify(RIOT + " It rained all day." * 40, "71 Freed in Tarn")
    (short, _), (long, _) = reader.asked
    assert long.startswith(short) and len(long) > len(short)


@pytest.mark.parametrize(
    ("disbelieves", "correction"),
    [(["kills 6"], "Hotel Fire Kills 4"), ([], None), (["kills"], None)],
)
def test_a_correction_must_be_believed_and_its_original_not(
    verifier, reader, disbelieves, correction
):
    reader.disbelieves = disbelieves
    (check,) = verifier.verify(FIRE, "Hotel Fire Kills 6").numerals
    assert (check.verdict, check.corrected_headline) == ("unsupported", correction)


def test_a_correction_that_only_just_passes_is_not_offered(verifier, reader):
    reader.disbelieves, reader.doubts = ["kills 6"], ["kills 4"]
    assert verifier.verify(FIRE, "Hotel Fire Kills 4").verdict == "supported"
    (check,) = verifier.verify(FIRE, "Hotel Fire Kills 6").numerals
    assert (check.verdict, check.corrected_headline) == ("unsupported", None)


def test_a_summary_takes_its_weakest_sentence(verifier, reader):
    reader.disbelieves = ["freed"]
    summary = f"{FIRE} {'The mayor called for calm. ' * 3}Police freed 71 people."
    result = verifier.verify(f"{FIRE} {RIOT}", summary)
    assert [summary[words.start : words.end] for words in result.doubted_words] == ["freed"]
    assert result.verdict == "doubtful"
    assert "Police arrested 71" in result.reason


def test_the_threshold_is_the_one_dial(tiny_t5, reader):
    reader.disbelieves = ["freed"]

    def is_flagged(headline, threshold):
        options = numhg.VerifyOptions(models=[tiny_t5], threshold=threshold)
        return numhg.Verifier(options).verify(RIOT, headline).flagged

    assert not is_flagged("71 Freed", 0) and is_flagged("71 Held", 1)


def test_rows_gain_support_and_reason_and_a_users_own_columns_are_kept(verifier, tmp_path):
    rows = [{"news": RIOT, "headline": "71 Held", "reason": "legal asked"}]
    (tmp_path / "0.json").write_text(json.dumps(rows))
    for source, output in ("0.json", "1.csv"), ("1.csv", "2.csv"):
        numhg.run_file(verifier, tmp_path / source, tmp_path / output)
        with (tmp_path / output).open(encoding="utf-8-sig", newline="") as file:
            (row,) = csv.DictReader(file)
        assert list(row)[2:] == ["reason", "verdict", "numerals", "support", "numhg reason"]
        assert row["reason"] == "legal asked" and float(row["support"]) > 0.9
        assert "Police arrested 71" in row["numhg reason"]


@pytest.mark.parametrize(
    ("article", "headline", "told"),
    [
        ("Its growth was -2% in June.", "Output Shrinks 2%", "So it shrinks 2%."),
        (FIRE, "13 Killed or Hurt in Fire", "So 13 were killed or hurt."),
        ("Tests found <5% of wells safe.", "Under 5% of Wells Safe", "found under 5% of"),
        ("It was fined Rs 5,00,000.", "Firm Fined Rs 500,000", "(Rs 500,000)"),
    ],
)
def test_the_reader_is_told_what_the_calculator_has_settled(
    verifier, reader, article, headline, told
):
    verifier.verify(article, headline)
    assert told in reader.asked[0][0]


@pytest.mark.parametrize(
    "pair",
    [
        ("Its growth rate was -0.7% in June.", "Output Grows 0.7%"),
        ("Its margin widened by 150 basis points.", "Margin Widens 15 Points"),
    ],
)
def test_a_correction_that_would_garble_is_not_offered(pair):
    (check,) = numhg.Verifier(numhg.VerifyOptions(method="symbolic")).verify(*pair).numerals
    assert (check.verdict, check.corrected_headline) == ("unsupported", None)


@pytest.mark.parametrize("headline", ["7 Hurt in Fire", "8 Killed in Fire"])
def test_the_reader_cannot_pass_a_sum_that_a_rule_has_found_wrong(verifier, headline):
    result = verifier.verify("Two men were killed and six others injured in a fire.", headline)
    assert result.verdict == "unsupported"


def test_many_headlines_share_the_readers_batch_and_get_their_own_verdicts(
    tiny_t5, reader, monkeypatch
):
    reader.disbelieves = ["freed"]
    articles = [RIOT, FIRE, RIOT, FIRE]
    headlines = ["71 Held in Tarn", "Fire Kills 40", "71 Freed in Tarn", "Fire Kills 4"]
    options = numhg.VerifyOptions(models=[tiny_t5])
    alone = list(map(numhg.Verifier(options).verify, articles, headlines))
    sizes, log_odds = [], Reader.log_odds
    monkeypatch.setattr(
        Reader, "log_odds", lambda self, pairs: sizes.append(len(pairs)) or log_odds(self, pairs)
    )
    assert numhg.Verifier(options).verify_many(articles, headlines) == alone
    assert [result.flagged for result in alone] == [False, True, True, False]
    assert sizes[0] == 3


def test_many_headlines_need_as_many_articles(verifier):
    assert verifier.verify_many([], []) == []
    with pytest.raises(numhg.InputError, match="1 articles have 2 headlines"):
        verifier.verify_many([RIOT], ["71 Held", "Mayor Speaks"])
