import datetime
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import numhg

BUDGET = "The school board approved a $4.2 million budget. Teachers get a raise of 3 percent."
FIRE = "A fire at a hotel killed four guests and injured nine on Monday. Two people are missing."
SALES = "(Jun 1, 2020  9:00 AM) The dealer sold 820 tractors this year, up from 610 last year."
RATE = "The bank raised its rate from 2 percent to 3 percent, its first increase since 2015."
CROWD = "Nearly 5,000 people marched 12 miles to the capitol. Police arrested at least 30."
COLD = "Temperatures fell to -18 degrees overnight, and 6 to 9 inches of snow are expected."
BAND = "(May 2, 2018  1:00 PM) U2 will play in Oslo at 8pm Friday, 17 years after Sept. 11."
ROOMS = "The hotel has 968 rooms, 15 cats and 7 dogs. Profit rose in the third quarter."
PRICE = "The painting sold for exactly $10 million at an auction. The buyer is 71."


@pytest.fixture(scope="module")
def verifier():
    return numhg.Verifier(numhg.VerifyOptions(method="symbolic"))


@pytest.mark.parametrize(
    ("article", "headline"),
    [
        (BUDGET, "Board Approves $4.2M Budget"),
        (BUDGET, "Board approves $4.2 million budget"),
        (BUDGET, "Board Approves $4,200,000 Budget"),
        (BUDGET, "Board Approves $4M Budget"),
        (BUDGET, "Budget Tops $4M"),
        (BUDGET, "Budget of Under $5M Approved"),
        (BUDGET, "Teachers Get Three Percent Raise"),
        (FIRE, "Hotel Fire Kills 4, Injures 9"),
        (FIRE, "Four Dead, Two Missing in Hotel Fire"),
        (FIRE, "13 Dead or Injured in Hotel Fire"),
        (SALES, "Dealer Sold 820 Tractors This Year"),
        (SALES, "Dealer Sold 610 Tractors Last Year"),
        (SALES, "Dealer Sold 610 Tractors in 2019"),
        (SALES, "Tractor Sales Up 34%"),
        (SALES, "Dealer Sold 210 More Tractors"),
        (RATE, "Bank Raises Rate 1 Percentage Point"),
        (RATE, "Bank Raises Rate to 3%"),
        (CROWD, "Nearly 5K March to Capitol"),
        (CROWD, "At Least 30 Arrested at March"),
        (CROWD, "Marchers Walk 19 Kilometers"),
        (COLD, "Low Hits −18 Degrees"),
        (COLD, "It's 18 Below Zero"),
        (COLD, "Up to 9 Inches of Snow Expected"),
        (BAND, "U2 to Play Oslo at 8 p.m."),
        (BAND, "U2 Plays 17 Years After 9/11"),
        (BAND, "U2 to Play Oslo on May 4"),
        (ROOMS, "Hotel Has 1K Rooms"),
        (ROOMS, "Hotel Profit Rose in Q3"),
        (PRICE, "Family Sues Over $10M Painting"),
    ],
)
def test_true_headlines_pass(verifier, article, headline):
    assert verifier.verify(article, headline).verdict == "supported"


@pytest.mark.parametrize(
    ("article", "headline", "correction"),
    [
        (BUDGET, "Board Approves $4.2B Budget", "Board Approves $4.2M Budget"),
        (BUDGET, "Board Approves $4.2 Billion Budget", "Board Approves $4.2 Million Budget"),
        (BUDGET, "Board Approves $4.20 Budget", "Board Approves $4.2M Budget"),
        (BUDGET, "Board Approves $42M Budget", "Board Approves $4.2M Budget"),
        (BUDGET, "Board Approves £4.2M Budget", None),
        (BUDGET, "Budget of Nearly $4M Approved", None),
        (BUDGET, "Teachers Get $3 Raise", None),
        (BUDGET, "Board Helps 4.2M Students", ...),
        (FIRE, "Hotel Fire Kills 9", "Hotel Fire Kills 4"),
        (FIRE, "Four Injured in Hotel Fire", "9 Injured in Hotel Fire"),
        (FIRE, "13 Dead in Hotel Fire", "4 Dead in Hotel Fire"),
        (FIRE, "9 Missing After Hotel Fire", "2 Missing After Hotel Fire"),
        (FIRE, "One Dead in Hotel Fire", "4 Dead in Hotel Fire"),
        (SALES, "Dealer Sold 610 Tractors This Year", "Dealer Sold 820 Tractors This Year"),
        (SALES, "Dealer Sold 820 Tractors Last Year", "Dealer Sold 610 Tractors Last Year"),
        (SALES, "Tractor Sales Reach 610", "Tractor Sales Reach 820"),
        (RATE, "Bank Raises Rate by 1%", None),
        (RATE, "Bank Raises Rate 3 Percentage Points", ...),
        (RATE, "Bank Raises Rate to 2%", "Bank Raises Rate to 3%"),
        (CROWD, "Over 5K March to Capitol", ...),
        (CROWD, "Fewer Than 30 Arrested at March", ...),
        (CROWD, "Marchers Walk 12 Kilometers", None),
        (COLD, "Low Hits 18 Degrees", "Low Hits -18 Degrees"),
        (COLD, "At Least 9 Inches of Snow Expected", ...),
        (BAND, "U3 to Play Oslo", None),
        (BAND, "U2 to Play Oslo at 8am", None),
        (BAND, "2 Bands to Play Oslo", ...),
        (BAND, "11 Fans to See Oslo Show", ...),
        (ROOMS, "Hotel Has 15 Dogs", "Hotel Has 7 Dogs"),
        (ROOMS, "Hotel Profit Rose in Q4", None),
        (ROOMS, "15% of Hotel Is Cats", ...),
        (PRICE, "Painting Sells for More Than $10M", None),
    ],
)
def test_wrong_headlines_are_flagged_and_corrected(verifier, article, headline, correction):
    result = verifier.verify(article, headline)
    assert result.flagged
    (wrong,) = [check for check in result.numerals if check.verdict != "supported"]
    assert wrong.reason
    assert correction in (..., wrong.corrected_headline)


