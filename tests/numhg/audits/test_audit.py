import csv
import json

import pytest

import numhg
from numhg.audits.causes import Case, parsed
from numhg.audits.operands import locate
from numhg.metrics.gold import GoldRow
from numhg.metrics.numerals import official_numerals

ARTICLE = (
    "(May 1, 2014  9:00 AM) A fire in 1974 killed 22 cows and four pigs, and cost $81,500. "
    "The farm has 1,500 acres and 40 hens. Shares fell 115.57 points."
)


@pytest.mark.parametrize(
    ("gold", "formula", "numbers", "written", "cause"),
    [
        ("22", "Copy(22)", ["40"], "", "wrong number chosen"),
        ("4", "Trans(four)", ["40"], "Copy(40)", "wrong number chosen"),
        ("26", "Add(22,Trans(four))", ["22"], "", "wrong operation"),
        ("26", "Add(22,Trans(four))", ["18"], "Subtract(22,Trans(four))", "wrong operation"),
        ("22", "Copy(22)", ["26"], "Add(22,Trans(four))", "wrong operation"),
        ("116", "Round(115.57,0)", ["115"], "", "rounding"),
        ("81.5", "Paraphrase(81,500,K)", ["82"], "", "rounding"),
        ("81.5", "Paraphrase(81,500,K)", ["81,500"], "", "scale"),
        ("22", "Copy(22)", ["2.2"], "", "scale"),
        ("26", "Add(22,Trans(four))", ["28"], "Add(Trans(four),22)", "arithmetic slip"),
        ("40", "Subtract(2014,1974)", ["39"], "", "arithmetic slip"),
        ("1,500", "Copy(1,500)", ["1500"], "", "spelling only"),
        ("22", "Copy(22)", ["93"], "", "not in the article"),
        ("40", "Subtract(2014,1974)", ["44"], "Subtract(2018,1974)", "not in the article"),
        ("22", "Copy(22)", [], "", "numeral missing"),
        ("22", "Copy(22)", ["4", "22"], "", "extra numeral"),
        ("47", "Trans(four)", ["4"], "", "gold formula and gold answer disagree"),
    ],
)
def test_cause(gold, formula, numbers, written, cause):
    case = Case(GoldRow(gold, gold, formula, None, ARTICLE))
    assert case.cause(numbers, parsed(written, ARTICLE)) == cause


def test_the_report_in_each_format(cli, samples, tmp_path):
    gold = samples / "blanks.json"
    both = ("audit", samples / "careless-answers.txt", gold, "--gold", gold)
    careless, perfect = json.loads(cli(*both, "--json", "--csv", tmp_path / "a.csv").stdout)[
        "systems"
    ]
    assert sum(careless["causes"].values()) == 8
    assert {k: (e["rows"], e["value"]) for k, e in careless["by_depth"].items()} == {
        "1": (9, pytest.approx(400 / 9)),
        "2": (2, 0),
        "3": (1, 0),
    }
    assert careless["by_operation"]["Copy"]["low"] == pytest.approx(34.2, abs=0.1)
    assert (careless["formulas"], perfect["confusion"]["Trans"]) == ({}, {"Trans": 3})
    with (tmp_path / "a.csv").open(newline="") as file:
        assert [row["cause"] for row in csv.DictReader(file)][:2] == ["arithmetic slip", ""]
    assert "value accuracy given a right formula" in cli(*both).stdout


def test_headlines(samples, tmp_path):
    gold = samples / "headlines.json"
    texts = [row["headline"] for row in json.loads(gold.read_bytes())]
    texts[:3] = ["Seascape Found", "2 Lanes Shut for $9.7M Repair", "Bus Crash Kills 11"]
    (tmp_path / "p.txt").write_text("\n".join(texts))
    report = numhg.audit(tmp_path / "p.txt", gold, operations=samples / "blanks.json")
    assert list(report.systems[0].causes) == [
        "numeral missing",
        "extra numeral",
        "wrong number chosen",
    ]
    assert "ROUGE-L" in report.as_html()


def test_hinokis_published_breakdown(shared):
    peer, gold = shared / "peers/hinoki", shared / "numhg/Dev_Numerical_Reasoning.json"
    (system,) = numhg.audit(
        peer / "dev-answers.txt", gold, formulas=[peer / "dev-formulas.txt"]
    ).systems
    assert sum(system.causes.values()) == 2572 - 2320
    assert system.by_group["copied"].value == pytest.approx(95.0, abs=0.05)
    arithmetic = system.by_group["arithmetic"]
    assert (arithmetic.rows, round(arithmetic.value * arithmetic.rows / 100)) == (116, 29)


