import datetime
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calc.article import read_article
from calc.derivations.listing import derivations
from calc.formulas.evaluation import calculate

TODAY = "(Mar 4, 2019  11:30 AM CST) "


def listed(text):
    return {str(d.formula): d for d in derivations(read_article(text))}


@pytest.mark.parametrize(
    ("text", "formula", "answer", "evidence"),
    [
        ("It raised $65,400.", "Round(Paraphrase(65,400,K),0)", "65", ["$65,400"]),
        ("It has 968 rooms.", "Round(Paraphrase(968,K),0)", "1", ["968"]),
        ("It rose 115.57.", "SRound(115.57,0)", "115", ["115.57"]),
        ("It cost $950 million.", "Round(Divide(950,1000),0)", "1", ["$950 million"]),
        ("It has 1,500 rooms.", "Copy(1500)", "1500", ["1,500"]),
        ("It took two decades.", "Trans(two decades)", "20", ["two"]),
        ("It took 21 days.", "Divide(21,7)", "3", ["21"]),
        (
            "One in four left.",
            "Multiply(Divide(Trans(One),Trans(four)),100)",
            "25",
            ["One", "four"],
        ),
        ("Just 30% agree.", "Subtract(100,30)", "70", ["30%"]),
        ("It has 14 cats and five dogs.", "Add(14,Trans(five))", "19", ["14", "five"]),
        ("It was on Sept. 11.", "Trans(Sept. 11)", "9/11", ["Sept. 11"]),
        ("It was in 2009.", "Copy(09)", "09", ["2009"]),
        (TODAY + "It left in 1987.", "Subtract(2019,1987)", "32", ["1987", "2019"]),
        (
            TODAY + "It left last year.",
            "Subtract(2019,Span(last year))",
            "2018",
            ["last year", "2019"],
        ),
        (
            TODAY + "It left on Feb. 20.",
            "Subtract(Mar 4 2019,Feb 20 2019)",
            "12",
            ["Feb. 20", "2019"],
        ),
    ],
)
def test_a_derivation_has_its_formula_and_evidence(text, formula, answer, evidence):
    derivation = listed(text)[formula]
    assert derivation.text == answer
    assert [text[n.start : n.end] for n in derivation.evidence] == evidence


def test_the_datelines_clock_is_no_evidence():
    assert not {"11", "30", "4"} & {d.text for d in listed(TODAY + "Nothing happened.").values()}


def test_a_given_date_stands_in_for_a_dateline():
    article = read_article("It left in 1987.", datetime.date(2020, 1, 1))
    assert "33" in {d.text for d in derivations(article)}


def test_derivations_grow_linearly_with_numerals():
    def count(numerals):
        return len(derivations(read_article("It has " + "7 cats, 9 dogs, " * numerals)))

    assert count(400) <= 4.1 * count(100)


PIECES = (
    "0 1 7 12 09 1987 2,500 3.50 .5 1/2 9/11 1/0 ½ 2½ -4 $ € % K million dozen hundred a half "
    "lakh m hundreds several II feet inches "
    "and one two twenty third thirds quarter century decades years days ago in of from to each "
    f"May Feb. last year both twice minus U2 5pm 3:16 , . ( ) ５ {'9' * 29} {'9' * 40}"
).split()
texts = st.lists(
    st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", "", "-", "\xa0"])), max_size=9
)


@settings(max_examples=500)
@given(
    st.sampled_from(["", TODAY]), texts.map(lambda pairs: "".join(map("".join, pairs))) | st.text()
)
def test_every_derivations_formula_gives_its_value_without_the_article(dateline, body):
    article = read_article(dateline + body)
    for derivation in derivations(article):
        assert calculate(str(derivation.formula)) == derivation.text
        for numeral in derivation.evidence:
            assert article.text[numeral.start : numeral.end] == numeral.text


def test_the_gold_answer_is_among_few_values(shared):
    rows = json.loads((shared / "numhg/Dev_Numerical_Reasoning.json").read_bytes())
    values = [{d.text for d in derivations(read_article(row["news"]))} for row in rows]
    assert sum(str(r["ans"]) in v for r, v in zip(rows, values, strict=True)) >= 0.97 * len(rows)
    assert sum(map(len, values)) <= 40 * len(rows)