@pytest.mark.parametrize(
    "headline",
    ["No One Hurt in Fire", "One of Town's Hotels Burns", "First Lady Gives Hotel a Second Chance"],
)
def test_pronouns_and_idioms_are_no_numerals(verifier, headline):
    assert verifier.verify(FIRE, headline).verdict == "no-numerals"


def test_a_headline_takes_its_worst_verdict_and_each_numeral_has_its_evidence(verifier):
    headline = "4 Hurt, 2 Missing and 77 Dead in Fire"
    result = verifier.verify(FIRE, headline)
    assert result.verdict == "unsupported"
    assert [c.verdict for c in result.numerals] == ["doubtful", "supported", "unsupported"]
    assert [headline[c.start : c.end] for c in result.numerals] == ["4", "2", "77"]
    (evidence,) = result.numerals[1].evidence
    assert (result.numerals[1].formula, FIRE[evidence.start : evidence.end]) == (
        "Trans(Two)",
        "Two",
    )


def test_non_breaking_spaces_change_nothing(verifier):
    texts = (SALES, "Dealer Sold More Than 800 Tractors")
    assert verifier.verify(*(t.replace(" ", "\xa0") for t in texts)) == verifier.verify(*texts)


def test_years_are_counted_from_a_given_date(verifier):
    article, headline = "A ring lost in 1990 has been found.", "Ring Found After 31 Years"
    dated = numhg.VerifyOptions(method="symbolic", date=datetime.date(2021, 5, 1))
    assert numhg.Verifier(dated).verify(article, headline).verdict == "supported"
    assert verifier.verify(article, headline).flagged


@pytest.mark.parametrize(
    ("article", "headline", "correction"),
    [
        ("The lab will cost 30 billion won.", "Lab to Cost $30B", None),
        ("The mill sold for Rs 450 crore.", "Mill Sold for Rs. 450", "Mill Sold for Rs. 450 Crore"),
        ("The lab raised $25MM.", "Lab Raises $25", "Lab Raises $25M"),
        ("The bridge cost C$40 million.", "Bridge Cost US$40M", None),
        ("The bridge cost £3m.", "Bridge cost $3m", None),
        ("The bridge cost £3m.", "Bridge cost £3bn", "Bridge cost £3m"),
        ("It was 45 degrees Celsius in Tarn.", "Tarn Hits 45F", None),
        ("It will cost two hundred thousand dollars.", "It Will Cost $200", "It Will Cost $200K"),
        ("It may fetch £8m-£12m.", "It May Fetch £20m", None),
        ("A woman, 47, was rescued.", "Woman in Her 50s Rescued", None),
        ("The wait lasted one year.", "Wait Ends After 6 Years", None),
        ("The wait lasted 6 years.", "An 8-Year Wait Ends", None),
        ("The wait lasted 6 years.", "A 9-Year Wait Ends", "A 6-Year Wait Ends"),
        ("Sales fell 5%.", "Sales Rise 5%", None),
        ("The fair drew 340 artists.", "Fair Drew Artists in 2019", None),
        ("One barn had 14 cows, and one had 19 cows.", "Barn Had 57 Cows", None),
    ],
)
def test_a_correction_needs_one_clear_figure_and_changes_nothing_else(
    verifier, article, headline, correction
):
    (check,) = verifier.verify(article, headline).numerals
    assert (check.verdict != "supported", check.corrected_headline) == (True, correction)