@pytest.mark.parametrize(
    ("gold", "formula", "headline", "cause"),
    [
        ("Fined $1.6M", "Copy(1.6)", "Gets 2 Years", "wrong number chosen"),
        ("Fined $1.6M", "Copy(1.6)", "Jailed for 2 Days", "not in the article"),
        ("Fined $1.6M", "Copy(1.6)", "Fined $2M", "rounding"),
        ("Fined $1.6M", "Copy(1.6)", "Fined $2,000,000", "not in the article"),
        ("Fined $1.6M", "Copy(1.6)", "Fined $1,600,000", "scale"),
        ("Fined $1.6M", "Copy(1.6)", "16 Arrested", "not in the article"),
        ("Sales Fell 9.6%", "Copy(9.6)", "Sales at 9-Year Low", "wrong number chosen"),
        ("Sales Fell 9.6%", "Copy(9.6)", "Sales Fell 9%", "rounding"),
    ],
)
def test_causes_compare_quantities(gold, formula, headline, cause):
    article = "He was fined $1.6 million and got two years. Sales fell 9.6%, to a nine-year low."
    case = Case(GoldRow(gold, official_numerals(gold)[0], formula, None, article))
    assert case.cause(official_numerals(headline), None, headline) == cause


@pytest.mark.parametrize(
    ("formula", "headline", "marked", "missing"),
    [
        ("Subtract(2014,1974)", "", ["2014", "1974"], []),
        ("Subtract(22,Trans(Four))", "", ["22", "four"], []),
        ("Subtract(2019,1974)", "", ["1974"], ["2019"]),
        ("Subtract(22,1)", "", ["22"], []),
        ("Subtract(22,9)", "", ["22"], ["9"]),
        ("Round(Paraphrase(81,500,K),0)", "", ["$81,500"], []),
        ("Copy(1500)", "", ["1,500"], []),
        ("Span(a fire)", "", ["A fire"], []),
    ],
)
def test_a_formulas_own_operands_are_located(formula, headline, marked, missing):
    case = Case(GoldRow("40", "40", formula, None, ARTICLE))
    located = locate(case, "40", case.formula, headline)
    assert ([ARTICLE[a:b] for a, b in located.spans], located.missing) == (marked, missing)


def test_of_two_mentions_the_headlines_own_is_located():
    article = "The   farm opened 12 years ago, on land by the old river road. It sells 12 cheeses."
    case = Case(GoldRow("12", "12", "Copy(12)", None, article))
    ((start, _),) = locate(case, "12", case.formula, "Farm Sells ____ Cheeses").spans
    assert article[start:] == "12 cheeses."


def test_paired_differences_by_operation(samples):
    gold = samples / "blanks.json"
    _, careless = numhg.audit([gold, samples / "careless-answers.txt"], gold).systems
    gap = careless.differences["kind"]["all"]
    # Eight of twelve rows go one way: 8/14, give or take 1.96 * sqrt((10/14 - (8/14)^2) / 14).
    assert (gap.value, gap.low, gap.high) == pytest.approx((66.67, 24.52, 89.76), abs=0.01)
    assert gap.p_value == 2 / 2**8
    by_operation = careless.differences["operation"].values()
    assert sum(group.value * group.rows for group in by_operation) == pytest.approx(800)


def test_another_systems_headlines_are_verified_and_their_share_reported(cli, samples, tmp_path):
    gold, checked = samples / "headlines.json", tmp_path / "checked.csv"
    texts = ["987 Found", "Road Repair to Cost $9.7M", *["Nothing to Count"] * 10]
    (tmp_path / "p.txt").write_text("\n".join(texts) + "\n\n")
    verify = ("verify", gold, "--method", "symbolic", "--predictions", tmp_path / "p.txt")
    assert cli(*verify, "-o", checked).returncode == 1
    (system,) = numhg.audit(checked, gold).systems
    assert [finding.prediction for finding in system.findings] == texts
    shares = {name: (share.value, share.rows) for name, share in system.verification.items()}
    assert shares["unsupported numerals"] == (50, 2)
    assert shares["flagged headlines"] == (pytest.approx(100 / 12), 12)
    (tmp_path / "p.txt").write_text("One Line")
    assert "has 1 lines, but" in cli(*verify).stderr
