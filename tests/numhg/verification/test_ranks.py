import pytest

import numhg
from calc.formulas.evaluation import evaluate

REGIONS = "Region,2022,2023\nNorth,500,620\nSouth,400,450\nEast,450,310\nWest,100,90\nCoast,50,60"
VOTES = "Candidate,Spending,Votes\nLee,10,900\nKay,30,700\nMoss,20,400\nTotal,60,2000"
RACE = "Runner,Time (minutes)\nLee,31\nKay,33\nMoss,35\nOrr,38"
LEAGUE = "Team,Goals,Points\nNorth End,15,23\nNorth,22,20\nEnd Rovers,18,18\nPike,9,7"
LOWER_HALF = "Pos,Team,Lost,Points\n11,Orley,9,50\n12,Harlow,14,44\n13,Dunn,11,43\n14,Pike,12,30"
YEARS = "Item,2020,2021,2022,2023\nRevenue,40,90,70,80\nCosts,30,50,60,75\nTax,3,4,5,6"
FUNDS = "Fund,Return (%)\nAsh,4.0\nElm,-1.0\nOak,-6.0\nYew,2.0"
CITIES = """City,Population,Crime rate,Rent ($)
Alder,90000,12,900
Birch,70000,30,1200
Cedar,70000,21,800
Dale,20000,8,1000"""


@pytest.fixture
def rules():
    return numhg.Verifier(numhg.VerifyOptions(method="symbolic"))


@pytest.mark.parametrize(
    ("table", "true", "false"),
    [
        (VOTES, "Moss Comes Third", "Kay Comes Third"),
        (VOTES, "Lee Comes First", "Kay Comes First"),
        (VOTES, "Second place goes to Kay.", "Second place goes to Moss."),
        (REGIONS, "East Ranks Third in 2023", "East Ranks Third in 2022"),
        (REGIONS, "South Is Second", "East Is Second"),
        (REGIONS, "South Ranks Second in 2023", "West Ranks Second in 2023"),
        (REGIONS, "South Second Only to North", "North Second Only to South"),
        (REGIONS, "South Is No. 2", "West Is No. 2"),
        (REGIONS, "North Is #1", "South Is #1"),
        (REGIONS, "West Is Second-Smallest Region", "South Is Second-Smallest Region"),
        (REGIONS, "West Is Second From Bottom", "South Is Second From Bottom"),
        (RACE, "Kay Finishes Second", "Moss Finishes Second"),
        (RACE, "Moss Is Second Slowest", "Kay Is Second Slowest"),
        (LEAGUE, "North Are Second", "North End Are Second"),
        (LEAGUE, "End Rovers Have Second-Most Goals", "North Have Second-Most Goals"),
        (LOWER_HALF, "Harlow Are 12th", "Harlow Are Second"),
        (LOWER_HALF, "Dunn Are Second From Bottom", "Harlow Are 12th From Bottom"),
        (YEARS, "2022 Was Second-Highest Year for Costs", "2021 Was Second-Highest Year for Costs"),
        (YEARS, "2023 Was Second-Best Year for Revenue", "2022 Was Second-Best Year for Revenue"),
        (FUNDS, "Elm Has Third-Highest Return", "Oak Has Third-Highest Return"),
        (FUNDS, "Elm Has Second-Lowest Return", "Elm Has Second-Lowest Fees"),
        (CITIES, "Cedar Is Joint Second by Population", "Cedar Ranks Third by Population"),
        (CITIES, "Cedar Has Second-Worst Crime Rate", "Alder Has Second-Worst Crime Rate"),
        (
            f"Dale was named second in a survey of happiness.\n\n{CITIES}",
            "Cedar Has Second-Highest Crime Rate",
            "Cedar Has Third-Highest Crime Rate",
        ),
    ],
)
def test_a_rank_is_the_named_rows_place(rules, table, true, false):
    assert rules.verify(table, true).verdict == "supported"
    assert rules.verify(table, false).flagged


@pytest.mark.parametrize(
    "claim",
    [
        "East Sold 310 in the Third Quarter of 2023",
        "North Sold 620 in the First Quarter of 2023",
        "South Sold 450 in the Second Half of 2023",
        "South Opens Second Store",
        "East Holds Third Protest",
    ],
)
def test_a_rows_place_does_not_support_an_ordinal_that_counts_something_else(rules, claim):
    assert rules.verify(REGIONS, claim).verdict == "unsupported"


@pytest.mark.parametrize("claim", ["Alder Ranks Third", "Cedar Is Second-Safest by Crime Rate"])
def test_a_rank_is_doubtful_if_its_column_or_its_direction_is_open(rules, claim):
    assert rules.verify(CITIES, claim).verdict == "doubtful"


def test_a_rank_shows_its_count_and_a_wrong_one_the_right_place(rules):
    (check,) = rules.verify(VOTES, "Moss Comes Third").numerals
    assert check.working == "counting Lee, Kay, Moss gives place 3"
    assert evaluate(check.formula).exact == 3
    assert "700 for Kay, Votes is in place 2" in rules.verify(VOTES, "Kay Comes Third").reason


def test_an_amount_is_not_offered_in_place_of_a_rank(reader):
    (check,) = numhg.Verifier().verify(REGIONS, "West Is No. 2").numerals
    assert (check.verdict, check.suggestion) == ("unsupported", None)
