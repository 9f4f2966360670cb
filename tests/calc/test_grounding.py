import pytest

from calc.article import read_article
from calc.formula import parse
from calc.grounding import is_grounded


@pytest.mark.parametrize(
    ("formula", "grounded"),
    [
        ("Multiply(Divide(Trans(three),1,500),100)", True),
        ("Round(Paraphrase(1500,K),0)", True),
        ("Subtract(2014,1974)", True),
        ("Subtract(2018,1974)", False),
        ("Trans(four)", False),
        ("Copy(100)", False),
    ],
)
def test_operands_must_be_in_the_article(formula, grounded):
    article = read_article("(May 1, 2014) In 1974, three of 1,500 cows died.")
    assert is_grounded(parse(formula), article) == grounded
