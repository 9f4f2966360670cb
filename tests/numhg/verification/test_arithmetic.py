import os
import subprocess
import sys

import pytest

import numhg

REPORT = """Orley Transit: annual report
Released March 3, 2025

Orley's trams carried 44,300 riders a day in 2023 and 31,000 in 2024. Ferry riders rose from 5,000
to 5,750. The tram depot opened in 1962.

Running the network cost $96 million. Fares brought in $24 million. The town has 320,000 residents.

The board will spend $7 million a year for six years on new trams. Repairs cost $3 million at the
depot, $1.5 million on the bridge and $500,000 at the pier.

Punctuality was 91%, against 84% a year earlier. Staff handled 14,600 calls in 2024. Drivers earn
$60,000 and cleaners earn $30,000."""
TABLE = """Harlow Pumps results ($000s),,
Segment,2023,2024
Pumps,"40,000","48,200"
Valves,"12,500","10,000"
Repairs,"1,500","(1,200)"
Total,"54,000","57,000"
"""


@pytest.fixture
def rules():
    return numhg.Verifier(numhg.VerifyOptions(method="symbolic"))


@pytest.mark.parametrize(
    ("source", "claim", "working"),
    [
        (REPORT, "Tram riders fell 30%", "44,300 to 31,000 is a fall of 30%"),
        (REPORT, "Ferry riders grew by 750", "5,000 to 5,750 is a rise of 750"),
        (REPORT, "Fares covered a quarter of the cost", "$24 million of $96 million is 25%"),
        (REPORT, "Punctuality rose 7 points", "84% to 91% is a rise of 7 percentage points"),
        (REPORT, "Drivers earn twice as much as cleaners", "$60,000 is 2 times $30,000"),
        (REPORT, "Cleaners earn 50% less than drivers", "$30,000 is 50% less than $60,000"),
        (REPORT, "New trams will cost $42 million in all", "$7 million times six is $42 million"),
        (
            REPORT,
            "Repairs cost $5 million in total",
            "$3 million plus $1.5 million plus $500,000 is $5 million",
        ),
        (
            REPORT,
            "The network cost $300 per resident",
            "$96 million divided by 320,000 is $300",
        ),
        (REPORT, "Staff handled 40 calls a day", "14,600 over 365 days is 40 a day"),
        (REPORT, "Staff took 40 calls a day on average", "14,600 over 365 days is 40 a day"),
        (TABLE, "Valves fell 20%", "$12,500 thousand to $10,000 thousand is a fall of 20%"),
        (TABLE, "Pumps made 85% of the total", "$48,200 thousand of $57,000 thousand is 85%"),
    ],
)
def test_the_claims_words_choose_the_operation(rules, source, claim, working):
    (check,) = rules.verify(source, claim).numerals
    assert (check.verdict, check.computed, check.working) == ("supported", True, working)
    assert float(numhg.calculate(check.formula)) > 0
    assert all(source[span.start : span.end] == span.text for span in check.evidence)


def test_a_copied_figure_is_not_marked_as_computed(rules):
    (check,) = rules.verify(REPORT, "Fares brought in $24 million").numerals
    assert (check.verdict, check.computed, check.working) == ("supported", False, None)


def test_years_are_counted_from_the_day_that_heads_a_report(rules):
    assert not rules.verify(REPORT, "The tram depot opened 63 years ago").flagged
    assert rules.verify(REPORT, "The tram depot opened 53 years ago").flagged


@pytest.mark.parametrize(
    ("source", "claim", "reason"),
    [
        (REPORT, "Tram riders rose 30%", "is a fall of 30%"),
        (REPORT, "Tram riders fell 750", "says rose"),
        (TABLE, "Valves brought in $48.2 million in 2024", "$10,000 thousand is for Valves, 2024"),
        (TABLE, "Pumps brought in $40 million in 2024", "$48,200 thousand is for Pumps, 2024"),
        (TABLE, "Pumps brought in $48,200 in 2024", "scale"),
        (TABLE, "Valves rose to $10 million", "down from"),
        (TABLE, "Repairs made a $1.2 million profit", "sign"),
    ],
)
def test_a_wrong_row_year_scale_sign_or_direction_is_flagged(rules, source, claim, reason):
    result = rules.verify(source, claim)
    assert result.flagged and reason in result.reason