@pytest.mark.parametrize(
    ("article", "headline", "is_given"),
    [
        ("A gunman killed three neighbours and his wife.", "Gunman Kills 4", True),
        ("A gunman killed three people before shooting himself.", "4 Dead", True),
        ("A pilot and two passengers died in a crash.", "3 Die in Crash", True),
        ("Five people died, including the gunman.", "Gunman Kills 4", True),
        ("Two people died in a crash.", "3 Die in Crash", False),
    ],
)
def test_a_one_counts_only_if_the_words_give_it(verifier, article, headline, is_given):
    assert (verifier.verify(article, headline).verdict != "unsupported") == is_given


def test_a_summary_is_checked_sentence_by_sentence(verifier):
    article = " ".join([BUDGET, FIRE, CROWD])
    summary = "Nothing was said of it at the time, and nobody asked. " * 80 + article
    assert verifier.verify(article, summary).verdict == "supported"
    checks = verifier.verify(article, summary.replace("$4.2 million", "$4.2 billion")).numerals
    assert [check.text for check in checks if check.reason] == ["$4.2 billion"]
    with pytest.raises(numhg.InputError, match="limit is 5,000"):
        verifier.verify(article, summary + "x" * 1000)


def test_a_figure_at_the_end_of_a_long_report_is_found(verifier):
    filler = "".join(f"Depot {n} shipped {n + 3000} crates. " for n in range(2500))
    article = f"{filler}The pension deficit was $73.4 million."
    result = verifier.verify(article, "Pension Deficit Is $73.4 Million")
    (span,) = result.numerals[0].evidence
    assert (result.verdict, result.warnings) == ("supported", ())
    assert article[span.start : span.end] == "$73.4 million"
    assert verifier.verify(article, "Pension Deficit Is $73M").verdict == "supported"
    assert verifier.verify(article, "Pension Deficit Is $37.4 Million").verdict == "unsupported"


@pytest.mark.parametrize(
    ("article", "is_warned"),
    [
        ("El gobierno gastará 3 millones de euros en el puente.", True),
        ("De gemeente betaalt 3 miljoen euro voor de brug of de tunnel.", True),
        ("政府将拨款3亿元修桥。", True),
        ("Brindle Foods profits rose 3% amid strong overseas demand.", False),
        ("Nguyen Van Thanh beat José Álvarez 3-1 in Ho Chi Minh City.", False),
    ],
)
def test_an_article_that_is_not_english_gets_a_warning(verifier, article, is_warned):
    assert ("English" in "".join(verifier.verify(article, "3").warnings)) == is_warned


def test_a_date_column_beats_the_option_and_loses_to_a_dateline(tmp_path):
    article, headline = "A ring lost in 1990 has been found.", "Ring Found After 31 Years"
    dates = ["2021-05-01", "May 1, 2021", "", "03/04/2021", "soon"]
    rows = [{"news": article, "headline": headline, "Date": date} for date in dates]
    rows.append(rows[0] | {"news": f"(May 1, 2005) {article}"})
    (tmp_path / "in.json").write_text(json.dumps(rows))
    options = numhg.VerifyOptions(method="symbolic", date=datetime.date(2000, 1, 1))
    numhg.run_file(numhg.Verifier(options), tmp_path / "in.json", tmp_path / "out.json")
    results = json.loads((tmp_path / "out.json").read_bytes())
    assert [row["verdict"] for row in results] == ["supported"] * 2 + ["unsupported"] * 4
    warnings = ["".join(row.get("warnings", ())) for row in results]
    assert [bool(warning) for warning in warnings] == [False] * 3 + [True] * 2 + [False]
    assert "day or its month first" in warnings[3] and "'soon' cannot be read" in warnings[4]


PIECES = [
    *"0179 $%,.-/'½K",
    "nearly ",
    "over ",
    " dead",
    " years",
    "one",
    "th",
    "May ",
    "pm",
    "9" * 35,
    *(" crore", "m", " and a half", " feet ", " hundreds of ", " rose ", " to ", "&nbsp;", "\n"),
]
scraps = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)


@given(scraps, scraps)
def test_any_text_gets_a_verdict_on_each_run_of_digits(verifier, article, headline):
    result = verifier.verify(f"{FIRE} It was {article}.", f"Fire {headline}")
    assert (result.verdict != "no-numerals") >= any(c.isdigit() for c in headline)


def test_the_copy_desk(verifier, shared):
    rows = [json.loads(line) for line in (shared / "verify/copy-desk.jsonl").open(encoding="utf-8")]
    results = [verifier.verify(row["news"], row["headline"]) for row in rows]
    got = ["flagged" if result.flagged else result.verdict for result in results]
    assert got == [row["expect"] for row in rows]


