import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from calc.errors import FormulaError
from calc.formulas.equivalence import equivalent
from calc.formulas.evaluation import calculate, gives, plain
from calc.formulas.formula import call, parse


@pytest.mark.parametrize(
    ("formula", "answer"),
    [
        ("Copy(2.50)", "2.50"),
        ("Copy( 1,500 )", "1,500"),
        ("Copy(9/11)", "9/11"),
        ("Copy(09)", "09"),
        ("Copy(-12)", "-12"),
        ("Trans(Seventy-two)", "72"),
        ("Trans(four and a half)", "4.5"),
        ("Trans(a dozen)", "12"),
        ("Trans(half a century)", "50"),
        ("Trans(a decade)", "10"),
        ("Trans(one-quarter)", "0.25"),
        ("Trans(twice)", "2"),
        ("Trans(Sept. 11)", "9/11"),
        ("Trans(September)", "9"),
        ("Span(a man, 40)", "1"),
        ("Subtract(2010,Span(last year))", "2009"),
        ("Add(2010,Span(last year))", "2009"),
        ("Add(2010,Span(next year))", "2011"),
        ("Round(814.5,0)", "815"),
        ("Round(-2.5,0)", "-3"),
        ("Round(1.005,2)", "1.01"),
        ("Round(1,234,-2)", "1200"),
        ("Round(1,234.5)", "1235"),
        ("SRound(115.97,0)", "115"),
        ("Paraphrase(81,500,K)", "81.5"),
        ("paraphrase(2,300,000,m)", "2.3"),
        ("Paraphrase(Trans(a half million),K)", "500"),
        ("Add(50,000,100,000)", "150000"),
        ("Add(1,500)", "501"),
        ("Add(1,500, 250)", "1750"),
        ("Add(1,2,3)", "6"),
        ("Add(0.1,0.2)", "0.3"),
        ("Subtract(Sep 5,July 8)", "59"),
        ("Subtract(Jan 2,Dec 30)", "3"),
        ("Subtract(Mar 1 2020,Feb 28 2020)", "2"),
        ("Multiply(24,000,95%)", "22800"),
        ("Divide(2,3)", "0.666667"),
        ("Divide(1,1024)", "0.0009765625"),
        ("Round( Paraphrase( 712,883 , K ) , 0 )", "713"),
    ],
)
def test_value(formula, answer):
    assert calculate(formula) == answer


@pytest.mark.parametrize(
    ("formula", "reason", "position"),
    [
        ("", "empty", 0),
        ("Add(1,2", "closing bracket", 7),
        ("Add(1,2))", "unexpected ')'", 8),
        ("Add(1,,2)", "one comma", 6),
        ("Add(1,)", "one comma", 5),
        ("Subtract(1)", "takes 2", 0),
        ("Add(1,Power(2,3))", "not an operation", 6),
        ("__import__('os')", "not an operation", 0),
        ("Add(2**9,1)", "not one number", 4),
        ("Copy(1e999)", "not one number", 5),
        ("Trans(many)", "not one number", 6),
        ("Divide(1,Subtract(2,2))", "division by zero", 9),
        ("Copy(1/0)", "division by zero", 5),
        ("Paraphrase(5,Q)", "not a scale", 13),
        ("Round(5,99)", "whole number", 8),
        ("Subtract(Feb 30,Jan 1)", "not a date", 9),
        ("Add(1,500,250)", "Add(1, 500,250) or Add(1,500, 250)", 0),
        (f"Copy({'9' * 31})", "more than 30 digits", 5),
        (f"Multiply({'9' * 20},{'9' * 20})", "more than 30 digits", 0),
        ("Copy(" * 51 + "1" + ")" * 51, "more than 50 deep", 250),
        ("Copy(" * 1000, "longer than", 2000),
    ],
)
def test_error(formula, reason, position):
    with pytest.raises(FormulaError) as caught:
        calculate(formula)
    assert reason in caught.value.reason
    assert caught.value.position == position


def test_the_article_settles_ambiguous_commas():
    assert calculate("Add(1,500,250)", "It had 1,500 cats and got 250 more.") == "1750"
    assert calculate("Add(1,500,250)", "It had 500,250 cats and got 1 more.") == "500251"


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Add(22,Trans(four))", "Add( Trans( Four ) , 22 )", True),
        ("Add(1,Add(2,3))", "Add(Add(3,1),2)", True),
        ("Paraphrase(2,000,K)", "Paraphrase(2000,k)", True),
        ("Round(1.5)", "Round(1.5,0)", True),
        ("Subtract(5,3)", "Subtract(3,5)", False),
        ("Add(2,2)", "Multiply(2,2)", False),
        ("Copy(3)", "Trans(three)", False),
    ],
)
def test_equivalence(one, other, same):
    assert equivalent(parse(one), parse(other)) == same


integers = st.integers(0, 10**7)
numbers = st.one_of(integers.map(str), integers.map("{:,}".format), integers.map("{}.25".format))
words = st.sampled_from(["two", "a dozen", "one-third"]).map(lambda text: call("Trans", text))
formulas = st.recursive(
    numbers | words,
    lambda inner: st.one_of(
        st.builds(call, st.sampled_from(["Add", "Subtract", "Multiply", "Divide"]), inner, inner),
        st.builds(call, st.just("Add"), inner, inner, inner),
        st.builds(call, st.sampled_from(["Round", "SRound"]), inner, st.integers(-12, 12)),
        st.builds(call, st.just("Paraphrase"), inner, st.sampled_from("KMBT")),
        st.builds(call, st.just("Copy"), inner),
    ),
    max_leaves=8,
).filter(lambda formula: not isinstance(formula, str))


@given(formulas)
def test_printing_then_parsing_gives_the_same_formula(formula):
    assert parse(str(formula)) == formula


PIECES = [*"(),.-/% 0159½", "Add(", "Round(", "Copy(", "Trans(", "Divide(", "two", "K", "May 5"]


@given(st.text(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_a_number_or_our_own_error(text):
    try:
        assert any(character.isdigit() for character in calculate(text))
    except FormulaError as error:
        assert 0 <= error.position <= len(text)


@pytest.mark.parametrize("name", ["train.json", "Dev_Numerical_Reasoning.json"])
def test_gold_formulas_give_the_gold_answer(shared, name):
    rows = json.loads((shared / "numhg" / name).read_bytes())
    right = sum(gives(row["calculation"], str(row["ans"])) for row in rows)
    assert right / len(rows) >= 0.98


@pytest.mark.parametrize(
    ("formula", "written"),
    [
        ("Add(2011,Span(last year))", "Subtract(2011,Span(last year))"),
        (
            "Subtract(Add(2011,Span(last year)),1997)",
            "Subtract(Subtract(2011,Span(last year)),1997)",
        ),
        ("Add(2011,4,Span(last year))", "Subtract(Add(2011,4),Span(last year))"),
        ("Add(2011,Span(next year))", "Add(2011,Span(next year))"),
        ("Add(4,Span(last year))", "Add(4,Span(last year))"),
    ],
)
def test_stepping_back_is_written_as_a_subtraction(formula, written):
    assert str(plain(parse(formula))) == written
    assert calculate(formula) == calculate(written) and equivalent(parse(formula), parse(written))