def test_evidence_names_the_row_and_the_column(rules):
    (span,) = rules.verify(TABLE, "Pumps brought in $48.2M").numerals[0].evidence
    assert (span.text, span.row, span.column) == ("48,200", "Pumps", "2024")
    assert span.quote == "Pumps, 2024: $48,200 thousand"


def test_the_reader_is_shown_the_operands_and_not_the_result(reader):
    reader.disbelieves = ["tram riders rose from 5,000"]
    verifier = numhg.Verifier()
    assert not verifier.verify(REPORT, "Ferry riders rose by about 15 per cent").flagged
    passage, claim = reader.asked[0]
    assert claim == "Ferry riders rose from 5,000 to 5,750" and "15" not in passage
    assert verifier.verify(REPORT, "Tram riders rose 15%").flagged


def believe_only(reader, phrase):
    reader.log_odds = lambda _, headline: 8.0 if phrase in headline else -8.0


@pytest.mark.parametrize(
    ("source", "claim", "believed", "reason", "corrected", "evidence"),
    [
        (
            REPORT,
            "Tram riders fell 43%",
            "from 44,300 to 31,000",
            "44,300 to 31,000 is a fall of 30%",
            "Tram riders fell 30%",
            ["44,300", "31,000"],
        ),
        (
            TABLE,
            "Pumps brought in $10.0 million",
            "$48.2 million",
            "the table gives $48.2 million for Pumps, 2024",
            "Pumps brought in $48.2 million",
            ["48,200"],
        ),
    ],
)
def test_a_wrong_figure_is_shown_the_right_value(
    reader, source, claim, believed, reason, corrected, evidence
):
    believe_only(reader, believed)
    result = numhg.Verifier().verify(source, claim)
    (check,) = result.numerals
    assert (result.verdict, result.reason) == ("unsupported", reason)
    assert check.corrected_headline == corrected
    assert [span.text for span in check.evidence] == evidence


def test_no_correction_is_offered_where_two_sets_of_operands_read_as_well(reader):
    believe_only(reader, " from ")
    text = "Trams fell from 400 to 300 in the north. Trams fell from 900 to 450 in the south."
    (check,) = numhg.Verifier().verify(text, "Trams fell 10%").numerals
    assert check.verdict == "unsupported" and not check.suggestion


def test_a_long_table_is_searched_by_its_labels(rules):
    names = [a + b + c for a in "BCDFGHJKLM" for b in ("al", "er", "on") for c in "bcdfgklmnp"]
    rows = [f"{name}by,{1000 + at},{5000 + 3 * at}" for at, name in enumerate(names)]
    table = "\n".join(["Town,Births 2023,Births 2024", *rows, "Zennor,4000,4600"])
    assert not rules.verify(table, "Zennor had 4,600 births in 2024").flagged
    assert not rules.verify(table, "Births in Zennor rose 15%").flagged
    assert rules.verify(table, "Zennor had 5,003 births in 2024").flagged


def test_a_table_with_no_stated_scale_gives_no_smaller_scale_as_a_correction(rules):
    table = 'Item,2023,2024\nNet income,"$20,402","$24,193"\nCash,"$45,082","$47,007"'
    (check,) = rules.verify(table, "Net income was $24.2 million").numerals
    assert check.verdict == "unsupported" and not check.suggestion


@pytest.mark.parametrize(
    ("source", "true", "wrong"),
    [
        (
            "3 May 2025\nThe school opened in 1962. The school had 900 pupils in 2015.",
            "The school opened 63 years ago",
            "The school opened 53 years ago",
        ),
        (
            "The average stay grew from 14 days in 2020 to 23 days in 2024.",
            "The average stay was nine days longer than in 2020",
            "The average stay was two weeks longer than in 2020",
        ),
        (
            "Kay has 47 percent.\n\nAsked for the top problem, 34 percent named housing costs.",
            "A third named housing costs",
            "Nearly half named housing costs",
        ),
        (
            "Youth unemployment was 14.8%, compared with 12.1% last year.",
            "Youth unemployment is about one in seven",
            "Youth unemployment is about one in four",
        ),
        (
            "The team played 40 games. It won 20 and lost 8.",
            "The team won half its games",
            "The team won a third of its games",
        ),
        (
            "| $m | Three months ended June 30 |\n| Sales | 84 |\n| Costs | 60 |",
            "Sales were $84 million in the second quarter",
            "Sales were $60 million in the second quarter",
        ),
        (
            "Among young voters, Kay leads 58% to 29%.",
            "Kay leads by two to one among young voters",
            "Kay leads by three to one among young voters",
        ),
    ],
)
def test_a_figure_that_fits_only_by_chance_is_flagged(rules, source, true, wrong):
    assert [rules.verify(source, claim).flagged for claim in (true, wrong)] == [False, True]