def test_symbolic_imports_no_torch():
    code = (
        "import numhg, sys; numhg.Verifier(numhg.VerifyOptions(method='symbolic'))"
        ".verify('It has 3 cats.', '3 Cats'); sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


ODD = ["2 MİLLİON", "fıve", "ſix", "3K", "٣", "²", "½", "Ⅷ", "İ", "ß", "0/0", "1e9", "\ud800", "\0"]
any_text = st.lists(st.sampled_from(PIECES + ODD) | st.text(max_size=4), max_size=8).map("".join)


@given(any_text, any_text)
def test_no_text_makes_verify_raise(verifier, article, headline):
    for pair in (
        (f"It has {article}", f"A {headline}"),
        (f"A {headline}", f"A {headline.upper()}"),
    ):
        assert all(pair[1][c.start : c.end] for c in verifier.verify(*pair).numerals)


@pytest.mark.parametrize(
    ("article", "headline", "is_flagged"),
    [
        ("Prices rose 3,5% in May.", "Prices Rise 5%", True),
        ("Prices rose 3,5% in May.", "Prices Rise 3.5%", False),
        ("It was fined €1.234,50 in May.", "Fined €50", True),
        ("It lost 12,75 million euros.", "It Loses €75M", True),
        ("It won r$900m in May.", "It Wins R$900m", False),
        ("It won r$900m in May.", "It Wins US$900m", True),
        ("It won chf 5bn in May.", "It Wins $5B", True),
        ("Some 22,000 people will get no refund.", "22,000 Won't Get a Refund", False),
        (
            "The mayor&#8217;s fine is &pound;212m.",
            "Mayor&#8217;s Fine Is <b>&pound;212m</b>",
            False,
        ),
    ],
)
def test_a_numeral_is_what_a_person_reads(verifier, article, headline, is_flagged):
    assert verifier.verify(article, headline).flagged == is_flagged


def test_offsets_are_into_the_markup_as_given(verifier):
    article, headline = (
        '<p id="x7">It is\r\nfined <b>&pound;212</b>m.</p>',
        "It&#39;s Fined &#163;212m",
    )
    (check,) = verifier.verify(article, headline).numerals
    (evidence,) = check.evidence
    assert headline[check.start : check.end] == check.text == "&#163;212m"
    assert article[evidence.start : evidence.end] == evidence.text == "&pound;212</b>m"


def test_a_figure_far_down_a_table_is_found(verifier):
    table = " ".join(f"Ward {n} cast {3000 + 7 * n} votes." for n in range(400))
    assert (
        verifier.verify(f"{table} Elmstow has 861 sheep.", "861 Ewes").numerals[0].formula
        == "Copy(861)"
    )
    assert not verifier.verify(f"{table} Elmstow has 861 sheep.", "Elmstow Has 861 Sheep").flagged


def test_a_headline_has_a_limit_on_its_numerals(verifier):
    with pytest.raises(numhg.InputError, match="200 numerals; the limit is 40"):
        verifier.verify("It has 3 cats.", "3 cats, " * 200)


@pytest.mark.parametrize(
    ("headline", "quoted"), [("6 in 10 Expect a Recession", "Six"), ("6 in 10 Back Mayor", "56%")]
)
def test_a_share_quotes_the_figure_that_its_words_stand_by(headline, quoted):
    article = "In a poll, 56% back the mayor. Six in 10 expect a recession next year."
    verifier = numhg.Verifier(numhg.VerifyOptions(method="symbolic"))
    (check,) = verifier.verify(article, headline).numerals
    assert (check.verdict, check.evidence[0].text) == ("supported", quoted)


@pytest.mark.parametrize(
    ("article", "headline", "rule"),
    [
        (FIRE, "9 Dead in Hotel Fire", "attribution: other fate"),
        (FIRE, "13 Dead or Injured in Hotel Fire", "attribution: named parts"),
        (ROOMS, "Hotel's Profit Rises in Q3", "label: abbreviation"),
    ],
)
def test_a_check_names_the_rule_that_decided(verifier, article, headline, rule):
    assert [check.rule for check in verifier.verify(article, headline).numerals] == [rule]


def test_the_command_shows_the_rule_only_when_asked_to_explain(cli):
    command = ("verify", "--text", FIRE, "--headline", "9 Dead in Fire", "--method", "symbolic")
    assert "rule" not in json.loads(cli(*command).stdout)["numerals"][0]
    assert (
        json.loads(cli(*command, "--explain").stdout)["numerals"][0]["rule"]
        == "attribution: other fate"
    )
    assert "decided by: attribution: other fate" in cli(*command, "--explain", "--readable").stdout