@pytest.mark.parametrize(
    ("claim", "read"),
    [
        ("Ferry riders rose by 15% to 5,750", "Ferry riders rose from 5,000 to 5,750"),
        ("Ferry riders rose 15% from 5,000", "Ferry riders rose to 5,750 from 5,000"),
        ("Ferry riders rose 15%, from 5,000 to 5,750", None),
    ],
)
def test_an_operand_that_the_claim_gives_is_not_repeated(reader, claim, read):
    assert not numhg.Verifier().verify(REPORT, claim).flagged
    assert reader.asked[0][1] == (read or claim)


def test_a_claim_that_names_no_subject_gets_no_correction(reader):
    (check,) = numhg.Verifier().verify(REPORT, "That is 43% fewer riders than before").numerals
    assert check.verdict == "unsupported" and not check.suggestion


def test_a_sentence_that_points_back_takes_its_subject_from_the_one_before(rules):
    draft = "Ferry riders reached 5,750. That is a rise of 15%. That is a fall of 30%."
    assert [row.flagged for row in rules.verify_draft(REPORT, draft)] == [False, False, True]


def test_a_date_in_the_corner_of_a_table_is_evidence(rules):
    table = "| Year ended June 30 ($m) | 2023 | 2024 |\n| Sales | 40 | 50 |\n| Costs | 30 | 33 |"
    assert not rules.verify(table, "Sales were $50 million in the year to June 30, 2024").flagged
    assert rules.verify(table, "Sales were $50 million in the year to July 31, 2024").flagged


@pytest.mark.parametrize(
    ("source", "claim", "reason"),
    [
        (
            "Town,2022,2023,2024\nBrill,100,160,200\nAshby,70,80,90",
            "Brill rose 35% in 2024",
            "160 to 200 is a rise of 25%",
        ),
        (
            "Sickness absence stood at 6.5 per cent, having been 4.1 per cent.",
            "Sickness absence climbed 2.4%",
            "4.1% to 6.5% is a rise of 2.4 percentage points",
        ),
    ],
)
def test_the_working_is_for_the_latest_period_and_in_points(reader, source, claim, reason):
    believe_only(reader, " from ")
    assert numhg.Verifier().verify(source, claim).reason == reason


def test_a_figure_on_the_last_page_of_a_long_report_is_found(rules):
    filler = " ".join(f"Ward {at} had {at + 100} homes." for at in range(1500))
    report = f"{filler}\n\nThe new hospital will cost $73.4 million."
    (row,) = rules.verify_draft(report, "The hospital will cost $73.4 million.")
    (span,) = row.numerals[0].evidence
    assert (row.verdict, report[span.start : span.end]) == ("supported", "$73.4 million")


def test_a_cell_in_thousands_is_corrected_to_millions(rules):
    (check,) = rules.verify(TABLE, "Pumps Bring In $48,200").numerals
    assert check.corrected_headline == "Pumps Bring In $48.2M"


def test_relevance_does_not_depend_on_the_hash_seed():
    """`hydro` begins two of the article's words, which are not equally rare."""
    code = """
from calc.article import read_article
from numhg.verification.arithmetic.relevance import Relevance
from numhg.verification.claims import claims
article = read_article("Hydropower and hydrogen cost $5. Hydrogen is new. Coal is old. Gas is not.")
(claim,) = claims("Hydro cost $5")
print(Relevance(claim, article).of(article.numerals[0]))
"""
    seeded = (os.environ | {"PYTHONHASHSEED": str(seed)} for seed in range(4))
    assert len({subprocess.check_output([sys.executable, "-c", code], env=e) for e in seeded}) == 1
